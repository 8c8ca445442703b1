// The lanes view: one warp's lanes across and time down. Each row is a segment, and is one stop.
#include "viz/model/segment.h"
#include "viz/views/view.h"
#include "viz/views/widgets.h"

#include <stdlib.h>
#include <string.h>

#define HEADING 18.0
#define NUMBERS 36.0
#define LINE_FONT_SIZE 13.0
// Of a bare picture's width. It has no source beside it, and so shows the code of each row.
#define LEAST_CODE_SHARE 0.32
#define MOST_CODE_SHARE 0.46

enum { TARGET_SEGMENT = TARGET_FIRST_OWN }; // index: a segment

typedef struct {
    const DrawContext *context;
    Box lines, cells, notes; // the columns
    double pitch, lane_width;
    uint32_t lanes, current, first_faded;
    uint32_t launched;
    bool shows_code; // in place of line numbers
} LaneChart;

// The view's state is the list of the warp's segments.
static const WarpSegments *segments_of(const ViewCursor *cursor) {
    return cursor->view_state;
}

static void free_segments(void *state) {
    free(((WarpSegments *)state)->items);
}

// Whether the warp has little or nothing to do in the segment's round.
static bool is_light(const ViewCursor *cursor, const WarpSegment *segment) {
    const BlockRecording *recording = cursor->recording;
    return recording_warp_is_light(
        recording, &recording->rounds.items[recording_round_at(recording, segment->first)],
        cursor->warp);
}

static uint32_t segment_tone(const WarpSegment *segment) {
    return TONE_HUE + segment->path;
}

static void find_stops(ViewCursor *cursor) {
    segments_find(cursor->view_state, cursor->recording, cursor->warp);
    for (size_t i = 0; i < segments_of(cursor)->count; i++) {
        const WarpSegment *segment = &segments_of(cursor)->items[i];
        cursor_add_stop(cursor, segment->first, segment->last, segment_tone(segment),
                        segment->path ? "apart" : "together");
    }
}

// The best event to show for a line is a divergent branch, and then instructions of a partial warp.
static int rank_by_divergence(const ReelEvent *event) {
    bool splits = event->kind == EVENT_BRANCH && event->detail && event->detail != event->mask;
    bool is_partial = event->kind == EVENT_INSTRUCTIONS && event->mask != ALL_LANES;
    return splits ? 3 : is_partial ? 2 : 1;
}

static uint32_t find_line(const BlockRecording *recording, uint32_t line) {
    return recording_best_on_line(recording, line, rank_by_divergence);
}

// The longest segment that only some lanes run; else the longest that moves data; else the last.
static uint32_t best_segment(const ViewCursor *cursor) {
    uint32_t best = (uint32_t)segments_of(cursor)->count - 1;
    uint64_t most = 0;
    for (uint32_t i = 0; i < segments_of(cursor)->count; i++) {
        const WarpSegment *segment = &segments_of(cursor)->items[i];
        uint64_t rank = segment->path    ? (uint64_t)segment->instructions << 32
                        : segment->moved ? segment->instructions
                                         : 0;
        if (rank > most) {
            most = rank;
            best = i;
        }
    }
    return best;
}

static void go_to_split_warp(ViewCursor *cursor) {
    for (uint32_t position = 0; position < cursor->recording->length; position++) {
        const ReelEvent *event = recording_event(cursor->recording, position);
        uint32_t taken_mask = event->detail & event->mask;
        if (event->kind == EVENT_BRANCH && taken_mask && taken_mask != event->mask) {
            cursor_set_warp(cursor, event->warp);
            return;
        }
    }
}

static void go_to_highlight(ViewCursor *cursor, bool any_warp) {
    if (any_warp)
        go_to_split_warp(cursor);
    cursor_set_stop(cursor, best_segment(cursor));
}

