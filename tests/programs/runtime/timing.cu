// Host clocks that are read too early, and right ways to read them while a kernel runs. Each case
// has a thread of its own, so that no case's reads count for the next.
#include <chrono>
#include <initializer_list>
#include <stdio.h>
#include <sys/time.h>
#include <thread>
#include <time.h>

__global__ void work(int *out) {
    out[threadIdx.x] = 1;
}

static int *out, *pinned, host[32];

static double now() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec;
}

static void launch() {
    work<<<1, 32>>>(out);
}

static void fetch() {
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
}

static void each_phase() {
    timeval times[3];
    gettimeofday(&times[0], NULL);
    launch();
    gettimeofday(&times[1], NULL); // warning: the time to queue the kernel
    fetch();
    gettimeofday(&times[2], NULL);
}

static void wait_after_the_read() {
    for (int pass = 0; pass < 3; pass++) {
        clock();
        launch();
        clock(); // warning: kernel
        cudaDeviceSynchronize();
    }
}

static void then_the_host_version() {
    std::chrono::system_clock::now();
    for (int pass = 0; pass < 3; pass++)
        launch();
    std::chrono::system_clock::now(); // warning: kernel
    now();
    now();
    fetch();
}

static void asynchronous_copy() {
    timespec time;
    timespec_get(&time, TIME_UTC);
    cudaMemcpyAsync(pinned, out, sizeof host, cudaMemcpyDeviceToHost);
    timespec_get(&time, TIME_UTC); // warning: the time to queue the copy
    cudaDeviceSynchronize();
}

static void wrong_stream() {
    cudaStream_t busy, idle;
    cudaStreamCreate(&busy);
    cudaStreamCreate(&idle);
    clock();
    work<<<1, 32, 0, busy>>>(out);
    cudaStreamSynchronize(idle);
    clock(); // warning: kernel
    cudaDeviceSynchronize();
}

static void start_after_warm_up() {
    now();
    launch();
    now();
    launch();
    fetch();
    now();
}

static void overlapped_host_work() {
    now();
    launch();
    now();
    now();
    fetch();
}

static void launch_cost_and_whole_time() {
    for (int pass = 0; pass < 3; pass++) {
        now();
        launch();
        now();
        cudaDeviceSynchronize();
        now();
    }
}

static void polling() {
    now();
    launch();
    now();
    while (cudaStreamQuery(0) == cudaErrorNotReady)
        continue;
}

static void progress() {
    for (int pass = 0; pass < 5; pass++) {
        launch();
        now();
    }
    fetch();
}

static void blocking_calls() {
    now();
    cudaMemcpy(out, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof host);
    now();
    launch();
    fetch();
    now();
}

static void events_behind_a_copy() {
    cudaEvent_t start, stop;
    float milliseconds;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    fetch();
    cudaEventElapsedTime(&milliseconds, start, stop);
}

int main() {
    cudaMalloc(&out, sizeof host);
    cudaMallocHost(&pinned, sizeof host);
    for (auto run : {each_phase, wait_after_the_read, then_the_host_version, asynchronous_copy,
                     wrong_stream, start_after_warm_up, overlapped_host_work,
                     launch_cost_and_whole_time, polling, progress, blocking_calls,
                     events_behind_a_copy})
        std::thread(run).join();
    puts(cudaDeviceSynchronize() ? "wrong" : "ok");
}
