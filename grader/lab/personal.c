#include "grader/lab/personal.h"

#include "grader/lab/names.h"
#include "tracer/base/bounds.h"
#include "tracer/base/map.h"
#include "tracer/base/utf8.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

bool lab_is_personal(const Lab *lab) {
    return lab->personal.count > 0;
}

// A backslash could join the next line to the comment.
bool owner_check(const char *owner, Error *error) {
    char *normalized = name_normalize(owner);
    bool is_good =
        *normalized && strlen(owner) <= LIMIT_OWNER_BYTES && utf8_is_valid(owner, strlen(owner));
    free(normalized);
    for (const char *cursor = owner; *cursor; cursor++)
        is_good &= (unsigned char)*cursor >= ' ' && *cursor != '\\';
    return is_good ||
           error_set(error,
                     "a name must be one line of UTF-8 with letters or digits, with no backslash, "
                     "and at most %d bytes",
                     LIMIT_OWNER_BYTES);
}

char *owner_of_source(const char *source) {
    const char *start = strstr(source, OWNER_LINE);
    if (!start)
        return NULL;
    start += strlen(OWNER_LINE);
    start += strspn(start, " \t");
    size_t length = strcspn(start, "\n");
    while (length > 0 && strchr(" \t", start[length - 1]))
        length--;
    char *owner = alloc_substring(start, length);
    Error ignored;
    if (owner_check(owner, &ignored))
        return owner;
    free(owner);
    return NULL;
}

// Two addresses must agree in full. Otherwise the part before the @ stands for a login.
bool owner_is(const char *owner, const char *known) {
    const char *end = strchr(owner, '@') && strchr(known, '@') ? "" : "@";
    char *one = alloc_substring(owner, strcspn(owner, end));
    char *other = alloc_substring(known, strcspn(known, end));
    bool is_same = names_agree_without_accents(one, other);
    free(other);
    free(one);
    return is_same;
}

static uint64_t hash_words(uint64_t hash, const char *text, size_t length) {
    char *part = alloc_substring(text, length);
    StringList words = name_words(part);
    for (size_t i = 0; i < words.count; i++)
        hash = hash_bytes(hash, words.items[i], strlen(words.items[i]));
    hash = hash_word(hash, words.count);
    strings_free(&words);
    free(part);
    return hash;
}

// Where the words and an address divide counts, since owner_is takes "1 23" for the id 231, and
// "12@3" for 12. Students' files depend on this hash, so it must never change.
uint64_t owner_choice(const char *owner, const char *subject, uint64_t count) {
    assert(count > 0);
    owner = owner ? owner : "";
    size_t login = strcspn(owner, "@");
    uint64_t hash = hash_words(hash_words(0, owner, login), owner + login, strlen(owner + login));
    return hash_bytes(hash, subject, strlen(subject)) % count;
}

int64_t owner_number(const char *owner, const NumberRange *range) {
    uint64_t others = (uint64_t)((range->high - range->low) / range->step);
    int64_t steps = owner ? 1 + (int64_t)owner_choice(owner, range->name, others) : 0;
    return range->low + steps * range->step;
}
