// The maths functions for a real GPU, which has none of its own: NVIDIA's come with the toolkit.
// Each is a plain series in double precision, within a few units of the last place, and single
// precision rounds that. Those left out are refused by name when a kernel needs one.
#ifndef WARPREEL_OWN_MATHS_H
#define WARPREEL_OWN_MATHS_H

namespace warpreel_maths {

// A number with twice the precision: `low` is what `high` misses it by.
struct Pair {
    double high, low;
};

constexpr double INFINITE = __builtin_inf(), NOT_A_NUMBER = __builtin_nan("");
constexpr double PI = 3.141592653589793, PI_LOW = 1.2246467991473532e-16;
constexpr double LN2 = 0.6931471805599453, LN2_LOW = 2.3190468138462996e-17;
constexpr double LN10 = 2.302585092994046, LN10_LOW = -2.1707562233822494e-16;

WARPREEL_DEVICE long long bits_of(double x) {
    return __builtin_bit_cast(long long, x);
}

WARPREEL_DEVICE double two_to(int n) {
    return __builtin_bit_cast(double, (long long)(n + 1023) << 52);
}

WARPREEL_DEVICE bool is_ordinary(double x) {
    return x != 0 && __builtin_isfinite(x);
}

WARPREEL_DEVICE Pair times(double x, double high, double low) {
    double product = __builtin_fma(x, high, 0);
    return {product, __builtin_fma(x, low, __builtin_fma(x, high, -product))};
}

WARPREEL_DEVICE double ldexp(double x, int n) {
    n = n < -2200 ? -2200 : n > 2200 ? 2200 : n;
    return x * two_to(n / 3) * two_to(n / 3) * two_to(n - n / 3 * 2);
}

WARPREEL_DEVICE int ilogb(double x) {
    if (!is_ordinary(x))
        return __builtin_isinf(x) ? 2147483647 : -2147483647 - 1;
    int shift = ::fabs(x) < 0x1p-1000 ? 64 : 0;
    return (int)(bits_of(x * two_to(shift)) >> 52 & 2047) - 1023 - shift;
}

WARPREEL_DEVICE double logb(double x) {
    return is_ordinary(x) ? ilogb(x) : x == 0 ? -INFINITE : ::fabs(x);
}

WARPREEL_DEVICE double frexp(double x, int *n) {
    *n = is_ordinary(x) ? ilogb(x) + 1 : 0;
    return ldexp(x, -*n);
}

WARPREEL_DEVICE double round(double x) {
    return ::trunc(x + ::copysign(0.49999999999999994, x));
}

WARPREEL_DEVICE double fdim(double x, double y) {
    return x <= y ? 0 : x - y;
}

WARPREEL_DEVICE double fmod(double x, double y) {
    if (!__builtin_isfinite(x) || !(::fabs(y) > 0))
        return NOT_A_NUMBER;
    double rest = ::fabs(x);
    while (rest >= ::fabs(y)) {
        double part = ldexp(::fabs(y), ilogb(rest) - ilogb(y));
        rest -= part > rest ? part / 2 : part;
    }
    return ::copysign(rest, x);
}

// e to the power, less 1, is (1 + the result) * 2^twos - 1.
WARPREEL_DEVICE double reduced_expm1(Pair power, int *twos) {
    if (::fabs(power.high) > 800)
        power = {::copysign(800.0, power.high), 0};
    double whole = ::rint(power.high / LN2), sum = 0;
    double rest =
        __builtin_fma(-whole, LN2, power.high) + __builtin_fma(-whole, LN2_LOW, power.low);
#pragma unroll
    for (int n = 14; n > 1; n--)
        sum = __builtin_fma(sum, rest, rest) * (1.0 / n);
    *twos = (int)::fmax(whole, -2000.0);
    return __builtin_fma(sum, rest, rest);
}

WARPREEL_DEVICE double exp_of(Pair power) {
    int twos;
    double part = reduced_expm1(power, &twos);
    return ldexp(1 + part, twos);
}

WARPREEL_DEVICE double exp(double x) {
    return exp_of({x, 0});
}

WARPREEL_DEVICE double exp2(double x) {
    return exp_of(times(x, LN2, LN2_LOW));
}

WARPREEL_DEVICE double exp10(double x) {
    return exp_of(times(x, LN10, LN10_LOW));
}

WARPREEL_DEVICE double expm1(double x) {
    if (x == 0 || !(::fabs(x) < 40))
        return x == 0 ? x : exp(x) - 1;
    int twos;
    double part = reduced_expm1({x, 0}, &twos);
    return __builtin_fma(part, two_to(twos), two_to(twos) - 1);
}

// The logarithm of m is 2 atanh(s), where s is (m - 1) / (m + 1).
WARPREEL_DEVICE Pair log_of(double x) {
    if (!is_ordinary(x) || x < 0)
        return {x == 0 ? -INFINITE : x < 0 ? NOT_A_NUMBER : x, 0};
    int twos = ilogb(x);
    twos += ldexp(x, -twos) > 1.4142135623730951;
    double m = ldexp(x, -twos), above = m + 1, s = (m - 1) / above, sum = 0;
    double s_low = (__builtin_fma(-s, above, m - 1) - s * (m - (above - 1))) / above;
#pragma unroll
    for (int n = 25; n > 1; n -= 2)
        sum = (sum + 1.0 / n) * (s * s);
    Pair whole = times(twos, LN2, LN2_LOW);
    double high = whole.high + 2 * s;
    double low = (whole.high - high + 2 * s) + whole.low + 2 * (s * sum + s_low * (1 + s * s));
    return {high + low, high - (high + low) + low};
}

WARPREEL_DEVICE double log(double x) {
    return log_of(x).high;
}

WARPREEL_DEVICE double log_to_base(double x, double high, double low) {
    Pair natural = log_of(x);
    double rough = natural.high / high;
    if (!is_ordinary(rough))
        return rough;
    return rough + (__builtin_fma(-rough, high, natural.high) + natural.low - rough * low) / high;
}

WARPREEL_DEVICE double log2(double x) {
    return log_to_base(x, LN2, LN2_LOW);
}

WARPREEL_DEVICE double log10(double x) {
    return log_to_base(x, LN10, LN10_LOW);
}

WARPREEL_DEVICE double log1p(double x) {
    double sum = 1 + x;
    return sum == 1 ? x : is_ordinary(sum) ? log(sum) + (x - (sum - 1)) / sum : log(sum);
}

WARPREEL_DEVICE double pow(double x, double y) {
    if (y == 0 || x == 1 || (x == -1 && __builtin_isinf(y)))
        return 1;
    bool is_whole = ::trunc(y) == y, is_odd = is_whole && ::trunc(y / 2) != y / 2;
    if (x < 0 && !is_whole && !__builtin_isinf(x))
        return NOT_A_NUMBER;
    Pair natural = log_of(::fabs(x));
    double size = exp_of(times(y, natural.high, natural.low));
    return is_odd ? ::copysign(size, x) : size;
}

WARPREEL_DEVICE double cbrt(double x) {
    if (!is_ordinary(x))
        return x;
    double root = ::copysign(exp(log(::fabs(x)) / 3), x);
    return root - (root - x / (root * root)) / 3;
}

WARPREEL_DEVICE double rcbrt(double x) {
    return 1 / cbrt(x);
}

WARPREEL_DEVICE double rsqrt(double x) {
    return 1 / ::sqrt(x);
}

WARPREEL_DEVICE double hypot(double x, double y) {
    double larger = ::fmax(::fabs(x), ::fabs(y));
    double scale = larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1;
    x *= scale, y *= scale;
    return __builtin_isinf(larger) ? larger : ::sqrt(x * x + y * y) / scale;
}

// The sine of a small angle and so many right angles.
WARPREEL_DEVICE double turned_sine(double angle, long long quarters) {
    double sum = 0, square = angle * angle;
#pragma unroll
    for (int n = 18; n > 0; n -= 2)
        sum = -__builtin_fma(sum, square, square) *
              (quarters & 1 ? 1.0 / (n * (n - 1)) : 1.0 / (n * (n + 1)));
    double value = quarters & 1 ? 1 + sum : angle == 0 ? angle : __builtin_fma(sum, angle, angle);
    return quarters & 2 ? -value : value;
}

// Beyond 2^48 no fraction of a turn is known here, and the answer is NaN.
WARPREEL_DEVICE double sine(double x, int quarters) {
    if (!(::fabs(x) < 0x1p48))
        return NOT_A_NUMBER;
    double whole = ::rint(x * (2 / PI));
    double rest = __builtin_fma(-whole, PI_LOW / 2, __builtin_fma(-whole, PI / 2, x));
    rest = __builtin_fma(-whole, -1.4973849048591698e-33, rest);
    return turned_sine(whole == 0 ? x : rest, (long long)whole + quarters);
}

WARPREEL_DEVICE double sin(double x) {
    return sine(x, 0);
}

WARPREEL_DEVICE double cos(double x) {
    return sine(x, 1);
}

WARPREEL_DEVICE double tan(double x) {
    return sine(x, 0) / sine(x, 1);
}

WARPREEL_DEVICE double sine_of_half_turns(double x, int quarters, double zero) {
    if (!__builtin_isfinite(x))
        return NOT_A_NUMBER;
    x -= 2 * ::trunc(x / 2);
    double whole = ::rint(2 * x), value = turned_sine((x - whole / 2) * PI, (int)whole + quarters);
    return value == 0 ? zero : value;
}

WARPREEL_DEVICE double sinpi(double x) {
    return sine_of_half_turns(x, 0, ::copysign(0.0, x));
}

WARPREEL_DEVICE double cospi(double x) {
    return sine_of_half_turns(x, 1, 0);
}

WARPREEL_DEVICE double atan(double x) {
    double size = ::fabs(x), sum = 0;
    int eighths = size > 2.414 ? 2 : size > 0.414 ? 1 : 0;
    double t = eighths == 2 ? -1 / size : eighths == 1 ? (size - 1) / (size + 1) : size;
#pragma unroll
    for (int n = 43; n > 1; n -= 2)
        sum = -(sum + 1.0 / n) * (t * t);
    return ::copysign(eighths * (PI / 4) + (t + (sum * t + eighths * (PI_LOW / 4))), x);
}

WARPREEL_DEVICE double atan2(double y, double x) {
    bool is_diagonal = ::fabs(y) == ::fabs(x);
    double angle = is_diagonal ? (y == 0 ? 0 : PI / 4) : atan(::fabs(y / x));
    return ::copysign(__builtin_signbit(x) ? PI - (angle - PI_LOW) : angle, y);
}

WARPREEL_DEVICE double asin(double x) {
    return atan2(x, ::sqrt(__builtin_fma(-x, x, 1)));
}

WARPREEL_DEVICE double acos(double x) {
    return atan2(::sqrt(__builtin_fma(-x, x, 1)), x);
}

WARPREEL_DEVICE double cosh(double x) {
    double half = exp_of({::fabs(x), 0}) / 2;
    return ::fabs(x) > 700 ? exp(::fabs(x) / 2) / 2 * exp(::fabs(x) / 2) : half + 0.25 / half;
}

WARPREEL_DEVICE double sinh(double x) {
    double grown = expm1(::fabs(x));
    return ::copysign(::fabs(x) > 20 ? cosh(x) : (grown + grown / (grown + 1)) / 2, x);
}

WARPREEL_DEVICE double tanh(double x) {
    double shrunk = expm1(-2 * ::fabs(x));
    return ::copysign(shrunk / (shrunk + 2), x);
}

WARPREEL_DEVICE double asinh(double x) {
    double size = ::fabs(x);
    return ::copysign(size > 1e9 ? log(size) + LN2 : log1p(size + x * x / (1 + ::sqrt(x * x + 1))),
                      x);
}

WARPREEL_DEVICE double acosh(double x) {
    return x < 1 ? NOT_A_NUMBER : x > 1e9 ? log(x) + LN2 : log1p(x - 1 + ::sqrt((x - 1) * (x + 1)));
}

WARPREEL_DEVICE double atanh(double x) {
    return ::copysign(log1p(2 * ::fabs(x) / (1 - ::fabs(x))) / 2, x);
}

constexpr double ROOT_PI = 1.772453850905516, SMALL_FOR_ERF = 0.75;

WARPREEL_DEVICE double small_erf(double x) {
    double sum = 0;
#pragma unroll
    for (int n = 16; n > 0; n--)
        sum = -(sum + 1.0 / (2 * n + 1)) * (x * x) * (1.0 / n);
    return x == 0 ? x : __builtin_fma(sum, x, x) * (2 / ROOT_PI);
}

// By its continued fraction.
WARPREEL_DEVICE double large_erfc(double x) {
    double fraction = x;
    for (int n = 12 + (int)::fmin(220 / (x * x), 400.0); n > 0; n--)
        fraction = x + n * 0.5 / fraction;
    return exp_of(times(-x, x, 0)) / (fraction * ROOT_PI);
}

WARPREEL_DEVICE double erf(double x) {
    return ::fabs(x) < SMALL_FOR_ERF ? small_erf(x) : ::copysign(1 - large_erfc(::fabs(x)), x);
}

WARPREEL_DEVICE double erfc(double x) {
    if (::fabs(x) < SMALL_FOR_ERF)
        return 1 - small_erf(x);
    double tail = large_erfc(::fabs(x));
    return x < 0 ? 2 - tail : tail;
}

// In the tail, what rounding takes from the argument would show.
WARPREEL_DEVICE double normcdf(double x) {
    Pair scaled = times(-x, 0.7071067811865476, -4.833646656726457e-17);
    double value = erfc(scaled.high) / 2;
    return x < -1 && value > 0 ? value - 2 * scaled.high * scaled.low * value : value;
}

} // namespace warpreel_maths

