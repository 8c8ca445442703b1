// The toolkit's cuda.h declares the driver API, which warpreel does not have. Many programs
// include it all the same, and use only the runtime.
#ifndef WARPREEL_CUDA_H
#define WARPREEL_CUDA_H

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000

#endif
