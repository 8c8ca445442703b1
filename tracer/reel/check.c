// The indices and invariants of reel.h and block.h, checked once so that readers can trust them.
#include "tracer/reel/schema.h"

enum { MAX_ACCESS_BYTES = 16 };

// Returns from the function, with this message, when the rule is broken.
#define RULE(holds, broken)                                                                        \
    do {                                                                                           \
        if (!(holds))                                                                              \
            return error_set(error, "%s", broken);                                                 \
    } while (0)

static bool is_optional_index(uint32_t index, size_t count) {
    return index == REEL_NONE || index < count;
}

static bool is_location(const Reel *reel, ReelLocation location) {
    return is_optional_index(location.source, reel->sources.count);
}

static uint32_t warp_count(const ReelLaunch *launch) {
    return (uint32_t)((dim3_volume(launch->block) + WARP_SIZE - 1) / WARP_SIZE);
}

static bool has_volume_within(Dim3 size, uint64_t max) {
    uint64_t area = (uint64_t)size.x * size.y;
    return area > 0 && size.z > 0 && area <= max / size.z;
}

static bool is_width(uint32_t bytes, uint32_t max) {
    return bytes > 0 && bytes <= max && (bytes & (bytes - 1)) == 0;
}

static bool check_kernel(const Reel *reel, const ReelKernel *kernel, Error *error) {
    RULE(is_location(reel, kernel->location), "a kernel is in no source");
    for (size_t i = 0; i < kernel->sites.count; i++)
        RULE(is_location(reel, kernel->sites.items[i].location), "a site is in no source");
    return true;
}

static bool check_steps(const Reel *reel, const ReelStep *steps, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++) {
        RULE(is_optional_index(steps[i].phase, reel->phases.count), "a step has an unknown phase");
        RULE(steps[i].busy <= LIMIT_BLOCK_THREADS, "a step has more threads than a block");
    }
    return true;
}

static bool check_estimate(const Reel *reel, const ReelEstimate *estimate, Error *error) {
    for (Bound bound = 0; bound < BOUND_COUNT; bound++)
        RULE(estimate->bound_ns[bound] <= estimate->ns, "a bound exceeds its estimate");
    RULE(estimate->l2_read_sectors <= estimate->l1_read_sectors &&
             estimate->l2_read_hits <= estimate->l2_read_sectors,
         "a cache hits more often than it is read");
    RULE(estimate->resident_warps <= reel->gpu.sm_warps && estimate->sms_used <= reel->gpu.sm_count,
         "an estimate uses more than its GPU has");
    RULE(estimate->ns == 0 || (estimate->resident_warps > 0 && reel->gpu.clock_mhz > 0),
         "an estimate is for no GPU");
    return true;
}

static bool check_profile(const Reel *reel, const ReelProfile *profile, Error *error) {
    const ReelLine *lines = profile->lines.items;
    for (size_t i = 0; i < profile->lines.count; i++)
        RULE(is_location(reel, lines[i].location), "a line is in no source");
    return check_estimate(reel, &profile->estimate, error) &&
           check_steps(reel, profile->steps.items, profile->steps.count, error);
}

static bool check_array(const ReelArray *array, Error *error) {
    RULE(array->element_size > 0, "an array has elements of no size");
    RULE(array->size <= UINT64_MAX - array->address, "an array passes the last address");
    for (size_t j = 0; j < array->fields.count; j++) {
        const ReelField *field = &array->fields.items[j];
        RULE(is_width(field->size, sizeof(uint64_t)) &&
                 (uint64_t)field->offset + field->size <= array->element_size,
             "a field is outside its element");
    }
    return true;
}

static bool check_arrays(const ReelLaunch *launch, Error *error) {
    for (size_t i = 0; i < launch->arrays.count; i++)
        if (!check_array(&launch->arrays.items[i], error))
            return false;
    return true;
}

static bool check_output(const Reel *reel, const ReelOutput *output, Error *error) {
    RULE(is_optional_index(output->launch, reel->launches.count),
         "an output has an unknown launch");
    return check_array(&output->array, error);
}

