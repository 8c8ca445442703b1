// One bit-field is set, and its neighbour in the same byte is used though nothing set it.
#include <stdio.h>

#define COUNT 32

struct Cell {
    unsigned alive : 1, age : 7, owner : 24;
};

__global__ void seed(Cell *cells) {
    cells[threadIdx.x].alive = 1;
#ifdef FIXED
    cells[threadIdx.x].age = 5;
#endif
}

__global__ void list_ages(const Cell *cells, int *ages) {
    ages[threadIdx.x] = cells[threadIdx.x].age; // fault: uninitialized-read
}

int main(void) {
    int ages[COUNT], *d_ages;
    Cell *d_cells;
    cudaMalloc(&d_cells, COUNT * sizeof(Cell));
    cudaMalloc(&d_ages, sizeof ages);
    seed<<<1, COUNT>>>(d_cells);
    list_ages<<<1, COUNT>>>(d_cells, d_ages);
    cudaMemcpy(ages, d_ages, sizeof ages, cudaMemcpyDeviceToHost);
    puts(ages[7] == 5 ? "ok" : "wrong");
}
