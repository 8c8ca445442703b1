// One launch. Each block finds its own cuts, and each pair finds its place by a search of the tile.

const int THREADS = 256, TILE = 512;

__device__ int co_rank(int k, const int *a, int m, const int *b, int n) {
    int low = max(0, k - n), high = min(k, m);
    while (low < high) {
        int i = (low + high) / 2;
        if (a[i] <= b[k - 1 - i])
            low = i + 1;
        else
            high = i;
    }
    return low;
}

// The number of keys below `key`; with `counts_ties`, of those that equal it too.
__device__ int rank_in(const int *keys, int count, int key, bool counts_ties) {
    int low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (keys[middle] < key || (counts_ties && keys[middle] == key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__global__ void merge_tiles(const int *a, const int *a_values, int m, const int *b,
                            const int *b_values, int n, int *keys, int *values) {
    __shared__ int tile[TILE], cuts[2];
    for (int first = blockIdx.x * TILE; first < m + n; first += gridDim.x * TILE) {
        int count = min(TILE, m + n - first);
        if (threadIdx.x < 2)
            cuts[threadIdx.x] = co_rank(first + threadIdx.x * count, a, m, b, n);
        __syncthreads();
        int i = cuts[0], j = first - i, from_a = cuts[1] - i;
        for (int k = threadIdx.x; k < count; k += THREADS)
            tile[k] = k < from_a ? a[i + k] : b[j + k - from_a];
        __syncthreads();
        for (int k = threadIdx.x; k < count; k += THREADS) {
            int place = k < from_a ? k + rank_in(tile + from_a, count - from_a, tile[k], false)
                                   : k - from_a + rank_in(tile, from_a, tile[k], true);
            keys[first + place] = tile[k];
            values[first + place] = k < from_a ? a_values[i + k] : b_values[j + k - from_a];
        }
        __syncthreads();
    }
}

void merge_sorted(const int *a, const int *a_values, int m, const int *b, const int *b_values,
                  int n, int *keys, int *values) {
    if (m + n > 0)
        merge_tiles<<<(m + n + TILE - 1) / TILE, THREADS>>>(a, a_values, m, b, b_values, n, keys,
                                                            values);
}
