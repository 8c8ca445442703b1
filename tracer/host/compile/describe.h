// From a module's debug data to the rows of its table of declarations.
#ifndef WARPREEL_COMPILE_DESCRIBE_H
#define WARPREEL_COMPILE_DESCRIBE_H

#include "tracer/base/text.h"
#include "tracer/host/compile/tokens.h"

// `tokens` supply what debug data lacks: __restrict__, and `extern __shared__` arrays.
// `has_same_frames` says that local variables lie where they do in the code that will run.
void describe_module(const char *ptx, bool has_same_frames, const SourceTokens *tokens,
                     Text *table);

#endif
