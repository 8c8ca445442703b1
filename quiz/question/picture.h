// A question's picture, as SVG: rows of cells, one under another, or a graph. Zero is no picture.
//
// It shows only what the source says. It measures no text, so every machine draws the same bytes.
#ifndef WARPREEL_QUIZ_QUESTION_PICTURE_H
#define WARPREEL_QUIZ_QUESTION_PICTURE_H

#include "tracer/base/text.h"

#include <limits.h>

// In place of a cell's value, an empty cell. In place of a cell's index, no cell.
#define NO_CELL INT_MIN

typedef struct {
    Text shapes;
    const char *description; // for a reader who cannot see it
    int width, height;
} Picture;

// The numbers 0 to count - 1, as headings for the rows that follow.
void picture_indices(Picture *picture, int count);
// `values` is NULL for empty cells. The cell `asked` gets a question mark.
void picture_row(Picture *picture, const char *label, const int *values, int count, int asked);
// Lines from the last row to the next: cell i is made from cell sources[i], and from cell i.
void picture_arrows(Picture *picture, const int *sources, int count);
void picture_gap(Picture *picture);
// Vertices on a circle. Bit j of neighbours[i] joins i and j.
void picture_graph(Picture *picture, const int *neighbours, int count);
// Appends a whole SVG document, which may also stand inside HTML.
void picture_write(const Picture *picture, Text *out);

#endif
