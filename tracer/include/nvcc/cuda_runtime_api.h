// The toolkit's cuda_runtime_api.h, with what programs from older books expect of it.
#pragma GCC system_header

#ifdef WARPREEL_NVCC_CUDA_RUNTIME_H
#include_next <cuda_runtime_api.h>
#else
#include "warpreel_older_fields.h"

#include_next <cuda_runtime_api.h>
#undef hostNumaMultinodeIpcSupported

#include "../warpreel_older_calls.h"
#endif
