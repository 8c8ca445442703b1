#include "tracer/cpu/state/writable.h"

#include "tracer/ptx/value_graph.h"

#include <stdlib.h>
#include <string.h>

// In a smaller launch the search would cost more than it saves.
enum { FEWEST_THREADS = 2048, MOST_ORIGINS = 64 };

typedef struct {
    LIST(PointerSeed) seeds;
    Storage *storages[MOST_ORIGINS]; // by origin
    uint8_t count;
} Pointers;

static void add_pointer(Pointers *pointers, const LaunchState *launch, uint32_t reg,
                        uint64_t value) {
    const Allocation *allocation = allocations_near(launch->host->allocations, value);
    if (!allocation || allocation->freed)
        return;
    uint8_t origin = 0;
    while (origin < pointers->count && pointers->storages[origin] != allocation->shadow)
        origin++;
    if (origin == MOST_ORIGINS)
        return;
    pointers->storages[origin] = allocation->shadow;
    storage_survey(allocation->shadow);
    pointers->count = (uint8_t)(pointers->count + (origin == pointers->count));
    *LIST_ADD(pointers->seeds) = (PointerSeed){reg, origin};
}

// A register that something else writes too is no seed.
static void find_pointers(Pointers *pointers, const LaunchState *launch) {
    const Program *program = launch->program;
    uint32_t *writers = alloc_zeroed(program->registers.count, sizeof *writers);
    for (size_t pc = 0; pc < program->instructions.count; pc++)
        for (uint32_t i = 0; i < launch->code[pc].destination_count; i++)
            writers[launch->code[pc].destinations[i]]++;
    for (uint32_t reg = 0; reg < program->registers.count; reg++)
        if (program->registers.items[reg].kind == REGISTER_CONSTANT)
            add_pointer(pointers, launch, reg, program->registers.items[reg].value);
    for (uint32_t pc = 0; pc < program->instructions.count; pc++) {
        const Instruction *load = &launch->code[pc];
        uint64_t offset = 0, value = 0;
        if (!loads_parameter(program, pc, &offset) || type_size(load->type) != sizeof value)
            continue;
        for (uint32_t i = 0; i < load->vector; i++) {
            memcpy(&value, launch->config->parameters + offset + i * sizeof value, sizeof value);
            if (writers[load->destinations[i]] == 1)
                add_pointer(pointers, launch, load->destinations[i], value);
        }
    }
    free(writers);
}

void writable_find(LaunchState *launch) {
    const Plan *plan = launch->plan;
    launch->writes_anywhere =
        dim3_volume(launch->config->grid) * launch->thread_count < FEWEST_THREADS ||
        plan->uses_heap || launch->config->cooperative;
    if (launch->writes_anywhere)
        return;
    Pointers pointers = {0};
    find_pointers(&pointers, launch);
    uint8_t *origins = pointer_origins(launch->program, pointers.seeds.items, pointers.seeds.count);
    for (size_t i = 0; i < plan->accesses.count; i++) {
        uint32_t pc = plan->accesses.items[i];
        const Instruction *access = &launch->code[pc];
        if (!opcode_has(access->opcode, OPCODE_WRITES) || access->space == PTX_SHARED)
            continue;
        if (origins[pc] == ORIGIN_NONE)
            launch->writes_anywhere = true;
        else
            pointers.storages[origins[pc]]->written_by = launch->number;
    }
    free(origins);
    free(pointers.seeds.items);
}

void writable_add(Block *block, Storage *storage) {
    // Blocks that run ahead read this storage as if nothing could write it.
    if (block->job)
        block->job->stop_others(block->job);
    storage->written_by = block->launch->number;
    block->global->must_keep_order = true;
    if (block->launch->host->checks)
        results_cut_short(
            &block->results,
            alloc_string("A kernel wrote to one array through a pointer to another, as when an "
                         "index is far too large. Its earlier reads of that array were not checked "
                         "for races."));
}
