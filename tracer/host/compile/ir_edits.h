// Edits to clang's unoptimized LLVM IR, where its code would otherwise differ from nvcc's.
#ifndef WARPREEL_COMPILE_IR_EDITS_H
#define WARPREEL_COMPILE_IR_EDITS_H

#include "tracer/base/text.h"

void ir_edit(const char *ir, Text *edited);

#endif
