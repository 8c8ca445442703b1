// A kernel for each thing that probes must get right. Each adds to `out`, so one that took effect
// twice would print another sum.
#include <stdio.h>
#include <warpreel.h>

enum { BLOCKS = 5, THREADS = 80, COUNT = BLOCKS * THREADS };

__constant__ int weights[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__device__ int table[COUNT];
__device__ int total;

__device__ int thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ __noinline__ int fetch(const int *anywhere, int i) { return anywhere[i]; }

__global__ void generic(const int *in, int *out) {
    __shared__ int near[THREADS];
    int t = threadIdx.x, own[4] = {t, 2 * t, 3 * t, 4 * t};
    near[t] = in[thread()];
    __syncthreads();
    const int *places[] = {in, near, own, weights};
    out[thread()] += fetch(places[t % 4], t / 4 % 4);
}

__global__ void predicated(const int *in, int *out) {
    int value = 0, t = threadIdx.x;
    asm volatile("{ .reg .pred p; setp.lt.s32 p, %2, 20; @p ld.u32 %0, [%1]; }"
                 : "+r"(value) : "l"(in + 3 * t), "r"(t));
    asm volatile("{ .reg .pred p; setp.lt.s32 p, %1, 10; @!p red.add.u32 [%0], %2; }"
                 :: "l"(out + thread() / 2), "r"(t), "r"(value) : "memory");
}

__device__ __noinline__ int sum_below(const int *in, int i) {
    return i == 0 ? 0 : in[i] ^ sum_below(in, i - 1) * 3;
}

__device__ int twice(const int *in) { return 2 * in[threadIdx.x]; }
__device__ int reversed(const int *in) { return in[COUNT - 1 - threadIdx.x]; }
__device__ int (*readers[2])(const int *) = {twice, reversed};

// On a GPU, lanes that recurse to different depths may not meet again, and then count differently.
#ifndef DEPTH
#define DEPTH blockIdx.x
#endif

__global__ void calls(const int *in, int *out) {
    out[thread()] += sum_below(in, DEPTH % 5) + readers[threadIdx.x / 8 % 2](in);
}

__global__ void jump_table(const int *in, int *out) {
    int value;
    asm volatile("{ list: .branchtargets one, two; brx.idx %1, list;\n"
                 "one: mov.u32 %0, 3; bra done; two: ld.u32 %0, [%2]; done: }"
                 : "=r"(value) : "r"(threadIdx.x % 2), "l"(in + thread()));
    out[thread()] += value;
}

__global__ void warps(const int *in, int *out) {
    unsigned mask = threadIdx.x < 64 ? ~0u : 0xffff;
    int value = in[thread()], lane = threadIdx.x % 32;
    warpreel_phase("scan");
    for (int reach = 1; reach < 16; reach *= 2) {
        int other = __shfl_up_sync(mask, value, reach, 16);
        if (lane % 16 >= reach) value += other;
    }
    value += __popc(__ballot_sync(mask, value % 3 == 0));
    __syncwarp(mask);
    out[thread()] += value + __syncthreads_count(value % 2);
}

__global__ void widths(const int *in, int *out) {
    __shared__ double pairs[2 * THREADS];
    __shared__ char bytes[THREADS];
    extern __shared__ int4 quads[];
    int t = threadIdx.x;
    pairs[2 * t] = in[thread()];
    bytes[THREADS - 1 - t] = (char)t;
    quads[t] = ((const int4 *)in)[t * 7 % THREADS];
    __syncthreads();
    int4 quad = quads[t / 2];
    out[thread()] += (int)pairs[t / 4 * 4] + bytes[t] + quad.x + quad.y + quad.z + quad.w;
}

__global__ void variables(const int *in, int *out) {
    __shared__ int bins[4];
    if (threadIdx.x < 4) bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[in[thread()] % 4], 1);
    atomicAdd(&total, weights[threadIdx.x % 8]);
    __syncthreads();
    table[thread()] += bins[threadIdx.x % 4];
    out[thread()] += table[thread()];
}

__global__ void uneven(const int *in, int *out) {
    if (threadIdx.x % 7 == 3) return;
    int sum = 0;
    for (int i = 0; i < in[thread()] % 5 + blockIdx.x % 3; i++) sum += in[i * 32 + threadIdx.x];
    out[thread()] += sum;
}

__global__ void either(const int *in, int *out) {
    int i = thread();
    if (threadIdx.x % 32 == 0 || in[i - 1] % 3 == 0) out[i] += 5;
    if (i % 5 == 0) table[i] = fetch(in, i);
    out[i] += table[i];
}

struct Hidden { int *out; };

__global__ void through_pointers(const Hidden *hidden, int *managed) {
    hidden->out[thread()] += ++managed[thread()];
    if (thread() == 0) printf("printed once\n");
}

int *out;

void show(const char *name) {
    static int host[COUNT];
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
    unsigned hash = 0;
    for (int value : host) hash = hash * 31 + value;
    printf("%s %08x\n", name, hash);
}

#define RUN(kernel) (kernel<<<BLOCKS, THREADS, THREADS * sizeof(int4)>>>(in, out), show(#kernel))

int main() {
    int host[COUNT], *in, *managed, sum;
    for (int i = 0; i < COUNT; i++) host[i] = i * i % 251;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, 1 << 20);
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, sizeof host);
    RUN(generic);
    RUN(predicated);
    RUN(calls);
    RUN(jump_table);
    RUN(warps);
    RUN(widths);
    RUN(variables);
    cudaMemcpyToSymbol(weights, host + 9, sizeof(int[8]));
    RUN(variables);
    RUN(uneven);
    RUN(either);
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);

    Hidden *hidden, on_host = {out};
    cudaMalloc(&hidden, sizeof on_host);
    cudaMemcpy(hidden, &on_host, sizeof on_host, cudaMemcpyHostToDevice);
    cudaMallocManaged(&managed, sizeof host);
    for (int i = 0; i < COUNT; i++) managed[i] = i;
    through_pointers<<<BLOCKS, THREADS>>>(hidden, managed);
    show("through_pointers");
    printf("total %d, managed %d\n", sum, managed[COUNT - 1]);
    return cudaGetLastError() != cudaSuccess;
}
