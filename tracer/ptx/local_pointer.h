// A pointer to local memory has two tags in its high bits: the thread that made it, and the
// variable that it was made from. Arithmetic keeps them, so they follow the pointer through calls
// and through memory. A tag of 0 says nothing.
#ifndef WARPREEL_PTX_LOCAL_POINTER_H
#define WARPREEL_PTX_LOCAL_POINTER_H

#include "tracer/base/bounds.h"

// The address has room for any 32-bit index into an array of doubles.
enum { LOCAL_VARIABLE_SHIFT = 36, LOCAL_OWNER_SHIFT = 48, LOCAL_TAG_MASK = 0xfff };
_Static_assert(LIMIT_LOCAL_VARIABLES <= LOCAL_TAG_MASK, "a variable's tag must fit");

typedef struct {
    uint64_t address;  // in the thread's local memory; wraps around below 0
    uint32_t variable; // an index in the program's locals, plus 1
    uint32_t owner;
} LocalPointer;

static inline LocalPointer local_pointer_decode(uint64_t bits) {
    uint64_t tags = (bits + (1ULL << (LOCAL_VARIABLE_SHIFT - 1))) >> LOCAL_VARIABLE_SHIFT;
    return (LocalPointer){bits - (tags << LOCAL_VARIABLE_SHIFT), tags & LOCAL_TAG_MASK,
                          (uint32_t)(tags >> (LOCAL_OWNER_SHIFT - LOCAL_VARIABLE_SHIFT))};
}

#endif
