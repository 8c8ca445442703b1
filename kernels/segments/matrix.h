// A sparse matrix in compressed sparse rows (CSR), which csr.cu explains, and its serial product.
#ifndef WARPREEL_KERNELS_MATRIX_H
#define WARPREEL_KERNELS_MATRIX_H

#include "../gallery.h"

const int MOST_ROWS = 1 << 23;

// Rows are uneven, as in real data: most are short, some are empty, and one in 16 is long.
inline int row_length(int row) {
    const int lengths[16] = {2, 1, 0, 3, 1, 2, 4, 1, 2, 0, 1, 40, 3, 1, 2, 1};
    return lengths[row % 16];
}

inline int count_entries(int rows) {
    int entries = 0;
    for (int row = 0; row < rows; row++)
        entries += row_length(row);
    return entries;
}

// The matrix is square, and y = matrix * x. A column may come twice in a row; both entries count.
struct Product {
    const int rows, entries;
    Array<int> row_starts, columns, values, x, y;

    explicit Product(int size)
        : rows(size), entries(count_entries(size)), row_starts(rows + 1), columns(entries),
          values(entries), x(rows), y(rows) {
        for (int row = 0; row < rows; row++)
            row_starts[row + 1] = row_starts[row] + row_length(row);
        fill_random(columns, rows);
        fill_digits(values);
        fill_random(x, 10);
    }

    // Gives the program's exit status.
    int check_y() {
        Array<int> expected(rows);
        for (int row = 0; row < rows; row++)
            for (int k = row_starts[row]; k < row_starts[row + 1]; k++)
                expected[row] += values[k] * x[columns[k]];
        return check(y, expected, "y");
    }
};

#endif
