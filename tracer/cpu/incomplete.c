#include "tracer/cpu/incomplete.h"

#include "tracer/base/numbers.h"

static bool host_has_seen(const IncompleteData *data) {
    return recorder_reel(data->host->recorder)->host_saw_incomplete;
}

static bool is_host_shared(const Allocation *allocation) {
    return allocation->kind == MEMORY_MANAGED || allocation->kind == MEMORY_PINNED;
}

static void show_to_host(IncompleteData *data) {
    const Allocations *table = data->host->allocations;
    for (size_t i = 0; !host_has_seen(data) && i < table->sorted.count; i++)
        map_insert(&data->sound_numbers, table->sorted.items[i]->size);
    recorder_reel(data->host->recorder)->host_saw_incomplete = true;
}

// The host can change the memory that it shares without the engine knowing.
static bool is_suspect_range(const IncompleteData *data, const Allocation *allocation,
                             uint64_t end) {
    return end > allocation->size - allocation->suspect_bytes ||
           (is_host_shared(allocation) && host_has_seen(data));
}

static void overwrite(Allocation *to, uint64_t offset, uint64_t size, bool is_suspect) {
    if (is_suspect)
        to->suspect_bytes = larger(to->suspect_bytes, to->size - offset);
    else if (offset <= to->size - to->suspect_bytes)
        to->suspect_bytes = smaller(to->suspect_bytes, to->size - offset - size);
}

void incomplete_read(IncompleteData *data, const Allocation *from, uint64_t offset, uint64_t size) {
    if (data->has_any && is_suspect_range(data, from, offset + size))
        show_to_host(data);
}

void incomplete_write(const IncompleteData *data, Allocation *to, uint64_t offset, uint64_t size) {
    overwrite(to, offset, size, host_has_seen(data));
}

// Only a memset of everything cannot have a wrong size.
void incomplete_set(const IncompleteData *data, Allocation *to, uint64_t offset, uint64_t size) {
    overwrite(to, offset, size, host_has_seen(data) && size < to->size);
}

void incomplete_copy(IncompleteData *data, Allocation *to, uint64_t to_offset,
                     const Allocation *from, uint64_t from_offset, uint64_t size) {
    if (is_host_shared(to))
        incomplete_read(data, from, from_offset, size);
    to->is_incomplete |= from->is_incomplete;
    overwrite(to, to_offset, size,
              is_suspect_range(data, from, from_offset + size) ||
                  (host_has_seen(data) && size < to->size));
}

static bool is_suspect(const void *context, const Allocation *allocation) {
    return is_suspect_range(context, allocation, allocation->size);
}

// 0 is what memory holds where nothing wrote it.
static bool is_suspect_argument(const void *context, uint64_t value) {
    const IncompleteData *data = context;
    if (!host_has_seen(data))
        return false;
    const Allocation *allocation = allocations_find(data->host->allocations, value);
    uint64_t number = allocation && allocation->address == value ? allocation->size : value;
    return number == 0 || !map_find(&data->sound_numbers, number);
}

static void note_arguments(IncompleteData *data, const LaunchState *launch) {
    for (uint32_t pc = 0; pc < launch->program->instructions.count; pc++) {
        const Instruction *load = &launch->code[pc];
        for (uint32_t i = 0; launch->plan->instructions[pc].reads_parameter && i < load->vector;
             i++)
            map_insert(&data->sound_numbers, suspects_argument(launch, load, i));
    }
}

Suspects incomplete_begin_launch(IncompleteData *data, LaunchState *launch) {
    if (data->host->sample_blocks > 0 && !host_has_seen(data))
        note_arguments(data, launch);
    if (!data->has_any && !launch->config->sample)
        return (Suspects){0};
    Suspects suspects =
        suspects_find(launch, (SuspectInputs){data, is_suspect, is_suspect_argument});
    launch->mutes_assertions = suspects.has_abort || host_has_seen(data);
    if (host_has_seen(data))
        reel_note(recorder_reel(data->host->recorder),
                  "Kernels were launched after the host could read incomplete data. If it chose "
                  "their shapes or arguments by that data, their times and advice may not hold.");
    return suspects;
}

// A loop may wait for any code of the kernel, and a race rests on all that orders its two sides.
// A host that has seen incomplete data may have chosen anything about the launch and its memory.
static bool is_in_doubt(const IncompleteData *data, const Suspects *suspects,
                        const ReelFinding *finding) {
    FindingKind kind = finding->kind;
    if (host_has_seen(data))
        return true;
    if ((kind == FINDING_HANG || kind == FINDING_RESIDENCY_DEADLOCK) && suspects->has_path)
        return true;
    if ((kind == FINDING_SHARED_RACE || kind == FINDING_GLOBAL_RACE) && suspects->has_ordering)
        return true;
    uint32_t doubts = SUSPECT_PATH | (kind == FINDING_UNINITIALIZED_READ ? SUSPECT_DATA : 0);
    for (size_t i = 0; i < finding->places.count; i++) {
        uint32_t pc = finding->places.items[i].site;
        if (pc != REEL_NONE && suspects->flags[pc] & doubts)
            return true;
    }
    return false;
}

