// The host code that nvcc generates takes the runtime's types from here, not from cuda_runtime.h.
#pragma GCC system_header

#include "../warpreel_older_fields.h"

#include_next <crt/host_runtime.h>
#undef hostNumaMultinodeIpcSupported
