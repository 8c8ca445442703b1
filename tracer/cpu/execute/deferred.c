#include "tracer/cpu/execute/deferred.h"

#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/execute/commit.h"
#include "tracer/cpu/execute/gather.h"
#include "tracer/cpu/state/writable.h"

#include <string.h>

static DeferredAccess *defer_load(const Warp *warp, const DeferredAccess *load, uint8_t *values) {
    Journal *journal = warp->block->journal;
    const LanePattern *pattern = load->pattern;
    if (!launch_may_write(warp->launch, load->storage)) {
        if (lanes_undefined(load->storage, deferred_offset(load), pattern))
            return NULL;
        gather(load->storage->bytes, deferred_offset(load), pattern, values);
        return journal_add(journal, load, false);
    }
    if (!journal_read(journal, warp->launch->code, load, values))
        return NULL;
    DeferredAccess *added = journal_add(journal, load, true);
    memcpy(added->values, values, (size_t)WARP_SIZE * pattern->width);
    return added;
}

DeferredAccess *deferred_add(Warp *warp, const Region *region, const LanePattern *pattern,
                             uint64_t origin, uint8_t *values) {
    const Block *block = warp->block;
    Opcode opcode = warp->launch->code[pattern->pc].opcode;
    DeferredAccess access = {region->storage, region->start,         pattern,
                             origin,          .block = block->index, warp->index};
    if (!warp->launch->plan->instructions[pattern->pc].can_be_deferred ||
        !journal_has_room(block->journal))
        return NULL;
    if (opcode == OP_LD)
        return defer_load(warp, &access, values);
    if (block->has_spun || !launch_may_write(warp->launch, region->storage))
        return NULL;
    DeferredAccess *added = journal_add(block->journal, &access, true);
    memcpy(added->values, values, (size_t)WARP_SIZE * pattern->width);
    if (opcode == OP_ST)
        journal_note_store(block->journal, added);
    else
        added->log_position = (uint32_t)trace_log_position(block->trace);
    return added;
}

static void make_atomic(const LaunchState *launch, DeferredAccess *atomic, const Block *running) {
    uint32_t pc = atomic->pattern->pc;
    uint8_t found[WIDEST_ROW_BYTES], left[WIDEST_ROW_BYTES];
    AtomicRows rows = {
        &launch->code[pc], launch->plan->instructions[pc].atomic, {atomic->values}, found, left};
    atomic->unchanged =
        update(atomic->storage->bytes, deferred_offset(atomic), atomic->pattern, &rows);
    if (running && running->index == atomic->block)
        trace_log_atomic(running->trace, atomic->log_position, left, found);
}

// Returns false, having changed nothing, if the block would have seen or reported something else.
// A write leaves in its values what it overwrote.
static bool make(const LaunchState *launch, DeferredAccess *access, const Block *running) {
    const LanePattern *pattern = access->pattern;
    Opcode opcode = launch->code[pattern->pc].opcode;
    uint64_t offset = deferred_offset(access);
    _Alignas(32) uint8_t old[WIDEST_ROW_BYTES];
    gather(access->storage->bytes, offset, pattern, old);
    if (opcode == OP_LD)
        return rows_agree(pattern, old, access->values) == pattern->mask;
    if (opcode == OP_ST)
        access->unchanged = scatter(access->storage->bytes, offset, pattern, access->values);
    else if (lanes_undefined(access->storage, offset, pattern))
        return false;
    else
        make_atomic(launch, access, running);
    memcpy(access->values, old, (size_t)WARP_SIZE * pattern->width);
    return true;
}

static void undo(const LaunchState *launch, const Journal *journal, size_t count) {
    while (count-- > 0) {
        const DeferredAccess *access = &journal->accesses.items[count];
        if (opcode_has(launch->code[access->pattern->pc].opcode, OPCODE_WRITES))
            scatter(access->storage->bytes, deferred_offset(access), access->pattern,
                    access->values);
    }
}

// The values were written on another core, and the memory is seldom in any cache.
SPECIALIZED void prefetch(const DeferredAccess *access) {
    if (!access->values)
        return;
    const uint8_t *place =
        access->storage->bytes + pattern_address(access->pattern, deferred_offset(access), 0);
    for (size_t byte = 0; byte < CACHE_LINE_BYTES; byte += CACHE_LINE_BYTES / 2) {
        __builtin_prefetch(access->values + byte, 1);
        __builtin_prefetch(place + byte, 1);
    }
}

bool deferred_make(Journal *journal, const LaunchState *launch, GlobalState *global,
                   const Block *running) {
    enum { PREFETCH_DISTANCE = 8 };
    if (journal->is_spoiled || global->must_keep_order)
        return false;
    DeferredAccess *accesses = journal->accesses.items;
    size_t made = 0, count = journal->accesses.count;
    for (; made < count; made++) {
        if (made + PREFETCH_DISTANCE < count)
            prefetch(&accesses[made + PREFETCH_DISTANCE]);
        if (accesses[made].values && !make(launch, &accesses[made], running))
            break;
    }
    if (made < count || !checks_judge_journal(launch, global, journal)) {
        undo(launch, journal, made);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        if (accesses[i].values && launch->code[accesses[i].pattern->pc].opcode == OP_ST)
            lanes_define(accesses[i].storage, deferred_offset(&accesses[i]), accesses[i].pattern);
    return true;
}

void deferred_count(const Journal *journal, const LaunchState *launch, GlobalState *global) {
    LaunchResults *results = global->results;
    checks_note_journal(launch, global, journal);
    for (size_t i = 0; i < journal->accesses.count; i++) {
        const DeferredAccess *access = &journal->accesses.items[i];
        const LanePattern *pattern = access->pattern;
        Opcode opcode = launch->code[pattern->pc].opcode;
        results->changed_memory |=
            opcode_has(opcode, OPCODE_WRITES) && pattern->mask & ~access->unchanged;
        if (opcode != OP_TEX || pattern->space == SPACE_TEXTURE)
            trace_follow_pattern(results->trace, access->block, access->warp, pattern,
                                 access->origin, access->unchanged);
    }
}
