// The textbook's first search: a thread for every vertex at every level. Its races are harmless.
//
// loses: Linear work
// loses: Hubs
// cause: inefficient
// earns: 70 to 80

__global__ void next_level(const int *starts, const int *targets, int *levels, int vertices,
                           int now, int *changed) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= vertices || levels[v] != now)
        return;
    for (int k = starts[v]; k < starts[v + 1]; k++) {
        if (levels[targets[k]] == -1) {
            levels[targets[k]] = now + 1;
            *changed = 1;
        }
    }
}

void find_levels(const int *starts, const int *targets, int *levels, int vertices, int edges,
                 int source) {
    int *changed, zero = 0;
    cudaMalloc(&changed, sizeof(int));
    cudaMemset(levels, 0xff, vertices * sizeof(int));
    cudaMemcpy(levels + source, &zero, sizeof(int), cudaMemcpyHostToDevice);
    for (int now = 0, goes_on = 1; goes_on; now++) {
        cudaMemset(changed, 0, sizeof(int));
        next_level<<<(vertices + 255) / 256, 256>>>(starts, targets, levels, vertices, now,
                                                    changed);
        cudaMemcpy(&goes_on, changed, sizeof(int), cudaMemcpyDeviceToHost);
    }
    cudaFree(changed);
}
