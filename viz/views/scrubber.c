// The play button and the row of stops along the bottom of a frame.
#include "viz/views/stage.h"

#include <string.h>

// Stops narrower than this are merged.
#define LEAST_SEGMENT 3.0

static void draw_button(const Stage *stage, Box box) {
    Point middle = box_center(box);
    Color ink = stage->theme->ink;
    if (stage->controls->playing) {
        scene_fill(stage->scene, (Box){box.x + 2, middle.y - 9, 6, 18}, 1.5, ink);
        scene_fill(stage->scene, (Box){box.x + 12, middle.y - 9, 6, 18}, 1.5, ink);
    } else {
        scene_triangle(stage->scene, (Point){box.x + 2, middle.y - 10},
                       (Point){box.x + 2, middle.y + 10}, (Point){box.x + 20, middle.y}, ink);
    }
    scene_spot(stage->scene, box_inset(box, -4), TARGET_PLAY, 0, 0);
}

// In a quiz, a colour could give the answer away.
static bool is_secret(const Stage *stage, uint32_t stop) {
    return stage->controls->quiz && stage->deck->view != VIEW_DATAFLOW &&
           stop + stage->controls->hidden > deck_stop(stage->deck);
}

static void draw_segments(const Stage *stage, Box bar) {
    const Deck *deck = stage->deck;
    uint32_t count = (uint32_t)deck->stops.count, current = deck_stop(deck);
    double width = bar.width / count, gap = width >= 8 ? fmin(3, width / 6) : 0;
    uint32_t stride = label_stride(width, LEAST_SEGMENT);
    for (uint32_t stop = 0; stop < count; stop += stride) {
        Box segment = {bar.x + stop * width, bar.y, fmin(stride, count - stop) * width, bar.height};
        Color color =
            tone_color(stage->theme, is_secret(stage, stop) ? 0 : deck->stops.items[stop].tone);
        scene_spot(stage->scene, (Box){segment.x, bar.y - 6, segment.width, bar.height + 12},
                   TARGET_STOP, stop, (uint32_t)fmin(stride, count - stop));
        segment.width -= gap;
        scene_fill(stage->scene, segment, gap, stop <= current ? color : tint(stage, color));
    }
    Box cursor = {bar.x + current * width, bar.y, fmax(width - gap, 2), bar.height};
    scene_outline(stage->scene, box_inset(cursor, -2), 4.5, stage->theme->ink, 2);
}

// Each run of stops with one label gets it, if the run is long enough.
static void draw_labels(const Stage *stage, Box bar) {
    const Stop *stops = stage->deck->stops.items;
    uint32_t count = (uint32_t)stage->deck->stops.count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(stops[end].label, stops[first].label) == 0)
            end++;
        Style style = {FONT_BOLD, TYPE_SMALL, tone_color(stage->theme, stops[first].tone),
                       ALIGN_LEFT, bar.width * (end - first) / count - 6};
        if (style.room > 20 && !is_secret(stage, first) &&
            (style.room > 70 ||
             scene_measure(stage->scene, style, stops[first].label) <= style.room))
            scene_text(stage->scene, (Point){bar.x + bar.width * first / count, bar.y + 28}, style,
                       "%s", stops[first].label);
    }
}

void draw_scrubber(const Stage *stage, Box box, bool labelled) {
    const Controls *controls = stage->controls;
    Box bar = {box.x, box.y + 3, box.width, 14};
    if (controls->interactive) {
        draw_button(stage, box_cut_left(&bar, 38));
        Box hint = box_cut_right(&bar, controls->speed == 1 ? 64 : 108);
        scene_text(stage->scene, box_end(hint), muted_style(stage, 13, ALIGN_RIGHT, 0), "%s? keys",
                   controls->speed == 1 ? "" : phrase("%.2g×   ", controls->speed).text);
        scene_spot(stage->scene, box_inset(hint, -4), TARGET_HELP, 0, 0);
    }
    if (stage->deck->stops.count == 0)
        return;
    draw_segments(stage, bar);
    if (labelled)
        draw_labels(stage, bar);
}
