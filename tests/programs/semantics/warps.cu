// Shuffles, votes, matches and reducing barriers, in whole warps, parts of warps and a last warp
// that is not full.
#include "common.h"

enum { THREADS = 80, TRIES = 40, CASES = THREADS * TRIES };

#ifdef __CUDA_ARCH__
#define CHECK(name, condition, result)                                                             \
    for (int n = 0; n < TRIES; n++)                                                                \
        if (condition)                                                                             \
            results[n * THREADS + threadIdx.x] = (result);                                         \
    results += CASES;
#else
#define CHECK(name, condition, result) print_exact(name, results, CASES), results += CASES;
#endif

#define RAW_SHUFFLE(mode)                                                                          \
    __device__ Bits raw_##mode(unsigned value, unsigned lane, unsigned bounds) {                   \
        unsigned result, in_range;                                                                 \
        asm volatile("{ .reg .pred p; shfl.sync." #mode ".b32 %0|p, %2, %3, %4, -1; "              \
                     "selp.b32 %1, 1, 0, p; }"                                                     \
                     : "=r"(result), "=r"(in_range)                                                \
                     : "r"(value), "r"(lane), "r"(bounds));                                        \
        return (Bits)in_range << 32 | result;                                                      \
    }
RAW_SHUFFLE(up) RAW_SHUFFLE(down) RAW_SHUFFLE(bfly) RAW_SHUFFLE(idx)

#define WIDTHS(name, ...)                                                                          \
    CHECK(#name " 32", whole, name(~0u, __VA_ARGS__)) CHECK(#name " 8", whole, name(~0u, __VA_ARGS__, 8)) \
    CHECK(#name " 1", whole, name(~0u, __VA_ARGS__, 1))
#define RAW(mode) CHECK("shfl." #mode, whole, raw_##mode(value, n + thread % 3, n * 0x9e3779b9u >> 7))
#define MASKS(name, ...)                                                                           \
    CHECK(#name, true, name(present, __VA_ARGS__))                                                 \
    CHECK(#name " of a part", part >> lane & 1, name(part, __VA_ARGS__))                           \
    CHECK(#name " of two parts", true, name(part >> lane & 1 ? part : present & ~part, __VA_ARGS__))

__host__ __device__ void checks(unsigned thread, Bits *results) {
    unsigned lane = thread % 32, value = thread * 2654435761u;
    bool whole = thread < 64;
    unsigned present = whole ? ~0u : 0xffff, part = 0x0f0f3c5a & present;
    int equal = 0;
    (void)lane, (void)value, (void)part, (void)equal;
    WIDTHS(__shfl_sync, value, n - 4) WIDTHS(__shfl_up_sync, value, n)
    WIDTHS(__shfl_down_sync, value, n) WIDTHS(__shfl_xor_sync, value, n)
    CHECK("64-bit shuffle", whole, __shfl_xor_sync(~0u, (Bits)value * value, n % 32))
    CHECK("shuffle of a half", true, __shfl_xor_sync(lane < 16 ? 0xffff : 0xffff0000, value, n % 16))
    RAW(up) RAW(down) RAW(bfly) RAW(idx)
    MASKS(__ballot_sync, value >> n % 32 & 1) MASKS(__any_sync, lane == n)
    MASKS(__all_sync, lane != n) MASKS(__uni_sync, lane < n)
    MASKS(__match_any_sync, value % (n + 1)) MASKS(__match_any_sync, (Bits)(lane / (n + 1)) << 32)
    MASKS(__match_all_sync, lane / (n + 1), &equal)
    CHECK("predicate of match", true, (__match_all_sync(present, lane / (n + 1), &equal), equal))
    CHECK("__syncthreads_count", true, __syncthreads_count(thread % (n + 1) == 0))
    CHECK("__syncthreads_and", true, __syncthreads_and(thread < 4 * n) != 0)
    CHECK("__syncthreads_or", true, __syncthreads_or(thread > 4 * n) != 0)
}

__global__ void evaluate(Bits *results) {
    checks(threadIdx.x, results);
}

int main(int argc, char **) {
    verbose = argc > 1;
    Bits *results = zeroed_managed<Bits>(64 * CASES);
    evaluate<<<1, THREADS>>>(results);
    finish_kernels();
    checks(0, results);
}
