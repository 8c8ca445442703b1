// Turns the counter slots that all blocks added to into the launch's counters and tiles.
#include "tracer/gpu/state.h"

#include <stdlib.h>

typedef struct {
    uint64_t warps, lanes;
} ActiveCounts;

static ProbeCounters *sum_copies(const GpuRecording *recording) {
    uint32_t count = recording->rewritten->slot_count;
    const ProbeCounters *next = (const void *)(recording->gpu->readback + COUNTERS_OFFSET);
    ProbeCounters *sums = alloc_zeroed(count, sizeof *sums);
    for (uint32_t copy = 0; copy <= recording->header->copy_mask; copy++) {
        for (ProbeCounters *sum = sums; sum < sums + count; sum++, next++) {
            sum->warps += next->warps;
            sum->idle_lanes += next->idle_lanes;
            sum->unneeded += next->unneeded;
            sum->waste += next->waste;
            sum->duplicates += next->duplicates;
            sum->spinning_lanes += next->spinning_lanes;
            sum->combines += next->combines;
            sum->span = next->span > sum->span ? next->span : sum->span;
        }
    }
    return sums;
}

static ActiveCounts active_counts(const ProbeCounters *slot) {
    return (ActiveCounts){slot->warps, WARP_SIZE * slot->warps - slot->idle_lanes};
}

static Counters cost_of(const Instruction *access, Space space, const ProbeCounters *slot,
                        ActiveCounts active) {
    Counters counters = {.work = active.lanes - slot->spinning_lanes};
    uint32_t width = instruction_width(access);
    uint64_t ideal = active.warps * width - slot->unneeded;
    bool is_load = access->opcode == OP_LD;
    if (space == SPACE_LOCAL)
        counters = (Counters){.local_requests = active.warps};
    else if (space == SPACE_CONSTANT)
        counters = (Counters){.constant_requests = active.warps};
    else if (space == SPACE_TEXTURE)
        counters.texture_requests = active.warps;
    else if (opcode_has(access->opcode, OPCODE_ATOMIC))
        *(space == SPACE_SHARED ? &counters.shared_atomic : &counters.global_atomic) =
            (AtomicCounters){active.warps, active.lanes, slot->duplicates};
    else if (space == SPACE_SHARED)
        *(is_load ? &counters.shared_load : &counters.shared_store) = (SharedCounters){
            active.warps, (slot->groups ? slot->groups : active.warps) + slot->waste, slot->waste};
    else
        *(is_load ? &counters.global_load : &counters.global_store) = (GlobalCounters){
            active.warps, ideal + slot->waste, ideal, (active.lanes - slot->duplicates) * width};
    return counters;
}

static void count_access(const GpuRecording *recording, uint32_t pc, Space space,
                         const ProbeCounters *slot, ActiveCounts active) {
    Counters counters = cost_of(&recording->program->instructions.items[pc], space, slot, active);
    trace_add_counters(recording->trace, pc, &counters);
}

static void count_instruction(const GpuRecording *recording, uint32_t pc, const ProbeCounters *slot,
                              ActiveCounts basic_block) {
    const Instruction *instruction = &recording->program->instructions.items[pc];
    ActiveCounts active = instruction->guard == PTX_NONE ? basic_block : active_counts(slot);
    Space space = access_space(instruction);
    Counters counters = {0};
    if (is_traced_access(instruction) && space != SPACE_NONE)
        count_access(recording, pc, space, slot, active);
    else if (is_traced_access(instruction))
        for (size_t i = 0; i < COUNT_OF(GENERIC_SPACES); i++)
            count_access(recording, pc, GENERIC_SPACES[i], &slot[i], active_counts(&slot[i]));
    else if (instruction->opcode == OP_BRA && instruction->guard != PTX_NONE)
        counters = (Counters){.branches = basic_block.warps, .divergent_branches = slot->waste};
    else if (instruction->opcode == OP_SHFL)
        counters = (Counters){.shuffles = active.warps, .work = active.lanes};
    else if (instruction->opcode == OP_BAR)
        counters.barriers = active.warps;
    else
        counters.combines = slot->combines;
    trace_add_counters(recording->trace, pc, &counters);
}

static void fill_tiles(const GpuRecording *recording) {
    size_t count = 0;
    ReelTile *tiles = trace_tiles(recording->trace, &count);
    const TileCounters *slots = (const void *)(recording->gpu->readback +
                                               recording->workspace_bytes - count * sizeof *slots);
    uint64_t start = UINT64_MAX;
    for (size_t i = 0; i < count; i++)
        start = ~slots[i].not_start < start ? ~slots[i].not_start : start;
    for (size_t i = 0; i < count; i++) {
        const TileCounters *slot = &slots[i];
        const uint64_t *sums = slot->sums;
        uint64_t began = slot->not_start ? ~slot->not_start : start;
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
                              (uint32_t)slot->multiprocessor - 1,
                              began - start,
                              .end_ns = (slot->end > began ? slot->end : began) - start};
    }
}

void counters_collect(const GpuRecording *recording) {
    ProbeCounters *slots = sum_copies(recording);
    trace_recount(recording->trace, slots[SPAN_SLOT].span / SPAN_UNIT);
    ActiveCounts basic_block = {0};
    for (uint32_t pc = 0; pc < recording->program->instructions.count; pc++) {
        CounterSlots counter_slots = recording->rewritten->counter_slots[pc];
        if (counter_slots.basic_block) {
            basic_block = active_counts(&slots[counter_slots.basic_block]);
            trace_add_basic_blocks(recording->trace, pc, basic_block.warps, basic_block.lanes);
        }
        count_instruction(recording, pc, &slots[counter_slots.own], basic_block);
    }
    if (recording->rewritten->guesses_combines && !recording->program->location.in_library)
        reel_note(gpu_reel(recording->gpu),
                  "A kernel passes loaded values through local memory or calls, where the GPU "
                  "engine cannot follow them, so its combines may be too many.");
    fill_tiles(recording);
    free(slots);
}
