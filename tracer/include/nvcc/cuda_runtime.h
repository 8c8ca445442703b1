// The toolkit's cuda_runtime.h, with what programs from older books expect of it.
#ifndef WARPREEL_NVCC_CUDA_RUNTIME_H
#define WARPREEL_NVCC_CUDA_RUNTIME_H
#pragma GCC system_header

#include "warpreel_older_fields.h"

#include_next <cuda_runtime.h>
#undef hostNumaMultinodeIpcSupported

// warpreel has left out large parts of libstdc++, but not these small headers that come with them.
#ifdef WARPREEL_WITHOUT_SPECIAL_FUNCTIONS
#include <limits>
#endif
#ifdef WARPREEL_WITHOUT_FUNCTIONAL
#include <new>
#include <typeinfo>
#endif

#include "../warpreel_older_calls.h"
#ifdef __CUDACC__
#include "../warpreel_older_warps.h"
#endif

#endif
