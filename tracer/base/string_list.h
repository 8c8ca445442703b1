// A list of strings that it owns: a command line, or the names in a folder. Zero is empty.
#ifndef WARPREEL_BASE_STRING_LIST_H
#define WARPREEL_BASE_STRING_LIST_H

#include "tracer/base/alloc.h"

#include <stdbool.h>
#include <stdint.h>

#define NAME_LETTERS "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

typedef LIST(char *) StringList;

// Each of these copies what it adds.
void strings_add(StringList *list, const char *string);
void strings_print(StringList *list, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Adds each part of `line`, which single spaces separate.
void strings_split(StringList *list, const char *line);
void strings_append(StringList *list, const StringList *more);
bool strings_contain(const StringList *list, const char *string);
uint64_t strings_hash(uint64_t hash, const StringList *list);
void strings_free(StringList *list);

#endif
