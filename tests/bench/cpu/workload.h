// The host's side of a workload, for both programs: its shape, its input and its check.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { SCAN, STREAM, PRODUCT } WorkloadKind;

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
    if (size <= 0) {
        fputs("usage: PROGRAM scan|stream|product SIZE\n", stderr);
        exit(2);
    }
    size_t values = (size_t)size;
    WorkloadKind kind = !strcmp(arguments[1], "scan")     ? SCAN
                        : !strcmp(arguments[1], "stream") ? STREAM
                                                          : PRODUCT;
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
    return work;
}

static inline int workload_expects(const Workload *work, int index) {
    const int *in = work->in;
    if (work->kind == STREAM)
        return 3 * in[index] + 1;
    if (work->kind == SCAN)
        return index % 512 ? work->out[index - 1] + in[index - 1] : 0;
    int sum = 0, row = index / work->size, column = index % work->size;
    for (int k = 0; k < work->size; k++)
        sum += in[row * work->size + k] * in[k * work->size + column];
    return sum;
}

// Frees the arrays, and returns the exit status.
static inline int workload_finish(Workload *work) {
    int wrong = 0;
    for (int i = 0; i < work->count; i++)
        wrong += work->out[i] != workload_expects(work, i);
    if (wrong)
        fprintf(stderr, "%s: %d values are wrong\n", work->name, wrong);
    free(work->in);
    free(work->out);
    return wrong > 0;
}
