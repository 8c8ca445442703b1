// The CPU engine as the device sees it: memory, and a launch from its plan to its result.
#include "tracer/cpu/cpu.h"

#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/check/footprint.h"
#include "tracer/cpu/execute/grading.h"
#include "tracer/cpu/execute/heap.h"
#include "tracer/cpu/execute/steps.h"
#include "tracer/cpu/incomplete.h"
#include "tracer/cpu/launch_cache.h"
#include "tracer/cpu/sampling.h"
#include "tracer/cpu/state/local.h"
#include "tracer/cpu/state/writable.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { GRID_BARRIER_BYTES = 64 };

typedef struct {
    Engine engine;
    EngineHost host;
    GlobalState global;
    LIST(Plan *) plans;
    Map plans_by_kernel;
    Map known_causes;
    LaunchCache cache;
    uint64_t launches_run;
    Footprint footprint; // of the last launch that ran
    IncompleteData incomplete;
} CpuEngine;

static bool is_inside(const Allocation *allocation, uint64_t offset, size_t size) {
    return !allocation->freed && size <= allocation->size && offset <= allocation->size - size;
}

static bool allocate(Engine *engine, Allocation *allocation) {
    CpuEngine *cpu = (CpuEngine *)engine;
    return allocation_open(&cpu->global, allocation, cpu->host.checks);
}

static void release(Engine *engine, Allocation *allocation) {
    CpuEngine *cpu = (CpuEngine *)engine;
    launch_cache_invalidate(&cpu->cache, allocation);
    allocation_close(&cpu->global, allocation);
}

static void write_bytes(Engine *engine, Allocation *to, uint64_t offset, const void *bytes,
                        size_t size) {
    assert(is_inside(to, offset, size));
    launch_cache_invalidate(&((CpuEngine *)engine)->cache, to);
    incomplete_write(&((CpuEngine *)engine)->incomplete, to, offset, size);
    memmove(to->bytes + offset, bytes, size);
    storage_define(to->shadow, offset, size, true);
}

static void read_bytes(Engine *engine, const Allocation *from, uint64_t offset, void *bytes,
                       size_t size) {
    assert(is_inside(from, offset, size));
    incomplete_read(&((CpuEngine *)engine)->incomplete, from, offset, size);
    memmove(bytes, from->bytes + offset, size);
}

static void set_bytes(Engine *engine, Allocation *to, uint64_t offset, uint8_t byte, size_t size) {
    assert(is_inside(to, offset, size));
    launch_cache_invalidate(&((CpuEngine *)engine)->cache, to);
    incomplete_set(&((CpuEngine *)engine)->incomplete, to, offset, size);
    memset(to->bytes + offset, byte, size);
    storage_define(to->shadow, offset, size, true);
}

static void copy(Engine *engine, Allocation *to, uint64_t to_offset, const Allocation *from,
                 uint64_t from_offset, size_t size) {
    assert(is_inside(to, to_offset, size) && is_inside(from, from_offset, size));
    launch_cache_invalidate(&((CpuEngine *)engine)->cache, to);
    incomplete_copy(&((CpuEngine *)engine)->incomplete, to, to_offset, from, from_offset, size);
    storage_copy(to->shadow, to_offset, from->shadow, from_offset, size);
}

static uint64_t find_definedness(Engine *engine, const Allocation *allocation, uint64_t start,
                                 uint64_t end, bool is_defined) {
    (void)engine;
    assert(start <= end && is_inside(allocation, start, end - start));
    return storage_find(allocation->shadow, start, end, is_defined);
}

static void mark_defined(Engine *engine, Allocation *allocation, uint64_t offset, uint64_t size) {
    (void)engine;
    assert(is_inside(allocation, offset, size));
    storage_define(allocation->shadow, offset, size, true);
}

// A plan holds the addresses of variables. Loading a module again moves them, so they are in the
// key.
static const Plan *plan_for(CpuEngine *cpu, const Launch *config, Error *error) {
    uint64_t key = hash_word((uintptr_t)config->kernel, config->module_count);
    for (size_t i = 0; i < config->module_count; i++) {
        const PtxModule *module = config->modules[i];
        key = hash_word(key, module->number);
        for (size_t j = 0; j < module->variables.count; j++)
            key = hash_word(key, module->variables.items[j].address);
    }
    const uint64_t *known = map_find(&cpu->plans_by_kernel, key);
    if (known)
        return cpu->plans.items[*known];
    Plan *plan = plan_new(config->modules, config->module_count, config->kernel, error);
    if (plan) {
        plan->declarations = kernel_declarations(config->kernel, cpu->host.declarations);
        plan->local_declarations = local_declarations(plan->program, plan->declarations);
        plan->machine_code = machine_code_new(plan->program, plan->dataflow.facts, cpu->host.model);
        checks_prepare(plan, &cpu->host);
        steps_prepare(plan);
        *map_insert(&cpu->plans_by_kernel, key) = cpu->plans.count;
        *LIST_ADD(cpu->plans) = plan;
    }
    return plan;
}

static uint64_t shared_bytes(const Program *program, const Launch *config) {
    for (size_t i = 0; i < program->shared.count; i++)
        if (program->shared.items[i].is_dynamic)
            return program->shared.items[i].offset + config->dynamic_shared_bytes;
    return program->static_shared_bytes;
}

