#include "tracer/platform/command.h"

bool tool_start(Words *command, Process *process, Error *error) {
    // We have a cache of our own, which also keeps the PTX that ccache knows nothing of.
    static const char *const settings[] = {"LC_ALL=C", "CCACHE_DISABLE=1", NULL};
    *LIST_ADD(*command) = NULL;
    bool started = process_start((const char *const *)command->items, settings, process, error);
    words_free(command);
    return started;
}

bool tool_finish(Process *process, Text *messages) {
    ProcessResult result;
    process_finish(process, &result);
    if (messages) {
        text_add(messages, text_string(&result.output), result.output.length);
        text_add(messages, text_string(&result.errors), result.errors.length);
    }
    bool succeeded = result.status == 0;
    process_result_free(&result);
    return succeeded;
}

bool tool_run(Words *command, Text *messages, bool *succeeded, Error *error) {
    Process process;
    if (!tool_start(command, &process, error))
        return false;
    *succeeded = tool_finish(&process, messages);
    return true;
}
