// Particles into cells, 2: a lock for each cell
//
//     cell of each particle   2 0 2 1      only particles 0 and 2 contend
//     lists                   [1] [3] [0 2]
//
// With 16 locks, 16 threads can append at once, if the particles are spread evenly. A GPU runs
// a hundred thousand threads, so nearly all are still waiting. The kernel is in locks.h.
//
// lesson: 8.2
// view: lanes
// beside: particles-one-lock
#include "locks.h"

int main(int argc, char **argv) {
    return run_with_locks(CELLS, argc, argv);
}
