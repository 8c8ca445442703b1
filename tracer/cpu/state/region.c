#include "tracer/cpu/state/region.h"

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
