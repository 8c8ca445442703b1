// Every frame allocates a device copy of its settings and never frees it.
// says: 20 of those allocations are never freed: 160 bytes
#include <stdio.h>

#define PIXELS 64
#define FRAMES 20

struct Settings {
    int gain, offset;
};

__global__ void shade(const Settings *settings, int *image) {
    image[threadIdx.x] += settings->gain * threadIdx.x + settings->offset;
}

static void draw(Settings settings, int *d_image) {
    Settings *d_settings;
    cudaMalloc(&d_settings, sizeof settings); // warning: leak
    cudaMemcpy(d_settings, &settings, sizeof settings, cudaMemcpyHostToDevice);
    shade<<<1, PIXELS>>>(d_settings, d_image);
#ifdef FIXED
    cudaFree(d_settings);
#endif
}

int main(void) {
    int image[PIXELS], wrong = 0, *d_image;
    cudaMalloc(&d_image, sizeof image);
    cudaMemset(d_image, 0, sizeof image);
    for (int frame = 0; frame < FRAMES; frame++)
        draw({2, 1}, d_image);
    cudaMemcpy(image, d_image, sizeof image, cudaMemcpyDeviceToHost);
    cudaFree(d_image);
    for (int i = 0; i < PIXELS; i++)
        wrong |= image[i] != FRAMES * (2 * i + 1);
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
