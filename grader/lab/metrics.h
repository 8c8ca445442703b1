// The metrics that a rubric can use, for a whole case or for one source line, and their names.
#ifndef WARPREEL_GRADER_LAB_METRICS_H
#define WARPREEL_GRADER_LAB_METRICS_H

#include "grader/lab/lab.h"
#include "tracer/reel/reel.h"

typedef struct {
    Counters counters;
    uint64_t span, launches, handovers;
    uint64_t elapsed_time, busy_time, copied_bytes;
    uint64_t time, kernel_time, atomic_time;
    uint64_t read_bytes, written_bytes, mapped_bytes, block_bytes, loaded_bytes;
    uint64_t block_shared_bytes, lost_occupancy; // of the worst launch; the second in percent
    uint64_t staged_bytes;                       // not from the reel, but from the test case
} CaseMetrics;

// What a metric measures. This decides which view shows it.
typedef enum {
    TOPIC_NONE,
    TOPIC_DATAFLOW,
    TOPIC_MEMORY,
    TOPIC_LANES,
    TOPIC_TIMELINE,
    TOPIC_TIME,        // of launches and copies
    TOPIC_KERNEL_TIME, // of launches alone
    TOPIC_BOUND        // one of the things that limit a launch
} MetricTopic;

CaseMetrics metrics_from_reel(const Reel *reel);
// Adds a source line's part of a launch. What is known only for the whole launch is shared out
// among its lines, by their sectors or by their parts of the bound that it belongs to.
void metrics_add_line(CaseMetrics *metrics, const ReelProfile *profile, const ReelLine *line);
// Adds the part that the host's line chooses: how the work is shared, and where the arrays are.
void metrics_add_launch_line(CaseMetrics *metrics, const ReelProfile *profile);
// Takes in what a block of the launch needs of an SM.
void metrics_add_resources(CaseMetrics *metrics, const Reel *reel, const ReelLaunch *launch);
// Adds its busy time, and the bytes that it moved.
void metrics_add_operation(CaseMetrics *metrics, const ReelOperation *operation);
// Whether a rubric of this format has a metric of that name.
bool metrics_has_name(const char *name, int format);
// Evaluates a formula over the metrics and the case's numbers.
bool metrics_evaluate(const CaseMetrics *metrics, const NamedNumbers *numbers, const char *formula,
                      double *value, Error *error);
// Whether no rise of any metric can lower the value of a well-formed formula.
bool metrics_only_rises(const char *formula);
// Whether the formula is one metric, in nanoseconds.
bool metrics_is_duration(const char *formula);
// The topic of the first metric that a well-formed formula names.
MetricTopic metrics_topic(const char *formula);

#endif
