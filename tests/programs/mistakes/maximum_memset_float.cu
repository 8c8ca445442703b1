// cudaMemset is asked to set each float to -1000, but it sets each byte to that number's low byte.
// says: is given -1000, which does not fit in a byte
#include <stdio.h>

#define ROWS 32
#define COLUMNS 8

__global__ void row_maximum(const float *scores, float *best) {
    for (int column = 0; column < COLUMNS; column++)
        best[threadIdx.x] = fmaxf(best[threadIdx.x], scores[threadIdx.x * COLUMNS + column]);
}

int main(void) {
    float scores[ROWS * COLUMNS], best[ROWS], *d_scores, *d_best;
    int wrong = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++)
        scores[i] = -1.0f - i;
    cudaMalloc(&d_scores, sizeof scores);
    cudaMalloc(&d_best, sizeof best);
    cudaMemcpy(d_scores, scores, sizeof scores, cudaMemcpyHostToDevice);
#ifdef FIXED
    for (int row = 0; row < ROWS; row++)
        best[row] = -1000.0f;
    cudaMemcpy(d_best, best, sizeof best, cudaMemcpyHostToDevice);
#else
    cudaMemset(d_best, -1000.0f, sizeof best); // warning: suspicious-memset
#endif
    row_maximum<<<1, ROWS>>>(d_scores, d_best);
    cudaMemcpy(best, d_best, sizeof best, cudaMemcpyDeviceToHost);
    cudaFree(d_scores);
    cudaFree(d_best);
    for (int row = 0; row < ROWS; row++)
        wrong |= best[row] != scores[row * COLUMNS];
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