static void caption(Text *out, const ViewCursor *cursor, uint32_t stop) {
    const WarpSegment *segment = &segments_of(cursor)->items[stop];
    uint32_t running = lanes_count(segment->mask), off = lanes_count(segment->live) - running;
    const char *ending = running == 1 ? "s" : "";
    text_print(out, "Warp %u, %s: %s%s ", cursor->warp,
               format_line(cursor->recording, segment->location).text,
               off == 0 && running > 1 ? "all " : "", format_plural(running, "lane").text);
    if (segment->rejoins)
        text_print(out, "rejoin and ");
    text_print(out, "run%s %s", ending, format_plural(segment->instructions, "instruction").text);
    if (off > 0)
        text_print(out, " while %u %s masked off", off, off == 1 ? "is" : "are");
    if (segment->taken_mask)
        text_print(out, ", then split at a branch, %u one way and %u the other",
                   running - lanes_count(segment->taken_mask), lanes_count(segment->taken_mask));
    else if (segment->selected)
        text_print(out, "; a condition holds for %u, but it is compiled without a branch",
                   lanes_count(segment->selected));
    else if (segment_has(segment, EVENT_BARRIER))
        text_print(out, ", then wait%s at the barrier", ending);
    else if (segment_has(segment, EVENT_EXIT))
        text_print(out, ", then exit%s", ending);
    text_print(out, ".");
    if (stop + 1 == segments_of(cursor)->count && cursor->recording->cut_lanes[cursor->warp])
        text_print(out, " The recording ends here.");
}

static void tooltip(Text *out, const ViewCursor *cursor, HitTarget target) {
    caption(out, cursor, target.index);
}

static void handle_click(ViewCursor *cursor, ViewClick *click) {
    cursor_set_stop(cursor, click->target.index);
}

static Box lane_box(const LaneChart *chart, uint32_t lane, double y) {
    double gap = chart->lane_width * 0.12, height = fmin(chart->pitch - 3, 32);
    return (Box){chart->cells.x + lane * chart->lane_width + gap / 2, y - height / 2,
                 chart->lane_width - gap, height};
}

// Each state has its own shape: a block is running, a line is masked off, two bars are at a
// barrier.
static void draw_lane(const LaneChart *chart, const WarpSegment *segment, uint32_t lane, Box box,
                      Color color) {
    Scene *scene = chart->context->scene;
    const Theme *theme = chart->context->theme;
    Point middle = box_center(box);
    if (lanes_have(segment->mask, lane)) {
        bool predicated_off = segment->selected && !lanes_have(segment->selected, lane);
        if (predicated_off)
            scene_outline(scene, box, 3, color, 1.5);
        else
            scene_fill(scene, box, 3, color);
        if (lanes_have(segment->moved, lane))
            scene_dot(scene, middle, fmin(2, box.height * 0.3),
                      predicated_off ? color : theme->paper);
    } else if (lanes_have(segment->waiting, lane)) {
        for (int side = -1; side <= 1; side += 2)
            scene_fill(scene, (Box){middle.x + side * 2 - 0.75, middle.y - 3.5, 1.5, 7}, 0,
                       theme->muted);
    } else if (lanes_have(segment->live, lane)) {
        scene_fill(scene, (Box){middle.x - 0.75, middle.y - chart->pitch / 2, 1.5, chart->pitch}, 0,
                   theme->rule);
    }
}

static Phrase segment_notes(const WarpSegment *segment) {
    static const char *const NAMES[EVENT_KIND_COUNT] = {
        [EVENT_LOAD] = "load",          [EVENT_STORE] = "store", [EVENT_ATOMIC] = "atomic",
        [EVENT_SHUFFLE] = "shuffle",    [EVENT_VOTE] = "vote",   [EVENT_BARRIER] = "barrier",
        [EVENT_WARP_SYNC] = "syncwarp", [EVENT_FENCE] = "fence", [EVENT_EXIT] = "exit"};
    Phrase words = {""};
    if (segment->rejoins)
        words = phrase(", rejoin");
    if (segment->taken_mask)
        words = phrase("%s, split %u | %u", words.text,
                       lanes_count(segment->mask & ~segment->taken_mask),
                       lanes_count(segment->taken_mask));
    else if (segment->selected)
        words = phrase("%s, no branch", words.text);
    for (EventKind kind = 0; kind < EVENT_KIND_COUNT; kind++)
        if (NAMES[kind] && segment_has(segment, kind))
            words = phrase("%s, %s", words.text, NAMES[kind]);
    return phrase("%s", words.text + (*words.text ? 2 : 0));
}

