// Half-precision numbers for clang. Arithmetic is done in a wider type and rounded once more, which
// for these operations gives the same result as doing it in half precision.
#ifndef WARPREEL_CUDA_FP16_H
#define WARPREEL_CUDA_FP16_H

#include "cuda_runtime.h"

#include <math.h>

#define WARPREEL_HALF(Result, name, parameters, value)                                             \
    WARPREEL_ANYWHERE Result name parameters {                                                     \
        return value;                                                                              \
    }
#define WARPREEL_HALF_METHOD __host__ __device__ WARPREEL_INLINE

WARPREEL_ANYWHERE unsigned short warpreel_half_bits(double value) {
    unsigned short bits;
#ifdef __CUDA_ARCH__
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));
#else
    double size = fabs(value);
    if (!(size < 65520))
        return size != size ? 0x7fff : value < 0 ? 0xfc00 : 0x7c00;
    int exponent = size < 1.0 / 16384 ? -14 : ilogb(size);
    bits = (exponent + 14) * 1024 + (int)rint(ldexp(size, 10 - exponent));
    bits |= copysign(1.0, value) < 0 ? 0x8000 : 0;
#endif
    return bits;
}

WARPREEL_ANYWHERE unsigned short warpreel_half_bits(float value) {
#ifdef __CUDA_ARCH__
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
#else
    return warpreel_half_bits((double)value);
#endif
}

WARPREEL_ANYWHERE float warpreel_half_value(unsigned short bits) {
    float value;
#ifdef __CUDA_ARCH__
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
#else
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    value = exponent == 31 ? fraction ? NAN : INFINITY
            : exponent     ? ldexpf(1024 + fraction, exponent - 25)
                           : ldexpf(fraction, -24);
    value = bits & 0x8000 ? -value : value;
#endif
    return value;
}

struct __half_raw {
    unsigned short x;
};

struct __half {
    unsigned short bits;

    __half() = default;
    WARPREEL_HALF_METHOD constexpr __half(__half_raw raw) : bits(raw.x) {
    }
#define WARPREEL_HALF_FROM(Number, Real)                                                           \
    WARPREEL_HALF_METHOD __half(Number value) : bits(warpreel_half_bits((Real)value)) {            \
    }
    WARPREEL_HALF_FROM(float, float)
    WARPREEL_HALF_FROM(double, double)
    WARPREEL_HALF_FROM(int, float)
    WARPREEL_HALF_FROM(unsigned, float)
    WARPREEL_HALF_FROM(long, float)
    WARPREEL_HALF_FROM(unsigned long, float)
    WARPREEL_HALF_METHOD operator float() const {
        return warpreel_half_value(bits);
    }
};

struct __align__(4) __half2 {
    __half x, y;

    __half2() = default;
    WARPREEL_HALF_METHOD constexpr __half2(__half low, __half high) : x(low), y(high) {
    }
};

typedef __half half;
typedef __half2 half2;

WARPREEL_HALF(half, __float2half, (float x), x)
WARPREEL_HALF(half, __float2half_rn, (float x), x)
WARPREEL_HALF(half, __double2half, (double x), x)
WARPREEL_HALF(half, __int2half_rn, (int x), x)
WARPREEL_HALF(half, __ushort_as_half, (unsigned short x), __half_raw{x})
WARPREEL_HALF(half, __short_as_half, (short x), __ushort_as_half(x))
WARPREEL_HALF(unsigned short, __half_as_ushort, (half x), x.bits)
WARPREEL_HALF(short, __half_as_short, (half x), x.bits)
WARPREEL_HALF(float, __half2float, (half x), x)
WARPREEL_HALF(int, __half2int_rn, (half x), rintf(x))
WARPREEL_HALF(int, __half2int_rz, (half x), (float)x)
WARPREEL_HALF(half2, make_half2, (half x, half y), half2(x, y))
WARPREEL_HALF(half2, __halves2half2, (half x, half y), half2(x, y))
WARPREEL_HALF(half2, __half2half2, (half x), half2(x, x))
WARPREEL_HALF(half2, __float2half2_rn, (float x), half2(x, x))
WARPREEL_HALF(half2, __floats2half2_rn, (float x, float y), half2(x, y))
WARPREEL_HALF(half2, __float22half2_rn, (float2 pair), half2(pair.x, pair.y))
WARPREEL_HALF(half2, __lowhigh2highlow, (half2 pair), half2(pair.y, pair.x))
WARPREEL_HALF(float2, __half22float2, (half2 pair), make_float2(pair.x, pair.y))
WARPREEL_HALF(half, __low2half, (half2 pair), pair.x)
WARPREEL_HALF(half, __high2half, (half2 pair), pair.y)
WARPREEL_HALF(float, __low2float, (half2 pair), pair.x)
WARPREEL_HALF(float, __high2float, (half2 pair), pair.y)
WARPREEL_HALF(bool, __hisnan, (half x), (x.bits & 0x7fff) > 0x7c00)
WARPREEL_HALF(int, __hisinf, (half x), (x.bits == 0x7c00) - (x.bits == 0xfc00))

// A function of one half, and its twin for a pair.
#define WARPREEL_HALF_UNARY(name, twin, value)                                                     \
    WARPREEL_HALF(half, name, (half x), value)                                                     \
    WARPREEL_HALF(half2, twin, (half2 x), half2(name(x.x), name(x.y)))
