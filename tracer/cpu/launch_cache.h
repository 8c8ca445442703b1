// Spares running a launch again when the outcome is known, as in a loop that times a kernel.
//
// The engine is deterministic. If a launch changed nothing and nothing has changed since, the same
// launch would do and count the same.
#ifndef WARPREEL_CPU_LAUNCH_CACHE_H
#define WARPREEL_CPU_LAUNCH_CACHE_H

#include "tracer/cpu/machine.h"

// Puts the launch in the reel and gives true, if it need not run.
bool repeats_recall(Cpu *cpu, const Plan *plan, const Launch *launch, LaunchResult *result);
// Takes note of a launch that has ended.
void repeats_remember(const LaunchState *run, LaunchResult result);
// Device memory has changed, or may have.
void repeats_forget(Cpu *cpu);

#endif
