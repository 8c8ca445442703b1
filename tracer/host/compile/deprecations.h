// Notes on the deprecated names in older books, which warpreel's headers accept and CUDA 13 does
// not.
#ifndef WARPREEL_COMPILE_DEPRECATIONS_H
#define WARPREEL_COMPILE_DEPRECATIONS_H

#include "tracer/base/text.h"
#include "tracer/host/compile/source_scan.h"
#include "tracer/host/compile/tokens.h"

// False only if deprecations_note is sure to find nothing.
bool deprecations_may_apply(const SourceScan *scan);
// Adds one line for the first use of each. `object` is the compiled file, whose symbols show
// which of two overloads was called.
void deprecations_note(const SourceTokens *tokens, const Text *object, Text *notes);
// Adds a line if `path`, which `source` included, is one of our stand-ins for an older header.
void deprecations_note_header(const char *path, const char *own_headers, const char *source,
                              Text *notes);

#endif
