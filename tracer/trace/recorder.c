#include "tracer/trace/state.h"

#include <stdlib.h>
#include <string.h>

// A launch that repeats an earlier one's parameters is recorded again only if that was this small.
#define SMALL_RECORDING_BYTES KIB(16)
// Turning a log into a recording takes time, however well it then compresses.
#define LOGGED_BYTES_PER_BUDGET_BYTE 8

Recorder *recorder_new(Reel *reel, RecorderOptions options) {
    Recorder *recorder = alloc_zeroed(1, sizeof *recorder);
    recorder->reel = reel;
    recorder->options = options;
    pthread_mutex_init(&recorder->spare_lock, NULL);
    return recorder;
}

Reel *recorder_reel(const Recorder *recorder) {
    return recorder->reel;
}

const RecorderOptions *recorder_options(const Recorder *recorder) {
    return &recorder->options;
}

uint64_t recorder_budget(const Recorder *recorder) {
    return recorder->options.budget_bytes;
}

void recorder_free(Recorder *recorder) {
    if (!recorder)
        return;
    for (size_t i = 0; i < recorder->kernels.count; i++) {
        KernelMap *map = recorder->kernels.items[i];
        free(map->line_of);
        free(map->lines.items);
        free(map->phases);
        free(map);
    }
    for (size_t i = 0; i < recorder->spare_blocks.count; i++)
        block_trace_free(recorder->spare_blocks.items[i]);
    for (size_t i = 0; i < recorder->twins.count; i++)
        twins_free(recorder->twins.items[i]);
    free((void *)recorder->twins.items);
    map_free(&recorder->twins_by_ptx);
    free(recorder->spare_blocks.items);
    pthread_mutex_destroy(&recorder->spare_lock);
    free(recorder->kernels.items);
    map_free(&recorder->kernels_by_function);
    map_free(&recorder->profiles_by_hash);
    map_free(&recorder->shapes);
    map_free(&recorder->latest_of_shape);
    map_free(&recorder->large_recordings);
    free(recorder);
}

static ReelLocation locate(Reel *reel, Map *sources, PtxLocation location) {
    if (!location.path || location.line == 0)
        return (ReelLocation){REEL_NONE, 0};
    uint64_t *known = map_insert(sources, (uintptr_t)location.path);
    if (*known == 0)
        *known = 1 + (uint64_t)reel_source(reel, location.path);
    return (ReelLocation){(uint32_t)(*known - 1), location.line};
}

static int compare_locations(const void *left, const void *right) {
    const ReelLocation *one = left, *other = right;
    if (one->source != other->source)
        return one->source < other->source ? -1 : 1;
    return (one->line > other->line) - (one->line < other->line);
}

static void number_lines(KernelMap *map, const ReelKernel *kernel) {
    for (size_t i = 0; i < kernel->sites.count; i++)
        *LIST_ADD(map->lines) = kernel->sites.items[i].location;
    ReelLocation *lines = map->lines.items;
    if (!lines)
        return;
    qsort(lines, map->lines.count, sizeof *lines, compare_locations);
    size_t count = 1;
    for (size_t i = 1; i < map->lines.count; i++)
        if (compare_locations(&lines[i], &lines[count - 1]) != 0)
            lines[count++] = lines[i];
    map->lines.count = count;
    map->line_of = alloc_zeroed(kernel->sites.count, sizeof *map->line_of);
    for (size_t i = 0; i < kernel->sites.count; i++) {
        const ReelLocation *line = bsearch(&kernel->sites.items[i].location, lines, count,
                                           sizeof *lines, compare_locations);
        map->line_of[i] = (uint32_t)(line - lines);
    }
}

static KernelMap *add_kernel(Reel *reel, const Program *program) {
    Map sources = {0};
    KernelMap *map = alloc_zeroed(1, sizeof *map);
    map->kernel = (uint32_t)reel->kernels.count;
    ReelKernel *kernel = LIST_ADD(reel->kernels);
    kernel->name = ptx_demangle(program->routines.items[0].function->name);
    kernel->is_library = program->location.in_library;
    kernel->location = locate(reel, &sources, program->location);
    for (uint32_t pc = 0; pc < program->sites.count; pc++) {
        PtxLocation location = program->sites.items[pc].location;
        *LIST_ADD(kernel->sites) = (ReelSite){locate(reel, &sources, location), location.column,
                                              program_text(program, pc)};
    }
    map_free(&sources);
    number_lines(map, kernel);
    map->phases = alloc_zeroed(program->phases.count + 1, sizeof *map->phases);
    for (size_t i = 0; i < program->phases.count; i++)
        map->phases[i] = reel_phase(reel, program->phases.items[i]);
    return map;
}

// Each device has its own copy of a module, so a kernel is known by its text.
const KernelMap *recorder_map(Recorder *recorder, const Program *program) {
    const PtxFunction *function = program->routines.items[0].function;
    uint64_t key = hash_bytes(function->body_end, function->name, strlen(function->name));
    key = hash_word(hash_word(key, function->module->number), program->instructions.count);
    uint64_t *known = map_insert(&recorder->kernels_by_function, key);
    if (*known == 0) {
        KernelMap *map = add_kernel(recorder->reel, program);
        *LIST_ADD(recorder->kernels) = map;
        *known = recorder->kernels.count;
    }
    return recorder->kernels.items[*known - 1];
}

// The last quarter of the budget is saved for what the user names and for blocks with findings.
bool recorder_has_room(const Recorder *recorder, bool is_wanted) {
    uint64_t budget = recorder->options.budget_bytes / 4 * (is_wanted ? 4 : 3);
    bool has_room = recorder->spent_bytes < budget &&
                    recorder->logged_bytes / LOGGED_BYTES_PER_BUDGET_BYTE < budget;
    if (!has_room)
        reel_note(recorder->reel, "The recording budget ran out, so later blocks were counted and "
                                  "checked but not recorded lane by lane. --budget raises it.");
    return has_room;
}

