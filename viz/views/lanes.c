// The lanes view: one warp's lanes across, time down, a row for each stretch.
#include "viz/views/stage.h"

#include <string.h>

#define HEADING 18.0
#define NUMBERS 36.0
#define CODE_SHARE 0.32 // of a bare picture, which has no source beside it

typedef struct {
    const Stage *stage;
    Box lines, cells, remarks; // the columns
    double pitch, lane_width;
    uint32_t lanes, current, first_faded;
    uint32_t launched;
} Chart;

static Box lane_box(const Chart *chart, uint32_t lane, double y) {
    double gap = chart->lane_width * 0.12, height = fmin(chart->pitch - 3, 32);
    return (Box){chart->cells.x + lane * chart->lane_width + gap / 2, y - height / 2,
                 chart->lane_width - gap, height};
}

// Each state has its own shape: a block runs, a line waits, two bars are a barrier.
static void draw_lane(const Chart *chart, const Stretch *stretch, uint32_t lane, Box box,
                      Color color) {
    Scene *scene = chart->stage->scene;
    const Theme *theme = chart->stage->theme;
    Point middle = box_center(box);
    if (lanes_have(stretch->mask, lane)) {
        bool passed_over = stretch->selected && !lanes_have(stretch->selected, lane);
        if (passed_over)
            scene_outline(scene, box, 3, color, 1.5);
        else
            scene_fill(scene, box, 3, color);
        if (lanes_have(stretch->moved, lane))
            scene_dot(scene, middle, 2, passed_over ? color : theme->paper);
    } else if (lanes_have(stretch->waiting, lane)) {
        for (int side = -1; side <= 1; side += 2)
            scene_fill(scene, (Box){middle.x + side * 2 - 0.75, middle.y - 3.5, 1.5, 7}, 0,
                       theme->muted);
    } else if (lanes_have(stretch->live, lane)) {
        scene_fill(scene, (Box){middle.x - 0.75, middle.y - chart->pitch / 2, 1.5, chart->pitch}, 0,
                   theme->rule);
    }
}

static Phrase remark(const Stretch *stretch) {
    static const char *const NAMES[EVENT_KIND_COUNT] = {
        [EVENT_LOAD] = "load",          [EVENT_STORE] = "store", [EVENT_ATOMIC] = "atomic",
        [EVENT_SHUFFLE] = "shuffle",    [EVENT_VOTE] = "vote",   [EVENT_BARRIER] = "barrier",
        [EVENT_WARP_SYNC] = "syncwarp", [EVENT_FENCE] = "fence", [EVENT_EXIT] = "exit"};
    Phrase words = {""};
    if (stretch->rejoins)
        words = phrase(", rejoin");
    if (stretch->jumped)
        words = phrase("%s, split %u | %u", words.text,
                       lanes_count(stretch->mask & ~stretch->jumped), lanes_count(stretch->jumped));
    else if (stretch->selected)
        words = phrase("%s, no branch", words.text);
    for (EventKind kind = 0; kind < EVENT_KIND_COUNT; kind++)
        if (NAMES[kind] && stretch_has(stretch, kind))
            words = phrase("%s, %s", words.text, NAMES[kind]);
    return phrase("%s", words.text + (*words.text ? 2 : 0));
}

// Like a railway diagram: the trunk, and a siding for each path of a split.
static void draw_rails(const Chart *chart, uint32_t index, double y, Color color) {
    const Stretch *stretches = chart->stage->deck->stretches.items;
    Scene *scene = chart->stage->scene;
    static const double SIDINGS[] = {0, -8, 8};
    double trunk = chart->remarks.x + 18;
    Point at = {trunk + SIDINGS[stretches[index].path], y};
    uint32_t wanted = stretches[index].mask;
    for (uint32_t i = index, links = 0; wanted && i-- > 0 && index - i < 200 && links < 3;) {
        if (!(stretches[i].mask & wanted))
            continue;
        wanted &= ~stretches[i].mask;
        links++;
        Point from = {trunk + SIDINGS[stretches[i].path], y - (index - i) * chart->pitch};
        // A path changes track at once on a split, and at the last moment on a rejoin.
        Point bend = stretches[index].path ? (Point){at.x, from.y + chart->pitch}
                                           : (Point){from.x, y - chart->pitch};
        Color rail =
            color_fade(chart->stage->theme->neutral, index >= chart->first_faded ? 0.3 : 0.8);
        (stretches[index].path ? scene_link : scene_line)(scene, from, bend, rail, 1.4);
        (stretches[index].path ? scene_line : scene_link)(scene, bend, at, rail, 1.4);
    }
    scene_dot(scene, at, 3.5, color);
}

