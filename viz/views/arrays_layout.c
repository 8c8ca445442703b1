// Places the arrays: a matrix product as textbooks draw it, and anything else in rows, with inputs
// first, then shared arrays, then outputs.
#include "viz/views/arrays.h"

#include <inttypes.h>

#define GAP 14.0
#define HEADING (ARRAY_TITLE_HEIGHT + ARRAY_AXIS_HEIGHT)
#define WIDEST_CELL 54.0
#define HIGHEST_CELL 38.0
#define SHARED_SCALE 0.56

typedef struct {
    const DrawContext *context;
    const ArraySet *set;
    ArrayPanel *panels;
    uint32_t order[MOST_SHOWN_ARRAYS], count;
} Shelves;

// Says why the indexes start below 0, where a kernel is given a pointer into the middle of an
// array.
static Phrase format_origin(const ShownArray *shown) {
    const ReelArray *array = shown->array;
    uint64_t index = (array->origin - array->address) / array->element_size;
    if (array->origin <= array->address)
        return (Phrase){""};
    return shown->output_name ? phrase(", points to %s[%" PRIu64 "]", shown->output_name, index)
                              : phrase(", points to element %" PRIu64, index);
}

Phrase arrays_subtitle(const ShownArray *shown) {
    Phrase size = shown->has_rows ? phrase("%u × %u", shown->rows, shown->columns)
                                  : format_count(shown->count);
    const char *where =
        shown->is_final ? "at the end of the case" : format_space(shown->array->space);
    bool has_fields = shown->parts.count > 1 && !shown->is_image;
    return phrase("%s, %s%s%s%s", size.text, where, has_fields ? ", " : "",
                  has_fields ? format_part_name(shown, shown->part).text : "",
                  format_origin(shown).text);
}

static double axis_width(const ShownArray *shown) {
    double last = shown->has_rows ? shown->rows : (double)shown->count;
    return shown->rows == 1 ? 0 : 6 + 6.4 * (floor(log10(last)) + 1);
}

double arrays_title_width(const DrawContext *context, const ShownArray *shown) {
    TextStyle name = {.font = FONT_CODE_BOLD, .size = FONT_SIZE_BODY};
    return scene_measure(context->scene, name, shown->array->name) + 9 +
           scene_measure(context->scene, muted_style(context, FONT_SIZE_SMALL, ALIGN_LEFT, 0),
                         arrays_subtitle(shown).text);
}

// At a given scale, a matrix's longer side is that long, and a line is five times as long.
// One with fewer cells than the largest is smaller, and a flat one has higher cells.
static Box size_at(const ShownArray *shown, double largest, double scale, double most_width) {
    double columns = shown->columns, rows = shown->rows;
    if (!shown->has_rows) {
        double width = fmin(fmin(5 * scale, most_width), columns * WIDEST_CELL);
        double cell = fmin(fmax(width / columns, fmin(30, scale / 4 / rows)),
                           fmin(HIGHEST_CELL, scale / fmax(3, 2 * rows)));
        return (Box){0, 0, width, rows * cell};
    }
    scale *= shown_array_is_shared(shown) ? SHARED_SCALE
                                          : fmax(pow((double)shown->count / largest, 0.125), 0.45);
    double stretch = fmin(sqrt(fmax(columns / rows, 1)), 2.2);
    double cell =
        fmin(fmin(scale * stretch, most_width) / columns, fmin(scale / rows, HIGHEST_CELL));
    double least = fmin(scale / 6, most_width);
    double flat = shown->is_image ? 0 : fmin(2 * cell * rows, fmin(scale, most_width) * 0.4);
    return (Box){0, 0, fmax(cell * columns, fmin(least, columns * WIDEST_CELL)),
                 fmax(cell * rows, fmin(fmax(least, flat), rows * HIGHEST_CELL))};
}

static void shift(const Shelves *shelves, uint32_t first, uint32_t end, Point by) {
    for (uint32_t i = first; i < end; i++) {
        shelves->panels[shelves->order[i]].cells.x += by.x;
        shelves->panels[shelves->order[i]].cells.y += by.y;
    }
}

// Fills rows from the top left. Lines share the width of their labels, so that they align. Returns
// the size that was used.
static Point pack(const Shelves *shelves, Box box, double scale) {
    double line_axis = 0, x = 0, top = 0, bottom = 0, widest = 0, largest = 1;
    for (uint32_t i = 0; i < shelves->set->count; i++)
        largest = fmax(largest, (double)shelves->set->arrays[i].count);
    for (uint32_t i = 0; i < shelves->count; i++)
        if (!shelves->set->arrays[shelves->order[i]].has_rows)
            line_axis = fmax(line_axis, axis_width(&shelves->set->arrays[shelves->order[i]]));
    for (uint32_t i = 0; i < shelves->count; i++) {
        const ShownArray *shown = &shelves->set->arrays[shelves->order[i]];
        double axis = shown->has_rows ? axis_width(shown) : line_axis;
        Box cells = size_at(shown, largest, scale, fmax(1, box.width - axis));
        double title = fmin(arrays_title_width(shelves->context, shown), scale * 1.6);
        double width = fmin(axis + fmax(cells.width, title), box.width);
        if (x > 0 && x + width > box.width + 0.01) {
            x = 0;
            top = bottom + GAP;
        }
        cells.x = box.x + x + axis;
        cells.y = box.y + top + HEADING;
        shelves->panels[shelves->order[i]] = (ArrayPanel){cells, axis, width - axis};
        bottom = fmax(bottom, top + HEADING + cells.height);
        widest = fmax(widest, x + width);
        x += width + GAP;
    }
    return (Point){widest, bottom};
}

