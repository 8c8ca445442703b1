// The memory of malloc and new in kernels. Each piece is an allocation, checked like any other.
#include "tracer/cpu/execute.h"
#include "tracer/cpu/shadow_memory.h"

uint64_t heap_allocate(LaunchState *run, uint64_t size, const char *name) {
    Cpu *cpu = run->cpu;
    run->is_unrepeatable = true;
    if (size > LIMIT_HEAP_BYTES || cpu->heap_bytes + size + HEAP_PIECE_BYTES > LIMIT_HEAP_BYTES)
        return 0;
    Allocation allocation = {.size = size,
                             .kind = MEMORY_DEVICE,
                             .device = run->launch->device,
                             .allocated_by = REEL_NONE,
                             .is_engines = true};
    if (!cpu->engine.allocate(&cpu->engine, &allocation))
        return 0;
    allocation.symbol = alloc_string(name);
    cpu->heap_bytes += size + HEAP_PIECE_BYTES;
    return allocations_add(cpu->host.allocations, allocation)->address;
}

bool heap_release(LaunchState *run, uint64_t address) {
    Cpu *cpu = run->cpu;
    Allocation *allocation = allocations_near(cpu->host.allocations, address);
    if (!allocation || allocation->freed || allocation->address != address ||
        !allocation->is_engines)
        return false;
    race_cells_close(run, allocation->shadow);
    cpu->engine.release(&cpu->engine, allocation);
    allocations_retire(cpu->host.allocations, allocation, REEL_NONE);
    return true;
}
