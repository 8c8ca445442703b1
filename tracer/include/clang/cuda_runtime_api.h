// The CUDA runtime's C interface.
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

// Programs test for these guards of the toolkit's to learn what has been declared.
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 13000

#include "vector_types.h"
#include "warpreel_cuda_api.h"

#include "../warpreel_older_calls.h"

#include <limits.h>

#endif
