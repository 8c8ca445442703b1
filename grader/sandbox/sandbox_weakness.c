// How well this machine isolates a submission. It tries to read the secrets from inside a sandbox.
#include "grader/sandbox/sandbox_internal.h"

#include "tracer/host/compile/toolchain.h"

#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_FILES_TRIED = 1000 }; // of the files in one folder of secrets

// A folder may be closed to listing and yet let its files be opened.
static void list_files(const char *secret, StringList *paths) {
    char *real = realpath(secret, NULL);
    FTS *walk = real ? fts_open((char *[]){real, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL) : NULL;
    size_t end = paths->count + MAX_FILES_TRIED;
    for (FTSENT *entry; walk && paths->count < end && (entry = fts_read(walk));)
        if (entry->fts_info == FTS_D || entry->fts_info == FTS_F)
            strings_add(paths, entry->fts_path);
    if (walk)
        fts_close(walk);
    free(real);
}

// Confined.
static int print_first_readable(const void *context) {
    const StringList *paths = context;
    for (size_t i = 0; i < paths->count; i++)
        if (open(paths->items[i], O_RDONLY | O_NONBLOCK) >= 0)
            return fputs(paths->items[i], stdout) < 0;
    return EXIT_SUCCESS;
}

static void allow_every_compiler(Sandbox *sandbox) {
    for (CompilerChoice choice = COMPILER_NVCC; choice <= COMPILER_CLANG; choice++) {
        Toolchain toolchain;
        Error ignored;
        if (toolchain_find(&(CompileRequest){.compiler = choice}, &toolchain, &ignored))
            sandbox_allow_compiler(sandbox, &toolchain);
        toolchain_free(&toolchain);
    }
}

static char *try_secrets(Sandbox *sandbox, const char *const *secrets) {
    StringList paths = {0};
    for (; secrets && *secrets; secrets++)
        list_files(*secrets, &paths);
    allow_every_compiler(sandbox);
    ProcessResult result;
    Error error = {"the trial was cut short"};
    char *weakness = NULL;
    if (!confine_run(&sandbox->tools, print_first_readable, &paths, &result, &error) ||
        result.status != EXIT_SUCCESS)
        weakness = text_format("What a submission could read is unknown: %s.", error.message);
    else if (result.output.length)
        weakness = text_format(
            "A submission could read %s while it is compiled, because %s.", result.output.bytes,
            sandbox->tools.features.path_guard == PATH_GUARD_NONE
                ? "this system has neither Landlock nor ptrace, and all users may read it"
                : "it lies among the compiler's own files; keep it elsewhere");
    process_result_free(&result);
    strings_free(&paths);
    return weakness;
}

static const char *missing_feature(const ConfineFeatures *features) {
    if (!features->filter)
        return "A submission could use the network, start processes and open files, because this "
               "system has no seccomp filters.";
    if (!features->user && features->path_guard == PATH_GUARD_NONE)
        return "A submission could read any of your files while it is compiled, because this "
               "system has neither Landlock nor ptrace.";
    if (!features->user && geteuid() == 0)
        return "A submission could start threads without limit, because root cannot become "
               "another user here.";
    return NULL;
}

char *sandbox_weakness(const char *const *secrets) {
    Error error;
    Sandbox *sandbox = sandbox_open(&error);
    if (!sandbox)
        return text_format("A submission cannot be confined: %s.", error.message);
    const char *missing = missing_feature(&sandbox->tools.features);
    char *weakness = missing ? alloc_string(missing) : try_secrets(sandbox, secrets);
    sandbox_close(sandbox);
    return weakness;
}
