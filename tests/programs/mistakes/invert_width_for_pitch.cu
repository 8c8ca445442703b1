// The kernel steps from row to row by the image's width, though the rows were allocated with a pitch.
// says: steps from row to row by the width
#include <stdio.h>

#define WIDTH 20
#define HEIGHT 6

__global__ void invert(const unsigned char *input, unsigned char *output, size_t step) {
    size_t at = blockIdx.x * step + threadIdx.x;
    output[at] = 255 - input[at]; // fault: uninitialized-read
}

int main(void) {
    unsigned char input[HEIGHT * WIDTH], output[HEIGHT * WIDTH], *d_input, *d_output;
    size_t pitch;
    int wrong = 0;
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        input[i] = i + 1;
    cudaMallocPitch(&d_input, &pitch, WIDTH, HEIGHT);
    cudaMallocPitch(&d_output, &pitch, WIDTH, HEIGHT);
    cudaMemcpy2D(d_input, pitch, input, WIDTH, WIDTH, HEIGHT, cudaMemcpyHostToDevice);
#ifdef FIXED
    invert<<<HEIGHT, WIDTH>>>(d_input, d_output, pitch);
#else
    invert<<<HEIGHT, WIDTH>>>(d_input, d_output, WIDTH); // fault: uninitialized-read
#endif
    cudaMemcpy2D(output, WIDTH, d_output, pitch, WIDTH, HEIGHT, cudaMemcpyDeviceToHost);
    cudaFree(d_input);
    cudaFree(d_output);
    for (int i = 0; i < HEIGHT * WIDTH; i++)
        wrong |= output[i] != 255 - input[i];
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
