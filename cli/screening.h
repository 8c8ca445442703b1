// What `view` and `export` have in common: the reels or programs to show, and how.
#ifndef WARPREEL_CLI_SCREENING_H
#define WARPREEL_CLI_SCREENING_H

#include "cli/footage.h"
#include "cli/options.h"
#include "viz/viewer.h"

#define SCREENING_HELP                                                                             \
    "Where to start (all count from 0):\n"                                                         \
    "  --view NAME       dataflow (the default), lanes, memory, grid or timeline\n"                \
    "  --launch N, --block N, --step N, --round N, --warp N\n"                                     \
    "  --finding N       at a mistake, with both of its accesses marked\n"                         \
    "  --worst           at the access that is furthest over its ideal\n"                          \
    "  --cell NAME       with all that flowed into a cell lit up, as --cell 'out[33]'\n"           \
    "  --thread N        following one thread\n\n"                                                 \
    "How it looks:\n"                                                                              \
    "  --size WxH        in pixels\n"                                                              \
    "  --theme NAME      light or dark\n"                                                          \
    "  --text PERCENT    size of text, from 70 to 160\n"                                           \
    "  --speed PERCENT   of play, from 25 to 800\n"                                                \
    "  --quiz            hide each step's result until the next is asked for\n"                    \
    "  --no-source       give the whole width to the picture\n"                                    \
    "  --ptx             show the PTX of the current line\n"                                       \
    "  --metric NAME     colour the grid by utilization, divergence or waste\n"                    \
    "  --processors N    time a comparison on so many; 4 by default\n\n"                           \
    "A .cu file is traced first, with empty standard input. It takes the compiler's flags,\n"      \
    "--compiler, --engine, --devices, --timeout, --no-checks and -- ARGUMENTS as `run` does.\n"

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
