// Linking, into a cache entry of its own: a new runtime library costs no compile.
#include "tracer/host/compile/link.h"

#include "tracer/base/map.h"
#include "tracer/host/compile/build_errors.h"
#include "tracer/host/compile/cache.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COMPILER_FILE ".compiler"
#define REGISTER_LINKED "__cudaRegisterLinkedBinary"

// A relocatable object registers its device code through a function with a name of its own,
// which the toolkit's device linker would write. The runtime has one that serves for all.
static void add_registration(const CompiledUnit *unit, Words *command) {
    Text object = {0};
    cache_read(unit->folder, UNIT_OBJECT, &object);
    const char *at = text_string(&object), *end = at + object.length;
    while ((at = memmem(at, (size_t)(end - at), REGISTER_LINKED, strlen(REGISTER_LINKED)))) {
        int length = (int)strspn(at, NAME_LETTERS);
        words_print(command, "-Wl,--defsym=%.*s=warpreel_register_linked_binary", length, at);
        at += length;
    }
    text_free(&object);
}

static void begin_command(const ProgramBuild *build, const CompiledUnit *units, size_t count,
                          Words *command) {
    build->toolchain.backend->begin_link(&build->toolchain, command);
    if (!words_have(&build->flags.link, "-static"))
        words_add(command, "-no-pie");
    words_append(command, &build->flags.host);
    for (size_t i = 0; i < count; i++)
        words_print(command, "%s/" UNIT_OBJECT, units[i].folder);
    words_append(command, &build->flags.link);
    // All of the runtime, since it starts itself even in a program that never calls it.
    words_add(command, "-Wl,--whole-archive");
    words_add(command, build->toolchain.runtime);
    words_split(command, "-Wl,--no-whole-archive -lpthread -ldl -lm");
}

// The runtime, and those of the user's libraries that -L leads to.
static void list_inputs(const ProgramBuild *build, Words *inputs) {
    static const char *const kinds[] = {"a", "so"};
    const Words *flags = &build->flags.link;
    words_add(inputs, build->toolchain.runtime);
    for (size_t i = 0; i < flags->count * flags->count * COUNT_OF(kinds); i++) {
        const char *folder = flags->items[i % flags->count];
        const char *library = flags->items[i / flags->count % flags->count];
        char *path = text_format("%s/lib%s.%s", folder + 2, library + 2,
                                 kinds[i / flags->count / flags->count]);
        if (folder[1] == 'L' && library[1] == 'l' && access(path, R_OK) == 0)
            words_add(inputs, path);
        free(path);
    }
}

static bool run_linker(const ProgramBuild *build, const CompiledUnit *units, size_t count,
                       const char *folder, const char *name, Text *messages, Error *error) {
    Words command = {0};
    begin_command(build, units, count, &command);
    for (size_t i = 0; build->flags.relocatable && i < count; i++)
        add_registration(&units[i], &command);
    words_add(&command, "-o");
    words_print(&command, "%s/%s", folder, name);
    bool succeeded = false;
    return tool_run(&command, messages, &succeeded, error) &&
           (succeeded || build_errors_explain_link(messages, error));
}

static bool save(const ProgramBuild *build, CacheEntry *entry, Error *error) {
    Text version = {0};
    Words inputs = {0};
    list_inputs(build, &inputs);
    bool saved = toolchain_version(&build->toolchain, &version, error) &&
                 cache_write(entry->folder, COMPILER_FILE, &version, error) &&
                 cache_commit(entry, &inputs, error);
    words_free(&inputs);
    text_free(&version);
    return saved;
}

bool link_program(ProgramBuild *build, const CompiledUnit *units, size_t count, const char *name,
                  CompiledProgram *program, Text *messages, Error *error) {
    Words recipe = {0};
    begin_command(build, units, count, &recipe);
    CacheEntry entry = {.root = build->cache,
                        .key = words_hash(build->toolchain.identity, &recipe)};
    words_free(&recipe);
    bool found = cache_find(&entry);
    build->did_work |= !found;
    if (!found && !(cache_begin(&entry, error) &&
                    run_linker(build, units, count, entry.folder, name, messages, error) &&
                    save(build, &entry, error))) {
        cache_abandon(&entry);
        return false;
    }
    Text version = {0};
    cache_read(entry.folder, COMPILER_FILE, &version);
    program->compiler = text_take(&version);
    program->executable = text_format("%s/%s", entry.folder, name);
    free(entry.folder);
    return true;
}
