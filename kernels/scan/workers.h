// What the scans by a few workers share. A worker is one thread, so that it can be watched.
#ifndef WARPREEL_KERNELS_WORKERS_H
#define WARPREEL_KERNELS_WORKERS_H

#include "scan.h"

// Scans the values from `start` up to `end` serially, and gives their total.
__device__ inline int scan_stretch(const int *in, int *out, int start, int end) {
    int sum = 0;
    for (int i = start; i < end; i++) {
        sum += in[i];
        out[i] = sum;
    }
    return sum;
}

inline int run_workers(void (*kernel)(const int *in, int *out, int count), int workers, int argc,
                       char **argv) {
    int count = size_argument(argc, argv, 16, 1 << 24);
    Array<int> in(count), out(count);
    fill_digits(in);
    kernel<<<1, workers>>>(in.upload(), out.device(), count);
    return check_scan(in, out, INCLUSIVE);
}

#endif
