// The metrics that a rubric can use, for a whole case or for one source line, and their names.
#ifndef WARPREEL_GRADER_LAB_METRICS_H
#define WARPREEL_GRADER_LAB_METRICS_H

#include "grader/lab/lab.h"
#include "tracer/reel/reel.h"

typedef struct {
    Counters counters;
    uint64_t span, launches;
    uint64_t elapsed_time, busy_time, copied_bytes;
} CaseMetrics;

// What a metric measures. This decides which view shows it.
typedef enum { TOPIC_NONE, TOPIC_DATAFLOW, TOPIC_MEMORY, TOPIC_LANES, TOPIC_TIMELINE } MetricTopic;

CaseMetrics metrics_from_reel(const Reel *reel);
// Adds its busy time, and the bytes that it copied.
void metrics_add_operation(CaseMetrics *metrics, const ReelOperation *operation);
bool metrics_has_name(const char *name);
// Evaluates a formula over the metrics and the case's numbers.
bool metrics_evaluate(const CaseMetrics *metrics, const NamedNumbers *numbers, const char *formula,
                      double *value, Error *error);
// The topic of the first metric that a well-formed formula names.
MetricTopic metrics_topic(const char *formula);

#endif
