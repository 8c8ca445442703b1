#include "tracer/host/compile/source_scan.h"

#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/base/folder.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef enum { HEADER_UNKNOWN, HEADER_USERS, HEADER_C, HEADER_CXX } HeaderKind;

// These are cheap to parse, and use none of the C++ library's templates.
static const char C_HEADERS[] =
    " assert.h ctype.h errno.h float.h inttypes.h limits.h math.h stdarg.h stdbool.h stddef.h "
    "stdint.h stdio.h stdlib.h string.h time.h cassert cctype cerrno cfloat cinttypes climits "
    "cmath cstdarg cstddef cstdint cstdio cstdlib cstring ctime sys/time.h unistd.h cuda.h "
    "cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h warpreel.h warpreel_lab.h ";

static const char CXX_HEADERS[] =
    " algorithm array atomic bitset chrono complex condition_variable deque exception fstream "
    "functional future initializer_list iomanip ios iostream istream iterator limits list map "
    "memory mutex new numeric optional ostream queue random set sstream stack stdexcept string "
    "string_view thread tuple type_traits unordered_map unordered_set utility valarray variant "
    "vector ";

typedef struct {
    SourceScan *scan;
    const CompilerFlags *flags;
    StringList visited; // real paths
} SourceScanner;

static bool is_listed(const char *list, const char *name) {
    char *word = text_format(" %s ", name);
    bool is_there = !strchr(name, ' ') && strstr(list, word);
    free(word);
    return is_there;
}

static bool scan_file(SourceScanner *scanner, const char *path);

// Scans every file of the user's that the name could mean.
static HeaderKind follow(SourceScanner *scanner, const char *includer, const char *name,
                         bool is_quoted) {
    const StringList *folders = &scanner->flags->folders;
    bool is_users = false;
    for (size_t i = 0; i < folders->count + is_quoted; i++) {
        char *path =
            i < folders->count
                ? text_format("%s/%s", folders->items[i], name)
                : text_format("%.*s%s", (int)(file_base_name(includer) - includer), includer, name);
        is_users |= scan_file(scanner, path);
        free(path);
    }
    if (is_users)
        return HEADER_USERS;
    if (is_listed(CXX_HEADERS, name))
        return HEADER_CXX;
    return is_listed(C_HEADERS, name) ? HEADER_C : HEADER_UNKNOWN;
}

// directive: '#' 'include' ('<' name '>' | '"' name '"')
// Returns what follows the directive, or NULL if `hash` starts none.
static const char *scan_include(SourceScanner *scanner, const char *path, const char *hash,
                                bool *is_in_preamble) {
    const char *word = hash + 1 + strspn(hash + 1, BLANKS);
    if (!text_starts_with(word, "include"))
        return NULL;
    const char *opening = word + strlen("include");
    opening += strspn(opening, BLANKS);
    bool is_literal = *opening == '<' || *opening == '"';
    char *name = alloc_substring(opening + is_literal, strcspn(opening + is_literal, ">\"\n"));
    HeaderKind kind = is_literal ? follow(scanner, path, name, *opening == '"') : HEADER_UNKNOWN;
    SourceScan *scan = scanner->scan;
    scan->is_partial |= kind == HEADER_UNKNOWN;
    if (kind == HEADER_CXX && !strings_contain(&scan->cxx_headers, name))
        strings_add(&scan->cxx_headers, name);
    *is_in_preamble &= kind == HEADER_C || kind == HEADER_CXX;
    if (*is_in_preamble && kind == HEADER_CXX && !strings_contain(&scan->preamble, name))
        strings_add(&scan->preamble, name);
    const char *end = opening + is_literal + strlen(name);
    free(name);
    return end + (*end != '\0');
}

static const char *skip_comments(const char *next) {
    for (;;) {
        next += strspn(next, BLANKS "\r\n");
        const char *block_end = text_starts_with(next, "/*") ? strstr(next + 2, "*/") : NULL;
        size_t line = text_starts_with(next, "//") ? strcspn(next, "\r\n") : 0;
        if (block_end)
            next = block_end + 2;
        else if (line && !memchr(next, '\\', line)) // which could join the next line to it
            next += line;
        else
            return next;
    }
}

static void scan_includes(SourceScanner *scanner, const char *path, const char *text,
                          bool is_in_preamble) {
    const char *next =
        text + (text_starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    for (;;) {
        next = is_in_preamble ? skip_comments(next) : next;
        is_in_preamble &= *next == '#';
        const char *hash = strchr(next, '#');
        if (!hash)
            return;
        next = scan_include(scanner, path, hash, &is_in_preamble);
        is_in_preamble &= next != NULL;
        next = next ? next : hash + 1;
    }
}

// Returns whether there is such a file.
static bool scan_file(SourceScanner *scanner, const char *path) {
    char *real = path_is_file(path) ? realpath(path, NULL) : NULL;
    if (!real)
        return false;
    if (!strings_contain(&scanner->visited, real)) {
        bool is_main_file = scanner->visited.count == 0;
        strings_add(&scanner->visited, real);
        Text text = {0};
        Error ignored;
        bool is_read = scanner->visited.count <= LIMIT_SCANNED_FILES &&
                       file_read(path, LIMIT_SOURCE_BYTES, &text, &ignored) &&
                       strlen(text_string(&text)) == text.length;
        scanner->scan->is_partial |= !is_read;
        if (is_read) {
            text_print(&scanner->scan->text, "%s\n", text_string(&text));
            scan_includes(scanner, path, text_string(&text), is_main_file);
        }
        text_free(&text);
    }
    free(real);
    return true;
}

SourceScan source_scan(const char *source, const CompilerFlags *flags) {
    SourceScan scan = {.is_partial = flags->may_force_includes};
    for (size_t i = 0; i < flags->preprocessor.count; i++)
        if (text_starts_with(flags->preprocessor.items[i], "-D"))
            text_print(&scan.text, "%s\n", flags->preprocessor.items[i] + strlen("-D"));
    SourceScanner scanner = {.scan = &scan, .flags = flags};
    scan.is_partial |= !scan_file(&scanner, source);
    strings_free(&scanner.visited);
    return scan;
}

static const char *find_prefix(const char *text, const char *from, const char *prefix) {
    while ((from = strstr(from, prefix)) && from > text && strchr(NAME_LETTERS, from[-1]))
        from++;
    return from;
}

const char *source_find_name(const char *text, const char *from, const char *name) {
    while ((from = find_prefix(text, from, name)) && strspn(from + strlen(name), NAME_LETTERS) > 0)
        from++;
    return from;
}

// Token pasting can make any name.
bool source_may_use_any(const SourceScan *scan) {
    return scan->is_partial || strstr(text_string(&scan->text), "##");
}

bool source_may_use_prefix(const SourceScan *scan, const char *prefix) {
    const char *text = text_string(&scan->text);
    return find_prefix(text, text, prefix) || source_may_use_any(scan);
}

bool source_may_use(const SourceScan *scan, const char *name) {
    const char *text = text_string(&scan->text);
    return source_find_name(text, text, name) || source_may_use_any(scan);
}

void source_scan_free(SourceScan *scan) {
    text_free(&scan->text);
    strings_free(&scan->cxx_headers);
    strings_free(&scan->preamble);
}
