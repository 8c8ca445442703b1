// Calls a function of isa/library.h for each lane, with that lane's arguments and memory.
#include "tracer/cpu/check/undefined.h"
#include "tracer/cpu/diagnose/faults.h"
#include "tracer/cpu/execute/commit.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/execute/heap.h"
#include "tracer/cpu/state/local.h"
#include "tracer/cpu/state/region.h"
#include "tracer/cpu/state/writable.h"

#include <string.h>
#include <unistd.h>

// A block holds back at most about this much output before it is committed.
enum { OUTPUT_BUFFER_BYTES = 64 << 10 };

typedef struct {
    Warp *warp;
    uint32_t pc, lane;
} CallingLane;

static bool access_frame(Warp *warp, uint32_t pc, uint32_t lane, LocalPointer pointer, void *bytes,
                         size_t size, bool writes) {
    LocalExtent extent = {0};
    LocalVerdict verdict = local_check(warp, pc, lane, PTX_LOCAL, pointer, size, &extent);
    if (verdict != LOCAL_VALID)
        return report_local(warp, pc, lane, pointer.address, verdict, extent);
    size_t index = local_index(warp, lane, pointer.address);
    memcpy(writes ? warp->local + index : bytes, writes ? bytes : warp->local + index, size);
    if (writes)
        local_set_flags(warp, index, size, LOCAL_LOADED);
    warp->block->memory_version += writes;
    return true;
}

// Reads or writes at a generic address. Only the bounds are checked.
static bool access_bytes(Warp *warp, uint32_t pc, uint32_t lane, uint64_t address, void *bytes,
                         size_t size, bool writes) {
    uint64_t window = 0;
    PtxSpace space = region_space(PTX_GENERIC, address, &window);
    address -= window;
    if (space == PTX_LOCAL)
        return access_frame(warp, pc, lane, local_pointer_decode(address), bytes, size, writes);
    Region region = region_find(warp, space, address);
    if (!region_holds(&region, address, size) || (writes && !region.is_writable))
        return report_invalid_address(warp, pc, lane, space, address);
    if (region.storage && region.space != SPACE_SHARED && !block_take_turn(warp->block))
        return false;
    if (writes && region.storage && region.space == SPACE_GLOBAL &&
        !launch_may_write(warp->launch, region.storage))
        writable_add(warp->block, region.storage);
    uint64_t offset = address - region.start + region.offset;
    uint8_t *place = region.storage ? region.storage->bytes + offset
                                    : (uint8_t *)warp->launch->config->parameters + offset;
    memcpy(writes ? place : bytes, writes ? bytes : place, size);
    if (writes)
        storage_define(region.storage, offset, size, true);
    warp->block->memory_version += writes;
    warp->block->results.changed_memory |= writes && region.space == SPACE_GLOBAL;
    warp->block->results.is_uncacheable |= region.storage != NULL;
    return true;
}

// Returns the LocalFlags of these bytes, and reports them if they are undefined.
static uint32_t use_local(const CallingLane *caller, uint64_t address, size_t size, ValueUse use) {
    Warp *warp = caller->warp;
    uint32_t flags = 0;
    for (size_t byte = 0; byte < size; byte++)
        flags |= warp->local_flags[local_index(warp, caller->lane, address + byte)];
    if (flags & LOCAL_UNDEFINED)
        report_undefined(warp, caller->pc, caller->lane,
                         undefined_origin(warp, caller->pc, caller->lane, SPACE_LOCAL, address),
                         use);
    return flags;
}

static bool read_bytes(void *context, uint64_t address, void *bytes, size_t size) {
    const CallingLane *caller = context;
    if (!access_bytes(caller->warp, caller->pc, caller->lane, address, bytes, size, false))
        return false;
    uint64_t window = 0;
    if (region_space(PTX_GENERIC, address, &window) == PTX_LOCAL)
        use_local(caller, local_pointer_decode(address - window).address, size, USE_PRINT);
    return true;
}

static bool write_bytes(void *context, uint64_t address, const void *bytes, size_t size) {
    const CallingLane *caller = context;
    return access_bytes(caller->warp, caller->pc, caller->lane, address, (void *)bytes, size, true);
}

static uint64_t allocate(void *context, uint64_t size) {
    Block *block = ((const CallingLane *)context)->warp->block;
    block->results.is_uncacheable = true;
    const Allocation *piece = heap_malloc(block->launch, block->global, size);
    return piece ? piece->address : 0;
}

// The block's mistakes so far may be about this memory, so they are worded while it still exists.
static bool release(void *context, uint64_t address) {
    const CallingLane *caller = context;
    Block *block = caller->warp->block;
    commit_block(block);
    if (!heap_release(block->global, address))
        return report_bad_call(caller->warp, caller->pc, caller->lane, CALL_FREES_NOTHING);
    block->results.changed_memory = true;
    return true;
}

static void output(void *context, int descriptor, const char *bytes, size_t size) {
    Block *block = ((const CallingLane *)context)->warp->block;
    if (descriptor == STDERR_FILENO && block->launch->mutes_assertions)
        return;
    results_print(&block->results, descriptor, bytes, size);
    if (block->results.output.length > OUTPUT_BUFFER_BYTES && block_take_turn(block))
        commit_block(block);
}

static LibraryOutcome call_for_lane(CallingLane *caller) {
    Warp *warp = caller->warp;
    const LaunchState *launch = warp->launch;
    const CallInfo *call = &launch->program->calls.items[launch->code[caller->pc].target];
    uint64_t frame = local_frame(warp, caller->lane);
    uint64_t arguments[MAX_LIBRARY_ARGUMENTS] = {0}, result = 0;
    uint32_t flags = 0;
    for (size_t i = 0; i < call->arguments.count; i++) {
        FrameSlot slot = call->arguments.items[i];
        size_t size = slot.size < sizeof result ? slot.size : sizeof result;
        memcpy(&arguments[i], warp->local + local_index(warp, caller->lane, frame + slot.offset),
               size);
        flags |= use_local(caller, frame + slot.offset, size, USE_ARITHMETIC);
    }
    LibraryCaller lent = {caller,
                          position_in(launch->config->grid, warp->block->index),
                          position_in(launch->config->block, thread_of(warp, caller->lane)),
                          read_bytes,
                          write_bytes,
                          allocate,
                          release,
                          output};
    LibraryOutcome outcome =
        library_call(launch->plan->instructions[caller->pc].library, &lent, arguments, &result);
    if (call->results.count > 0) {
        FrameSlot slot = call->results.items[0];
        size_t index = local_index(warp, caller->lane, frame + slot.offset);
        memcpy(warp->local + index, &result, slot.size < sizeof result ? slot.size : sizeof result);
        local_set_flags(warp, index, slot.size, flags & LOCAL_LOADED);
    }
    return outcome;
}

// Every lane that fails an assertion prints it, as on a GPU.
void call_library(Warp *warp, uint32_t pc, uint32_t mask) {
    bool has_failed = false;
    EACH_LANE(lane, mask) {
        LibraryOutcome outcome = call_for_lane(&(CallingLane){warp, pc, lane});
        if (outcome == LIBRARY_FAULTED) {
            block_stop(warp->block, LAUNCH_FAULTED, STICKY_ILLEGAL_ADDRESS);
            return;
        }
        has_failed |= outcome == LIBRARY_ASSERT_FAILED;
    }
    if (has_failed)
        report_abort(warp, pc, "a failed assertion", STICKY_ASSERT);
}
