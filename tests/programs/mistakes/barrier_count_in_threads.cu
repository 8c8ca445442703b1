// A numbered barrier is given the threads that have work, which are not whole warps.
// says: multiple of 32
#include "common.h"

__global__ void reverse(int *data, int count, int participants) {
    int value = threadIdx.x < count ? data[count - 1 - threadIdx.x] : 0;
    asm volatile("bar.sync 1, %0;" ::"r"(participants) : "memory"); // fault: invalid-barrier
    if (threadIdx.x < count)
        data[threadIdx.x] = value;
}
int main() {
    int *data = counting(48), participants = 48;
#ifdef FIXED
    participants = 64;
#endif
    reverse<<<1, 64>>>(data, 48, participants);
    return verdict(data, 48, [](int i) { return 48 - i; });
}
