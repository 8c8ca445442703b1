// What SIMD functions are made of: reading and writing each kind of value, and branch-free helpers.
// All is written so that a compiler can do a loop over the lanes with vector instructions.
#ifndef WARPREEL_ISA_SIMD_LANES_H
#define WARPREEL_ISA_SIMD_LANES_H

#include "tracer/isa/address_map.h"
#include "tracer/isa/scalar_formats.h"
#include "tracer/isa/warp_register.h"

#include <math.h>

typedef enum { LAYOUT_NONE, LAYOUT_NARROW, LAYOUT_WIDE, LAYOUT_MASK } RegisterLayout;

// For each kind: its layout in a register, how a lane reads it, and how a lane's result is kept.
// BIT is a lane's part of a predicate; MASK is the whole predicate at once.
enum {
    LAYOUT_NO = LAYOUT_NONE,
    LAYOUT_U16 = LAYOUT_NARROW,
    LAYOUT_U32 = LAYOUT_NARROW,
    LAYOUT_S32 = LAYOUT_NARROW,
    LAYOUT_F32 = LAYOUT_NARROW,
    LAYOUT_U64 = LAYOUT_WIDE,
    LAYOUT_S64 = LAYOUT_WIDE,
    LAYOUT_F64 = LAYOUT_WIDE,
    LAYOUT_BIT = LAYOUT_MASK,
};

#define READ_NO(name, row) (void)(row)
#define READ_U16(name, row) uint32_t name = (row)->narrow[lane] & 0xffff
#define READ_U32(name, row) uint32_t name = (row)->narrow[lane]
#define READ_S32(name, row) int32_t name = (int32_t)(row)->narrow[lane]
#define READ_F32(name, row) float name = single_from_bits((row)->narrow[lane])
#define READ_U64(name, row) uint64_t name = (row)->wide[lane]
#define READ_S64(name, row) int64_t name = (int64_t)(row)->wide[lane]
#define READ_F64(name, row) double name = double_from_bits((row)->wide[lane])
#define READ_BIT(name, row) uint32_t name = (row)->mask & LANE_BITS[lane]
#define READ_MASK(name, row) uint32_t name = (row)->mask

#define MAKE_U32(value) narrow[lane] = (uint32_t)(value)
#define MAKE_S32 MAKE_U32
#define MAKE_F32(value) narrow[lane] = single_result((float)(value))
#define MAKE_U64(value) wide[lane] = (uint64_t)(value)
#define MAKE_S64 MAKE_U64
#define MAKE_F64(value) wide[lane] = double_to_bits((double)(value))
#define MAKE_BIT(value) (bits |= LANE_BITS[lane] & (0U - (uint32_t)(value)))
#define MAKE_MASK(value) bits = (value)

SPECIALIZED void store_narrow(WarpRegister *out, const uint32_t *made, uint32_t mask) {
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t taken = 0U - ((mask & LANE_BITS[lane]) != 0);
        out->narrow[lane] = (made[lane] & taken) | (out->narrow[lane] & ~taken);
    }
}

SPECIALIZED void store_wide(WarpRegister *out, const uint64_t *made, uint32_t mask) {
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t taken = (uint64_t)(int64_t) - ((mask & LANE_BITS[lane]) != 0);
        out->wide[lane] = (made[lane] & taken) | (out->wide[lane] & ~taken);
    }
}

SPECIALIZED uint32_t single_result(float value) {
    return isnan(value) ? SINGLE_NAN : single_to_bits(value);
}

SPECIALIZED uint64_t double_result(double value, double first, double second, double third) {
    uint64_t bits = isnan(value) ? DOUBLE_NAN : double_to_bits(value);
    bits = isnan(third) ? double_to_bits(third) | DOUBLE_QUIET : bits;
    bits = isnan(second) ? double_to_bits(second) | DOUBLE_QUIET : bits;
    return isnan(first) ? double_to_bits(first) | DOUBLE_QUIET : bits;
}

// False if either is NaN; -0 precedes +0.
SPECIALIZED int precedes(float first, float second) {
    return (first < second) | ((first == second) & (int)(single_to_bits(first) >> 31));
}

SPECIALIZED float extreme(float first, float second, int first_wins) {
    return (first_wins | (isnan(second) != 0)) ? first : second;
}

SPECIALIZED int32_t truncated(float value) {
    float clamped = value < -0x1p31F ? -0x1p31F : value;
    int32_t whole = (int32_t)(clamped < 0x1p31F ? clamped : 0);
    return value >= 0x1p31F ? INT32_MAX : whole;
}

// The product is exact in double precision, and `lost` is what the sum then drops.
SPECIALIZED float fma_down(float first, float second, float third) {
    double exact = (double)first * second, sum = exact + third, part = sum - exact;
    double lost = (exact - (sum - part)) + (third - part);
    float nearest = (float)sum;
    uint32_t bits = single_to_bits(nearest);
    if (sum == 0)
        return -(float)(-exact - third);
    bool is_above = nearest > sum || (nearest == sum && lost < 0);
    return is_above ? single_from_bits(bits >> 31 ? bits + 1 : bits - 1) : nearest;
}

SPECIALIZED uint32_t if_zero(uint32_t value) {
    return 0U - (value == 0);
}

// Division in double precision is exact enough to truncate, and has vector instructions.
SPECIALIZED uint32_t quotient(uint32_t dividend, uint32_t divisor) {
    return (uint32_t)((double)dividend / (double)(divisor | (divisor == 0)));
}

SPECIALIZED uint32_t signed_quotient(uint32_t dividend, uint32_t divisor) {
    uint32_t top = 0U - (dividend >> 31), bottom = 0U - (divisor >> 31);
    return (quotient((dividend ^ top) - top, (divisor ^ bottom) - bottom) ^ top ^ bottom) -
           (top ^ bottom);
}

SPECIALIZED uint32_t field(uint32_t word, uint32_t position, uint32_t length) {
    uint32_t shifted = position < 32 ? word >> (position & 31) : 0;
    return length < 32 ? shifted & ((1U << (length & 31)) - 1) : shifted;
}

#endif
