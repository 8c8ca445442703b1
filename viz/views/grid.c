// The grid view: every block of a launch, and its warps where the reel has them, by one metric.
#include "viz/views/stage.h"

#include <inttypes.h>
#include <stdlib.h>

#define LABEL_HEIGHT 16.0

// The tiles of one block, or the one tile of a run of blocks.
typedef struct {
    uint32_t first, count;
} Group;

typedef struct {
    const Stage *stage;
    const ReelLaunch *launch;
    LIST(Group) groups;
    uint32_t columns;
    double width, height; // of a group
} Board;

static void draw_metric_pills(const Stage *stage, Box box) {
    static const char *const NAMES[METRIC_COUNT] = {"lane utilization", "divergent branches",
                                                    "wasted bytes"};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        bool chosen = metric == stage->controls->metric;
        if (!chosen && !stage->controls->interactive)
            continue;
        Style style = {FONT_BOLD, box.width > 450 ? 13 : 11,
                       chosen ? stage->theme->ink : stage->theme->muted, ALIGN_CENTER, 0};
        Box pill = box_cut_left(&box, scene_measure(stage->scene, style, NAMES[metric]) + 20);
        scene_fill(stage->scene, pill, 6, chosen ? stage->theme->trough : 0);
        scene_tag(stage->scene, TARGET_METRIC, metric, 0);
        scene_text(stage->scene, box_center(pill), style, "%s", NAMES[metric]);
    }
}

// The value fills the tile from the bottom, so that it can be read without its colour.
static void draw_tile(const Board *board, Box box, uint32_t index) {
    const Stage *stage = board->stage;
    Metric metric = stage->controls->metric;
    double value = tile_metric(&board->launch->tiles.items[index], metric);
    Color color = metric == METRIC_UTILIZATION ? color_mix(stage->theme->bad, stage->theme->hues[0],
                                                           clamp(value * 4 - 2.4, 0, 1))
                                               : stage->theme->bad;
    double radius = box.width > 12 && box.height > 12 ? 2.5 : 0;
    scene_fill(stage->scene, box, radius, stage->theme->trough);
    scene_tag(stage->scene, TARGET_TILE, index, 0);
    Box level = box;
    if (value > 0)
        scene_fill(stage->scene, box_cut_bottom(&level, fmax(1, box.height * value)), radius,
                   color);
    Style style = {FONT_BOLD, 13, value > 0.5 ? stage->theme->paper : stage->theme->ink,
                   ALIGN_CENTER, 0};
    Box half =
        value > 0.5 ? box_cut_bottom(&box, box.height / 2) : box_cut_top(&box, box.height / 2);
    style.size = fitted_size(stage, style, "100%", half);
    if (style.size > 0 && board->launch->tiles.items[index].warp_instructions > 0)
        draw_fitted(stage, half, style, words_percent(value).text);
}

// 0 when none of a tile's blocks was recorded, 2 when one is on show, else 1.
static int recording_of(const Board *board, const ReelTile *tile) {
    const Take *take = board->stage->deck->take;
    if (take && take->block_index - tile->first_block < tile->block_count)
        return 2;
    for (size_t i = 0; i < board->launch->blocks.count; i++)
        if (board->launch->blocks.items[i].index - tile->first_block < tile->block_count)
            return 1;
    return 0;
}

