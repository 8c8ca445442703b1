// Draws the cells of one array: an image of the whole, a second one over it of the cells that the
// block uses, and numbers where they fit. The first does not change as the block steps, so that an
// exported page holds it once.
#include "tracer/base/numbers.h"
#include "viz/views/arrays.h"

#include <stdlib.h>
#include <string.h>

// A pixel of an image covers at least so many units, and an array has at most so many pixels.
#define LEAST_PIXEL 0.8
#define MOST_PIXELS 140000.0
#define LEAST_RULED_CELL 5.5
#define LEAST_OUTLINED_CELL 9.0
// Of a cell's width, so that neighbouring numbers stay apart.
#define NUMBER_SHARE 0.86
enum { MOST_RINGS = 12, ODD_VALUE = CELL_UNWRITTEN | CELL_NAN | CELL_INFINITE };

typedef struct {
    const DrawContext *context;
    const Theme *theme;
    const ArraySet *set;
    const ShownArray *shown;
    Coloring coloring;
    Box cells, visible, cell; // `cell` is the first
    PixelWindow window;
    uint32_t most_reads;
    bool outlines_marks; // so that they do not hide a count or a writer
    Color unwritten;   // solid where such cells are too small and few for hatching to show; else 0
    Color shades[256]; // of values or of reads
} CellPainter;

Color value_color(const Theme *theme, double share) {
    return color_mix(theme->paper, theme->neutral, 0.12 + 0.5 * share);
}

Color reads_color(const Theme *theme, double share) {
    return color_mix(theme->paper, theme->hues[0], 0.18 + 0.6 * share);
}

Color writer_color(const Theme *theme, uint64_t group, double share) {
    return color_mix(theme->paper, theme->hues[group % HUE_COUNT], 0.3 + 0.5 * share);
}

Color right_color(const Theme *theme) {
    return color_mix(theme->paper, theme->good, 0.2);
}

// An unwritten cell is clear, and shows the hatching under it.
Color odd_color(const Theme *theme, uint8_t flags) {
    return flags & CELL_UNWRITTEN ? 0
           : flags & CELL_WRONG   ? theme->bad
           : flags & CELL_NAN     ? theme->not_a_number
                                  : theme->ink;
}

static Color flag_color(const CellPainter *painter, uint8_t flags) {
    return flags & CELL_UNWRITTEN ? painter->unwritten : odd_color(painter->theme, flags);
}

static double share_of(const ShownArray *shown, uint64_t bits) {
    double number = shown_array_number(shown, bits);
    double share =
        shown->high > shown->low ? (number - shown->low) / (shown->high - shown->low) : 0.4;
    return share > 0 ? lesser(share, 1) : 0;
}

// Only those that the colouring shows. The reel flags no field of an unknown struct.
static uint8_t odd_flags(const CellPainter *painter, const CellValue *value) {
    const ShownArray *shown = painter->shown;
    uint8_t flags = value->facts.flags;
    const ElementPart *part = &shown->parts.items[shown->part];
    if (shown->parts.is_guessed && part->kind == VALUE_FLOAT)
        flags |= float_flags((const uint8_t *)&value->bits, part->size);
    if (painter->coloring == COLORING_WRONG && value->is_judged)
        return flags & CELL_WRONG ? flags & (CELL_WRONG | CELL_UNWRITTEN) : 0;
    return flags & (painter->coloring == COLORING_VALUE || painter->coloring == COLORING_WRONG
                        ? ODD_VALUE
                        : CELL_UNWRITTEN);
}

// Blocks differ in hue, and threads in shade. Within one block, warps differ in hue.
static Color color_by_writer(const CellPainter *painter, ReelCell facts) {
    const ReelLaunch *launch = painter->set->recording->launch;
    uint32_t threads = painter->set->recording->threads;
    if (facts.writer == 0)
        return painter->theme->panel;
    uint32_t block = (facts.writer - 1) / threads, thread = (facts.writer - 1) % threads;
    if (shown_array_is_shared(painter->shown) || dim3_volume(launch->grid) == 1)
        return writer_color(painter->theme, thread / WARP_SIZE,
                            thread % WARP_SIZE / (WARP_SIZE - 1.0));
    return writer_color(painter->theme, block % launch->grid.x + block / launch->grid.x * 2,
                        (double)thread / threads);
}

// The scale is logarithmic, so that a few much-read cells do not flatten the rest.
static Color color_by_reads(const CellPainter *painter, uint32_t reads) {
    if (reads == 0)
        return painter->theme->panel;
    double share = log2(reads) / log2(fmax(painter->most_reads, 2));
    return painter->shades[(int)(fmin(share, 1) * 255)];
}

