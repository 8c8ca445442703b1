// From a module's debug data to the rows of its table of declarations.
#ifndef WARPREEL_COMPILE_DESCRIBE_H
#define WARPREEL_COMPILE_DESCRIBE_H

#include "tracer/base/text.h"
#include "tracer/host/compile/tokens.h"

// `tokens` supply the types of `extern __shared__` arrays, which clang's debug data lacks.
void describe_module(const char *ptx, const SourceTokens *tokens, Text *table);

#endif
