// Gives each thread a run of neighbours.
//
// loses: Coalesced
// cause: inefficient

__global__ void difference(const int *a, const int *b, int *out, int n) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    int threads = gridDim.x * blockDim.x;
    int run = (n + threads - 1) / threads;
    for (int i = first * run; i < min(n, (first + 1) * run); i++)
        out[i] = abs(a[i] - b[i]);
}
