// The host's side of the two scatter-adds: many values for few places.
#ifndef WARPREEL_KERNELS_SCATTER_ADD_H
#define WARPREEL_KERNELS_SCATTER_ADD_H

#include "../gallery.h"

const int PLACES = 4;

struct ScatterAdd {
    const int count;
    Array<int> in, indices, out;

    ScatterAdd(int argc, char **argv)
        : count(size_argument(argc, argv, 16)), in(count), indices(count), out(PLACES) {
        fill_digits(in);
        fill_random(indices, PLACES);
    }

    // Gives the program's exit status.
    int check_sums() {
        Array<int> expected(PLACES);
        for (int i = 0; i < count; i++)
            expected[indices[i]] += in[i];
        show("in", in);
        show("indices", indices);
        return check(out, expected);
    }
};

#endif
