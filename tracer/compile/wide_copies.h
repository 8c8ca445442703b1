// Makes clang move a float4, or any struct aligned to 16 bytes, in one access as nvcc does.
//
// clang copies structs with memcpy, which it splits into halves. A coalesced float4 copy would then
// count as two strided ones, and teach the opposite of what a GPU does.
#ifndef WARPREEL_COMPILE_WIDE_COPIES_H
#define WARPREEL_COMPILE_WIDE_COPIES_H

#include "tracer/base/text.h"

// Copies unoptimized LLVM IR, with vector loads and stores in place of such calls of memcpy.
void wide_copies_rewrite(const char *ir, Text *rewritten);

#endif
