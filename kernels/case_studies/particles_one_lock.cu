// Particles into cells, 1: a thread for each particle, and one lock for the grid
//
//     cell of each particle   2 0 2 1
//     lists                   [1] [3] [0 2]
//
// Each thread finds its cell and appends itself. There is plenty of parallelism, and the lock
// throws it all away: one thread appends while all the others spin. The kernel is in locks.h.
//
// lesson: 8.1
// view: lanes
#include "locks.h"

int main(int argc, char **argv) {
    return run_with_locks(1, argc, argv);
}