// The last finding that can stop a kernel is what did. A trap or an assertion makes none.
static bool is_stopped_in_doubt(const IncompleteData *data, const Suspects *suspects,
                                const LaunchResults *results) {
    const LaunchStop *stop = &results->stop;
    if (!stop->stopped || (stop->outcome != LAUNCH_FAULTED && stop->outcome != LAUNCH_HUNG))
        return false;
    for (size_t i = results->findings.diagnoses.count; stop->sticky != STICKY_ASSERT && i-- > 0;) {
        const ReelFinding *finding = &results->findings.diagnoses.items[i].finding;
        if (FINDING_KINDS[finding->kind].can_stop_kernel)
            return is_in_doubt(data, suspects, finding);
    }
    return stop->outcome == LAUNCH_FAULTED && (suspects->has_abort || host_has_seen(data));
}

// The check for races between streams must not learn of accesses that a full run may not make.
static void trim_footprint(const IncompleteData *data, const Suspects *suspects,
                           Footprint *footprint) {
    size_t kept = 0;
    for (size_t i = 0; i < footprint->uses.count; i++) {
        MemoryUse *use = &footprint->uses.items[i];
        if (suspects_include(suspects, suspects->misplaced,
                             allocations_find(data->host->allocations, use->address)))
            memory_use_free(use);
        else
            footprint->uses.items[kept++] = *use;
    }
    footprint->uses.count = kept;
}

void incomplete_withhold(const IncompleteData *data, const Suspects *suspects,
                         LaunchResults *results, Footprint *footprint) {
    if (!suspects->flags)
        return;
    if (is_stopped_in_doubt(data, suspects, results)) {
        if (results->stop.sticky == STICKY_ASSERT)
            reel_note(
                recorder_reel(data->host->recorder),
                "The failed assertion is no failure of the run, and its message was not printed, "
                "because it may come from data that skipped blocks would have written. "
                "A run without --sample tells.");
        results->stop = (LaunchStop){true, LAUNCH_ABANDONED, STICKY_NONE};
    }
    size_t kept = 0;
    for (size_t i = 0; i < results->findings.diagnoses.count; i++) {
        Diagnosis *diagnosis = &results->findings.diagnoses.items[i];
        if (is_in_doubt(data, suspects, &diagnosis->finding))
            reel_withhold_finding(recorder_reel(data->host->recorder), &diagnosis->finding);
        else
            results->findings.diagnoses.items[kept++] = *diagnosis;
    }
    results->findings.diagnoses.count = kept;
    trim_footprint(data, suspects, footprint);
}

// Nobody knows which bytes a full run would have written, so all count as written.
static void make_incomplete(IncompleteData *data, Allocation *allocation) {
    if (!data->has_any)
        reel_note(recorder_reel(data->host->recorder),
                  "These checks were withheld wherever skipped blocks could matter, and may have "
                  "missed mistakes with no further note: unwritten-output, uninitialized-read, "
                  "wrong-device and stream-race. A run without --sample makes them.");
    if (allocation->suspect_bytes < allocation->size || !allocation->is_incomplete)
        storage_define(allocation->shadow, 0, allocation->size, true);
    allocation->suspect_bytes = allocation->size;
    allocation->is_incomplete = data->has_any = true;
}

// Once the host has seen incomplete data, any grid may have the wrong size.
void incomplete_end_launch(IncompleteData *data, Suspects *suspects, ReelLaunch *record) {
    if (!suspects->flags)
        return;
    const Allocations *table = data->host->allocations;
    bool is_partial =
        record->sampled_blocks > 0 || record->outcome == LAUNCH_ABANDONED || host_has_seen(data);
    bool reaches_host = false;
    for (size_t i = 0; i < table->sorted.count; i++) {
        Allocation *allocation = table->sorted.items[i];
        if (allocation->freed || allocation->kind == MEMORY_CONSTANT ||
            !suspects_include(suspects, is_partial ? suspects->written : suspects->spoiled,
                              allocation))
            continue;
        make_incomplete(data, allocation);
        reaches_host |= is_host_shared(allocation);
    }
    if (reaches_host)
        show_to_host(data);
    for (size_t i = 0; i < record->arrays.count; i++) {
        ReelArray *array = &record->arrays.items[i];
        const Allocation *allocation = allocations_find(table, array->address);
        array->is_incomplete =
            allocation && allocation->is_incomplete && allocation->suspect_bytes > 0;
    }
    record->follows_incomplete = suspects->has_path;
    suspects_free(suspects);
}

void incomplete_free(IncompleteData *data) {
    map_free(&data->sound_numbers);
}
