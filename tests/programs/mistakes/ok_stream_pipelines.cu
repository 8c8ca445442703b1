// Ways of overlapping work that have every wait that they need.
#include <mutex>
#include <stdio.h>
#include <thread>

#define CHUNKS 6
#define CHUNK 100
#define COUNT (CHUNKS * CHUNK)
#define CHUNK_BYTES (CHUNK * sizeof(int))

struct Pair {
    int left, right;
};

__global__ void negate(int *values) {
    values[threadIdx.x] = -values[threadIdx.x];
}

__global__ void set_side(Pair *pairs, bool is_left) {
    (is_left ? pairs[threadIdx.x].left : pairs[threadIdx.x].right) = is_left ? 1 : 2;
}

__global__ void add_up(const int *values, int *total) {
    atomicAdd(total, values[threadIdx.x]);
}

static cudaStream_t streams[2];

// The host fills one half of a page while the other half is uploaded.
static int double_buffer(int *d_values) {
    int *staging, result[COUNT], wrong = 0;
    cudaEvent_t uploaded[2];
    cudaMallocHost(&staging, 2 * CHUNK_BYTES);
    for (cudaEvent_t &event : uploaded)
        cudaEventCreate(&event);
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        int side = chunk % 2, *half = staging + side * CHUNK, *d_chunk = d_values + chunk * CHUNK;
        cudaEventSynchronize(uploaded[side]);
        for (int i = 0; i < CHUNK; i++)
            half[i] = chunk * CHUNK + i;
        cudaMemcpyAsync(d_chunk, half, CHUNK_BYTES, cudaMemcpyHostToDevice, streams[side]);
        cudaEventRecord(uploaded[side], streams[side]);
        negate<<<1, CHUNK, 0, streams[side]>>>(d_chunk);
    }
    cudaMemcpy(result, d_values, sizeof result, cudaMemcpyDeviceToHost);
    cudaFreeHost(staging);
    for (int i = 0; i < COUNT; i++)
        wrong |= result[i] != -i;
    return wrong;
}

// Each stream has one field of every element, and the host reads one while the other may run.
static int fields(void) {
    Pair *pairs;
    cudaMallocManaged(&pairs, CHUNK * sizeof(Pair));
    set_side<<<1, CHUNK, 0, streams[0]>>>(pairs, true);
    set_side<<<1, CHUNK, 0, streams[1]>>>(pairs, false);
    cudaStreamSynchronize(streams[0]);
    int wrong = pairs[7].left != 1;
    cudaStreamSynchronize(streams[1]);
    wrong |= pairs[7].right != 2;
    cudaFree(pairs);
    return wrong;
}

// Threads add to one total with atomics, and take turns at one array under a lock.
static int threads(int *d_values) {
    int *total;
    std::mutex lock;
    cudaMallocManaged(&total, sizeof(int));
    *total = 0;
    auto work = [&] {
        add_up<<<1, CHUNK, 0, cudaStreamPerThread>>>(d_values, total);
        std::lock_guard<std::mutex> turn(lock);
        negate<<<1, CHUNK, 0, cudaStreamPerThread>>>(d_values + CHUNK);
        cudaStreamSynchronize(cudaStreamPerThread);
    };
    std::thread one(work), other(work);
    one.join();
    other.join();
    int wrong = *total != -CHUNK * (CHUNK - 1);
    cudaFree(total);
    return wrong;
}

int main(void) {
    int *d_values;
    cudaMalloc(&d_values, COUNT * sizeof(int));
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    int wrong = double_buffer(d_values);
    wrong |= fields();
    wrong |= threads(d_values);
    cudaFree(d_values);
    puts(wrong ? "wrong" : "ok");
    return wrong;
}