static uint64_t shape_key(const LaunchTrace *launch) {
    uint64_t key = hash_bytes(launch->map->kernel, &launch->record.grid, sizeof(Dim3));
    return hash_bytes(key, &launch->record.block, sizeof(Dim3));
}

static uint64_t parameters_key(const LaunchTrace *launch) {
    return hash_bytes(shape_key(launch), launch->launch->parameters,
                      launch->launch->kernel->parameter_bytes);
}

bool recorder_is_asked_for_next(const Recorder *recorder) {
    for (size_t i = 0; i < recorder->options.block_count; i++)
        if (recorder->options.blocks[i].launch == recorder->reel->launches.count)
            return true;
    return false;
}

void recorder_choose(Recorder *recorder, LaunchTrace *launch) {
    bool is_named = recorder_is_asked_for_next(recorder);
    const uint64_t *same = map_find(&recorder->large_recordings, parameters_key(launch));
    const uint64_t *latest = map_find(&recorder->latest_of_shape, shape_key(launch));
    bool is_repeat =
        same || *map_insert(&recorder->shapes, shape_key(launch)) >= LIMIT_RECORDINGS_PER_SHAPE;
    launch->is_recorded = (is_named || !is_repeat) && recorder_has_room(recorder, is_named);
    const uint64_t *earlier = same ? same : latest;
    launch->record.repeats = launch->is_recorded || !earlier ? REEL_NONE : (uint32_t)*earlier;
}

static uint64_t profile_hash(const ReelProfile *profile, uint32_t kernel) {
    uint64_t hash = hash_bytes(kernel, &profile->counters, sizeof(Counters));
    hash = hash_word(hash_word(hash, profile->span), profile->steps_omitted);
    hash = hash_bytes(hash, &profile->estimate.ns, sizeof profile->estimate.ns);
    hash = hash_bytes(hash, profile->estimate.bound_ns,
                      offsetof(ReelEstimate, occupancy_limit) - offsetof(ReelEstimate, bound_ns));
    hash =
        hash_word(hash_word(hash, profile->estimate.atomic_sectors), profile->estimate.link_bytes);
    hash =
        hash_word(hash_word(hash, profile->estimate.block_bytes), profile->estimate.managed_bytes);
    hash = hash_word(hash, profile->estimate.handovers);
    for (size_t i = 0; i < profile->lines.count; i++) {
        const ReelLine *line = &profile->lines.items[i];
        hash = hash_bytes(hash_word(hash, line->span), &line->counters, sizeof(Counters));
        hash = hash_bytes(hash_word(hash, line->location.line), line->array, strlen(line->array));
    }
    for (size_t i = 0; i < profile->steps.count; i++) {
        const ReelStep *step = &profile->steps.items[i];
        hash = hash_word(hash_word(hash_word(hash, step->phase), step->busy), step->rounds);
        hash = hash_bytes(hash_word(hash, step->span), &step->counters, sizeof(Counters));
    }
    return hash;
}

static void drop_details(ReelProfile *profile) {
    for (size_t i = 0; i < profile->lines.count; i++)
        free(profile->lines.items[i].array);
    free(profile->lines.items);
    free(profile->steps.items);
    *profile = (ReelProfile){profile->counters, profile->span, .lines_omitted = true,
                             .steps_omitted = profile->steps_omitted + profile->steps.count,
                             .estimate = profile->estimate};
}

static uint32_t add_profile(Recorder *recorder, ReelProfile *profile, uint32_t kernel) {
    uint64_t *known = map_insert(&recorder->profiles_by_hash, profile_hash(profile, kernel));
    uint64_t allowance = recorder->options.budget_bytes > LIMIT_DEFAULT_RECORDING_BYTES
                             ? recorder->options.budget_bytes
                             : LIMIT_DEFAULT_RECORDING_BYTES;
    if (*known || recorder->profile_bytes > allowance)
        drop_details(profile);
    if (*known == 0) {
        recorder->profile_bytes +=
            profile->lines.capacity * sizeof(ReelLine) + profile->steps.capacity * sizeof(ReelStep);
        *LIST_ADD(recorder->reel->profiles) = *profile;
        *known = recorder->reel->profiles.count;
    }
    return (uint32_t)*known - 1;
}

uint32_t recorder_add_launch(Recorder *recorder, LaunchTrace *launch) {
    ReelLaunch *record = &launch->record;
    uint32_t index = (uint32_t)recorder->reel->launches.count;
    record->profile = add_profile(recorder, &launch->profile, record->kernel);
    uint64_t bytes = 0;
    for (size_t i = 0; i < record->blocks.count; i++)
        bytes += record->blocks.items[i].packed_size;
    // Tiles and slices shrink to less than a quarter in the file.
    recorder->spent_bytes +=
        (record->tiles.count * sizeof(ReelTile) + record->schedule.count * sizeof(ReelSlice)) / 4;
    if (launch->is_recorded) {
        ++*map_insert(&recorder->shapes, shape_key(launch));
        *map_insert(&recorder->latest_of_shape, shape_key(launch)) = index;
        if (bytes > SMALL_RECORDING_BYTES)
            *map_insert(&recorder->large_recordings, parameters_key(launch)) = index;
    } else if (record->blocks.count > 0) {
        record->repeats = REEL_NONE;
    }
    *LIST_ADD(recorder->reel->launches) = *record;
    return index;
}
