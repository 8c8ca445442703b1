// Gathers at random, so that its recording does not compress. For timing a large reel.
#include <cstdlib>

const int BLOCKS = 64, THREADS = 1024, COUNT = BLOCKS * THREADS;

__global__ void chase(const unsigned *in, unsigned *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned value = in[i];
    for (int hop = 0; hop < 16; hop++)
        value += in[value % COUNT];
    out[i] = value;
}

int main() {
    unsigned *in, *out;
    cudaMallocManaged(&in, COUNT * sizeof(unsigned));
    cudaMallocManaged(&out, COUNT * sizeof(unsigned));
    for (int i = 0; i < COUNT; i++)
        in[i] = rand();
    for (int launch = 0; launch < 12; launch++)
        chase<<<BLOCKS, THREADS>>>(launch % 2 ? out : in, launch % 2 ? in : out);
    cudaDeviceSynchronize();
}
