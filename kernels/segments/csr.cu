// Compressed sparse rows: row_starts is the exclusive scan of the rows' lengths
//
//     3 . 1 .      values       3 1 7 4 6
//     . 7 . .      columns      0 2 1 0 3
//     . . . .      lengths      2 1 0 2
//     4 . . 6      row_starts   0 2 3 3 5
//
// Only the entries that are not zero are kept, row after row. row_starts[r] is not a column or a
// value: it is the place in those two arrays where row r begins, and so how many entries come
// before it. Row r ends where row r + 1 begins, which is why there is one more start than rows.
//
// lesson: 6.4
// view: dataflow
#include "../primitives/primitives.h"
#include "matrix.h"

// Entries that can be told from places, each row's in the order of their columns.
static void fill_entries(Product &matrix) {
    for (int row = 0, k = 0; row < matrix.rows; row++) {
        for (long long j = 0; j < row_length(row); j++, k++) {
            matrix.values[k] = 10 * (k % 9 + 1);
            matrix.columns[k] =
                (int)((j * matrix.rows + 5LL * row % matrix.rows) / row_length(row));
        }
    }
}

int main(int argc, char **argv) {
    Product matrix(size_argument(argc, argv, 8, MOST_ROWS));
    int starts = matrix.rows + 1;
    Array<int> lengths(starts), row_starts(starts);
    for (int row = 0; row < matrix.rows; row++)
        lengths[row] = row_length(row);
    primitives::exclusive_scan(lengths.upload(), row_starts.device(), starts, 0,
                               primitives::Plus());
    fill_entries(matrix);
    show("values", matrix.values);
    show("columns", matrix.columns);
    show("lengths", lengths.host, matrix.rows);
    return check(row_starts, matrix.row_starts, "starts");
}
