// The grid view: every block of a launch, and its warps where the reel has them, by one metric. A
// stop is a launch.
#include "tracer/base/numbers.h"
#include "tracer/model/memory_cost.h"
#include "viz/views/view.h"
#include "viz/views/widgets.h"

#include <inttypes.h>
#include <stdlib.h>

#define LABEL_HEIGHT 16.0
// Sides of a block: the least that can be seen, and the least with room for a gap or a dot.
#define LEAST_SIDE 1.5
#define LEAST_SPACED_SIDE 4.0
// In a dense grid of which less than one block in SPARSE_SAMPLE ran, those are drawn larger.
#define LEAST_SAMPLED_SIDE 6.0
enum { SPARSE_SAMPLE = 256 };

enum { TARGET_TILE = TARGET_FIRST_OWN }; // index: a tile of the launch

static const struct {
    const char *label, *help;
    const View *detail_view; // what a click on a tile opens
} METRICS[METRIC_COUNT] = {
    [METRIC_UTILIZATION] = {"lane utilization", "Active lanes per warp instruction, over 32.",
                            &DATAFLOW_VIEW},
    [METRIC_DIVERGENCE] = {"divergent branches", "The share of branches that split a warp.",
                           &LANES_VIEW},
    [METRIC_WASTE] = {"wasted bytes",
                      "The share of bytes moved to and from global memory that no lane asked for.",
                      &MEMORY_VIEW},
};

// The tiles of one block, or the one tile of a run of blocks.
typedef struct {
    uint32_t first, count;
} TileGroup;

typedef struct {
    const DrawContext *context;
    const ReelLaunch *launch;
    LIST(TileGroup) groups;
    uint32_t columns;
    double width, height; // of a cell
    bool is_by_block;     // a cell is a block, in the grid's own shape; else it is a group
    bool is_dense;        // cells have no room for gaps, dots or levels
    double most_instructions;
} GridLayout;

static void caption(Text *out, const ViewCursor *cursor, uint32_t stop) {
    const ReelLaunch *launch = &cursor->reel->launches.items[stop];
    const Counters *counters = &cursor_profile(cursor)->counters;
    uint64_t moved =
        (counters->global_load.sectors + counters->global_store.sectors) * SECTOR_BYTES;
    uint64_t used = counters->global_load.bytes + counters->global_store.bytes;
    text_print(out, "Launch %u runs %s of %s at %s lane utilization, with %s", stop,
               format_plural(dim3_volume(launch->grid), "block").text,
               format_plural(dim3_volume(launch->block), "thread").text,
               format_percent(counters_lane_utilization(counters)).text,
               format_plural(counters->divergent_branches, "divergent branch").text);
    if (moved > 0)
        text_print(out, " and %s of global bytes wasted",
                   format_percent(1 - (double)used / (double)moved).text);
    text_print(out, ".");
    if (launch->sampled_blocks > 0)
        text_print(out, " That is scaled from a sample of %s.",
                   format_plural(launch->sampled_blocks, "block").text);
}

static bool is_skipped(const ReelTile *tile) {
    return tile->skipped_blocks == tile->block_count;
}

// From 0 to 1.
static double tile_metric(const ReelTile *tile, Metric metric) {
    double part = (double)tile->lane_instructions, whole = 32.0 * (double)tile->warp_instructions;
    if (metric == METRIC_DIVERGENCE) {
        part = (double)tile->divergent_branches;
        whole = (double)tile->branches;
    } else if (metric == METRIC_WASTE) {
        whole = (double)tile->sectors * SECTOR_BYTES;
        part = whole - (double)tile->bytes;
    }
    return part <= 0 || whole == 0 ? 0 : part < whole ? part / whole : 1;
}

static double instructions_per_block(const ReelTile *tile) {
    return (double)tile->warp_instructions /
           fmax(1, (double)(tile->block_count - tile->skipped_blocks));
}

