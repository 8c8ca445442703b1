#include "tracer/host/compile/dependencies.h"

#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/base/folder.h"
#include "tracer/base/map.h"
#include "tracer/base/paths.h"
#include "tracer/host/compile/cache_root.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define TARGET "unit"

void dependencies_add_flags(const char *folder, const char *name, StringList *command) {
    strings_split(command, "-MD -MT " TARGET " -MF");
    strings_print(command, "%s/%s", folder, name);
}

// Returns whether `word` was new to the set.
static bool set_add(Map *set, const char *word) {
    return (*map_insert(set, hash_bytes(0, word, strlen(word))))++ == 0;
}

static void add_once(StringList *words, const char *word) {
    if (!strings_contain(words, word))
        strings_add(words, word);
}

// Takes one path from a rule for make, where `\ `, `\#` and `$$` are escapes.
static const char *take_path(const char *next, Text *path) {
    for (; *next && !isspace((unsigned char)*next); next++) {
        if (next[0] == '\\' && next[1] == '\n')
            return next + 2;
        if ((next[0] == '\\' && (next[1] == ' ' || next[1] == '#')) ||
            (next[0] == '$' && next[1] == '$'))
            next++;
        text_add(path, next, 1);
    }
    return next + (*next != '\0');
}

void dependencies_parse(const char *depfiles, const char *cache, CacheInputs *inputs) {
    for (const char *next = depfiles; *next;) {
        Text path = {0};
        next = take_path(next, &path);
        const char *name = text_string(&path);
        bool is_target = text_ends_with(name, ":") || strcmp(name, TARGET) == 0;
        if (*name && !is_target && !cache_root_holds(cache, name) && strcmp(name, "/dev/null") != 0)
            add_once(&inputs->read, name);
        text_free(&path);
    }
}

typedef struct {
    StringList folders;  // where an #include may look
    StringList prefixes; // the include path, as it is written and with links resolved
    StringList names;    // what an #include or __has_include may have asked for
    Map seen_names;
} IncludeLookups;

static void add_name(IncludeLookups *lookups, const char *name) {
    if (set_add(&lookups->seen_names, name))
        strings_add(&lookups->names, name);
}

// A header in quotes is looked for beside the file that includes it.
static void add_folder_of(IncludeLookups *lookups, const char *path) {
    const char *name = file_base_name(path);
    char *folder =
        name == path ? alloc_string(".") : alloc_substring(path, (size_t)(name - path - 1));
    add_once(&lookups->folders, folder);
    free(folder);
}

// A library's header was named from a folder of the include path. Any tail of a user's path may be
// what the #include said.
static void add_names_of(IncludeLookups *lookups, const char *path, bool is_library) {
    bool is_named = false;
    for (size_t i = 0; is_library && i < lookups->prefixes.count; i++) {
        size_t length = strlen(lookups->prefixes.items[i]);
        if (text_starts_with(path, lookups->prefixes.items[i]) && path[length] == '/') {
            add_name(lookups, path + length + 1);
            is_named = true;
        }
    }
    for (const char *tail = path; !is_named && *(tail += strspn(tail, "/"));
         tail += strcspn(tail, "/"))
        add_name(lookups, tail);
}

// test: '__has_include' '_next'? '(' ('<' name '>' | '"' name '"')
// Returns false if an operand is a macro, whose value only the preprocessor knows.
static bool add_tested_names(IncludeLookups *lookups, const char *text) {
    bool are_all_known = true;
    for (const char *next = text; (next = strstr(next, "__has_include"));) {
        next += strspn(next, NAME_LETTERS);
        next += strspn(next, " \t\\\r\n");
        if (*next != '(')
            continue;
        next += 1 + strspn(next + 1, " \t\\\r\n");
        if (*next != '<' && *next != '"') {
            are_all_known = false;
            continue;
        }
        char *name = alloc_substring(next + 1, strcspn(next + 1, ">\"\n"));
        add_name(lookups, name);
        free(name);
    }
    return are_all_known;
}

// These bring in the clock, or a file that no depfile lists.
static bool has_untracked_input(const char *text) {
    static const char *const words[] = {"__DATE__", "__TIME__", "__TIMESTAMP__",
                                        ".incbin",  ".include", "__has_embed"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        for (const char *next = text; (next = strstr(next, words[i]));) {
            next += strlen(words[i]);
            if (strspn(next, NAME_LETTERS) == 0)
                return true;
        }
    return false;
}

// Returns whether all that the text depends on can be tracked.
static bool scan_text(IncludeLookups *lookups, const char *text, bool is_library) {
    bool are_tests_known = add_tested_names(lookups, text);
    return is_library || (are_tests_known && !has_untracked_input(text));
}

static bool scan_file(IncludeLookups *lookups, const char *path) {
    bool is_library = path_is_library(path);
    add_names_of(lookups, path, is_library);
    if (!is_library)
        add_folder_of(lookups, path);
    Text text = {0};
    Error ignored; // the cache does not reuse a build whose input has gone
    if (path_is_file(path))
        file_read(path, LIMIT_CACHE_BYTES, &text, &ignored);
    bool is_trackable = scan_text(lookups, text_string(&text), is_library);
    text_free(&text);
    return is_trackable;
}

typedef struct {
    Map listed;  // paths that are among the inputs already
    Map folders; // from a path to 1 if it is a folder, and 0 if not
    StringList *probed;
} ProbeList;

static bool is_folder(ProbeList *list, const char *path) {
    uint64_t key = hash_bytes(0, path, strlen(path));
    const uint64_t *known = map_find(&list->folders, key);
    return known ? *known : (*map_insert(&list->folders, key) = path_is_folder(path));
}

// One missing folder stands for every path below it, which keeps the list short.
static void add_probe(ProbeList *list, const char *folder, const char *name) {
    char *path = name[0] == '/' ? alloc_string(name) : text_format("%s/%s", folder, name);
    char *slash = strchr(path + (name[0] == '/' ? 1 : strlen(folder)), '/');
    for (; slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (*path && !is_folder(list, path))
            break;
        *slash = '/';
    }
    if (set_add(&list->listed, path))
        strings_add(list->probed, path);
    free(path);
}

static void add_probes(const IncludeLookups *lookups, CacheInputs *inputs) {
    ProbeList list = {.probed = &inputs->probed};
    for (size_t i = 0; i < inputs->read.count; i++)
        set_add(&list.listed, inputs->read.items[i]);
    for (size_t i = 0; i < lookups->folders.count; i++)
        for (size_t j = 0; j < lookups->names.count; j++)
            add_probe(&list, lookups->folders.items[i], lookups->names.items[j]);
    map_free(&list.listed);
    map_free(&list.folders);
}

void dependencies_add_probes(const StringList *search, const StringList *flags,
                             CacheInputs *inputs) {
    IncludeLookups lookups = {0};
    for (size_t i = 0; i < search->count; i++) {
        char *real = realpath(search->items[i], NULL);
        add_once(&lookups.folders, search->items[i]);
        add_once(&lookups.prefixes, search->items[i]);
        if (real)
            add_once(&lookups.prefixes, real);
        free(real);
    }
    for (size_t i = 0; i < flags->count; i++)
        inputs->is_volatile |= !scan_text(&lookups, flags->items[i], false);
    for (size_t i = 0; i < inputs->read.count; i++)
        inputs->is_volatile |= !scan_file(&lookups, inputs->read.items[i]);
    add_probes(&lookups, inputs);
    strings_free(&lookups.folders);
    strings_free(&lookups.prefixes);
    strings_free(&lookups.names);
    map_free(&lookups.seen_names);
}
