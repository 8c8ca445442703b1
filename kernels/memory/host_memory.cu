// Pageable, pinned, mapped and managed memory: four ways from the host to a kernel
//
//     in    3 1  7 0 4
//     out   6 2 14 0 8      the same, each way
//
// Pageable memory, from malloc, is copied by way of a staging buffer. Pinned memory is copied
// directly, which is faster. Mapped memory is not copied: each access crosses the bus. Managed
// memory has one pointer for both sides, and its pages move to whichever side uses them.
//
// lesson: 2.14
// view: timeline
#include "../gallery.h"

#include <string.h>

__global__ void double_in_place(int *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] *= 2;
}

// Doubles `host`, which the device knows as `device`; they may be one memory or two.
static int try_way(const char *name, int *host, int *device, bool copied, const Array<int> &in,
                   const Array<int> &expected) {
    memcpy(host, in.host, in.bytes());
    if (copied)
        CHECK(cudaMemcpy(device, host, in.bytes(), cudaMemcpyHostToDevice));
    double_in_place<<<blocks_for(in.count), THREADS>>>(device, in.count);
    if (copied)
        CHECK(cudaMemcpy(host, device, in.bytes(), cudaMemcpyDeviceToHost));
    // With no copy to wait for, the host would read too soon.
    CHECK(cudaDeviceSynchronize());
    return check(host, expected, name);
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 1 << 16);
    Array<int> in(count), expected(count), pageable(count);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[i] = 2 * in[i];

    size_t bytes = (count + 1) * sizeof(int); // never 0
    int *pinned, *mapped, *mapped_on_device, *managed;
    CHECK(cudaMallocHost(&pinned, bytes));
    CHECK(cudaHostAlloc(&mapped, bytes, cudaHostAllocMapped));
    CHECK(cudaHostGetDevicePointer(&mapped_on_device, mapped, 0));
    CHECK(cudaMallocManaged(&managed, bytes));

    int status = try_way("pageable", pageable.host, pageable.device(), true, in, expected);
    status |= try_way("pinned", pinned, pageable.device(), true, in, expected);
    status |= try_way("mapped", mapped, mapped_on_device, false, in, expected);
    status |= try_way("managed", managed, managed, false, in, expected);
    CHECK(cudaFreeHost(pinned));
    CHECK(cudaFreeHost(mapped));
    CHECK(cudaFree(managed));
    return status;
}
