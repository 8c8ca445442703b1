// Sets out[i] to FACTOR * in[i], and *total to the sum of in. All are device pointers.
const int FACTOR = 2, DEFAULT_THREADS = 64;

__global__ void scale_each(const int *in, int *out, int *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef FAULT_scale_first // Element 0 is left out.
    if (i > 0 && i < n)
#else
    if (i < n)
#endif
        out[i] = FACTOR * in[i];
    if (i < n)
#ifdef FAULT_total_race
        *total += in[i];
#else
        atomicAdd(total, in[i]);
#endif
}

void scale(const int *in, int *out, int *total, int n) {
#ifndef FAULT_total_unset
    cudaMemset(total, 0, sizeof(int));
#endif
#if 1
    scale_each<<<n / DEFAULT_THREADS + 1, DEFAULT_THREADS>>>(in, out, total, n);
#endif
}
