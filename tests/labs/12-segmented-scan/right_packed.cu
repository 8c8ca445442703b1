// Numbers the segments by a plain scan, and takes a plain maximum of (number, value) in one word.

typedef long long Word;
const int TILE = 128;

template <bool ADDS> __device__ Word combine(Word a, Word b) {
    return ADDS ? a + b : a > b ? a : b;
}

template <bool ADDS> __global__ void scan_tiles(Word *words, Word *totals, int n) {
    __shared__ Word tile[TILE];
    int t = threadIdx.x, i = blockIdx.x * TILE + t;
    Word mine = i < n ? words[i] : 0;
    for (int gap = 1; gap < TILE; gap *= 2) {
        tile[t] = mine;
        __syncthreads();
        if (t >= gap)
            mine = combine<ADDS>(tile[t - gap], mine);
        __syncthreads();
    }
    if (i < n)
        words[i] = mine;
    if (t == TILE - 1)
        totals[blockIdx.x] = mine;
}

template <bool ADDS> __global__ void join_tiles(Word *words, const Word *totals, int n) {
    int i = (blockIdx.x + 1) * TILE + threadIdx.x;
    if (i < n)
        words[i] = combine<ADDS>(totals[blockIdx.x], words[i]);
}

template <bool ADDS> void scan(Word *words, int n) {
    int tiles = (n + TILE - 1) / TILE;
    Word *totals;
    cudaMalloc(&totals, tiles * sizeof(Word));
    scan_tiles<ADDS><<<tiles, TILE>>>(words, totals, n);
    if (tiles > 1) {
        scan<ADDS>(totals, tiles);
        join_tiles<ADDS><<<tiles - 1, TILE>>>(words, totals, n);
    }
    cudaFree(totals);
}

__global__ void convert(int stage, const int *values, const unsigned char *heads, Word *words,
                        int *out, int n) {
    int i = blockIdx.x * TILE + threadIdx.x;
    if (i < n && stage == 0)
        words[i] = heads[i];
    if (i < n && stage == 1)
        words[i] = words[i] << 32 | (values[i] ^ 0x80000000U);
    if (i < n && stage == 2)
        out[i] = (int)((unsigned)words[i] ^ 0x80000000U);
}

void running_max(const int *values, const unsigned char *heads, int *out, int n) {
    if (n == 0)
        return;
    int tiles = (n + TILE - 1) / TILE;
    Word *words;
    cudaMalloc(&words, n * sizeof(Word));
    convert<<<tiles, TILE>>>(0, values, heads, words, out, n);
    scan<true>(words, n);
    convert<<<tiles, TILE>>>(1, values, heads, words, out, n);
    scan<false>(words, n);
    convert<<<tiles, TILE>>>(2, values, heads, words, out, n);
    cudaFree(words);
}
