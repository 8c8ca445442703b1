// Running a tool, such as a compiler, from a command line that has been built as a StringList.
//
// As in a shell, leading words of the form NAME=value go into the tool's environment. The tool,
// and every process that it starts, is killed when this process ends.
#ifndef WARPREEL_PLATFORM_COMMAND_H
#define WARPREEL_PLATFORM_COMMAND_H

#include "tracer/base/string_list.h"
#include "tracer/platform/process.h"

// All three free the words, and return false only if the tool could not be started. Its messages
// are in English, because we parse them.
bool tool_start(StringList *command, Process *process, Error *error);
// Adds what the tool printed to `messages`.
bool tool_run(StringList *command, Text *messages, bool *succeeded, Error *error);
// For a tool that computes while the caller runs another. With only one processor to use, it has
// ended by the time that this returns.
bool tool_start_beside(StringList *command, Process *process, Error *error);
// Waits for a started tool, and returns whether it succeeded. `messages` may be NULL.
bool tool_finish(Process *process, Text *messages);
// The last of the machine's signals (see machine.h) that ended a tool of this process, or 0.
int tool_outside_signal(void);

#endif
