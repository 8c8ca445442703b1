// The language beyond plain kernels: classes, lambdas, recursion, the heap, and kinds of variable.
#include "check.h"

#include <cassert>
#include <memory>
#include <string>
#include <vector>

__constant__ int table[4];
static __constant__ float scale;
__device__ int preset[3] = {5, 6, 7};
__managed__ int shared_with_host = 40;

struct Shape {
    __device__ virtual int corners() const = 0;
    __device__ virtual ~Shape() {}
};
struct Square : Shape {
    __device__ int corners() const override { return 4; }
};
struct Triangle : Shape {
    __device__ int corners() const override { return 3; }
};

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int twice(int n) { return 2 * n; }
__device__ int (*operations[])(int) = {fibonacci, twice};

__global__ void __launch_bounds__(64) objects() {
    int t = threadIdx.x;
    Shape *shape = t % 2 ? (Shape *)new Triangle : new Square;
    CHECK(shape->corners() == 4 - t % 2);
    delete shape;
    CHECK(operations[t % 2](10) == (t % 2 ? 20 : 55));
    int *block = (int *)malloc(4 * sizeof(int));
    memset(block, 0, 4 * sizeof(int));
    CHECK(block[t % 4] == 0);
    free(block);
    assert(t < 64);
}

__global__ void variables() {
    extern __shared__ float row[];
    row[threadIdx.x] = scale * table[threadIdx.x];
    __syncthreads();
    CHECK(row[3 - threadIdx.x] == 0.5f * (4 - threadIdx.x) && preset[2] == 7);
    atomicAdd(&shared_with_host, 1);
}

template <class Function> __global__ void for_each(Function function) { function(threadIdx.x); }

__global__ void sample(cudaTextureObject_t line, cudaTextureObject_t picture) {
    CHECK(tex1Dfetch<int2>(line, 1).y == 4);
    CHECK(tex2D<unsigned char>(picture, 1.5f, 1.5f) == 250);
}

static void textures() {
    int numbers[] = {1, 2, 3, 4};
    unsigned char pixels[] = {1, 2, 3, 250};
    cudaResourceDesc linear = {}, array = {};
    cudaTextureDesc sampling = {};
    linear.resType = cudaResourceTypeLinear;
    linear.res.linear.desc = cudaCreateChannelDesc<int2>();
    linear.res.linear.sizeInBytes = sizeof numbers;
    cudaMalloc(&linear.res.linear.devPtr, sizeof numbers);
    cudaMemcpy(linear.res.linear.devPtr, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    cudaChannelFormatDesc bytes = cudaCreateChannelDesc<unsigned char>();
    cudaMallocArray(&array.res.array.array, &bytes, 2, 2);
    cudaMemcpy2DToArray(array.res.array.array, 0, 0, pixels, 2, 2, 2, cudaMemcpyHostToDevice);
    cudaTextureObject_t line, picture;
    CHECK(cudaCreateTextureObject(&line, &linear, &sampling, NULL) == cudaSuccess);
    CHECK(cudaCreateTextureObject(&picture, &array, &sampling, NULL) == cudaSuccess);
    sample<<<1, 1>>>(line, picture);
}

int main() {
    std::vector<int> numbers = {1, 2, 3, 4};
    auto half = std::make_shared<float>(std::stof("0.5"));
    cudaMemcpyToSymbol(table, numbers.data(), sizeof table);
    cudaMemcpyToSymbol(scale, half.get(), sizeof(float));
    CHECK(shared_with_host++ == 40);
    objects<<<1, 4>>>();
    variables<<<1, 4, 4 * sizeof(float)>>>();
    cudaDeviceSynchronize();
    CHECK(shared_with_host == 45);
    int *squares, grid = 0, block = 0;
    cudaMallocManaged(&squares, 8 * sizeof(int));
    for_each<<<1, 8>>>([=] __device__(int i) { squares[i] = i * i; });
    cudaDeviceSynchronize();
    CHECK(squares[7] == 49);
    CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, objects) == 0 && block == 64 && grid);
    textures();
    return finish();
}
