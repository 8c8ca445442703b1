// Draws the arrays under the camera, each with its title and axes, the block's part outlined, and a
// link from each tile to where it came from.
#include "viz/views/arrays.h"

#include <inttypes.h>

#define WIDEST_ZOOMED_CELL 96.0
#define LEAST_OUTLINE 7.0

typedef struct {
    const DrawContext *context;
    const ArraySet *set;
    ArrayPanel *panels;
    Box viewport;
    Box visible[MOST_SHOWN_ARRAYS]; // the cells in view, with room for labels; may be empty
} ArraysPicture;

static Box intersect(Box a, Box b) {
    double x = fmax(a.x, b.x), y = fmax(a.y, b.y);
    return (Box){x, y, fmin(box_right(a), box_right(b)) - x,
                 fmin(box_bottom(a), box_bottom(b)) - y};
}

static bool is_empty(Box box) {
    return box.width < 1 || box.height < 1;
}

static Box region_box(const ShownArray *shown, Box cells, CellRegion region) {
    Box first = cell_box(shown, cells, region.top, region.left);
    return (Box){first.x, first.y, first.width * (region.right - region.left + 1),
                 first.height * (region.bottom - region.top + 1)};
}

static Box box_of_cell(const ShownArray *shown, Box cells, uint64_t cell) {
    uint64_t row = cell / shown->columns;
    return cell_box(shown, cells, (double)row, (double)(cell % shown->columns));
}

// Grows a box that is too small to see. It stays within `cells`, clear of the axes' labels.
static Box noticeable(Box box, Box cells) {
    double width = fmax(box.width, LEAST_OUTLINE), height = fmax(box.height, LEAST_OUTLINE);
    return (Box){fmax(cells.x, box.x - (width - box.width) / 2),
                 fmax(cells.y, box.y - (height - box.height) / 2), width, height};
}

// What zooming closes in on: the picked cell, the first odd one, or what the block writes.
static Point find_anchor(const ArraysPicture *picture) {
    const ArraySet *set = picture->set;
    uint64_t cell = 0;
    const ShownArray *best = arrays_picked(picture->context->cursor, &cell);
    for (uint32_t rank = 0; rank < 6; rank++) {
        for (const ShownArray *shown = set->arrays; !best && shown < set->arrays + set->count;
             shown++) {
            const ReelContents *contents = shown_array_contents(shown);
            const UsedCell *target =
                shown->thread_target == REEL_NONE ? NULL : &shown->uses.items[shown->thread_target];
            const CellTally choices[] = {
                {target != NULL,
                 target ? shown_array_cell(shown, target->row, target->column) * shown->channels
                        : 0},
                contents->wrong,
                contents->nan,
                contents->infinite,
                {shown_array_is_shared(shown) ? 0 : shown->owned.count,
                 shown->owned.first * shown->channels},
                {1, 0}};
            best = choices[rank].count > 0 ? shown : NULL;
            cell = choices[rank].first / shown->channels;
        }
    }
    return best ? box_center(box_of_cell(best, picture->panels[best - set->arrays].cells, cell))
                : box_center(picture->viewport);
}

// Zooming in about a point that is further out than the anchor brings that towards the centre.
static double anchor_offset(double share) {
    return clamp((share - 0.5) * 1.6, -0.5, 0.5);
}

// Moves the panels from where they fit to where the camera has them.
static void apply_camera(ArraysPicture *picture) {
    Camera *camera = &picture->context->cursor->camera;
    Box view = picture->viewport;
    Point anchor = find_anchor(picture);
    anchor = (Point){(anchor.x - view.x) / view.width, (anchor.y - view.y) / view.height};
    camera->zooms_vertically = true;
    camera->max_zoom = 1;
    for (uint32_t i = 0; i < picture->set->count; i++)
        camera->max_zoom =
            fmax(camera->max_zoom, WIDEST_ZOOMED_CELL * picture->set->arrays[i].columns /
                                       picture->panels[i].cells.width);
    double zoom = camera->zoom = clamp(camera->zoom, 1, camera->max_zoom);
    if (camera->seeks_cell && zoom > 1) {
        camera->pan = clamp((anchor.x * zoom - 0.5) / (zoom - 1), 0, 1);
        camera->offset = (anchor.y * zoom - 0.5) * view.height;
    }
    camera->offset = clamp(camera->offset + camera->scroll, 0, (zoom - 1) * view.height);
    camera->scroll = 0;
    camera->holds_offset = camera->seeks_cell = false;
    Point shift = {camera->pan * (zoom - 1) * view.width, camera->offset};
    Point seen = {anchor.x * zoom - shift.x / view.width, anchor.y * zoom - shift.y / view.height};
    bool is_seen = box_contains((Box){0, 0, 1, 1}, seen);
    camera->anchor_x = is_seen ? anchor_offset(seen.x) : 0;
    camera->anchor_y = is_seen ? anchor_offset(seen.y) : 0;
    for (uint32_t i = 0; i < picture->set->count; i++) {
        ArrayPanel *panel = &picture->panels[i];
        panel->cells = (Box){view.x + (panel->cells.x - view.x) * zoom - shift.x,
                             view.y + (panel->cells.y - view.y) * zoom - shift.y,
                             panel->cells.width * zoom, panel->cells.height * zoom};
        panel->title_width *= zoom;
        Box room = view;
        box_cut_top(&room, ARRAY_TITLE_HEIGHT + ARRAY_AXIS_HEIGHT);
        box_cut_left(&room, panel->axis_width);
        picture->visible[i] = intersect(panel->cells, room);
    }
}

