// The order of operations on the timeline: an arrow for each wait, and a mark on each racing pair.
#include "viz/model/format.h"
#include "viz/views/cursor.h"
#include "viz/views/timeline.h"

// A wait for a narrower bar is drawn only at the cursor, or the arrows would hide the bars.
#define MIN_WAITED_WIDTH 8.0
#define ARROW_BEND 16.0
#define ARROW_HEAD 7.0

// The two sides of a race, as places of its finding. `places[1]` is REEL_NONE if the other side has
// no place. `operations[1]` is REEL_NONE if the other side is host code.
typedef struct {
    uint32_t places[2], operations[2];
} RacingPair;

// Returns false for a finding that is about no operation.
static bool find_pair(const ReelFinding *finding, RacingPair *pair) {
    *pair = (RacingPair){{REEL_NONE, REEL_NONE}, {REEL_NONE, REEL_NONE}};
    for (uint32_t i = 0; i < finding->places.count && pair->operations[1] == REEL_NONE; i++) {
        uint32_t number = finding->places.items[i].operation;
        if (number == 0) {
            pair->places[1] = pair->places[1] == REEL_NONE ? i : pair->places[1];
        } else if (number - 1 != pair->operations[0]) {
            int side = pair->operations[0] != REEL_NONE;
            pair->places[side] = i;
            pair->operations[side] = number - 1;
        }
    }
    return pair->operations[0] != REEL_NONE;
}

static bool has_race(const Reel *reel, bool with_host) {
    RacingPair pair;
    for (size_t i = 0; i < reel->findings.count; i++)
        if (find_pair(&reel->findings.items[i], &pair) &&
            (!with_host || pair.operations[1] == REEL_NONE))
            return true;
    return false;
}

static bool has_wait(const Reel *reel, bool by_host) {
    for (size_t i = 0; i < reel->waits.count; i++)
        if ((reel->waits.items[i].to == REEL_NONE) == by_host)
            return true;
    return false;
}

// With one stream, the host's waits say nothing about what overlaps.
bool timeline_shows_host(const Reel *reel, size_t stream_count) {
    return has_race(reel, true) || (stream_count > 1 && has_wait(reel, true));
}

void timeline_order_legend(Text *out, const Reel *reel, bool has_host) {
    if (has_wait(reel, false) || (has_host && has_wait(reel, true)))
        text_print(out, LEGEND_DOT "arrow: a wait");
    if (has_race(reel, false))
        text_print(out, LEGEND_DOT "dashed: a race");
}

void timeline_order_caption(Text *out, const Reel *reel, uint32_t operation) {
    RacingPair pair;
    for (size_t i = 0; i < reel->findings.count; i++) {
        const ReelFinding *finding = &reel->findings.items[i];
        if (!find_pair(finding, &pair) ||
            (pair.operations[0] != operation && pair.operations[1] != operation))
            continue;
        uint32_t other = pair.operations[pair.operations[0] == operation];
        if (other == REEL_NONE)
            text_print(out, " It races with host code.");
        else
            text_print(out, " It races with the %s at %s.",
                       OPERATION_KINDS[reel->operations.items[other].kind].label,
                       format_location(reel, reel->operations.items[other].host).text);
        return;
    }
    size_t waits = 0;
    for (size_t i = 0; i < reel->waits.count; i++)
        waits += reel->waits.items[i].to == operation;
    if (waits > 0)
        text_print(out, " It waits for %s of other streams.",
                   format_plural(waits, "operation").text);
}

static double host_y(const TimelineChart *chart) {
    return chart->top + ((double)chart->streams.count - 0.5) * chart->pitch;
}

