// The inputs of one case, and its right answer by a serial reference.
#include <warpreel_cases.h>

#include <math.h>
#include <string.h>

static const float EXAMPLE[] = {1, 3, 0, 2, -9, -7, -10, -8};

// Scores lie within `spread` of `level`, and the one at `place` is raised by about `peak`.
typedef struct {
    double level, spread, peak;
    enum { ANYWHERE, LAST } place;
} RowKind;

// A case's rows take these kinds in turn, from its `first_kind` to its `last_kind`. An answer may
// choose its kernel by size, so there are cases with all of them at every scale of row length.
static const RowKind KINDS[] = {
    {900, 4, 0, ANYWHERE},     // 0: huge
    {-900, 4, 0, ANYWHERE},    // 1: negative
    {-500, 4, 1400, ANYWHERE}, // 2: a peak
    {-800, 4, 200, LAST},      // 3: a peak where a loop's remainder is
    {0, 30, 0, ANYWHERE},      // 4: tiny probabilities
};

static void fill_row(float *row, int columns, RowKind kind) {
    for (int i = 0; i < columns; i++)
        row[i] = lab_uniform(kind.level - kind.spread, kind.level + kind.spread);
    long long place = kind.place == LAST ? columns - 1 : lab_between(0, columns - 1);
    row[place] += lab_uniform(0.75 * kind.peak, kind.peak);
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
    long long first_kind = lab_number("first_kind");
    long long kinds = lab_number("last_kind") - first_kind + 1;
    for (int first = 0; first < n; first += columns)
        fill_row(in + first, columns, KINDS[first_kind + first / columns % kinds]);
    if (rows == 2 && columns == 4)
        memcpy(in, EXAMPLE, sizeof EXAMPLE);
    for (int first = 0; first < n; first += columns)
        softmax_row(in + first, out + first, columns);
    lab_columns("in", columns);
    lab_columns("out", columns);
}
