// An online softmax: one pass finds a row's maximum and its sum together, and a second writes.
//
//     score     1      3        0             2
//     max       1      3        3             3
//     sum       1      1.135    1.185         1.553     a new maximum scales the old sum down
#include <float.h>

const int WARP = 32;
const int SHORT_THREADS = 256, LONG_THREADS = 512;
const int LONG_ROW = 1024; // from this length a row gets a block, and below it a warp

// Of some scores: their maximum, and the sum of exp(score - max).
struct Partial {
    float max, sum;
};

// Of no scores. With -INFINITY, joining two of these would take exp(-inf + inf), which is NaN.
__device__ Partial empty_partial() {
    return {-FLT_MAX, 0};
}

// Associative and commutative, so partials can be folded in any tree.
__device__ Partial join(Partial p, Partial q) {
    float max = fmaxf(p.max, q.max);
    return {max, p.sum * expf(p.max - max) + q.sum * expf(q.max - max)};
}

// Gives every lane the partial of the whole warp. Folding the maximum first means that each sum is
// scaled once, where a tree of joins would scale it in every round.
__device__ Partial join_warp(Partial own) {
    float max = own.max;
    for (int gap = WARP / 2; gap > 0; gap /= 2)
        max = fmaxf(max, __shfl_xor_sync(0xffffffff, max, gap));
    float sum = own.sum * expf(own.max - max);
    for (int gap = WARP / 2; gap > 0; gap /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, gap);
    return {max, sum};
}

// The two passes of thread t, of the `threads` that share a row.
__device__ Partial read_row(const float *in, int columns, int t, int threads) {
    Partial own = empty_partial();
    for (int i = t; i < columns; i += threads)
        own = join(own, {in[i], 1});
    return own;
}

__device__ void write_row(const float *in, float *out, int columns, int t, int threads,
                          Partial whole) {
    float scale = 1 / whole.sum;
    for (int i = t; i < columns; i += threads)
        out[i] = expf(in[i] - whole.max) * scale;
}

// A warp for each row, which needs no shared memory and no barrier.
__global__ void softmax_short(const float *in, float *out, int rows, int columns) {
    int row = (blockIdx.x * SHORT_THREADS + threadIdx.x) / WARP, lane = threadIdx.x % WARP;
    if (row >= rows)
        return; // whole warps leave, so the shuffles have all their lanes
    int first = row * columns;
    Partial whole = join_warp(read_row(in + first, columns, lane, WARP));
    write_row(in + first, out + first, columns, lane, WARP, whole);
}

// A block for each row.
__global__ void softmax_long(const float *in, float *out, int columns) {
    const int WARPS = LONG_THREADS / WARP;
    __shared__ Partial of_warp[WARPS];
    int first = blockIdx.x * columns, t = threadIdx.x, lane = t % WARP;
    Partial part = join_warp(read_row(in + first, columns, t, LONG_THREADS));
    if (lane == 0)
        of_warp[t / WARP] = part;
    __syncthreads();

    // Every warp joins the warps' partials for itself, which saves a second barrier.
    Partial whole = join_warp(lane < WARPS ? of_warp[lane] : empty_partial());
    write_row(in + first, out + first, columns, t, LONG_THREADS, whole);
}

void softmax(const float *in, float *out, int rows, int columns) {
    if (rows == 0 || columns == 0)
        return;
    int rows_per_block = SHORT_THREADS / WARP;
    int blocks = (rows + rows_per_block - 1) / rows_per_block;
    if (columns < LONG_ROW)
        softmax_short<<<blocks, SHORT_THREADS>>>(in, out, rows, columns);
    else
        softmax_long<<<rows, LONG_THREADS>>>(in, out, columns);
}
