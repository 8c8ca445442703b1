// What bounds a launch's estimated time, and the one change most likely to shorten it.
//
//     Advice advice = advice_for_launch(reel, 0);
//     show(advice.bound.text);
//     if (*advice.change)
//         show(advice.location, advice.problem.text, advice.change, format_gain(&advice).text);
//     else
//         show(advice.problem.text);
#ifndef WARPREEL_REPORT_ADVICE_H
#define WARPREEL_REPORT_ADVICE_H

#include "tracer/base/phrase.h"
#include "tracer/reel/reel.h"

// Times that differ by less than this factor could be in either order.
static const double CLEAR_FACTOR = 1.15;

// Its texts are whole sentences. All are empty for a launch with no estimate.
typedef struct {
    Phrase bound;          // what sets the time
    Phrase problem;        // the waste and its count; or why no change is offered
    const char *change;    // what to do; empty if no change would gain enough
    const char *name;      // of the change, in JSON; empty with it
    ReelLocation location; // where to do it; its source is REEL_NONE if there is no such line
    double speedup;        // roughly; 1 with no change, or with no gain worth stating
} Advice;

// NULL if the launch has no estimate, or did not complete: its estimate is then of only a part.
static inline const ReelEstimate *launch_estimate(const Reel *reel, size_t index) {
    const ReelLaunch *launch = &reel->launches.items[index];
    const ReelEstimate *estimate = &reel->profiles.items[launch->profile].estimate;
    return launch->outcome == LAUNCH_COMPLETED && estimate->ns > 0 ? estimate : NULL;
}

// The line with the largest share of a bound, or NULL if no line has any.
const ReelLine *profile_costliest_line(const ReelProfile *profile, Bound bound);

Advice advice_for_launch(const Reel *reel, size_t index);
// What a launch gets if its path may depend on incomplete data: no change, and the reason.
Advice advice_withheld(void);
// For what no single launch shows: many small launches, or slow copies. `bound` is empty, and so
// is the rest if there is nothing to say.
Advice advice_for_program(const Reel *reel);
// "about 3 times as fast"
Phrase format_gain(const Advice *advice);

#endif