static double most_instructions(const ReelLaunch *launch) {
    double most = 0;
    for (size_t i = 0; i < launch->tiles.count; i++)
        most = fmax(most, instructions_per_block(&launch->tiles.items[i]));
    return most;
}

// A tile does not count atomics, so it is known to be idle only in a launch that has none.
static bool is_idle(const ViewCursor *cursor, const ReelTile *tile, double most) {
    const Counters *counters = &cursor_profile(cursor)->counters;
    return tile->sectors + tile->wavefronts == 0 && instructions_per_block(tile) < most &&
           counters->global_store.requests > 0 &&
           counters->global_atomic.requests + counters->shared_atomic.requests == 0;
}

// Such a warp may well keep all its lanes together, as it finds that it has nothing to do. In a
// launch that was stopped, a warp may just not have had its turn.
static bool is_light(const ViewCursor *cursor, const ReelTile *tile, double most) {
    return tile->warp_instructions > 0 &&
           recorded_launch(cursor->reel, cursor->launch)->outcome == LAUNCH_COMPLETED &&
           (is_idle(cursor, tile, most) || instructions_per_block(tile) * LIGHT_WORK_FACTOR < most);
}

static void describe_tile(Text *out, const ViewCursor *cursor, const ReelTile *tile) {
    const ReelLaunch *launch = recorded_launch(cursor->reel, cursor->launch);
    if (tile->block_count > 1)
        text_print(out, "Blocks %" PRIu64 " to %" PRIu64, tile->first_block,
                   tile->first_block + tile->block_count - 1);
    else
        text_print(out, "%s", format_index("Block", tile->first_block, launch->grid).text);
    if (tile->warp != REEL_NONE)
        text_print(out, ", warp %u", tile->warp);
    if (is_skipped(tile)) {
        text_print(out, ": skipped by --sample.");
        return;
    }
    if (tile->skipped_blocks > 0)
        text_print(out, ", of which %s ran",
                   format_count(tile->block_count - tile->skipped_blocks).text);
    text_print(out, ": %s lane utilization, %s of %s divergent, %s of %s wasted, %s.",
               format_percent(tile_metric(tile, METRIC_UTILIZATION)).text,
               format_count(tile->divergent_branches).text,
               format_plural(tile->branches, "branch").text,
               format_percent(tile_metric(tile, METRIC_WASTE)).text,
               format_bytes(tile->sectors * SECTOR_BYTES).text,
               format_plural(tile->bank_conflicts, "bank conflict").text);
    double most = most_instructions(launch);
    if (is_light(cursor, tile, most))
        text_print(out, "\nIt has %s to do: %s, where the busiest runs %s.",
                   is_idle(cursor, tile, most) ? "nothing" : "little",
                   format_plural((uint64_t)instructions_per_block(tile), "instruction").text,
                   format_count((uint64_t)most).text);
    if (tile->multiprocessor != REEL_NONE)
        text_print(out, "\nIt ran on multiprocessor %u from %s to %s.", tile->multiprocessor,
                   format_duration(tile->start_ns).text, format_duration(tile->end_ns).text);
}

static void tooltip(Text *out, const ViewCursor *cursor, HitTarget target) {
    if (target.kind == TARGET_METRIC)
        text_print(out, "%s", METRICS[target.index].help);
    else
        describe_tile(out, cursor,
                      &recorded_launch(cursor->reel, cursor->launch)->tiles.items[target.index]);
}

// Opens the tile's first recorded block, or else asks for its first block to be recorded.
static void handle_click(ViewCursor *cursor, ViewClick *click) {
    const ReelLaunch *launch = recorded_launch(cursor->reel, cursor->launch);
    // The click is repeated once the block is recorded, and the new reel may have fewer tiles.
    if (click->target.index >= launch->tiles.count)
        return;
    const ReelTile *tile = &launch->tiles.items[click->target.index];
    click->block = tile->first_block;
    for (size_t i = launch->blocks.count; i-- > 0;)
        if (launch->blocks.items[i].index - tile->first_block < tile->block_count)
            click->block = launch->blocks.items[i].index;
    click->wants_block = !cursor_set_block(cursor, cursor->launch, click->block, &click->notice);
    if (click->wants_block)
        return;
    cursor_set_view(cursor, METRICS[click->controls->metric].detail_view);
    cursor_set_warp(cursor, tile->warp);
}

