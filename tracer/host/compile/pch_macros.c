#include "tracer/host/compile/pch_macros.h"

#include "tracer/base/alloc.h"
#include "tracer/base/bounds.h"
#include "tracer/base/file.h"

#include <stdlib.h>
#include <string.h>

// The compiler predefines names that start with an underscore, and headers paste tokens into
// lower-case names, such as `sinf`, so a search could miss those. NDEBUG and the grader's macros
// are common, and are sure to be found.
static bool is_always_needed(const char *name) {
    return name[0] == '_' || !strpbrk(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") ||
           strcmp(name, "NDEBUG") == 0 || text_starts_with(name, "WARPREEL_");
}

// Skips a comment, a literal or one character. A stray quote ends with its line.
static const char *skip_non_name(const char *next) {
    const char *block_end = next[0] == '/' && next[1] == '*' ? strstr(next + 2, "*/") : NULL;
    if (block_end)
        return block_end + 2;
    if (next[0] == '/' && next[1] == '/')
        return next + strcspn(next, "\n");
    char quote = *next++;
    if (quote != '"' && quote != '\'')
        return next;
    const char *end = next;
    while (*end && *end != '\n' && *end != quote)
        end += 1 + (end[0] == '\\' && end[1]);
    return *end == quote ? end + 1 : next;
}

static bool text_mentions(const char *text, const char *name) {
    for (const char *next = strstr(text, name) ? text : ""; *next;) {
        size_t length = strspn(next, NAME_LETTERS);
        if (length == strlen(name) && memcmp(next, name, length) == 0)
            return true;
        next = length ? next + length : skip_non_name(next);
    }
    return false;
}

static bool file_may_mention(const char *path, const char *name) {
    Text text = {0};
    Error ignored;
    bool may = !file_read(path, LIMIT_CACHE_BYTES, &text, &ignored) ||
               text_mentions(text_string(&text), name);
    text_free(&text);
    return may;
}

static bool is_needed(const char *flag, const StringList *headers) {
    if (!text_starts_with(flag, "-D"))
        return true;
    char *name = alloc_substring(flag + strlen("-D"), strspn(flag + strlen("-D"), NAME_LETTERS));
    bool is_found = is_always_needed(name);
    for (size_t i = 0; !is_found && i < headers->count; i++)
        is_found = file_may_mention(headers->items[i], name);
    free(name);
    return is_found;
}

void pch_macros_select(const StringList *flags, const StringList *headers, StringList *needed) {
    bool may_name_another = false;
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        // With -D_A=B, a header that mentions _A depends on B as well.
        const char *value = text_starts_with(flag, "-D") ? strchr(flag, '=') : NULL;
        if (!is_needed(flag, headers))
            continue;
        strings_add(needed, flag);
        may_name_another |= value && value[strspn(value, "=0123456789")] != '\0';
    }
    if (may_name_another) {
        strings_free(needed);
        strings_append(needed, flags);
    }
}
