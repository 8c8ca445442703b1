// Lecture 6: segmented scans and sparse matrices.
#include "quiz/families/rounds.h"
#include "quiz/families/topics.h"

static bool write_segmented_scan(Question *q) {
    Rounds scan = {.count = 12, .rounds = 2, .barriers = 2, .hides_arrows = true};
    int head[MOST_CELLS] = {1}, heads = 1;
    draw_values(q, scan.values, scan.count, 1, 9);
    for (int t = 1; t < scan.count; t++)
        heads += head[t] = draw_number(q, 0, 3) == 0;
    code_array(q, "head", head, scan.count);
    code_array(q, "a", scan.values, scan.count);
    code(q, "\n__global__ void scan() {\n"
            "    int t = threadIdx.x;\n"
            "    for (int gap = 1; gap < 12; gap *= 2) {\n"
            "        bool joins = t >= gap && !head[t];\n"
            "        int left = joins ? a[t - gap] : 0;\n"
            "        int flag = joins ? head[t - gap] : 0;\n"
            "        __syncthreads();\n"
            "        a[t] += left;\n"
            "        head[t] |= flag;\n"
            "        __syncthreads();\n"
            "    }\n"
            "}\n");
    code_main(q, "scan<<<1, 12>>>()", NULL);
    picture_indices(&q->picture, scan.count);
    picture_row(&q->picture, "head", head, scan.count, NO_CELL);
    explain(q, "A cell stops adding once its sum reaches back to the head of its segment.\n");
    for (int round = 0; round < scan.rounds; round++) {
        for (int t = scan.count - 1, gap = 1 << round; t >= 0; t--) {
            bool joins = t >= gap && !head[t];
            scan.sources[round][t] = joins ? t - gap : NO_CELL;
            head[t] |= joins && head[t - gap];
        }
    }
    bool is_changed = ask_after_rounds(q, &scan);
    int unsegmented = 0;
    for (int t = q->probe.cell; t >= 0 && t > q->probe.cell - (1 << scan.rounds); t--)
        unsegmented += scan.values[t];
    return is_changed && q->answer != unsegmented && heads >= 3 && heads <= 4;
}

static bool write_row_starts(Question *q) {
    enum { SIZE = 6 };
    int lengths[SIZE] = {0}, asked = draw_number(q, 2, SIZE - 1);
    q->picture.description = "The matrix, with its zeros left empty";
    picture_indices(&q->picture, SIZE);
    code(q, "__managed__ int matrix[6][6] = {");
    for (int row = 0; row < SIZE; row++) {
        int values[SIZE], drawn[SIZE], density = draw_number(q, 0, 5);
        for (int c = 0; c < SIZE; c++) {
            values[c] = draw_number(q, 0, 5) < density ? draw_number(q, 1, 9) : 0;
            drawn[c] = values[c] ? values[c] : NO_CELL;
            lengths[row] += values[c] != 0;
        }
        code(q, "%s{%s}%s", row % 2 ? " " : "\n    ", format_values(values, SIZE, ", ").text,
             row + 1 < SIZE ? "," : "};\n");
        picture_row(&q->picture, phrase("row %d", row).text, drawn, SIZE, NO_CELL);
        q->answer += row < asked ? lengths[row] : 0;
    }
    code(q, "__managed__ int length[6], row_starts[7];\n\n"
            "__global__ void compress() {\n"
            "    int row = threadIdx.x;\n"
            "    for (int c = 0; c < 6; c++)\n"
            "        length[row] += matrix[row][c] != 0;\n"
            "    __syncthreads();\n"
            "    for (int r = 0; r <= row; r++)\n"
            "        row_starts[row + 1] += length[r];\n"
            "}\n");
    ask(q, "The kernel builds `row_starts` for the compressed rows (CSR) of a matrix.");
    code_main(q, "compress<<<1, 6>>>()", phrase("row_starts[%d]", asked).text);
    explain(q,
            "`row_starts[%d]` counts the entries that are not zero in the rows before row %d: "
            "%s = %d.",
            asked, asked, format_values(lengths, asked, " + ").text, (int)q->answer);
    return q->answer > 0;
}

static bool write_sparse_product(Question *q) {
    enum { ROWS = 5, COLUMNS = 6, LONGEST = 3 };
    int starts[ROWS + 1] = {0}, columns[ROWS * LONGEST], values[ROWS * LONGEST], x[COLUMNS];
    int asked = draw_number(q, 1, ROWS - 1), count = 0;
    for (int row = 0; row < ROWS; row++) {
        for (int c = 0; c < COLUMNS && count - starts[row] < LONGEST; c++)
            if (draw_number(q, 0, 2) == 0)
                columns[count++] = c;
        starts[row + 1] = count;
    }
    if (starts[asked + 1] - starts[asked] < 2)
        return false;
    draw_values(q, values, count, 1, 9);
    draw_values(q, x, COLUMNS, 1, 6);
    code_array(q, "row_starts", starts, ROWS + 1);
    code_array(q, "columns", columns, count);
    code_array(q, "values", values, count);
    code_array(q, "x", x, COLUMNS);
    code(q, "__managed__ int y[5];\n\n"
            "__global__ void multiply() {\n"
            "    int row = threadIdx.x, sum = 0;\n"
            "    int end = row_starts[row + 1];\n"
            "    for (int k = row_starts[row]; k < end; k++)\n"
            "        sum += values[k] * x[columns[k]];\n"
            "    y[row] = sum;\n"
            "}\n");
    ask(q, "The kernel multiplies a sparse matrix by a vector.");
    code_main(q, "multiply<<<1, 5>>>()", phrase("y[%d]", asked).text);
    q->picture.description = "The arrays of the sparse matrix, and the vector";
    picture_indices(&q->picture, count > COLUMNS ? count : COLUMNS);
    picture_row(&q->picture, "columns", columns, count, NO_CELL);
    picture_row(&q->picture, "values", values, count, NO_CELL);
    picture_gap(&q->picture);
    picture_row(&q->picture, "x", x, COLUMNS, NO_CELL);
    int first = starts[asked], end = starts[asked + 1];
    explain(q, "Row %d has entries %d to %d, in columns %s. Each value times `x` of its column:",
            asked, first, end - 1, format_values(columns + first, end - first, ", ").text);
    for (int k = first; k < end; k++) {
        explain(q, "%s %d × %d", k > first ? " +" : "", values[k], x[columns[k]]);
        q->answer += (int64_t)values[k] * x[columns[k]];
    }
    explain(q, " = %d.", (int)q->answer);
    return true;
}

static const Family FAMILIES[] = {
    {"segmented-scan", "A segmented scan, part of the way", "head-flags", write_segmented_scan,
     &READ_CELL, "dataflow"},
    {"row-starts", "Compressed rows", "csr sparse spmv", write_row_starts, &READ_PRINTED,
     "dataflow"},
    {"sparse-product", "A sparse matrix times a vector", "csr sparse spmv", write_sparse_product,
     &READ_PRINTED, "dataflow"},
};

const Topic SEGMENTS_TOPIC = {"segments", "Segments and sparse matrices", "segmented", FAMILIES,
                              COUNT_OF(FAMILIES)};
