// Gives an empty row 0, as a sum would.
//
// loses: all
// cause: wrong-output
#include "primitives/primitives.h"

#include <limits.h>

struct Smaller {
    __device__ int operator()(int a, int b) const {
        return a < b ? a : b;
    }
};

void relax(const int *row_starts, const int *columns, const int *weights, const int *x, int *y,
           int rows, int nonzeros) {
    using namespace primitives;
    Array<int> costs(nonzeros), heads(nonzeros);
    gather(x, columns, costs.device(), nonzeros);
    map(costs.device(), weights, costs.device(), nonzeros, Plus());

    const int *row_ends = row_starts + 1;
    mark_heads(row_starts, row_ends, rows, heads.device(), nonzeros);
    segmented_scan(costs.device(), heads.device(), costs.device(), nonzeros, Smaller());
    last_of_each(costs.device(), row_starts, row_ends, y, rows, 0);
}
