// Correct: uses of __activemask() that hold for whatever lanes it names.
#include "common.h"
#include <cooperative_groups.h>

__global__ void by_ballot(const int *in, int *out) {
    for (int i = threadIdx.x; i < 80; i += 32) {
        unsigned odd = __ballot_sync(__activemask(), in[i] % 2);
        if ((int)threadIdx.x == __ffs(odd) - 1)
            atomicAdd(out, __popc(odd));
    }
}
__global__ void by_key(const int *in, int *out) {
    if (in[threadIdx.x] <= 40) {
        unsigned peers = __match_any_sync(__activemask(), in[threadIdx.x] % 3);
        if ((int)threadIdx.x % 32 == __ffs(peers) - 1)
            atomicAdd(out, __popc(peers));
    }
}
__global__ void by_group(const int *in, int *out, int *places) {
    if (in[threadIdx.x] % 2) {
        auto group = cooperative_groups::coalesced_threads();
        int first = group.thread_rank() == 0 ? atomicAdd(out, group.size()) : 0;
        places[group.shfl(first, 0) + group.thread_rank()] = 1;
    }
}
__global__ void skip_if_none(const int *in, int *out) {
    if (threadIdx.x < 40 && __any_sync(__activemask(), in[threadIdx.x] > 0))
        atomicAdd(out, in[threadIdx.x] > 0);
}
int main() {
    int *in = counting(80), *out = zeros(4);
    by_ballot<<<1, 32>>>(in, out);
    by_key<<<1, 80>>>(in, out + 1);
    by_group<<<1, 80>>>(in, out + 2, zeros(40));
    skip_if_none<<<1, 64>>>(in, out + 3);
    return verdict(out, 4, [](int) { return 40; });
}
