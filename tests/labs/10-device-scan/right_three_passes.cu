// Three passes of flat scans in small blocks, with one block looping over the totals.

const int TILE = 128;

__device__ int block_scan(int value) {
    __shared__ int row[TILE];
    int t = threadIdx.x;
    row[t] = value;
    __syncthreads();
    for (int gap = 1; gap < TILE; gap *= 2) {
        int left = t >= gap ? row[t - gap] : 0;
        __syncthreads();
        row[t] += left;
        __syncthreads();
    }
    return row[t];
}

__global__ void scan_tiles(const int *in, int *out, int *totals, int n) {
    int i = blockIdx.x * TILE + threadIdx.x;
    int value = i < n ? in[i] : 0;
    int sum = block_scan(value);
    if (i < n)
        out[i] = sum - value;
    if (threadIdx.x == TILE - 1)
        totals[blockIdx.x] = sum;
}

__global__ void add_offsets(const int *offsets, int *out, int n) {
    int i = blockIdx.x * TILE + threadIdx.x;
    if (i < n)
        out[i] += offsets[blockIdx.x];
}

__global__ void scan_in_one_block(const int *in, int *out, int n) {
    __shared__ int total;
    int carry = 0;
    for (int start = 0; start < n; start += TILE) {
        int i = start + threadIdx.x;
        int value = i < n ? in[i] : 0;
        int sum = block_scan(value);
        if (i < n)
            out[i] = carry + sum - value;
        if (threadIdx.x == TILE - 1)
            total = sum;
        __syncthreads();
        carry += total;
    }
}

void exclusive_scan(const int *in, int *out, int n) {
    if (n == 0)
        return;
    int tiles = (n + TILE - 1) / TILE;
    int *totals;
    cudaMalloc(&totals, tiles * sizeof(int));
    scan_tiles<<<tiles, TILE>>>(in, out, totals, n);
    if (tiles > 1) {
        scan_in_one_block<<<1, TILE>>>(totals, totals, tiles);
        add_offsets<<<tiles, TILE>>>(totals, out, n);
    }
    cudaFree(totals);
}
