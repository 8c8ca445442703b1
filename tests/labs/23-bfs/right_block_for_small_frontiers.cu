// One block goes from level to level while the frontier is small. A large frontier gets a grid,
// whose blocks collect what they find in shared memory. The host reads 16 bytes after each launch.

const int THREADS = 256, WARP = 32, SMALL = 128, OWN = 512;

// One queue holds every vertex that is found. The frontier is from `begin` to `end`.
struct Search {
    int begin, end, tail, level;
};

__global__ void search_in_block(const int *starts, const int *targets, int *levels, int *queue,
                                Search *search) {
    __shared__ int tail;
    Search now = *search;
    if (threadIdx.x == 0)
        tail = now.tail;
    __syncthreads();
    while (now.begin < now.end && now.end - now.begin <= SMALL) {
        for (int i = now.begin + threadIdx.x / WARP; i < now.end; i += THREADS / WARP)
            for (int k = starts[queue[i]] + threadIdx.x % WARP; k < starts[queue[i] + 1]; k += WARP)
                if (atomicCAS(&levels[targets[k]], -1, now.level + 1) == -1)
                    queue[atomicAdd(&tail, 1)] = targets[k];
        __syncthreads();
        now = {now.end, tail, tail, now.level + 1};
        __syncthreads();
    }
    if (threadIdx.x == 0)
        *search = now;
}

__global__ void expand(const int *starts, const int *targets, int *levels, int *queue, Search now,
                       int *tail) {
    __shared__ int own[OWN], count, first;
    int i = now.begin + blockIdx.x * THREADS + threadIdx.x;
    if (threadIdx.x == 0)
        count = 0;
    __syncthreads();
    if (i < now.end) {
        for (int k = starts[queue[i]], end = starts[queue[i] + 1]; k < end; k++) {
            int w = targets[k];
            if (atomicMin((unsigned *)&levels[w], now.level + 1) != ~0u)
                continue;
            int place = atomicAdd(&count, 1);
            if (place < OWN)
                own[place] = w;
            else
                queue[atomicAdd(tail, 1)] = w;
        }
    }
    __syncthreads();
    if (threadIdx.x == 0)
        first = atomicAdd(tail, min(count, OWN));
    __syncthreads();
    for (int k = threadIdx.x; k < min(count, OWN); k += THREADS)
        queue[first + k] = own[k];
}

void find_levels(const int *starts, const int *targets, int *levels, int vertices, int edges,
                 int source) {
    int *queue;
    Search now = {0, 1, 1, 0}, *search;
    cudaMalloc(&queue, vertices * sizeof(int));
    cudaMalloc(&search, sizeof now);
    cudaMemset(levels, 0xff, vertices * sizeof(int));
    cudaMemset(levels + source, 0, sizeof(int));
    cudaMemcpy(queue, &source, sizeof(int), cudaMemcpyHostToDevice);
    while (now.begin < now.end) {
        int size = now.end - now.begin;
        cudaMemcpy(search, &now, sizeof now, cudaMemcpyHostToDevice);
        if (size <= SMALL)
            search_in_block<<<1, THREADS>>>(starts, targets, levels, queue, search);
        else
            expand<<<(size + THREADS - 1) / THREADS, THREADS>>>(starts, targets, levels, queue, now,
                                                                &search->tail);
        cudaMemcpy(&now, search, sizeof now, cudaMemcpyDeviceToHost);
        if (size > SMALL)
            now = {now.end, now.tail, now.tail, now.level + 1};
    }
    cudaFree(queue);
    cudaFree(search);
}
