#include "tracer/host/compile/backend.h"

#include "tracer/host/compile/dependencies.h"
#include "tracer/host/compile/deprecations.h"
#include "tracer/host/compile/toolchain.h"

#include <assert.h>

void job_add_files(const CompileJob *job, StringList *command) {
    assert(job->folder);
    dependencies_add_flags(job->folder, UNIT_DEPFILE, command);
    strings_split(command, "-c -o");
    strings_print(command, "%s/" UNIT_OBJECT, job->folder);
    strings_add(command, job->source);
}

// The tokens are searched only for deprecated names, extern declarations and __restrict__.
static bool needs_tokens(const CompileJob *job) {
    return source_may_use(&job->scan, "extern") ||
           source_may_use_prefix(&job->scan, "__restrict") || deprecations_may_apply(&job->scan);
}

bool job_start_preprocessing(const CompileJob *job, const char *flags, Process *process,
                             Error *error) {
    *process = (Process){0};
    if (!needs_tokens(job))
        return true;
    StringList command = {0};
    job->toolchain->backend->begin_command(job, &command);
    strings_split(&command, flags);
    strings_split(&command, "-E -w");
    strings_add(&command, job->source);
    return tool_start_beside(&command, process, error);
}

void job_finish_preprocessing(CompileJob *job, Process *process) {
    if (process->id && !tool_finish(process, &job->preprocessed))
        job->is_degraded = true;
}

// The user's -D and -I are left out of the question, so that one answer serves for all of them.
void job_include_path(const CompileJob *job, StringList *folders) {
    CompilerFlags flags = {.host = job->flags->host, .architecture = job->flags->architecture};
    bool is_c = job->language == LANGUAGE_C;
    CompileJob query = {job->toolchain, &flags, .language = is_c ? LANGUAGE_C : LANGUAGE_CXX};
    StringList command = {0};
    job->toolchain->backend->begin_command(&query, &command);
    strings_add(&command, job->toolchain->backend->verbose_flag);
    strings_split(&command, is_c ? "-x c" : "-x c++");
    strings_append(folders, &job->flags->folders);
    if (job->flags->may_force_includes)
        strings_add(folders, "."); // where -include looks first
    toolchain_include_path(job->toolchain, &command, folders);
}

void job_add_probes(const CompileJob *job, CacheInputs *inputs) {
    StringList folders = {0}, flags = {0};
    job_include_path(job, &folders);
    strings_append(&flags, &job->flags->preprocessor);
    strings_append(&flags, &job->flags->host);
    dependencies_add_probes(&folders, &flags, inputs);
    strings_free(&folders);
    strings_free(&flags);
}

void job_clear_results(CompileJob *job) {
    job->succeeded = job->is_degraded = false;
    text_free(&job->messages);
    text_free(&job->ptx);
    text_free(&job->debug_ptx);
    text_free(&job->preprocessed);
}
