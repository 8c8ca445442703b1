// Blelloch's scan, padded: a spare word after every 32 takes the tree off the same banks
//
//     node   31 63 95 127      one round's nodes, 32 apart
//     bank   31 31 31  31      plain
//     bank   31  0  1   2      at node + node / 32
//
// The nodes of a round are a power of two apart, which is the worst case for 32 banks. Skipping a
// word after every 32 moves each stretch one bank on. The tree is that of blelloch.cu; give
// that the same size to compare them.
//
// lesson: 5.7
// view: memory
#include "scan.h"

__host__ __device__ int padded(int node) {
    return node + node / WARP;
}

__global__ void scan_blelloch_padded(const int *in, int *out, int count) {
    extern __shared__ int tree[];
    int t = threadIdx.x;
    int n = 2 * blockDim.x;
    int first = blockIdx.x * n + t, second = first + n / 2;

    // The values are the leaves.
    warpreel_phase("load");
    tree[padded(t)] = first < count ? in[first] : 0;
    tree[padded(t + n / 2)] = second < count ? in[second] : 0;
    __syncthreads();

    // Sums of subtrees, towards the root.
    warpreel_phase("up-sweep");
    for (int gap = 1; gap < n; gap *= 2) {
        int right = 2 * gap * (t + 1) - 1;
        if (right < n)
            tree[padded(right)] += tree[padded(right - gap)];
        __syncthreads();
    }

    // The root gets the identity.
    warpreel_phase("clear");
    if (t == 0)
        tree[padded(n - 1)] = 0;
    __syncthreads();

    // Sums of all before, towards the leaves.
    warpreel_phase("down-sweep");
    for (int gap = n / 2; gap > 0; gap /= 2) {
        int right = 2 * gap * (t + 1) - 1;
        if (right < n) {
            int left = tree[padded(right - gap)];
            tree[padded(right - gap)] = tree[padded(right)];
            tree[padded(right)] += left;
        }
        __syncthreads();
    }

    // The leaves are the answer.
    warpreel_phase("store");
    if (first < count)
        out[first] = tree[padded(t)];
    if (second < count)
        out[second] = tree[padded(t + n / 2)];
}

int main(int argc, char **argv) {
    TileScan scan = {scan_blelloch_padded, EXCLUSIVE, 2, 1024, 2, padded};
    return run_scan(scan, size_argument(argc, argv, 256));
}
