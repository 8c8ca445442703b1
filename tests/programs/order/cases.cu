// Small programs of streams, chosen by name. With a second argument, each has the wait that it
// needs.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <thread>
#include <unistd.h>

enum { N = 256, BYTES = N * sizeof(int) };

__constant__ int factor;
__managed__ int answer, neighbour;

__global__ void put(int *out, int value, int stride = 1) {
    out[threadIdx.x * stride] = value + threadIdx.x;
}
__global__ void move(int *out, const int *in) {
    out[threadIdx.x] = in[threadIdx.x];
}
__global__ void scale(int *out) {
    out[threadIdx.x] = factor;
}
__global__ void set_answer() {
    answer = 42;
}
__global__ void count(int *total) {
    atomicAdd(total, 1);
}
__global__ void count_with_host(int *total) {
    atomicAdd_system(total, 1);
}
__global__ void fetch(int *out, cudaTextureObject_t texture) {
    out[threadIdx.x] = tex1Dfetch<int>(texture, threadIdx.x);
}
__global__ void look(const int *in, int *out) {
    if (in[threadIdx.x] == -1)
        *out = 1;
}
__global__ void publish(int *data, volatile int *flag) {
    *data = 42;
    __threadfence_system();
    *flag = 1;
}

static bool fixed;
static int *d, *e, *pinned, *managed, plain[N];
static cudaStream_t a, b, loose;
static cudaEvent_t event;
static volatile int sink;

static void wait_if_fixed(cudaStream_t stream) {
    if (fixed)
        cudaStreamSynchronize(stream);
}

static void two_kernels() {
    put<<<1, N, 0, a>>>(d, 1);
    wait_if_fixed(a);
    put<<<1, N, 0, b>>>(d, 2);
}

static void same_value() {
    put<<<1, N, 0, a>>>(d, 1);
    wait_if_fixed(a);
    put<<<1, N, 0, b>>>(d, 1);
}

static void interleaved() {
    put<<<1, N / 2, 0, a>>>(d, 1, 2);
    put<<<1, N / 2 - 1, 0, b>>>(d + (fixed ? 1 : 2), 7, 2);
}

static void atomics() {
    count<<<1, N, 0, a>>>(d);
    count<<<1, N, 0, b>>>(d);
    wait_if_fixed(b);
    cudaMemcpyAsync(pinned, d, 4, cudaMemcpyDeviceToHost, a);
}

static void columns() {
    cudaMemset2DAsync(d, 64, 1, 32, 16, a);
    cudaMemcpy2DAsync(d + (fixed ? 8 : 7), 64, e, 32, 32, 16, cudaMemcpyDeviceToDevice, b);
}

static void symbol() {
    pinned[0] = 3;
    scale<<<1, N, 0, a>>>(d);
    wait_if_fixed(a);
    cudaMemcpyToSymbolAsync(factor, pinned, 4, 0, cudaMemcpyHostToDevice, b);
}

static void texture() {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = d;
    resource.res.linear.desc = cudaCreateChannelDesc<int>();
    resource.res.linear.sizeInBytes = BYTES;
    cudaTextureDesc sampling = {};
    cudaTextureObject_t object;
    cudaCreateTextureObject(&object, &resource, &sampling, NULL);
    put<<<1, N / 2, 0, a>>>(d + N / 2, 1);
    fetch<<<1, N / 2 + !fixed, 0, b>>>(e, object);
}

// The second launch changes nothing, and is not run again.
static void cached_launch() {
    look<<<1, N, 0, a>>>(d, e);
    cudaStreamSynchronize(a);
    look<<<1, N, 0, a>>>(d, e);
    wait_if_fixed(a);
    cudaMemsetAsync(d, 1, BYTES, b);
}

static void wait_before_record() {
    put<<<1, N, 0, a>>>(d, 1);
    if (fixed)
        cudaEventRecord(event, a);
    cudaStreamWaitEvent(b, event);
    cudaEventRecord(event, a);
    move<<<1, N, 0, b>>>(e, d);
}

static void record_too_early() {
    cudaEventRecord(event, a);
    put<<<1, N, 0, a>>>(d, 1);
    if (fixed)
        cudaEventRecord(event, a);
    cudaStreamWaitEvent(b, event);
    move<<<1, N, 0, b>>>(e, d);
}

static void system_atomics() {
    if (fixed)
        count_with_host<<<1, N, 0, a>>>(managed);
    else
        count<<<1, N, 0, a>>>(managed);
    __atomic_fetch_add(managed, 1, __ATOMIC_RELAXED);
}

