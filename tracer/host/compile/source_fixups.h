// Two common spellings that nvcc takes and clang does not: a launch as editors lay it out,
// `kernel << <grid, block >> > ()`, and a register in inline PTX with one percent sign, `%laneid`.
#ifndef WARPREEL_COMPILE_SOURCE_FIXUPS_H
#define WARPREEL_COMPILE_SOURCE_FIXUPS_H

#include "tracer/base/text.h"

// Adds the source, as clang wants it and with every line in its place. Gives whether it differs.
bool source_fixups_apply(const char *source, Text *fixed);

#endif
