// What the two dot products share: their vectors, and the end of their sum.
#ifndef WARPREEL_KERNELS_DOT_H
#define WARPREEL_KERNELS_DOT_H

#include "../gallery.h"
#include "warp_sum.h"

// Every thread of the warp must call it.
__device__ inline void add_to_total(int *total, int value) {
    int sum = warp_sum(value);
    if (threadIdx.x % WARP == 0)
        atomicAdd(total, sum);
}

struct Dot {
    int count;
    Array<int> a, b, total;

    Dot(int argc, char **argv)
        : count(size_argument(argc, argv, 1024, 1 << 24)), a(count), b(count), total(1) {
        fill_digits(a);
        fill_random(b, 10);
    }

    // Gives the program's exit status.
    int check_total(int values_moved_each) {
        Array<int> expected(1);
        for (int i = 0; i < count; i++)
            expected[0] += a[i] * b[i];
        printf("The vectors cost %zu bytes of traffic.\n", values_moved_each * a.bytes());
        return check(total, expected, "total");
    }
};

#endif
