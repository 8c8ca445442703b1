// Building a trusted program from one C file, such as a lab's generator of cases, through the
// cache.
#ifndef WARPREEL_COMPILE_HELPER_PROGRAM_H
#define WARPREEL_COMPILE_HELPER_PROGRAM_H

#include "tracer/platform/command.h"

// `compiler` is a C compiler and its flags; the words are freed. The program is written to
// `output`, with or without a usable cache. The rest is as for tool_run.
bool helper_program_build(StringList *compiler, const char *source, const char *output,
                          Text *messages, bool *succeeded, Error *error);

#endif
