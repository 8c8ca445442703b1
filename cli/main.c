// The warpreel command: finds the subcommand and calls it.
#include "cli/commands.h"
#include "cli/options.h"
#include "tracer/base/alloc.h"
#include "tracer/base/text.h"
#include "tracer/base/version.h"
#include "tracer/host/project/toolkit.h"
#include "tracer/wire/protocol.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    int (*function)(int argc, char **argv);
    const char *summary;
} Subcommand;

static const Subcommand COMMANDS[] = {
    {"run", command_run, "compile a CUDA program, run it and record a reel"},
    {"exec", command_exec, "run a project's own make or cmake, to build programs for `run`"},
    {"report", command_report, "print a reel's mistakes and costs, line by line"},
    {"inspect", command_inspect, "print what a thread did, or how a cell got its value"},
    {"view", command_view, "replay a reel in a window"},
    {"export", command_export, "draw a view of a reel into a file"},
    {"demo", command_demo, "trace a program of the gallery and open it"},
    {"starter", command_starter, "write your own starter, in a lab where each student has one"},
    {"grade", command_grade, "grade a file against a lab, and say what to fix"},
    {"new-lab", command_new_lab, "make a working lab to edit"},
    {"check-lab", command_check_lab,
     "show that a solution earns full marks and a starter does not"},
    {"kit", command_kit, "make the students' copy, with no answers in it"},
    {"bundle", command_bundle, "make a lab's autograder for Gradescope"},
    {"class", command_class, "grade a whole class, and fill in its gradebook"},
    {"term", command_term, "total a term's labs by weight"},
    {"quiz", command_quiz, "make questions to practise on, to print, or for Canvas or Moodle"},
    {"diff", command_diff, "list the counters that differ between two reels"},
    {"doctor", command_doctor, "check for compilers, a GPU, a display and fonts"},
};

static void print_help(FILE *out) {
    fputs("warpreel runs a CUDA program, with no GPU needed, and replays what every lane did.\n\n"
          "usage: warpreel COMMAND [OPTION...]\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(out, "  %-10s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\n`warpreel COMMAND --help` explains one, and `warpreel --version` shows the version.\n"
          "\nexample:\n"
          "  warpreel run scan.cu -o scan.reel\n"
          "  warpreel view scan.reel\n",
          out);
}

static int dispatch(int argc, char **argv) {
    const char *name = argv[0];
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (strcmp(name, COMMANDS[i].name) == 0)
            return COMMANDS[i].function(argc, argv);
    if (strcmp(name, TOOLKIT_NVCC_COMMAND) == 0)
        return command_nvcc(argc, argv);
    if (strcmp(name, WIRE_RESTART_COMMAND) == 0)
        return command_restart(argc, argv);
    if (text_ends_with(name, ".cu") || text_ends_with(name, ".reel"))
        return command_fail("a command comes first. Try `warpreel %s %s`.",
                            text_ends_with(name, ".cu") ? "run" : "view", name);
    return command_fail("unknown command '%s'. See `warpreel --help`.", name);
}

static int execute(int argc, char **argv) {
    if (argc == 0) {
        print_help(stderr);
        return STATUS_UNABLE;
    }
    if (strcmp(argv[0], "--version") == 0) {
        puts("warpreel " WARPREEL_VERSION);
        return STATUS_OK;
    }
    if (strcmp(argv[0], "--help") != 0 && strcmp(argv[0], "-h") != 0 &&
        strcmp(argv[0], "help") != 0)
        return dispatch(argc, argv);
    if (argc > 1)
        return dispatch(2, (char *[]){argv[1], "--help", NULL});
    print_help(stdout);
    return STATUS_OK;
}

// A write past `ulimit -f` then fails and is reported. Unlike SIG_IGN, a handler is not inherited.
static void on_file_too_large(int number) {
    (void)number;
}

int main(int argc, char **argv) {
    signal(SIGXFSZ, on_file_too_large);
    toolkit_leave_paths();
    int status = execute(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        return command_fail("cannot write to standard output. Is the disk full?");
    return status;
}
