// What `view` and `export` have in common: the reels or programs to show, and how.
#ifndef WARPREEL_CLI_VIEW_REQUEST_H
#define WARPREEL_CLI_VIEW_REQUEST_H

#include "cli/trace_source.h"
#include "cli/view_options.h"

// Follows the help of the view options.
#define VIEW_REQUEST_HELP                                                                          \
    "\n"                                                                                           \
    "A .cu file is traced first, with empty standard input. It takes the compiler's flags,\n"      \
    "--compiler, --engine, --gpu, --devices, --timeout, --jobs, --sample, --no-checks,\n"          \
    "--keep-going and -- ARGUMENTS as `run` does.\n"

typedef struct {
    ViewOptions view_options;
    TraceSource sides[2];
    uint32_t side_count;
    StringList run;       // options for tracing
    StringList arguments; // the program's, from "--" on
} ViewRequest;

ViewRequest view_request_new(void);
// Takes the next word, or rejects it. Call it for words that the command itself does not know.
void view_request_take(ViewRequest *request, Options *options);
// Call it after the last word. Reports a usage error if the options do not go together.
void view_request_check(const ViewRequest *request, Options *options);
// Reads or traces each side, and puts its reel and title in `view_options`.
bool view_request_open(ViewRequest *request, Error *error);
void view_request_free(ViewRequest *request);

#endif
