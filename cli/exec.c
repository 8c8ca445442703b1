// warpreel exec: runs a project's own build with the stand-in toolkit. And that toolkit's nvcc.
#include "cli/commands.h"
#include "cli/options.h"
#include "tracer/base/bounds.h"
#include "tracer/host/project/makefile.h"
#include "tracer/host/project/stand_in.h"
#include "tracer/model/description.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char HELP[] =
    "usage: warpreel exec [OPTION...] COMMAND...\n"
    "\n"
    "Runs a build, such as make or cmake, with a stand-in nvcc first on PATH and CUDA_HOME naming\n"
    "a stand-in toolkit. `warpreel run` traces the programs that it builds. Started by itself, "
    "such\n"
    "a program also runs under warpreel, with the options of `run` in $WARPREEL_OPTIONS.\n"
    "\n"
    "  --compiler nvcc|clang  the real compiler; the default is nvcc if it is installed, else "
    "clang\n"
    "  --gpu small|h100|t4|rtx4060-laptop\n"
    "                         the GPU to compile for, where the build names several architectures\n"
    "  --engine cpu|gpu       gpu gives clang's kernels their own maths functions, for a real GPU\n"
    "  --jobs N, --sample BLOCKS\n"
    "                         as for `run`, for the programs that the COMMAND starts\n"
    "\n"
    "The exit status is the COMMAND's.\n"
    "\n"
    "example:\n"
    "  warpreel exec make\n"
    "  warpreel run ./scan -o scan.reel\n";

// Returns only if the command cannot be started.
static int execute(const Toolkit *toolkit, char **words, int count) {
    StringList command = {0}, notes = {0};
    for (int i = 0; i < count; i++)
        strings_add(&command, words[i]);
    makefile_redirect(&command, toolkit->folder, &notes);
    for (size_t i = 0; i < notes.count; i++)
        fprintf(stderr, "warpreel: %s.\n", notes.items[i]);
    *LIST_ADD(command) = NULL;
    toolkit_enter(toolkit);
    execvp(words[0], command.items);
    int status = command_fail("cannot run %s: %s", words[0], strerror(errno));
    strings_free(&command);
    strings_free(&notes);
    return status;
}

// Takes a count that `run` takes, and adds it to the options of programs that start by themselves.
static bool pass_on_count(Options *options, const char *name, uint32_t max) {
    uint32_t count = 0;
    if (!options_count(options, name, max, &count))
        return false;
    const char *earlier = getenv(RUN_OPTIONS_VARIABLE);
    char *words = text_format("%s %s=%u", earlier ? earlier : "", name, count);
    setenv(RUN_OPTIONS_VARIABLE, words, true);
    free(words);
    return true;
}

int command_exec(int argc, char **argv) {
    CompileRequest request = {0};
    GpuModel gpu = *description_default();
    int engine = 0;
    Options options = options_begin(argc, argv, HELP);
    while (options_more(&options) && argv[options.next][0] == '-' && !options_flag(&options, "--"))
        if (!options_compiler(&options, &request.compiler) && !options_gpu(&options, &gpu) &&
            !options_choice(&options, "--engine", "cpu|gpu", &engine) &&
            !pass_on_count(&options, "--jobs", LIMIT_JOBS) &&
            !pass_on_count(&options, "--sample", LIMIT_SAMPLE_BLOCKS))
            options_reject(&options);
    if (options.next == argc)
        options_fail(&options, "name the command that builds, such as make");
    if (options.stopped)
        return options.status;
    request.capability = gpu.compute_capability;
    request.own_maths = engine == 1;
    Toolkit toolkit;
    Error error;
    int status = toolkit_open(&request, &toolkit, &error)
                     ? execute(&toolkit, argv + options.next, argc - options.next)
                     : command_fail("%s", error.message);
    toolkit_free(&toolkit);
    return status;
}

int command_nvcc(int argc, char **argv) {
    int first = 1 + TOOLKIT_WORDS;
    if (argc < first)
        return command_fail("%s is only for the nvcc of `warpreel exec`.", argv[0]);
    Toolkit toolkit;
    Error error;
    bool is_done = toolkit_reopen(argv + 1, &toolkit, &error) &&
                   stand_in_nvcc(&toolkit, argv + first, (size_t)(argc - first), &error);
    toolkit_free(&toolkit);
    if (!is_done)
        command_fail("%s", error.message);
    return is_done ? STATUS_OK : STATUS_FAILED;
}
