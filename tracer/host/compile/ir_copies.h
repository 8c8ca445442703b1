// clang copies structs with memcpy, which it splits into pieces. A coalesced float4 copy would then
// count as several strided ones, so such copies become vector loads and stores, as with nvcc.
#ifndef WARPREEL_COMPILE_IR_COPIES_H
#define WARPREEL_COMPILE_IR_COPIES_H

#include "tracer/host/compile/ir_text.h"

// If the line is such a copy, writes what replaces it and returns true.
bool ir_widen_copy(const IrModule *module, size_t line, Text *out);

#endif
