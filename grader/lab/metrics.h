// All that a rubric can count, for a run or for one source line of it, and each count's name.
#ifndef WARPREEL_GRADER_LAB_METRICS_H
#define WARPREEL_GRADER_LAB_METRICS_H

#include "grader/lab/lab.h"
#include "tracer/reel/reel.h"

typedef struct {
    Counters counters;
    uint64_t span, launches;
    uint64_t elapsed_time, busy_time, copied_bytes;
} CaseMetrics;

// What a count is about, and so which view of the viewer shows it.
typedef enum { TOPIC_NONE, TOPIC_DATAFLOW, TOPIC_MEMORY, TOPIC_LANES, TOPIC_TIMELINE } MetricTopic;

CaseMetrics metrics_from_reel(const Reel *reel);
// Adds its busy time, and the bytes that it copied.
void metrics_add_operation(CaseMetrics *metrics, const ReelOperation *operation);
bool metrics_has_name(const char *name);
// Works out a formula over the tally's counts and the numbers.
bool metrics_evaluate(const CaseMetrics *metrics, const NamedNumbers *numbers, const char *formula,
                      double *value, Error *error);
// The topic of the first count that a well-formed formula names.
MetricTopic metrics_topic(const char *formula);

#endif
