// A butterfly, in which each lane keeps its group's total and its own prefix.
#include <limits.h>

__global__ void lowest_before(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int total = i < n ? in[i] : INT_MAX, before = INT_MAX;
    for (int bit = 1; bit < 32; bit *= 2) {
        int other = __shfl_xor_sync(0xffffffff, total, bit);
        if (i & bit)
            before = min(before, other);
        total = min(total, other);
    }
    if (i < n)
        out[i] = before;
}
