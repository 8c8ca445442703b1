// This starter is for practice. `warpreel starter` makes the one to hand in.

// Sets out[i] to FACTOR * in[i], and *total to the sum of in. All are device pointers.
const int FACTOR = 2, DEFAULT_THREADS = 64;

__global__ void scale_each(const int *in, int *out, int *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > 0 && i < n)
        out[i] = FACTOR * in[i];
    if (i < n)
        *total += in[i];
}

void scale(const int *in, int *out, int *total, int n) {
    cudaMemset(total, 0, sizeof(int));
#if 1
    scale_each<<<n / DEFAULT_THREADS + 1, DEFAULT_THREADS>>>(in, out, total, n);
#endif
}
