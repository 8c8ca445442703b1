// The host's side of the gathers and scatters: values to move, and the serial result.
#ifndef WARPREEL_KERNELS_MOVING_H
#define WARPREEL_KERNELS_MOVING_H

#include "../gallery.h"

enum Direction { GATHER, SCATTER };
enum Order { ORDERED, RANDOM };

// The indices name each place once. The values are 100, 101 ..., so each tells where it was.
struct Move {
    Array<int> in, indices, out;

    Move(int count, Order order) : in(count), indices(count), out(count) {
        fill_counting(in, 100);
        fill_counting(indices);
        if (order == RANDOM)
            shuffle(indices);
    }

    // Gives the program's exit status.
    int check_as(Direction direction) {
        Array<int> expected(in.count);
        for (int i = 0; i < in.count; i++) {
            if (direction == GATHER)
                expected[i] = in[indices[i]];
            else
                expected[indices[i]] = in[i];
        }
        show("in", in);
        show("indices", indices);
        return check(out, expected);
    }
};

#endif
