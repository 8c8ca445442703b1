#include "grader/lab/personal.h"

#include "grader/lab/names.h"
#include "tracer/base/bounds.h"
#include "tracer/base/map.h"
#include "tracer/base/utf8.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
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

// Where the source has "NAME = 12" or "#define NAME 12", that decides, since a small number may
// well be elsewhere by chance. If the name was changed, the number may be anywhere.
static bool has_number(const char *source, const char *name, int64_t number) {
    bool is_named = false, is_anywhere = false, follows_name = false;
    for (const char *word = source; *word;) {
        size_t length = strspn(word, NAME_LETTERS);
        if (isdigit((unsigned char)*word)) {
            bool is_equal = strtoll(word, NULL, 0) == number;
            if (is_equal && follows_name)
                return true;
            is_anywhere |= is_equal;
            is_named |= follows_name;
        }
        follows_name = length == strlen(name) && strncmp(word, name, length) == 0;
        word += length ? length : 1;
        word += strspn(word, " \t=");
    }
    return is_anywhere && !is_named;
}

Phrase owner_missing_numbers(const Lab *lab, const char *owner, const char *source) {
    Phrase missing = {0};
    for (size_t i = 0; i < lab->personal.count; i++) {
        const NumberRange *range = &lab->personal.items[i];
        int64_t number = owner_number(owner, range);
        if (!has_number(source, range->name, number))
            missing = phrase("%s%s%s = %" PRId64, missing.text, *missing.text ? ", " : "",
                             range->name, number);
    }
    return missing;
}
