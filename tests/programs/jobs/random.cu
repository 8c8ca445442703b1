// Random kernels, many of them wrong, whose results must not depend on the number of jobs.
//
// -DKERNEL_SEED chooses the steps of each kernel. The first argument is a seed for which kernels
// run, in what shapes and on what data. The second says how the program ends: see main.
#include "steps.cuh"

#include <cstdlib>
#include <cstring>
#include <utility>

constexpr int KERNELS = 24, LAUNCHES = 8;
static_assert(STEP_COUNT <= 2 * KERNELS, "a step would be left out");

// Every kind of step is in some kernel. The rest are mostly of those that let a block stay ahead.
constexpr int step_of(unsigned kernel, unsigned position) {
    unsigned random = mix(mix(KERNEL_SEED * KERNELS + kernel) + position);
    if (position % 2 == kernel % 2)
        return (KERNEL_SEED + kernel + (position / 2 + KERNEL_SEED) % 2 * KERNELS) % STEP_COUNT;
    return random / 8 % (random % 8 ? FIRST_ORDERED_STEP : STEP_COUNT);
}

template <unsigned K> __global__ void random_kernel(Arguments a) {
    __shared__ unsigned tile[TILE];
    unsigned value = mix(thread_number() + a.seed);
    value = step<step_of(K, 0)>(&a, tile, value);
    value = step<step_of(K, 1)>(&a, tile, value);
    value = step<step_of(K, 2)>(&a, tile, value);
    value = step<step_of(K, 3)>(&a, tile, value);
    a.out[thread_number()] = value;
}

enum Ending { WELL, OUT_OF_BOUNDS, ASSERTION, ENDLESS_LOOP, DEADLOCK, ENDING_COUNT };
const char *const ENDINGS[] = {"well", "out_of_bounds", "assertion", "endless_loop", "deadlock"};

// A block that reads `chain` too early fails in the same way, which must come to nothing.
template <Ending ENDING> __global__ void last_kernel(Arguments a) {
    unsigned before = blockIdx.x ? a.chain[blockIdx.x - 1] : 0;
    bool fails = blockIdx.x == a.late_block || before != blockIdx.x;
    a.out[thread_number()] = before;
    if (ENDING == OUT_OF_BOUNDS)
        a.own[thread_number() + (fails ? WORDS : 0)] = 1;
    assert(ENDING != ASSERTION || !fails || threadIdx.x > 1);
    for (unsigned i = fails; ENDING == ENDLESS_LOOP && i % 2; i += 2 * a.one)
        i &= 7;
    while (ENDING == DEADLOCK && fails && !*(volatile unsigned *)a.flags) {
    }
    __syncthreads();
    if (threadIdx.x == 0)
        a.chain[blockIdx.x] = blockIdx.x + 1;
}

using Kernel = void (*)(Arguments);

template <unsigned... K> Kernel kernel_numbered(unsigned k, std::integer_sequence<unsigned, K...>) {
    const Kernel kernels[] = {random_kernel<K>...};
    return kernels[k];
}

static unsigned random_state, host[WORDS];

static unsigned below(unsigned limit) {
    return mix(random_state++) % limit;
}

static unsigned *new_array(bool is_set) {
    unsigned *array;
    cudaMalloc(&array, sizeof host);
    for (unsigned &word : host)
        word = below(1 << 20);
    if (is_set)
        cudaMemcpy(array, host, sizeof host, cudaMemcpyHostToDevice);
    return array;
}

static void print_hash(const unsigned *array) {
    unsigned hash = 0;
    cudaMemcpy(host, array, sizeof host, cudaMemcpyDeviceToHost);
    for (unsigned word : host)
        hash = mix(hash + word);
    printf(" %08x", hash);
}

static cudaTextureObject_t texture_of(const unsigned *array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = (void *)array;
    resource.res.linear.desc = cudaCreateChannelDesc<unsigned>();
    resource.res.linear.sizeInBytes = sizeof host;
    cudaTextureDesc description = {};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    return texture;
}

static void launch(Kernel kernel, Arguments a) {
    const unsigned sizes[] = {32, 48, 64, 96, 128, 256};
    unsigned threads = sizes[below(6)], blocks = 12 + below(MOST_THREADS / threads / 2 - 3);
    a.seed = below(1 << 30);
    a.late_block = blocks / 2 + below(blocks / 2);
    a.rarity = 1 << below(5);
    a.stride = 1 + below(4);
    cudaMemset(a.flags, 0, sizeof host);
    cudaMemset(a.chain, 0, sizeof host);
    kernel<<<blocks, threads>>>(a);
    printf("%u x %u: %s", blocks, threads, cudaGetErrorName(cudaDeviceSynchronize()));
    for (const unsigned *array : {a.out, a.own, a.common, a.bins, a.chain, (unsigned *)a.sums})
        print_hash(array);
    printf("\n");
}

int main(int, char **argv) {
    unsigned seed = atoi(argv[1]);
    random_state = mix(seed);
    Arguments a = {new_array(true), new_array(true),  new_array(true),
                   new_array(true), new_array(true),  new_array(true),
                   new_array(true), new_array(false), (float *)new_array(true)};
    a.texture = texture_of(a.in);
    a.one = 1;
    a.strays = strcmp(argv[2], "strays") == 0;
    a.distance = a.in - a.out;
    for (unsigned i = 0; i < LAUNCHES; i++)
        launch(kernel_numbered((seed * LAUNCHES + i) % KERNELS,
                               std::make_integer_sequence<unsigned, KERNELS>()),
               a);
    const Kernel last[] = {last_kernel<WELL>, last_kernel<OUT_OF_BOUNDS>, last_kernel<ASSERTION>,
                           last_kernel<ENDLESS_LOOP>, last_kernel<DEADLOCK>};
    for (int ending = 0; ending < ENDING_COUNT; ending++)
        if (strcmp(argv[2], ENDINGS[ending]) == 0)
            launch(last[ending], a);
}
