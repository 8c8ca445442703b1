// All that a rubric can count, for a run or for one source line of it, and each count's name.
#ifndef WARPREEL_GRADER_LAB_METRICS_H
#define WARPREEL_GRADER_LAB_METRICS_H

#include "grader/lab/lab.h"
#include "tracer/reel/reel.h"

typedef struct {
    Counters counters;
    uint64_t span, launches;
    uint64_t elapsed_time, busy_time, copied_bytes;
} Tally;

// What a count is about, and so which view of the viewer shows it.
typedef enum { TOPIC_NONE, TOPIC_DATAFLOW, TOPIC_MEMORY, TOPIC_LANES, TOPIC_TIMELINE } Topic;

Tally tally_of(const Reel *reel);
// Adds its busy time, and the bytes that it copied.
void tally_add_operation(Tally *tally, const ReelOperation *operation);
bool tally_has_name(const char *name);
// Works out a formula over the tally's counts and the numbers.
bool tally_formula(const Tally *tally, const Numbers *numbers, const char *formula, double *value,
                   Error *error);
// The topic of the first count that a well-formed formula names.
Topic tally_topic(const char *formula);

#endif
