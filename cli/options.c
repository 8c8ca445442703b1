#include "cli/options.h"

#include "cli/commands.h"
#include "tracer/model/description.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Options options_begin(int argc, char **argv, const char *help) {
    return (Options){.argv = argv, .argc = argc, .next = 1, .help = help};
}

static const char *next_argument(const Options *options) {
    assert(options->next < options->argc);
    return options->argv[options->next];
}

static bool is_option(const char *argument) {
    return argument[0] == '-' && argument[1] != '\0';
}

bool options_more(Options *options) {
    if (options->stopped || options->next >= options->argc)
        return false;
    if (options_flag(options, "--help") || options_flag(options, "-h")) {
        fputs(options->help, stdout);
        options->stopped = true;
        options->status = STATUS_OK;
    }
    return !options->stopped;
}

bool options_flag(Options *options, const char *name) {
    if (strcmp(next_argument(options), name) != 0)
        return false;
    options->next++;
    return true;
}

bool options_value(Options *options, const char *name, const char **value) {
    const char *argument = next_argument(options);
    size_t length = strlen(name);
    if (strncmp(argument, name, length) != 0 ||
        (argument[length] != '\0' && argument[length] != '='))
        return false;
    options->next++;
    if (argument[length] == '=')
        *value = argument + length + 1;
    else
        *value = options->next < options->argc ? options->argv[options->next++] : "";
    if (**value == '\0')
        options_fail(options, "%s needs a value", name);
    return true;
}

bool options_number(Options *options, const char *name, uint64_t max, uint64_t *value) {
    const char *text = NULL;
    if (!options_value(options, name, &text))
        return false;
    char *end = NULL;
    errno = 0;
    uint64_t number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)text[0]) || *end != '\0')
        options_fail(options, "%s takes a whole number, not '%s'", name, text);
    else if (errno || number > max)
        options_fail(options, "%s takes at most %" PRIu64 ", not %s", name, max, text);
    else
        *value = number;
    return true;
}

bool options_count(Options *options, const char *name, uint32_t max, uint32_t *value) {
    uint64_t number = 0;
    if (!options_number(options, name, max, &number))
        return false;
    if (number == 0)
        options_fail(options, "%s takes at least 1, not 0", name);
    *value = (uint32_t)number;
    return true;
}

int choice_place(const char *choices, const char *argument) {
    for (int position = 0; *choices; position++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(argument) && strncmp(choices, argument, length) == 0)
            return position;
        choices += length + (choices[length] == '|');
    }
    return -1;
}

bool options_choice(Options *options, const char *name, const char *choices, int *index) {
    const char *text = NULL;
    if (!options_value(options, name, &text))
        return false;
    int position = choice_place(choices, text);
    if (position < 0)
        options_fail(options, "%s takes %s, not '%s'", name, choices, text);
    else
        *index = position;
    return true;
}

bool options_compiler(Options *options, CompilerChoice *compiler) {
    int choice = 0;
    if (!options_choice(options, "--compiler", "nvcc|clang", &choice))
        return false;
    *compiler = choice == 0 ? COMPILER_NVCC : COMPILER_CLANG;
    return true;
}

bool options_compiler_flag(Options *options, char **flag) {
    size_t taken = compile_take_flag(options->argv + options->next,
                                     (size_t)(options->argc - options->next), flag);
    options->next += (int)taken;
    return taken > 0;
}

bool options_block(Options *options, BlockChoices *blocks) {
    const char *text = "";
    uint64_t launch = 0;
    if (options_number(options, "--record-launch", REEL_NONE - 1, &launch)) {
        block_choices_add(blocks, (uint32_t)launch, NO_BLOCK);
    } else if (options_value(options, "--record-block", &text)) {
        if (!block_choice_parse(text, LIST_ADD(*blocks)))
            options_fail(
                options,
                "--record-block takes a whole number, or coordinates such as 1,1, not '%s'", text);
    } else if (options_value(options, "--record-cell", &text)) {
        BlockChoice cell = {0};
        if (!block_choice_parse(text, &cell) || cell.launch == REEL_NONE || cell.has_coordinates)
            options_fail(options,
                         "--record-cell takes a launch and an address, as `warpreel inspect "
                         "--cell` gives them, not '%s'",
                         text);
        block_choices_add_cell(blocks, cell.launch, cell.at[0]);
    } else {
        return false;
    }
    return true;
}

bool options_gpu(Options *options, GpuModel *model) {
    const char *choice = NULL;
    Error error;
    if (!options_value(options, "--gpu", &choice))
        return false;
    if (!options->stopped && !description_load(choice, model, &error))
        options_fail(options, "%s", error.message);
    return true;
}

bool options_operand(Options *options, const char **operand) {
    if (*operand || is_option(next_argument(options)))
        return false;
    *operand = options->argv[options->next++];
    return true;
}

bool options_rest(Options *options, char ***rest, int *rest_count) {
    if (!options_flag(options, "--"))
        return false;
    *rest = options->argv + options->next;
    *rest_count = options->argc - options->next;
    options->next = options->argc;
    return true;
}

void options_reject(Options *options) {
    const char *argument = next_argument(options);
    options_fail(options, "%s '%s'", is_option(argument) ? "unknown option" : "unexpected argument",
                 argument);
}

int options_fail(Options *options, const char *format, ...) {
    if (options->stopped)
        return options->status;
    va_list arguments;
    va_start(arguments, format);
    fputs("warpreel: ", stderr);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, ". See `warpreel %s --help`.\n", options->argv[0]);
    va_end(arguments);
    options->stopped = true;
    options->status = STATUS_UNABLE;
    return options->status;
}

int command_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("warpreel: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return STATUS_UNABLE;
}
