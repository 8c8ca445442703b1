// Draws a strip's cells and indexes. Cells too small for numbers show their values as bars or
// shades.
#include "viz/views/dataflow.h"

#include <inttypes.h>

// Cells smaller than this are drawn several to a mark.
#define LEAST_MARK 1.5
#define LEAST_GRID_MARK 3.5

typedef struct {
    const Picture *picture;
    const Strip *strip;
    const Track *track;
    uint32_t index;
    uint32_t first_row, end_row, first_column, end_column; // in sight, counted within the track
    uint32_t row_stride, column_stride;
    Color color;
    double type_size; // 0 when numbers do not fit
    int digits;
} Cells;

// How one cell looks.
typedef struct {
    uint32_t node; // whose value shows, or REEL_NONE
    bool fresh;    // this strip made it
    bool pending;  // this strip is yet to make one here
    bool dimmed;   // it has no bearing on what is picked
} Look;

static uint32_t slot_at(const Cells *cells, uint32_t row, uint32_t column) {
    return cells->track->first_slot + row * cells->track->columns + column;
}

static bool is_news(const Cells *cells, const Node *node) {
    return node->strip == cells->index && !node->kept && !node->unused;
}

static Look look_of(const Cells *cells, uint32_t slot) {
    const Picture *picture = cells->picture;
    const Deck *deck = picture->stage->deck;
    const Node *nodes = picture->flow->nodes.items;
    Look look = {.node = flow_version(picture->flow, slot, cells->index, REEL_NONE)};
    look.dimmed = deck->lit && (look.node == REEL_NONE || deck->lit[look.node] <= cells->index);
    if (look.node == REEL_NONE)
        return look;
    Time time = picture_time(picture, &nodes[look.node]);
    bool own = is_news(cells, &nodes[look.node]);
    bool secret = time == TIME_NOW && picture->stage->controls->hidden;
    // A quiz does not say which cells are going to be written.
    own &= !picture->stage->controls->quiz || cells->strip->band <= picture->band;
    if (cells->strip->band > picture->band) {
        look = (Look){REEL_NONE, false, own, look.dimmed};
    } else if (time == TIME_FUTURE || ((time == TIME_ARRIVING || secret) && !cells->strip->found)) {
        look.pending = own;
        look.node = time == TIME_FUTURE
                        ? flow_version(picture->flow, slot, cells->index, deck->position)
                        : REEL_NONE;
        if (look.node != REEL_NONE && picture_time(picture, &nodes[look.node]) == TIME_FUTURE)
            look.node = REEL_NONE;
    }
    look.fresh = look.node != REEL_NONE && is_news(cells, &nodes[look.node]);
    return look;
}

static Cells find_cells(const Picture *picture, uint32_t index) {
    const Strip *strip = &picture->flow->strips.items[index];
    const Placement *placement = &picture->placements[index];
    Window window = strip->window;
    Box box = placement->box, view = picture->view;
    Cells cells = {picture, strip, &picture->flow->tracks.items[strip->track], .index = index};
    double least = strip_is_grid(strip) ? LEAST_GRID_MARK : LEAST_MARK;
    cells.column_stride = label_stride(placement->cell_width, least);
    cells.row_stride = label_stride(placement->cell_height, least);
    uint32_t left = (uint32_t)clamp((view.x - box.x) / placement->cell_width, 0, window.columns);
    uint32_t top = (uint32_t)clamp((view.y - box.y) / placement->cell_height, 0, window.rows);
    cells.first_column = window.column + left - left % cells.column_stride;
    cells.first_row = window.row + top - top % cells.row_stride;
    cells.end_column =
        window.column +
        (uint32_t)clamp(ceil((box_right(view) - box.x) / placement->cell_width), 0, window.columns);
    cells.end_row =
        window.row +
        (uint32_t)clamp(ceil((box_bottom(view) - box.y) / placement->cell_height), 0, window.rows);
    cells.color = picture_band_color(picture, strip->band);
    return cells;
}

// One size for the strip: that of its widest value, with floats rounded until they fit.
static void choose_type(Cells *cells) {
    const Picture *picture = cells->picture;
    Box cell =
        picture_cell(picture, cells->index, slot_at(cells, cells->first_row, cells->first_column));
    Style style = {.font = FONT_BOLD, .size = 15};
    double usual = fitted_size(picture->stage, style, "00", cell);
    for (cells->digits = 4; usual > 0; cells->digits--) {
        cells->type_size = usual;
        for (uint32_t row = cells->first_row; row < cells->end_row; row++) {
            for (uint32_t column = cells->first_column;
                 column < cells->end_column && cells->type_size > 0; column++) {
                uint32_t node = look_of(cells, slot_at(cells, row, column)).node;
                if (node != REEL_NONE)
                    cells->type_size =
                        fmin(cells->type_size,
                             fitted_size(picture->stage, style,
                                         flow_node_value(picture->flow, node, cells->digits).text,
                                         cell));
            }
        }
        if (cells->track->kind != VALUE_FLOAT || cells->digits == FEWEST_DIGITS ||
            cells->type_size >= fmin(usual, cells->digits > 2 ? 9 : 1))
            return;
    }
}

