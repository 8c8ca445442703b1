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

#endif
