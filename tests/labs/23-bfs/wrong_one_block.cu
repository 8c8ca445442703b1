// One block does the whole search, however large the frontier.
//
// loses: Shared among blocks
// may lose: Time
// loses: Hubs
// cause: inefficient

__global__ void search(const int *starts, const int *targets, int *levels, int *queue, int source) {
    __shared__ int tail;
    if (threadIdx.x == 0) {
        levels[source] = 0;
        queue[0] = source;
        tail = 1;
    }
    __syncthreads();
    for (int begin = 0, end = 1, level = 1; begin < end; level++) {
        for (int i = begin + threadIdx.x; i < end; i += blockDim.x) {
            for (int k = starts[queue[i]], last = starts[queue[i] + 1]; k < last; k++) {
                int w = targets[k];
                if (atomicCAS(&levels[w], -1, level) == -1)
                    queue[atomicAdd(&tail, 1)] = w;
            }
        }
        __syncthreads();
        begin = end;
        end = tail;
        __syncthreads();
    }
}

void find_levels(const int *starts, const int *targets, int *levels, int vertices, int edges,
                 int source) {
    int *queue;
    cudaMalloc(&queue, vertices * sizeof(int));
    cudaMemset(levels, 0xff, vertices * sizeof(int));
    search<<<1, 1024>>>(starts, targets, levels, queue, source);
    cudaFree(queue);
}
