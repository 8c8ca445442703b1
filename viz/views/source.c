// The source panel: the lines at the cursor, what each costs, and on request their PTX.
#include "viz/model/request.h"
#include "viz/views/stage.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define PADDING 7.0
#define COST_WIDTH 26.0
#define LARGEST_TYPE 14.0
#define USUAL_TYPE 12.5
#define SMALLEST_TYPE 11.0
#define LEAST_HEIGHT 86.0 // for any type but the smallest
enum {
    CONTEXT_LINES = 80,
    FUNCTION_LINES = 30,
    DEEPEST_INDENT = 24,
    LINE_BYTES = 600,
    PTX_ROWS = 14,
    MARKED_LINES = 16
};

// A line of the file, a piece of one that wraps, or an instruction.
typedef struct {
    char *text;
    uint32_t line;
    double indent;      // in units
    size_t code_length; // the rest is comment
    bool wrapped, is_ptx, is_running;
} Row;

typedef struct {
    const Stage *stage;
    ReelLocation focus;
    uint32_t site;                 // of the event at the cursor, or REEL_NONE
    uint32_t marked[MARKED_LINES]; // lines of the focus's file that run at this stop
    uint32_t marked_count;
    Color color;          // of the marks
    uint32_t first, last; // the lines on offer
    LIST(char *) lines;
    LIST(Row) rows;
    Style style;
    double number_width;
} Panel;

static bool is_marked(const Panel *panel, uint32_t line) {
    for (uint32_t i = 0; i < panel->marked_count; i++)
        if (panel->marked[i] == line)
            return true;
    return false;
}

static void mark(Panel *panel, ReelLocation location) {
    if (location.source == panel->focus.source && !is_marked(panel, location.line) &&
        panel->marked_count < MARKED_LINES)
        panel->marked[panel->marked_count++] = location.line;
}

static void focus_on_events(Panel *panel) {
    const Deck *deck = panel->stage->deck;
    const Stop *stop = &deck->stops.items[deck_stop(deck)];
    bool within =
        deck->view != VIEW_MEMORY && deck->position < stop->last && deck->position >= stop->first;
    const ReelEvent *event = take_event(deck->take, within ? deck->position : stop->first);
    panel->color = tone_color(panel->stage->theme, panel->stage->controls->hidden ? 0 : stop->tone);
    panel->focus = take_location(deck->take, event);
    panel->site = event->site;
    if (within || deck->view != VIEW_DATAFLOW)
        return;
    panel->focus = deck_round(deck)->location;
    panel->site = REEL_NONE;
    for (uint32_t position = stop->first; position <= stop->last; position++)
        if (event_has_lanes(take_event(deck->take, position)->kind))
            mark(panel, take_location(deck->take, take_event(deck->take, position)));
}

static void find_focus(Panel *panel) {
    const Deck *deck = panel->stage->deck;
    const ReelFinding *finding = deck_finding(deck);
    uint32_t picked = deck->view == VIEW_DATAFLOW ? deck_picked_node(deck) : REEL_NONE;
    panel->color = panel->stage->theme->neutral;
    if (finding && finding->places.count > 0 && !deck->moved_on) {
        panel->focus = finding->places.items[0].location;
        panel->color = panel->stage->theme->bad;
        for (size_t i = 0; i < finding->places.count; i++)
            mark(panel, finding->places.items[i].location);
    } else if (picked != REEL_NONE && !deck->moved_on) {
        const Node *node = &deck->flow->nodes.items[picked];
        panel->focus = deck->flow->parts[node->part].take->kernel->sites.items[node->site].location;
        panel->color = panel->stage->theme->mark;
    } else if (deck_shows_block(deck) && deck->stops.count > 0) {
        focus_on_events(panel);
    } else if (deck->view == VIEW_TIMELINE && deck->operation != REEL_NONE) {
        panel->focus = deck->reel->operations.items[deck->operation].host;
    }
    if (panel->focus.source == REEL_NONE && deck_kernel(deck))
        panel->focus = deck_kernel(deck)->location;
    mark(panel, panel->focus);
}