// Draws the control flow like a railway map: a main line, and a siding for each side of a split.
static void draw_rails(const LaneChart *chart, uint32_t index, double y, Color color) {
    const WarpSegment *segments = segments_of(chart->context->cursor)->items;
    Scene *scene = chart->context->scene;
    static const double SIDINGS[] = {0, -8, 8};
    double trunk = chart->notes.x + 18;
    Point at = {trunk + SIDINGS[segments[index].path], y};
    uint32_t wanted = segments[index].mask;
    for (uint32_t i = index, links = 0; wanted && i-- > 0 && index - i < 200 && links < 3;) {
        if (!(segments[i].mask & wanted))
            continue;
        wanted &= ~segments[i].mask;
        links++;
        Point from = {trunk + SIDINGS[segments[i].path], y - (index - i) * chart->pitch};
        // A path changes track at once on a split, and at the last moment on a rejoin.
        Point bend = segments[index].path ? (Point){at.x, from.y + chart->pitch}
                                          : (Point){from.x, y - chart->pitch};
        Color rail =
            color_fade(chart->context->theme->neutral, index >= chart->first_faded ? 0.3 : 0.8);
        (segments[index].path ? scene_link : scene_line)(scene, from, bend, rail, 1.4);
        (segments[index].path ? scene_line : scene_link)(scene, bend, at, rail, 1.4);
    }
    scene_dot(scene, at, 3.5, color);
}

// Marks the lanes of the current finding, in the cursor's row and at barriers.
static void draw_places(const LaneChart *chart, uint32_t index, double y) {
    const ViewCursor *cursor = chart->context->cursor;
    const WarpSegment *segment = &segments_of(cursor)->items[index];
    const ReelFinding *finding = cursor_finding(cursor);
    for (uint32_t i = 0; finding && i < finding->places.count && i < 2; i++) {
        const ReelPlace *place = &finding->places.items[i];
        uint32_t lane = place->thread % WARP_SIZE;
        if (place->site == REEL_NONE || place->block != cursor->recording->block_index ||
            place->thread / WARP_SIZE != cursor->warp || !lanes_have(segment->mask, lane) ||
            !location_equal(place->location, segment->location) ||
            (index != chart->current && !segment_has(segment, EVENT_BARRIER)))
            continue;
        Box box = lane_box(chart, lane, y);
        draw_pick_ring(chart->context, box, 3);
        if (i == 0 || place->thread != place[-1].thread)
            draw_badge(chart->context, box_center(box), fmin(7, chart->lane_width * 0.6), i);
    }
}

static Phrase line_label(const ViewCursor *cursor, ReelLocation location) {
    return line_needs_file(cursor->reel, cursor->recording->kernel, location)
               ? format_location(cursor->reel, location)
               : phrase("%u", location.line);
}

// Wide enough for the names of other files, as far as there is room.
static double lines_width(const DrawContext *context, Box box) {
    const ReelProfile *profile = cursor_profile(context->cursor);
    const ReelLine *lines = profile->lines.items;
    double width = NUMBERS;
    // A file's last line has its longest label.
    for (size_t i = 0; i < profile->lines.count; i++)
        if (i + 1 == profile->lines.count ||
            lines[i + 1].location.source != lines[i].location.source)
            width =
                fmax(width, 6 + scene_measure(context->scene,
                                              muted_style(context, LINE_FONT_SIZE, ALIGN_LEFT, 0),
                                              line_label(context->cursor, lines[i].location).text));
    return fmin(width, fmax(NUMBERS, box.width * 0.25));
}

// The kernel's signature may be cut: its name is enough.
static double code_width(const DrawContext *context, Box box) {
    const ReelProfile *profile = cursor_profile(context->cursor);
    TextStyle style = {.font = FONT_CODE, .size = LINE_FONT_SIZE};
    double widest = 0;
    for (size_t i = 0; i < profile->lines.count; i++) {
        ReelLocation location = profile->lines.items[i].location;
        if (location_equal(location, cursor_kernel(context->cursor)->location))
            continue;
        const char *code = reel_line(context->cursor->reel, location);
        Phrase line = phrase("%.*s", (int)strcspn(code, "\n"), code);
        widest = fmax(widest, scene_measure(context->scene, style, line.text));
    }
    return clamp(widest + 10, box.width * LEAST_CODE_SHARE, box.width * MOST_CODE_SHARE);
}

