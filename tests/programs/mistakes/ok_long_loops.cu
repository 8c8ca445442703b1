// Correct: long loops that look as if they could miss their bounds.
#include "common.h"

__global__ void count(volatile int *out, unsigned n, int step) {
    for (unsigned i = n - 1; i < n; i--)
        out[0] = out[0] + 1;
    for (int i = 0; i != (int)n * step; i += step)
        out[1] = out[1] + 1;
    for (int i = 1; i != 0; i += step) {
        out[2] = out[2] + 1;
        if (out[2] == n)
            break;
    }
    for (int i = -(int)n; i < 0; i++)
        out[3] = out[3] + 1;
    for (unsigned short i = 65536 - n; i != 0; i++)
        out[4] = out[4] + 1;
}
int main() {
    int *out = zeros(5);
    count<<<1, 1>>>(out, 60000, 2);
    return verdict(out, 5, [](int) { return 60000; });
}
