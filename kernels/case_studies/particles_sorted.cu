// Particles into cells, 5: map to cells, sort, and find the starts and ends
//
//     cells    2 0 2 1   ->   0 1 2 2      sorted
//     lists    0 1 2 3   ->   1 3 0 2      the particles
//     starts                  0 1 2        for each cell
//     ends                    1 2 4
//
// Every step has a thread for each particle, none waits for a lock, and the lists take exactly as
// much room as there are particles. The price is the sort's passes. The steps are in sorted_grid.h.
//
// lesson: 8.5
// view: dataflow
// launch: 13
#include "sorted_grid.h"

int main(int argc, char **argv) {
    Cloud cloud(argc, argv);
    SortedGrid grid(cloud);
    grid.lists.download();
    grid.starts.download();
    grid.ends.download();
    return cloud.check_lists(grid.lists, grid.starts, grid.ends);
}
