#include "tracer/report/groups.h"

#include "tracer/base/map.h"
#include "tracer/report/advice.h"

#include <assert.h>
#include <stdlib.h>

// Launches are one variant if they have the same shape, counts and outcome. A kernel with more
// variants than this is shown as one sum.
enum { MAX_LISTED_VARIANTS = 4 };

static uint64_t shape_key(const ReelLaunch *launch) {
    uint64_t key = hash_bytes(launch->kernel, &launch->grid, sizeof launch->grid);
    return hash_bytes(key, &launch->block, sizeof launch->block);
}

static uint64_t variant_key(const ReelLaunch *launch) {
    return hash_word(hash_word(shape_key(launch), launch->profile), launch->outcome);
}

// For each kernel, how many variants it has. The caller frees the array.
static size_t *count_variants(const Reel *reel) {
    size_t *variants = alloc_zeroed(reel->kernels.count, sizeof *variants);
    Map seen = {0};
    for (size_t i = 0; i < reel->launches.count; i++)
        if ((*map_insert(&seen, variant_key(&reel->launches.items[i])))++ == 0)
            variants[reel->launches.items[i].kernel]++;
    map_free(&seen);
    return variants;
}

// `line_positions` maps a group and a source line to the line's index in the sum, plus 1.
static void add_to_sum(ReelProfile *sum, const ReelProfile *more, Map *line_positions,
                       size_t group) {
    counters_add(&sum->counters, &more->counters);
    sum->span += more->span;
    sum->lines_omitted |= more->lines_omitted;
    for (size_t i = 0; i < more->lines.count; i++) {
        const ReelLine *line = &more->lines.items[i];
        uint64_t *position =
            map_insert(line_positions, hash_bytes(group, &line->location, sizeof(ReelLocation)));
        if (*position == 0 || *position > sum->lines.count) {
            *LIST_ADD(sum->lines) = *line;
            *position = sum->lines.count;
            continue;
        }
        ReelLine *total = &sum->lines.items[*position - 1];
        counters_add(&total->counters, &line->counters);
        total->span += line->span;
        for (size_t bound = 0; bound < BOUND_COUNT; bound++)
            total->bound_ns[bound] += line->bound_ns[bound];
        if (!*total->array)
            total->array = line->array;
    }
}

static void note_sample(LaunchGroup *group, const ReelLaunch *launch) {
    group->sampled_launches += launch->sampled_blocks > 0;
    group->follows_incomplete |= launch->follows_incomplete;
}

static LaunchGroup begin_group(const Reel *reel, size_t launch, bool summed) {
    const ReelProfile *profile = &reel->profiles.items[reel->launches.items[launch].profile];
    if (!summed) {
        LaunchGroup group = {.first = launch, .launch_count = 1, .profile = *profile};
        if (!launch_estimate(reel, launch))
            group.profile.estimate = (ReelEstimate){0};
        return group;
    }
    return (LaunchGroup){
        .first = launch,
        .launch_count = 1,
        .summed = true,
        .profile = {.steps = profile->steps, .steps_omitted = profile->steps_omitted}};
}

LaunchGroups groups_build(const Reel *reel, ReportOptions options) {
    LaunchGroups groups = {0};
    if (options.one_launch) {
        *LIST_ADD(groups.list) = begin_group(reel, options.launch, false);
        groups.list.items[0].measured_ns = reel->launches.items[options.launch].measured_ns;
        note_sample(groups.list.items, &reel->launches.items[options.launch]);
        estimate_total_add(&groups.list.items[0].estimates, reel, options.launch);
        return groups;
    }
    size_t *variants = count_variants(reel);
    Map positions = {0}; // of a group in the list, plus 1
    Map line_positions = {0};
    for (size_t i = 0; i < reel->launches.count; i++) {
        const ReelLaunch *launch = &reel->launches.items[i];
        if (!options.all && reel->kernels.items[launch->kernel].is_library) {
            groups.folded_launches++;
            groups.folded_kernels += variants[launch->kernel] > 0;
            variants[launch->kernel] = 0;
            continue;
        }
        // A launch that was stopped is not added to any sum.
        bool summed = !options.all && variants[launch->kernel] > MAX_LISTED_VARIANTS &&
                      launch->outcome == LAUNCH_COMPLETED;
        uint64_t *position = map_insert(&positions, summed ? launch->kernel : variant_key(launch));
        if (*position == 0) {
            *LIST_ADD(groups.list) = begin_group(reel, i, summed);
            *position = groups.list.count;
        }
        assert(groups.list.items);
        LaunchGroup *group = &groups.list.items[*position - 1];
        group->launch_count += group->first != i;
        group->measured_ns += launch->measured_ns;
        group->shapes_differ |= shape_key(launch) != shape_key(&reel->launches.items[group->first]);
        note_sample(group, launch);
        estimate_total_add(&group->estimates, reel, i);
        if (!group->summed)
            continue;
        add_to_sum(&group->profile, &reel->profiles.items[launch->profile], &line_positions,
                   *position);
        group->profile.estimate = group->estimates.sum;
    }
    map_free(&line_positions);
    map_free(&positions);
    free(variants);
    return groups;
}

void groups_free(LaunchGroups *groups) {
    for (size_t i = 0; i < groups->list.count; i++)
        if (groups->list.items[i].summed)
            free(groups->list.items[i].profile.lines.items);
    free(groups->list.items);
}
