// A merge by merge path. The output is cut into equal tiles, and a search finds how much of a comes
// before each cut. A block copies its two pieces to shared memory, and cuts them again for its
// threads by the same search.
//
//     a      1 4 | 4 7 | 9
//     b      2   | 4   | 8          cuts   0 2 4 5
//     keys 1 2 4 | 4 4 7 | 8 9

const int THREADS = 128;
const int RUN = 7; // outputs of a thread; odd, so that the lanes' runs start in different banks
const int TILE = THREADS * RUN;

// How many of the first k outputs come from a. Ties go to a, here as in the merge itself.
__device__ int co_rank(int k, const int *a, int m, const int *b, int n) {
    int low = max(0, k - n), high = min(k, m);
    while (low < high) {
        int i = (low + high) / 2;
        if (a[i] <= b[k - 1 - i])
            low = i + 1; // a[i] comes before a key of b that would be taken
        else
            high = i;
    }
    return low;
}

// A thread for each cut, so that all the slow searches of device memory wait at the same time.
__global__ void find_cuts(const int *a, int m, const int *b, int n, int *cuts, int tiles) {
    int tile = blockIdx.x * blockDim.x + threadIdx.x;
    if (tile <= tiles)
        cuts[tile] = co_rank(min(tile * TILE, m + n), a, m, b, n);
}

__global__ void merge_tiles(const int *a_keys, const int *a_values, const int *b_keys,
                            const int *b_values, const int *cuts, int *keys, int *values,
                            int total) {
    __shared__ int tile_keys[TILE], tile_values[TILE], sources[TILE];
    int first = blockIdx.x * TILE, count = min(TILE, total - first);
    int a_first = cuts[blockIdx.x], b_first = first - a_first;
    int m = cuts[blockIdx.x + 1] - a_first, n = count - m;

    // The two pieces together fill the tile: that of a, and then that of b.
    for (int k = threadIdx.x; k < count; k += THREADS) {
        tile_keys[k] = k < m ? a_keys[a_first + k] : b_keys[b_first + k - m];
        tile_values[k] = k < m ? a_values[a_first + k] : b_values[b_first + k - m];
    }
    __syncthreads();

    // Each thread merges a run, and notes where in the tile each output is.
    const int *a = tile_keys, *b = tile_keys + m;
    int start = min((int)threadIdx.x * RUN, count), end = min(start + RUN, count);
    int i = co_rank(start, a, m, b, n), j = start - i;
    for (int k = start; k < end; k++)
        sources[k] = j == n || (i < m && a[i] <= b[j]) ? i++ : m + j++;
    __syncthreads();

    // Neighbouring lanes store neighbouring outputs.
    for (int k = threadIdx.x; k < count; k += THREADS) {
        keys[first + k] = tile_keys[sources[k]];
        values[first + k] = tile_values[sources[k]];
    }
}

void merge_sorted(const int *a_keys, const int *a_values, int m, const int *b_keys,
                  const int *b_values, int n, int *keys, int *values) {
    if (m + n == 0)
        return;
    int tiles = (m + n + TILE - 1) / TILE, *cuts;
    cudaMalloc(&cuts, (tiles + 1) * sizeof(int));
    find_cuts<<<tiles / THREADS + 1, THREADS>>>(a_keys, m, b_keys, n, cuts, tiles);
    merge_tiles<<<tiles, THREADS>>>(a_keys, a_values, b_keys, b_values, cuts, keys, values, m + n);
    cudaFree(cuts);
}