static void draw_metric_pills(const DrawContext *context, Box box) {

    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        bool chosen = metric == context->controls->metric;
        if (!chosen && !context->controls->interactive)
            continue;
        TextStyle style = {FONT_BOLD, box.width > 450 ? 13 : 11,
                           chosen ? context->theme->ink : context->theme->muted, ALIGN_CENTER, 0};
        Box pill =
            box_cut_left(&box, scene_measure(context->scene, style, METRICS[metric].label) + 20);
        scene_fill(context->scene, pill, 6, chosen ? context->theme->trough : 0);
        scene_tag(context->scene, TARGET_METRIC, metric, 0);
        scene_text(context->scene, box_center(pill), style, "%s", METRICS[metric].label);
    }
}

// It has no box, since an empty one would mean a value of 0. Dense dots would run into lines.
static void draw_skipped_tile(const GridLayout *layout, Box box, uint32_t index) {
    const DrawContext *context = layout->context;
    Point center = box_center(box);
    scene_hit_area(context->scene, box, TARGET_TILE, index, 0);
    if (layout->is_dense)
        return;
    scene_fill(context->scene,
               box_inset((Box){center.x, center.y, 0, 0},
                         -clamp(fmin(box.width, box.height) / 10, 0.5, 2)),
               0, context->theme->muted);
}

// The value fills the tile from the bottom, so that it can be read without its colour.
static void draw_tile(const GridLayout *layout, Box box, uint32_t index) {
    const DrawContext *context = layout->context;
    Metric metric = context->controls->metric;
    double value = tile_metric(&layout->launch->tiles.items[index], metric);
    Color color =
        metric == METRIC_UTILIZATION
            ? color_mix(context->theme->bad, context->theme->hues[0], clamp(value * 4 - 2.4, 0, 1))
            : context->theme->bad;
    double radius = box.width > 12 && box.height > 12 ? 2.5 : 0;
    const ReelTile *tile = &layout->launch->tiles.items[index];
    if (is_skipped(tile)) {
        draw_skipped_tile(layout, box, index);
        return;
    }
    bool light =
        metric == METRIC_UTILIZATION && is_light(context->cursor, tile, layout->most_instructions);
    scene_fill(context->scene, box, radius,
               light ? color_mix(context->theme->paper, context->theme->trough, 0.6)
                     : context->theme->trough);
    scene_tag(context->scene, TARGET_TILE, index, 0);
    if (light) {
        draw_fitted(context, box, muted_style(context, 12, ALIGN_CENTER, 0),
                    is_idle(context->cursor, tile, layout->most_instructions) ? "idle" : "little");
        return;
    }
    if (layout->is_dense) {
        if (value > 0)
            scene_fill(context->scene, box, 0,
                       color_mix(context->theme->trough, color, 0.2 + 0.8 * value));
        return;
    }
    Box level = box;
    if (value > 0)
        scene_fill(context->scene, box_cut_bottom(&level, fmax(1, box.height * value)), radius,
                   color);
    TextStyle style = {FONT_BOLD, 13, value > 0.5 ? context->theme->paper : context->theme->ink,
                       ALIGN_CENTER, 0};
    Box half =
        value > 0.5 ? box_cut_bottom(&box, box.height / 2) : box_cut_top(&box, box.height / 2);
    style.size = fitted_size(context, style, "100%", half);
    if (style.size > 0 && tile->warp_instructions > 0)
        draw_fitted(context, half, style, format_percent(value).text);
}