static bool check_tiles_and_blocks(const ReelLaunch *launch, Error *error) {
    uint64_t blocks = dim3_volume(launch->grid);
    for (size_t i = 0; i < launch->tiles.count; i++) {
        const ReelTile *tile = &launch->tiles.items[i];
        RULE(tile->first_block < blocks && tile->block_count > 0 &&
                 tile->block_count <= blocks - tile->first_block,
             "a tile is outside the grid");
        RULE(tile->skipped_blocks <= tile->block_count, "a tile skips more blocks than it has");
        RULE(is_optional_index(tile->warp, warp_count(launch)), "a tile has an unknown warp");
    }
    const ReelPackedBlock *packed = launch->blocks.items;
    for (size_t i = 0; i < launch->blocks.count; i++) {
        RULE(packed[i].index < blocks, "a block is outside the grid");
        RULE(i == 0 || packed[i - 1].index < packed[i].index, "blocks are out of order");
    }
    return true;
}

static bool check_schedule(const Reel *reel, const ReelLaunch *launch, Error *error) {
    for (size_t i = 0; i < launch->schedule.count; i++) {
        const ReelSlice *slice = &launch->schedule.items[i];
        RULE(slice->row < reel->gpu.sm_warps, "a schedule has an unknown warp");
        RULE(slice->cycles > 0 && slice->cycles <= UINT32_MAX - slice->start,
             "a schedule has an impossible time");
        RULE(slice->site < reel->kernels.items[launch->kernel].sites.count,
             "a schedule has an unknown site");
    }
    return true;
}

static bool same_size(Dim3 one, Dim3 other) {
    return one.x == other.x && one.y == other.y && one.z == other.z;
}

static bool check_launch(const Reel *reel, size_t index, Error *error) {
    const ReelLaunch *launch = &reel->launches.items[index];
    RULE(launch->kernel < reel->kernels.count, "a launch has an unknown kernel");
    RULE(launch->profile < reel->profiles.count, "a launch has an unknown profile");
    RULE(has_volume_within(launch->grid, INT64_MAX), "a launch has an impossible grid");
    RULE(has_volume_within(launch->block, LIMIT_BLOCK_THREADS), "a launch has an impossible block");
    RULE(launch->sampled_blocks < dim3_volume(launch->grid), "a sample is no part of its grid");
    RULE(is_location(reel, launch->host), "a launch is in no source");
    RULE(is_optional_index(launch->repeats, index), "a launch repeats no earlier one");
    if (launch->repeats != REEL_NONE) {
        const ReelLaunch *first = &reel->launches.items[launch->repeats];
        RULE(first->kernel == launch->kernel && same_size(first->grid, launch->grid) &&
                 same_size(first->block, launch->block),
             "a launch repeats one of another kernel or shape");
    }
    return check_arrays(launch, error) && check_tiles_and_blocks(launch, error) &&
           check_schedule(reel, launch, error);
}

static bool check_finding(const Reel *reel, const ReelFinding *finding, Error *error) {
    RULE(is_optional_index(finding->launch, reel->launches.count),
         "a finding has an unknown launch");
    for (size_t i = 0; i < finding->places.count; i++) {
        const ReelPlace *place = &finding->places.items[i];
        RULE(is_location(reel, place->location), "a finding is in no source");
        RULE(place->operation <= reel->operations.count, "a finding has an unknown operation");
        if (place->site == REEL_NONE)
            continue;
        RULE(finding->launch != REEL_NONE, "a finding has a site but no launch");
        const ReelLaunch *launch = &reel->launches.items[finding->launch];
        RULE(place->site < reel->kernels.items[launch->kernel].sites.count,
             "a finding has an unknown site");
        RULE(place->block < dim3_volume(launch->grid) && place->thread < dim3_volume(launch->block),
             "a finding has a thread outside its launch");
    }
    return true;
}

static bool check_operation(const Reel *reel, const ReelOperation *operation, Error *error) {
    RULE(operation->kind == OPERATION_LAUNCH ? operation->launch < reel->launches.count
                                             : operation->launch == REEL_NONE,
         "an operation has the wrong launch");
    RULE(operation->kind != OPERATION_LIBRARY ||
             operation->function < reel->library_functions.count,
         "a library call has no name");
    RULE(operation->start_ns <= operation->end_ns, "an operation ends before it starts");
    RULE(is_location(reel, operation->host), "an operation is in no source");
    return true;
}

static bool check_wait(const Reel *reel, const ReelWait *wait, Error *error) {
    RULE(wait->from < reel->operations.count && is_optional_index(wait->to, reel->operations.count),
         "a wait has an unknown operation");
    RULE(is_location(reel, wait->host), "a wait is in no source");
    return true;
}

