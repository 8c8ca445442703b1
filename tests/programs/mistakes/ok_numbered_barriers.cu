// Correct: one warp hands values to another through numbered barriers, while a third does neither.
#include "common.h"

__global__ void hand_over(int *out) {
    __shared__ int row[32];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    for (int round = 0; round < 3 && warp < 2; round++) {
        if (warp == 1) {
            row[lane] = lane + round;
            asm volatile("bar.arrive 1, 64;" ::: "memory");
            asm volatile("bar.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            out[lane] += row[31 - lane];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
    __syncthreads();
}
int main() {
    int *out = zeros(32);
    hand_over<<<1, 96>>>(out);
    return verdict(out, 32, [](int i) { return 3 * (31 - i) + 3; });
}