// The lanes that the finding on show names, at the cursor and at barriers.
static void draw_places(const Chart *chart, uint32_t index, double y) {
    const Deck *deck = chart->stage->deck;
    const Stretch *stretch = &deck->stretches.items[index];
    const ReelFinding *finding = deck_finding(deck);
    for (uint32_t i = 0; finding && i < finding->places.count && i < 2; i++) {
        const ReelPlace *place = &finding->places.items[i];
        uint32_t lane = place->thread % WARP_SIZE;
        if (place->site == REEL_NONE || place->block != deck->take->block_index ||
            place->thread / WARP_SIZE != deck->warp || !lanes_have(stretch->mask, lane) ||
            !location_equal(place->location, stretch->location) ||
            (index != chart->current && !stretch_has(stretch, EVENT_BARRIER)))
            continue;
        Box box = lane_box(chart, lane, y);
        draw_pick_ring(chart->stage, box, 3);
        if (i == 0 || place->thread != place[-1].thread)
            draw_badge(chart->stage, box_center(box), fmin(7, chart->lane_width * 0.6), i);
    }
}

static void draw_line(const Chart *chart, ReelLocation location, double y, Style style) {
    const char *code = reel_line(chart->stage->deck->reel, location);
    Point at = {chart->lines.x, y};
    if (chart->lines.width <= NUMBERS || !*code) {
        scene_text(chart->stage->scene, at, style, "%u", location.line);
        return;
    }
    style = (Style){FONT_CODE, style.size, style.color, ALIGN_LEFT, chart->lines.width - 8};
    scene_text(chart->stage->scene, at, style, "%.*s", (int)strcspn(code, "\n"), code);
}

static void draw_stretch(const Chart *chart, uint32_t index, double y) {
    const Stage *stage = chart->stage;
    const Stretch *stretch = &stage->deck->stretches.items[index];
    bool future = index >= chart->first_faded;
    Color color = tone_color(stage->theme, stretch_tone(stretch));
    Box row = {chart->lines.x - 6, y - chart->pitch / 2,
               box_right(chart->remarks) - chart->lines.x + 10, chart->pitch};
    scene_fill(stage->scene, row, 5,
               index == chart->current ? color_mix(stage->theme->paper, stage->theme->neutral, 0.18)
                                       : 0);
    scene_tag(stage->scene, TARGET_STRETCH, index, 0);
    Style style = muted_style(stage, fmin(13, chart->pitch * 0.75), ALIGN_LEFT, 0);
    style.color = future ? stage->theme->muted : stage->theme->ink;
    draw_line(chart, stretch->location, y, style);
    if (index == chart->current && stage->controls->hidden) {
        scene_text(stage->scene, (Point){chart->cells.x, y}, style, "Which lanes run?");
        return;
    }
    color = future ? color_mix(stage->theme->paper, color, 0.45) : color;
    EACH_LANE(lane, chart->launched) {
        draw_lane(chart, stretch, lane, lane_box(chart, lane, y), color);
        scene_spot(stage->scene, lane_box(chart, lane, y), TARGET_THREAD,
                   stage->deck->warp * WARP_SIZE + lane, stretch->first);
    }
    draw_places(chart, index, y);
    draw_rails(chart, index, y, color);
    if (stretch_has(stretch, EVENT_BARRIER) && (stretch->mask | stretch->waiting) == stretch->live)
        scene_fill(
            stage->scene,
            (Box){chart->cells.x, box_bottom(row) - 0.75, chart->lanes * chart->lane_width, 1.5}, 0,
            future ? stage->theme->rule : stage->theme->ink);
    style.font = stretch->jumped || stretch->rejoins ? FONT_BOLD : FONT_TEXT;
    style.align = ALIGN_RIGHT;
    scene_text(stage->scene, (Point){chart->remarks.x + 52, y}, style, "%u",
               lanes_count(stretch->mask));
    style = (Style){style.font, fmin(style.size, TYPE_SMALL), style.color, ALIGN_LEFT,
                    chart->remarks.width - 62};
    scene_text(stage->scene, (Point){chart->remarks.x + 62, y}, style, "%s", remark(stretch).text);
}

