// Lends a lane's arguments and memory to a function of library.h.
#include "tracer/cpu/execute.h"
#include "tracer/cpu/findings.h"
#include "tracer/cpu/region.h"

#include <string.h>

typedef struct {
    Warp *warp;
    uint32_t pc, lane;
} Caller;

// Gives the LocalFlags of these bytes, and reports them if they are undefined.
static uint32_t use_local(const Caller *caller, uint64_t address, size_t size, Use use) {
    Warp *warp = caller->warp;
    uint32_t flags = 0;
    for (size_t byte = 0; byte < size; byte++)
        flags |= warp->local_flags[region_local_index(warp, caller->lane, address + byte)];
    if (flags & LOCAL_UNDEFINED)
        finding_undefined(warp, caller->pc, caller->lane,
                          undefined_origin(warp, caller->pc, caller->lane, SPACE_LOCAL, address),
                          use);
    return flags;
}

static bool read_bytes(void *context, uint64_t address, void *bytes, size_t size) {
    const Caller *caller = context;
    if (!access_bytes(caller->warp, caller->pc, caller->lane, address, bytes, size, false))
        return false;
    uint64_t window = 0;
    if (region_space(PTX_GENERIC, address, &window) == PTX_LOCAL)
        use_local(caller, address - window, size, USE_PRINT);
    return true;
}

static bool write_bytes(void *context, uint64_t address, const void *bytes, size_t size) {
    const Caller *caller = context;
    return access_bytes(caller->warp, caller->pc, caller->lane, address, (void *)bytes, size, true);
}

static uint64_t allocate(void *context, uint64_t size) {
    const Caller *caller = context;
    return heap_allocate(caller->warp->run, size, "(memory from malloc)");
}

static bool release(void *context, uint64_t address) {
    const Caller *caller = context;
    return heap_release(caller->warp->run, address) ||
           finding_bad_call(caller->warp, caller->pc, caller->lane, CALL_FREES_NOTHING);
}

static void output(void *context, int descriptor, const char *bytes, size_t size) {
    LaunchState *run = ((const Caller *)context)->warp->run;
    run->is_unrepeatable = true;
    run->cpu->host.output(run->cpu->host.context, descriptor, bytes, size);
}

static LibraryOutcome call_for_lane(Caller *caller) {
    Warp *warp = caller->warp;
    const LaunchState *run = warp->run;
    const CallInfo *call = &run->program->calls.items[run->code[caller->pc].target];
    uint64_t frame = warp->registers[REGISTER_FRAME].wide[caller->lane];
    uint64_t arguments[MAX_LIBRARY_ARGUMENTS] = {0}, result = 0;
    uint32_t flags = 0;
    for (size_t i = 0; i < call->arguments.count; i++) {
        FrameSlot slot = call->arguments.items[i];
        size_t size = slot.size < sizeof result ? slot.size : sizeof result;
        memcpy(&arguments[i],
               warp->local + region_local_index(warp, caller->lane, frame + slot.offset), size);
        flags |= use_local(caller, frame + slot.offset, size, USE_ARITHMETIC);
    }
    LibraryCaller lent = {caller,
                          position_in(run->launch->grid, warp->block->index),
                          position_in(run->launch->block, thread_of(warp, caller->lane)),
                          read_bytes,
                          write_bytes,
                          allocate,
                          release,
                          output};
    LibraryOutcome outcome =
        library_call(run->plan->prepared[caller->pc].library, &lent, arguments, &result);
    if (call->results.count > 0) {
        FrameSlot slot = call->results.items[0];
        size_t index = region_local_index(warp, caller->lane, frame + slot.offset);
        memcpy(warp->local + index, &result, slot.size < sizeof result ? slot.size : sizeof result);
        memset(warp->local_flags + index, (int)(flags & LOCAL_LOADED), slot.size);
    }
    return outcome;
}

// Every lane that fails an assertion prints it, as on a GPU.
bool call_library(Warp *warp, uint32_t pc, uint32_t mask) {
    bool has_failed = false;
    EACH_LANE(lane, mask) {
        LibraryOutcome outcome = call_for_lane(&(Caller){warp, pc, lane});
        if (outcome == LIBRARY_FAULTED)
            return run_stop(warp->run, LAUNCH_FAULTED, STICKY_ILLEGAL_ADDRESS);
        has_failed |= outcome == LIBRARY_ASSERT_FAILED;
    }
    return !has_failed || finding_note_stop(warp, pc, "a failed assertion", STICKY_ASSERT);
}
