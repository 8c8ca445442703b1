// Programs in which later work depends on blocks that --sample skips. The argument names one. Run
// whole, each prints "ok" and has no finding, unless its name starts with "true_".
#include <cassert>
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

constexpr int BLOCKS = 40, THREADS = 32, N = BLOCKS * THREADS;

__device__ int global_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void number(int *out) {
    out[global_index()] = global_index() + 1;
}

__global__ void add_up(const int *in, int *sum) {
    for (int i = threadIdx.x; i < N; i += THREADS)
        atomicAdd(sum, in[i]);
}

// Each of these goes wrong on a 0 in `in`.
__global__ void index_by(const int *in, int *out) {
    for (int i = threadIdx.x; i < N; i += THREADS)
        out[in[i] - 1] = i + 1;
}

__global__ void divide_by(const int *in, int *out) {
    for (int i = threadIdx.x; i < N; i += THREADS)
        out[i] = (i + 1) * (i + 1) / in[i];
}

__global__ void loop_on(const int *in, int *out) {
    for (int i = threadIdx.x; i < N; i += THREADS) {
        int multiple = 0;
        while (multiple <= i)
            multiple += in[i];
        out[i] = multiple;
    }
}

__global__ void race_on(const int *in, int *out) {
    for (int i = threadIdx.x; i < N; i += THREADS)
        out[max(in[i] - 1, 0)] = i + 1;
}

__global__ void assert_on(const int *in, int *out) {
    for (int i = threadIdx.x; i < N; i += THREADS) {
        assert(in[i] > 0);
        out[i] = in[i];
    }
}

__global__ void pass_on(const int *in, int *out) {
    for (int i = threadIdx.x; i < N; i += THREADS)
        out[i] = in[i];
}

// Block 20 is in no sample of 6.
__global__ void one_block_writes(int *place) {
    if (global_index() == 20 * THREADS)
        *place = 1;
}

__global__ void store_before(int *out, int count) {
    out[count - 1] = 1;
}

// Right for one warp only.
__global__ void rotate_in_warp(const int *in, int *out) {
    __shared__ int tile[THREADS];
    tile[threadIdx.x % THREADS] = in[threadIdx.x] + threadIdx.x;
    __syncwarp();
    out[threadIdx.x] = tile[(threadIdx.x + 1) % THREADS];
}

__global__ void gather(const int *indexes, const int *in, int *out) {
    out[global_index()] = in[indexes[global_index()] * 33 % N];
}

__global__ void chain(volatile int *totals) {
    int before = 0;
    while (blockIdx.x > 0 && (before = totals[blockIdx.x - 1]) == 0) {
    }
    totals[blockIdx.x] = before + 1;
}

__global__ void meet(int *arrived) {
    atomicAdd(arrived, 1);
    while (*(volatile int *)arrived < gridDim.x) {
    }
}

__global__ void meet_in_group(int *arrived) {
    atomicAdd(arrived, 1);
    cooperative_groups::this_grid().sync();
}

__global__ void last_block_sums(volatile int *parts, unsigned *done, int *sum) {
    parts[blockIdx.x] = 1;
    __threadfence();
    if (atomicInc(done, gridDim.x - 1) < gridDim.x - 1)
        return;
    __threadfence();
    *sum = 0;
    for (int i = 0; i < gridDim.x; i++)
        *sum += parts[i];
}

__global__ void take_jobs(int *next, int *out) {
    for (int job; (job = atomicAdd(next, 1)) < N;)
        out[job] = job + 1;
}

__global__ void reverse_without_barrier(const int *in, int *out) {
    __shared__ int tile[2 * THREADS];
    tile[threadIdx.x] = in[global_index()];
    out[global_index()] = tile[2 * THREADS - 1 - threadIdx.x];
}

__global__ void overrun(const int *in, int *out) {
    if (in[global_index()] > 1)
        out[global_index()] = 0;
    __syncthreads();
    out[global_index() + 1] = in[global_index()];
}