static void draw_title(const ArraysPicture *picture, uint32_t index) {
    const DrawContext *context = picture->context;
    const ShownArray *shown = &picture->set->arrays[index];
    const ArrayPanel *panel = &picture->panels[index];
    Box visible = picture->visible[index];
    Box title = {visible.x, visible.y - ARRAY_AXIS_HEIGHT - ARRAY_TITLE_HEIGHT,
                 fmin(panel->cells.x + panel->title_width, box_right(picture->viewport)) -
                     visible.x,
                 ARRAY_TITLE_HEIGHT};
    if (title.width < 16)
        return;
    // A link passes behind it.
    scene_fill(context->scene,
               (Box){title.x, title.y + 2, fmin(title.width, arrays_title_width(context, shown)),
                     title.height - 4},
               0, context->theme->paper);
    scene_tag(context->scene, TARGET_ARRAY_TITLE, index, 0);
    box_cut_left(&title, 8 + scene_text(context->scene, box_start(title),
                                        (TextStyle){FONT_CODE_BOLD, FONT_SIZE_BODY,
                                                    context->theme->ink, ALIGN_LEFT, title.width},
                                        "%s", shown->array->name));
    if (title.width > 30)
        scene_text(context->scene, (Point){title.x, box_center(title).y + 0.5},
                   muted_style(context, FONT_SIZE_SMALL, ALIGN_LEFT, title.width), "%s",
                   arrays_subtitle(shown).text);
}

// A link passes behind it.
static void draw_tick(const DrawContext *context, Point at, TextStyle style, Phrase label) {
    double width = scene_measure(context->scene, style, label.text);
    double left = style.align == ALIGN_RIGHT ? at.x - width : at.x;
    scene_fill(context->scene, (Box){left - 1, at.y - style.size / 2, width + 2, style.size}, 0,
               context->theme->paper);
    scene_text(context->scene, at, style, "%s", label.text);
}

// A line that wraps is labelled with the index at which each row starts.
static void draw_axes(const ArraysPicture *picture, uint32_t index) {
    const DrawContext *context = picture->context;
    const ShownArray *shown = &picture->set->arrays[index];
    Box visible = picture->visible[index],
        cell = cell_box(shown, picture->panels[index].cells, 0, 0);
    int64_t first = shown->has_rows
                        ? 0
                        : floor_divide((int64_t)(shown->array->address - shown->array->origin),
                                       shown->cell_size);
    TextStyle style = muted_style(context, 10, ALIGN_LEFT, 0);
    bool wraps = !shown->has_rows && shown->rows > 1;
    uint64_t stride = label_stride(
        cell.width, cell.width >= 19 ? 8 + 6.4 * (floor(log10(shown->columns)) + 1 + wraps) : 40);
    for (uint64_t column = (uint64_t)((visible.x - cell.x) / cell.width) / stride * stride;
         column < shown->columns; column += stride) {
        Phrase label =
            wraps ? phrase("+%" PRIu64, column) : phrase("%" PRId64, first + (int64_t)column);
        double width = scene_measure(context->scene, style, label.text);
        double x = cell.x + (double)column * cell.width + fmax(0, cell.width - width) / 2;
        if (x + width > box_right(visible) + 4)
            break;
        if (x >= visible.x - 0.01)
            draw_tick(context, (Point){x, visible.y - 8}, style, label);
    }
    style.align = ALIGN_RIGHT;
    stride = label_stride(cell.height, cell.height >= 13 ? 13 : 30);
    for (uint64_t row = (uint64_t)((visible.y - cell.y) / cell.height) / stride * stride;
         shown->rows > 1 && row < shown->rows; row += stride) {
        double y = cell.y + (double)row * cell.height + fmax(cell.height, style.size) / 2;
        if (y + style.size / 2 > box_bottom(visible) + 3)
            break;
        if (y - style.size / 2 >= visible.y - 0.01)
            draw_tick(context, (Point){visible.x - 5, y}, style,
                      phrase("%" PRId64,
                             first + (int64_t)(shown->has_rows ? row : row * shown->columns)));
    }
}

