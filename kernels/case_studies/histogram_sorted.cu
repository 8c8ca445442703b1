// A histogram with no atomics: sort, and measure each run of equal values
//
//     in       3 1 1 0 3 1   ->   0 1 1 1 3 3
//     starts   0 1 0 4
//     ends     1 4 0 6
//     bins     1 3 0 2            ends minus starts
//
// This takes the same time however the values fall, and needs no private copy of the bins, which
// matters once there are too many for shared memory. For ten bins it is far more work.
//
// lesson: 8.9
// view: dataflow
// launch: 12
#include "../primitives/primitives.h"
#include "histogram.h"

struct Length {
    __device__ int operator()(int start, int end) const {
        return end - start;
    }
};

int main(int argc, char **argv) {
    Histogram job(argc, argv);
    Array<int> starts(BINS), ends(BINS);
    primitives::group_by<int>(job.in.upload(), nullptr, job.count, starts.device(), ends.device(),
                              BINS);
    primitives::map(starts.device(), ends.device(), job.bins.device(), BINS, Length());
    return job.check_bins();
}
