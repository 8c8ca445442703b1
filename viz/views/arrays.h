// What the files of the arrays view share.
#ifndef WARPREEL_VIZ_VIEWS_ARRAYS_H
#define WARPREEL_VIZ_VIEWS_ARRAYS_H

#include "viz/model/array_set.h"
#include "viz/views/view.h"
#include "viz/views/widgets.h"

enum {
    TARGET_ARRAY = TARGET_FIRST_OWN, // index: a shown array; the pointer chooses the cell
    TARGET_ARRAY_TITLE,              // index: a shown array
    TARGET_COLORING,                 // index: a Coloring
};

// Room for labels, beside an array's cells.
#define ARRAY_TITLE_HEIGHT 20.0
#define ARRAY_AXIS_HEIGHT 13.0
// A narrower cell has no number in it.
#define LEAST_NUMBERED_CELL 15.0

typedef struct {
    Box cells;                      // all of them, which when zoomed reach beyond the viewport
    double axis_width, title_width; // for the labels of rows; for the title, from the cells' left
} ArrayPanel;

// Some rows and columns of cells, of which each pixel of an image stands for several.
typedef struct {
    uint32_t top, left, height, width; // in pixels, from the array's first
    uint32_t row_shift, column_shift;  // a pixel is 1 << shift cells
} PixelWindow;

// The image of a whole array, kept until something in its key changes.
typedef struct {
    struct {
        PixelWindow window;
        uint32_t coloring, part, is_dark, is_fine;
    } key;
    Color *pixels; // or NULL
} WholeImage;

typedef struct {
    ArraySet set;
    WholeImage images[MOST_SHOWN_ARRAYS];
    uint32_t launch; // with `block` and `lanes`, what the set was opened for
    uint64_t block;
    const ReelLane *lanes;
    // From the latest frame.
    ArrayPanel panels[MOST_SHOWN_ARRAYS];
    Point pointer;
} ArraysState;

typedef struct {
    const char *label, *help;
} ColoringInfo;

extern const ColoringInfo COLORINGS[COLORING_COUNT];

// arrays.c. The set is brought to the cursor's position, or with `hides_stop` to before its stop.
ArraySet *arrays_at_cursor(const ViewCursor *cursor, bool hides_stop);
Coloring arrays_coloring(const ViewCursor *cursor);
// The array with the picked cell, or NULL.
const ShownArray *arrays_picked(const ViewCursor *cursor, uint64_t *cell);

// arrays_layout.c: fits all the arrays in a box.
void arrays_lay_out(const DrawContext *context, const ArraySet *set, Box box, ArrayPanel *panels);
double arrays_title_width(const DrawContext *context, const ShownArray *shown);
Phrase arrays_subtitle(const ShownArray *shown);

// arrays_cells.c
void draw_array_cells(const DrawContext *context, const ShownArray *shown, Box cells, Box visible);
// `share` is a value's place in its array's range, or a count's, from 0 to 1.
Color value_color(const Theme *theme, double share);
Color reads_color(const Theme *theme, double share);
Color writer_color(const Theme *theme, uint64_t group, double share);
Color odd_color(const Theme *theme, uint8_t flags);
Color right_color(const Theme *theme);

// arrays_legend.c. The first is the top of an array's scale of reads; the second cuts its room off
// the box.
uint32_t arrays_most_reads(const ShownArray *shown);
void draw_arrays_legend(const DrawContext *context, const ArraySet *set, Box *box);

// arrays_draw.c
void draw_arrays(const DrawContext *context, Box box);

static inline Box cell_box(const ShownArray *shown, Box cells, double row, double column) {
    double width = cells.width / shown->columns, height = cells.height / shown->rows;
    return (Box){cells.x + column * width, cells.y + row * height, width, height};
}

#endif
