// Lab 21: Softmax. README.md has the task, and `warpreel grade` your score.

// TODO: expf overflows for large scores. Fix that first, and then share each row among threads.
__global__ void softmax_rows(const float *in, float *out, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float sum = 0;
    for (int i = 0; i < columns; i++)
        sum += expf(in[row * columns + i]);
    for (int i = 0; i < columns; i++)
        out[row * columns + i] = expf(in[row * columns + i]) / sum;
}

// Sets each row of out to the softmax of that row of `in`. Both are device pointers, and either
// size may be 0.
void softmax(const float *in, float *out, int rows, int columns) {
    if (rows > 0)
        softmax_rows<<<(rows + 127) / 128, 128>>>(in, out, rows, columns);
}
