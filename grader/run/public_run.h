// The second run of a submission that lost marks on private inputs, for feedback that students may
// see. It runs only the cases that this feedback rests on.
#ifndef WARPREEL_GRADER_RUN_PUBLIC_RUN_H
#define WARPREEL_GRADER_RUN_PUBLIC_RUN_H

#include "grader/run/marks.h"

// `marks` are the private run's. Afterwards, each that was lost and is not capped can be computed
// and explained from public results. The cases that were not needed are hidden.
bool public_run(GradingRun *grading, const Mark *marks, Error *error);

#endif
