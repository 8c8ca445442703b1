// A submission's entry for its lab's leaderboard: its figure, or why it has none.
#ifndef WARPREEL_GRADER_GRADE_RANKING_H
#define WARPREEL_GRADER_GRADE_RANKING_H

#include "grader/run/grading_run.h"

typedef struct {
    const char *obstacle; // why it is not ranked, to follow "because"; NULL if it is
    uint64_t figure;      // less is better
    Phrase nickname;
} Ranking;

// The lab must have a leaderboard, and every case must have been run.
Ranking ranking_compute(const GradingRun *grading);
// "Estimated time (ns)", or the name of the counter.
Phrase ranking_heading(const Lab *lab);
// "41,237 ns"
Phrase ranking_format(const Lab *lab, uint64_t figure);

#endif