#define WARPREEL_HALF_BINARY(name, twin, value)                                                    \
    WARPREEL_HALF(half, name, (half x, half y), value)                                             \
    WARPREEL_HALF(half2, twin, (half2 x, half2 y), half2(name(x.x, y.x), name(x.y, y.y)))

#define WARPREEL_HALF_OPERATOR(Type, sign, name)                                                   \
    WARPREEL_HALF(Type, operator sign, (Type x, Type y), name(x, y))                               \
    WARPREEL_HALF(Type &, operator sign##=, (Type & x, Type y), x = name(x, y))
#define WARPREEL_HALF_ARITHMETIC(sign, name, twin)                                                 \
    WARPREEL_HALF_BINARY(name, twin, (float)x sign(float) y)                                       \
    WARPREEL_HALF_OPERATOR(half, sign, name) WARPREEL_HALF_OPERATOR(half2, sign, twin)
#define WARPREEL_HALF_COMPARISON(sign, name)                                                       \
    WARPREEL_HALF(bool, name, (half x, half y), (float)x sign(float) y)

WARPREEL_HALF_ARITHMETIC(+, __hadd, __hadd2)
WARPREEL_HALF_ARITHMETIC(-, __hsub, __hsub2)
WARPREEL_HALF_ARITHMETIC(*, __hmul, __hmul2)
WARPREEL_HALF_ARITHMETIC(/, __hdiv, __h2div)
WARPREEL_HALF_COMPARISON(==, __heq)
WARPREEL_HALF_COMPARISON(<, __hlt)
WARPREEL_HALF_COMPARISON(<=, __hle)
WARPREEL_HALF_COMPARISON(>, __hgt)
WARPREEL_HALF_COMPARISON(>=, __hge)
WARPREEL_HALF(bool, __hne, (half x, half y), __hlt(x, y) | __hgt(x, y))
WARPREEL_HALF_BINARY(__hmin, __hmin2, fminf(x, y))
WARPREEL_HALF_BINARY(__hmax, __hmax2, fmaxf(x, y))
WARPREEL_HALF_UNARY(__hneg, __hneg2, -(float)x)
WARPREEL_HALF_UNARY(__habs, __habs2, fabsf(x))
WARPREEL_HALF_UNARY(hsqrt, h2sqrt, sqrtf(x))
WARPREEL_HALF_UNARY(hrsqrt, h2rsqrt, 1 / sqrtf(x))
WARPREEL_HALF_UNARY(hrcp, h2rcp, 1 / (float)x)
WARPREEL_HALF_UNARY(hexp, h2exp, expf(x))
WARPREEL_HALF_UNARY(hexp2, h2exp2, exp2f(x))
WARPREEL_HALF_UNARY(hlog, h2log, logf(x))
WARPREEL_HALF_UNARY(hlog2, h2log2, log2f(x))
WARPREEL_HALF_UNARY(hsin, h2sin, sinf(x))
WARPREEL_HALF_UNARY(hcos, h2cos, cosf(x))
WARPREEL_HALF_UNARY(hfloor, h2floor, floorf(x))
WARPREEL_HALF_UNARY(hceil, h2ceil, ceilf(x))
WARPREEL_HALF(half, operator-, (half x), __hneg(x))
WARPREEL_HALF(half2, operator-, (half2 x), __hneg2(x))

#ifdef __CUDA__
WARPREEL_DEVICE half __hfma(half x, half y, half z) {
    asm("fma.rn.f16 %0, %1, %2, %3;" : "=h"(x.bits) : "h"(x.bits), "h"(y.bits), "h"(z.bits));
    return x;
}

WARPREEL_FUNCTION(half2, __hfma2, (half2 x, half2 y, half2 z),
                  half2(__hfma(x.x, y.x, z.x), __hfma(x.y, y.y, z.y)))

WARPREEL_ATOMIC_IN_SCOPE(warpreel_add_half, unsigned short, "h", "atom.add.noftz.f16", value)
WARPREEL_ATOMIC_IN_SCOPE(warpreel_add_pair, unsigned, "r", "atom.add.noftz.f16x2", value)
WARPREEL_FUNCTION(half, atomicAdd, (half * address, half x),
                  __ushort_as_half(warpreel_add_half(&address->bits, x.bits)))
WARPREEL_FUNCTION(half2, atomicAdd, (half2 * address, half2 x),
                  __builtin_bit_cast(half2, warpreel_add_pair((unsigned *)address,
                                                              __builtin_bit_cast(unsigned, x))))

#define WARPREEL_HALF_SHUFFLE(name, Lane)                                                          \
    WARPREEL_FUNCTION(                                                                             \
        half2, name, (unsigned mask, half2 x, Lane lane, int width = 32),                          \
        __builtin_bit_cast(half2, name(mask, __builtin_bit_cast(unsigned, x), lane, width)))       \
    WARPREEL_FUNCTION(half, name, (unsigned mask, half x, Lane lane, int width = 32),              \
                      __ushort_as_half(name(mask, (unsigned)x.bits, lane, width)))
WARPREEL_HALF_SHUFFLE(__shfl_sync, int)
WARPREEL_HALF_SHUFFLE(__shfl_up_sync, unsigned)
WARPREEL_HALF_SHUFFLE(__shfl_down_sync, unsigned)
WARPREEL_HALF_SHUFFLE(__shfl_xor_sync, int)
#endif

#endif