bool reel_check(const Reel *reel, Error *error) {
    RULE(reel->gpu.sm_warps <= LIMIT_SM_WARPS, "its GPU has an impossible SM");
    bool ok = true;
    for (size_t i = 0; ok && i < reel->kernels.count; i++)
        ok = check_kernel(reel, &reel->kernels.items[i], error);
    for (size_t i = 0; ok && i < reel->profiles.count; i++)
        ok = check_profile(reel, &reel->profiles.items[i], error);
    for (size_t i = 0; ok && i < reel->launches.count; i++)
        ok = check_launch(reel, i, error);
    for (size_t i = 0; ok && i < reel->outputs.count; i++)
        ok = check_output(reel, &reel->outputs.items[i], error);
    for (size_t i = 0; ok && i < reel->findings.count; i++)
        ok = check_finding(reel, &reel->findings.items[i], error);
    for (size_t i = 0; ok && i < reel->operations.count; i++)
        ok = check_operation(reel, &reel->operations.items[i], error);
    for (size_t i = 0; ok && i < reel->waits.count; i++)
        ok = check_wait(reel, &reel->waits.items[i], error);
    return ok;
}

static bool check_origins(const ReelBlock *block, size_t index, uint32_t lane, Error *error) {
    const ReelEvent *event = &block->events.items[index];
    const ReelLane *data = reel_lane(block, event, lane);
    RULE(data->origin_count <= LIMIT_ORIGINS &&
             (uint64_t)data->first_origin + data->origin_count <= block->origins.count,
         "a lane has unknown origins");
    for (size_t i = 0; i < data->origin_count; i++) {
        const ReelOrigin *origin = &block->origins.items[data->first_origin + i];
        RULE(origin->event < index, "an origin is not an earlier event");
        const ReelEvent *earlier = &block->events.items[origin->event];
        RULE(event_has_lanes(earlier->kind) && earlier->warp == event->warp &&
                 lanes_have(earlier->mask, lane),
             "an origin is not a value of the same thread");
        RULE(origin->from_byte < MAX_ACCESS_BYTES && origin->to_byte < MAX_ACCESS_BYTES,
             "an origin is outside its vector");
    }
    return true;
}

static bool check_lanes(const ReelBlock *block, size_t index, Error *error) {
    const ReelEvent *event = &block->events.items[index];
    bool is_shuffle = event->kind == EVENT_SHUFFLE;
    RULE(is_width(event->width, MAX_ACCESS_BYTES) && is_width(event->value_size, event->width),
         "an event has an impossible width");
    RULE(is_shuffle || event->space != SPACE_NONE, "an access is in no memory");
    RULE((uint64_t)event->first_lane + lanes_count(event->mask) <= block->lanes.count,
         "an event has unknown lanes");
    EACH_LANE(lane, event->mask) {
        RULE(!is_shuffle || reel_lane(block, event, lane)->address < WARP_SIZE,
             "a shuffle reads from outside its warp");
        if (!check_origins(block, index, lane, error))
            return false;
    }
    return true;
}

static bool check_dependences(const ReelBlock *block, Error *error) {
    for (size_t i = 1; i < block->nodes.count; i++) {
        const ReelNode *node = &block->nodes.items[i];
        RULE(node->left < i && node->right < i && !node->left == !node->right,
             "a node joins no earlier nodes");
        RULE(node->event < block->events.count && node->from_byte < MAX_ACCESS_BYTES,
             "a node has an unknown event");
    }
    const ReelUse *uses = block->uses.items;
    for (size_t i = 0; i < block->uses.count; i++) {
        RULE(uses[i].node > 0 && uses[i].node < block->nodes.count, "a use has an unknown node");
        RULE(i == 0 || uses[i - 1].event <= uses[i].event, "uses are out of order");
    }
    return true;
}

bool reel_check_block(const Reel *reel, const ReelLaunch *launch, const ReelBlock *block,
                      Error *error) {
    uint32_t threads = (uint32_t)dim3_volume(launch->block);
    const ReelEvent *events = block->events.items;
    for (size_t i = 0; i < block->events.count; i++) {
        const ReelEvent *event = &events[i];
        RULE(event->site < reel->kernels.items[launch->kernel].sites.count,
             "an event has an unknown site");
        RULE(event->step < block->steps.count, "an event has an unknown step");
        RULE(i == 0 || events[i - 1].step <= event->step, "steps are out of order");
        RULE(event->round <= block->steps.items[event->step].rounds,
             "an event has an unknown round");
        RULE(event->mask != 0, "an event has no active lane");
        RULE(event->warp < warp_count(launch) &&
                 (event->mask & ~lanes_below(threads - event->warp * (uint32_t)WARP_SIZE)) == 0,
             "an event has a thread outside its block");
        RULE(event->kind != EVENT_PHASE || event->detail < reel->phases.count,
             "an event has an unknown phase");
        if (event_has_lanes(event->kind) && !check_lanes(block, i, error))
            return false;
    }
    return check_dependences(block, error) &&
           check_steps(reel, block->steps.items, block->steps.count, error);
}

