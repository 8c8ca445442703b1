// What an optimizer would like to erase. The argument names the kernel to launch.
#include <string.h>

extern "C" __global__ void barriers_at_the_end(int *out) {
    if (threadIdx.x < 8) {
        out[threadIdx.x] = 1;
        __syncthreads();
    } else {
        out[threadIdx.x + 64] = 2;
        __syncthreads();
    }
}

extern "C" __global__ void barriers_at_the_start(int *out) {
    if (threadIdx.x < 8) {
        __syncthreads();
        out[threadIdx.x] = 1;
    } else {
        __syncthreads();
        out[threadIdx.x + 64] = 2;
    }
}

extern "C" __global__ void barriers_alone(int *out) {
    if (threadIdx.x < 8)
        __syncthreads();
    else
        __syncthreads();
}

extern "C" __global__ void endless_loop(int *out, int step) {
    for (unsigned i = threadIdx.x; i != 1001; i += 2 * step) {
    }
    *out = 1;
}

extern "C" __global__ void wait_without_volatile(int *flag) {
    while (*flag == 0) {
    }
}

extern "C" __global__ void small_branch(float *data) {
    float value = data[threadIdx.x];
    if (threadIdx.x % 2)
        value *= 3;
    else
        value += 5;
    data[threadIdx.x] = value;
}

extern "C" __global__ void stores_in_branches(int *data) {
    if (threadIdx.x % 2)
        data[threadIdx.x] = 100;
    else
        data[threadIdx.x] = 200;
}

extern "C" __global__ void never_written(int *out) {
    __shared__ int cells[32];
    out[threadIdx.x] = cells[threadIdx.x] + 1;
}

extern "C" __global__ void never_read(int *out) {
    __shared__ int cells[32];
    cells[threadIdx.x] = out[threadIdx.x];
}

extern "C" __global__ void flag_set_once(int *data) {
    __shared__ int found;
    if (data[threadIdx.x] == 7)
        found = 1;
    __syncthreads();
    data[threadIdx.x] = found;
}

extern "C" __global__ void past_the_end(int *out) {
    __shared__ int cells[32];
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    *out = cells[32 + 0 * threadIdx.x];
}

extern "C" __global__ void two_cells(int *out) {
    __shared__ int cells[2];
    if (threadIdx.x == 0)
        cells[0] = out[0], cells[1] = out[1];
    __syncthreads();
    out[threadIdx.x] = cells[0] * cells[1];
}

static __device__ int private_flag;
extern "C" __global__ void private_flag_set_once(int *data) {
    if (data[threadIdx.x] == 7)
        private_flag = data[0];
    __syncthreads();
    data[threadIdx.x] = private_flag;
}

extern "C" __global__ void null_pointer() {
    int *nowhere = 0;
    nowhere[0] = 1;
}

#define OFFER(kernel, ...) if (strcmp(argv[1], #kernel) == 0) kernel<<<1, 32>>>(__VA_ARGS__)

int main(int, char **argv) {
    int values[128] = {0, 7}, *data;
    cudaMalloc(&data, sizeof values);
    cudaMemcpy(data, values, sizeof values, cudaMemcpyHostToDevice);
    OFFER(barriers_at_the_end, data);
    OFFER(barriers_at_the_start, data);
    OFFER(barriers_alone, data);
    OFFER(endless_loop, data, 0);
    OFFER(wait_without_volatile, data);
    OFFER(small_branch, (float *)data);
    OFFER(stores_in_branches, data);
    OFFER(never_written, data);
    OFFER(never_read, data);
    OFFER(flag_set_once, data);
    OFFER(past_the_end, data);
    OFFER(two_cells, data);
    OFFER(private_flag_set_once, data);
    OFFER(null_pointer);
    cudaDeviceSynchronize();
}
