// How the files behind library.h declare their functions.
#ifndef WARPREEL_ISA_LIBRARY_FUNCTIONS_H
#define WARPREEL_ISA_LIBRARY_FUNCTIONS_H

#include "tracer/base/text.h"
#include "tracer/isa/library.h"

typedef struct {
    const LibraryFunction *function;
    const LibraryCaller *caller;
    const uint64_t *arguments;
    uint64_t result;
} LibraryCall;

struct LibraryFunction {
    const char *name;
    LibraryOutcome (*evaluate)(LibraryCall *call);
    // For the maths: the precision, and the function that `evaluate` applies.
    bool is_single;
    double (*of_one)(double);
    double (*of_two)(double, double);
};

// Ends with a function that has no name.
extern const LibraryFunction LIBRARY_MATHS[];

LibraryOutcome library_printf(LibraryCall *call);
// Appends the caller's string at `address`, or its first `limit` bytes. False after a fault.
bool library_string(const LibraryCaller *caller, uint64_t address, size_t limit, Text *text);

#endif