static void draw_headings(const Chart *chart, double y) {
    const Stage *stage = chart->stage;
    Style style = muted_style(stage, TYPE_TINY, ALIGN_LEFT, 0);
    scene_text(stage->scene, (Point){chart->lines.x, y}, style, "line");
    scene_text(stage->scene, (Point){chart->remarks.x + 16, y}, style, "lanes running");
    style.align = ALIGN_CENTER;
    uint32_t stride = label_stride(chart->lane_width, scene_measure(stage->scene, style, "00") + 2);
    for (uint32_t lane = 0; lane < chart->lanes; lane += stride)
        scene_text(stage->scene, box_center(lane_box(chart, lane, y)), style, "%u", lane);
}

void draw_lanes(const Stage *stage, Box box) {
    Deck *deck = stage->deck;
    uint32_t count = (uint32_t)deck->stretches.count;
    if (count == 0) {
        draw_absence(stage, box, "The recording ends before this warp ran.");
        return;
    }
    draw_legend(stage, &box,
                "block: runs   ·   dot: moves data   ·   hollow: runs, its condition false   ·   "
                "line: masked off   ·   bars: at a barrier   ·   blank: exited");
    Chart chart = {.stage = stage, .current = deck_stop(deck)};
    chart.first_faded = stage->controls->overview ? count : chart.current + 1;
    chart.launched = take_launched_lanes(deck->take, deck->warp);
    chart.lanes = lanes_count(chart.launched);
    Box heading = box_cut_top(&box, HEADING), view = box;
    chart.lines = box_cut_left(&box, stage->controls->bare ? box.width * CODE_SHARE : NUMBERS);
    chart.lane_width = fmin(40, (box.width - clamp(box.width * 0.27, 140, 230)) / chart.lanes);
    chart.cells = box_cut_left(&box, chart.lane_width * chart.lanes);
    chart.remarks = box;
    chart.pitch = view.height / count < 14 ? 20 : fmin(view.height / count, 48);
    draw_headings(&chart, box_center(heading).y - 2);
    double from = deck->came_from < deck->position && chart.current > 0 ? 1 - stage->progress : 0;
    double height = count * chart.pitch;
    double offset =
        camera_offset(&deck->camera, (chart.current - from) * chart.pitch, height, view);
    draw_scroll_thumb(stage, view, offset, height);
    scene_clip(stage->scene, (Box){view.x - 6, view.y, view.width + 10, view.height});
    uint32_t end = (uint32_t)fmin(stage->controls->quiz ? chart.current + 1 : count,
                                  ceil((offset + view.height) / chart.pitch));
    for (uint32_t i = (uint32_t)(offset / chart.pitch); i < end; i++)
        draw_stretch(&chart, i, view.y - offset + (i + 0.5) * chart.pitch);
    scene_unclip(stage->scene);
    if (deck->thread / WARP_SIZE == deck->warp) {
        Box column = lane_box(&chart, deck->thread % WARP_SIZE, 0);
        draw_pick_ring(stage,
                       (Box){column.x, view.y + 1, column.width, fmin(height, view.height) - 2}, 3);
    }
}
