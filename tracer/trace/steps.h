// How far a running block has come, for the wording of a finding.
#ifndef WARPREEL_TRACE_STEPS_H
#define WARPREEL_TRACE_STEPS_H

#include "tracer/trace/trace.h"

// How many barriers have opened since the block began.
uint64_t trace_steps_ended(const BlockTrace *block);

#endif
