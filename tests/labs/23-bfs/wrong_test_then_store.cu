// Tests a level and then stores it, so on a GPU two threads can both add a vertex to the queue.
//
// loses: No errors
// loses: Hubs
// cause: global-race

const int THREADS = 256;
const int TEAM = 1; // lanes for each vertex of the frontier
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
        if (levels[w] == UNSEEN) {
            levels[w] = next_level;
            next[atomicAdd(next_size, 1)] = w;
        }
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
