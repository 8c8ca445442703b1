// Bit-fields and flags are set one by one in fresh memory of each kind, and only those are used.
#include <stdio.h>

#define COUNT 32

struct Cell {
    unsigned alive : 1, age : 5, spare : 3;
    int drift : 6;
    unsigned unused : 7, owner : 10;
};

enum { SEEN = 1, DONE = 8, BUSY = 1 << 20 };

__device__ __noinline__ void set(Cell *cell, int value) {
    cell->age = value;
    cell->drift = -value;
    cell->owner = value;
}

__device__ __noinline__ void advance(Cell *cell) {
    cell->age = cell->age * 3 - 13;
    cell->age *= 3;
    cell->age -= 16;
    cell->owner += 2;
    cell->drift--;
}

__device__ __noinline__ void wake(Cell *cell) { cell->alive = 1; }
__device__ __noinline__ void toggle(Cell *cell) { cell->alive ^= 1; }

__device__ __noinline__ int score(Cell cell) {
    if (cell.alive || cell.owner > 500 || cell.drift >= 0 || cell.age == 31)
        return -1000;
    return cell.age + cell.drift + cell.owner;
}

__device__ int live(Cell *cell, int value) {
    set(cell, value);
    advance(cell);
    wake(cell);
    toggle(cell);
    return score(*cell);
}

__global__ void fields(Cell *cells, Cell *copies, int *scores, int value) {
    __shared__ Cell tile[COUNT];
    Cell own[4];
    int t = threadIdx.x;
    scores[t] = live(&cells[t], value) + live(&tile[t], value) + live(&own[t % 4], value);
    Cell copy = tile[t];
    copy.age = 0;
    copies[t] = copy;
}

__global__ void raise_flags(unsigned *flags, unsigned char *marks, unsigned *words) {
    flags[threadIdx.x] |= SEEN | BUSY;
    marks[threadIdx.x] &= ~DONE;
    atomicAnd(&words[threadIdx.x], ~0xfU);
    atomicOr(&words[threadIdx.x], 5);
}

__global__ void lower_flags(unsigned *flags) { flags[threadIdx.x] &= ~(DONE | BUSY); }

__global__ void test(const unsigned *flags, const unsigned char *marks, const unsigned *words,
                     const Cell *copies, int *scores) {
    int t = threadIdx.x;
    if ((flags[t] & (SEEN | DONE)) == SEEN && !(flags[t] & BUSY) && !(marks[t] & DONE))
        scores[t] += (words[t] & 0xf) + copies[t].owner + copies[t].age;
}

int main(void) {
    int scores[COUNT], *d_scores;
    Cell *d_cells, *d_copies;
    unsigned *d_flags, *d_words;
    unsigned char *d_marks;
    cudaMalloc(&d_cells, COUNT * sizeof(Cell));
    cudaMalloc(&d_copies, COUNT * sizeof(Cell));
    cudaMalloc(&d_flags, sizeof scores);
    cudaMalloc(&d_words, sizeof scores);
    cudaMalloc(&d_marks, COUNT);
    cudaMalloc(&d_scores, sizeof scores);
    fields<<<1, COUNT>>>(d_cells, d_copies, d_scores, 7);
    raise_flags<<<1, COUNT>>>(d_flags, d_marks, d_words);
    lower_flags<<<1, COUNT>>>(d_flags);
    test<<<1, COUNT>>>(d_flags, d_marks, d_words, d_copies, d_scores);
    cudaMemcpy(scores, d_scores, sizeof scores, cudaMemcpyDeviceToHost);
    unsigned flags[COUNT];
    cudaMemcpy(flags, d_flags, sizeof flags, cudaMemcpyDeviceToHost);
    puts(scores[9] == 3 * 9 + 5 + 9 && flags[9] & SEEN ? "ok" : "wrong");
}
