#include "parts.h"

#include <cuda_runtime.h>

int *allocate_cells(int count) {
    int *cells = nullptr;
    cudaMallocManaged(&cells, count * sizeof *cells);
    return cells;
}
