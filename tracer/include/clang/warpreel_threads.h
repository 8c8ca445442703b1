// A thread's coordinates, block barriers, fences and clocks.
#ifndef WARPREEL_THREADS_H
#define WARPREEL_THREADS_H

#define WARPREEL_COORDINATE(axis, source)                                                          \
    __declspec(property(get = read_##axis)) unsigned int axis;                                     \
    WARPREEL_DEVICE unsigned int read_##axis() {                                                   \
        return __nvvm_read_ptx_sreg_##source##_##axis();                                           \
    }

// The object has no storage: each field reads a special register.
#define WARPREEL_COORDINATES(name, source)                                                         \
    struct warpreel_##name {                                                                       \
        WARPREEL_COORDINATE(x, source)                                                             \
        WARPREEL_COORDINATE(y, source)                                                             \
        WARPREEL_COORDINATE(z, source)                                                             \
        WARPREEL_METHOD operator uint3() const {                                                   \
            return uint3{x, y, z};                                                                 \
        }                                                                                          \
        WARPREEL_METHOD operator dim3() const {                                                    \
            return dim3(x, y, z);                                                                  \
        }                                                                                          \
    };                                                                                             \
    static constexpr __device__ warpreel_##name name __attribute__((nodebug)) = {};

WARPREEL_COORDINATES(threadIdx, tid)
WARPREEL_COORDINATES(blockIdx, ctaid)
WARPREEL_COORDINATES(blockDim, ntid)
WARPREEL_COORDINATES(gridDim, nctaid)

static constexpr __device__ int warpSize __attribute__((nodebug)) = 32;

// clang 14 takes its own barriers to leave a file's private variables alone, which an `asm` that
// touches memory puts right.
#define WARPREEL_BARRIER(name, builtin)                                                            \
    WARPREEL_DEVICE int name(int predicate) {                                                      \
        asm volatile("" ::: "memory");                                                             \
        predicate = builtin(predicate);                                                            \
        asm volatile("" ::: "memory");                                                             \
        return predicate;                                                                          \
    }
WARPREEL_BARRIER(__syncthreads_count, __nvvm_bar0_popc)
WARPREEL_BARRIER(__syncthreads_and, __nvvm_bar0_and)
WARPREEL_BARRIER(__syncthreads_or, __nvvm_bar0_or)

#define __syncthreads warpreel_syncthreads
#define WARPREEL_STATEMENT(name, instruction)                                                      \
    WARPREEL_DEVICE void name() {                                                                  \
        asm volatile(instruction ";" ::: "memory");                                                \
    }
WARPREEL_STATEMENT(__syncthreads, "bar.sync 0")
WARPREEL_STATEMENT(__threadfence_block, "membar.cta")
WARPREEL_STATEMENT(__threadfence, "membar.gl")
WARPREEL_STATEMENT(__threadfence_system, "membar.sys")
WARPREEL_STATEMENT(__trap, "trap")
WARPREEL_STATEMENT(__brkpt, "brkpt")

WARPREEL_DEVICE void __nanosleep(unsigned int nanoseconds) {
    asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}

WARPREEL_DEVICE long long clock64() {
    long long ticks;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(ticks)::"memory");
    return ticks;
}

WARPREEL_DEVICE clock_t clock() {
    return clock64();
}

#endif
