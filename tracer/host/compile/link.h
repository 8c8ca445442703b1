// Linking compiled files with the runtime library.
#ifndef WARPREEL_COMPILE_LINK_H
#define WARPREEL_COMPILE_LINK_H

#include "tracer/host/compile/unit.h"

// Sets the program's executable and compiler. The linker's own words are added to `messages`.
bool link_program(ProgramBuild *build, const CompiledUnit *units, size_t count, const char *name,
                  CompiledProgram *program, Text *messages, Error *error);

#endif
