// Real recordings for unit tests, made with clang and the CPU engine.
#ifndef WARPREEL_TESTS_UNIT_TRACED_H
#define WARPREEL_TESTS_UNIT_TRACED_H

#include "tracer/trace/recorder.h"

// Traces a program with one argument, or with none if it is NULL. The reel is kept for later calls,
// until the suite ends. Ends the process if the program cannot be traced.
const Reel *traced(const char *path, const char *argument);
// The same, but the reel is new and the caller's.
Reel *trace_with(const char *path, const char *argument, RecorderOptions recorder);

#endif
