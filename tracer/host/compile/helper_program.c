#include "tracer/host/compile/helper_program.h"

#include "tracer/base/file.h"
#include "tracer/base/map.h"
#include "tracer/host/compile/cache_root.h"
#include "tracer/host/compile/dependencies.h"
#include "tracer/host/compile/toolchain.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEPFILE "program.d"

typedef struct {
    Toolchain toolchain;
    const StringList *compiler;
    const char *source;
    const char *name; // of the program's file
    char *folder;     // that it is written to
} HelperBuild;

static uint64_t key_for(const HelperBuild *build) {
    char *here = getcwd(NULL, 0);
    char *paths = text_format("%s\n%s\n%s", here && build->source[0] != '/' ? here : "",
                              build->source, build->name);
    uint64_t key =
        hash_bytes(strings_hash(build->toolchain.identity, build->compiler), paths, strlen(paths));
    free(paths);
    free(here);
    return key;
}

static bool run_compiler(const HelperBuild *build, Text *messages, bool *succeeded, Error *error) {
    StringList command = {0};
    strings_append(&command, build->compiler);
    dependencies_add_flags(build->folder, DEPFILE, &command);
    strings_add(&command, build->source);
    strings_split(&command, "-lm -o");
    strings_print(&command, "%s/%s", build->folder, build->name);
    return tool_run(&command, messages, succeeded, error);
}

static void save(const HelperBuild *build, CacheEntry *entry) {
    Text depfile = {0};
    CacheInputs inputs = {.is_volatile = !cache_read(build->folder, DEPFILE, &depfile)};
    dependencies_parse(text_string(&depfile), entry->root, &inputs);
    StringList command = {0}, folders = {0};
    strings_append(&command, build->compiler);
    strings_split(&command, "-v -x c");
    toolchain_include_path(&build->toolchain, &command, &folders);
    dependencies_add_probes(&folders, build->compiler, &inputs);
    Error ignored; // the next run builds it again
    if (cache_copy(build->folder, build->name, entry->folder))
        cache_commit(entry, &inputs, &ignored);
    strings_free(&folders);
    cache_inputs_free(&inputs);
    text_free(&depfile);
}

static bool find_or_build(const HelperBuild *build, Text *messages, bool *succeeded, Error *error) {
    CacheEntry entry = {.root = build->toolchain.cache, .key = key_for(build)};
    *succeeded =
        entry.root && cache_find(&entry) && cache_copy(entry.folder, build->name, build->folder);
    cache_abandon(&entry);
    if (*succeeded)
        return true;
    Error ignored;
    bool can_save = entry.root && cache_begin(&entry, &ignored);
    bool ran = run_compiler(build, messages, succeeded, error);
    if (ran && *succeeded && can_save)
        save(build, &entry);
    cache_remove(build->folder, DEPFILE);
    cache_abandon(&entry);
    return ran;
}

bool helper_program_build(StringList *compiler, const char *source, const char *output,
                          Text *messages, bool *succeeded, Error *error) {
    const char *name = file_base_name(output);
    assert(compiler->count > 0 && name > output);
    HelperBuild build = {{.program = alloc_string(compiler->items[0])},
                         compiler,
                         source,
                         name,
                         alloc_substring(output, (size_t)(name - output - 1))};
    Error ignored;
    char *cache = cache_root(&ignored);
    if (cache)
        toolchain_use_cache(&build.toolchain, cache);
    bool ran = find_or_build(&build, messages, succeeded, error);
    toolchain_free(&build.toolchain);
    free(build.folder);
    strings_free(compiler);
    return ran;
}