#define WARPREEL_OWN(Result, symbol, parameters, value)                                            \
    extern "C" __device__ inline __attribute__((always_inline, nodebug))                           \
    Result symbol parameters {                                                                     \
        return value;                                                                              \
    }
#define WARPREEL_OWN_ONE(name)                                                                     \
    WARPREEL_OWN(double, __nv_##name, (double x), warpreel_maths::name(x))                         \
    WARPREEL_OWN(float, __nv_##name##f, (float x), (float)warpreel_maths::name(x))
#define WARPREEL_OWN_TWO(name, as, Single, Double)                                                 \
    WARPREEL_OWN(double, __nv_##name, (double x, Double y), warpreel_maths::as(x, y))              \
    WARPREEL_OWN(float, __nv_##name##f, (float x, Single y), (float)warpreel_maths::as(x, y))
#define WARPREEL_OWN_PARTS(Real, suffix)                                                           \
    WARPREEL_OWN(int, __nv_ilogb##suffix, (Real x), warpreel_maths::ilogb(x))                      \
    WARPREEL_OWN(Real, __nv_modf##suffix, (Real x, Real * whole),                                  \
                 (*whole = trunc(x), copysign(isinf(x) ? (Real)0 : x - *whole, x)))

// clang-format off
WARPREEL_OWN_ONE(sin) WARPREEL_OWN_ONE(cos) WARPREEL_OWN_ONE(tan) WARPREEL_OWN_ONE(sinpi)
WARPREEL_OWN_ONE(cospi) WARPREEL_OWN_ONE(asin) WARPREEL_OWN_ONE(acos) WARPREEL_OWN_ONE(atan)
WARPREEL_OWN_ONE(sinh) WARPREEL_OWN_ONE(cosh) WARPREEL_OWN_ONE(tanh) WARPREEL_OWN_ONE(asinh)
WARPREEL_OWN_ONE(acosh) WARPREEL_OWN_ONE(atanh) WARPREEL_OWN_ONE(exp) WARPREEL_OWN_ONE(exp2)
WARPREEL_OWN_ONE(exp10) WARPREEL_OWN_ONE(expm1) WARPREEL_OWN_ONE(log) WARPREEL_OWN_ONE(log2)
WARPREEL_OWN_ONE(log10) WARPREEL_OWN_ONE(log1p) WARPREEL_OWN_ONE(logb) WARPREEL_OWN_ONE(cbrt)
WARPREEL_OWN_ONE(rsqrt) WARPREEL_OWN_ONE(rcbrt) WARPREEL_OWN_ONE(erf) WARPREEL_OWN_ONE(erfc)
WARPREEL_OWN_ONE(normcdf) WARPREEL_OWN_ONE(round)
WARPREEL_OWN_TWO(atan2, atan2, float, double) WARPREEL_OWN_TWO(pow, pow, float, double)
WARPREEL_OWN_TWO(hypot, hypot, float, double) WARPREEL_OWN_TWO(fmod, fmod, float, double)
WARPREEL_OWN_TWO(fdim, fdim, float, double) WARPREEL_OWN_TWO(powi, pow, int, int)
WARPREEL_OWN_TWO(ldexp, ldexp, int, int) WARPREEL_OWN_TWO(scalbn, ldexp, int, int)
WARPREEL_OWN_TWO(frexp, frexp, int *, int *)
WARPREEL_OWN_PARTS(float, f) WARPREEL_OWN_PARTS(double, )
// clang-format on

#endif
