// Precompiled headers, one for each of clang's passes.
//
// The base holds our cuda_runtime.h. That is included ahead of every file, so no macro in a file
// can affect it. A second layer holds the C++ library headers that a file includes before anything
// else, such as <vector>. Each layer is a cache entry, whose key has all of the compiler's flags
// but the macros that its headers never mention. They only save time: if one cannot be built, the
// file is compiled without it.
#include "tracer/base/bounds.h"
#include "tracer/base/folder.h"
#include "tracer/base/map.h"
#include "tracer/host/compile/cache_root.h"
#include "tracer/host/compile/clang.h"
#include "tracer/host/compile/dependencies.h"
#include "tracer/host/compile/pch_macros.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREAMBLE "warpreel-preamble.h"
#define DEPFILES "headers.d"

static const struct {
    const char *pch, *depfile;
} PASS_FILES[PASS_COUNT] = {
    [PASS_DEVICE] = {"device.pch", "device.d"}, [PASS_HOST] = {"host.pch", "host.d"}};

// Paths below the "system root" are stored relative to it, so the result also fits a sandbox's copy
// of our headers. The driver is not told of this root, so the include path stays as it is.
static void add_root_flags(const CompileJob *job, StringList *command) {
    strings_split(command, "-Xclang -isysroot -Xclang");
    strings_add(command, job->toolchain->headers);
}

void pch_add_flags(const CompileJob *job, const char *folder, ClangPass pass, StringList *command) {
    add_root_flags(job, command);
    strings_split(command, "-Xclang -include-pch -Xclang");
    strings_print(command, "%s/%s", folder, PASS_FILES[pass].pch);
}

void pch_read_depfiles(const char *folder, Text *depfiles) {
    cache_read(folder, DEPFILES, depfiles);
}

// The first two are in the include stack of any error inside a precompiled header. The rest are in
// the ways that clang has of rejecting one.
bool pch_shows_in_messages(const char *messages) {
    static const char *const signs[] = {"<built-in>", PREAMBLE, "precompiled", "PCH", "AST file"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(messages, signs[i]))
            return true;
    return false;
}

static bool has_headers(const char *folder) {
    return folder_has(folder, PASS_FILES[PASS_DEVICE].pch) &&
           folder_has(folder, PASS_FILES[PASS_HOST].pch);
}

// The cache compares the headers' contents, so clang need not compare their times. The preamble is
// embedded because its folder is about to be renamed.
static bool start_pass(const CompileJob *job, const char *base, ClangPass pass, Process *process) {
    StringList command = {0};
    clang_begin_pass(job, pass, &command);
    if (base)
        pch_add_flags(job, base, pass, &command);
    else
        add_root_flags(job, &command);
    strings_split(&command, "-S -fpch-instantiate-templates -Xclang -emit-pch "
                            "-Xclang -relocatable-pch -Xclang -fno-pch-timestamp");
    dependencies_add_flags(job->folder, PASS_FILES[pass].depfile, &command);
    strings_add(&command, "-o");
    strings_print(&command, "%s/%s", job->folder, PASS_FILES[pass].pch);
    if (base) {
        strings_add(&command, "-Xclang");
        strings_print(&command, "-fmodules-embed-file=%s/" PREAMBLE, job->folder);
        strings_print(&command, "%s/" PREAMBLE, job->folder);
    } else {
        strings_add(&command, "/dev/null");
    }
    Error ignored;
    return tool_start_beside(&command, process, &ignored);
}

static bool run_passes(const CompileJob *job, const char *base, Text *messages) {
    Process processes[PASS_COUNT];
    bool started[PASS_COUNT], succeeded = true;
    for (ClangPass pass = 0; pass < PASS_COUNT; pass++)
        started[pass] = start_pass(job, base, pass, &processes[pass]);
    for (ClangPass pass = 0; pass < PASS_COUNT; pass++)
        succeeded &= started[pass] && tool_finish(&processes[pass], messages);
    return succeeded;
}

// A warning in the headers would be shown only this once. The entry is then kept without its
// precompiled headers, which tells later runs not to try again.
static bool save(const CompileJob *job, const char *base, bool has_warned, CacheEntry *entry) {
    Text depfiles = {0};
    if (base)
        pch_read_depfiles(base, &depfiles);
    for (ClangPass pass = 0; pass < PASS_COUNT; pass++) {
        cache_read(job->folder, PASS_FILES[pass].depfile, &depfiles);
        cache_remove(job->folder, PASS_FILES[pass].depfile);
        if (has_warned)
            cache_remove(job->folder, PASS_FILES[pass].pch);
    }
    CacheInputs inputs = {0};
    dependencies_parse(text_string(&depfiles), entry->root, &inputs);
    job_add_probes(job, &inputs);
    Error ignored;
    bool saved = cache_write(job->folder, DEPFILES, &depfiles, &ignored) &&
                 cache_commit(entry, &inputs, &ignored);
    cache_inputs_free(&inputs);
    text_free(&depfiles);
    return saved;
}

