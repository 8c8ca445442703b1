// The number of blocks is rounded down, so the last rows of the product are never written.
// says: product[96] to product[99]
// says: 96 threads, in 3 blocks of 32
// says: Round the number of blocks up
#include <stdio.h>

#define ROWS 100
#define COLUMNS 4
#define THREADS 32

__global__ void matvec(const int *matrix, const int *vector, int *product) {
    int row = blockIdx.x * THREADS + threadIdx.x, sum = 0;
    if (row >= ROWS)
        return;
    for (int column = 0; column < COLUMNS; column++)
        sum += matrix[row * COLUMNS + column] * vector[column];
    product[row] = sum;
}

int main(void) {
    int matrix[ROWS * COLUMNS], vector[COLUMNS] = {1, 2, 3, 4}, product[ROWS], wrong = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++)
        matrix[i] = i / COLUMNS + 1;
    int *d_matrix, *d_vector, *d_product;
    cudaMalloc(&d_matrix, sizeof matrix);
    cudaMalloc(&d_vector, sizeof vector);
    cudaMalloc(&d_product, sizeof product);
    cudaMemcpy(d_matrix, matrix, sizeof matrix, cudaMemcpyHostToDevice);
    cudaMemcpy(d_vector, vector, sizeof vector, cudaMemcpyHostToDevice);
#ifdef FIXED
    matvec<<<(ROWS + THREADS - 1) / THREADS, THREADS>>>(d_matrix, d_vector, d_product);
#else
    matvec<<<ROWS / THREADS, THREADS>>>(d_matrix, d_vector, d_product); // fault: unwritten-output
#endif
    cudaMemcpy(product, d_product, sizeof product, cudaMemcpyDefault); // fault: unwritten-output
    cudaFree(d_matrix);
    cudaFree(d_vector);
    cudaFree(d_product);
    for (int row = 0; row < ROWS; row++)
        wrong |= product[row] != 10 * (row + 1);
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
