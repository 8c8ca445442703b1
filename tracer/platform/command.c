#include "tracer/platform/command.h"

#include "tracer/platform/machine.h"

#include <assert.h>
#include <string.h>

enum { SIGNALLED = 128 };

static int outside_signal;

static bool is_setting(const char *word) {
    return word[strspn(word, NAME_LETTERS)] == '=';
}

bool tool_start(StringList *command, Process *process, Error *error) {
    assert(command->count > 0);
    StringList settings = {0};
    // We have a cache of our own, which also keeps the PTX that ccache knows nothing of.
    strings_split(&settings, "LC_ALL=C CCACHE_DISABLE=1");
    size_t program = 0;
    while (program + 1 < command->count && is_setting(command->items[program]))
        strings_add(&settings, command->items[program++]);
    *LIST_ADD(settings) = NULL;
    *LIST_ADD(*command) = NULL;
    bool started = process_start_tethered((const char *const *)command->items + program,
                                          (const char *const *)settings.items, process, error);
    strings_free(&settings);
    strings_free(command);
    return started;
}

bool tool_start_beside(StringList *command, Process *process, Error *error) {
    bool started = tool_start(command, process, error);
    if (started && process_processor_count() == 1)
        process_await_end(process);
    return started;
}

bool tool_finish(Process *process, Text *messages) {
    ProcessResult result;
    process_finish(process, &result);
    if (messages) {
        text_add(messages, text_string(&result.output), result.output.length);
        text_add(messages, text_string(&result.errors), result.errors.length);
    }
    if (machine_sends_signal(result.status - SIGNALLED))
        outside_signal = result.status - SIGNALLED;
    bool succeeded = result.status == 0;
    process_result_free(&result);
    return succeeded;
}

int tool_outside_signal(void) {
    return outside_signal;
}

bool tool_run(StringList *command, Text *messages, bool *succeeded, Error *error) {
    Process process;
    if (!tool_start(command, &process, error))
        return false;
    *succeeded = tool_finish(&process, messages);
    return true;
}
