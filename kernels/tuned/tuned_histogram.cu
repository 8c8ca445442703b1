// The histogram that races CUB: a copy of the bins in every bank, so atomics never conflict
//
//     3 1 3 0  ->  1 1 0 2 0 ...
//
// Private bins, taken as far as they go: each lane has its own. The kernel is in
// library/count_bytes.h.
//
// lesson: 9.5
// view: memory
// step: 1
#include "library/histogram.cu"
#include "words.h"

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 20000);
    Array<uint8_t> in(count);
    Array<int> bins(TUNED_BINS), expected(TUNED_BINS);
    for (int i = 0; i < count; i++) {
        in[i] = random_below(TUNED_BINS);
        expected[in[i]]++;
    }
    CHECK(tuned_histogram(in.upload(), words(bins.device()), count, 0));
    return check(bins, expected, "bins");
}
