// For a launch that has an estimate and a BlockSample. No block may be open during these calls.
#ifndef WARPREEL_TRACE_SCALING_H
#define WARPREEL_TRACE_SCALING_H

#include "tracer/trace/trace.h"

typedef struct TraceMark TraceMark;

// The counts so far.
TraceMark *trace_mark_counts(const LaunchTrace *launch);
// Counts each block since the mark `weight` times, in the estimate too. No block may follow.
void trace_scale_counts(LaunchTrace *launch, const TraceMark *mark, double weight);
void trace_mark_free(TraceMark *mark);

#endif
