// Finds __restrict__ in the source. PTX carries DWARF 2, which cannot express it.
#ifndef WARPREEL_COMPILE_RESTRICT_PARAMETERS_H
#define WARPREEL_COMPILE_RESTRICT_PARAMETERS_H

#include "tracer/host/compile/tokens.h"

// Whether the kernel's definition declares that parameter __restrict__. Where overloads have a
// parameter of the same name, all of them must. `kernel` has no namespace or template arguments.
bool parameter_is_restrict(const SourceTokens *tokens, const char *kernel, const char *parameter);

#endif
