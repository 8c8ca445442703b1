// Why a program did not build, when the cause is something that warpreel or one compiler lacks.
#ifndef WARPREEL_COMPILE_REFUSALS_H
#define WARPREEL_COMPILE_REFUSALS_H

#include "tracer/host/compile/toolchain.h"

// Both set the error, and give false.
bool refusal_for_compile(Job *job, Error *error);
// Empties the linker's messages when the error says all that they do.
bool refusal_for_link(Text *messages, Error *error);

#endif