static bool build_layer(CompileJob job, const char *base, const Text *preamble, CacheEntry *entry) {
    Error ignored;
    if (!cache_has_room(entry->root, LIMIT_PCH_LEAST_FREE_BYTES) || !cache_begin(entry, &ignored))
        return false;
    job.folder = entry->folder;
    Text messages = {0};
    bool built = (!base || cache_write(job.folder, PREAMBLE, preamble, &ignored)) &&
                 run_passes(&job, base, &messages) && save(&job, base, messages.length > 0, entry);
    text_free(&messages);
    return built;
}

// Leaves the entry's folder NULL if it has no usable headers.
static void find_layer(const CompileJob *job, const char *base, const Text *preamble,
                       CacheEntry *entry) {
    bool is_ready = cache_find(entry);
    if (!is_ready) {
        int turn = cache_wait_for_turn(entry);
        is_ready = cache_find(entry) || build_layer(*job, base, preamble, entry);
        if (turn >= 0)
            close(turn);
    }
    if (!is_ready || !has_headers(entry->folder))
        cache_abandon(entry);
}

// The working folder matters only to an include path with a relative folder in it.
static uint64_t base_key(const CompileJob *job) {
    StringList recipe = {0}, folders = {0};
    for (ClangPass pass = 0; pass < PASS_COUNT; pass++)
        clang_begin_pass(job, pass, &recipe);
    job_include_path(job, &folders);
    bool is_relative = false;
    for (size_t i = 0; i < folders.count; i++)
        is_relative |= folders.items[i][0] != '/';
    char *here = is_relative ? getcwd(NULL, 0) : NULL;
    strings_add(&recipe, here ? here : "");
    uint64_t key = strings_hash(job->toolchain->identity, &recipe);
    free(here);
    strings_free(&folders);
    strings_free(&recipe);
    return key;
}

static char *find_layers(const CompileJob *for_file, const StringList *preprocessor_flags) {
    CompilerFlags flags = *for_file->flags;
    flags.preprocessor = *preprocessor_flags;
    // Nothing of the file itself goes into the commands.
    CompileJob job = {for_file->toolchain, &flags, "/dev/null", .language = LANGUAGE_CUDA};
    CacheEntry base = {.root = job.toolchain->cache, .key = base_key(&job)};
    find_layer(&job, NULL, NULL, &base);
    const StringList *headers = &for_file->scan.preamble;
    if (!base.folder || headers->count == 0)
        return base.folder;
    Text preamble = {0};
    for (size_t i = 0; i < headers->count; i++)
        text_print(&preamble, "#include <%s>\n", headers->items[i]);
    // The layer refers to the base by its path, and fits only those very bytes.
    uint64_t key = hash_bytes(base.checksum, base.folder, strlen(base.folder));
    CacheEntry layer = {.root = base.root, .key = strings_hash(key, headers)};
    find_layer(&job, base.folder, &preamble, &layer);
    text_free(&preamble);
    if (!layer.folder)
        return base.folder;
    free(base.folder);
    return layer.folder;
}

// Starts with the fewest macros. One that turns out to be mentioned may bring in more headers.
static char *find_in_cache(const CompileJob *job) {
    const StringList *flags = &job->flags->preprocessor;
    StringList needed = {0};
    CacheInputs headers = {0};
    pch_macros_select(flags, &headers.read, &needed);
    char *folder;
    while ((folder = find_layers(job, &needed)) && needed.count < flags->count) {
        Text depfiles = {0};
        pch_read_depfiles(folder, &depfiles);
        dependencies_parse(text_string(&depfiles), job->toolchain->cache, &headers);
        text_free(&depfiles);
        size_t before = needed.count;
        strings_free(&needed);
        pch_macros_select(flags, &headers.read, &needed);
        if (needed.count == before)
            break;
        free(folder);
    }
    cache_inputs_free(&headers);
    strings_free(&needed);
    return folder;
}

char *pch_find(const CompileJob *job) {
    const char *prebuilt = job->toolchain->prebuilt;
    if (job->flags->may_force_includes) // such a file would be precompiled too, and then repeated
        return NULL;
    if (prebuilt)
        return has_headers(prebuilt) ? alloc_string(prebuilt) : NULL;
    return find_in_cache(job);
}

void pch_prebuild(const CompileJob *job, const char *folder) {
    // An -I would name a folder in the sandbox, where the submission's files are.
    bool is_wanted =
        job->flags->folders.count == 0 && cache_has_room(folder, LIMIT_PCH_LEAST_FREE_BYTES);
    char *cached = is_wanted ? pch_find(job) : NULL;
    for (ClangPass pass = 0; cached && pass < PASS_COUNT; pass++)
        cache_copy(cached, PASS_FILES[pass].pch, folder);
    free(cached);
}
