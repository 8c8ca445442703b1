// What the source says about a kernel's parameters and a module's variables, and PTX does not.
#ifndef WARPREEL_ENGINE_DECLARATIONS_H
#define WARPREEL_ENGINE_DECLARATIONS_H

#include "tracer/reel/block.h"

typedef struct {
    const char *name;
    const char *type_name; // of one element, for a pointer or array; without qualifiers
    uint32_t element_size; // 0 when unknown
    uint32_t columns;      // the last dimension of an array that has several, else 0
    ValueKind value_kind;  // of the element, or of its first member
} Declaration;

typedef struct Declarations Declarations;

// Both take names as the PTX spells them, accept NULL for `declarations`, and return NULL when
// nothing is known. `offset` is a byte within the parameter: a pointer inside a struct that is
// passed by value has a name such as "matrix.elements".
const Declaration *declarations_parameter(const Declarations *declarations, const char *kernel,
                                          uint32_t index, uint32_t offset);
const Declaration *declarations_variable(const Declarations *declarations, const char *symbol);

#endif
