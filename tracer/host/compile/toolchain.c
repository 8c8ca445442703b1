// Finding a compiler, and telling when it has changed.
#include "tracer/host/compile/toolchain.h"

#include "tracer/base/map.h"
#include "tracer/base/version.h"
#include "tracer/platform/resources.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OLDEST_CLANG = 14, NEWEST_CLANG = 24 };
// Raise this when the files in a cache entry change their form or meaning.
enum { ENTRY_FORMAT = 5 };

static char *find_clang(void) {
    char *path = process_find_program("clang");
    for (int release = OLDEST_CLANG; !path && release <= NEWEST_CLANG; release++) {
        char *name = text_format("clang-%d", release);
        path = process_find_program(name);
        free(name);
    }
    return path;
}

static bool find_program(CompilerChoice choice, Toolchain *toolchain, Error *error) {
    toolchain->backend = &nvcc_backend;
    if (choice != COMPILER_CLANG)
        toolchain->program = process_find_program("nvcc");
    if (!toolchain->program && choice == COMPILER_NVCC)
        toolchain->program = process_find_program("/usr/local/cuda/bin/nvcc");
    if (toolchain->program)
        return true;
    if (choice == COMPILER_NVCC)
        return error_set(error, "nvcc is not on PATH; install the CUDA Toolkit, or use --compiler "
                                "clang, which needs none");
    toolchain->backend = &clang_backend;
    toolchain->program = find_clang();
    return toolchain->program ||
           error_set(error, "%s on PATH; install clang %d or later (sudo apt install clang)",
                     choice == COMPILER_CLANG ? "clang is not" : "neither nvcc nor clang is",
                     OLDEST_CLANG);
}

static uint64_t hash_program(uint64_t hash, const char *name) {
    char *path = process_find_program(name);
    struct stat status;
    if (path && stat(path, &status) == 0)
        hash = hash_word(hash_word(hash, (uint64_t)status.st_size), (uint64_t)status.st_mtime);
    free(path);
    return hash;
}

static uint64_t identify(const Toolchain *toolchain) {
    static const char *const settings[] = {
        "CPATH",      "C_INCLUDE_PATH",     "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
        "NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",  "CCC_OVERRIDE_OPTIONS"};
    uint64_t hash = hash_bytes(ENTRY_FORMAT, WARPREEL_VERSION, sizeof WARPREEL_VERSION);
    hash = hash_program(hash_program(hash, toolchain->program), "g++");
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *value = getenv(settings[i]);
        hash = hash_word(value ? hash_bytes(hash, value, strlen(value)) : hash, i);
    }
    return hash;
}

bool toolchain_find(const CompileRequest *request, Toolchain *toolchain, Error *error) {
    *toolchain = (Toolchain){0};
    if (!find_program(request->compiler, toolchain, error))
        return false;
    toolchain->identity = identify(toolchain);
    if (request->headers) {
        toolchain->headers = alloc_string(request->headers);
        toolchain->runtime = alloc_string(request->runtime);
        return true;
    }
    toolchain->headers = resources_headers(error);
    toolchain->runtime = toolchain->headers ? resources_runtime_library(error) : NULL;
    return toolchain->runtime != NULL;
}

bool toolchain_version(const Toolchain *toolchain, Text *version, Error *error) {
    Words command = {0};
    words_add(&command, toolchain->program);
    words_add(&command, "--version");
    Text output = {0};
    bool succeeded = false;
    if (!tool_run(&command, &output, &succeeded, error))
        return false;
    const char *marker = toolchain->backend->version_marker;
    const char *number = strstr(text_string(&output), marker);
    number = number ? number + strlen(marker) : "";
    int length = (int)strspn(number, "0123456789.");
    text_print(version, "%s%s%.*s", toolchain->backend->name, length ? " " : "", length, number);
    text_free(&output);
    return true;
}

void job_add_files(const CompileJob *job, Words *command) {
    words_split(command, "-c -MD -MT unit -MF");
    words_print(command, "%s/" UNIT_DEPFILE, job->folder);
    words_add(command, "-o");
    words_print(command, "%s/" UNIT_OBJECT, job->folder);
    words_add(command, job->source);
}

bool job_start_preprocessing(const CompileJob *job, const char *flags, Process *process,
                             Error *error) {
    Words command = {0};
    job->toolchain->backend->begin_command(job, &command);
    words_split(&command, flags);
    words_split(&command, "-E -w");
    words_add(&command, job->source);
    return tool_start(&command, process, error);
}

void job_finish_preprocessing(CompileJob *job, Process *process) {
    tool_finish(process, &job->preprocessed);
}

void toolchain_free(Toolchain *toolchain) {
    free(toolchain->program);
    free(toolchain->headers);
    free(toolchain->runtime);
}

bool toolchain_describe(CompilerChoice choice, Text *version, Text *program, Error *error) {
    Toolchain toolchain;
    bool is_there = toolchain_find(&(CompileRequest){.compiler = choice}, &toolchain, error) &&
                    toolchain_version(&toolchain, version, error);
    if (is_there && program)
        text_print(program, "%s", toolchain.program);
    toolchain_free(&toolchain);
    return is_there;
}
