// The device functions and variables that a file uses but does not define.
#ifndef WARPREEL_COMPILE_IMPORTS_H
#define WARPREEL_COMPILE_IMPORTS_H

#include "tracer/base/text.h"
#include "tracer/host/compile/tokens.h"

// Each adds one line for each import.
void imports_list_functions(const char *ptx, Text *imports);
void imports_list_variables(const SourceTokens *tokens, Text *imports);

#endif
