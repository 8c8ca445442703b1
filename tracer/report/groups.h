// Launches gathered into the sections of a report, so that a loop of launches reads as one.
#ifndef WARPREEL_REPORT_GROUPS_H
#define WARPREEL_REPORT_GROUPS_H

#include "tracer/report/report.h"
#include "tracer/report/totals.h"

// Launches of one kernel. Either they have the same shape and counts, and `profile` is that of
// each; or they are `summed`, and it has their totals and the steps of the first.
typedef struct {
    size_t first; // launch
    uint64_t launch_count;
    bool summed, shapes_differ;
    uint64_t measured_ns; // in total
    EstimateTotal estimates;

    ReelProfile profile;       // borrows from the reel, except for the list of lines when summed
    uint64_t sampled_launches; // those of which --sample skipped blocks
    bool follows_incomplete;   // as in ReelLaunch, of any
} LaunchGroup;

typedef struct {
    LIST(LaunchGroup) list;                   // by first launch
    uint64_t folded_launches, folded_kernels; // of libraries, left out of the list
} LaunchGroups;

LaunchGroups groups_build(const Reel *reel, ReportOptions options);
void groups_free(LaunchGroups *groups);

// The total time of a summed group, or else the average. 0 unless a GPU timed the launches.
static inline uint64_t group_time(const LaunchGroup *group) {
    return group->measured_ns / (group->summed ? 1 : group->launch_count);
}

#endif
