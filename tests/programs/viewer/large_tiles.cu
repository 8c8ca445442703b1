// The product in blocks of 1,024 threads, for timing.
#define TILE 32
#include "tiled_product.cu"
