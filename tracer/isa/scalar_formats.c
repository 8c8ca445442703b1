#include "tracer/isa/scalar_formats.h"

#include "tracer/isa/scalar_rules.h"

#include <math.h>

typedef struct {
    int fraction_bits;
    int least_exponent; // of the smallest subnormal number
    uint64_t infinity, sign;
} FloatFormat;

static const FloatFormat FORMATS[TYPE_COUNT] = {
    [TYPE_F16] = {10, -24, 0x7c00, 0x8000},
    [TYPE_BF16] = {7, -133, 0x7f80, 0x8000},
    [TYPE_F32] = {23, -149, 0x7f800000, 0x80000000},
    [TYPE_F64] = {52, -1074, 0x7ff0000000000000, 0x8000000000000000},
};

static double half_value(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 1023);
    double magnitude = exponent == 0   ? fraction * 0x1p-24
                       : exponent < 31 ? (fraction + 1024) * 0x1p-25 * (double)(1U << exponent)
                       : fraction == 0 ? INFINITY
                                       : NAN;
    return bits & 0x8000 ? -magnitude : magnitude;
}

double format_value(PtxType type, uint64_t bits) {
    switch (type) {
    case TYPE_F16:
        return half_value(bits);
    case TYPE_BF16:
        return single_from_bits((uint32_t)bits << 16);
    case TYPE_F32:
        return single_from_bits((uint32_t)bits);
    default:
        return double_from_bits(bits);
    }
}

// Divides by 2^shift. A rounding that is not to the nearest goes `outward` or toward zero.
static uint64_t shifted_down(uint64_t magnitude, int shift, bool nearest, bool outward) {
    if (shift > 64)
        return outward;
    uint64_t kept = shift == 64 ? 0 : magnitude >> shift;
    uint64_t lost = magnitude & low_bits((uint64_t)shift), half = (uint64_t)1 << (shift - 1);
    return kept + (nearest ? lost > half || (lost == half && kept & 1) : outward && lost);
}

uint64_t format_round(PtxType type, bool is_negative, uint64_t magnitude, int exponent,
                      Rounding rounding) {
    const FloatFormat *format = &FORMATS[type];
    uint64_t sign = is_negative ? format->sign : 0;
    if (magnitude == 0)
        return sign;
    bool nearest = rounding == ROUND_NEAREST;
    bool outward = rounding == (is_negative ? ROUND_DOWN : ROUND_UP);
    int last_place = exponent + 63 - __builtin_clzll(magnitude) - format->fraction_bits;
    if (last_place < format->least_exponent)
        last_place = format->least_exponent;
    int shift = last_place - exponent;
    uint64_t kept =
        shift <= 0 ? magnitude << -shift : shifted_down(magnitude, shift, nearest, outward);
    // The leading 1 of a normal number, and any carry out of it, count up the exponent.
    uint64_t bits =
        ((uint64_t)(last_place - format->least_exponent) << format->fraction_bits) + kept;
    if (bits >= format->infinity)
        bits = nearest || outward ? format->infinity : format->infinity - 1;
    return sign | bits;
}

uint64_t format_bits(PtxType type, double value, Rounding rounding) {
    const FloatFormat *format = &FORMATS[type];
    if (isnan(value))
        return type == TYPE_F64 ? DOUBLE_NAN : format->sign - 1;
    if (type == TYPE_F64)
        return double_to_bits(value);
    if (type == TYPE_F32 && rounding == ROUND_NEAREST)
        return single_to_bits((float)value);
    if (isinf(value))
        return (value < 0 ? format->sign : 0) | format->infinity;
    int exponent = 0;
    uint64_t magnitude = (uint64_t)(frexp(fabs(value), &exponent) * 0x1p53);
    return format_round(type, signbit(value), magnitude, exponent - 53, rounding);
}

uint64_t format_flush(PtxType type, uint64_t bits) {
    return bits & FORMATS[type].infinity ? bits : bits & FORMATS[type].sign;
}

uint64_t format_flushed_bits(PtxType type, double value, Rounding rounding) {
    uint64_t bits = format_bits(type, value, rounding);
    // Just below the least normal number there is a bit less to round with than at twice that.
    bool only_rounds_up =
        fabs(value) < 1 &&
        format_value(type, format_bits(type, 2 * value, rounding)) != 2 * format_value(type, bits);
    return only_rounds_up ? format_bits(type, copysign(0, value), rounding)
                          : format_flush(type, bits);
}