static Color color_of_pixel(const CellPainter *painter, uint64_t cell, const UsedCell *use) {
    const ShownArray *shown = painter->shown;
    Color color = 0xff;
    for (uint32_t channel = 0; channel < 3; channel++) {
        uint32_t part = shown->parts.count > 1 ? channel : 0;
        color = color << 8 | (uint8_t)array_set_value(painter->set, shown, cell, use, part).bits;
    }
    return color;
}

// Wrong or right is about the end, so that colouring shows how an output ends at every stop.
static CellValue value_of(const CellPainter *painter, uint64_t cell, const UsedCell *use) {
    bool shows_end = painter->coloring == COLORING_WRONG && painter->shown->output.cell_count;
    return array_set_value(painter->set, painter->shown, cell, shows_end ? NULL : use,
                           painter->shown->part);
}

static Color plain_color(const CellPainter *painter, uint64_t cell, const UsedCell *use,
                         const CellValue *value) {
    const Theme *theme = painter->theme;
    if (value->state == VALUE_ABSENT)
        return theme->panel;
    if (value->state == VALUE_PENDING)
        return shown_array_is_shared(painter->shown) ? theme->panel : theme->paper;
    uint8_t odd = odd_flags(painter, value);
    if (odd)
        return flag_color(painter, odd);
    if (painter->coloring == COLORING_WRITER)
        return color_by_writer(painter, value->facts);
    if (painter->coloring == COLORING_READS)
        return color_by_reads(painter, value->facts.reads);
    if (painter->coloring == COLORING_WRONG && value->is_judged)
        return right_color(theme);
    if (painter->shown->is_image)
        return color_of_pixel(painter, cell, use);
    return painter->shades[(int)(share_of(painter->shown, value->bits) * 255)];
}

static bool is_marked(const ShownArray *shown, uint64_t cell, const UsedCell *use) {
    return (use && use->marks & MARK_THREAD) ||
           (shown->sources.count > 0 && map_find(&shown->sources_by_cell, cell));
}

static Color cell_color(const CellPainter *painter, uint64_t cell, const UsedCell *use) {
    const ShownArray *shown = painter->shown;
    CellValue value = value_of(painter, cell, use);
    Color color = plain_color(painter, cell, use, &value), hue = painter->theme->hues[shown->hue];
    bool is_odd = value.state >= VALUE_SAMPLED && odd_flags(painter, &value);
    if (!is_odd && !painter->outlines_marks && is_marked(shown, cell, use))
        return painter->theme->mark;
    if (!use || is_odd)
        return color;
    bool is_active = use->marks & (MARK_READ | MARK_WRITTEN | MARK_HELD);
    if (value.state < VALUE_SAMPLED || shown->is_image ||
        (painter->coloring != COLORING_VALUE &&
         (painter->coloring != COLORING_WRONG || value.is_judged)))
        return color;
    if (painter->coloring == COLORING_WRONG)
        hue = painter->theme->hues[0];
    double share = share_of(shown, value.bits);
    if (is_active)
        return color_mix(painter->theme->paper, hue, 0.32 + 0.58 * share);
    return shown_array_is_shared(shown) ? color : color_mix(color, hue, 0.2);
}

static PixelWindow find_window(const CellPainter *painter) {
    Box cell = painter->cell, visible = painter->visible;
    double least = fmax(LEAST_PIXEL, sqrt(visible.width * visible.height / MOST_PIXELS));
    PixelWindow window = {.row_shift = (uint32_t)__builtin_ctz(label_stride(cell.height, least)),
                          .column_shift = (uint32_t)__builtin_ctz(label_stride(cell.width, least))};
    double last_row = painter->shown->rows - 1, last_column = painter->shown->columns - 1;
    window.top =
        (uint32_t)clamp((visible.y - cell.y) / cell.height, 0, last_row) >> window.row_shift;
    window.left =
        (uint32_t)clamp((visible.x - cell.x) / cell.width, 0, last_column) >> window.column_shift;
    window.height = ((uint32_t)clamp((box_bottom(visible) - cell.y) / cell.height, 0, last_row) >>
                     window.row_shift) -
                    window.top + 1;
    window.width = ((uint32_t)clamp((box_right(visible) - cell.x) / cell.width, 0, last_column) >>
                    window.column_shift) -
                   window.left + 1;
    return window;
}

