// Gives an access its source line back, after clang's optimizer has moved it or merged it with
// another. The optimizer drops the line then, but keeps the access's alias scopes. So each access
// gets a scope that names its line, and that says nothing about aliasing.
#ifndef WARPREEL_COMPILE_IR_LINES_H
#define WARPREEL_COMPILE_IR_LINES_H

#include "tracer/base/text.h"

void ir_lines_tag(const char *unoptimized, Text *tagged);
// `optimized` is what the optimizer made of the tagged code.
void ir_lines_restore(const char *unoptimized, const char *optimized, Text *restored);

#endif
