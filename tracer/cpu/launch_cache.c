#include "tracer/cpu/launch_cache.h"

static uint64_t key_of(const Plan *plan, const Launch *launch) {
    uint64_t key = hash_word((uintptr_t)plan, launch->dynamic_shared_bytes);
    key = hash_bytes(hash_bytes(key, &launch->grid, sizeof(Dim3)), &launch->block, sizeof(Dim3));
    key = hash_bytes(key, launch->parameters, launch->kernel->parameter_bytes);
    return hash_word(key, launch->cooperative);
}

bool repeats_recall(Cpu *cpu, const Plan *plan, const Launch *launch, LaunchResult *result) {
    const uint64_t *known = map_find(&cpu->idle_by_key, key_of(plan, launch));
    if (!known)
        return false;
    *result = cpu->idle_launches.items[*known];
    result->index = trace_cached_launch(&cpu->host, launch, plan->program, result->index);
    return result->index != REEL_NONE;
}

static bool reads_launch_number(const Program *program) {
    for (size_t i = 0; i < program->registers.count; i++)
        if (program->registers.items[i].kind == REGISTER_SPECIAL &&
            program->registers.items[i].value == SPECIAL_GRIDID)
            return true;
    return false;
}

void repeats_remember(const LaunchState *run, LaunchResult result) {
    Cpu *cpu = run->cpu;
    if (run->has_changed_memory)
        repeats_forget(cpu);
    if (run->has_changed_memory || run->is_unrepeatable || run->stopped ||
        reads_launch_number(run->program))
        return;
    *map_insert(&cpu->idle_by_key, key_of(run->plan, run->launch)) = cpu->idle_launches.count;
    *LIST_ADD(cpu->idle_launches) = result;
}

void repeats_forget(Cpu *cpu) {
    cpu->idle_launches.count = 0;
    map_free(&cpu->idle_by_key);
}