static LaunchState describe_launch(const CpuEngine *cpu, const Launch *config, const Plan *plan) {
    const Program *program = plan->program;
    LaunchState launch = {&cpu->host, config, plan, program, .code = program->instructions.items};
    launch.thread_count = (uint32_t)dim3_volume(config->block);
    assert(launch.thread_count > 0 && launch.thread_count <= LIMIT_BLOCK_THREADS);
    launch.block_count = dim3_volume(config->grid);
    launch.warp_count = (launch.thread_count + WARP_SIZE - 1) / WARP_SIZE;
    launch.shared_bytes = shared_bytes(program, config);
    return launch;
}

// Returns the address of zeroed counters for grid.sync(), or 0 if the heap is full.
static uint64_t new_grid_barrier(CpuEngine *cpu, const LaunchState *launch) {
    Allocation *counters =
        heap_allocate(launch, &cpu->global, GRID_BARRIER_BYTES, "(grid barrier)");
    if (counters)
        set_bytes(&cpu->engine, counters, 0, 0, GRID_BARRIER_BYTES);
    return counters ? counters->address : 0;
}

static LaunchResult run_launch(CpuEngine *cpu, LaunchState *launch, const Suspects *suspects) {
    launch->number = ++cpu->launches_run;
    writable_find(launch);
    launch->grid_barrier = launch->config->cooperative ? new_grid_barrier(cpu, launch) : 0;
    LaunchResults results = {
        trace_launch_begin(&cpu->host, launch->config, launch->program, launch->plan->machine_code),
        &cpu->known_causes, .is_uncacheable = launch->config->cooperative};
    launch->trace = results.trace;
    trace_set_grid_barrier(results.trace, launch->grid_barrier);
    trace_follow_memory(results.trace, &cpu->engine);
    checks_launch_begin(launch, &cpu->global);
    sampling_run(launch, &cpu->global, &results);
    checks_launch_end(launch, &cpu->global);
    if (launch->grid_barrier)
        heap_release(&cpu->global, launch->grid_barrier);

    footprint_free(&cpu->footprint);
    cpu->footprint = footprint_take(launch, &cpu->global);
    incomplete_withhold(&cpu->incomplete, suspects, &results, &cpu->footprint);
    findings_deliver(&results.findings, recorder_reel(cpu->host.recorder));
    grading_launch_end(launch, results.instructions);
    uint32_t index = trace_launch_end(results.trace, results.stop.outcome, 0);
    Reel *reel = recorder_reel(cpu->host.recorder);
    sampling_record(launch->config->sample, reel, &reel->launches.items[index]);
    LaunchResult result = {results.stop.outcome, results.stop.sticky, index,
                           reel->profiles.items[reel->launches.items[index].profile].estimate.ns,
                           &cpu->footprint};
    launch_cache_update(&cpu->cache, launch, &results, result);
    return result;
}

static LaunchResult launch_kernel(Engine *engine, const Launch *asked, Error *error) {
    CpuEngine *cpu = (CpuEngine *)engine;
    const Plan *plan = plan_for(cpu, asked, error);
    if (!plan)
        return (LaunchResult){LAUNCH_UNSUPPORTED, .index = REEL_NONE};
    Launch config = *asked;
    config.sample = sampling_choose(&cpu->host, asked, plan);
    LaunchState launch = describe_launch(cpu, &config, plan);
    Suspects suspects = incomplete_begin_launch(&cpu->incomplete, &launch);
    LaunchResult result;
    if (!launch_cache_find(&cpu->cache, &launch, &result))
        result = run_launch(cpu, &launch, &suspects);
    incomplete_end_launch(&cpu->incomplete, &suspects,
                          &recorder_reel(cpu->host.recorder)->launches.items[result.index]);
    block_sample_free(config.sample);
    return result;
}

static void destroy(Engine *engine) {
    CpuEngine *cpu = (CpuEngine *)engine;
    for (size_t i = 0; i < cpu->plans.count; i++)
        plan_free(cpu->plans.items[i]);
    checks_global_free(&cpu->global);
    launch_cache_clear(&cpu->cache);
    footprint_free(&cpu->footprint);
    incomplete_free(&cpu->incomplete);
    free((void *)cpu->plans.items);
    map_free(&cpu->plans_by_kernel);
    map_free(&cpu->known_causes);
    free(cpu);
}

Engine *cpu_engine_new(EngineHost host) {
    assert(host.model);
    CpuEngine *cpu = alloc_zeroed(1, sizeof *cpu);
    cpu->engine = (Engine){.allocate = allocate,
                           .release = release,
                           .write = write_bytes,
                           .read = read_bytes,
                           .set_bytes = set_bytes,
                           .copy = copy,
                           .find_definedness = find_definedness,
                           .mark_defined = mark_defined,
                           .launch = launch_kernel,
                           .destroy = destroy};
    cpu->host = host;
    cpu->incomplete.host = &cpu->host;
    cpu->global.allocations = host.allocations;
    checks_global_new(&cpu->global);
    return &cpu->engine;
}
