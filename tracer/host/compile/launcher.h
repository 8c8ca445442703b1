// Finding the real compiler behind a launcher on PATH, such as a script or a link to ccache.
#ifndef WARPREEL_COMPILE_LAUNCHER_H
#define WARPREEL_COMPILE_LAUNCHER_H

// How to make a compiler say where it is.
typedef struct {
    const char *name;   // part of its own file's name
    const char *flags;  // that make it print its path
    const char *marker; // what comes before the path, which ends at a quote or with the line
    const char *suffix; // what the printed path lacks
} CompilerPathQuery;

extern const CompilerPathQuery nvcc_path_query, clang_path_query, gcc_path_query;

typedef struct Toolchain Toolchain;

// Returns the path of the compiler that `program` starts, which the caller frees. Returns NULL if
// the program is the compiler itself, or does not say. The toolchain only caches the answer.
char *launcher_find_compiler(const Toolchain *toolchain, const char *program,
                             const CompilerPathQuery *path_query);

#endif