static Color *add_image(const CellPainter *painter) {
    PixelWindow window = painter->window;
    double width = ldexp(painter->cell.width, (int)window.column_shift);
    double height = ldexp(painter->cell.height, (int)window.row_shift);
    Box box = {painter->cells.x + window.left * width, painter->cells.y + window.top * height,
               window.width * width, window.height * height};
    return scene_image(painter->context->scene, box, window.width, window.height);
}

// NULL if the cell is outside the window.
static Color *pixel_at(const CellPainter *painter, Color *pixels, uint32_t row, uint32_t column) {
    const PixelWindow *window = &painter->window;
    uint32_t y = (row >> window->row_shift) - window->top,
             x = (column >> window->column_shift) - window->left;
    return y < window->height && x < window->width ? &pixels[(size_t)y * window->width + x] : NULL;
}

static uint8_t shown_flags(const CellPainter *painter, OddCell odd) {
    return odd_flags(painter, &(CellValue){.facts.flags = odd.flags,
                                           .is_judged = painter->shown->output.cell_count > 0});
}

static void paint_whole(const CellPainter *painter, Color *pixels) {
    const ShownArray *shown = painter->shown;
    const PixelWindow *window = &painter->window;
    Color *pixel = pixels;
    for (uint64_t y = window->top; y < window->top + window->height; y++) {
        for (uint64_t x = window->left; x < window->left + window->width; x++) {
            uint64_t cell =
                shown_array_cell(shown, y << window->row_shift, x << window->column_shift);
            CellValue value =
                shown_array_final(shown, smaller(cell, shown->count - 1), shown->part);
            *pixel++ = cell < shown->count ? plain_color(painter, cell, NULL, &value)
                                           : painter->theme->paper;
        }
    }
    for (size_t i = 0; window->row_shift + window->column_shift > 0 && i < shown->odd.count; i++) {
        OddCell odd = shown->odd.items[i];
        uint8_t flags = shown_flags(painter, odd);
        if (flags && (pixel = pixel_at(painter, pixels, odd.row, odd.column)))
            *pixel = flag_color(painter, flags);
    }
}

static void draw_whole(const CellPainter *painter, WholeImage *kept) {
    WholeImage wanted = {{painter->window, painter->coloring, painter->shown->part,
                          painter->context->controls->dark, painter->unwritten != 0},
                         NULL};
    size_t count = (size_t)painter->window.width * painter->window.height;
    if (!kept->pixels || memcmp(&kept->key, &wanted.key, sizeof wanted.key) != 0) {
        free(kept->pixels);
        kept->key = wanted.key;
        kept->pixels = alloc_zeroed(count, sizeof(Color));
        paint_whole(painter, kept->pixels);
    }
    memcpy(add_image(painter), kept->pixels, count * sizeof(Color));
}

// Where cells share a pixel, the marked ones win, and an odd cell below is left to show.
static void paint_used(const CellPainter *painter) {
    const ShownArray *shown = painter->shown;
    bool is_coarse = painter->window.row_shift + painter->window.column_shift > 0;
    Color *pixels = add_image(painter);
    for (size_t i = 0; i < shown->uses.count; i++) {
        const UsedCell *use = &shown->uses.items[i];
        Color *pixel = pixel_at(painter, pixels, use->row, use->column);
        if (!pixel || (*pixel && !(use->marks & MARK_THREAD)))
            continue;
        Color color = cell_color(painter, shown_array_cell(shown, use->row, use->column), use);
        *pixel = color ? color : color_mix(painter->theme->paper, painter->theme->bad, 0.35);
    }
    for (size_t i = 0; i < shown->sources.count; i++) {
        uint64_t cell = shown->sources.items[i];
        Color *pixel = pixel_at(painter, pixels, (uint32_t)(cell / shown->columns),
                                (uint32_t)(cell % shown->columns));
        Color color = pixel ? cell_color(painter, cell, shown_array_use(shown, cell)) : 0;
        if (color)
            *pixel = color;
    }
    for (size_t i = 0; is_coarse && i < shown->odd.count; i++) {
        Color *pixel =
            pixel_at(painter, pixels, shown->odd.items[i].row, shown->odd.items[i].column);
        if (pixel && shown_flags(painter, shown->odd.items[i]))
            *pixel = 0;
    }
}

static void draw_rules(const CellPainter *painter) {
    Box cell = painter->cell, visible = painter->visible;
    const PixelWindow *window = &painter->window;
    double width = clamp(fmin(cell.width, cell.height) / 12, 0.7, 2);
    Color color = painter->theme->paper;
    for (uint32_t x = window->left + 1; x < window->left + window->width; x++)
        scene_fill(painter->context->scene,
                   (Box){cell.x + x * cell.width - width / 2, visible.y, width, visible.height}, 0,
                   color);
    for (uint32_t y = window->top + 1; y < window->top + window->height; y++)
        scene_fill(painter->context->scene,
                   (Box){visible.x, cell.y + y * cell.height - width / 2, visible.width, width}, 0,
                   color);
}

