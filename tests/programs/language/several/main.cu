// Calls device code, a kernel, C++ and C that all lie in other files.
#include "../check.h"
#include "parts.h"

static __device__ int own = 1;
static __global__ void mark(int *out) { *out = own; }

__global__ void use_other_file() {
    CHECK(weighted(threadIdx.x) == 3 * threadIdx.x);
    atomicAdd(&calls, 100);
}

int main() {
    int *out = allocate_cells(2), weight_on_host = from_c(2), counted = 0;
    cudaMemcpyToSymbol(weight, &weight_on_host, sizeof weight);
    use_other_file<<<1, 4>>>();
    mark<<<1, 1>>>(out);
    launch_mark(out + 1);
    cudaMemcpyFromSymbol(&counted, calls, sizeof counted);
    CHECK(counted == 404 && out[0] == 1 && out[1] == 2);
    return finish();
}