static Color dim(const Cells *cells, Look look, Color color) {
    return look.dimmed && color ? color_mix(cells->picture->stage->theme->paper, color, 0.3)
                                : color;
}

static void draw_numbered(const Cells *cells, Box box, Look look) {
    const Stage *stage = cells->picture->stage;
    const Theme *theme = stage->theme;
    bool future = cells->strip->band > cells->picture->band;
    bool solid = look.fresh && !cells->strip->found;
    Color outline = look.pending ? color_mix(theme->paper, cells->color, future ? 0.45 : 1)
                    : future     ? color_mix(theme->paper, theme->rule, 0.4)
                                 : theme->rule;
    double radius = fmin(4, box.height / 6);
    Shape *shape = look.fresh ? scene_fill(stage->scene, box, radius, 0)
                              : scene_outline(stage->scene, box, radius, dim(cells, look, outline),
                                              look.pending ? 1.3 : 0.9);
    shape->fill = dim(cells, look,
                      solid                    ? cells->color
                      : look.fresh             ? tint(stage, theme->neutral)
                      : look.node == REEL_NONE ? 0
                                               : theme->paper);
    Color ink = solid ? theme->paper : dim(cells, look, look.fresh ? theme->ink : theme->muted);
    Style style = {solid ? FONT_BOLD : FONT_TEXT, cells->type_size, ink, ALIGN_CENTER, 0};
    if (look.node != REEL_NONE)
        scene_text(stage->scene, box_center(box), style, "%s",
                   flow_node_value(cells->picture->flow, look.node, cells->digits).text);
    else if (look.pending && !future && stage->controls->hidden)
        scene_text(stage->scene, box_center(box), style, "?");
}

// Where a value lies in its strip's range, from 0 to 1.
static double magnitude(const Cells *cells, uint32_t node) {
    const Flow *flow = cells->picture->flow;
    double number = flow_node_number(flow, &flow->nodes.items[node]);
    double share = (number - cells->strip->least) / (cells->strip->most - cells->strip->least);
    return isfinite(share) ? clamp(share, 0, 1) : 0;
}

static void draw_summary(const Cells *cells, Box box, Look look) {
    const Stage *stage = cells->picture->stage;
    const Theme *theme = stage->theme;
    Color strong = !look.fresh           ? color_mix(theme->rule, theme->neutral, 0.2)
                   : cells->strip->found ? theme->neutral
                                         : cells->color;
    Color ground = look.fresh     ? color_mix(theme->paper, strong, 0.5)
                   : look.pending ? tint(stage, cells->color)
                                  : color_mix(theme->paper, theme->trough, 0.7);
    double share = look.node == REEL_NONE ? 0 : magnitude(cells, look.node);
    bool grid = strip_is_grid(cells->strip);
    scene_fill(stage->scene, box, 0,
               dim(cells, look, grid ? color_mix(ground, strong, share) : ground));
    if (!grid && look.node != REEL_NONE)
        scene_fill(stage->scene, box_cut_bottom(&box, 1 + (box.height - 1) * share), 0,
                   dim(cells, look, strong));
}

static void draw_outside(const Cells *cells, Box box) {
    const Stage *stage = cells->picture->stage;
    scene_fill(stage->scene, box, 0, tint(stage, stage->theme->bad));
    draw_fitted(stage, box, (Style){FONT_BOLD, 15, stage->theme->bad, ALIGN_CENTER, 0}, "×");
}

static int interest(Look look) {
    return 4 * !look.dimmed + 2 * (look.fresh || look.pending) + (look.node != REEL_NONE);
}

// One mark for the cells from (row, column), showing the one of them that matters most.
static void draw_mark(const Cells *cells, uint32_t row, uint32_t column) {
    const Picture *picture = cells->picture;
    uint32_t slot = slot_at(cells, row, column), chosen = slot;
    uint32_t across = (uint32_t)fmin(cells->column_stride, cells->end_column - column);
    Look look = look_of(cells, slot);
    for (uint32_t i = 1; i < across && interest(look) < 7; i += 1 + across / 16) {
        Look other = look_of(cells, slot + i);
        if (interest(other) > interest(look)) {
            look = other;
            chosen = slot + i;
        }
    }
    Box box = picture_cell(picture, cells->index, slot);
    box.width *= across;
    box.height *= fmin(cells->row_stride, cells->end_row - row);
    size_t first_shape = picture->stage->scene->shapes.count;
    if (flow_slot_is_outside(picture->flow, cells->track, slot))
        draw_outside(cells, box);
    else if (cells->type_size > 0)
        draw_numbered(cells, box, look);
    else
        draw_summary(cells, box, look);
    picture->stage->scene->shapes.items[first_shape].target =
        (Target){TARGET_CELL, chosen, cells->index, picture->stage->scene->side};
}

