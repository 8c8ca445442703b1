// Sets of lanes, as 32-bit masks.
#ifndef WARPREEL_BASE_LANES_H
#define WARPREEL_BASE_LANES_H

#include <stdbool.h>
#include <stdint.h>

enum { WARP_SIZE = 32 };
#define ALL_LANES 0xffffffffU

// Runs the next statement once for each lane in `mask`, lowest first.
#define EACH_LANE(lane, mask)                                                                      \
    for (uint32_t lane##_rest = (mask), (lane) = 0;                                                \
         lane##_rest && ((lane) = lanes_first(lane##_rest), true); lane##_rest &= lane##_rest - 1)

// The same, as a counted loop when `is_full`, a constant, says that the mask has every lane.
#define EACH_LANE_OF(lane, mask, is_full)                                                          \
    for (uint32_t lane##_rest = (mask), (lane) = 0;                                                \
         (is_full) ? (lane) < WARP_SIZE                                                            \
                   : lane##_rest && ((lane) = lanes_first(lane##_rest), true);                     \
         lane##_rest &= lane##_rest - 1, (lane)++)

// For a function whose constant arguments must each get code of their own.
#define SPECIALIZED static inline __attribute__((always_inline))

// For a function whose loops over lanes take much of a run's time. Where the compiler can, it makes
// a second copy for processors with AVX2. ThreadSanitizer starts too late for the choice of copy.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif

// A table, since not every processor can shift each lane by an amount of its own.
#define EIGHT_BITS(first)                                                                          \
    first, (first) << 1, (first) << 2, (first) << 3, (first) << 4, (first) << 5, (first) << 6,     \
        (first) << 7
static const uint32_t LANE_BITS[WARP_SIZE] = {EIGHT_BITS(1U), EIGHT_BITS(1U << 8),
                                              EIGHT_BITS(1U << 16), EIGHT_BITS(1U << 24)};

static inline uint32_t lane_bit(uint32_t lane) {
    return 1U << (lane % WARP_SIZE);
}

static inline bool lanes_have(uint32_t mask, uint32_t lane) {
    return (mask & lane_bit(lane)) != 0;
}

static inline uint32_t lanes_count(uint32_t mask) {
    mask -= mask >> 1 & 0x55555555U;
    mask = (mask & 0x33333333U) + (mask >> 2 & 0x33333333U);
    return ((mask + (mask >> 4)) & 0x0f0f0f0fU) * 0x01010101U >> 24;
}

// The mask must not be empty.
static inline uint32_t lanes_first(uint32_t mask) {
    return (uint32_t)__builtin_ctz(mask);
}

// Lanes 0 to count - 1.
static inline uint32_t lanes_below(uint32_t count) {
    return count >= WARP_SIZE ? ALL_LANES : lane_bit(count) - 1;
}

// Whether each of 32 addresses is `width` past the one before.
static inline bool lanes_are_consecutive(const uint64_t *addresses, uint32_t width) {
    if (addresses[WARP_SIZE - 1] - addresses[0] != (uint64_t)(WARP_SIZE - 1) * width)
        return false;
    uint64_t differences = 0;
    for (uint64_t lane = 0, expected = addresses[0]; lane < WARP_SIZE; lane++, expected += width)
        differences |= addresses[lane] ^ expected;
    return differences == 0;
}

#endif
