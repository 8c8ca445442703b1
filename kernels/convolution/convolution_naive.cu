// A naive convolution: a thread for each pixel, which loads the whole window around it
//
//     in  0 0 0     weights  1 2 1     out  9 18  9      with a radius of 1
//         0 9 0              2 4 2         18 36 18
//         0 0 0              1 2 1          9 18  9
//
// Windows overlap, so a pixel away from the borders is loaded WIDTH * WIDTH times. All lanes want
// the same weight at the same time, which suits constant memory.
//
// lesson: 11.1
// view: arrays
#include "image.h"

__global__ void convolution_naive(const float *in, float *out, int n) {
    int row = blockIdx.y * TILE + threadIdx.y;
    int column = blockIdx.x * TILE + threadIdx.x;
    if (row >= n || column >= n)
        return;
    int top = row - RADIUS, left = column - RADIUS;
    float sum = 0;
    for (int i = 0; i < WIDTH; i++)
        for (int j = 0; j < WIDTH; j++)
            sum += weights[i][j] * pixel_or_zero(in, top + i, left + j, n);
    out[row * n + column] = sum;
}

int main(int argc, char **argv) {
    return run_convolution(convolution_naive, argc, argv);
}
