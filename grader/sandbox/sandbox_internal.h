// What the sandbox*.c files share.
#ifndef WARPREEL_GRADER_SANDBOX_SANDBOX_INTERNAL_H
#define WARPREEL_GRADER_SANDBOX_SANDBOX_INTERNAL_H

#include "grader/sandbox/sandbox.h"
#include "tracer/host/compile/toolchain.h"
#include "tracer/platform/command.h"

struct Sandbox {
    char *folder;  // holds the next four
    char *sources; // tools read these two,
    char *support;
    char *work;    // write this one,
    char *private; // and cannot enter this
    int lock;      // on the folder, to show that it is in use
    StringList readable, environment;
    Confinement tools, program;
    bool has_support;
    bool has_built[COMPILER_CLANG + 1];
};

// Lets tools run g++ and this compiler, if not NULL, with all that is installed beside them.
void sandbox_allow_compiler(Sandbox *sandbox, const Toolchain *toolchain);

#endif
