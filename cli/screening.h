// What `view` and `export` have in common: the reels or programs to show, and how.
#ifndef WARPREEL_CLI_SCREENING_H
#define WARPREEL_CLI_SCREENING_H

#include "cli/footage.h"
#include "cli/showing.h"

#define SCREENING_HELP                                                                             \
    SHOWING_HELP                                                                                   \
    "\n"                                                                                           \
    "A .cu file is traced first, with empty standard input. It takes the compiler's flags,\n"      \
    "--compiler, --engine, --devices, --timeout, --no-checks and -- ARGUMENTS as `run` "           \
    "does.\n"

typedef struct {
    Showing showing;
    Footage sides[2];
    uint32_t side_count;
    Words run;       // options for tracing
    Words arguments; // the program's, from "--" on
} Screening;

Screening screening_new(void);
// Takes the next word, which the command itself does not know, or rejects it.
void screening_take(Screening *screening, Options *options);
// Once all words are taken: stops the options if they do not go together.
void screening_check(const Screening *screening, Options *options);
// Reads or traces each side, and completes the showing.
bool screening_open(Screening *screening, Error *error);
void screening_free(Screening *screening);

#endif