static void draw_line(const LaneChart *chart, ReelLocation location, double y, TextStyle style) {
    const char *code = reel_line(chart->context->cursor->reel, location);
    Point at = {chart->lines.x, y};
    if (!chart->shows_code || !*code) {
        style.max_width = chart->lines.width - 2;
        scene_text(chart->context->scene, at, style, "%s",
                   line_label(chart->context->cursor, location).text);
        return;
    }
    style = (TextStyle){FONT_CODE, style.size, style.color, ALIGN_LEFT, chart->lines.width - 8};
    scene_text(chart->context->scene, at, style, "%.*s", (int)strcspn(code, "\n"), code);
}

static void draw_segment(const LaneChart *chart, uint32_t index, double y) {
    const DrawContext *context = chart->context;
    const WarpSegment *segment = &segments_of(context->cursor)->items[index];
    bool future = index >= chart->first_faded;
    Color color = tone_color(context->theme, segment_tone(segment));
    Box row = {chart->lines.x - 6, y - chart->pitch / 2,
               box_right(chart->notes) - chart->lines.x + 10, chart->pitch};
    scene_fill(context->scene, row, 5,
               index == chart->current
                   ? color_mix(context->theme->paper, context->theme->neutral, 0.18)
                   : 0);
    scene_tag(context->scene, TARGET_SEGMENT, index, 0);
    TextStyle style =
        muted_style(context, fmin(LINE_FONT_SIZE, chart->pitch * 0.75), ALIGN_LEFT, 0);
    style.color = future ? context->theme->muted : context->theme->ink;
    draw_line(chart, segment->location, y, style);
    if (index == chart->current && context->controls->hidden) {
        scene_text(context->scene, (Point){chart->cells.x, y}, style, "Which lanes run?");
        return;
    }
    color = future ? color_mix(context->theme->paper, color, 0.45) : color;
    double trim = is_light(context->cursor, segment) ? 0.36 : 0;
    EACH_LANE(lane, chart->launched) {
        Box box = lane_box(chart, lane, y);
        draw_lane(chart, segment, lane,
                  (Box){box.x, box.y + box.height * trim, box.width, box.height * (1 - 2 * trim)},
                  color);
        scene_hit_area(context->scene, lane_box(chart, lane, y), TARGET_THREAD,
                       context->cursor->warp * WARP_SIZE + lane, segment->first);
    }
    draw_places(chart, index, y);
    draw_rails(chart, index, y, color);
    if (segment_has(segment, EVENT_BARRIER) && (segment->mask | segment->waiting) == segment->live)
        scene_fill(
            context->scene,
            (Box){chart->cells.x, box_bottom(row) - 0.75, chart->lanes * chart->lane_width, 1.5}, 0,
            future ? context->theme->rule : context->theme->ink);
    style.font = segment->taken_mask || segment->rejoins ? FONT_BOLD : FONT_TEXT;
    style.align = ALIGN_RIGHT;
    scene_text(context->scene, (Point){chart->notes.x + 52, y}, style, "%u",
               lanes_count(segment->mask));
    style = (TextStyle){style.font, fmin(style.size, FONT_SIZE_SMALL), style.color, ALIGN_LEFT,
                        chart->notes.width - 62};
    Phrase notes = segment_notes(segment);
    double fitting = style.size * (style.max_width - 1) /
                     fmax(1, scene_measure(context->scene, style, notes.text));
    style.size = fmin(style.size, fmax(10, floor(2 * fitting) / 2));
    scene_text(context->scene, (Point){chart->notes.x + 62, y}, style, "%s", notes.text);
}

