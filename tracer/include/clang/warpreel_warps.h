// What the lanes of a warp do together: shuffles, votes, matches and reductions.
#ifndef WARPREEL_WARPS_H
#define WARPREEL_WARPS_H

WARPREEL_DEVICE unsigned __activemask() {
    unsigned mask;
    asm volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}

WARPREEL_DEVICE void __syncwarp(unsigned mask = 0xffffffff) {
    asm volatile("bar.warp.sync %0;" ::"r"(mask) : "memory");
}

WARPREEL_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) {
    return __nvvm_vote_ballot_sync(mask, predicate);
}

WARPREEL_DEVICE int __all_sync(unsigned mask, int predicate) {
    return __nvvm_vote_all_sync(mask, predicate);
}

WARPREEL_DEVICE int __any_sync(unsigned mask, int predicate) {
    return __nvvm_vote_any_sync(mask, predicate);
}

WARPREEL_DEVICE int __uni_sync(unsigned mask, int predicate) {
    return __nvvm_vote_uni_sync(mask, predicate);
}

// The instruction's third operand holds the lanes outside a segment, and the segment's last lane.
#define WARPREEL_SHUFFLE_32(name, Type, Lane, builtin, last)                                       \
    WARPREEL_DEVICE Type name(unsigned mask, Type value, Lane lane, int width = 32) {              \
        return builtin(mask, value, lane, (32 - width) << 8 | (last));                             \
    }

#define WARPREEL_SHUFFLE_64(name, Type, Lane)                                                      \
    WARPREEL_DEVICE Type name(unsigned mask, Type value, Lane lane, int width = 32) {              \
        unsigned low, high;                                                                        \
        unsigned long long bits = __builtin_bit_cast(unsigned long long, value);                   \
        asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "l"(bits));                          \
        low = name(mask, low, lane, width);                                                        \
        high = name(mask, high, lane, width);                                                      \
        asm("mov.b64 %0, {%1, %2};" : "=l"(bits) : "r"(low), "r"(high));                           \
        return __builtin_bit_cast(Type, bits);                                                     \
    }

#define WARPREEL_SHUFFLES(name, Lane, mode, last)                                                  \
    WARPREEL_SHUFFLE_32(name, int, Lane, __nvvm_shfl_sync_##mode##_i32, last)                      \
    WARPREEL_SHUFFLE_32(name, unsigned, Lane, __nvvm_shfl_sync_##mode##_i32, last)                 \
    WARPREEL_SHUFFLE_32(name, float, Lane, __nvvm_shfl_sync_##mode##_f32, last)                    \
    WARPREEL_SHUFFLE_64(name, long, Lane)                                                          \
    WARPREEL_SHUFFLE_64(name, unsigned long, Lane)                                                 \
    WARPREEL_SHUFFLE_64(name, long long, Lane)                                                     \
    WARPREEL_SHUFFLE_64(name, unsigned long long, Lane)                                            \
    WARPREEL_SHUFFLE_64(name, double, Lane)

WARPREEL_SHUFFLES(__shfl_sync, int, idx, 31)
WARPREEL_SHUFFLES(__shfl_up_sync, unsigned, up, 0)
WARPREEL_SHUFFLES(__shfl_down_sync, unsigned, down, 31)
WARPREEL_SHUFFLES(__shfl_xor_sync, int, bfly, 31)

#define WARPREEL_MATCHES(Type, Bits, letter, size)                                                 \
    WARPREEL_DEVICE unsigned __match_any_sync(unsigned mask, Type value) {                         \
        unsigned peers;                                                                            \
        asm volatile("match.any.sync.b" size " %0, %1, %2;"                                        \
                     : "=r"(peers)                                                                 \
                     : letter(__builtin_bit_cast(Bits, value)), "r"(mask));                        \
        return peers;                                                                              \
    }                                                                                              \
    WARPREEL_DEVICE unsigned __match_all_sync(unsigned mask, Type value, int *all_equal) {         \
        unsigned peers;                                                                            \
        asm volatile("match.all.sync.b" size " %0, %1, %2;"                                        \
                     : "=r"(peers)                                                                 \
                     : letter(__builtin_bit_cast(Bits, value)), "r"(mask));                        \
        *all_equal = peers != 0;                                                                   \
        return peers;                                                                              \
    }

WARPREEL_MATCHES(int, int, "r", "32")
WARPREEL_MATCHES(unsigned, int, "r", "32")
WARPREEL_MATCHES(float, int, "r", "32")
WARPREEL_MATCHES(long, long long, "l", "64")
WARPREEL_MATCHES(unsigned long, long long, "l", "64")
WARPREEL_MATCHES(long long, long long, "l", "64")
WARPREEL_MATCHES(unsigned long long, long long, "l", "64")
WARPREEL_MATCHES(double, long long, "l", "64")

// As with nvcc, these need -arch=sm_80 or later.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define WARPREEL_REDUCTION(operation, Type, suffix)                                                \
    WARPREEL_DEVICE Type __reduce_##operation##_sync(unsigned mask, Type value) {                  \
        asm volatile("redux.sync." #operation suffix " %0, %1, %2;"                                \
                     : "=r"(value)                                                                 \
                     : "r"(value), "r"(mask));                                                     \
        return value;                                                                              \
    }
WARPREEL_REDUCTION(add, int, ".s32")
WARPREEL_REDUCTION(min, int, ".s32")
WARPREEL_REDUCTION(max, int, ".s32")
WARPREEL_REDUCTION(add, unsigned, ".u32")
WARPREEL_REDUCTION(min, unsigned, ".u32")
WARPREEL_REDUCTION(max, unsigned, ".u32")
WARPREEL_REDUCTION(and, unsigned, ".b32")
WARPREEL_REDUCTION(or, unsigned, ".b32")
WARPREEL_REDUCTION(xor, unsigned, ".b32")
#endif

#endif
