// Complex numbers as pairs: x is the real part, and y the imaginary.
#ifndef WARPREEL_CU_COMPLEX_H
#define WARPREEL_CU_COMPLEX_H

#include "vector_types.h"

#include <math.h>

#define WARPREEL_COMPLEX(Complex, Real, suffix)                                                    \
    typedef Real##2 Complex;                                                                       \
    WARPREEL_ANYWHERE Complex make_##Complex(Real real, Real imaginary) {                          \
        return make_##Real##2(real, imaginary);                                                    \
    }                                                                                              \
    WARPREEL_ANYWHERE Real cuCreal##suffix(Complex z) {                                            \
        return z.x;                                                                                \
    }                                                                                              \
    WARPREEL_ANYWHERE Real cuCimag##suffix(Complex z) {                                            \
        return z.y;                                                                                \
    }                                                                                              \
    WARPREEL_ANYWHERE Real cuCabs##suffix(Complex z) {                                             \
        return hypot##suffix(z.x, z.y);                                                            \
    }                                                                                              \
    WARPREEL_ANYWHERE Complex cuConj##suffix(Complex z) {                                          \
        return make_##Complex(z.x, -z.y);                                                          \
    }                                                                                              \
    WARPREEL_ANYWHERE Complex cuCadd##suffix(Complex z, Complex w) {                               \
        return make_##Complex(z.x + w.x, z.y + w.y);                                               \
    }                                                                                              \
    WARPREEL_ANYWHERE Complex cuCsub##suffix(Complex z, Complex w) {                               \
        return make_##Complex(z.x - w.x, z.y - w.y);                                               \
    }                                                                                              \
    WARPREEL_ANYWHERE Complex cuCmul##suffix(Complex z, Complex w) {                               \
        return make_##Complex(z.x * w.x - z.y * w.y, z.x * w.y + z.y * w.x);                       \
    }                                                                                              \
    WARPREEL_ANYWHERE Complex cuCfma##suffix(Complex z, Complex w, Complex addend) {               \
        return cuCadd##suffix(cuCmul##suffix(z, w), addend);                                       \
    }                                                                                              \
    WARPREEL_ANYWHERE Complex cuCdiv##suffix(Complex z, Complex w) {                               \
        Real length = cuCabs##suffix(w);                                                           \
        Complex turned = cuCmul##suffix(z, make_##Complex(w.x / length, -w.y / length));           \
        return make_##Complex(turned.x / length, turned.y / length);                               \
    }

WARPREEL_COMPLEX(cuFloatComplex, float, f)
WARPREEL_COMPLEX(cuDoubleComplex, double, )

typedef cuFloatComplex cuComplex;
#define make_cuComplex make_cuFloatComplex

WARPREEL_ANYWHERE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
    return make_cuDoubleComplex(z.x, z.y);
}

WARPREEL_ANYWHERE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
    return make_cuFloatComplex((float)z.x, (float)z.y);
}

#endif
