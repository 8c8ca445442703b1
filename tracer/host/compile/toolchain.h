// The compiler that a build uses: finding it, asking it about itself, and telling when it changes.
#ifndef WARPREEL_COMPILE_TOOLCHAIN_H
#define WARPREEL_COMPILE_TOOLCHAIN_H

#include "tracer/host/compile/backend.h"
#include "tracer/host/compile/compile.h"

// The file in a prebuilt folder that holds the compiler's name and version.
#define PREBUILT_VERSION "version"

struct Toolchain {
    const CompilerBackend *backend; // NULL for a plain C compiler
    char *program, *headers, *runtime;
    const char *prebuilt; // as in the request
    char *cache;          // these two are set by toolchain_use_cache
    uint64_t identity;    // changes with the compiler, and with the variables that steer it
};

// Free the toolchain whatever the result.
bool toolchain_find(const CompileRequest *request, Toolchain *toolchain, Error *error);
// Takes the path of the cache's folder. From here on, the compiler's answers are cached.
void toolchain_use_cache(Toolchain *toolchain, char *cache);
// Whether what is built may be reused by a later run. In a sandbox it never is.
bool toolchain_reuses_builds(const Toolchain *toolchain);

// Fills `output` from a command whose answer depends only on the toolchain. Frees the words.
bool toolchain_query(const Toolchain *toolchain, StringList *command, Text *output, Error *error);
// Adds the include path, absent folders too, of a command that has been told to be verbose.
void toolchain_include_path(const Toolchain *toolchain, StringList *command, StringList *folders);
// Adds "nvcc 13.0.88".
bool toolchain_version(const Toolchain *toolchain, Text *version, Error *error);
// The same for the compiler that a build would choose, and its path too if `program` is not NULL.
bool toolchain_describe(CompilerChoice choice, Text *version, Text *program, Error *error);
void toolchain_free(Toolchain *toolchain);

#endif
