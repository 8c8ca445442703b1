// A fold with a separate combiner: counting adds a value to a count, but joins two counts
//
//     in       3 1 7 0 | 4 1 6 3
//     counts   3       | 2            step:     count + 1 if the value is odd
//     total    5                      combine:  count + count
//
// A serial fold's step takes a result and a value, which are of different kinds, so it cannot join
// two results. A parallel fold needs a second function for that. Using the step for both would
// count the odd counts, and give 1.
//
// lesson: 4.8
// view: dataflow
#include "../gallery.h"

const int WORKERS = 4;

__host__ __device__ int step(int odd_so_far, int value) {
    return odd_so_far + value % 2;
}

__device__ int combine(int left, int right) {
    return left + right;
}

__global__ void count_odd(const int *in, int *total, int count) {
    __shared__ int counts[WORKERS];
    int t = threadIdx.x;
    int stretch = (count + WORKERS - 1) / WORKERS;

    // Each worker folds its own stretch, a value at a time.
    warpreel_phase("step");
    int odd = 0;
    for (int i = t * stretch; i < min((t + 1) * stretch, count); i++)
        odd = step(odd, in[i]);
    counts[t] = odd;
    __syncthreads();

    // Results are joined in pairs.
    warpreel_phase("combine");
    for (int gap = 1; gap < WORKERS; gap *= 2) {
        if (t % (2 * gap) == 0)
            counts[t] = combine(counts[t], counts[t + gap]);
        __syncthreads();
    }
    warpreel_phase("store");
    if (t == 0)
        *total = counts[0];
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 16);
    Array<int> in(count), total(1), expected(1);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[0] = step(expected[0], in[i]);
    count_odd<<<1, WORKERS>>>(in.upload(), total.device(), count);
    show("in", in);
    return check(total, expected, "odd");
}
