// A merge by its path: a thread finds where its run of outputs starts, and merges serially
//
//     out      1 2 3 4 | 7 7 8 9 | 10 11 13 15
//     from     a b a a | a b a b | b  b  a  b
//     co-rank  0         3         5               how many of the outputs before came from a
//
// One search serves RUN outputs, and every thread has as many outputs, whatever the values are.
// But the lanes of a warp store RUN values apart. A faster merge does this in a shared tile.
//
// lesson: 12.2
// view: dataflow
#include "merge.h"

#ifndef RUN
#define RUN 4
#endif

// How many of the first k outputs come from a.
__host__ __device__ int co_rank(int k, const int *a, int m, const int *b, int n) {
    int low = k > n ? k - n : 0, high = k < m ? k : m;
    while (low < high) {
        int i = (low + high) / 2;
        if (a[i] <= b[k - i - 1])
            low = i + 1; // a[i] is among them
        else
            high = i;
    }
    return low;
}

__global__ void merge_path(const int *a, int m, const int *b, int n, int *out) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * RUN;
    if (first >= m + n)
        return;
    int i = co_rank(first, a, m, b, n), j = first - i;
    for (int k = first; k < first + RUN && k < m + n; k++) {
        bool from_a = j == n || (i < m && a[i] <= b[j]);
        out[k] = from_a ? a[i++] : b[j++];
    }
}

int main(int argc, char **argv) {
    Merge merge(argc, argv);
    int m = merge.a.count, n = merge.b.count, runs = blocks_for(merge.count, RUN);
    merge_path<<<blocks_for(runs), threads_for(runs)>>>(merge.a.upload(), m, merge.b.upload(), n,
                                                        merge.out.device());
    Array<int> co_ranks(runs);
    for (int run = 0; run < runs; run++)
        co_ranks[run] = co_rank(run * RUN, merge.a.host, m, merge.b.host, n);
    show("co-rank", co_ranks);
    return merge.check_out();
}