// For the marked cells that are not filled with the mark's colour.
static void draw_mark_outlines(const CellPainter *painter) {
    const ShownArray *shown = painter->shown;
    const PixelWindow *window = &painter->window;
    double width = clamp(fmin(painter->cell.width, painter->cell.height) / 14, 1.3, 2.5);
    for (uint32_t row = window->top; row < window->top + window->height; row++) {
        for (uint32_t column = window->left; column < window->left + window->width; column++) {
            uint64_t cell = shown_array_cell(shown, row, column);
            const UsedCell *use = shown_array_use(shown, cell);
            if (is_marked(shown, cell, use) &&
                cell_color(painter, cell, use) != painter->theme->mark)
                scene_outline(painter->context->scene,
                              box_inset(cell_box(shown, painter->cells, row, column), 0.4), 1,
                              painter->theme->mark, width);
        }
    }
}

static Phrase cell_text(const CellPainter *painter, CellValue value, int digits) {
    const ShownArray *shown = painter->shown;
    uint32_t threads = painter->set->recording->threads, writer = value.facts.writer - 1;
    if (value.facts.flags & CELL_UNWRITTEN)
        return phrase("?");
    if (painter->coloring == COLORING_READS)
        return phrase("%u", value.facts.reads);
    if (painter->coloring != COLORING_WRITER)
        return format_cell_value(value.bits, shown->parts.items[shown->part].size,
                                 shown->parts.items[shown->part].kind, digits);
    return !value.facts.writer            ? (Phrase){""}
           : shown_array_is_shared(shown) ? phrase("%u", writer)
                                          : phrase("%u:%u", writer / threads, writer % threads);
}

static Color legible_on(const Theme *theme, Color fill) {
    fill = fill ? fill : theme->paper;
    double light = 0.3 * (fill >> 16 & 255) + 0.59 * (fill >> 8 & 255) + 0.11 * (fill & 255);
    return light > 135 ? THEME_LIGHT.ink : THEME_LIGHT.paper;
}

static int digits_for(Box cell) {
    return cell.width > 84 ? 6 : cell.width > 46 ? 3 : FEWEST_DIGITS;
}

// One size for the whole array, at which its longest usual text fits; 0 if that is too small.
static double number_size(const CellPainter *painter) {
    const ShownArray *shown = painter->shown;
    const BlockRecording *recording = painter->set->recording;
    TextStyle style = {FONT_TEXT, .size = clamp(painter->cell.height * 0.42, 9.5, 15)};
    uint64_t blocks = dim3_volume(recording->launch->grid);
    CellValue extremes[] = {
        {.bits = shown->low_bits, .facts.reads = painter->most_reads},
        {.bits = shown->high_bits, .facts.writer = (uint32_t)(blocks * recording->threads)}};
    if (shown_array_is_shared(shown))
        extremes[1].facts.writer = recording->threads;
    Box room = painter->cell;
    room.width *= NUMBER_SHARE;
    for (size_t i = 0; i < COUNT_OF(extremes) && style.size > 0; i++)
        style.size =
            fitted_size(painter->context, style,
                        cell_text(painter, extremes[i], digits_for(painter->cell)).text, room);
    // In wide cells, one very long number does not hide the others.
    if (style.size == 0 && digits_for(painter->cell) > FEWEST_DIGITS)
        style.size = FONT_SIZE_SMALL;
    return painter->cell.width >= LEAST_NUMBERED_CELL && painter->cell.height >= 13 ? style.size
                                                                                    : 0;
}

