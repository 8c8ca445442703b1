// Edits to clang's unoptimized LLVM IR, where its code would otherwise differ from nvcc's.
//
// clang copies structs with memcpy, which it splits into halves. A coalesced float4 copy would then
// count as two strided ones, so such copies become vector loads and stores.
//
// It also assumes that an uninitialized variable is never passed to a function, and drops the
// branch that leaves it so. But that is how one lane broadcasts a value with a shuffle.
#ifndef WARPREEL_COMPILE_IR_EDITS_H
#define WARPREEL_COMPILE_IR_EDITS_H

#include "tracer/base/text.h"

void ir_edit(const char *ir, Text *edited);

#endif
