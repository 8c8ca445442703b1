// Edits to the PTX that clang wrote. Both engines run the edited code.
#ifndef WARPREEL_COMPILE_PTX_EDITS_H
#define WARPREEL_COMPILE_PTX_EDITS_H

#include "tracer/base/text.h"

#include <stdint.h>

// Keeps only the code, its .loc directives and the files that they name, and corrects the
// sequences that clang gets wrong.
void ptx_edit(const char *debug_ptx, Text *ptx);
// The same, but the debug data stays.
void ptx_correct(const char *debug_ptx, Text *ptx);

// Whether a load or store in the code has no source line.
bool ptx_has_access_without_line(const char *ptx);
// Whether an unsigned bit field ends at the top of its word. Older releases make one of a signed
// shift of a masked value, as in `(signed char)(x >> 8)`, and the PTX no longer says which it was.
bool ptx_may_have_lost_sign(const char *ptx);

// The local memory that functions declare, in all: those whose share could fit in a thread's
// registers, and the others.
typedef struct {
    uint64_t small, large;
} LocalBytes;

LocalBytes ptx_local_bytes(const char *ptx);

// Old releases of clang write a version and a target that are too low for some inline PTX of matrix
// kernels, and a GPU's driver would refuse it. `architecture` is the one that the user asked for.
void ptx_allow_matrix_code(Text *ptx, unsigned architecture);

#endif
