// Timing with events, and two traps: the first launch, and a launch that has not finished
//
//     start   kernel   stop      all three wait in the stream; the host is long gone
//
// A launch only queues the kernel, so a host clock around it times the queueing. Events are
// stamped by the device as it reaches them. The first launch also pays for loading the kernel, so
// run it once before timing it. Only a GPU shows the traps: the CPU engine's events follow a model.
// The host clock is read too early on purpose, so warpreel warns of unsynchronized-timing.
//
// lesson: 3.2
// view: timeline
#include "../gallery.h"

#include <time.h>

__global__ void add_one(int *values, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] += 1;
}

static double host_milliseconds() {
    timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void time_launch(const char *name, int *values, int count) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    double before = host_milliseconds();
    add_one<<<blocks_for(count), THREADS>>>(values, count);
    double unwaited = host_milliseconds() - before; // too early, on purpose
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    float milliseconds;
    CHECK(cudaEventElapsedTime(&milliseconds, start, stop));
    printf("%s: %.3f ms by events, %.3f ms by a host clock that did not wait\n", name, milliseconds,
           unwaited);
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 1 << 18);
    Array<int> values(count), expected(count);
    fill_counting(values);
    fill_counting(expected, 2);
    time_launch("cold", values.upload(), count);
    time_launch("warm", values.device(), count);
    return check(values, expected);
}