static bool is_range(uint32_t first, uint32_t count, size_t total) {
    return (uint64_t)first + count <= total;
}

static bool check_scopes(const Reel *reel, const ReelHistory *history, Error *error) {
    for (size_t i = 0; i < history->variables.count; i++) {
        const ReelVariable *variable = &history->variables.items[i];
        RULE(is_location(reel, variable->location), "a variable is in no source");
        RULE(is_width(variable->size, sizeof(uint64_t)), "a variable has an impossible size");
    }
    for (size_t i = 0; i < history->scopes.count; i++) {
        const ReelScope *scope = &history->scopes.items[i];
        RULE(is_optional_index(scope->parent, i), "a scope is in no earlier one");
        RULE(scope->parent != REEL_NONE || *scope->function, "a scope is in no function");
        RULE(is_location(reel, scope->call), "a call is in no source");
        RULE(is_range(scope->first_variable, scope->variable_count, history->variables.count),
             "a scope has unknown variables");
    }
    return true;
}

static bool check_changes(const ReelHistory *history, Error *error) {
    for (size_t i = 0; i < history->changes.count; i++) {
        const ReelChange *change = &history->changes.items[i];
        uint32_t values = change->is_uniform ? 1 : lanes_count(change->mask);
        RULE(change->variable < history->variables.count, "a change is to an unknown variable");
        RULE(change->state != VARIABLE_KNOWN ||
                 is_range(change->first_value, values, history->values.count),
             "a change has unknown values");
    }
    for (size_t i = 0; i < history->returns.count; i++) {
        const ReelReturn *result = &history->returns.items[i];
        RULE(result->run < history->runs.count && (i == 0 || result[-1].run <= result->run),
             "a returned value has an unknown line");
        RULE(result->size == 1 || result->size == 2 || result->size == 4 || result->size == 8,
             "a returned value has an impossible size");
    }
    return true;
}

static bool check_line_access(const ReelBlock *block, const ReelLineAccess *access, Error *error) {
    RULE(access->event < block->events.count, "a line has an unknown access");
    const ReelEvent *event = &block->events.items[access->event];
    RULE(EVENT_KINDS[event->kind].is_access && EVENT_KINDS[access->kind].is_access &&
             (access->mask & ~event->mask) == 0,
         "a line's access is not one of its threads'");
    RULE(access->width > 0 && access->width <= sizeof(uint64_t) &&
             access->offset + access->width <= event->width,
         "a line's access is outside its vector");
    return true;
}

bool reel_check_history(const Reel *reel, const ReelLaunch *launch, const ReelBlock *block,
                        const ReelHistory *history, Error *error) {
    uint32_t threads = (uint32_t)dim3_volume(launch->block);
    for (size_t i = 0; i < history->runs.count; i++) {
        const ReelLineRun *run = &history->runs.items[i];
        RULE(run->location.source < reel->sources.count, "a line is in no source");
        RULE(run->mask != 0 && run->warp < warp_count(launch) &&
                 (run->mask & ~lanes_below(threads - run->warp * (uint32_t)WARP_SIZE)) == 0,
             "a line has a thread outside its block");
        RULE(run->scope < history->scopes.count, "a line has an unknown scope");
        RULE(run->step < block->steps.count, "a line has an unknown step");
        RULE(is_optional_index(run->event, block->events.count), "a line has an unknown event");
        RULE(is_range(run->first_change, run->change_count, history->changes.count),
             "a line has unknown changes");
        RULE(is_range(run->first_access, run->access_count, history->accesses.count),
             "a line has unknown accesses");
    }
    for (size_t i = 0; i < history->accesses.count; i++)
        if (!check_line_access(block, &history->accesses.items[i], error))
            return false;
    return check_scopes(reel, history, error) && check_changes(history, error);
}
