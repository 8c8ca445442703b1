#include "tracer/cpu/state/region.h"

Region region_find(const Warp *warp, PtxSpace space, uint64_t address) {
    const LaunchState *launch = warp->launch;
    if (space == PTX_SHARED)
        return region_of_shared(warp, address);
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