// Packs at the largest scale that fits, up to `most`, and centres the result. Returns the scale.
static double fit(const Shelves *shelves, Box box, double most) {
    double scale = most;
    while (pack(shelves, box, scale).y > box.height && scale > 8)
        scale *= 0.97;
    Point used = pack(shelves, box, scale);
    shift(shelves, 0, shelves->count,
          (Point){(box.width - used.x) / 2, fmax(0, box.height - used.y) * 0.4});
    return scale;
}

static void add_kind(Shelves *shelves, bool is_shared, bool is_written) {
    for (uint32_t i = 0; i < shelves->set->count; i++) {
        const ShownArray *shown = &shelves->set->arrays[i];
        if (shown_array_is_shared(shown) == is_shared &&
            (is_shared || shown->is_written == is_written))
            shelves->order[shelves->count++] = i;
    }
}

// Inputs, shared arrays and outputs, but a tile follows the array that it copies.
static void put_in_order(Shelves *shelves) {
    Shelves plain = {.set = shelves->set};
    add_kind(&plain, false, false);
    add_kind(&plain, true, false);
    add_kind(&plain, false, true);
    shelves->count = 0;
    for (uint32_t i = 0; i < plain.count; i++) {
        if (plain.set->arrays[plain.order[i]].first_source == REEL_NONE)
            shelves->order[shelves->count++] = plain.order[i];
        for (uint32_t j = 0; j < plain.set->count; j++)
            if (plain.set->arrays[j].first_source == plain.order[i])
                shelves->order[shelves->count++] = j;
    }
}

// Whether the three global arrays are the left and right factors of a product, and the product: by
// their shapes, and because the block uses rows of one and columns of the other.
static bool is_product(const ShownArray *left, const ShownArray *right, const ShownArray *product) {
    return left->has_rows && right->has_rows && product->has_rows && !left->is_written &&
           !right->is_written && product->is_written && left->rows == product->rows &&
           right->columns == product->columns && left->columns == right->rows &&
           left->used.right - left->used.left >= right->used.right - right->used.left &&
           product->rows <= 4 * (uint64_t)left->columns &&
           left->columns <= 4 * (uint64_t)product->rows &&
           product->columns <= 4 * (uint64_t)left->columns &&
           left->columns <= 4 * (uint64_t)product->columns;
}

// The right factor is above the product, the left one beside it, and tiles take the free corner.
static void lay_out_product(Shelves *shelves, Box box, uint32_t left, uint32_t right,
                            uint32_t product) {
    const ShownArray *arrays = shelves->set->arrays;
    double rows = arrays[left].rows, inner = arrays[left].columns, columns = arrays[right].columns;
    double axis = fmax(axis_width(&arrays[left]), axis_width(&arrays[right]));
    double cell = fmin(fmin((box.width - 2 * axis - 2 * GAP) / (inner + columns),
                            (box.height - 2 * HEADING - GAP / 2) / (inner + rows)),
                       HIGHEST_CELL);
    cell = fmax(cell, 1e-9);
    double spare = fmax(0, box.width - 2 * axis - 2 * GAP - cell * (inner + columns));
    double x = box_right(box) - spare * 0.12 - cell * columns,
           y = box.y + 2 * HEADING + GAP / 2 + cell * inner;
    Box beside = {x - axis - 2 * GAP - spare * 0.6 - cell * inner, y, cell * inner, cell * rows};
    shelves->panels[right] =
        (ArrayPanel){{x, box.y + HEADING, cell * columns, cell * inner}, axis, box_right(box) - x};
    shelves->panels[product] =
        (ArrayPanel){{x, y, cell * columns, cell * rows}, axis, box_right(box) - x};
    shelves->panels[left] = (ArrayPanel){beside, axis, x - axis - beside.x};
    shelves->count = 0;
    add_kind(shelves, true, false);
    fit(shelves, (Box){box.x, box.y, x - axis - 2 * GAP - box.x, HEADING + cell * inner - GAP},
        cell * inner * 1.3);
}

void arrays_lay_out(const DrawContext *context, const ArraySet *set, Box box, ArrayPanel *panels) {
    Shelves shelves = {context, set, .panels = panels};
    add_kind(&shelves, false, false);
    add_kind(&shelves, false, true);
    for (uint32_t turn = 0;
         shelves.count == 3 && set->count <= 5 && box.height > 300 && box.width > 400 && turn < 2;
         turn++) {
        uint32_t left = shelves.order[turn], right = shelves.order[1 - turn],
                 product = shelves.order[2];
        if (is_product(&set->arrays[left], &set->arrays[right], &set->arrays[product])) {
            lay_out_product(&shelves, box, left, right, product);
            return;
        }
    }
    // Tiles go last if that leaves much more room for the rest.
    double most = fmax(box.width, box.height);
    add_kind(&shelves, true, false);
    Shelves ordered = shelves;
    put_in_order(&ordered);
    double scale = fit(&shelves, box, most);
    if (scale > fit(&ordered, box, most) * 1.15)
        fit(&shelves, box, most);
}
