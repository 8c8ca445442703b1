// A segmented scan as a tree: Blelloch's two sweeps, stopped at the heads
//
//     in      3 1  7 0 4 1  6  3
//     heads   1 0  0 1 0 0  0  0
//     out     3 4 11 0 4 5 11 14
//
// A node's flag says that its subtree holds a head, and its sum then covers only what follows the
// last one. Nothing from the left gets past a flagged subtree, going up or coming down.
//
// lesson: 6.3
// view: dataflow
// beside: segmented-flat
#include "segmented.h"

__global__ void segmented_tree(const int *in, const int *heads, int *out, int start, int count) {
    __shared__ int tree[TILE], has_head[TILE];
    int t = threadIdx.x, n = blockDim.x;
    int i = start + t;

    // The values and their flags are the leaves.
    warpreel_phase("load");
    int value = i < count ? load_value(in, heads, out, start, i) : 0;
    int head = i < count ? heads[i] : 0;
    tree[t] = value;
    has_head[t] = head;
    __syncthreads();

    // A right child with no head of its own continues its left sibling.
    warpreel_phase("up-sweep");
    for (int gap = 1; gap < n; gap *= 2) {
        int right = 2 * gap * (t + 1) - 1;
        if (right < n && !has_head[right]) {
            tree[right] += tree[right - gap];
            has_head[right] = has_head[right - gap];
        }
        __syncthreads();
    }

    // Nothing runs into the root.
    warpreel_phase("clear");
    if (t == 0)
        tree[n - 1] = 0;
    __syncthreads();

    // Each node becomes the sum that runs into it from the left.
    warpreel_phase("down-sweep");
    for (int gap = n / 2; gap > 0; gap /= 2) {
        int right = 2 * gap * (t + 1) - 1;
        if (right < n) {
            int left = tree[right - gap], before = tree[right];
            tree[right - gap] = before;
            tree[right] = has_head[right - gap] ? left : before + left;
        }
        __syncthreads();
    }

    // A head ignores what runs into it.
    warpreel_phase("store");
    if (i < count)
        out[i] = head ? value : tree[t] + value;
}

int main(int argc, char **argv) {
    return run_segmented(segmented_tree, size_argument(argc, argv, 16, 1 << 24));
}
