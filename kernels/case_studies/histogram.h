// The host's side of the histograms, which count how often each digit comes.
#ifndef WARPREEL_KERNELS_HISTOGRAM_H
#define WARPREEL_KERNELS_HISTOGRAM_H

#include "../gallery.h"

const int BINS = 10;

struct Histogram {
    const int count;
    Array<int> in, bins;

    Histogram(int argc, char **argv) : count(size_argument(argc, argv, 32)), in(count), bins(BINS) {
        fill_digits(in);
    }

    // Gives the program's exit status.
    int check_bins() {
        Array<int> expected(BINS);
        for (int i = 0; i < count; i++)
            expected[in[i]]++;
        show("in", in);
        return check(bins, expected, "bins");
    }
};

#endif
