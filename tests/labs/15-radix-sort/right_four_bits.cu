// Four bits a pass. Each warp counts its digits by ballot, and one scan orders all the counts.

const int TILE = 512;

// In place, and inclusive.
__global__ void scan_tiles(int *values, int *totals, int n) {
    __shared__ int tile[2][TILE];
    int t = threadIdx.x, i = blockIdx.x * TILE + t, side = 0;
    tile[0][t] = i < n ? values[i] : 0;
    __syncthreads();
    for (int gap = 1; gap < TILE; gap *= 2, side ^= 1) {
        tile[side ^ 1][t] = tile[side][t] + (t >= gap ? tile[side][t - gap] : 0);
        __syncthreads();
    }
    if (i < n)
        values[i] = tile[side][t];
    if (t == TILE - 1)
        totals[blockIdx.x] = tile[side][t];
}

__global__ void join_tiles(int *values, const int *totals, int n) {
    int i = (blockIdx.x + 1) * TILE + threadIdx.x;
    if (i < n)
        values[i] += totals[blockIdx.x];
}

void scan(int *values, int n) {
    int tiles = (n + TILE - 1) / TILE, *totals;
    cudaMalloc(&totals, tiles * sizeof(int));
    scan_tiles<<<tiles, TILE>>>(values, totals, n);
    if (tiles > 1) {
        scan(totals, tiles);
        join_tiles<<<tiles - 1, TILE>>>(values, totals, n);
    }
    cudaFree(totals);
}

const int DIGITS = 16;

__global__ void pass(const unsigned *keys, const int *values, int *counts, unsigned *keys_out,
                     int *values_out, int shift, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = i % 32;
    int warps = gridDim.x * blockDim.x / 32;
    int digit = i < n ? ~keys[i] >> shift & (DIGITS - 1) : -1;
    for (int each = 0; each < DIGITS; each++) {
        unsigned votes = __ballot_sync(0xffffffff, digit == each);
        int *count = counts + each * warps + i / 32;
        if (!keys_out && lane == 0)
            *count = __popc(votes);
        if (keys_out && digit == each) {
            int place = *count - __popc(votes >> lane);
            keys_out[place] = keys[i];
            values_out[place] = values[i];
        }
    }
}

void sort_falling(unsigned *keys, int *values, int n, int bits) {
    if (n == 0)
        return;
    int blocks = (n + 127) / 128, *counts, *moved_values;
    unsigned *moved_keys;
    cudaMalloc(&counts, DIGITS * 4 * blocks * sizeof(int));
    cudaMalloc(&moved_keys, n * sizeof(int));
    cudaMalloc(&moved_values, n * sizeof(int));
    for (int shift = 0; shift < bits; shift += 4) {
        pass<<<blocks, 128>>>(keys, values, counts, nullptr, nullptr, shift, n);
        scan(counts, DIGITS * 4 * blocks);
        pass<<<blocks, 128>>>(keys, values, counts, moved_keys, moved_values, shift, n);
        cudaMemcpy(keys, moved_keys, n * sizeof(int), cudaMemcpyDeviceToDevice);
        cudaMemcpy(values, moved_values, n * sizeof(int), cudaMemcpyDeviceToDevice);
    }
    cudaFree(counts);
    cudaFree(moved_keys);
    cudaFree(moved_values);
}
