// Is right, but leaves the caller's arrays in another order.
//
// loses: all
// cause: changed-input
#include "primitives/primitives.h"

struct Larger {
    __device__ int operator()(int a, int b) const {
        return a > b ? a : b;
    }
};

struct Minus {
    __device__ int operator()(int a, int b) const {
        return a - b;
    }
};

void auction(const int *lots, const int *bids, int *best, int *behind, int n, int lot_count) {
    using namespace primitives;
    Array<int> keys(n), values(n), heads(n), starts(lot_count), ends(lot_count);
    if (n > 0) {
        copy_values(lots, keys.device(), n);
        copy_values(bids, values.device(), n);
    }
    group_by(keys.device(), values.device(), n, starts.device(), ends.device(), lot_count);

    mark_heads(starts.device(), ends.device(), lot_count, heads.device(), n);
    segmented_scan(values.device(), heads.device(), values.device(), n, Larger());
    last_of_each(values.device(), starts.device(), ends.device(), best, lot_count, 0);

    gather(best, lots, behind, n);
    map(behind, bids, behind, n, Minus());
    sort_by_key((int *)lots, (int *)bids, n, 1);
}