static void through_default_stream() {
    put<<<1, N, 0, a>>>(d, 1);
    cudaEventRecord(event, fixed ? 0 : loose);
    move<<<1, N, 0, b>>>(e, d);
}

static void query() {
    put<<<1, N, 0, a>>>(d, 1);
    while (cudaStreamQuery(a) == cudaErrorNotReady && fixed) {
    }
    move<<<1, N, 0, b>>>(e, d);
}

static void memset_returns_at_once() {
    cudaMemset(d, 0xff, BYTES);
    move<<<1, N, 0, fixed ? a : loose>>>(e, d);
}

static void staged_upload() {
    cudaMemcpy(d, fixed ? pinned : plain, BYTES, cudaMemcpyHostToDevice);
    move<<<1, N, 0, loose>>>(e, d);
}

static void free_waits() {
    int *spare;
    cudaMalloc(&spare, 4);
    put<<<1, N, 0, loose>>>(d, 1);
    cudaFree(fixed ? spare : NULL);
    move<<<1, N, 0, b>>>(e, d);
}

static void free_in_stream() {
    int *scratch;
    cudaMallocAsync(&scratch, BYTES, a);
    put<<<1, N, 0, a>>>(scratch, 1);
    cudaFreeAsync(scratch, fixed ? a : b);
}

static void allocate_in_stream() {
    int *scratch;
    cudaMallocAsync(&scratch, BYTES, a);
    put<<<1, N, 0, fixed ? a : b>>>(scratch, 1);
}

static void peer() {
    int *there;
    cudaSetDevice(1);
    cudaMalloc(&there, BYTES);
    put<<<1, N>>>(there, 1);
    cudaSetDevice(0);
    if (fixed)
        cudaMemcpyPeer(d, 0, there, 1, BYTES);
    else
        cudaMemcpyPeerAsync(d, 0, there, 1, BYTES, a);
}

static void registered() {
    cudaHostRegister(plain, BYTES, 0);
    cudaMemcpyAsync(plain, d, BYTES, cudaMemcpyDeviceToHost, a);
    wait_if_fixed(a);
    cudaMemcpyAsync(e, plain, BYTES, cudaMemcpyHostToDevice, b);
}

static void registered_source() {
    enum { LARGE = 20000 };
    char *source = (char *)calloc(LARGE, 1), *copy;
    cudaMalloc(&copy, LARGE);
    cudaHostRegister(source, LARGE, 0);
    cudaMemcpyAsync(copy, source, LARGE, cudaMemcpyHostToDevice, a);
    put<<<1, N, 0, a>>>(d, 1);
    wait_if_fixed(a);
    *(volatile char *)&source[LARGE / 2] = 1;
    cudaHostUnregister(source);
    free(source);
}

static void registered_small() {
    cudaHostRegister(plain, BYTES, 0);
    cudaMemcpyAsync(d, plain, BYTES / 2, cudaMemcpyHostToDevice, a);
    cudaMemcpyAsync(plain, e, BYTES / 2, cudaMemcpyDeviceToHost, a);
    plain[fixed ? N / 2 : 3] = 1;
}

static void managed_variable() {
    set_answer<<<1, 1>>>();
    neighbour = 1;
    wait_if_fixed(0);
    sink = answer;
}

static void prefetch() {
    put<<<1, N, 0, a>>>(managed, 1);
    cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
    cudaMemPrefetchAsync(managed, BYTES, device, 0, fixed ? 0 : b);
    move<<<1, N, 0, b>>>(e, managed);
}

static void threads() {
    std::thread([] {
        put<<<1, N, 0, cudaStreamPerThread>>>(managed, 1);
        wait_if_fixed(cudaStreamPerThread);
    }).join();
    std::thread([] { move<<<1, N, 0, cudaStreamPerThread>>>(e, managed); }).join();
}

static void longer_stream() {
    put<<<1, N, 0, a>>>(managed, 1);
    for (int i = 0; i < 5; i++)
        put<<<1, N, 0, b>>>(d, i);
    cudaStreamSynchronize(fixed ? a : b);
    sink = managed[3];
}

// The host uses the rest of the page first, and errs only on the tenth pass.
static void same_page() {
    for (int pass = 0; pass < 10; pass++) {
        put<<<1, N / 2, 0, a>>>(managed, pass);
        for (int i = N / 2; i < N / 2 + 8; i++)
            managed[i] += i;
        if (fixed || pass < 9)
            cudaStreamSynchronize(a);
        sink = managed[N / 2 - 1];
    }
}

