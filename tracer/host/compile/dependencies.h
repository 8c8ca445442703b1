// Everything on disk that a compile depended on, so that the cache can tell when it is stale.
//
// The compiler's depfile lists the files that it read. It leaves out the files that it looked for
// in vain: a header that would shadow one of those, or one that __has_include asked about.
#ifndef WARPREEL_COMPILE_DEPENDENCIES_H
#define WARPREEL_COMPILE_DEPENDENCIES_H

#include "tracer/host/compile/cache.h"

// Adds the flags that make a compiler write a depfile.
void dependencies_add_flags(const char *folder, const char *name, StringList *command);
// Adds the files that `depfiles` list to inputs->read, but for those in the cache.
void dependencies_parse(const char *depfiles, const char *cache, CacheInputs *inputs);
// Fills in the rest of `inputs`. `search` is the include path. `flags` may define macros.
void dependencies_add_probes(const StringList *search, const StringList *flags,
                             CacheInputs *inputs);

#endif
