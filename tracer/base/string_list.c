#include "tracer/base/string_list.h"

#include "tracer/base/map.h"
#include "tracer/base/text.h"

#include <stdlib.h>
#include <string.h>

void strings_add(StringList *list, const char *string) {
    *LIST_ADD(*list) = alloc_string(string);
}

void strings_print(StringList *list, const char *format, ...) {
    Text string = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&string, format, arguments);
    va_end(arguments);
    *LIST_ADD(*list) = text_take(&string);
}

void strings_split(StringList *list, const char *line) {
    while (*line) {
        size_t length = strcspn(line, " ");
        *LIST_ADD(*list) = alloc_substring(line, length);
        line += length + (line[length] == ' ');
    }
}

void strings_append(StringList *list, const StringList *more) {
    for (size_t i = 0; i < more->count; i++)
        strings_add(list, more->items[i]);
}

bool strings_contain(const StringList *list, const char *string) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], string) == 0)
            return true;
    return false;
}

uint64_t strings_hash(uint64_t hash, const StringList *list) {
    for (size_t i = 0; i < list->count; i++)
        hash = hash_bytes(hash, list->items[i], strlen(list->items[i]) + 1);
    return hash_word(hash, list->count);
}

void strings_free(StringList *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (StringList){0};
}
