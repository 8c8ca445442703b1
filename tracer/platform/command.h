// Running a command line that has been built as Words.
#ifndef WARPREEL_PLATFORM_COMMAND_H
#define WARPREEL_PLATFORM_COMMAND_H

#include "tracer/base/words.h"
#include "tracer/platform/process.h"

// Both free the words. Messages are asked for in English, since we read them too.
bool tool_start(Words *command, Process *process, Error *error);
// Adds what the program printed to `messages`.
bool tool_run(Words *command, Text *messages, bool *succeeded, Error *error);
// Waits for a started command, likewise. `messages` may be NULL. True if it succeeded.
bool tool_finish(Process *process, Text *messages);

#endif
