// When a shuffle, vote or __syncwarp happens: once every live lane that its mask names has come.
//
// The lanes may come to different instructions of one kind, as from the two sides of a branch. But
// lanes that skipped a shuffle, and only ran on because it waited for them, do not stand in for it.
#include "tracer/cpu/exchange.h"
#include "tracer/cpu/execute.h"
#include "tracer/cpu/findings.h"
#include "tracer/cpu/paths.h"

static const uint32_t *masks_at(const Warp *warp, uint32_t at) {
    const Instruction *instruction = &warp->run->code[at];
    return warp->rows[instruction->sources[instruction->source_count - 1]].narrow;
}

// A lane that its own mask leaves out goes with the others of that sort.
static void read_members(const Warp *warp, Path path, Meeting *meeting) {
    const uint32_t *masks = masks_at(warp, path.at);
    uint32_t outsiders = 0;
    EACH_LANE(lane, path.mask) {
        meeting->members[lane] = masks[lane] & warp->live;
        outsiders |= lane_bit(lane) & ~masks[lane];
    }
    EACH_LANE(lane, outsiders) {
        meeting->members[lane] = path.mask;
    }
    meeting->outsiders |= outsiders;
    meeting->present |= path.mask;
    meeting->paths.items[meeting->paths.count++] = path;
}

// The lanes of the meeting that have all their members.
static uint32_t satisfied_lanes(const Meeting *meeting) {
    uint32_t satisfied = 0;
    EACH_LANE(lane, meeting->present) {
        satisfied |= meeting->members[lane] & ~meeting->present ? 0 : lane_bit(lane);
    }
    return satisfied;
}

static void check_masks(Warp *warp, const Meeting *meeting, Path path) {
    const uint32_t *masks = masks_at(warp, path.at);
    if (path.mask & meeting->outsiders) {
        uint32_t lane = lanes_first(path.mask & meeting->outsiders);
        finding_mask(warp, path.at, MASK_OMITS_CALLER, lane, lane, masks[lane]);
        return;
    }
    uint32_t checked = meeting->outsiders;
    EACH_LANE(lane, path.mask) {
        uint32_t members = meeting->members[lane];
        EACH_LANE(other, lanes_have(checked, lane) ? 0 : members & ~meeting->outsiders) {
            bool is_absent = !lanes_have(meeting->present, other);
            if (is_absent || meeting->members[other] != members) {
                finding_mask(warp, path.at, is_absent ? MASK_NAMES_ABSENT : MASKS_DIFFER, lane,
                             other, masks[lane]);
                return;
            }
        }
        checked |= members;
    }
}

static void hold(Warp *warp, const Meeting *meeting) {
    for (uint32_t i = 0; i < meeting->paths.count; i++)
        check_masks(warp, meeting, meeting->paths.items[i]);
    exchange(warp, meeting);
    for (uint32_t i = 0; i < meeting->paths.count; i++) {
        Path path = meeting->paths.items[i];
        paths_add(&warp->ready, (Path){path.at + 1, path.mask, path.depth});
    }
}

static void begin_meeting(Meeting *meeting) {
    meeting->paths.count = meeting->present = meeting->outsiders = 0;
}

void collective_arrive(Warp *warp, Path path) {
    Meeting meeting;
    begin_meeting(&meeting);
    read_members(warp, path, &meeting);
    if (satisfied_lanes(&meeting) == path.mask)
        hold(warp, &meeting);
    else
        paths_add(&warp->syncing, path);
}

static bool can_meet(const Warp *warp, Path one, Path other) {
    const Instruction *first = &warp->run->code[one.at], *second = &warp->run->code[other.at];
    return one.at == other.at ||
           (first->opcode == second->opcode && first->mode == second->mode &&
            (first->opcode == OP_WARP_SYNC || !((one.mask | other.mask) & warp->forced)));
}

// Narrows the meeting to these lanes, which wait no longer.
static void take_lanes(Warp *warp, Meeting *meeting, uint32_t lanes) {
    Paths *both[] = {&meeting->paths, &warp->syncing};
    for (size_t which = 0; which < COUNT_OF(both); which++) {
        Paths *paths = both[which];
        uint32_t kept = 0;
        for (uint32_t i = 0; i < paths->count; i++)
            if ((paths->items[i].mask &= paths == &meeting->paths ? lanes : ~lanes))
                paths->items[kept++] = paths->items[i];
        paths->count = kept;
    }
    meeting->present = lanes;
    warp->forced &= warp->syncing.count ? ~lanes : 0;
}

// With `despite_absence`, the one that has waited longest goes ahead, unless it only ran on.
bool collective_complete(Warp *warp, bool despite_absence) {
    const Paths *syncing = &warp->syncing;
    for (uint32_t i = 0; i < syncing->count; i++) {
        Path path = syncing->items[i];
        if (despite_absence && path.mask & warp->forced && i + 1 < syncing->count)
            continue;
        Meeting meeting;
        begin_meeting(&meeting);
        for (uint32_t j = 0; j < syncing->count; j++)
            if (can_meet(warp, path, syncing->items[j]))
                read_members(warp, syncing->items[j], &meeting);
        uint32_t lanes = despite_absence ? meeting.present : satisfied_lanes(&meeting);
        if (lanes) {
            take_lanes(warp, &meeting, lanes);
            hold(warp, &meeting);
            return true;
        }
    }
    return false;
}
