// Runs blocks on several threads, with exactly the results of running them one after another.
//
// Each thread, a job, takes the next batch of blocks. The oldest batch that is not done has the
// turn: it alone may change what the launch shares, and it runs as if there were no other. The rest
// run ahead. They keep their accesses in a journal and their counts apart, and are committed when
// their turn comes. If they have read something that has changed by then, or the race check must
// look closer, they are run again.
//
// A block that cannot go on ahead waits for its turn, as it does for the result of an atomic, a
// fence, printf or a new finding. A block that waits for a later one ends the team's run.
#ifndef WARPREEL_CPU_EXECUTE_TEAM_H
#define WARPREEL_CPU_EXECUTE_TEAM_H

#include "tracer/cpu/execute/commit.h"

typedef struct Team Team;

// Returns NULL if the launch must run on one thread.
Team *team_new(const LaunchState *launch, GlobalState *global);
// Goes on from the blocks that are done, until all are, the launch must stop, or running ahead has
// stopped paying. Returns the next block if it has started and not ended; the caller then owns it.
Block *team_run(Team *team);
void team_free(Team *team);

#endif
