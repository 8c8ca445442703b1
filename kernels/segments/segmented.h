// What the two segmented scans share. A kernel here scans one tile with one block. A longer input
// goes a tile at a time, each carrying on from the last; primitives/scan.h does all tiles at once.
#ifndef WARPREEL_KERNELS_SEGMENTED_H
#define WARPREEL_KERNELS_SEGMENTED_H

#include "../gallery.h"

const int TILE = 256;

typedef void SegmentedKernel(const int *in, const int *heads, int *out, int start, int count);

// The value at i, plus the sum so far if it continues a segment from the tile before.
__device__ inline int load_value(const int *in, const int *heads, const int *out, int start,
                                 int i) {
    return i == start && !heads[i] ? out[i - 1] + in[i] : in[i];
}

// A whole program. A block has a thread for each value of its tile, which is a power of two.
inline int run_segmented(SegmentedKernel *kernel, int count) {
    Array<int> in(count), heads(count), out(count), expected(count);
    fill_digits(in);
    for (int i = 0; i < count; i++) {
        heads[i] = i == 0 || i == 3 || i == 10 || (i > 15 && random_below(20) == 0);
        expected[i] = heads[i] ? in[i] : expected[i - 1] + in[i];
    }
    int tile = 1;
    while (tile < count && tile < TILE)
        tile *= 2;
    in.upload();
    heads.upload();
    for (int start = 0; start < count; start += tile)
        kernel<<<1, tile>>>(in.device(), heads.device(), out.device(), start, count);
    show("in", in);
    show("heads", heads);
    return check(out, expected);
}

#endif
