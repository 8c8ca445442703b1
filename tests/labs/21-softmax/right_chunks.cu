// A warp for each chunk of a row, in two launches, with the fast exponential.
#include <float.h>

const int CHUNK = 512, WARPS = 4;

__device__ float2 join(float2 p, float2 q) {
    float top = fmaxf(p.x, q.x);
    return make_float2(top, p.y * __expf(p.x - top) + q.y * __expf(q.x - top));
}

__device__ float2 join_warp(float2 own) {
    for (int gap = 1; gap < 32; gap *= 2)
        own = join(own, make_float2(__shfl_xor_sync(0xffffffff, own.x, gap),
                                    __shfl_xor_sync(0xffffffff, own.y, gap)));
    return own;
}

__global__ void measure(const float *in, float2 *parts, int rows, int columns) {
    int row = blockIdx.x * WARPS + threadIdx.y, end = min(columns, (int)(blockIdx.y + 1) * CHUNK);
    if (row >= rows)
        return;
    float2 own = make_float2(-FLT_MAX, 0);
    for (int i = blockIdx.y * CHUNK + threadIdx.x; i < end; i += 32)
        own = join(own, make_float2(in[row * columns + i], 1));
    own = join_warp(own);
    if (threadIdx.x == 0)
        parts[row * gridDim.y + blockIdx.y] = own;
}

__global__ void scale(const float *in, const float2 *parts, float *out, int rows, int columns) {
    int row = blockIdx.x * WARPS + threadIdx.y, end = min(columns, (int)(blockIdx.y + 1) * CHUNK);
    if (row >= rows)
        return;
    float2 whole = make_float2(-FLT_MAX, 0);
    for (int part = threadIdx.x; part < gridDim.y; part += 32)
        whole = join(whole, parts[row * gridDim.y + part]);
    whole = join_warp(whole);
    for (int i = blockIdx.y * CHUNK + threadIdx.x; i < end; i += 32)
        out[row * columns + i] = __expf(in[row * columns + i] - whole.x) / whole.y;
}

void softmax(const float *in, float *out, int rows, int columns) {
    dim3 grid(rows / WARPS + 1, columns / CHUNK + 1), block(32, WARPS);
    float2 *parts;
    cudaMalloc(&parts, (rows + 1) * grid.y * sizeof *parts);
    measure<<<grid, block>>>(in, parts, rows, columns);
    scale<<<grid, block>>>(in, parts, out, rows, columns);
    cudaFree(parts);
}