// Returns 2 if the cursor's block is in the tile, 1 if another recorded block is, and else 0.
static int recorded_state(const GridLayout *layout, const ReelTile *tile) {
    const BlockRecording *recording = layout->context->cursor->recording;
    if (recording && recording->block_index - tile->first_block < tile->block_count)
        return 2;
    for (size_t i = 0; i < layout->launch->blocks.count; i++)
        if (layout->launch->blocks.items[i].index - tile->first_block < tile->block_count)
            return 1;
    return 0;
}

static void draw_group(const GridLayout *layout, Box box, TileGroup group) {
    const DrawContext *context = layout->context;
    const ReelTile *tile = &layout->launch->tiles.items[group.first];
    scene_hit_area(context->scene, box, TARGET_TILE, group.first, 0);
    if (!layout->is_dense)
        box = box_inset(box, clamp(fmin(box.width, box.height) * 0.07, 0.4, 6));
    else if (!is_skipped(tile) &&
             layout->launch->sampled_blocks * SPARSE_SAMPLE < dim3_volume(layout->launch->grid))
        box = box_inset(box, (box.height - LEAST_SAMPLED_SIDE) / 2);
    if (box.height > 44 && box.width > 30)
        draw_fitted(context, box_cut_top(&box, LABEL_HEIGHT),
                    muted_style(context, 11, ALIGN_CENTER, 0),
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
        draw_tile(layout, box_inset(own, group.count > 1 && width > 5 ? fmin(1, width / 12) : 0),
                  group.first + i);
    }
    int state = recorded_state(layout, tile);
    if (state)
        scene_outline(context->scene, box_inset(box, -1.5), 3, context->theme->ink,
                      state == 2 ? 2.5 : 1.2);
}

// A group of several blocks may go on in the next row.
static void draw_cells(const GridLayout *layout, Point origin, Box viewport, uint32_t group) {
    const ReelTile *tile = &layout->launch->tiles.items[layout->groups.items[group].first];
    uint64_t cell = layout->is_by_block ? tile->first_block : group;
    uint64_t end = cell + (layout->is_by_block ? tile->block_count : 1);
    while (cell < end) {
        uint64_t row = cell / layout->columns, column = cell % layout->columns;
        uint64_t count = smaller(end - cell, layout->columns - column);
        Box own = {origin.x + (double)column * layout->width,
                   origin.y + (double)row * layout->height, (double)count * layout->width,
                   layout->height};
        if (box_overlaps(own, viewport))
            draw_group(layout, own, layout->groups.items[group]);
        cell += count;
    }
}

// Uses the grid's own shape if that is legible, and otherwise rows whose length is a power of two.
// Blocks are square there, unless they need the room for their warps.
static void arrange(GridLayout *layout, Box box) {
    double count = (double)layout->groups.count, zoom = layout->context->cursor->camera.zoom;
    Dim3 grid = layout->launch->grid;
    double side = fmin(box.width / grid.x, box.height / ((double)grid.y * grid.z));
    layout->is_by_block = grid.x > 1 && grid.y > 1 && side >= LEAST_SIDE &&
                          layout->launch->tiles.items->warp == REEL_NONE;
    if (layout->is_by_block) {
        layout->columns = grid.x;
        layout->width = layout->height = side * zoom;
        return;
    }
    layout->columns = label_stride(1, sqrt(count * box.width / box.height) * 0.8);
    if (layout->groups.count == dim3_volume(grid) && grid.y > 1 &&
        count / grid.x <= 4.0 * grid.x + 8)
        layout->columns = grid.x;
    layout->columns = (uint32_t)fmin(layout->columns, count);
    double rows = ceil(count / layout->columns);
    layout->width = fmin(box.width / layout->columns, 420);
    layout->height = fmin(fmin(box.height / rows, 260), layout->width * 1.3);
    layout->width = fmin(layout->width, layout->height * 3) * zoom;
    layout->height *= zoom;
}