__global__ void accumulate(int *out) {
    out[global_index()] += 1;
}

int *fresh(int count = N) {
    int *array;
    cudaMalloc(&array, count * sizeof(int));
    return array;
}

int *zeros() {
    int *array = fresh();
    cudaMemset(array, 0, N * sizeof(int));
    return array;
}

int *numbers() {
    int *array = fresh();
    number<<<BLOCKS, THREADS>>>(array);
    return array;
}

int fetch(const int *place) {
    int value = 0;
    cudaMemcpy(&value, place, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

bool holds_numbers(const int *array) {
    std::vector<int> values(N);
    cudaMemcpy(values.data(), array, N * sizeof(int), cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; i++)
        if (values[i] != i + 1)
            return false;
    return true;
}

bool feeds(void (*kernel)(const int *, int *), int *in) {
    int *out = fresh();
    kernel<<<1, THREADS>>>(in, out);
    return holds_numbers(out);
}

int *moved(cudaMemcpyKind kind) {
    static int on_host[N];
    int *copy = fresh(), *source = numbers();
    if (kind == cudaMemcpyHostToDevice)
        cudaMemcpy(on_host, source, sizeof on_host, cudaMemcpyDeviceToHost);
    cudaMemcpy(copy, kind == cudaMemcpyHostToDevice ? on_host : source, sizeof on_host, kind);
    return copy;
}

int late_count() {
    int *count = zeros();
    one_block_writes<<<BLOCKS, THREADS>>>(count);
    return fetch(count);
}

const struct {
    const char *name;
    bool (*tell)();
} STORIES[] = {
    {"copy", [] { return holds_numbers(numbers()); }},
    {"abort",
     [] {
         assert(holds_numbers(numbers()));
         return true;
     }},
    {"sum",
     [] {
         int *sum = zeros();
         add_up<<<1, THREADS>>>(numbers(), sum);
         return fetch(sum) == N * (N + 1) / 2;
     }},
    {"index", [] { return feeds(index_by, numbers()); }},
    {"divide", [] { return feeds(divide_by, numbers()); }},
    {"loop", [] { return feeds(loop_on, numbers()); }},
    {"race", [] { return feeds(race_on, numbers()); }},
    {"assert", [] { return feeds(assert_on, numbers()); }},
    {"through_kernel",
     [] {
         int *copy = fresh();
         pass_on<<<1, THREADS>>>(numbers(), copy);
         return feeds(index_by, copy);
     }},
    {"through_copy", [] { return feeds(index_by, moved(cudaMemcpyDeviceToDevice)); }},
    {"through_host", [] { return feeds(index_by, moved(cudaMemcpyHostToDevice)); }},
    {"managed",
     [] {
         int *in;
         cudaMallocManaged(&in, N * sizeof(int));
         number<<<BLOCKS, THREADS>>>(in);
         return feeds(index_by, in);
     }},
    {"count_as_argument",
     [] {
         store_before<<<1, 1>>>(fresh(), late_count());
         return true;
     }},
    {"count_as_grid",
     [] {
         number<<<late_count(), THREADS>>>(fresh());
         return true;
     }},
    {"count_as_size",
     [] {
         number<<<1, THREADS>>>(fresh(1 + THREADS * late_count()));
         return true;
     }},
    {"flag_for_memset",
     [] {
         int *out = fresh();
         if (late_count())
             cudaMemset(out, 0, N * sizeof(int));
         accumulate<<<BLOCKS, THREADS>>>(out);
         return true;
     }},
    {"flag_for_grid",
     [] {
         int *out = fresh();
         number<<<BLOCKS + 1 - late_count(), THREADS>>>(out);
         return true;
     }},
    {"flag_for_block",
     [] {
         int *in = zeros(), *out = fresh();
         rotate_in_warp<<<1, late_count() ? THREADS : 2 * THREADS>>>(in, out);
         return true;
     }},
    {"flag_for_value",
     [] {
         cudaMemset(fresh(), 1000 * (1 - late_count()), N * sizeof(int));
         return true;
     }},
    {"flag_for_sync",
     [] {
         int *out = fresh(), must_wait = late_count();
         cudaStream_t streams[2];
         for (cudaStream_t &stream : streams) {
             cudaStreamCreate(&stream);
             cudaMemsetAsync(out, &stream == streams ? 0 : 0xff, N * sizeof(int), stream);
             if (must_wait)
                 cudaStreamSynchronize(stream);
         }
         return true;
     }},
    {"flag_for_assert",
     [] {
         int *in = zeros(), *out = fresh();
         if (late_count())
             number<<<BLOCKS, THREADS>>>(in);
         assert_on<<<1, THREADS>>>(in, out);
         return true;
     }},
    {"gather",
     [] {
         gather<<<BLOCKS, THREADS>>>(numbers(), zeros(), fresh());
         return true;
     }},
    {"chain",
     [] {
         int *totals = zeros();
         chain<<<BLOCKS, 1>>>(totals);
         return fetch(totals + BLOCKS - 1) == BLOCKS;
     }},
    {"last_block",
     [] {
         int *parts = fresh(), *done = zeros(), *sum = fresh();
         for (int pass = 0; pass < 8; pass++)
             last_block_sums<<<BLOCKS, 1>>>(parts, (unsigned *)done, sum);
         return fetch(sum) == BLOCKS;
     }},
    {"meet",
     [] {
         int *arrived = zeros();
         meet<<<BLOCKS, 1>>>(arrived);
         return fetch(arrived) == BLOCKS;
     }},
    {"cooperative",
     [] {
         int *arrived = zeros();
         void *arguments[] = {&arrived};
         cudaLaunchCooperativeKernel((void *)meet_in_group, BLOCKS, 1, arguments);
         return fetch(arrived) == BLOCKS;
     }},
    {"queue",
     [] {
         int *out = fresh();
         take_jobs<<<BLOCKS, 1>>>(zeros(), out);
         return holds_numbers(out);
     }},
    {"repeat",
     [] {
         int *out = fresh();
         for (int pass = 0; pass < 4; pass++)
             number<<<BLOCKS, THREADS>>>(out);
         return feeds(index_by, out);
     }},
    {"true_race",
     [] {
         reverse_without_barrier<<<BLOCKS / 2, 2 * THREADS>>>(numbers(), fresh());
         return true;
     }},
    {"true_overrun",
     [] {
         overrun<<<BLOCKS, THREADS>>>(numbers(), fresh());
         return true;
     }},
    {"true_unset",
     [] {
         numbers();
         accumulate<<<BLOCKS, THREADS>>>(fresh());
         return true;
     }},
    {"true_unwritten",
     [] {
         int *out = fresh(2 * N), last[2];
         number<<<BLOCKS, THREADS>>>(out);
         return cudaMemcpy(last, out + N, sizeof last, cudaMemcpyDeviceToHost) == cudaSuccess;
     }},
    {"true_assert",
     [] {
         numbers();
         return feeds(assert_on, zeros());
     }},
    {"true_index",
     [] {
         int *in = numbers();
         cudaMemset(in, 0, N * sizeof(int));
         return feeds(index_by, in);
     }},
    {"true_hang",
     [] {
         numbers();
         loop_on<<<BLOCKS, THREADS>>>(zeros(), fresh());
         return true;
     }},
    {"true_failure",
     [] {
         numbers();
         return false;
     }},
};

int main(int argc, char **argv) {
    for (auto &story : STORIES) {
        if (argc == 2 && strcmp(argv[1], story.name) == 0) {
            bool is_right = story.tell() && cudaDeviceSynchronize() == cudaSuccess;
            puts(is_right ? "ok" : "wrong");
            return !is_right;
        }
    }
    return 2;
}