static bool is_compact(const ShownArray *shown, CellRegion region) {
    return region.count > 0 && region.count < shown->count &&
           region.count * 4 >= region_area(region) * 3;
}

// Where the block's current part of an array is, on its way from where it was. Empty if the cells
// are scattered.
static Box active_box(const ArraysPicture *picture, uint32_t index) {
    const ShownArray *shown = &picture->set->arrays[index];
    if (!is_compact(shown, shown->active))
        return (Box){0};
    Box cells = picture->panels[index].cells, to = region_box(shown, cells, shown->active);
    if (!is_compact(shown, shown->active_before))
        return noticeable(to, cells);
    Box from = region_box(shown, cells, shown->active_before);
    double rest = 1 - picture->context->progress;
    return noticeable((Box){to.x + (from.x - to.x) * rest, to.y + (from.y - to.y) * rest,
                            to.width + (from.width - to.width) * rest,
                            to.height + (from.height - to.height) * rest},
                      cells);
}

static Color outline_color(const ArraysPicture *picture, const ShownArray *shown) {
    const Theme *theme = picture->context->theme;
    return arrays_coloring(picture->context->cursor) == COLORING_VALUE ? theme->hues[shown->hue]
                                                                       : theme->ink;
}

// Names a cell on a small card beside `around`, if the array has room for that.
static void draw_cell_name(const ArraysPicture *picture, uint32_t index, uint64_t cell,
                           Box around) {
    const DrawContext *context = picture->context;
    const ShownArray *shown = &picture->set->arrays[index];
    Box own = box_of_cell(shown, picture->panels[index].cells, cell),
        visible = picture->visible[index];
    Phrase name = format_array_cell(shown, cell);
    TextStyle style = {FONT_CODE_BOLD, 11.5, context->theme->ink, ALIGN_CENTER, 0};
    Box card = {box_right(around) + 6, 0, scene_measure(context->scene, style, name.text) + 10, 18};
    if (box_right(card) > box_right(visible))
        card.x = around.x - 6 - card.width;
    if (own.width >= LEAST_NUMBERED_CELL || card.x < visible.x ||
        box_right(card) > box_right(visible) || visible.height < card.height + 4 ||
        !box_overlaps(own, visible))
        return;
    card.y = clamp(box_center(own).y - card.height / 2, visible.y + 2,
                   box_bottom(visible) - card.height - 2);
    scene_fill(context->scene, card, 4, color_fade(context->theme->paper, 0.92));
    scene_text(context->scene, box_center(card), style, "%s", name.text);
}

// It lies outside the cells. On an image it is edged, to show against any colour.
static void draw_frame(const DrawContext *context, const ShownArray *shown, Box box, Color color) {
    if (shown->is_image)
        scene_outline(context->scene, box_inset(box, -3.5), 3, context->theme->paper, 4);
    scene_outline(context->scene, box_inset(box, -2.2), 2, color, 2);
}

