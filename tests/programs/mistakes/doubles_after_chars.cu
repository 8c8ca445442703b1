// Doubles follow an odd number of chars in one dynamic shared buffer.
#include "common.h"

__global__ void reverse(int *data, int flag_bytes) {
    extern __shared__ double buffer[];
    char *flags = (char *)buffer;
    double *row = (double *)(flags + flag_bytes);
    int t = threadIdx.x;
    flags[t] = 1;
    row[t] = data[t]; // fault: misaligned
    __syncthreads();
    data[t] = (int)row[4 - t] * flags[4 - t];
}
int main() {
    int *data = counting(5), flag_bytes = 5;
#ifdef FIXED
    flag_bytes = 8;
#endif
    reverse<<<1, 5, 64>>>(data, flag_bytes);
    return verdict(data, 5, [](int i) { return 5 - i; });
}
