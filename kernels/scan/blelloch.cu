// Blelloch's scan: up a tree and down again, with little work and many idle lanes
//
//     in    3 1 7  0  4  1  6  3
//     out   0 3 4 11 11 15 16 22      the sum of all that comes before
//
// Going up, each node adds its two children. Going down, each node hands its left child the sum of
// all before it, and its right child that sum plus the left child's own. N values take 2(N - 1)
// additions, but in 2 log N rounds, and near the root nearly every thread is idle.
//
// lesson: 5.6
// view: dataflow
#include "scan.h"

// Each block scans n values, two a thread; n is a power of two.
__global__ void scan_blelloch(const int *in, int *out, int count) {
    extern __shared__ int tree[];
    int t = threadIdx.x;
    int n = 2 * blockDim.x;
    int base = blockIdx.x * n;

    // The values are the leaves; zeros fill the rest.
    warpreel_phase("load");
    for (int i = t; i < n; i += n / 2)
        tree[i] = base + i < count ? in[base + i] : 0;
    __syncthreads();

    // Each node becomes the sum of its subtree.
    warpreel_phase("up-sweep");
    for (int gap = 1; gap < n; gap *= 2) {
        int right = 2 * gap * (t + 1) - 1;
        if (right < n)
            tree[right] += tree[right - gap];
        __syncthreads();
    }

    // Nothing comes before the root.
    warpreel_phase("clear");
    if (t == 0)
        tree[n - 1] = 0;
    __syncthreads();

    // Each node becomes the sum of all before it.
    warpreel_phase("down-sweep");
    for (int gap = n / 2; gap > 0; gap /= 2) {
        int right = 2 * gap * (t + 1) - 1;
        if (right < n) {
            int left = tree[right - gap];
            tree[right - gap] = tree[right];
            tree[right] += left;
        }
        __syncthreads();
    }

    // The leaves are the answer.
    warpreel_phase("store");
    for (int i = t; i < n; i += n / 2)
        if (base + i < count)
            out[base + i] = tree[i];
}

static int tree_size(int tile) {
    return tile;
}

int main(int argc, char **argv) {
    TileScan scan = {scan_blelloch, EXCLUSIVE, 2, 1024, 2, tree_size};
    return run_scan(scan, size_argument(argc, argv, 16));
}