// Widens lines to the functions that they are in, which start and end in the first column.
static void widen(const char *text, uint32_t *first, uint32_t *last) {
    uint32_t opening = *first;
    for (uint32_t line = 1; *text && line < *last + FUNCTION_LINES; line++) {
        if (line <= *first && line + FUNCTION_LINES > *first &&
            (isalpha((unsigned char)*text) || *text == '_'))
            opening = line;
        if (line >= *last && *text == '}') {
            *last = line;
            break;
        }
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    *first = opening;
}

// The kernel's lines where the focus is among them and the user has not scrolled; else any.
static void choose_range(Panel *panel, const char *text) {
    const Deck *deck = panel->stage->deck;
    const ReelKernel *kernel = deck_kernel(deck);
    uint32_t count = 1, first = REEL_NONE, last = 0;
    for (const char *end = strchr(text, '\n'); end && end[1]; end = strchr(end + 1, '\n'))
        count++;
    for (size_t i = 0; kernel && i <= kernel->sites.count; i++) {
        ReelLocation at =
            i < kernel->sites.count ? kernel->sites.items[i].location : kernel->location;
        if (at.source == panel->focus.source && at.line > 0) {
            first = at.line < first ? at.line : first;
            last = at.line > last ? at.line : last;
        }
    }
    if (first != REEL_NONE)
        widen(text, &first, &last);
    for (uint32_t i = 0; first != REEL_NONE && deck_finding(deck) && i < panel->marked_count; i++) {
        first = panel->marked[i] < first ? panel->marked[i] : first;
        last = panel->marked[i] > last ? panel->marked[i] : last;
    }
    int *scroll = &panel->stage->deck->camera.source_scroll;
    double middle = clamp((double)panel->focus.line + *scroll, 1, count);
    *scroll = *scroll ? (int)(middle - panel->focus.line) : 0;
    bool in_kernel = *scroll == 0 && panel->focus.line >= first && panel->focus.line <= last;
    panel->first = (uint32_t)fmax(in_kernel ? first : 1, middle - CONTEXT_LINES);
    panel->last = (uint32_t)fmin(fmin(in_kernel ? last : count, count), middle + CONTEXT_LINES);
}

static char *expand_line(const char *start, size_t length) {
    Text line = {0};
    while (length > 0 && strchr(" \t", start[length - 1]))
        length--;
    for (size_t i = 0; i < length && (i < LINE_BYTES || (start[i] & 0xc0) == 0x80); i++)
        text_add(&line, start[i] == '\t' ? "    " : start + i,
                 start[i] == '\t' ? 4 - line.length % 4 : 1);
    text_print(&line, "%s", length > LINE_BYTES ? "…" : "");
    return text_take(&line);
}

static void read_lines(Panel *panel, const char *text) {
    for (uint32_t line = 1; line <= panel->last; line++) {
        size_t length = strcspn(text, "\n");
        if (line >= panel->first)
            *LIST_ADD(panel->lines) = expand_line(text, length);
        text += length + (text[length] == '\n');
    }
}

// Indentation is drawn at half its width, to leave room for the code. One that is very deep lines
// up with a bracket above, which it no longer would.
static double indent_in_ems(const char *line) {
    size_t spaces = strspn(line, " ");
    return 0.3 * (double)(spaces > DEEPEST_INDENT ? 8 : spaces);
}

static size_t code_length(const char *text) {
    bool quoted = false;
    size_t length = 0;
    for (; text[length] && (quoted || strncmp(text + length, "//", 2) != 0); length++)
        quoted ^= text[length] == '"';
    return length;
}

static double row_spacing(const Panel *panel) {
    return round(panel->style.size * 1.55);
}

// The largest type in which few lines wrap; above the usual size, all must be in sight too.
static void choose_type(Panel *panel, double width, double height) {
    const Scene *scene = panel->stage->scene;
    Style *style = &panel->style;
    *style = (Style){FONT_CODE, LARGEST_TYPE + 0.5, panel->stage->theme->ink, ALIGN_LEFT, 0};
    for (bool fits = false; !fits && style->size > SMALLEST_TYPE;) {
        style->size -= 0.5;
        panel->number_width = scene_measure(scene, *style, phrase("%u ", panel->last).text);
        style->room = width - panel->number_width;
        size_t wrapping = 0;
        for (size_t i = 0; i < panel->lines.count; i++) {
            const char *line = panel->lines.items[i];
            wrapping += indent_in_ems(line) * style->size +
                            scene_measure(scene, *style, line + strspn(line, " ")) >
                        style->room;
        }
        fits = wrapping <= panel->lines.count / 6 && height >= LEAST_HEIGHT &&
               (style->size <= USUAL_TYPE ||
                (double)(panel->lines.count + wrapping) * row_spacing(panel) <= height);
    }
}

static void add_rows(Panel *panel, const char *text, Row row) {
    Style style = panel->style;
    size_t code = row.is_ptx ? 0 : code_length(text);
    do {
        style.room = panel->style.room - row.indent;
        size_t length = scene_fit(panel->stage->scene, style, text);
        row.text = alloc_substring(text, length);
        row.code_length = code < length ? code : length;
        *LIST_ADD(panel->rows) = row;
        length += strspn(text + length, " \n");
        code -= code < length ? code : length;
        text += length;
        row.indent += row.wrapped ? 0 : 1.2 * style.size;
        row.wrapped = true;
    } while (*text);
}

// The focused line's instructions, from a little before the one at the cursor.
static void add_ptx(Panel *panel) {
    const ReelKernel *kernel = deck_kernel(panel->stage->deck);
    uint32_t first = 0, shown = 0, before = 0;
    for (uint32_t i = panel->site; kernel && i != REEL_NONE && before < PTX_ROWS / 2; i--) {
        before += location_equal(kernel->sites.items[i].location, panel->focus);
        first = i;
    }
    uint32_t others = 0;
    for (uint32_t i = 0; kernel && i < kernel->sites.count; i++) {
        if (!location_equal(kernel->sites.items[i].location, panel->focus))
            continue;
        if (i >= first && shown++ < PTX_ROWS)
            add_rows(
                panel, kernel->sites.items[i].ptx,
                (Row){.line = panel->focus.line, .is_ptx = true, .is_running = i == panel->site});
        else
            others++;
    }
    if (others > 0)
        add_rows(panel, phrase("(and %u more)", others).text,
                 (Row){.line = panel->focus.line, .is_ptx = true});
}

static void draw_cost(const Panel *panel, Box box, uint32_t line) {
    const Stage *stage = panel->stage;
    const ReelLine *counted = deck_line(stage->deck, (ReelLocation){panel->focus.source, line});
    if (!counted)
        return;
    const Counters *own = &counted->counters;
    double cost = (double)(own->global_load.sectors + own->global_store.sectors +
                           own->shared_load.wavefronts + own->shared_store.wavefronts +
                           own->global_atomic.collisions + own->global_atomic.requests +
                           own->shared_atomic.collisions + own->shared_atomic.requests);
    double factor = cost / fmax(1, cost - (double)counters_waste(own));
    if (factor >= 1.05 && !stage->controls->quiz) {
        draw_fitted(stage, box, (Style){FONT_BOLD, TYPE_TINY, stage->theme->bad, ALIGN_CENTER, 0},
                    phrase(factor < 9.95 ? "%.2g×" : "%.0f×", factor).text);
        return;
    }
    const ReelProfile *profile = deck_profile(stage->deck);
    double most = 1;
    for (size_t i = 0; i < profile->lines.count; i++)
        most = fmax(most, (double)profile->lines.items[i].counters.warp_instructions);
    double width = fmax(2, (box.width - 6) * (double)own->warp_instructions / most);
    scene_fill(stage->scene, (Box){box_right(box) - 3 - width, box_center(box).y - 2.5, width, 5},
               1.5, color_fade(stage->theme->neutral, 0.55));
}

static bool draw_badges(const Panel *panel, Box box, uint32_t line) {
    const ReelFinding *finding = deck_finding(panel->stage->deck);
    uint32_t drawn = 0;
    for (uint32_t i = 0; finding && i < finding->places.count && drawn < 2; i++)
        if (location_equal(finding->places.items[i].location,
                           (ReelLocation){panel->focus.source, line}))
            draw_badge(panel->stage, (Point){box.x + 6.5 + 13 * drawn++, box_center(box).y}, 6.5,
                       i);
    return drawn > 0;
}

static void draw_row(const Panel *panel, const Row *row, Box box) {
    const Stage *stage = panel->stage;
    Scene *scene = stage->scene;
    if (!row->is_ptx && is_marked(panel, row->line)) {
        scene_fill(scene, box, 0, color_mix(stage->theme->panel, panel->color, 0.2));
        scene_fill(scene, (Box){box.x, box.y, 3, box.height}, 0, panel->color);
    }
    scene_spot(scene, box, TARGET_LINE, row->line, panel->focus.source);
    box_cut_left(&box, 4);
    Box cost = box_cut_left(&box, COST_WIDTH), number = box_cut_left(&box, panel->number_width);
    Style style = panel->style;
    style.room = 0;
    if (!row->wrapped && !row->is_ptx) {
        if (!draw_badges(panel, cost, row->line))
            draw_cost(panel, cost, row->line);
        scene_text(scene, (Point){box_right(number) - 0.6 * style.size, box_center(box).y},
                   (Style){FONT_CODE, style.size - 1, stage->theme->muted, ALIGN_RIGHT, 0}, "%u",
                   row->line);
    }
    Point at = {box.x + row->indent, box_center(box).y};
    at.x += scene_text(scene, at, style, "%.*s", (int)row->code_length, row->text);
    style.color = row->is_ptx ? stage->theme->hues[0] : stage->theme->muted;
    style.font = row->is_running ? FONT_CODE_BOLD : FONT_CODE;
    scene_text(scene, at, style, "%s", row->text + row->code_length);
}

// The first row to show: the top while the marks are in sight from there, else centred on them.
static uint32_t first_row(const Panel *panel, uint32_t visible) {
    int scroll = panel->stage->deck->camera.source_scroll;
    double focus = 0, low = INFINITY, high = 0;
    for (uint32_t i = 0; i < panel->rows.count; i++) {
        const Row *row = &panel->rows.items[i];
        if (row->line < panel->focus.line + (uint32_t)scroll)
            focus = i + 1;
        if (is_marked(panel, row->line)) {
            low = fmin(low, i);
            high = i;
        }
    }
    if (scroll == 0 && high + 1 < visible)
        return 0;
    double middle = scroll == 0 && high - low < visible ? (low + high + 1) / 2
                    : panel->stage->controls->ptx       ? focus + visible / 2.0 - 1
                                                        : focus + 0.5;
    return (uint32_t)clamp(round(middle - visible / 2.0), 0, (double)panel->rows.count - visible);
}

static double draw_rows(Panel *panel, Box box) {
    const Stage *stage = panel->stage;
    double spacing = row_spacing(panel);
    uint32_t visible =
        (uint32_t)clamp((box.height - 2 * PADDING) / spacing, 0, (double)panel->rows.count);
    uint32_t first = first_row(panel, visible);
    box.height = visible * spacing + 2 * PADDING;
    scene_fill(stage->scene, box, 7, stage->theme->panel);
    scene_tag(stage->scene, TARGET_SOURCE, 0, 0);
    for (uint32_t i = 0; i < visible && first + i < panel->rows.count; i++)
        draw_row(panel, &panel->rows.items[first + i],
                 (Box){box.x, box.y + PADDING + i * spacing, box.width, spacing});
    return box.height;
}

double draw_source(const Stage *stage, Box box) {
    Panel panel = {.stage = stage, .focus = {REEL_NONE, 0}, .site = REEL_NONE};
    find_focus(&panel);
    const ReelSource *sources = stage->deck->reel->sources.items;
    if (panel.focus.source == REEL_NONE || !*sources[panel.focus.source].text) {
        scene_text(stage->scene, (Point){box.x, box.y + 10},
                   muted_style(stage, TYPE_SMALL, ALIGN_LEFT, box.width), "No source for %s.",
                   words_location(stage->deck->reel, panel.focus).text);
        return 20;
    }
    choose_range(&panel, sources[panel.focus.source].text);
    read_lines(&panel, sources[panel.focus.source].text);
    choose_type(&panel, box.width - COST_WIDTH - 4 - PADDING, box.height - 2 * PADDING);
    for (uint32_t i = 0; i < panel.lines.count; i++) {
        char *line = panel.lines.items[i];
        add_rows(&panel, line + strspn(line, " "),
                 (Row){.line = panel.first + i, .indent = indent_in_ems(line) * panel.style.size});
        if (stage->controls->ptx && panel.first + i == panel.focus.line)
            add_ptx(&panel);
        free(line);
    }
    double height = draw_rows(&panel, box);
    for (size_t i = 0; i < panel.rows.count; i++)
        free(panel.rows.items[i].text);
    free(panel.rows.items);
    free(panel.lines.items);
    return height;
}
