// The next tile is loaded while other warps still read this one.
#include "common.h"

__global__ void sum_tiles(const int *in, int *out, int tiles) {
    __shared__ int tile[8][8];
    int x = threadIdx.x, y = threadIdx.y, sum = 0;
    for (int i = 0; i < tiles; i++) {
        tile[y][x] = in[64 * i + 8 * y + x]; // fault: shared-race
        __syncthreads();
        sum += tile[x][y]; // fault: shared-race
#ifdef FIXED
        __syncthreads();
#endif
    }
    out[8 * x + y] = sum;
}
int main() {
    int *out = zeros(64);
    sum_tiles<<<1, dim3(8, 8)>>>(counting(128), out, 2);
    return verdict(out, 64, [](int i) { return 2 * i + 66; });
}
