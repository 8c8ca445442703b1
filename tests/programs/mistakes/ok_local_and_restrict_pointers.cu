// Right uses of pointers to local arrays, and of __restrict__ pointers into one buffer.
#include <stdio.h>
#include <string.h>

#define COUNT 32

struct Stack {
    int size, items[6];
    __device__ void push(int item) { items[size++] = item; }
};

__device__ __noinline__ int sum_backwards(const int *first, const int *end) {
    int sum = 0;
    while (end != first)
        sum += *--end;
    return sum;
}

// Each level reads the array of the level that called it.
__device__ int descend(const int *outer, int depth) {
    int inner[3];
    for (int i = 0; i < 3; i++)
        inner[i] = outer[(i + depth) % 3] + 1;
    return depth == 0 ? sum_backwards(inner, inner + 3) : descend(inner, depth - 1) + inner[depth % 3];
}

__host__ __device__ int work(int count, int seed) {
    int ping[5] = {1, 2, 3, 4, 5}, pong[5], grid[3][4], total = 0;
    int *from = ping, *to = pong;
    for (int round = 0; round < seed % 4 + 1; round++) {
        for (int i = 0; i < count; i++)
            to[i] = from[(i + 1) % count] + i;
        int *old = from;
        from = to;
        to = old;
    }
    const int *one_based = from - 1;
    for (int i = 1; i <= count; i++)
        total += one_based[i];
    for (int i = 0; i < 12; i++)
        (&grid[0][0])[i] = i + seed;
    {
        char small[5];
        memcpy(small, "abcde", count);
        total += small[seed % count];
    }
    {
        int large[9];
        for (int i = 0; i < count + 4; i++)
            large[i] = grid[i % 3][seed % 4];
        total += large[seed % 9];
    }
    return total;
}

__global__ void locals(int *output, int count) {
    __shared__ int *own[COUNT];
    int start[3] = {0, 0, 0};
    Stack stack = {};
    for (int i = 0; i <= count; i++)
        stack.push(i);
    own[threadIdx.x] = stack.items;
    __syncthreads();
    output[threadIdx.x] = work(count, threadIdx.x) + descend(start, count - 3) +
                          sum_backwards(own[threadIdx.x], stack.items + stack.size);
}

__global__ void add(const int *__restrict__ left, const int *__restrict__ right,
                    int *__restrict__ sums) {
    sums[threadIdx.x] = left[threadIdx.x] + right[threadIdx.x];
}

__global__ void copy_alternate(const char *__restrict__ even, char *__restrict__ odd) {
    odd[2 * threadIdx.x] = even[2 * threadIdx.x];
}

__global__ void increment(const int *input, int *output) {
    output[threadIdx.x] = input[threadIdx.x] + 1;
}

int main(void) {
    int output[COUNT], wrong = 0, *d_buffer;
    cudaMalloc(&d_buffer, 2 * sizeof output);
    locals<<<1, COUNT>>>(d_buffer, 5);
    add<<<1, COUNT>>>(d_buffer, d_buffer, d_buffer + COUNT);
    copy_alternate<<<1, COUNT>>>((char *)d_buffer, (char *)d_buffer + 1);
    increment<<<1, COUNT>>>(d_buffer + COUNT, d_buffer + COUNT);
    cudaMemcpy(output, d_buffer + COUNT, sizeof output, cudaMemcpyDeviceToHost);
    for (int i = 0; i < COUNT; i++)
        wrong |= output[i] != 2 * (work(5, i) + 12 + 15) + 1;
    puts(wrong ? "wrong" : "ok");
}
