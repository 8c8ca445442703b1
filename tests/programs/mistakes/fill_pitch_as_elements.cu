// The pitch is in bytes, but the kernel multiplies the row by it to index an array of floats.
// says: The pitch is in bytes
#include <stdio.h>

#define WIDTH 20
#define HEIGHT 6

__global__ void fill(float *image, size_t pitch) {
#ifdef FIXED
    pitch /= sizeof(float);
#endif
    image[blockIdx.x * pitch + threadIdx.x] = blockIdx.x; // fault: out-of-bounds
}

int main(void) {
    float image[HEIGHT][WIDTH] = {}, *d_image;
    size_t pitch, row = sizeof image[0];
    cudaMallocPitch(&d_image, &pitch, row, HEIGHT);
    fill<<<HEIGHT, WIDTH>>>(d_image, pitch);
    cudaMemcpy2D(image, row, d_image, pitch, row, HEIGHT, cudaMemcpyDeviceToHost);
    puts(image[HEIGHT - 1][3] == HEIGHT - 1 ? "ok" : "wrong");
}