// From the end of one bar to the start of another, or to the host's row.
static void draw_arrow(const TimelineChart *chart, Point from, Point to, Color color,
                       double width) {
    Scene *scene = chart->context->scene;
    Point neck = {to.x - ARROW_HEAD, to.y};
    Point points[] = {from, {from.x + ARROW_BEND, from.y}, {neck.x - ARROW_BEND, neck.y}, neck};
    scene_curve(scene, points, color, width);
    scene_dot(scene, from, width + 1, color);
    scene_triangle(scene, to, (Point){neck.x, to.y - ARROW_HEAD / 2},
                   (Point){neck.x, to.y + ARROW_HEAD / 2}, color);
}

void timeline_draw_waits(const TimelineChart *chart) {
    const DrawContext *context = chart->context;
    const Reel *reel = context->cursor->reel;
    for (size_t i = 0; i < reel->waits.count; i++) {
        const ReelWait *wait = &reel->waits.items[i];
        const ReelOperation *awaited = &reel->operations.items[wait->from];
        bool is_current =
            wait->from == context->cursor->operation || wait->to == context->cursor->operation;
        if ((!is_current &&
             (double)(awaited->end_ns - awaited->start_ns) * chart->scale < MIN_WAITED_WIDTH) ||
            (wait->to == REEL_NONE && !timeline_has_host_row(chart)))
            continue;
        Box bar = timeline_bar(chart, awaited);
        Point from = {box_right(bar), box_center(bar).y};
        Point to = {fmin(chart->origin + (double)wait->host_ns * chart->scale,
                         box_right(chart->viewport) + 8),
                    host_y(chart)};
        if (wait->to != REEL_NONE)
            to = box_start(timeline_bar(chart, &reel->operations.items[wait->to]));
        if (to.x >= chart->viewport.x && from.x <= box_right(chart->viewport))
            draw_arrow(chart, from, to, is_current ? context->theme->ink : context->theme->muted,
                       is_current ? 2 : 1.3);
    }
}

static void draw_race(const TimelineChart *chart, RacingPair pair, bool is_current) {
    const DrawContext *context = chart->context;
    const ReelOperation *operations = context->cursor->reel->operations.items;
    Box boxes[2] = {timeline_bar(chart, &operations[pair.operations[0]])};
    // Host code takes no time in the model, so its mark goes under the operation.
    boxes[1] = pair.operations[1] == REEL_NONE
                   ? (Box){box_center(boxes[0]).x - 9, host_y(chart) - 9, 18, 18}
                   : timeline_bar(chart, &operations[pair.operations[1]]);
    if (!box_overlaps(boxes[0], chart->viewport) && !box_overlaps(boxes[1], chart->viewport))
        return;
    Point ends[2];
    for (int side = 0; side < 2; side++) {
        Box box = box_inset(boxes[side], -1.5);
        scene_outline(context->scene, box, 4, context->theme->bad, 3);
        ends[side] =
            (Point){box_center(box).x, boxes[side].y < boxes[!side].y ? box.y + box.height : box.y};
    }
    // The line runs along the gap between two rows, where it crosses no bar.
    int upper = ends[1].y < ends[0].y;
    double gap =
        chart->top + ceil((box_center(boxes[upper]).y - chart->top) / chart->pitch) * chart->pitch;
    Point corners[] = {ends[upper], {ends[upper].x, gap}, {ends[!upper].x, gap}, ends[!upper]};
    for (size_t i = 1; i < COUNT_OF(corners); i++)
        scene_line(context->scene, corners[i - 1], corners[i], context->theme->bad, 2.2)->dashed =
            true;
    for (int side = 0; is_current && side < 2; side++)
        if (pair.places[side] != REEL_NONE)
            draw_badge(context,
                       pair.operations[side] == REEL_NONE
                           ? box_center(boxes[side])
                           : (Point){boxes[side].x + 8, boxes[side].y + 4},
                       8, pair.places[side]);
}

void timeline_draw_races(const TimelineChart *chart) {
    const ViewCursor *cursor = chart->context->cursor;
    RacingPair pair;
    for (uint32_t i = 0; i < cursor->reel->findings.count; i++)
        if (find_pair(&cursor->reel->findings.items[i], &pair))
            draw_race(chart, pair, i == cursor->finding);
}
