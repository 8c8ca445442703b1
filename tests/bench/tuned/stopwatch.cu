// Linked with an unedited program of the gallery, under --wrap for the three functions below. It
// runs the program several times, and prints the median of the time that its kernels take together.
#include "../../../kernels/primitives/array.h"

#include <algorithm>

const int REPEATS = 5;

typedef cudaError_t Launch(const void *kernel, dim3 grid, dim3 block, void **arguments,
                           size_t shared_bytes, cudaStream_t stream);

// CUDA 13 launches through the first, and earlier toolkits through the second.
extern "C" Launch __real___cudaLaunchKernel __attribute__((weak));
extern "C" Launch __real_cudaLaunchKernel;
extern "C" int __real_main(int argc, char **argv);

static cudaEvent_t start, stop;
static float elapsed;

// Keeps the GPU busy while the host queues the real launch, whose delay would otherwise be timed.
static __global__ void stall() {
    for (int i = 0; i < 300; i++)
        __nanosleep(1000);
}

template <class... Arguments>
cudaError_t timed(Launch launch, cudaStream_t stream, Arguments... rest) {
    float time = 0;
    CHECK(__real_cudaLaunchKernel((const void *)stall, 1, 1, nullptr, 0, stream));
    CHECK(cudaEventRecord(start, stream));
    cudaError_t status = launch(rest..., stream);
    CHECK(cudaEventRecord(stop, stream));
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventElapsedTime(&time, start, stop));
    elapsed += time;
    return status;
}

#define WRAP(name)                                                                                 \
    extern "C" cudaError_t __wrap_##name(const void *kernel, dim3 grid, dim3 block,                \
                                         void **arguments, size_t shared_bytes,                    \
                                         cudaStream_t stream) {                                    \
        return timed(__real_##name, stream, kernel, grid, block, arguments, shared_bytes);         \
    }
WRAP(__cudaLaunchKernel)
WRAP(cudaLaunchKernel)

// The first run warms up. The program checks its own result each time.
extern "C" int __wrap_main(int argc, char **argv) {
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    float times[1 + REPEATS];
    for (float &time : times) {
        elapsed = 0;
        if (int status = __real_main(argc, argv))
            return status;
        time = elapsed;
    }
    std::sort(times + 1, times + 1 + REPEATS);
    printf("%.4f\n", times[1 + REPEATS / 2]);
    return elapsed == 0;
}
