// Correct: more blocks than the device holds, of which each waits only for an earlier ticket.
#include "common.h"

__global__ void chain(int *tickets, volatile int *sums) {
    if (threadIdx.x == 0) {
        int ticket = atomicAdd(tickets, 1);
        while (ticket > 0 && sums[ticket - 1] == 0) {
        }
        sums[ticket] = ticket + 1;
    }
}
int main() {
    int *sums = zeros(40);
    chain<<<40, 1024>>>(zeros(1), sums);
    return verdict(sums, 40, [](int i) { return i + 1; });
}