// A stroke between neighbours on the strip that are not neighbours in memory.
static void draw_breaks(const Cells *cells) {
    const Picture *picture = cells->picture;
    const Placement *placement = &picture->placements[cells->index];
    for (uint32_t column = cells->first_column + 1;
         placement->cell_width >= 10 && column < cells->end_column; column++) {
        const int64_t *cell = &picture->flow->cells.items[slot_at(cells, cells->first_row, column)];
        double x =
            placement->box.x + (column - cells->strip->window.column) * placement->cell_width;
        if (cell[0] != cell[-1] + 1)
            scene_line(picture->stage->scene, (Point){x, placement->box.y - 3},
                       (Point){x, box_bottom(placement->box) + 3}, picture->stage->theme->muted, 1)
                ->dashed = true;
    }
}

// A row of a declared tile goes by its number; a row of a flat array by its first index.
static Phrase index_label(const Cells *cells, uint32_t row, uint32_t column, bool of_row) {
    const Track *track = cells->track;
    const ReelArray *array = cells->strip->array;
    int64_t cell = cells->picture->flow->cells.items[slot_at(cells, row, column)];
    int64_t first =
        cells->picture->flow->cells.items[slot_at(cells, row, cells->strip->window.column)];
    if (!array)
        return track->space == SPACE_NONE ? phrase("%" PRId64, cell) : (Phrase){""};
    int64_t index = divide_down(cell * track->unit + (int64_t)(track->origin - array->origin),
                                array->element_size);
    if (track->pitch && array->columns)
        return phrase("%" PRId64,
                      of_row ? divide_down(index, array->columns) : index % array->columns);
    if (strip_is_grid(cells->strip) && !of_row)
        return phrase("+%" PRId64, (cell - first) * track->unit / array->element_size);
    return phrase("%" PRId64, index);
}

void picture_draw_ruler(const Picture *picture, uint32_t index, double y) {
    Cells cells = find_cells(picture, index);
    Scene *scene = picture->stage->scene;
    Window window = cells.strip->window;
    Style style = muted_style(picture->stage, TYPE_TINY, ALIGN_CENTER, 0);
    double widest = fmax(
        scene_measure(scene, style, index_label(&cells, window.row, window.column, false).text),
        scene_measure(
            scene, style,
            index_label(&cells, window.row, window.column + window.columns - 1, false).text));
    double spacing = picture->placements[index].cell_width;
    uint32_t stride = label_stride(spacing, widest * 1.15 + (spacing < 10 ? 14 : 3));
    uint32_t parts = cells.strip->array ? cells.strip->array->element_size / cells.track->unit : 1;
    stride = parts > 1 ? (stride + parts - 1) / parts * parts : stride;
    for (uint32_t column =
             cells.first_column + (stride - (cells.first_column - window.column) % stride) % stride;
         column < cells.end_column; column += stride)
        scene_text(
            scene,
            (Point){box_center(picture_cell(picture, index, slot_at(&cells, window.row, column))).x,
                    y},
            style, "%s", index_label(&cells, window.row, column, false).text);
}

static void draw_row_labels(const Cells *cells) {
    const Picture *picture = cells->picture;
    Window window = cells->strip->window;
    const Placement *placement = &picture->placements[cells->index];
    uint32_t stride = label_stride(placement->cell_height, placement->cell_height < 10 ? 15 : 11.5);
    for (uint32_t row = cells->first_row; row < cells->end_row; row++) {
        Phrase label = index_label(cells, row, window.column, true);
        Style style = muted_style(picture->stage, TYPE_TINY, ALIGN_RIGHT, 0);
        style.size = fitted_size(picture->stage, style, label.text, (Box){0, 0, 33, 20});
        if ((row - window.row) % stride == 0 && style.size > 0)
            scene_text(picture->stage->scene,
                       (Point){placement->box.x - 3,
                               placement->box.y +
                                   fmax(5, (row - window.row + 0.5) * placement->cell_height)},
                       style, "%s", label.text);
    }
}

void picture_draw_cells(Picture *picture, uint32_t index) {
    Cells cells = find_cells(picture, index);
    if (cells.first_row >= cells.end_row || cells.first_column >= cells.end_column)
        return;
    choose_type(&cells);
    picture->summarized |= cells.type_size == 0;
    for (uint32_t row = cells.first_row; row < cells.end_row; row += cells.row_stride)
        for (uint32_t column = cells.first_column; column < cells.end_column;
             column += cells.column_stride)
            draw_mark(&cells, row, column);
    draw_breaks(&cells);
    if (picture->placements[index].has_ruler)
        picture_draw_ruler(picture, index, picture->placements[index].box.y - RULER_HEIGHT / 2);
    if (strip_is_grid(cells.strip))
        draw_row_labels(&cells);
}
