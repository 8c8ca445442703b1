// A quick look at a source file and the user's headers, before any compiler runs. It shows which
// work can be skipped or reused. Conditions are not evaluated, so it finds too much, not too
// little.
#ifndef WARPREEL_COMPILE_SOURCE_SCAN_H
#define WARPREEL_COMPILE_SOURCE_SCAN_H

#include "tracer/host/compile/flags.h"

typedef struct {
    Text text;            // the macro flags, the source file, and the user's headers
    bool is_partial;      // it includes something that was not read and is not a standard header
    bool has_cxx_headers; // it includes a header of the C++ library, such as <vector>
    // The C++ library headers that the file includes before it has any code or macro of its own.
    StringList preamble;
} SourceScan;

SourceScan source_scan(const char *source, const CompilerFlags *flags);
// Whether the program may have a name that starts with `prefix`, or exactly `name`.
bool source_may_use_prefix(const SourceScan *scan, const char *prefix);
bool source_may_use(const SourceScan *scan, const char *name);
void source_scan_free(SourceScan *scan);

#endif
