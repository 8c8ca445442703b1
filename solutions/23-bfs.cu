// Breadth-first search with a queue for the frontier, so that each vertex and edge is visited once.
//
//     frontier   0  |  1 2  |  3  |  4  |  5
//     level      0     1       2     3     4
//
// Each launch turns one frontier into the next. A few lanes share a vertex, so that they read its
// edges together, and no thread is left alone with a hub.

const int THREADS = 256;
const int TEAM = 8; // lanes for each vertex of the frontier
const int UNSEEN = -1;

__global__ void start_search(int *levels, int *frontier, int source) {
    levels[source] = 0;
    frontier[0] = source;
}

__global__ void expand(const int *starts, const int *targets, int *levels, const int *frontier,
                       int size, int *next, int *next_size, int next_level) {
    int t = blockIdx.x * THREADS + threadIdx.x;
    if (t / TEAM >= size)
        return;
    int v = frontier[t / TEAM], end = starts[v + 1];
    for (int k = starts[v] + t % TEAM; k < end; k += TEAM) {
        int w = targets[k];
        // Of all the threads that reach w, only one finds it unseen.
        if (atomicCAS(&levels[w], UNSEEN, next_level) == UNSEEN)
            next[atomicAdd(next_size, 1)] = w;
    }
}

void find_levels(const int *starts, const int *targets, int *levels, int vertices, int edges,
                 int source) {
    // No vertex enters a queue twice, so this much room is enough.
    int *queues[2], *next_size;
    cudaMalloc(&queues[0], vertices * sizeof(int));
    cudaMalloc(&queues[1], vertices * sizeof(int));
    cudaMalloc(&next_size, sizeof(int));
    cudaMemset(levels, 0xff, vertices * sizeof(int)); // -1 is 0xff in every byte
    start_search<<<1, 1>>>(levels, queues[0], source);
    for (int level = 0, size = 1; size > 0; level++) {
        cudaMemset(next_size, 0, sizeof(int));
        expand<<<(size * TEAM + THREADS - 1) / THREADS, THREADS>>>(
            starts, targets, levels, queues[level % 2], size, queues[1 - level % 2], next_size,
            level + 1);
        cudaMemcpy(&size, next_size, sizeof(int), cudaMemcpyDeviceToHost);
    }
    cudaFree(queues[0]);
    cudaFree(queues[1]);
    cudaFree(next_size);
}