// A wrong cell has what was expected under what it holds.
static void draw_number(const CellPainter *painter, uint32_t row, uint32_t column, double size) {
    const ShownArray *shown = painter->shown;
    uint64_t cell = shown_array_cell(shown, row, column);
    const UsedCell *use = cell < shown->count ? shown_array_use(shown, cell) : NULL;
    CellValue value = cell < shown->count ? value_of(painter, cell, use) : (CellValue){0};
    bool is_about_accesses =
        painter->coloring == COLORING_READS || painter->coloring == COLORING_WRITER;
    if (value.state != VALUE_EXACT ||
        (is_about_accesses && !shown_array_is_shared(shown) &&
         !(shown->contents.has_accesses &&
           contents_cell(&shown->contents, cell * shown->channels).is_exact)))
        return;
    Box box = cell_box(shown, painter->cells, row, column);
    int digits = digits_for(box);
    TextStyle style = {FONT_TEXT, size, legible_on(painter->theme, cell_color(painter, cell, use)),
                       ALIGN_CENTER, 0};
    if (painter->coloring == COLORING_WRONG && value.is_judged && value.facts.flags & CELL_WRONG &&
        box.height >= 24) {
        box_cut_bottom(&box, box.height * 0.08);
        Phrase expected = format_cell_value(value.expected, shown->parts.items[shown->part].size,
                                            shown->parts.items[shown->part].kind, digits);
        Box lower = box_cut_bottom(&box, box.height * 0.46);
        scene_fill(painter->context->scene,
                   (Box){lower.x + 2, lower.y, lower.width - 4, lower.height}, 2,
                   right_color(painter->theme));
        draw_fitted(painter->context, lower,
                    (TextStyle){FONT_TEXT, style.size, painter->theme->ink, ALIGN_CENTER, 0},
                    expected.text);
    }
    draw_fitted(painter->context, box, style, cell_text(painter, value, digits).text);
}

// A few odd cells that are too small to notice get a ring each.
static void draw_rings(const CellPainter *painter) {
    const ShownArray *shown = painter->shown;
    static const uint8_t KINDS[] = {CELL_WRONG, CELL_UNWRITTEN, CELL_NAN, CELL_INFINITE};
    const ReelContents *contents = shown_array_contents(shown);
    const uint64_t counts[] = {contents->wrong.count,
                               shown_array_expects_gaps(shown) ? 0 : contents->unwritten.count,
                               contents->nan.count, contents->infinite.count};
    uint8_t few = 0;
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        few |= counts[i] > 0 && counts[i] <= MOST_RINGS ? KINDS[i] : 0;
    for (size_t i = 0; few && i < shown->odd.count; i++) {
        OddCell odd = shown->odd.items[i];
        uint8_t flags = shown_flags(painter, odd) & few;
        Point at = box_center(cell_box(shown, painter->cells, odd.row, odd.column));
        if (flags && box_contains(painter->visible, at))
            scene_outline(
                painter->context->scene, box_inset((Box){at.x, at.y, 0, 0}, -8), 8,
                flags & CELL_UNWRITTEN ? painter->theme->bad : odd_color(painter->theme, flags), 2);
    }
}

void draw_array_cells(const DrawContext *context, const ShownArray *shown, Box cells, Box visible) {
    ArraysState *state = context->cursor->view_state;
    CellPainter painter = {context,
                           context->theme,
                           &state->set,
                           shown,
                           arrays_coloring(context->cursor),
                           cells,
                           visible,
                           .cell = cell_box(shown, cells, 0, 0)};
    painter.window = find_window(&painter);
    painter.most_reads = arrays_most_reads(shown);
    for (size_t i = 0; i < COUNT_OF(painter.shades); i++)
        painter.shades[i] = painter.coloring == COLORING_READS
                                ? reads_color(context->theme, (double)i / 255)
                                : value_color(context->theme, (double)i / 255);
    scene_clip(context->scene, visible);
    uint64_t unwritten = shown_array_contents(shown)->unwritten.count;
    double side = fmin(painter.cell.width, painter.cell.height);
    if (unwritten > 0 && unwritten < shown->count / 16 && side < 4 &&
        !shown_array_expects_gaps(shown))
        painter.unwritten = color_mix(context->theme->paper, context->theme->bad, 0.8);
    else if (unwritten > 0)
        draw_hatching(context, visible, shown_array_expects_gaps(shown));
    painter.outlines_marks = side >= LEAST_OUTLINED_CELL && (painter.coloring == COLORING_READS ||
                                                             painter.coloring == COLORING_WRITER);
    draw_whole(&painter, &state->images[shown - state->set.arrays]);
    if (shown->uses.count + shown->sources.count > 0)
        paint_used(&painter);
    if (side >= LEAST_RULED_CELL)
        draw_rules(&painter);
    if (side >= LEAST_OUTLINED_CELL && (shown->sources.count > 0 || state->set.thread != REEL_NONE))
        draw_mark_outlines(&painter);
    const PixelWindow *window = &painter.window;
    double size = number_size(&painter);
    for (uint32_t y = 0; size > 0 && y < window->height; y++)
        for (uint32_t x = 0; x < window->width; x++)
            draw_number(&painter, window->top + y, window->left + x, size);
    scene_unclip(context->scene);
    if (side < 8)
        draw_rings(&painter);
}
