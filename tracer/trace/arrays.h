// Names memory as the program does: kernel parameters, variables, shared arrays.
#ifndef WARPREEL_TRACE_ARRAYS_H
#define WARPREEL_TRACE_ARRAYS_H

#include "tracer/engine/engine.h"
#include "tracer/ptx/program.h"

typedef struct {
    const EngineHost *host;
    const Launch *launch;
    ReelLaunch *record; // whose arrays these are
} ArrayNames;

// Names the shared variables and all that the parameters point into.
void arrays_begin(ArrayNames *names, const Program *program);
// As trace_array_near. Memory that no parameter points into is named on first mention.
ReelArray *arrays_near(ArrayNames *names, Space space, uint64_t address, uint32_t width);
// Guesses the element sizes that are still unknown, or drops the arrays if the reel does not need
// them.
void arrays_end(ArrayNames *names, bool keep);

#endif
