// One launch, well past the reference solution. A thread walks down a column with the filter's
// rows in registers, spends little on strengths of 0, and stores eight strengths as one word.

const int STRENGTHS = 64, RUN = 8;

__device__ int grey_of(unsigned colour) {
    return __dp4a(colour, 77u | 150u << 8 | 29u << 16, 0u) >> 8;
}

// A block takes RUN whole rows, so no other adds to their sums.
__global__ void find_in_rows(const unsigned *photo, unsigned char *edges, int *counts,
                             int *row_sums, int width, int height) {
    __shared__ int own_counts[STRENGTHS], own_sums[RUN];
    int t = threadIdx.x, top = blockIdx.x * RUN, rows = min(RUN, height - top);
    if (t < STRENGTHS)
        own_counts[t] = 0;
    if (t < RUN)
        own_sums[t] = 0;
    __syncthreads();
    for (int x = t; x < width; x += blockDim.x) {
        int left = max(x - 1, 0), right = min(x + 1, width - 1), slope[RUN + 2], mean[RUN + 2];
#pragma unroll
        for (int r = 0; r < RUN + 2; r++) {
            int row = min(max(top + r - 1, 0), height - 1) * width;
            int before = grey_of(photo[row + left]), after = grey_of(photo[row + right]);
            slope[r] = after - before;
            mean[r] = before + after + 2 * grey_of(photo[row + x]);
        }
        unsigned long long packed = 0;
#pragma unroll
        for (int r = 0; r < RUN; r++) {
            int across = slope[r] + 2 * slope[r + 1] + slope[r + 2], down = mean[r + 2] - mean[r];
            int square = (across * across + down * down) >> 8;
            if (square > 0 && r < rows) {
                int strength = min((int)sqrtf(square), STRENGTHS - 1);
                atomicAdd(&own_counts[strength], 1);
                atomicAdd(&own_sums[r], strength);
                packed |= (unsigned long long)strength << 8 * r;
            }
        }
        if (height % RUN == 0)
            *(unsigned long long *)&edges[x * height + top] = packed;
        else
            for (int r = 0; r < rows; r++)
                edges[x * height + top + r] = packed >> 8 * r;
    }
    __syncthreads();

    // The pixels that were not counted have strength 0.
    if (t > 0 && t < STRENGTHS && own_counts[t] > 0) {
        atomicAdd(&counts[t], own_counts[t]);
        atomicSub(&own_counts[0], own_counts[t]);
    }
    __syncthreads();
    if (t == 0)
        atomicAdd(&counts[0], rows * width + own_counts[0]);
    if (t < rows)
        row_sums[top + t] = own_sums[t];
}

void find_edges(const uchar4 *photo, unsigned char *edges, int *counts, int *row_sums, int width,
                int height) {
    cudaMemset(counts, 0, STRENGTHS * sizeof(int));
    find_in_rows<<<(height + RUN - 1) / RUN, 256>>>((const unsigned *)photo, edges, counts,
                                                    row_sums, width, height);
}
