// Sparse matrix times vector from primitives: gather, map and a segmented scan
//
//     values     3 1 | 7 | 4  6
//     gathered   2 1 | 1 | 2  5      x[columns]
//     products   6 1 | 7 | 8 30
//     scanned    6 7 | 7 | 8 38      y is the last of each row
//
// Every entry has a thread, whatever its row, so uneven rows make no difference. It moves more
// bytes than the other two ways, but there is no kernel to write.
//
// lesson: 6.7
// view: dataflow
// launch: 4
#include "../primitives/primitives.h"
#include "matrix.h"

using namespace primitives;

int main(int argc, char **argv) {
    Product product(size_argument(argc, argv, 8, MOST_ROWS));
    int rows = product.rows, entries = product.entries;
    Array<int> terms(entries), heads(entries);
    const int *starts = product.row_starts.upload(), *ends = starts + 1;

    gather(product.x.upload(), product.columns.upload(), terms.device(), entries);
    map(product.values.upload(), terms.device(), terms.device(), entries, Times());
    mark_heads(starts, ends, rows, heads.device(), entries);
    segmented_scan(terms.device(), heads.device(), terms.device(), entries, Plus());
    last_of_each(terms.device(), starts, ends, product.y.device(), rows, 0);
    return product.check_y();
}
