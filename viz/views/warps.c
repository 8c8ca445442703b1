// The map of a block's warps under the source: which lanes are busy in the cursor's round.
#include "viz/views/stage.h"

#define HEADING 18.0

typedef struct {
    uint32_t columns, rows;
    double pitch; // from one row to the next
} Arrangement;

static Arrangement arrange(uint32_t warps) {
    uint32_t columns = warps <= 4 ? 1 : warps <= 16 ? 2 : 4;
    uint32_t rows = (warps + columns - 1) / columns;
    return (Arrangement){columns, rows, rows == 1 ? 24 : rows <= 4 ? 15 : 10};
}

double warps_height(const Deck *deck) {
    Arrangement arrangement = arrange(deck->take->warps);
    return HEADING + arrangement.rows * arrangement.pitch;
}

static void draw_warp(const Stage *stage, Box box, uint32_t warp) {
    const Deck *deck = stage->deck;
    const Round *round = deck_round(deck);
    uint32_t launched = take_launched_lanes(deck->take, warp);
    uint32_t busy = stage->controls->hidden ? 0 : round->busy_lanes[warp];
    double pitch = box.width / WARP_SIZE, gap = pitch > 4 ? pitch * 0.2 : 0;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
        Box cell = {box.x + lane * pitch, box.y, pitch - gap, box.height};
        uint32_t thread = warp * WARP_SIZE + lane;
        if (!lanes_have(launched, lane)) {
            scene_outline(stage->scene, cell, gap, stage->theme->trough, 1);
            continue;
        }
        scene_spot(stage->scene, (Box){cell.x, cell.y, pitch, cell.height}, TARGET_THREAD, thread,
                   REEL_NONE);
        // An idle lane is lower as well as paler.
        if (!lanes_have(busy, lane))
            box_cut_top(&cell, cell.height * 0.45);
        scene_fill(stage->scene, cell, gap,
                   lanes_have(busy, lane) ? tone_color(stage->theme, round_tone(round))
                                          : stage->theme->rule);
    }
    if (deck->take->warps > 1 && warp == deck->warp && deck->view != VIEW_DATAFLOW)
        scene_outline(stage->scene, box_inset((Box){box.x, box.y, box.width - gap, box.height}, -2),
                      3, stage->theme->ink, 1.2);
    if (deck->thread / WARP_SIZE == warp)
        draw_pick_ring(
            stage, (Box){box.x + deck->thread % WARP_SIZE * pitch, box.y, pitch - gap, box.height},
            1);
}

double draw_warps(const Stage *stage, Box box) {
    const Take *take = stage->deck->take;
    uint32_t busy = deck_round(stage->deck)->busy;
    Box heading = box_cut_top(&box, HEADING);
    heading.height -= 6;
    double used = scene_text(
        stage->scene, box_start(heading), muted_style(stage, TYPE_SMALL, ALIGN_LEFT, 0), "%s%s",
        plural_words(take->warps, "warp").text,
        heading.width > 300 ? phrase(", step %u", deck_round(stage->deck)->step).text : "");
    if (!stage->controls->hidden)
        scene_text(
            stage->scene, box_end(heading),
            (Style){FONT_TEXT, TYPE_SMALL, stage->theme->ink, ALIGN_RIGHT,
                    heading.width - used - 8},
            "%s busy  ·  %s idle%s", count_words(busy).text, count_words(take->threads - busy).text,
            take->threads % WARP_SIZE && heading.width > 300
                ? phrase("  ·  %u not launched", take->warps * WARP_SIZE - take->threads).text
                : "");
    Arrangement arrangement = arrange(take->warps);
    double column = (box.width + 8) / arrangement.columns;
    for (uint32_t warp = 0; warp < take->warps; warp++) {
        uint32_t row = warp / arrangement.columns;
        draw_warp(stage,
                  (Box){box.x + warp % arrangement.columns * column,
                        box.y + row * arrangement.pitch, column - 8, arrangement.pitch - 3},
                  warp);
    }
    return warps_height(stage->deck);
}
