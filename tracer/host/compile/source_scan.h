// A quick look at a source file and the user's headers, before any compiler runs. It shows which
// work can be skipped or reused. Conditions are not evaluated, so it finds too much, not too
// little.
#ifndef WARPREEL_COMPILE_SOURCE_SCAN_H
#define WARPREEL_COMPILE_SOURCE_SCAN_H

#include "tracer/host/compile/flags.h"

typedef struct {
    Text text;              // the macro flags, the source file, and the user's headers
    bool is_partial;        // it includes something that was not read and is not a standard header
    StringList cxx_headers; // the C++ library headers that it includes, such as "vector"
    // The C++ library headers that the file includes before it has any code or macro of its own.
    StringList preamble;
} SourceScan;

SourceScan source_scan(const char *source, const CompilerFlags *flags);
// Whether the program may have a name that starts with `prefix`, or exactly `name`.
bool source_may_use_prefix(const SourceScan *scan, const char *prefix);
bool source_may_use(const SourceScan *scan, const char *name);
// Whether it may have names that are not in `text`.
bool source_may_use_any(const SourceScan *scan);
// Returns the first place in `text`, at or after `from`, that has exactly `name`; or NULL.
const char *source_find_name(const char *text, const char *from, const char *name);
void source_scan_free(SourceScan *scan);

#endif
