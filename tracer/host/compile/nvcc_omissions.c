#include "tracer/host/compile/nvcc_omissions.h"

#include "tracer/host/compile/toolchain.h"

#include <stdlib.h>
#include <string.h>

#define WITHOUT_SPECIAL_FUNCTIONS "-D_GLIBCXX_BITS_SPECFUN_H -DWARPREEL_WITHOUT_SPECIAL_FUNCTIONS"
#define WITHOUT_FUNCTIONAL "-DWARPREEL_WITHOUT_FUNCTIONAL"

// Headers that do not need <functional>, and names in `std` that each declares by itself. The first
// row is what the toolkit always includes.
static const struct {
    const char *header, *names;
} SELF_CONTAINED[] = {
    {NULL, " abs calloc ceil cos exit exp fabs floor fprintf free log malloc memcpy memset pow "
           "printf rand sin size_t sqrt srand "},
    {"chrono", " chrono micro milli nano "},
    {"iomanip", " setfill setprecision setw "},
    {"iostream", " boolalpha cerr cin cout dec endl fixed flush hex left max min ostream right "
                 "scientific stoi string to_string "},
    {"limits", " numeric_limits "},
    {"string", " max min stoi string to_string "},
    {"vector", " max min vector "},
};

static bool may_use_special_functions(const SourceScan *scan) {
    static const char *const prefixes[] = {"assoc_l",  "beta",         "comp_ellint", "cyl_",
                                           "ellint",   "expint",       "hermite",     "laguerre",
                                           "legendre", "riemann_zeta", "sph_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (source_may_use_prefix(scan, prefixes[i]))
            return true;
    return false;
}

// `use` is the text after a `std`.
static bool is_self_contained_use(const SourceScan *scan, const char *use) {
    if (!text_starts_with(use, "::"))
        return false;
    use += strlen("::");
    char *word = text_format(" %.*s ", (int)strspn(use, NAME_LETTERS), use);
    bool is_declared = false;
    for (size_t i = 0; !is_declared && i < COUNT_OF(SELF_CONTAINED); i++) {
        const char *header = SELF_CONTAINED[i].header;
        is_declared = strstr(SELF_CONTAINED[i].names, word) &&
                      (!header || strings_contain(&scan->cxx_headers, header));
    }
    free(word);
    return is_declared;
}

static bool may_use_functional(const SourceScan *scan) {
    size_t known_headers = 0;
    for (size_t i = 1; i < COUNT_OF(SELF_CONTAINED); i++)
        known_headers += strings_contain(&scan->cxx_headers, SELF_CONTAINED[i].header);
    const char *text = text_string(&scan->text);
    // An iterator lets a call such as sort(first, last) find an algorithm without naming `std`.
    if (source_may_use_any(scan) || known_headers < scan->cxx_headers.count ||
        (known_headers > 0 && strstr(text, "begin")))
        return true;
    for (const char *use = text; (use = source_find_name(text, use, "std")); use++)
        if (!is_self_contained_use(scan, use + strlen("std")))
            return true;
    return false;
}

void nvcc_omissions_list(const SourceScan *scan, StringList *flags) {
    if (source_may_use_prefix(scan, "_GLIBCXX") || source_may_use_prefix(scan, "__gnu_") ||
        source_may_use_prefix(scan, "__cpp_lib"))
        return;
    if (!may_use_functional(scan))
        strings_split(flags, "-D_GLIBCXX_BITS_SPECFUN_H -D_GLIBCXX_FUNCTIONAL " WITHOUT_FUNCTIONAL);
    else if (!may_use_special_functions(scan))
        strings_split(flags, WITHOUT_SPECIAL_FUNCTIONS);
}

static void add_missing_names(const char *messages, StringList *names) {
    static const char *const phrases[] = {"error: identifier \"", "\"std\" has no member \""};
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        for (const char *name = messages; (name = strstr(name, phrases[i]));) {
            name += strlen(phrases[i]);
            size_t length = strspn(name, NAME_LETTERS);
            if (length > 0)
                strings_print(names, "%.*s", (int)length, name);
        }
    }
}

static size_t count_name(const Text *code, const char *name) {
    const char *text = text_string(code);
    size_t count = 0;
    for (const char *found = text; (found = source_find_name(text, found, name)); found++)
        count++;
    return count;
}

// Preprocessing takes a small part of the time of a second compile.
static bool is_any_in_omitted_code(const CompileJob *job, const StringList *names) {
    StringList command = {0};
    job->toolchain->backend->begin_command(job, &command);
    strings_split(&command, WITHOUT_SPECIAL_FUNCTIONS " -E -w");
    strings_add(&command, job->source);
    Text whole = {0};
    Error ignored; // the compile's own errors then stand
    bool succeeded = false, is_omitted = false;
    tool_run(&command, &whole, &succeeded, &ignored);
    for (size_t i = 0; succeeded && !is_omitted && i < names->count; i++)
        is_omitted =
            count_name(&whole, names->items[i]) > count_name(&job->preprocessed, names->items[i]);
    text_free(&whole);
    return is_omitted;
}

// Once there is PTX, the error is the host compiler's, and may be in code that nvcc generated.
bool nvcc_omissions_may_have_failed(const CompileJob *job, const StringList *flags) {
    const char *messages = text_string(&job->messages);
    if (!strings_contain(flags, WITHOUT_FUNCTIONAL))
        return false;
    if (job->ptx.length)
        return source_find_name(messages, messages, "std") != NULL;
    StringList names = {0};
    add_missing_names(messages, &names);
    bool may_have = names.count > 0 && is_any_in_omitted_code(job, &names);
    strings_free(&names);
    return may_have;
}
