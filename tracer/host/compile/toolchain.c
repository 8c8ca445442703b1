#include "tracer/host/compile/toolchain.h"

#include "tracer/base/map.h"
#include "tracer/base/version.h"
#include "tracer/platform/resources.h"

#include <assert.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { OLDEST_CLANG = 14, NEWEST_CLANG = 24 };
// Raise this when the files in a cache entry change their form or meaning.
enum { ENTRY_FORMAT = 10 };

#define QUERY_OUTPUT "output"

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

static uint64_t hash_time(uint64_t hash, struct timespec time) {
    return hash_word(hash_word(hash, (uint64_t)time.tv_sec), (uint64_t)time.tv_nsec);
}

static uint64_t hash_status(uint64_t hash, const char *path) {
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return hash_word(hash, 0);
    hash = hash_word(hash_bytes(hash, path, strlen(path)), (uint64_t)status.st_size);
    return hash_time(hash_time(hash, status.st_mtim), status.st_ctim);
}

static uint64_t hash_program(uint64_t hash, const char *name) {
    char *path = process_find_program(name);
    hash = hash_status(hash, path);
    free(path);
    return hash;
}

static uint64_t hash_environment(uint64_t hash) {
    static const char *const variables[] = {
        "CPATH",           "C_INCLUDE_PATH",     "CPLUS_INCLUDE_PATH",   "LIBRARY_PATH",
        "LD_LIBRARY_PATH", "LD_RUN_PATH",        "COMPILER_PATH",        "GCC_EXEC_PREFIX",
        "NVCC_CCBIN",      "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS",    "CUDAFE_FLAGS",
        "INCLUDES",        "SYSTEM_INCLUDES",    "CCC_OVERRIDE_OPTIONS", "SOURCE_DATE_EPOCH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        hash = hash_word(value ? hash_bytes(hash, value, strlen(value)) : hash, i);
    }
    return hash;
}

// clang takes its C++ library from the newest GCC that is installed.
static uint64_t hash_installed_gccs(uint64_t hash) {
    glob_t found = {0};
    glob("/usr/lib/gcc/*/*/crtbegin.o", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        hash = hash_status(hash, found.gl_pathv[i]);
    globfree(&found);
    return hash;
}

// A script may stay the same while the compiler that it starts is upgraded.
static void add_launched_to_identity(Toolchain *toolchain, const char *name,
                                     const CompilerPathQuery *query) {
    char *program = process_find_program(name);
    char *launched = program ? launcher_find_compiler(toolchain, program, query) : NULL;
    toolchain->identity = hash_status(toolchain->identity, launched);
    free(launched);
    free(program);
}

void toolchain_use_cache(Toolchain *toolchain, char *cache) {
    assert(!toolchain->cache);
    toolchain->cache = cache;
    if (!toolchain_reuses_builds(toolchain))
        return;
    const char *programs[] = {toolchain->program, "gcc", "g++", "as", "ld"};
    uint64_t hash = hash_bytes(ENTRY_FORMAT, WARPREEL_VERSION, sizeof WARPREEL_VERSION);
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        hash = hash_program(hash, programs[i]);
    toolchain->identity = hash_installed_gccs(hash_environment(hash));
    add_launched_to_identity(toolchain, "g++", &gcc_path_query);
    if (toolchain->backend)
        add_launched_to_identity(toolchain, toolchain->program, toolchain->backend->path_query);
}

bool toolchain_reuses_builds(const Toolchain *toolchain) {
    return toolchain->cache && !toolchain->prebuilt;
}

bool toolchain_find(const CompileRequest *request, Toolchain *toolchain, Error *error) {
    assert(!request->headers == !request->runtime);
    *toolchain = (Toolchain){.prebuilt = request->prebuilt};
    if (request->compiler_path) {
        toolchain->backend = request->compiler == COMPILER_NVCC ? &nvcc_backend : &clang_backend;
        toolchain->program = alloc_string(request->compiler_path);
    } else if (!find_program(request->compiler, toolchain, error)) {
        return false;
    }
    if (request->headers) {
        toolchain->headers = alloc_string(request->headers);
        toolchain->runtime = alloc_string(request->runtime);
        return true;
    }
    toolchain->headers = resources_headers(error);
    toolchain->runtime = toolchain->headers ? resources_runtime_library(error) : NULL;
    return toolchain->runtime != NULL;
}

bool toolchain_query(const Toolchain *toolchain, StringList *command, Text *output, Error *error) {
    bool is_cached = toolchain_reuses_builds(toolchain);
    CacheEntry entry = {toolchain->cache, .key = strings_hash(toolchain->identity, command)};
    bool ran = true, succeeded = false;
    if (is_cached && cache_find(&entry) && cache_read(entry.folder, QUERY_OUTPUT, output))
        strings_free(command);
    else
        ran = tool_run(command, output, &succeeded, error);
    cache_abandon(&entry);
    Error ignored; // the next run asks again
    if (is_cached && succeeded && cache_begin(&entry, &ignored) &&
        cache_write(entry.folder, QUERY_OUTPUT, output, &ignored))
        cache_commit(&entry, &(CacheInputs){0}, &ignored);
    cache_abandon(&entry);
    return ran;
}

// gcc and clang print the folders in the same way, each on a line that starts with a space.
void toolchain_include_path(const Toolchain *toolchain, StringList *command, StringList *folders) {
    static const char absent[] = "ignoring nonexistent directory \"";
    strings_split(command, "-E /dev/null");
    Text output = {0};
    Error ignored; // the compile itself reports that
    toolchain_query(toolchain, command, &output, &ignored);
    bool is_in_list = false;
    for (char *rest = output.bytes, *line; (line = strsep(&rest, "\n"));) {
        if (text_starts_with(line, absent) && text_ends_with(line + strlen(absent), "\""))
            strings_print(folders, "%.*s", (int)(strlen(line) - sizeof absent),
                          line + strlen(absent));
        else if (is_in_list && line[0] == ' ')
            strings_add(folders, line + 1);
        else
            is_in_list = text_ends_with(line, "search starts here:");
    }
    text_free(&output);
}

bool toolchain_version(const Toolchain *toolchain, Text *version, Error *error) {
    if (toolchain->prebuilt && cache_read(toolchain->prebuilt, PREBUILT_VERSION, version))
        return true;
    StringList command = {0};
    strings_add(&command, toolchain->program);
    strings_add(&command, "--version");
    Text output = {0};
    if (!toolchain_query(toolchain, &command, &output, error))
        return false;
    const char *marker = toolchain->backend->version_marker;
    const char *number = strstr(text_string(&output), marker);
    number = number ? number + strlen(marker) : "";
    int length = (int)strspn(number, "0123456789.");
    text_print(version, "%s%s%.*s", toolchain->backend->name, length ? " " : "", length, number);
    text_free(&output);
    return true;
}

void toolchain_free(Toolchain *toolchain) {
    free(toolchain->program);
    free(toolchain->headers);
    free(toolchain->runtime);
    free(toolchain->cache);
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
