// The types that PTX gives to variables, registers and instructions.
#ifndef WARPREEL_PTX_TYPES_H
#define WARPREEL_PTX_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In runs of four by size: 1, 2, 4 and 8 bytes.
typedef enum {
    TYPE_NONE,
    TYPE_PRED,
    TYPE_F16X2,
    TYPE_BF16,
    TYPE_B8,
    TYPE_B16,
    TYPE_B32,
    TYPE_B64,
    TYPE_U8,
    TYPE_U16,
    TYPE_U32,
    TYPE_U64,
    TYPE_S8,
    TYPE_S16,
    TYPE_S32,
    TYPE_S64,
    TYPE_BF16X2,
    TYPE_F16,
    TYPE_F32,
    TYPE_F64,
    TYPE_COUNT
} PtxType;

// TYPE_NONE when the word, which has no dot, names no type.
PtxType type_named(const char *word, size_t length);

static inline uint32_t type_size(PtxType type) {
    static const uint8_t SIZES[TYPE_COUNT] = {1, 1, 4, 2, 1, 2, 4, 8, 1, 2,
                                              4, 8, 1, 2, 4, 8, 4, 2, 4, 8};
    return SIZES[type];
}

static inline bool type_is_signed(PtxType type) {
    return type >= TYPE_S8 && type <= TYPE_S64;
}

static inline bool type_is_integer(PtxType type) {
    return type >= TYPE_B8 && type <= TYPE_S64;
}

static inline bool type_is_float(PtxType type) {
    return type > TYPE_PRED && !type_is_integer(type);
}

// The low bits of `bits` that the type has, sign-extended if it is signed.
static inline uint64_t type_extend(PtxType type, uint64_t bits) {
    uint32_t unused = 64 - 8 * type_size(type);
    return type_is_signed(type) ? (uint64_t)((int64_t)(bits << unused) >> unused)
                                : bits << unused >> unused;
}

#endif
