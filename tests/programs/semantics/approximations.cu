// The instructions whose results PTX only bounds. The tolerances are PTX's, rounded up.
#include "common.h"

#include <math.h>

enum { CASES = 24 };
#define SPECIAL_VALUES 0, -0.0, INFINITY, -INFINITY, NAN, 1, -1, 2
__device__ float singles[CASES] = {SPECIAL_VALUES, 1e-40f, -1e-40f, 1.5e-38f, 3e38f, 1e38f, 1e-20f,
                                   0.001f, 0.3f, 0.99f, 1.01f, -2.7f, 3.14f, 100.5f, -130.25f};
__device__ float angles[CASES] = {SPECIAL_VALUES, 1e-40f, 1e-20f, 0.001f, 0.1f, 0.3f, -0.7f, 0.99f,
                                  1.5f, 1.5707964f, -1.9f, 2.2f, 2.5f, -2.7f, 3, 3.14f, -3.14f};
__device__ double doubles[CASES] = {SPECIAL_VALUES, 1e-310, -1e-310, 3e-308, 1e308, 1e200, 1e-200,
                                    0.001, 0.3, 0.99, 1.01, -2.7, 3.14, 100.5, 12345.678};

#ifdef __CUDA_ARCH__
#define FORM(name, relative, absolute, held, first, second, ptx)                                   \
    asm volatile(ptx                                                                               \
                 : "=" held(results[threadIdx.x])                                                  \
                 : held(first[threadIdx.x]), held(second[(threadIdx.x * 7 + 5) % CASES]));         \
    results += CASES;
#else
#define FORM(name, relative, absolute, held, first, second, ptx)                                   \
    print_near(name, relative, absolute, results, CASES), results += CASES;
#endif
#define ONE(op, relative, absolute, in) FORM(op, relative, absolute, "f", in, in, op " %0, %1;")
#define EITHER(op, ...) ONE(op ".f32", __VA_ARGS__) ONE(op ".ftz.f32", __VA_ARGS__)
#define DIVIDE(op) FORM(op, 3e-7, 3e-45, "f", singles, singles, op " %0, %1, %2;")
#define HALF(op)                                                                                   \
    FORM(op, 2e-3, 2e-7, "f", singles, singles,                                                    \
         "{ .reg .b16 h; cvt.rn.f16.f32 h, %1; " op " h, h; cvt.f32.f16 %0, h; }")
#define DOUBLE(op, relative) FORM(op, relative, 0, "d", doubles, doubles, op " %0, %1;")

__host__ __device__ void single_forms(float *results) {
    EITHER("rcp.approx", 2e-7, 3e-45, singles) EITHER("sqrt.approx", 2e-7, 0, singles)
    EITHER("rsqrt.approx", 2e-7, 0, singles) EITHER("ex2.approx", 3e-7, 3e-45, singles)
    EITHER("lg2.approx", 3e-7, 3e-7, singles) EITHER("sin.approx", 0, 7e-7, angles)
    EITHER("cos.approx", 0, 7e-7, angles) ONE("tanh.approx.f32", 5e-4, 0, singles)
    DIVIDE("div.approx.f32") DIVIDE("div.approx.ftz.f32") DIVIDE("div.full.f32")
    DIVIDE("div.full.ftz.f32") HALF("ex2.approx.f16") HALF("tanh.approx.f16")
}

__host__ __device__ void double_forms(double *results) {
    DOUBLE("rcp.approx.ftz.f64", 2e-6) DOUBLE("rsqrt.approx.ftz.f64", 2e-6)
    DOUBLE("rsqrt.approx.f64", 5e-16)
}

__global__ void evaluate(float *single_results, double *double_results) {
    single_forms(single_results);
    double_forms(double_results);
}

int main() {
    float *single_results = zeroed_managed<float>(32 * CASES);
    double *double_results = zeroed_managed<double>(8 * CASES);
    evaluate<<<1, CASES>>>(single_results, double_results);
    finish_kernels();
    single_forms(single_results);
    double_forms(double_results);
}
