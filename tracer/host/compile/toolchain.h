// The compiler that a build uses, and what each of the two routes must be able to do.
#ifndef WARPREEL_COMPILE_TOOLCHAIN_H
#define WARPREEL_COMPILE_TOOLCHAIN_H

#include "tracer/host/compile/compile.h"
#include "tracer/host/compile/flags.h"
#include "tracer/host/compile/launcher.h"

typedef enum { LANGUAGE_CUDA, LANGUAGE_CXX, LANGUAGE_C } SourceLanguage;

// What every host compiler is told, so that a return address gives its source line.
#define HOST_LINE_FLAGS "-gdwarf-4 -g1 -fno-pie -fno-omit-frame-pointer -fno-optimize-sibling-calls"

// The files that compiling one source file leaves in its folder.
#define UNIT_OBJECT "unit.o"
#define UNIT_DEPFILE "unit.d" // what it read, as a rule for make

typedef struct Toolchain Toolchain;

typedef struct {
    const Toolchain *toolchain;
    const CompilerFlags *flags;
    const char *source;
    SourceLanguage language;
    const char *folder; // to build in
    bool succeeded;
    Text messages;     // the compiler's own
    Text ptx;          // the device code
    Text debug_ptx;    // PTX with the same symbols and debug sections, or empty
    Text preprocessed; // as the device code was compiled, or empty
    Words fixed_files; // files that the compiler is to read a mended copy of
} CompileJob;

// Functions that give false could not run the compiler at all.
typedef struct {
    const char *name;
    const char *version_marker; // what comes before the number in the output of --version
    const CompilerPathQuery *path_query;
    // The compiler and all its flags, short of the files to read and write.
    void (*begin_command)(const CompileJob *job, Words *command);
    bool (*compile_cuda)(CompileJob *job, Error *error);
    void (*begin_link)(const Toolchain *toolchain, Words *command);
} CompilerBackend;

extern const CompilerBackend nvcc_backend, clang_backend;

struct Toolchain {
    const CompilerBackend *backend;
    char *program, *headers, *runtime;
    uint64_t identity; // changes with the compiler, and the settings that steer it
};

// Free the toolchain whatever the result.
bool toolchain_find(const CompileRequest *request, Toolchain *toolchain, Error *error);
// Adds "nvcc 13.0.88".
bool toolchain_version(const Toolchain *toolchain, Text *version, Error *error);
// The same for the compiler that a build would choose, and its path too if `program` is not NULL.
bool toolchain_describe(CompilerChoice choice, Text *version, Text *program, Error *error);
// Adds the flags that make the object and its rule, and the source file.
void job_add_files(const CompileJob *job, Words *command);
// Runs the preprocessor alongside the compiler. `flags` may be empty.
bool job_start_preprocessing(const CompileJob *job, const char *flags, Process *process,
                             Error *error);
void job_finish_preprocessing(CompileJob *job, Process *process);
void toolchain_free(Toolchain *toolchain);

#endif
