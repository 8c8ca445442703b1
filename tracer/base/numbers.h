// The lesser and the greater of two sizes, counts or times.
#ifndef WARPREEL_BASE_NUMBERS_H
#define WARPREEL_BASE_NUMBERS_H

#include <stdint.h>

static inline uint64_t smaller(uint64_t one, uint64_t other) {
    return one < other ? one : other;
}

static inline uint64_t larger(uint64_t one, uint64_t other) {
    return one > other ? one : other;
}

// -1, 0 or 1, as qsort wants.
static inline int compare_counts(uint64_t one, uint64_t other) {
    return (one > other) - (one < other);
}

static inline uint64_t align_up(uint64_t offset, uint64_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

// As fmax and fmin for values that are never NaN, but with no call.
static inline double greater(double one, double other) {
    return one > other ? one : other;
}

static inline double lesser(double one, double other) {
    return one < other ? one : other;
}

#endif
