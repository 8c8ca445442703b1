// Floating-point intrinsics: chosen rounding, conversions, bit patterns and fast approximations.
#ifndef WARPREEL_FLOAT_INTRINSICS_H
#define WARPREEL_FLOAT_INTRINSICS_H

#include "warpreel_integer_intrinsics.h"

#define WARPREEL_ARITHMETIC(Real, letter, type, prefix, suffix, mode)                              \
    WARPREEL_INSTRUCTION_2(Real, letter, prefix##add##suffix, "add." mode type)                    \
    WARPREEL_INSTRUCTION_2(Real, letter, prefix##sub##suffix, "sub." mode type)                    \
    WARPREEL_INSTRUCTION_2(Real, letter, prefix##mul##suffix, "mul." mode type)                    \
    WARPREEL_INSTRUCTION_2(Real, letter, prefix##div##suffix, "div." mode type)                    \
    WARPREEL_INSTRUCTION_1(Real, letter, prefix##rcp##suffix, Real, letter, "rcp." mode type)      \
    WARPREEL_INSTRUCTION_1(Real, letter, prefix##sqrt##suffix, Real, letter, "sqrt." mode type)

#define WARPREEL_CONVERSIONS(name, Integer, letter, type, suffix, mode)                            \
    WARPREEL_INSTRUCTION_1(Integer, letter, __float2##name##suffix, float, "f",                    \
                           "cvt." mode "i" type ".f32")                                            \
    WARPREEL_INSTRUCTION_1(Integer, letter, __double2##name##suffix, double, "d",                  \
                           "cvt." mode "i" type ".f64")                                            \
    WARPREEL_INSTRUCTION_1(float, "f", __##name##2float##suffix, Integer, letter,                  \
                           "cvt." mode ".f32" type)                                                \
    WARPREEL_INSTRUCTION_1(double, "d", __##name##2double##suffix, Integer, letter,                \
                           "cvt." mode ".f64" type)

#define WARPREEL_ROUNDED(suffix, mode)                                                             \
    WARPREEL_ARITHMETIC(float, "f", ".f32", __f, suffix, mode)                                     \
    WARPREEL_ARITHMETIC(double, "d", ".f64", __d, suffix, mode)                                    \
    WARPREEL_INSTRUCTION_3(float, "f", __fmaf##suffix, "fma." mode ".f32")                         \
    WARPREEL_INSTRUCTION_3(double, "d", __fma##suffix, "fma." mode ".f64")                         \
    WARPREEL_INSTRUCTION_1(float, "f", __double2float##suffix, double, "d",                        \
                           "cvt." mode ".f32.f64")                                                 \
    WARPREEL_CONVERSIONS(int, int, "r", ".s32", suffix, mode)                                      \
    WARPREEL_CONVERSIONS(uint, unsigned, "r", ".u32", suffix, mode)                                \
    WARPREEL_CONVERSIONS(ll, long long, "l", ".s64", suffix, mode)                                 \
    WARPREEL_CONVERSIONS(ull, unsigned long long, "l", ".u64", suffix, mode)

WARPREEL_ROUNDED(_rn, "rn")
WARPREEL_ROUNDED(_rz, "rz")
WARPREEL_ROUNDED(_ru, "rp")
WARPREEL_ROUNDED(_rd, "rm")

#define WARPREEL_BITS_AS(name, To, From)                                                           \
    WARPREEL_FUNCTION(To, name, (From x), __builtin_bit_cast(To, x))
WARPREEL_BITS_AS(__float_as_int, int, float)
WARPREEL_BITS_AS(__float_as_uint, unsigned, float)
WARPREEL_BITS_AS(__int_as_float, float, int)
WARPREEL_BITS_AS(__uint_as_float, float, unsigned)
WARPREEL_BITS_AS(__double_as_longlong, long long, double)
WARPREEL_BITS_AS(__longlong_as_double, double, long long)
WARPREEL_FUNCTION(int, __double2hiint, (double x), __double_as_longlong(x) >> 32)
WARPREEL_FUNCTION(int, __double2loint, (double x), __double_as_longlong(x))
WARPREEL_FUNCTION(double, __hiloint2double, (int high, int low),
                  __longlong_as_double((unsigned long long)high << 32 | (unsigned)low))

WARPREEL_INSTRUCTION_1(float, "f", __saturatef, float, "f", "cvt.sat.f32.f32")
WARPREEL_INSTRUCTION_2(float, "f", __fdividef, "div.approx.f32")
WARPREEL_FUNCTION(float, __frsqrt_rn, (float x), rsqrt((double)x))

// The C library has host functions of these names, so these are overloads for the device.
WARPREEL_INSTRUCTION_1(float, "f", __sinf, float, "f", "sin.approx.f32")
WARPREEL_INSTRUCTION_1(float, "f", __cosf, float, "f", "cos.approx.f32")
WARPREEL_INSTRUCTION_1(float, "f", __log2f, float, "f", "lg2.approx.f32")
WARPREEL_INSTRUCTION_1(float, "f", __tanhf, float, "f", "tanh.approx.f32")
WARPREEL_INSTRUCTION_1(float, "f", __exp2f, float, "f", "ex2.approx.f32")
WARPREEL_FUNCTION(float, __expf, (float x), __exp2f(x * 1.442695041F))
WARPREEL_FUNCTION(float, __exp10f, (float x), __exp2f(x * 3.321928095F))
WARPREEL_FUNCTION(float, __logf, (float x), __log2f(x) * 0.6931471806F)
WARPREEL_FUNCTION(float, __log10f, (float x), __log2f(x) * 0.3010299957F)
WARPREEL_FUNCTION(float, __powf, (float x, float y), __exp2f(__log2f(x) * y))
WARPREEL_FUNCTION(float, __tanf, (float x), __fdividef(__sinf(x), __cosf(x)))
WARPREEL_FUNCTION(void, __sincosf, (float x, float *sine, float *cosine),
                  void((*sine = __sinf(x), *cosine = __cosf(x))))

#endif
