// A list of strings that it owns: a command line, or the names in a folder. Zero is empty.
#ifndef WARPREEL_BASE_WORDS_H
#define WARPREEL_BASE_WORDS_H

#include "tracer/base/alloc.h"

#include <stdbool.h>
#include <stdint.h>

#define NAME_LETTERS "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

typedef LIST(char *) Words;

// Each of these copies what it adds.
void words_add(Words *words, const char *word);
void words_print(Words *words, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Adds each word of `line`, which single spaces separate.
void words_split(Words *words, const char *line);
void words_append(Words *words, const Words *more);
bool words_have(const Words *words, const char *word);
uint64_t words_hash(uint64_t hash, const Words *words);
void words_free(Words *words);

#endif
