// Properties, attributes, occupancy, the explicit launch calls, and textures.
#include "check.h"
#include <string.h>

__global__ void __launch_bounds__(128) tiled(int *out) {
    __shared__ int tile[1024];
    extern __shared__ int more[];
    tile[threadIdx.x] = threadIdx.x;
    more[threadIdx.x] = 1;
    __syncthreads();
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *out = tile[blockDim.x - 1] + more[1];
}

__global__ void fetch(cudaTextureObject_t flat, cudaTextureObject_t image, float *out) {
    out[0] = tex1Dfetch<float>(flat, 2);
    out[1] = tex2D<float>(image, 0.5f, 1.5f);
    out[2] = tex2D<float>(image, 1.0f, 0.5f);
    out[3] = tex2D<float>(image, 9.5f, 0.5f);
}

static void launches(void) {
    cudaDeviceProp properties;
    int multiprocessors = 0, blocks = 0, *out;
    OK(cudaGetDeviceProperties(&properties, 0));
    OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    CHECK(strstr(properties.name, "simulated") && properties.warpSize == 32);
    CHECK(properties.multiProcessorCount == multiprocessors && properties.clockRate > 0);
    CHECK(properties.maxThreadsDim[2] == 64 && properties.sharedMemPerBlock == 48 * 1024);
    CHECK(properties.cooperativeLaunch && properties.maxThreadsPerMultiProcessor == 2048);

    cudaFuncAttributes attributes;
    OK(cudaFuncGetAttributes(&attributes, tiled));
    CHECK(attributes.sharedSizeBytes == 4096 && attributes.maxThreadsPerBlock == 128);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, tiled, 128, 512));
    CHECK(blocks == 16);
    OK(cudaFuncSetAttribute(tiled, cudaFuncAttributeMaxDynamicSharedMemorySize, 100 * 1024));
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, tiled, 128, 100 * 1024));
    CHECK(blocks == 2);

    OK(cudaMallocManaged(&out, sizeof *out));
    void *arguments[] = {&out};
    OK(cudaLaunchKernel((void *)tiled, dim3(1), dim3(8), arguments, 32, 0));
    OK(cudaDeviceSynchronize());
    CHECK(*out == 8);
    OK(cudaLaunchCooperativeKernel((void *)tiled, dim3(blocks * multiprocessors), dim3(128),
                                   arguments, 100 * 1024, 0));
    OK(cudaDeviceSynchronize());
    CHECK(*out == 128);
}

static void textures(void) {
    float texels[2][2] = {{10, 20}, {30, 40}}, *linear, *out;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    OK(cudaMallocArray(&array, &format, 2, 2));
    OK(cudaMemcpy2DToArray(array, 0, 0, texels, 8, 8, 2, cudaMemcpyHostToDevice));
    OK(cudaMalloc(&linear, sizeof texels));
    OK(cudaMemcpy2DFromArray(linear, 8, array, 0, 0, 8, 2, cudaMemcpyDeviceToDevice));

    cudaTextureObject_t flat, image;
    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = linear;
    resource.res.linear.desc = format;
    resource.res.linear.sizeInBytes = sizeof texels;
    OK(cudaCreateTextureObject(&flat, &resource, &sampling, NULL));
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    sampling.filterMode = cudaFilterModeLinear;
    OK(cudaCreateTextureObject(&image, &resource, &sampling, NULL));

    OK(cudaMallocManaged(&out, 4 * sizeof(float)));
    fetch<<<1, 1>>>(flat, image, out);
    OK(cudaDeviceSynchronize());
    CHECK(out[0] == 30 && out[1] == 30 && out[2] == 15 && out[3] == 20);
    OK(cudaDestroyTextureObject(image));
    OK(cudaFreeArray(array));
}

int main(void) {
    launches();
    textures();
    return verdict();
}
