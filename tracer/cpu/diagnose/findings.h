// The findings of a launch, gathered from its blocks. Each cause is put into words once, and after
// that only counted.
#ifndef WARPREEL_CPU_DIAGNOSE_FINDINGS_H
#define WARPREEL_CPU_DIAGNOSE_FINDINGS_H

#include "tracer/cpu/diagnose/diagnosis.h"

// Zero is empty.
typedef struct {
    LIST(Diagnosis) diagnoses;
    Map by_key;
} LaunchFindings;

// Returns whether it is the launch's first with this kind and cause.
bool findings_add(LaunchFindings *findings, const LaunchState *launch, LaunchTrace *trace,
                  const Detection *detection);
// Moves the findings to the reel, leaving out those that only follow from others.
void findings_deliver(LaunchFindings *findings, Reel *reel);

#endif
