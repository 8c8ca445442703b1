// The case study: given particles in a square, list the particles of each cell of a grid.
#ifndef WARPREEL_KERNELS_PARTICLES_H
#define WARPREEL_KERNELS_PARTICLES_H

#include "../gallery.h"

const int SIDE = 4; // cells
const int CELLS = SIDE * SIDE;
const int CELL_WIDTH = 100;

struct Particle {
    int x, y;
};

struct CellOf {
    __host__ __device__ int operator()(Particle particle) const {
        return particle.y / CELL_WIDTH * SIDE + particle.x / CELL_WIDTH;
    }
};

struct Cloud {
    const int count;
    Array<Particle> particles;

    Cloud(int argc, char **argv, int most = 1 << 20)
        : count(size_argument(argc, argv, 32, most)), particles(count) {
        for (int i = 0; i < count; i++)
            particles[i] = {random_below(SIDE * CELL_WIDTH), random_below(SIDE * CELL_WIDTH)};
    }

    // Cell c's particles are lists[starts[c]] up to lists[ends[c]], in any order. Each particle
    // must be in its own cell's list, once. Gives the program's exit status.
    int check_lists(const Array<int> &lists, const Array<int> &starts, const Array<int> &ends) {
        Array<int> found(count), expected(count);
        for (int i = 0; i < count; i++) {
            found[i] = -1;
            expected[i] = CellOf()(particles[i]);
        }
        for (int cell = 0; cell < CELLS; cell++)
            for (int k = starts[cell]; k < ends[cell]; k++)
                found[lists[k]] = found[lists[k]] == -1 ? cell : -2;
        printf("The lists have room for %d particles.\n", lists.count);
        return check(found.host, expected, "cells");
    }
};

// Lists that grow. Any cell might get every particle, so each has room for all: cell c's list
// starts at lists[c * count].
struct GrowingLists {
    Array<int> lists, lengths;

    explicit GrowingLists(int count) : lists(CELLS * count), lengths(CELLS) {
    }

    int check_for(Cloud &cloud) {
        Array<int> starts(CELLS), ends(CELLS);
        lists.download();
        lengths.download();
        for (int cell = 0; cell < CELLS; cell++) {
            starts[cell] = cell * cloud.count;
            ends[cell] = starts[cell] + lengths[cell];
        }
        return cloud.check_lists(lists, starts, ends);
    }
};

#endif
