// Edits to clang's unoptimized LLVM IR, where its code would otherwise part from nvcc's.
//
// clang copies structs with memcpy, which it splits into halves. A coalesced float4 copy would then
// count as two strided ones, so such copies become vector loads and stores.
//
// It also takes passing an unset variable to a function for impossible, and drops the branch that
// leaves it unset. But that is how one lane hands a value to the rest through a shuffle.
#ifndef WARPREEL_COMPILE_IR_EDITS_H
#define WARPREEL_COMPILE_IR_EDITS_H

#include "tracer/base/text.h"

void ir_edit(const char *ir, Text *edited);

#endif
