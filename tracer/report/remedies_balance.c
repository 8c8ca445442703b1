// The changes that share work evenly among lanes, warps and blocks.
#include "tracer/report/remedy_parts.h"

enum {
    LONG_SERIAL_STEPS = 32,
    TREE_LEVEL_STEPS = 4,
    UNEVEN_FACTOR = 8, // of the busiest warps' instructions over the mean
};

void remedy_fill_warps(WhatIf *what_if, const ReelLine *line) {
    double present = ratio((double)block_threads(what_if), WARP_SIZE * block_warps(what_if));
    double active = counters_lane_utilization(&line->counters);
    if (what_if->profile->counters.divergent_branches == 0 || active >= 0.75 * present ||
        line->bound_ns[BOUND_WAITS] > 0)
        return;
    // Lanes can only be gathered from the warps of one block.
    double kept = fmax(ratio(active, present), ratio(1, block_warps(what_if)));
    what_if_scale_line(what_if, line, BOUNDS_OF_ARITHMETIC, kept);
    what_if->problem =
        phrase("Divergence: on average only %.0f of a warp's 32 lanes run this line, "
               "and the idle ones cost as much.",
               WARP_SIZE * active);
}

// A block's combines on the line are about as many as its span if they form one chain.
void remedy_share_serial_work(WhatIf *what_if, const ReelLine *line) {
    const Counters *counters = &line->counters;
    double span = (double)line->span, combines = (double)counters->combines;
    if (block_threads(what_if) < WARP_SIZE || span < LONG_SERIAL_STEPS || 2 * combines < span ||
        combines > 2 * span * (double)grid_blocks(what_if) ||
        counters_lane_utilization(counters) > 1.0 / 3 || line->bound_ns[BOUND_WAITS] > 0 ||
        address_origin(what_if, line) == ADDRESSES_CHASED)
        return;
    // A tree has a level for each halving, and a level costs as much as several serial steps.
    what_if_scale_line(what_if, line, BOUNDS_OF_WAITING | BOUNDS_OF_AN_SM,
                       fmax(TREE_LEVEL_STEPS * log2(span) / span, 1.0 / VALUES_PER_THREAD));
    what_if->problem = phrase("One thread combines about %s here, one after another, while the "
                              "rest of its block is idle.",
                              format_plural(line->span, "value").text);
}

// The part of the grid whose warps run the most instructions.
typedef struct {
    double per_warp, share; // its instructions: for each warp, and as a part of the launch's
} HeaviestPart;

static HeaviestPart heaviest_part(const WhatIf *what_if) {
    HeaviestPart heaviest = {0};
    for (size_t i = 0; i < what_if->recorded->tiles.count; i++) {
        const ReelTile *tile = &what_if->recorded->tiles.items[i];
        double warps = (double)(tile->block_count - tile->skipped_blocks) *
                       (tile->warp == REEL_NONE ? block_warps(what_if) : 1);
        double per_warp = ratio((double)tile->warp_instructions, warps);
        if (per_warp > heaviest.per_warp)
            heaviest =
                (HeaviestPart){per_warp, count_ratio(tile->warp_instructions,
                                                     what_if->profile->counters.warp_instructions)};
    }
    return heaviest;
}

// The engine lets the first block take every job from a queue, and makes waiting blocks poll.
// Neither is uneven on a GPU.
static bool are_counts_uneven_anyway(const WhatIf *what_if) {
    return what_if->estimate->bound_ns[BOUND_WAITS] > 0 ||
           (what_if->profile->counters.global_atomic.operations > 0 &&
            (kernel_has_opcode(what_if->kernel, "atom*.add.[su]*") ||
             kernel_has_opcode(what_if->kernel, "atom*.inc.*")));
}

void remedy_balance_work(WhatIf *what_if, const ReelLine *line) {
    if (line_time(line) < what_if->estimate->ns / 20)
        return;
    HeaviestPart heaviest = heaviest_part(what_if);
    double instructions = (double)what_if->profile->counters.warp_instructions;
    double factor = ratio(heaviest.per_warp, ratio(instructions, grid_warps(what_if)));
    if (factor < UNEVEN_FACTOR || are_counts_uneven_anyway(what_if) ||
        address_origin(what_if, line) == ADDRESSES_CHASED)
        return;
    // With even work, the time is that of all the warps that run in one slot, in turn.
    double turns = ratio(grid_warps(what_if), running_warps(what_if));
    what_if_scale_line(what_if, line, BOUNDS_OF_WAITING,
                       fmax(turns / factor, 1.0 / VALUES_PER_THREAD));
    what_if_scale_line(what_if, line, BOUNDS_OF_AN_SM,
                       1 / (1 + heaviest.share * (what_if->estimate->sms_used - 1)));
    what_if->problem = phrase("The work is uneven: some warps run at least %s the instructions of "
                              "the average one, and the launch lasts until they end.",
                              format_times(factor).text);
}
