// Which of the user's -D flags must be in effect while headers are precompiled. clang defines any
// other after it has loaded them, so one precompiled header serves for every value of -DTILE=N.
#ifndef WARPREEL_COMPILE_PCH_MACROS_H
#define WARPREEL_COMPILE_PCH_MACROS_H

#include "tracer/base/string_list.h"

// Copies the preprocessor's `flags` to `needed`, but for each -D that none of the files at the
// paths in `headers` can depend on.
void pch_macros_select(const StringList *flags, const StringList *headers, StringList *needed);

#endif
