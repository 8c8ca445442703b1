// Turns the tallies that all blocks added to into the launch's counters and tiles.
#include "tracer/gpu/state.h"

#include <stdlib.h>

typedef struct {
    uint64_t warps, lanes;
} Turnout;

static Tally *sum_copies(const Recording *recording) {
    uint32_t count = recording->rewritten->tally_count;
    const Tally *next = (const void *)(recording->gpu->readback + TALLIES_OFFSET);
    Tally *sums = alloc_zeroed(count, sizeof *sums);
    for (uint32_t copy = 0; copy <= recording->control->copy_mask; copy++) {
        for (Tally *sum = sums; sum < sums + count; sum++, next++) {
            sum->warps += next->warps;
            sum->idle_lanes += next->idle_lanes;
            sum->unneeded += next->unneeded;
            sum->waste += next->waste;
            sum->duplicates += next->duplicates;
            sum->repeats += next->repeats;
            sum->combines += next->combines;
            sum->span = next->span > sum->span ? next->span : sum->span;
        }
    }
    return sums;
}

static Turnout turnout_of(const Tally *tally) {
    return (Turnout){tally->warps, WARP_SIZE * tally->warps - tally->idle_lanes};
}

static Counters cost_of(const Instruction *access, Space space, const Tally *tally,
                        Turnout turnout) {
    Counters counters = {.work = turnout.lanes - tally->repeats};
    uint32_t width = instruction_width(access);
    uint64_t ideal = turnout.warps * width - tally->unneeded;
    bool is_load = access->opcode == OP_LD;
    if (space == SPACE_LOCAL)
        counters = (Counters){.local_requests = turnout.warps};
    else if (space == SPACE_CONSTANT)
        counters = (Counters){.constant_requests = turnout.warps};
    else if (space == SPACE_TEXTURE)
        counters.texture_requests = turnout.warps;
    else if (access->opcode > OP_ST)
        *(space == SPACE_SHARED ? &counters.shared_atomic : &counters.global_atomic) =
            (AtomicCounters){turnout.warps, turnout.lanes, tally->duplicates};
    else if (space == SPACE_SHARED)
        *(is_load ? &counters.shared_load : &counters.shared_store) = (SharedCounters){
            turnout.warps, (tally->groups ? tally->groups : turnout.warps) + tally->waste,
            tally->waste};
    else
        *(is_load ? &counters.global_load : &counters.global_store) =
            (GlobalCounters){turnout.warps, ideal + tally->waste, ideal,
                             (turnout.lanes - tally->duplicates) * width};
    return counters;
}

static void count_access(const Recording *recording, uint32_t at, Space space, const Tally *tally,
                         Turnout turnout) {
    Counters counters = cost_of(&recording->program->instructions.items[at], space, tally, turnout);
    trace_add_counters(recording->trace, at, &counters);
}

static void count_instruction(const Recording *recording, uint32_t at, const Tally *tally,
                              Turnout run) {
    const Instruction *instruction = &recording->program->instructions.items[at];
    Turnout turnout = instruction->guard == PTX_NONE ? run : turnout_of(tally);
    Space space = access_space(instruction);
    Counters counters = {0};
    if (is_traced_access(instruction) && space != SPACE_NONE)
        count_access(recording, at, space, tally, turnout);
    else if (is_traced_access(instruction))
        for (space = SPACE_GLOBAL; space <= SPACE_CONSTANT; space++, tally++)
            count_access(recording, at, space, tally, turnout_of(tally));
    else if (instruction->opcode == OP_BRA && instruction->guard != PTX_NONE)
        counters = (Counters){.branches = run.warps, .divergent_branches = tally->waste};
    else if (instruction->opcode == OP_SHFL)
        counters = (Counters){.shuffles = turnout.warps, .work = turnout.lanes};
    else if (instruction->opcode == OP_BAR)
        counters.barriers = turnout.warps;
    else
        counters.combines = tally->combines;
    trace_add_counters(recording->trace, at, &counters);
}

static void fill_tiles(const Recording *recording) {
    size_t count = 0;
    ReelTile *tiles = trace_tiles(recording->trace, &count);
    const TileTally *tallies = (const void *)(recording->gpu->readback +
                                              recording->workspace_bytes - count * sizeof *tallies);
    uint64_t start = UINT64_MAX;
    for (size_t i = 0; i < count; i++)
        start = ~tallies[i].not_start < start ? ~tallies[i].not_start : start;
    for (size_t i = 0; i < count; i++) {
        const TileTally *tally = &tallies[i];
        const uint64_t *sums = tally->sums;
        uint64_t began = tally->not_start ? ~tally->not_start : start;
        tiles[i] = (ReelTile){tiles[i].first_block,
                              tiles[i].block_count,
                              tiles[i].warp,
                              sums[TILE_WARP_INSTRUCTIONS],
                              sums[TILE_LANE_INSTRUCTIONS],
                              sums[TILE_BRANCHES],
                              sums[TILE_DIVERGENT_BRANCHES],
                              sums[TILE_SECTORS],
                              sums[TILE_BYTES],
                              sums[TILE_WAVEFRONTS],
                              sums[TILE_BANK_CONFLICTS],
                              (uint32_t)tally->multiprocessor - 1,
                              began - start,
                              (tally->end > began ? tally->end : began) - start};
    }
}

void tallies_count(const Recording *recording) {
    Tally *tallies = sum_copies(recording);
    trace_recount(recording->trace, tallies[SPAN_TALLY].span / SPAN_UNIT);
    Turnout run = {0};
    for (uint32_t at = 0; at < recording->program->instructions.count; at++) {
        TallyPlaces places = recording->rewritten->places[at];
        if (places.run) {
            run = turnout_of(&tallies[places.run]);
            trace_add_runs(recording->trace, at, run.warps, run.lanes);
        }
        count_instruction(recording, at, &tallies[places.own], run);
    }
    if (recording->rewritten->guesses_combines && !recording->program->location.in_library)
        reel_note(gpu_reel(recording->gpu),
                  "A kernel passes loaded values through local memory or calls, where the GPU "
                  "engine cannot follow them, so its combines may be too many.");
    fill_tiles(recording);
    free(tallies);
}
