// What the convolutions share: the weights, and an image to blur. The size is the image's side.
#ifndef WARPREEL_KERNELS_IMAGE_H
#define WARPREEL_KERNELS_IMAGE_H

#include "../gallery.h"

#include <float.h>

// A block has TILE by TILE threads. Try -DTILE=8, or -DRADIUS=1.
#ifndef TILE
#define TILE 16
#endif
#ifndef RADIUS
#define RADIUS 2
#endif

const int WIDTH = 2 * RADIUS + 1;
__constant__ float weights[WIDTH][WIDTH];

// All is black beyond the image's borders.
__host__ __device__ inline float pixel_or_zero(const float *image, int row, int column, int n) {
    return row >= 0 && row < n && column >= 0 && column < n ? image[row * n + column] : 0;
}

// 1 2 3 2 1, over their sum.
inline float tent(int i) {
    return (RADIUS + 1.0f - abs(i - RADIUS)) / ((RADIUS + 1) * (RADIUS + 1));
}

// A bright disc on a dark ground, with noise.
inline void fill_image(Array<float> &image, int n) {
    fill_fractions(image, 0, 1);
    for (int i = 0; i < image.count; i++)
        image[i] += hypot(i / n - 0.5 * n, i % n - 0.5 * n) < 0.35 * n ? 2 : 0;
}

inline int run_convolution(void (*kernel)(const float *in, float *out, int n), int argc,
                           char **argv) {
    int n = size_argument(argc, argv, 3 * TILE, 16384), blocks = blocks_for(n, TILE);
    Array<float> in(n * n), out(n * n);
    Array<double> expected(n * n);
    float blur[WIDTH][WIDTH];
    fill_image(in, n);
    for (int i = 0; i < WIDTH; i++) {
        for (int j = 0; j < WIDTH; j++) {
            blur[i][j] = tent(i) * tent(j);
            for (int p = 0; p < n * n; p++)
                expected[p] += (double)blur[i][j] *
                               pixel_or_zero(in.host, p / n + i - RADIUS, p % n + j - RADIUS, n);
        }
    }
    CHECK(cudaMemcpyToSymbol(weights, blur, sizeof blur));
    kernel<<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(in.upload(), out.device(), n);
    return check(out, expected, WIDTH * WIDTH * FLT_EPSILON);
}

#endif
