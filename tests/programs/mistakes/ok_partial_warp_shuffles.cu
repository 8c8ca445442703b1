// Correct: values from lanes that sat out are passed over, and two branches share one shuffle.
#include "common.h"

__global__ void total(const int *in, int count, int *out) {
    int t = threadIdx.x, swapped;
    if (t % 2)
        swapped = __shfl_xor_sync(FULL, t, 1);
    else
        swapped = -__shfl_xor_sync(FULL, -t, 1) * -1;
    unsigned mask = __ballot_sync(FULL, t < count);
    if (t >= count)
        return;
    int sum = in[t];
    for (int gap = 16; gap > 0; gap /= 2) {
        int other = __shfl_down_sync(mask, sum, gap);
        if (t + gap < count)
            sum += other;
    }
    if (t < 2)
        out[t] = t ? swapped : sum + swapped;
}
int main() {
    int *out = zeros(2);
    total<<<1, 32>>>(counting(20), 20, out);
    return verdict(out, 2, [](int i) { return i ? 0 : triangle(20) + 1; });
}
