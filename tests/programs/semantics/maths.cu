// The maths library, in both precisions. A tolerance is in units of the last place, and allows for
// the error that CUDA documents. The Bessel functions have an absolute one too. Those of order 3
// are not tried at zero, where NVIDIA's library gives NaN and an infinity of the wrong sign.
#include "common.h"

#include <math.h>

enum { CASES = 16 };
__device__ double values[CASES] = {0,    -0.0, INFINITY, -INFINITY, NAN, 1,   -1,  0.5,
                                   1e-9, 0.3,  -0.7,     0.999,     1.7, 2.5, -6.25, 30.1};

#ifdef __CUDA_ARCH__
#define CHECK(name, ulps, absolute, value) results[threadIdx.x] = (value), results += CASES;
#else
#define CHECK(name, ulps, absolute, value)                                                         \
    print_near(sizeof(T) == 4 ? name "f" : name, (ulps) * unit, (absolute) * unit, results, CASES),\
        results += CASES;
#endif
#define ONE(name, ulps) CHECK(#name, ulps, 0, name(x))
#define TWO(name, ulps) CHECK(#name, ulps, 0, name(x, y))
// These have no overload for float.
#define EITHER(name, ...) (sizeof(T) == 4 ? (T)name##f(__VA_ARGS__) : (T)name(__VA_ARGS__))
#define CUDA(name, ulps) CHECK(#name, ulps, 0, EITHER(name, x))
#define BESSEL(name, ...) CHECK(#name, 10, sizeof(T) == 4 ? 20 : 22500, EITHER(name, __VA_ARGS__))
// What clang's programs lack on a real GPU.
#ifdef WARPREEL_OWN_MATHS
#define RARE(...)
#else
#define RARE(...) __VA_ARGS__
#endif

template <class T> __host__ __device__ void functions(T x, T y, T *results) {
    const double unit = sizeof(T) == 4 ? 0x1p-23 : 0x1p-52;
    int whole = 0;
    T part = 0, other = 0;
    (void)unit, (void)whole, (void)part, (void)other;
    ONE(sin, 3) ONE(cos, 3) ONE(tan, 5) ONE(asin, 3) ONE(acos, 3) ONE(atan, 3) TWO(atan2, 4)
    ONE(sinh, 4) ONE(cosh, 3) ONE(tanh, 3) ONE(asinh, 4) ONE(acosh, 5) ONE(atanh, 4)
    ONE(exp, 3) ONE(exp2, 3) CUDA(exp10, 3) ONE(expm1, 2) TWO(pow, 5) ONE(cbrt, 2) TWO(hypot, 4)
    ONE(log, 2) ONE(log2, 2) ONE(log10, 3) ONE(log1p, 2) ONE(logb, 0) ONE(sqrt, 0)
    ONE(erf, 3) ONE(erfc, 6) RARE(ONE(tgamma, 11) CHECK("lgamma", 7, 4, lgamma(x)))
    ONE(round, 0) ONE(rint, 0) ONE(floor, 0) ONE(ceil, 0) ONE(trunc, 0) ONE(fabs, 0)
    TWO(fmod, 0) RARE(TWO(remainder, 0)) TWO(fdim, 0) TWO(fmin, 0) TWO(fmax, 0)
    RARE(TWO(nextafter, 0))
    CUDA(sinpi, 3) CUDA(cospi, 3) CUDA(rsqrt, 3) CUDA(rcbrt, 2)
    RARE(CUDA(erfinv, 6) CUDA(erfcinv, 7))
    CUDA(normcdf, 6)
    RARE(CUDA(normcdfinv, 9) BESSEL(j0, x) BESSEL(j1, x) BESSEL(y0, x) BESSEL(y1, x)
         BESSEL(jn, 3, x ? x : 4) BESSEL(yn, 3, x ? x : 4))
    CHECK("pow of int", 5, 0, pow(x, 3))
    CHECK("ldexp", 0, 0, ldexp(x, -130)) CHECK("scalbn", 0, 0, scalbn(x, 7))
    CHECK("ilogb", 0, 0, ilogb(x)) CHECK("lround", 0, 0, isfinite(x) ? lround(x) : 0)
    CHECK("frexp", 0, 0, frexp(x, &whole)) CHECK("exponent of frexp", 0, 0, whole)
    CHECK("modf", 0, 0, modf(x, &part)) CHECK("whole of modf", 0, 0, part)
    RARE(CHECK("remquo", 0, 0, part = remquo(x, y, &whole))
         CHECK("quotient of remquo", 0, 0, isnan(part) ? 0 : whole % 8))
    CHECK("sincos", 3, 0, (sincos(x, &part, &other), part)) CHECK("cosine of sincos", 3, 0, other)
}

template <class T> __global__ void evaluate(T *results) {
    functions<T>(values[threadIdx.x], values[(threadIdx.x * 5 + 9) % CASES], results);
}

template <class T> void check() {
    T *results = zeroed_managed<T>(100 * CASES);
    evaluate<<<1, CASES>>>(results);
    finish_kernels();
    functions<T>(0, 0, results);
}

int main() {
    check<float>();
    check<double>();
}
