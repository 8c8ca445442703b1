// The inputs of one case, and its right answer by a serial reference.
#include <warpreel_cases.h>

#include <math.h>
#include <string.h>

static const float EXAMPLE[] = {1, 3, 0, 2, -9, -7, -10, -8};

// Scores lie within `spread` of the case's `level`, and one in each row is up to `peak` higher.
static void fill_row(float *row, int columns) {
    double level = lab_real("level"), spread = lab_real("spread");
    for (int i = 0; i < columns; i++)
        row[i] = lab_uniform(level - spread, level + spread);
    row[lab_between(0, columns - 1)] += lab_uniform(0, lab_real("peak"));
}

static void softmax_row(const float *in, float *out, int columns) {
    double max = in[0], sum = 0;
    for (int i = 0; i < columns; i++)
        max = fmax(max, in[i]);
    for (int i = 0; i < columns; i++)
        sum += exp(in[i] - max);
    for (int i = 0; i < columns; i++)
        out[i] = (float)(exp(in[i] - max) / sum);
}

void lab_case(void) {
    int rows = (int)lab_number("rows"), columns = (int)lab_number("columns"), n = rows * columns;
    float *in = lab_input(float, "in", n), *out = lab_output(float, "out", n);
    if (n == 0)
        return;
    for (int first = 0; first < n; first += columns)
        fill_row(in + first, columns);
    if (rows == 2 && columns == 4)
        memcpy(in, EXAMPLE, sizeof EXAMPLE);
    for (int first = 0; first < n; first += columns)
        softmax_row(in + first, out + first, columns);
    lab_columns("in", columns);
    lab_columns("out", columns);
}
