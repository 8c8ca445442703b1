#include "grader/lab/names.h"

#include "tracer/base/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

// Letters, marks and numbers. Unicode's categories are named L, M and N, with a second letter.
static bool is_in_word(uint32_t letter) {
    return strchr("LMN", *utf8proc_category_string((utf8proc_int32_t)letter)) != NULL;
}

StringList name_words(const char *text) {
    char *valid = utf8_repair(text, strlen(text));
    char *folded = alloc_or_exit(utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)valid));
    StringList words = {0};
    Text word = {0};
    for (const char *cursor = folded; *cursor;) {
        const char *start = cursor;
        bool is_letter = is_in_word(utf8_next(&cursor));
        if (is_letter)
            text_add(&word, start, (size_t)(cursor - start));
        if (word.length && (!is_letter || !*cursor))
            *LIST_ADD(words) = text_take(&word);
    }
    free(folded);
    free(valid);
    return words;
}

char *name_normalize(const char *text) {
    StringList words = name_words(text);
    Text joined = {0};
    for (size_t i = 0; i < words.count; i++)
        text_print(&joined, "%s", words.items[i]);
    strings_free(&words);
    return text_take(&joined);
}

bool name_is_within(const char *name, const char *text) {
    StringList words = name_words(name);
    char *whole = name_normalize(text);
    bool is_within = words.count > 0;
    for (size_t i = 0; is_within && i < words.count; i++)
        is_within = strstr(whole, words.items[i]) != NULL;
    free(whole);
    strings_free(&words);
    return is_within;
}

// Whether `text` is the words joined, starting from any one of them and wrapping around.
static bool is_rotation(const char *name, const char *text) {
    StringList words = name_words(name);
    char *whole = name_normalize(text);
    bool is_same = false;
    for (size_t first = 0; !is_same && first < words.count; first++) {
        const char *rest = whole;
        for (size_t i = 0; rest && i < words.count; i++) {
            const char *word = words.items[(first + i) % words.count];
            rest = text_starts_with(rest, word) ? rest + strlen(word) : NULL;
        }
        is_same = rest && !*rest;
    }
    free(whole);
    strings_free(&words);
    return is_same;
}

bool names_agree(const char *one, const char *other) {
    return is_rotation(one, other) || is_rotation(other, one);
}

static char *strip_accents(const char *text) {
    char *valid = utf8_repair(text, strlen(text));
    utf8proc_uint8_t *plain = NULL;
    utf8proc_map((const utf8proc_uint8_t *)valid, 0, &plain,
                 UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK);
    free(valid);
    return alloc_or_exit(plain);
}

bool names_agree_without_accents(const char *one, const char *other) {
    char *first = strip_accents(one), *second = strip_accents(other);
    bool is_same = names_agree(first, second);
    free(second);
    free(first);
    return is_same;
}

char *name_filter(const char *text, const char *kept) {
    Text filtered = {0};
    for (; *text; text++)
        if (strchr(kept, *text))
            text_add(&filtered, text, 1);
    return text_take(&filtered);
}
