// Recursive unpadded Blelloch on a copy that is rounded up to a power of two, in adjacent pairs.

const int THREADS = 512, TILE = 2 * THREADS;

__global__ void scan_tiles(int *values, int *totals) {
    __shared__ int tree[TILE];
    int t = threadIdx.x, *tile = values + blockIdx.x * TILE;
    tree[2 * t] = tile[2 * t];
    tree[2 * t + 1] = tile[2 * t + 1];
    for (int gap = 1; gap < TILE; gap *= 2) {
        __syncthreads();
        int right = 2 * gap * (t + 1) - 1;
        if (right < TILE)
            tree[right] += tree[right - gap];
    }
    if (t == 0) {
        totals[blockIdx.x] = tree[TILE - 1];
        tree[TILE - 1] = 0;
    }
    for (int gap = TILE / 2; gap > 0; gap /= 2) {
        __syncthreads();
        int right = 2 * gap * (t + 1) - 1;
        if (right < TILE) {
            int left = tree[right - gap];
            tree[right - gap] = tree[right];
            tree[right] += left;
        }
    }
    __syncthreads();
    tile[2 * t] = tree[2 * t];
    tile[2 * t + 1] = tree[2 * t + 1];
}

__global__ void add_offsets(int *values, const int *offsets) {
    int i = blockIdx.x * TILE + 2 * threadIdx.x;
    values[i] += offsets[blockIdx.x];
    values[i + 1] += offsets[blockIdx.x];
}

void exclusive_scan(const int *in, int *out, int n) {
    int padded = TILE, *values, *totals;
    while (padded < n)
        padded *= 2;
    int tiles = padded / TILE;
    cudaMalloc(&values, padded * sizeof(int));
    cudaMalloc(&totals, tiles * sizeof(int));
    cudaMemset(values, 0, padded * sizeof(int));
    cudaMemcpy(values, in, n * sizeof(int), cudaMemcpyDeviceToDevice);
    scan_tiles<<<tiles, THREADS>>>(values, totals);
    if (tiles > 1) {
        exclusive_scan(totals, totals, tiles);
        add_offsets<<<tiles, THREADS>>>(values, totals);
    }
    cudaMemcpy(out, values, n * sizeof(int), cudaMemcpyDeviceToDevice);
    cudaFree(values);
    cudaFree(totals);
}
