// What a lab's driver.cu may call. The grader includes it; docs/writing-labs.md describes it.
#ifndef WARPREEL_LAB_H
#define WARPREEL_LAB_H

extern "C" {
void warpreel_lab_begin(void);
void warpreel_lab_end(void);
void *warpreel_lab_array(const char *name);
long long warpreel_lab_number(const char *name);
void warpreel_lab_answer(const char *name, long long value);
double warpreel_lab_real(const char *name);
void warpreel_lab_answer_real(const char *name, double value);
}

template <typename T> T *lab_array(const char *name) {
    return static_cast<T *>(warpreel_lab_array(name));
}

inline long long lab_number(const char *name) {
    return warpreel_lab_number(name);
}

inline void lab_answer(const char *name, long long value) {
    warpreel_lab_answer(name, value);
}

inline double lab_real(const char *name) {
    return warpreel_lab_real(name);
}

inline void lab_answer_real(const char *name, double value) {
    warpreel_lab_answer_real(name, value);
}

// The driver defines this.
void lab_run();

// A debugging printf must not change a kernel's counts, so while grading it compiles to nothing.
#if defined(__CUDA_ARCH__) && !defined(WARPREEL_LAB_PRINTS)
#include <cstdio>
#include <stdio.h>
template <typename... Values> __host__ __device__ __forceinline__ int warpreel_muted(Values...) {
    return 0;
}
namespace std {
using ::warpreel_muted;
}
#define printf(...) warpreel_muted(__VA_ARGS__)
#endif

#endif
