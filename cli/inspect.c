// warpreel inspect: what a thread did, where a condition holds, or how a cell got its value.
#include "cli/inspect.h"

#include "cli/commands.h"

#include <math.h>
#include <stdlib.h>

static const char HELP[] =
    "usage: warpreel inspect REEL|FILE.cu|PROGRAM [--launch N] QUESTION [--json]\n\n"
    "Answers in text what the viewer's debugger shows. A .cu file is traced first, with the\n"
    "compiler's flags, --compiler, --jobs, --sample and -- ARGUMENTS as for `run`.\n\n"
    "  --block B --thread T   each line that the thread ran, with its variables and accesses.\n"
    "                         B and T are numbers, or coordinates such as 5,3\n"
    "  --where CONDITION      the first thread and line at which it holds, and the variables\n"
    "                         there. --block and --thread narrow the search\n"
    "  --cell NAME            who wrote out[33], C[35][21] or w[0].head, from what, and so on\n"
    "                         back to the host. With --launch, as that launch left it; with\n"
    "                         --block, in that block's shared memory\n"
    "  --all                  with --cell, every step and not only the nearest 12\n"
    "  --launch N             counting from 0. By default a thread is in the first that was\n"
    "                         recorded, and a search goes through all\n"
    "  --json                 print JSON\n\n"
    "The exit status is 0 for an answer, 1 if a condition never holds, and 2 for a mistake.\n\n"
    "example:\n"
    "  warpreel inspect matmul.cu --block 1,2 --thread 5,3\n"
    "  warpreel inspect matmul.cu --where 'row == 35 && k == 6'\n"
    "  warpreel inspect matmul.cu --cell 'C[35][21]'\n";

json_t *inspect_json_number(uint64_t bits, uint32_t size, ValueKind kind) {
    Phrase text = format_cell_value(bits, size, kind, ALL_DIGITS);
    if (kind == VALUE_FLOAT)
        return isfinite(value_number(bits, size, kind)) ? json_real(strtod(text.text, NULL))
                                                        : json_string(text.text);
    return kind == VALUE_UNSIGNED && bits > INT64_MAX ? json_string(text.text)
                                                      : json_integer(strtoll(text.text, NULL, 10));
}

void inspect_print_json(json_t *value) {
    json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

int command_inspect(int argc, char **argv) {
    InspectRequest request = {.source.is_quiet = true, .launch = REEL_NONE};
    TraceSource *source = &request.source;
    uint64_t launch = 0;
    Options options = options_begin(argc, argv, HELP);
    while (options_more(&options)) {
        if (options_flag(&options, "--json"))
            request.json = true;
        else if (options_flag(&options, "--all"))
            request.all = true;
        else if (options_number(&options, "--launch", REEL_NONE - 1, &launch))
            request.launch = (uint32_t)launch;
        else if (!options_value(&options, "--block", &request.block) &&
                 !options_value(&options, "--thread", &request.thread) &&
                 !options_value(&options, "--cell", &request.cell) &&
                 !options_value(&options, "--where", &request.condition) &&
                 !trace_source_take_option(&options, &source->run, &source->arguments) &&
                 !options_operand(&options, &source->path))
            options_reject(&options);
    }
    if (!source->path)
        options_fail(&options, "which reel? Name one, or a .cu file");
    else if (!trace_source_is_program(source->path) &&
             source->run.count + source->arguments.count > 0)
        options_fail(&options, "'%s' is for tracing a .cu file, and a reel is traced already",
                     source->run.count ? source->run.items[0] : "--");
    if (!request.thread && !request.condition && !request.cell)
        options_fail(&options, "what about it? Give --thread, --where or --cell");
    if (request.cell && (request.thread || request.condition))
        options_fail(&options,
                     "--cell finds its own thread, so it takes neither --thread nor --where");
    if (request.all && !request.cell)
        options_fail(&options, "--all is for the steps of a trail, so it needs --cell");
    int status = options.stopped ? options.status
                 : request.cell  ? inspect_cell(&request)
                                 : inspect_thread(&request);
    if (source->reel && reel_is_sampled(source->reel))
        fputs("warpreel: --sample skipped blocks in this run, so values may differ from a full "
              "run's.\n",
              stderr);
    trace_source_close(source);
    return status;
}
