// Each block takes one range of the elements, and reads its inputs again in a branch.

__global__ void difference(const int *a, const int *b, int *out, int n) {
    int share = (n + gridDim.x - 1) / gridDim.x;
    int end = min(n, (int)(blockIdx.x + 1) * share);
    for (int i = blockIdx.x * share + threadIdx.x; i < end; i += blockDim.x) {
        out[i] = a[i] - b[i];
        if (a[i] < b[i])
            out[i] = b[i] - a[i];
    }
}