static void input_rewritten() {
    move<<<1, N, 0, a>>>(d, managed);
    sink = managed[0];
    wait_if_fixed(a);
    managed[5] = 1;
}

static void polled_flag() {
    volatile int *flag = pinned + 1;
    if (fixed)
        publish<<<1, 1, 0, a>>>(pinned, flag);
    else
        put<<<1, 2, 0, a>>>(pinned, 0);
    while (!*flag) {
    }
    sink = pinned[0];
}

static void host_function_reads() {
    cudaMemcpyAsync(pinned, d, BYTES, cudaMemcpyDeviceToHost, a);
    cudaLaunchHostFunc(
        fixed ? a : b, [](void *) { sink = pinned[0]; }, NULL);
}

static void host_function_writes() {
    cudaLaunchHostFunc(
        a, [](void *) { pinned[0] = 9; }, NULL);
    cudaMemcpyAsync(d, pinned, BYTES, cudaMemcpyHostToDevice, fixed ? a : b);
}

static void host_function_signals() {
    static std::atomic<bool> done;
    cudaMemcpyAsync(pinned, d, BYTES, cudaMemcpyDeviceToHost, a);
    if (fixed)
        cudaLaunchHostFunc(
            a, [](void *) { done = true; }, NULL);
    while (fixed && !done) {
    }
    sink = pinned[0];
}

// System calls must work on a page that an upload also uses.
static void file_into_source() {
    enum { HALF = 10000 };
    char *buffer;
    cudaMallocHost(&buffer, 2 * HALF);
    memset(buffer, 1, 2 * HALF);
    cudaMemcpyAsync(d, buffer + HALF - BYTES, BYTES, cudaMemcpyHostToDevice, a);
    cudaMemcpyAsync(buffer, e, 4, cudaMemcpyDeviceToHost, a);
    FILE *file = fopen("/dev/zero", "rb");
    std::ifstream in("/dev/zero");
    std::ofstream out("/dev/stdout");
    in.read(buffer + HALF, HALF);
    out.write(buffer + 4000, 2000).flush();
    if (!in || !out || fread(buffer + HALF - (fixed ? 0 : 64), 1, HALF, file) != HALF)
        abort();
}

// Each launch has an element of its own, and only the last may collide with one long before.
static void many_launches() {
    int launches = atoi(getenv("LAUNCHES") ? getenv("LAUNCHES") : "2000"), *wide;
    cudaMalloc(&wide, launches * sizeof(int));
    for (int i = 0; i < launches - 1; i++)
        put<<<1, 1, 0, i % 2 ? a : b>>>(wide + i * 7919LL % (launches - 1), 1);
    put<<<1, 1, 0, a>>>(wide + (fixed ? launches - 1 : 0), 2);
}

#define CASE(name)                                                                                 \
    { #name, name }

static const struct {
    const char *name;
    void (*run)();
} CASES[] = {
    CASE(two_kernels),
    CASE(same_value),
    CASE(interleaved),
    CASE(atomics),
    CASE(columns),
    CASE(symbol),
    CASE(texture),
    CASE(cached_launch),
    CASE(wait_before_record),
    CASE(through_default_stream),
    CASE(query),
    CASE(memset_returns_at_once),
    CASE(record_too_early),
    CASE(system_atomics),
    CASE(staged_upload),
    CASE(free_waits),
    CASE(free_in_stream),
    CASE(allocate_in_stream),
    CASE(peer),
    CASE(registered),
    CASE(registered_source),
    CASE(registered_small),
    CASE(managed_variable),
    CASE(prefetch),
    CASE(threads),
    CASE(longer_stream),
    CASE(same_page),
    CASE(input_rewritten),
    CASE(polled_flag),
    CASE(host_function_reads),
    CASE(host_function_writes),
    CASE(host_function_signals),
    CASE(file_into_source),
    CASE(many_launches),
};

int main(int argc, char **argv) {
    fixed = argc > 2;
    cudaMalloc(&d, BYTES);
    cudaMalloc(&e, BYTES);
    cudaMallocHost(&pinned, BYTES);
    cudaMallocManaged(&managed, BYTES);
    cudaMemset(d, 0, BYTES);
    cudaMemset(e, 0, BYTES);
    memset(pinned, 0, BYTES);
    memset(managed, 0, BYTES);
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaStreamCreateWithFlags(&loose, cudaStreamNonBlocking);
    cudaEventCreate(&event);
    cudaDeviceSynchronize();
    for (const auto &one : CASES) {
        if (strcmp(one.name, argv[1]) == 0) {
            one.run();
            return cudaDeviceSynchronize();
        }
    }
    return 3;
}
