#include "tracer/cpu/cpu.h"

#include "tracer/cpu/audit.h"
#include "tracer/cpu/execute.h"
#include "tracer/cpu/findings.h"
#include "tracer/cpu/launch_cache.h"
#include "tracer/cpu/races.h"
#include "tracer/cpu/shadow_memory.h"

#include <stdlib.h>
#include <string.h>

enum { WORKSPACE_BYTES = 64 };
// The simulated clock: a launch takes this long, and a multiprocessor runs so many warp
// instructions.
enum { LAUNCH_NS = 3000, INSTRUCTIONS_PER_NS = 2 };

static bool allocate(Engine *engine, Allocation *allocation) {
    const EngineHost *host = &((Cpu *)engine)->host;
    if (!allocation->address)
        allocation->address =
            allocations_reserve(host->allocations, allocation->kind, allocation->size);
    Storage *storage =
        allocation->address ? storage_new(allocation->size, allocation->bytes, host->checks) : NULL;
    allocation->shadow = storage;
    allocation->bytes = storage ? storage->bytes : allocation->bytes;
    return storage != NULL;
}

static void release(Engine *engine, Allocation *allocation) {
    repeats_forget((Cpu *)engine);
    if (allocation->is_engines)
        ((Cpu *)engine)->heap_bytes -= allocation->size + HEAP_PIECE_BYTES;
    storage_free(allocation->shadow);
    allocation->shadow = NULL;
}

static void write_bytes(Engine *engine, Allocation *to, uint64_t offset, const void *bytes,
                        size_t size) {
    repeats_forget((Cpu *)engine);
    memmove(to->bytes + offset, bytes, size);
    storage_define(to->shadow, offset, size, true);
}

static void read_bytes(Engine *engine, const Allocation *from, uint64_t offset, void *bytes,
                       size_t size) {
    (void)engine;
    memmove(bytes, from->bytes + offset, size);
}

static void fill(Engine *engine, Allocation *to, uint64_t offset, uint8_t byte, size_t size) {
    repeats_forget((Cpu *)engine);
    memset(to->bytes + offset, byte, size);
    storage_define(to->shadow, offset, size, true);
}

static void copy(Engine *engine, Allocation *to, uint64_t to_offset, const Allocation *from,
                 uint64_t from_offset, size_t size) {
    repeats_forget((Cpu *)engine);
    storage_copy(to->shadow, to_offset, from->shadow, from_offset, size);
}

// A plan holds the addresses of variables. Loading a module again moves them, so they are in the
// key.
static Plan *plan_for(Cpu *cpu, const Launch *launch, Error *error) {
    uint64_t key = hash_word((uintptr_t)launch->kernel, launch->module_count);
    for (size_t i = 0; i < launch->module_count; i++) {
        const PtxModule *module = launch->modules[i];
        key = hash_word(key, module->number);
        for (size_t j = 0; j < module->variables.count; j++)
            key = hash_word(key, module->variables.items[j].address);
    }
    const uint64_t *known = map_find(&cpu->plans_by_kernel, key);
    if (known)
        return cpu->plans.items[*known];
    Plan *plan = plan_new(launch->modules, launch->module_count, launch->kernel, error);
    if (plan) {
        *map_insert(&cpu->plans_by_kernel, key) = cpu->plans.count;
        *LIST_ADD(cpu->plans) = plan;
    }
    return plan;
}

static uint64_t shared_bytes(const Program *program, const Launch *launch) {
    for (size_t i = 0; i < program->shared.count; i++)
        if (program->shared.items[i].is_dynamic)
            return program->shared.items[i].offset + launch->dynamic_shared_bytes;
    return program->static_shared_bytes;
}

static LaunchState run_new(Cpu *cpu, const Launch *launch, Plan *plan) {
    const Program *program = plan->program;
    LaunchState run = {cpu, launch, plan, program, .code = program->instructions.items};
    run.thread_count = (uint32_t)dim3_volume(launch->block);
    run.warp_count = (run.thread_count + WARP_SIZE - 1) / WARP_SIZE;
    run.shared_bytes = shared_bytes(program, launch);
    run.checks = cpu->host.checks;
    // Thrust's and CUB's own kernels race on purpose, and a student cannot change them.
    run.checks_races = run.checks && !program->location.in_library;
    if (launch->cooperative)
        run.workspace = heap_allocate(&run, WORKSPACE_BYTES, "(grid barrier)");
    if (run.workspace)
        fill(&cpu->engine, allocations_find(cpu->host.allocations, run.workspace), 0, 0,
             WORKSPACE_BYTES);
    return run;
}

static LaunchResult launch_kernel(Engine *engine, const Launch *launch, Error *error) {
    Cpu *cpu = (Cpu *)engine;
    Plan *plan = plan_for(cpu, launch, error);
    if (!plan)
        return (LaunchResult){LAUNCH_UNSUPPORTED, .index = REEL_NONE};
    LaunchResult result;
    if (repeats_recall(cpu, plan, launch, &result))
        return result;
    LaunchState run = run_new(cpu, launch, plan);
    run.trace = trace_launch_begin(&cpu->host, launch, run.program);
    races_begin(&run);
    scheduler_run(&run);
    if (run.workspace)
        heap_release(&run, run.workspace);
    races_end(&run);
    findings_deliver(&run);
    audit_launch_end(&run);
    free(run.carried.items);
    map_free(&run.carried_by_place);
    uint64_t blocks = dim3_volume(launch->grid);
    uint64_t multiprocessors = blocks < LIMIT_MULTIPROCESSORS ? blocks : LIMIT_MULTIPROCESSORS;
    result = (LaunchResult){run.outcome, run.sticky, trace_launch_end(run.trace, run.outcome, 0),
                            LAUNCH_NS + run.instructions / multiprocessors / INSTRUCTIONS_PER_NS};
    repeats_remember(&run, result);
    return result;
}

static void destroy(Engine *engine) {
    Cpu *cpu = (Cpu *)engine;
    for (size_t i = 0; i < cpu->plans.count; i++)
        plan_free(cpu->plans.items[i]);
    race_cells_free(cpu);
    repeats_forget(cpu);
    free(cpu->idle_launches.items);
    free((void *)cpu->plans.items);
    map_free(&cpu->plans_by_kernel);
    free(cpu);
}

Engine *cpu_engine_new(EngineHost host) {
    Cpu *cpu = alloc_zeroed(1, sizeof *cpu);
    cpu->engine = (Engine){.allocate = allocate,
                           .release = release,
                           .write = write_bytes,
                           .read = read_bytes,
                           .fill = fill,
                           .copy = copy,
                           .launch = launch_kernel,
                           .destroy = destroy};
    cpu->host = host;
    return &cpu->engine;
}
