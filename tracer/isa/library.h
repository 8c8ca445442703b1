// The functions that kernels call and no module defines: printf, assert, malloc and the maths.
#ifndef WARPREEL_ISA_LIBRARY_H
#define WARPREEL_ISA_LIBRARY_H

#include "tracer/reel/reel.h"

enum { MAX_LIBRARY_ARGUMENTS = 6 };

// The calling thread. Addresses are generic. A callback that returns false has reported the fault.
typedef struct {
    void *context;
    Dim3 block, thread;
    bool (*read)(void *context, uint64_t address, void *bytes, size_t size);
    bool (*write)(void *context, uint64_t address, const void *bytes, size_t size);
    uint64_t (*allocate)(void *context, uint64_t size); // 0 when the heap is full
    bool (*release)(void *context, uint64_t address);
    void (*output)(void *context, int descriptor, const char *bytes, size_t size);
} LibraryCaller;

typedef enum { LIBRARY_DONE, LIBRARY_FAULTED, LIBRARY_ASSERT_FAILED } LibraryOutcome;

typedef struct LibraryFunction LibraryFunction;

// NULL when warpreel lacks it.
const LibraryFunction *library_find(const char *name);
// There are MAX_LIBRARY_ARGUMENTS arguments, zero-extended; those not passed are 0.
LibraryOutcome library_call(const LibraryFunction *function, const LibraryCaller *caller,
                            const uint64_t *arguments, uint64_t *result);

#endif
