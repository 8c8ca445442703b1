// The host's side of a workload, for both programs: its shape, its input and its check.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { SCAN, STREAM, PRODUCT, GATHER, HISTOGRAM, KIND_COUNT } WorkloadKind;

static const char *const WORKLOAD_NAMES[KIND_COUNT] = {"scan", "stream", "product", "gather",
                                                       "histogram"};

enum { BINS = 256 };

static inline unsigned scramble(unsigned value) {
    value = (value ^ value >> 16) * 0x7feb352dU;
    value = (value ^ value >> 15) * 0x846ca68bU;
    return value ^ value >> 16;
}

typedef struct {
    const char *name;
    WorkloadKind kind;
    int size, count;
    size_t grid[2], block[2];
    int *in, *out;
} Workload;

// The arguments are a kernel's name and a size, which is a multiple of 512 or, for a matrix, of 16.
static inline Workload workload_new(int count, char **arguments) {
    int size = count == 3 ? (int)strtol(arguments[2], NULL, 10) : 0;
    int named = 0;
    while (size > 0 && named < KIND_COUNT && strcmp(arguments[1], WORKLOAD_NAMES[named]) != 0)
        named++;
    if (size <= 0 || named == KIND_COUNT) {
        fputs("usage: PROGRAM scan|stream|product|gather|histogram SIZE\n", stderr);
        exit(2);
    }
    size_t values = (size_t)size;
    WorkloadKind kind = (WorkloadKind)named;
    Workload work = {arguments[1], kind, size, size, {values / 256, 1}, {256, 1}, NULL, NULL};
    if (kind == SCAN)
        work.grid[0] = values / 512;
    if (kind == PRODUCT) {
        work.count = size * size;
        work.grid[0] = work.grid[1] = values / 16;
        work.block[0] = work.block[1] = 16;
    }
    work.in = (int *)calloc((size_t)work.count, sizeof(int));
    work.out = (int *)calloc((size_t)work.count, sizeof(int));
    for (int i = 0; i < work.count; i++)
        work.in[i] = (int)((unsigned)i * 2654435761U >> 26);
    for (int i = 0; (kind == GATHER || kind == HISTOGRAM) && i < work.count; i++)
        work.in[i] = (int)(scramble((unsigned)i) % (unsigned)(kind == GATHER ? size : (int)BINS));
    return work;
}

// Freivalds' check, so that little of the time that is measured is the host's: a row of the product
// times a random vector is that row of the matrix times what the matrix makes of the vector.
static inline int wrong_rows(const Workload *work) {
    int size = work->size, wrong = 0;
    unsigned *once = (unsigned *)calloc((size_t)size, sizeof(unsigned));
    for (int i = 0; i < work->count; i++)
        once[i / size] += (unsigned)work->in[i] * (scramble((unsigned)(i % size)) | 1);
    for (int row = 0; row < size; row++) {
        unsigned difference = 0;
        for (int k = 0; k < size; k++)
            difference += (unsigned)work->in[row * size + k] * once[k] -
                          (unsigned)work->out[row * size + k] * (scramble((unsigned)k) | 1);
        wrong += difference != 0;
    }
    free(once);
    return wrong;
}

static inline int wrong_values(const Workload *work) {
    const int *in = work->in, *out = work->out;
    int wrong = 0, bins[BINS] = {0};
    for (int i = 0; work->kind == STREAM && i < work->count; i++)
        wrong += out[i] != 3 * in[i] + 1;
    for (int i = 0; work->kind == SCAN && i < work->count; i++)
        wrong += out[i] != (i % 512 ? out[i - 1] + in[i - 1] : 0);
    for (int i = 0; work->kind == GATHER && i < work->count; i++)
        wrong += out[i] != in[in[i]];
    for (int i = 0; work->kind == HISTOGRAM && i < work->count; i++)
        bins[in[i]]++;
    for (int i = 0; work->kind == HISTOGRAM && i < BINS; i++)
        wrong += out[i] != bins[i];
    return work->kind == PRODUCT ? wrong_rows(work) : wrong;
}

// Frees the arrays, and returns the exit status.
static inline int workload_finish(Workload *work) {
    int wrong = wrong_values(work);
    if (wrong)
        fprintf(stderr, "%s: %d values are wrong\n", work->name, wrong);
    free(work->in);
    free(work->out);
    return wrong > 0;
}
