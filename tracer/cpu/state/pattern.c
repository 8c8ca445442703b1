#include "tracer/cpu/state/pattern.h"

#include <stdlib.h>
#include <string.h>

// Addresses that come from data seldom repeat, and would fill any table.
enum { MOST_OF_ONE_INSTRUCTION = 128, MOST_PATTERNS = 4096 };

PatternTable patterns_new(size_t instruction_count) {
    return (PatternTable){.sites = alloc_zeroed(instruction_count, sizeof(PatternSite))};
}

void patterns_free(PatternTable *table) {
    for (size_t i = 0; i < table->kept.count; i++)
        free(table->kept.items[i]);
    free((void *)table->kept.items);
    map_free(&table->by_hash);
    free(table->sites);
}

SPECIALIZED uint64_t hash_of(const LaneAddresses *lanes, const int32_t *offsets) {
    uint32_t sum = 0;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        sum += (uint32_t)offsets[lane] * ((2 * lane + 1) * (2 * lane + 1) * 0x9e3779b1U);
    return (uint64_t)(lanes->mask + (lanes->pc * SPACE_COUNT + lanes->space) * 0x85ebca6bU) << 32 |
           sum;
}

SPECIALIZED void describe(LanePattern *pattern, const LaneAddresses *lanes) {
    const int32_t *offsets = pattern->offsets;
    uint32_t mask = lanes->mask, width = lanes->width, jumps = 0;
    int32_t low = offsets[0], high = offsets[0], bits = 0, before[WARP_SIZE + 1] = {0};
    memcpy(before + 1, offsets, sizeof pattern->offsets);
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t step = (uint32_t)offsets[lane] - (uint32_t)before[lane];
        low = offsets[lane] < low ? offsets[lane] : low;
        high = offsets[lane] > high ? offsets[lane] : high;
        bits |= offsets[lane];
        jumps |= LANE_BITS[lane] & (0U - ((step != 0) & (step != width)));
    }
    pattern->mask = mask;
    pattern->pc = lanes->pc;
    pattern->width = width;
    pattern->space = lanes->space;
    pattern->low = low;
    pattern->high = high + (int32_t)width;
    pattern->run_starts = mask & (jumps | ~(mask << 1));
    pattern->run_ends = mask & (pattern->run_starts >> 1 | ~(mask >> 1));
    pattern->is_aligned = !((uint32_t)bits & (width - 1));
    pattern->is_consecutive = mask == ALL_LANES && pattern->run_starts == 1 &&
                              (uint32_t)(high - low) == (WARP_SIZE - 1) * width;
    pattern->consecutive_groups = pattern->uniform_groups = 0;
    for (uint32_t group = 0; group < LANE_GROUPS; group++) {
        uint32_t first = group * GROUP_LANES, all = lanes_below(GROUP_LANES);
        uint32_t reach = (uint32_t)offsets[first + GROUP_LANES - 1] - (uint32_t)offsets[first];
        bool is_run = (mask >> first & all) == all && !(jumps >> first & all & ~1U);
        pattern->consecutive_groups |=
            (uint8_t)((is_run && reach == (GROUP_LANES - 1) * width) << group);
        pattern->uniform_groups |= (uint8_t)((is_run && reach == 0) << group);
    }
    pattern->is_kept = pattern->ascends = false;
}

static LanePattern *visit(PatternSite *site, KeptPattern *kept) {
    if (site->last)
        ((KeptPattern *)site->last)->next = &kept->lanes;
    return site->last = &kept->lanes;
}

static LanePattern *keep(PatternTable *table, PatternSite *site, uint64_t hash) {
    KeptPattern *kept = alloc_zeroed(1, sizeof *kept);
    kept->lanes = table->passing;
    kept->lanes.is_kept = kept->lanes.ascends = true;
    int64_t previous = INT64_MIN;
    EACH_LANE(lane, kept->lanes.mask) {
        kept->lanes.ascends &= kept->lanes.offsets[lane] > previous;
        previous = kept->lanes.offsets[lane];
    }
    *LIST_ADD(table->kept) = kept;
    *map_insert(&table->by_hash, hash) = table->kept.count;
    site->count++;
    return visit(site, kept);
}

VECTORIZED LanePattern *patterns_search(PatternTable *table, const LaneAddresses *lanes) {
    const int32_t *offsets = table->passing.offsets;
    PatternSite *site = &table->sites[lanes->pc];
    LanePattern *likely = site->last ? ((KeptPattern *)site->last)->next : NULL;
    if (likely && pattern_matches(likely, lanes, offsets))
        return site->last = likely;
    uint64_t hash = hash_of(lanes, offsets);
    const uint64_t *known = map_find(&table->by_hash, hash);
    if (known && table->kept.items[*known - 1]->lanes.pc == lanes->pc &&
        pattern_matches(&table->kept.items[*known - 1]->lanes, lanes, offsets))
        return visit(site, table->kept.items[*known - 1]);
    describe(&table->passing, lanes);
    bool has_room = site->count < MOST_OF_ONE_INSTRUCTION && table->kept.count < MOST_PATTERNS;
    return has_room && !known ? keep(table, site, hash) : &table->passing;
}
