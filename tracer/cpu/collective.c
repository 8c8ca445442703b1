// When a shuffle, vote or __syncwarp happens: once every live lane that its mask names has come.
//
// The lanes may come to different instructions of one kind, as from the two sides of a branch. But
// lanes that skipped a shuffle, and only ran on because it waited for them, do not stand in for it.
#include "tracer/cpu/exchange.h"
#include "tracer/cpu/execute.h"
#include "tracer/cpu/findings.h"
#include "tracer/cpu/splits.h"

static const uint32_t *masks_at(const Warp *warp, uint32_t pc) {
    const Instruction *instruction = &warp->run->code[pc];
    return warp->registers[instruction->sources[instruction->source_count - 1]].narrow;
}

// A lane that its own mask leaves out goes with the others of that sort.
static void read_members(const Warp *warp, WarpSplit split, Collective *collective) {
    const uint32_t *masks = masks_at(warp, split.pc);
    uint32_t outsiders = 0;
    EACH_LANE(lane, split.mask) {
        collective->members[lane] = masks[lane] & warp->live;
        outsiders |= lane_bit(lane) & ~masks[lane];
    }
    EACH_LANE(lane, outsiders) {
        collective->members[lane] = split.mask;
    }
    collective->outsiders |= outsiders;
    collective->present |= split.mask;
    collective->splits.items[collective->splits.count++] = split;
}

// The lanes of the meeting that have all their members.
static uint32_t satisfied_lanes(const Collective *collective) {
    uint32_t satisfied = 0;
    EACH_LANE(lane, collective->present) {
        satisfied |= collective->members[lane] & ~collective->present ? 0 : lane_bit(lane);
    }
    return satisfied;
}

static void check_masks(Warp *warp, const Collective *collective, WarpSplit split) {
    const uint32_t *masks = masks_at(warp, split.pc);
    if (split.mask & collective->outsiders) {
        uint32_t lane = lanes_first(split.mask & collective->outsiders);
        finding_mask(warp, split.pc, MASK_OMITS_CALLER, lane, lane, masks[lane]);
        return;
    }
    uint32_t checked = collective->outsiders;
    EACH_LANE(lane, split.mask) {
        uint32_t members = collective->members[lane];
        EACH_LANE(other, lanes_have(checked, lane) ? 0 : members & ~collective->outsiders) {
            bool is_absent = !lanes_have(collective->present, other);
            if (is_absent || collective->members[other] != members) {
                finding_mask(warp, split.pc, is_absent ? MASK_NAMES_ABSENT : MASKS_DIFFER, lane,
                             other, masks[lane]);
                return;
            }
        }
        checked |= members;
    }
}

static void hold(Warp *warp, const Collective *collective) {
    for (uint32_t i = 0; i < collective->splits.count; i++)
        check_masks(warp, collective, collective->splits.items[i]);
    exchange(warp, collective);
    for (uint32_t i = 0; i < collective->splits.count; i++) {
        WarpSplit split = collective->splits.items[i];
        splits_add(&warp->ready, (WarpSplit){split.pc + 1, split.mask, split.depth});
    }
}

static void begin_collective(Collective *collective) {
    collective->splits.count = collective->present = collective->outsiders = 0;
}

void collective_arrive(Warp *warp, WarpSplit split) {
    Collective collective;
    begin_collective(&collective);
    read_members(warp, split, &collective);
    if (satisfied_lanes(&collective) == split.mask)
        hold(warp, &collective);
    else
        splits_add(&warp->syncing, split);
}

static bool can_meet(const Warp *warp, WarpSplit one, WarpSplit other) {
    const Instruction *first = &warp->run->code[one.pc], *second = &warp->run->code[other.pc];
    return one.pc == other.pc ||
           (first->opcode == second->opcode && first->mode == second->mode &&
            (first->opcode == OP_WARP_SYNC || !((one.mask | other.mask) & warp->forced)));
}

// Narrows the meeting to these lanes, which wait no longer.
static void take_lanes(Warp *warp, Collective *collective, uint32_t lanes) {
    SplitList *both[] = {&collective->splits, &warp->syncing};
    for (size_t which = 0; which < COUNT_OF(both); which++) {
        SplitList *splits = both[which];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < splits->count; i++)
            if ((splits->items[i].mask &= splits == &collective->splits ? lanes : ~lanes))
                splits->items[kept++] = splits->items[i];
        splits->count = kept;
    }
    collective->present = lanes;
    warp->forced &= warp->syncing.count ? ~lanes : 0;
}

// With `despite_absence`, the one that has waited longest goes ahead, unless it only ran on.
bool collective_complete(Warp *warp, bool despite_absence) {
    const SplitList *syncing = &warp->syncing;
    for (uint32_t i = 0; i < syncing->count; i++) {
        WarpSplit split = syncing->items[i];
        if (despite_absence && split.mask & warp->forced && i + 1 < syncing->count)
            continue;
        Collective collective;
        begin_collective(&collective);
        for (uint32_t j = 0; j < syncing->count; j++)
            if (can_meet(warp, split, syncing->items[j]))
                read_members(warp, syncing->items[j], &collective);
        uint32_t lanes = despite_absence ? collective.present : satisfied_lanes(&collective);
        if (lanes) {
            take_lanes(warp, &collective, lanes);
            hold(warp, &collective);
            return true;
        }
    }
    return false;
}
