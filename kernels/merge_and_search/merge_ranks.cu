// A merge by ranks: each value finds its own place, by a binary search of the other array
//
//     a       1 3 4 7      b       2 7 9
//     place   0 2 3 4      place   1 5 6      its own index, plus its rank in the other array
//
// Equal values must not take the same place. So a value of a counts the smaller ones in b, and a
// value of b counts the smaller and the equal ones in a. That also makes the merge stable. Every
// value pays for a search, so the work is N log N, where a serial merge's is N.
//
// lesson: 12.1
// view: dataflow
#include "merge.h"

// How many of the sorted values go before `value`.
__device__ int rank_in(const int *sorted, int count, int value, bool equals_go_first) {
    int low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2, other = sorted[middle];
        if (other < value || (equals_go_first && other == value))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__global__ void merge_ranks(const int *a, int m, const int *b, int n, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, j = i - m;
    if (i < m) {
        int value = a[i];
        out[i + rank_in(b, n, value, false)] = value;
    } else if (j < n) {
        int value = b[j];
        out[j + rank_in(a, m, value, true)] = value;
    }
}

int main(int argc, char **argv) {
    Merge merge(argc, argv);
    merge_ranks<<<blocks_for(merge.count), threads_for(merge.count)>>>(
        merge.a.upload(), merge.a.count, merge.b.upload(), merge.b.count, merge.out.device());
    return merge.check_out();
}
