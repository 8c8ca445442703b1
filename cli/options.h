// Parses a command's arguments. Each options_ function consumes the next one if it matches:
//
//     Options options = options_begin(argc, argv, HELP);
//     while (options_more(&options)) {
//         if (options_flag(&options, "--json"))
//             json = true;
//         else if (!options_value(&options, "-o", &output) && !options_operand(&options, &path))
//             options_reject(&options);
//     }
//     if (options.stopped)
//         return options.status;
//
// A value follows its option as the next argument or after "=". Parsing stops after --help, or
// after the first mistake, which is reported at once.
#ifndef WARPREEL_CLI_OPTIONS_H
#define WARPREEL_CLI_OPTIONS_H

#include "tracer/host/compile/compile.h"
#include "tracer/model/gpu_model.h"
#include "tracer/reel/block_choice.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char **argv;
    int argc;
    int next; // the first argument not yet consumed
    const char *help;
    bool stopped;
    int status; // for the command to return, once stopped
} Options;

Options options_begin(int argc, char **argv, const char *help);
// Whether any argument is left. Handles --help and -h.
bool options_more(Options *options);

bool options_flag(Options *options, const char *name);
bool options_value(Options *options, const char *name, const char **value);
// A whole number from 0 to `max`.
bool options_number(Options *options, const char *name, uint64_t max, uint64_t *value);
// The same from 1.
bool options_count(Options *options, const char *name, uint32_t max, uint32_t *value);
// One of `choices`, which is written "cpu|gpu"; `index` is its position there, from 0.
bool options_choice(Options *options, const char *name, const char *choices, int *index);
bool options_compiler(Options *options, CompilerChoice *compiler);
// A flag for the compiler, as one word, which the caller frees.
bool options_compiler_flag(Options *options, char **flag);
// --record-block, --record-launch or --record-cell. Adds to `blocks`.
bool options_block(Options *options, BlockChoices *blocks);
// --gpu. Loads the description into `model`.
bool options_gpu(Options *options, GpuModel *model);
// An argument that is not an option, if `*operand` is still NULL.
bool options_operand(Options *options, const char **operand);
// "--" and all the arguments after it.
bool options_rest(Options *options, char ***rest, int *rest_count);

// Stops, and reports the next argument as unknown.
void options_reject(Options *options);
// Stops with a usage message, unless already stopped. Returns the status.
int options_fail(Options *options, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The place of a word among `choices`, as options_choice counts it, or -1.
int choice_place(const char *choices, const char *argument);

// Prints "warpreel: ..." on standard error and returns STATUS_UNABLE.
int command_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
