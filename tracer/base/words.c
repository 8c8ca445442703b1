#include "tracer/base/words.h"

#include "tracer/base/map.h"
#include "tracer/base/text.h"

#include <stdlib.h>
#include <string.h>

void words_add(Words *words, const char *word) {
    *LIST_ADD(*words) = alloc_string(word);
}

void words_print(Words *words, const char *format, ...) {
    Text word = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&word, format, arguments);
    va_end(arguments);
    *LIST_ADD(*words) = text_take(&word);
}

void words_split(Words *words, const char *line) {
    while (*line) {
        size_t length = strcspn(line, " ");
        *LIST_ADD(*words) = alloc_substring(line, length);
        line += length + (line[length] == ' ');
    }
}

void words_append(Words *words, const Words *more) {
    for (size_t i = 0; i < more->count; i++)
        words_add(words, more->items[i]);
}

bool words_have(const Words *words, const char *word) {
    for (size_t i = 0; i < words->count; i++)
        if (strcmp(words->items[i], word) == 0)
            return true;
    return false;
}

uint64_t words_hash(uint64_t hash, const Words *words) {
    for (size_t i = 0; i < words->count; i++)
        hash = hash_bytes(hash, words->items[i], strlen(words->items[i]) + 1);
    return hash_word(hash, words->count);
}

void words_free(Words *words) {
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (Words){0};
}
