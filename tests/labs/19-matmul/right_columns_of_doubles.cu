// A flat block, in which each thread sums a column of eight in doubles. No loop has a pragma.

const int TILE = 64, DEPTH = 8, OWN = 8, THREADS = TILE * TILE / OWN;

__global__ void product(const float *a, const float *b, float *c, int m, int inner, int n) {
    __shared__ float left[TILE * DEPTH], right[DEPTH * TILE];
    int t = threadIdx.x, top = blockIdx.x * TILE, column = blockIdx.y * TILE + t % TILE;
    int own = t / TILE * OWN;
    double sums[OWN] = {};
    for (int first = 0; first < inner; first += DEPTH) {
        int row = top + t / DEPTH, of_a = first + t % DEPTH, of_b = first + t / TILE;
        left[t] = row < m && of_a < inner ? a[row * inner + of_a] : 0;
        right[t] = of_b < inner && column < n ? b[of_b * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < DEPTH; k++) {
            float factor = right[k * TILE + t % TILE];
            for (int i = 0; i < OWN; i++)
                sums[i] += left[(own + i) * DEPTH + k] * factor;
        }
        __syncthreads();
    }
    for (int i = 0; i < OWN; i++)
        if (top + own + i < m && column < n)
            c[(top + own + i) * n + column] = sums[i];
}

void multiply(const float *a, const float *b, float *c, int rows, int inner, int columns) {
    product<<<dim3(rows / TILE + 1, columns / TILE + 1), THREADS>>>(a, b, c, rows, inner, columns);
}
