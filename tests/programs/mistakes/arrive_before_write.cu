// The producer announces its values before it has written them.
// says: bar.arrive does not wait
#include "common.h"

__global__ void hand_over(int *out) {
    __shared__ int row[32];
    int lane = threadIdx.x % 32;
    if (threadIdx.x < 32) {
#ifdef FIXED
        row[lane] = lane;
        asm volatile("bar.arrive 1, 64;" ::: "memory");
#else
        asm volatile("bar.arrive 1, 64;" ::: "memory");
        row[lane] = lane; // fault: shared-race
#endif
    } else {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[lane] = row[lane]; // fault: shared-race
    }
}
int main() {
    int *out = zeros(32);
    hand_over<<<1, 64>>>(out);
    return verdict(out, 32, [](int i) { return i; });
}
