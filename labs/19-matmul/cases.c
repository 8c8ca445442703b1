// The inputs of one case, and its right answer by a serial reference.
#include <warpreel_cases.h>

#include <stddef.h>

static const float EXAMPLE_A[] = {1, 2, 0.5f, 0, -1, 3}, EXAMPLE_B[] = {4, 1, 0.5f, 2, 2, -1};

// Values use all the bits of a float, so an answer that rounds them to fewer is wrong.
static float *make_matrix(const char *name, int rows, int columns, const float *example) {
    int count = rows * columns;
    float *matrix = lab_input(float, name, count);
    for (int i = 0; i < count; i++)
        matrix[i] = example ? example[i] : lab_uniform(-1, 1);
    if (columns > 0)
        lab_columns(name, columns);
    return matrix;
}

void lab_case(void) {
    int rows = (int)lab_number("rows"), columns = (int)lab_number("columns");
    int inner = (int)lab_number("inner"), count = rows * columns;
    int is_example = rows == 2 && inner == 3 && columns == 2;
    const float *a = make_matrix("a", rows, inner, is_example ? EXAMPLE_A : NULL);
    const float *b = make_matrix("b", inner, columns, is_example ? EXAMPLE_B : NULL);
    float *c = lab_output(float, "c", count);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            double sum = 0;
            for (int k = 0; k < inner; k++)
                sum += (double)a[row * inner + k] * b[k * columns + column];
            c[row * columns + column] = (float)sum;
        }
    }
    if (columns > 0)
        lab_columns("c", columns);
}