static void draw_headings(const LaneChart *chart, double y) {
    const DrawContext *context = chart->context;
    TextStyle style = muted_style(context, FONT_SIZE_TINY, ALIGN_LEFT, 0);
    scene_text(context->scene, (Point){chart->lines.x, y}, style, "line");
    scene_text(context->scene, (Point){chart->notes.x + 16, y}, style, "lanes running");
    style.align = ALIGN_CENTER;
    uint32_t stride = label_stride(chart->lane_width, scene_measure(context->scene, style, "00") +
                                                          (chart->lane_width < 10 ? 6 : 2));
    for (uint32_t lane = 0; lane < chart->lanes; lane += stride)
        scene_text(context->scene, box_center(lane_box(chart, lane, y)), style, "%u", lane);
}

static void draw_lanes(const DrawContext *context, Box box) {
    ViewCursor *cursor = context->cursor;
    uint32_t count = (uint32_t)segments_of(cursor)->count;
    if (count == 0) {
        draw_placeholder(context, box, "The recording ends before this warp ran.");
        return;
    }
    bool has_light = false;
    for (size_t i = 0; i < cursor->recording->rounds.count; i++)
        has_light |= recording_warp_is_light(cursor->recording, &cursor->recording->rounds.items[i],
                                             cursor->warp);
    Text legend = {0};
    text_print(&legend,
               "block: runs   ·   %sdot: moves data   ·   hollow: runs, its condition false   ·   "
               "line: masked off   ·   bars: at a barrier   ·   blank: exited",
               has_light ? "flat: the warp has little or nothing to do" LEGEND_DOT : "");
    draw_legend(context, &box, text_string(&legend));
    text_free(&legend);
    LaneChart chart = {.context = context, .current = cursor_stop(cursor)};
    chart.first_faded = context->controls->overview ? count : chart.current + 1;
    chart.launched = recording_launched_lanes(cursor->recording, cursor->warp);
    chart.lanes = lanes_count(chart.launched);
    Box heading = box_cut_top(&box, HEADING), viewport = box;
    chart.shows_code = context->controls->bare;
    chart.lines =
        box_cut_left(&box, chart.shows_code ? code_width(context, box) : lines_width(context, box));
    double notes_width = chart.shows_code ? viewport.width * 0.19 : box.width * 0.27;
    chart.lane_width = fmin(40, (box.width - clamp(notes_width, 140, 230)) / chart.lanes);
    chart.cells = box_cut_left(&box, chart.lane_width * chart.lanes);
    chart.notes = box;
    chart.pitch = viewport.height / count < 14 ? 20 : fmin(viewport.height / count, 48);
    draw_headings(&chart, box_center(heading).y - 2);
    double from = cursor->previous_position < cursor->position && chart.current > 0
                      ? 1 - context->progress
                      : 0;
    double height = count * chart.pitch;
    double offset =
        camera_offset(&cursor->camera, (chart.current - from) * chart.pitch, height, viewport);
    draw_scroll_thumb(context, viewport, offset, height);
    scene_clip(context->scene,
               (Box){viewport.x - 6, viewport.y, viewport.width + 10, viewport.height});
    uint32_t end = (uint32_t)fmin(context->controls->quiz ? chart.current + 1 : count,
                                  ceil((offset + viewport.height) / chart.pitch));
    for (uint32_t i = (uint32_t)(offset / chart.pitch); i < end; i++)
        draw_segment(&chart, i, viewport.y - offset + (i + 0.5) * chart.pitch);
    scene_unclip(context->scene);
    if (cursor->thread / WARP_SIZE == cursor->warp) {
        Box column = lane_box(&chart, cursor->thread % WARP_SIZE, 0);
        draw_pick_ring(
            context,
            (Box){column.x, viewport.y + 1, column.width, fmin(height, viewport.height) - 2}, 3);
    }
}

const View LANES_VIEW = {
    .title = "Lanes",
    .key = "2",
    .help = "One warp's lanes against time: which ran, and where they split and rejoined.",
    .needs_launch = true,
    .needs_block = true,
    .state_size = sizeof(WarpSegments),
    .free_state = free_segments,
    .find_stops = find_stops,
    .shows_one_warp = true,
    .steps_by_event = true,
    .find_line = find_line,
    .go_to_highlight = go_to_highlight,
    .caption = caption,
    .tooltip = tooltip,
    .click = handle_click,
    .draw = draw_lanes,
};