static void draw_marks(const ArraysPicture *picture, uint32_t index) {
    const DrawContext *context = picture->context;
    const ShownArray *shown = &picture->set->arrays[index];
    Box cells = picture->panels[index].cells, active = active_box(picture, index);
    Box near = box_inset(picture->visible[index], -12); // outlines are cut to this, to stay small
    bool owns = is_compact(shown, shown->owned);
    Box owned = noticeable(region_box(shown, cells, shown->owned), cells);
    scene_clip(context->scene, box_inset(picture->visible[index], -5));
    if (!shown_array_is_shared(shown) && !is_empty(intersect(active, near)))
        draw_frame(context, shown, intersect(active, near), outline_color(picture, shown));
    if (!shown_array_is_shared(shown) && owns && !is_empty(intersect(owned, near)))
        draw_frame(context, shown, intersect(owned, near), context->theme->ink);
    uint64_t cell = 0;
    bool is_picked = arrays_picked(context->cursor, &cell) == shown;
    if (!is_picked && shown->thread_target != REEL_NONE)
        cell = shown_array_cell(shown, shown->uses.items[shown->thread_target].row,
                                shown->uses.items[shown->thread_target].column);
    Box own = noticeable(box_of_cell(shown, cells, cell), cells);
    if (is_picked) {
        draw_pick_ring(context, own, 1);
    } else if (shown->thread_target != REEL_NONE) {
        if (own.width <= LEAST_OUTLINE + 0.01)
            scene_fill(context->scene, own, 1, context->theme->mark);
        scene_outline(context->scene, own, 1, context->theme->ink, 1.2);
    }
    if (is_picked || shown->thread_target != REEL_NONE)
        draw_cell_name(picture, index, cell,
                       owns && box_overlaps(own, owned) && owned.width < 90 ? owned
                                                                            : box_inset(own, -4));
    scene_unclip(context->scene);
}

// From the nearest edge of a tile to that of the cells that it holds.
static void draw_link(const ArraysPicture *picture, uint32_t index) {
    const ShownArray *shown = &picture->set->arrays[index];
    if (shown->source == REEL_NONE || is_empty(picture->visible[index]))
        return;
    Box tile = box_inset(picture->visible[index], -3);
    const ShownArray *copied = &picture->set->arrays[shown->source];
    Box source = picture->visible[shown->source], held = active_box(picture, shown->source);
    Box cells = picture->panels[shown->source].cells;
    if (is_empty(held))
        held = noticeable(region_box(copied, cells, copied->held), cells);
    held = intersect(held, source);
    if (is_empty(held))
        return;
    Point from = box_center(tile), to = box_center(held), bend = {0, 0};
    if (source.y > box_bottom(tile) || box_bottom(source) < tile.y) {
        bool is_below = source.y > tile.y;
        from = (Point){clamp(to.x, tile.x + 8, fmax(tile.x + 8, box_right(tile) - 8)),
                       is_below ? box_bottom(tile) : tile.y};
        to.y = is_below ? held.y : box_bottom(held);
        bend.y = (to.y - from.y) / 2;
    } else {
        from.x = to.x > from.x ? box_right(tile) : tile.x;
        to.x = to.x > from.x ? held.x : box_right(held);
        bend.x = (to.x - from.x) / 2;
    }
    Color color = outline_color(picture, copied);
    scene_curve(
        picture->context->scene,
        (Point[]){from, {from.x + bend.x, from.y + bend.y}, {to.x - bend.x, to.y - bend.y}, to},
        color, 1.6)
        ->dashed = true;
    scene_dot(picture->context->scene, from, 2.6, color);
}

void draw_arrays(const DrawContext *context, Box box) {
    ArraysState *state = context->cursor->view_state;
    const ArraySet *set = arrays_at_cursor(context->cursor, context->controls->hidden);
    state->pointer = context->controls->pointer;
    if (set->count == 0 || box.height < 70 || box.width < 120) {
        draw_placeholder(context, box,
                         set->count ? "There is no room for the arrays."
                                    : "This launch has no array.");
        return;
    }
    draw_arrays_legend(context, set, &box);
    box_cut_bottom(&box, 4);
    box_cut_right(&box, 4);
    scene_hit_area(context->scene, box, TARGET_PICTURE, 0, 0);
    ArraysPicture picture = {context, set, state->panels, .viewport = box};
    arrays_lay_out(context, set, box, state->panels);
    apply_camera(&picture);
    for (uint32_t i = 0; i < set->count; i++) {
        if (is_empty(picture.visible[i]))
            continue;
        if (!shown_array_is_shared(&set->arrays[i]) &&
            set->arrays[i].count % set->arrays[i].columns == 0)
            scene_outline(context->scene, box_inset(picture.visible[i], -1), 1,
                          context->theme->rule, 1);
        draw_array_cells(context, &set->arrays[i], state->panels[i].cells, picture.visible[i]);
        scene_hit_area(context->scene, picture.visible[i], TARGET_ARRAY, i, 0);
    }
    for (uint32_t i = 0; i < set->count; i++)
        draw_link(&picture, i);
    for (uint32_t i = 0; i < set->count; i++) {
        if (is_empty(picture.visible[i]))
            continue;
        draw_marks(&picture, i);
        draw_title(&picture, i);
        draw_axes(&picture, i);
    }
}