static void draw_group(const Board *board, Box box, Group group) {
    const Stage *stage = board->stage;
    const ReelTile *tile = &board->launch->tiles.items[group.first];
    scene_spot(stage->scene, box, TARGET_TILE, group.first, 0);
    box = box_inset(box, clamp(fmin(box.width, box.height) * 0.07, 0.4, 6));
    if (box.height > 44 && box.width > 30)
        draw_fitted(stage, box_cut_top(&box, LABEL_HEIGHT), muted_style(stage, 11, ALIGN_CENTER, 0),
                    phrase("%s%" PRIu64 "%s", box.width > 70 ? "block " : "", tile->first_block,
                           tile->block_count > 1 ? "+" : "")
                        .text);
    uint32_t columns = label_stride(1, sqrt(group.count * box.width / box.height) * 0.9);
    columns = columns < group.count ? columns : group.count;
    uint32_t rows = (group.count + columns - 1) / columns;
    double width = box.width / columns, height = box.height / rows;
    for (uint32_t i = 0; i < group.count; i++) {
        uint32_t row = i / columns;
        Box own = {box.x + i % columns * width, box.y + row * height, width, height};
        draw_tile(board, box_inset(own, group.count > 1 && width > 5 ? fmin(1, width / 12) : 0),
                  group.first + i);
    }
    int recording = recording_of(board, tile);
    if (recording)
        scene_outline(stage->scene, box_inset(box, -1.5), 3, stage->theme->ink,
                      recording == 2 ? 2.5 : 1.2);
}

// In the grid's own shape where that is a legible one; else in rows of a power of two.
static void arrange(Board *board, Box box) {
    double count = (double)board->groups.count, zoom = board->stage->deck->camera.zoom;
    Dim3 grid = board->launch->grid;
    board->columns = label_stride(1, sqrt(count * box.width / box.height) * 0.8);
    if (board->groups.count == dim3_volume(grid) && grid.y > 1 &&
        count / grid.x <= 4.0 * grid.x + 8)
        board->columns = grid.x;
    board->columns = (uint32_t)fmin(board->columns, count);
    double rows = ceil(count / board->columns);
    board->width = fmin(box.width / board->columns, 420);
    board->height = fmin(fmin(box.height / rows, 260), board->width * 1.3);
    board->width = fmin(board->width, board->height * 3) * zoom;
    board->height *= zoom;
}

void draw_grid(const Stage *stage, Box box) {
    Deck *deck = stage->deck;
    Board board = {.stage = stage, .launch = reel_recording(deck->reel, deck->launch)};
    const ReelTile *tiles = board.launch->tiles.items;
    if (board.launch->tiles.count == 0) {
        draw_absence(stage, box, "This launch was counted only as a whole, not block by block.");
        return;
    }
    for (uint32_t i = 0; i < board.launch->tiles.count; i++) {
        if (i == 0 || tiles[i].first_block != tiles[i - 1].first_block)
            LIST_ADD(board.groups)->first = i;
        board.groups.items[board.groups.count - 1].count++;
    }
    draw_metric_pills(stage, box_cut_top(&box, 24));
    box_cut_top(&box, 6);
    draw_legend(
        stage, &box,
        phrase(
            "grid: %s   ·   box: %s, filled to its value   ·   outlined: recorded lane by lane%s",
            words_extent(board.launch->grid).text,
            tiles->warp != REEL_NONE ? "a warp"
            : tiles->block_count > 1 ? plural_words(tiles->block_count, "block").text
                                     : "a block",
            stage->controls->interactive ? "; click to open" : "")
            .text);
    arrange(&board, box);
    deck->camera.zooms_down = true;
    deck->camera.most_zoom = deck->camera.zoom * 200 / board.width;
    double height = ceil((double)board.groups.count / board.columns) * board.height;
    double offset = camera_offset(&deck->camera, height / 2, height, box);
    double left = box.x - deck->camera.pan * fmax(0, board.columns * board.width - box.width);
    draw_scroll_thumb(stage, box, offset, height);
    scene_clip(stage->scene, box_inset(box, -2));
    for (uint32_t i = 0; i < board.groups.count; i++) {
        uint32_t row = i / board.columns;
        Box own = {left + i % board.columns * board.width, box.y - offset + row * board.height,
                   board.width, board.height};
        if (box_overlaps(own, box))
            draw_group(&board, own, board.groups.items[i]);
    }
    scene_unclip(stage->scene);
    free(board.groups.items);
}