static void draw_grid_legend(const GridLayout *layout, Box *box, bool has_light) {
    const ReelTile *tiles = layout->launch->tiles.items;
    Text legend = {0};
    text_print(&legend,
               "grid: %s   ·   box: %s, %s its value   ·   %s%soutlined: recorded lane by lane%s",
               format_extent(layout->launch->grid).text,
               tiles->warp != REEL_NONE ? "a warp"
               : tiles->block_count > 1 ? format_plural(tiles->block_count, "block").text
                                        : "a block",
               layout->is_dense ? "shaded by" : "filled to",
               layout->launch->sampled_blocks == 0 ? ""
               : layout->is_dense                  ? "hatched: skipped" LEGEND_DOT
                                                   : "dot: skipped" LEGEND_DOT,
               has_light ? "empty: little or nothing to do" LEGEND_DOT : "",
               layout->context->controls->interactive ? "; click to open" : "");
    draw_legend(layout->context, box, text_string(&legend));
    text_free(&legend);
}

static void draw_grid(const DrawContext *context, Box box) {
    ViewCursor *cursor = context->cursor;
    GridLayout layout = {.context = context,
                         .launch = recorded_launch(cursor->reel, cursor->launch)};
    const ReelTile *tiles = layout.launch->tiles.items;
    if (layout.launch->tiles.count == 0) {
        draw_placeholder(context, box,
                         "This launch was counted only as a whole, not block by block.");
        return;
    }
    layout.most_instructions = most_instructions(layout.launch);
    bool has_light = false;
    for (uint32_t i = 0; i < layout.launch->tiles.count; i++) {
        has_light |= is_light(cursor, &tiles[i], layout.most_instructions);
        if (i == 0 || tiles[i].first_block != tiles[i - 1].first_block)
            LIST_ADD(layout.groups)->first = i;
        layout.groups.items[layout.groups.count - 1].count++;
    }
    draw_metric_pills(context, box_cut_top(&box, 24));
    box_cut_top(&box, 6);
    // The legend depends on the layout, and then takes some of its room.
    arrange(&layout, box);
    layout.is_dense = layout.is_by_block && layout.height < LEAST_SPACED_SIDE;
    draw_grid_legend(&layout, &box, has_light && context->controls->metric == METRIC_UTILIZATION);
    arrange(&layout, box);
    cursor->camera.zooms_vertically = true;
    cursor->camera.max_zoom = cursor->camera.zoom * 200 / layout.width;
    uint64_t cells = layout.is_by_block ? dim3_volume(layout.launch->grid) : layout.groups.count;
    double height = ceil((double)cells / layout.columns) * layout.height;
    double offset = camera_offset(&cursor->camera, height / 2, height, box);
    double left = box.x - cursor->camera.pan * fmax(0, layout.columns * layout.width - box.width);
    if (layout.is_by_block)
        left += fmax(0, box.width - layout.columns * layout.width) / 2;
    draw_scroll_thumb(context, box, offset, height);
    scene_clip(context->scene, box_inset(box, -2));
    Box frame = {left, box.y - offset, layout.columns * layout.width, height};
    if (layout.is_dense && layout.launch->sampled_blocks > 0)
        draw_hatching(context, frame, true);
    if (layout.is_dense)
        scene_outline(context->scene, frame, 0, context->theme->muted, 0.5);
    for (uint32_t i = 0; i < layout.groups.count; i++)
        draw_cells(&layout, (Point){left, box.y - offset}, box, i);
    scene_unclip(context->scene);
    free(layout.groups.items);
}

const View GRID_VIEW = {
    .title = "Grid",
    .key = "4",
    .help = "All the blocks and warps of a launch, to pick one from.",
    .needs_launch = true,
    .find_stops = cursor_add_launch_stops,
    .tell = cursor_tell_launch,
    .seek = cursor_select_launch,
    .caption = caption,
    .tooltip = tooltip,
    .click = handle_click,
    .draw = draw_grid,
    .uses_metric = true,
};
