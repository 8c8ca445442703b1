// A command line under construction. Zero is the empty command.
#ifndef WARPREEL_COMPILE_COMMAND_H
#define WARPREEL_COMPILE_COMMAND_H

#include "tracer/base/alloc.h"
#include "tracer/platform/process.h"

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

// Both free the words. Messages are asked for in English, since we read them too.
bool words_start(Words *command, Process *process, Error *error);
// Adds what the program printed to `messages`.
bool words_run(Words *command, Text *messages, bool *succeeded, Error *error);
// Waits for a started command, likewise. `messages` may be NULL. True if it succeeded.
bool words_finish(Process *process, Text *messages);

#endif
