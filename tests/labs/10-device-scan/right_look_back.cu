// One pass with look-back, and four values a thread by vector loads.

const int WARP = 32;
const int TILE = 256;

__device__ int warp_scan(int value) {
    for (int gap = 1; gap < WARP; gap *= 2) {
        int left = __shfl_up_sync(0xffffffff, value, gap);
        if (threadIdx.x % WARP >= gap)
            value += left;
    }
    return value;
}

__device__ int block_scan(int value) {
    __shared__ int warp_totals[TILE / WARP];
    int t = threadIdx.x, warp = t / WARP;
    int sum = warp_scan(value);
    if (t % WARP == WARP - 1)
        warp_totals[warp] = sum;
    __syncthreads();

    if (warp == 0) {
        int total = warp_scan(t < TILE / WARP ? warp_totals[t] : 0);
        if (t < TILE / WARP)
            warp_totals[t] = total;
    }
    __syncthreads();
    return warp > 0 ? warp_totals[warp - 1] + sum : sum;
}

typedef unsigned long long Status;
enum State { NOT_READY, ALONE, SO_FAR };

__device__ int look_back(Status *statuses, int tile, int total) {
    atomicExch(&statuses[tile], (Status)ALONE << 32 | (unsigned)total);
    int before = 0;
    for (int earlier = tile - 1; earlier >= 0; earlier--) {
        Status status;
        do
            status = atomicAdd(&statuses[earlier], 0);
        while (status >> 32 == NOT_READY);
        before += (int)status;
        if (status >> 32 == SO_FAR)
            break;
    }
    atomicExch(&statuses[tile], (Status)SO_FAR << 32 | (unsigned)(before + total));
    return before;
}

__global__ void scan(const int *in, int *out, Status *statuses, int n) {
    __shared__ int tile, before;
    if (threadIdx.x == 0)
        tile = (int)atomicAdd(&statuses[gridDim.x], 1);
    __syncthreads();
    int i = 4 * (tile * TILE + threadIdx.x);
    int4 v = i + 3 < n ? *(const int4 *)(in + i)
                       : make_int4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0,
                                   i + 2 < n ? in[i + 2] : 0, 0);
    int own = v.x + v.y + v.z + v.w, sum = block_scan(own);
    if (threadIdx.x == TILE - 1)
        before = look_back(statuses, tile, sum);
    __syncthreads();
    sum += before - own;
    int4 sums = make_int4(sum, sum + v.x, sum + v.x + v.y, sum + v.x + v.y + v.z);
    if (i + 3 < n)
        *(int4 *)(out + i) = sums;
    else
        for (int k = 0; i + k < n; k++)
            out[i + k] = k == 0 ? sums.x : k == 1 ? sums.y : sums.z;
}

void exclusive_scan(const int *in, int *out, int n) {
    int tiles = n / (4 * TILE) + 1;
    Status *statuses;
    cudaMalloc(&statuses, (tiles + 1) * sizeof(Status));
    cudaMemset(statuses, 0, (tiles + 1) * sizeof(Status));
    scan<<<tiles, TILE>>>(in, out, statuses, n);
    cudaFree(statuses);
}
