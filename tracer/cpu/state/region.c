#include "tracer/cpu/state/region.h"

#include <stdlib.h>
#include <string.h>

// A generic address that strays a little below its window still belongs to it.
static bool in_window(uint64_t address, uint64_t window) {
    return address - window + WINDOW_BYTES < 2 * WINDOW_BYTES;
}

PtxSpace region_space(PtxSpace space, uint64_t address, uint64_t *window) {
    *window = 0;
    if (space != PTX_GENERIC)
        return space;
    static const struct {
        uint64_t window;
        PtxSpace space;
    } windows[] = {
        {SHARED_WINDOW, PTX_SHARED}, {LOCAL_WINDOW, PTX_LOCAL}, {PARAMETER_WINDOW, PTX_PARAM}};
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        if (in_window(address, windows[i].window)) {
            *window = windows[i].window;
            return windows[i].space;
        }
    }
    return PTX_GLOBAL;
}

static Region shared_region(const Warp *warp, uint64_t address) {
    const LaunchState *launch = warp->launch;
    uint64_t slot = address >> SHARED_SLOT_SHIFT;
    if (slot == 0 || slot > launch->program->shared.count)
        return (Region){.space = SPACE_SHARED};
    const SharedVariable *variable = &launch->program->shared.items[slot - 1];
    uint64_t size = variable->is_dynamic ? launch->config->dynamic_shared_bytes : variable->size;
    return (Region){SPACE_SHARED,        variable->address, size,
                    warp->block->shared, variable->offset,  true};
}

Region region_find(const Warp *warp, PtxSpace space, uint64_t address) {
    const LaunchState *launch = warp->launch;
    if (space == PTX_SHARED)
        return shared_region(warp, address);
    if (space == PTX_PARAM)
        return (Region){SPACE_NONE, .size = launch->config->kernel->parameter_bytes};
    const Allocation *allocation = allocations_find(launch->host->allocations, address);
    if (!allocation)
        return (Region){.space = SPACE_GLOBAL};
    bool is_constant = allocation->kind == MEMORY_CONSTANT;
    return (Region){is_constant ? SPACE_CONSTANT : SPACE_GLOBAL,
                    allocation->address,
                    allocation->size,
                    allocation->shadow,
                    0,
                    !is_constant};
}

uint64_t region_local_end(const Warp *warp, uint32_t pc, uint32_t lane, PtxSpace space) {
    const Program *program = warp->launch->program;
    const Routine *routine = &program->routines.items[program->sites.items[pc].routine];
    return warp->registers[REGISTER_FRAME].wide[lane] +
           (space == PTX_FRAME ? routine->frame_bytes : routine->local_end);
}

static uint8_t *widen(uint8_t *bytes, size_t old_stride, size_t stride) {
    uint8_t *wider = alloc_zeroed(WARP_SIZE, stride);
    for (uint32_t lane = 0; bytes && lane < WARP_SIZE; lane++)
        memcpy(wider + lane * stride, bytes + lane * old_stride, old_stride);
    free(bytes);
    return wider;
}

void region_open_frame(Warp *warp, uint32_t mask, uint64_t frame, uint64_t size) {
    if (frame + size > warp->local_stride) {
        size_t stride =
            frame + size > 2 * warp->local_stride ? frame + size : 2 * warp->local_stride;
        warp->local = widen(warp->local, warp->local_stride, stride);
        warp->local_flags = widen(warp->local_flags, warp->local_stride, stride);
        warp->local_stride = stride;
    }
    EACH_LANE(lane, size ? mask : 0) {
        memset(warp->local_flags + region_local_index(warp, lane, frame),
               warp->launch->host->checks ? LOCAL_UNDEFINED : 0, size);
    }
}
