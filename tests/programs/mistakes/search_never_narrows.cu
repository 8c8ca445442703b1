// A binary search sets `low` to the middle, and so stays between two neighbours.
#include "common.h"

__global__ void search(const int *sorted, int count, int *out) {
    int key = threadIdx.x + 1, low = 0, high = count - 1;
    while (low < high) { // fault: hang
        int middle = (low + high) / 2;
        if (sorted[middle] >= key)
            high = middle;
        else
#ifdef FIXED
            low = middle + 1;
#else
            low = middle;
#endif
    }
    out[threadIdx.x] = low;
}
int main() {
    int *out = zeros(64);
    search<<<1, 64>>>(counting(64), 64, out);
    return verdict(out, 64, [](int i) { return i; });
}
