// warpreel run: compile a program, trace it, say what happened, and keep the reel.
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/output_path.h"
#include "cli/ranks.h"
#include "cli/recipe.h"
#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/base/utf8.h"
#include "tracer/host/compile/flags.h"
#include "tracer/host/compile/mpi.h"
#include "tracer/host/session/session.h"
#include "tracer/platform/elf_file.h"
#include "tracer/report/report.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char HELP[] =
    "usage: warpreel run [OPTION...] FILE... [-- ARGUMENT...]\n"
    "       warpreel run [OPTION...] PROGRAM [-- ARGUMENT...]\n"
    "\n"
    "Compiles a CUDA program, runs it with the ARGUMENTs, and sums up its mistakes and costs.\n"
    "The program keeps standard input and output; warpreel prints to standard error.\n"
    "A PROGRAM is one that `warpreel exec` built. Under mpirun, each rank writes its own files.\n"
    "\n"
    "  -o OUT.reel            keep the recording, for `warpreel view` and `warpreel report`\n"
    "  --report OUT.json      write the report as JSON\n"
    "  --compiler nvcc|clang  the default is nvcc if it is installed, else clang\n"
    "  --engine cpu|gpu       what runs the kernels; the default, cpu, also finds mistakes\n"
    "  --gpu small|h100|t4|rtx4060-laptop\n"
    "                         the GPU to simulate, and to estimate times for; or a FILE.json that\n"
    "                         describes one. The default, small, is an 8-SM slice of an H100\n"
    "  --no-trace             with --engine gpu: only run and time kernels, at native speed\n"
    "  --timeout SECONDS      stop the program after this long, not counting compilation\n"
    "  --jobs N               run blocks on N threads; the default is one for each core. Results\n"
    "                         are the same for any N\n"
    "  --sample BLOCKS        run only this many blocks of each launch, spread over the grid, and\n"
    "                         scale the counts and the estimate. The results are incomplete\n"
    "  --no-checks            do not look for races and undefined values: faster, for big runs\n"
    "  --keep-going           let a kernel go on after an access out of bounds or a bad pointer\n"
    "  --devices N            simulate N devices, instead of one\n"
    "  --record-block N       also record this block of each recorded launch; may be repeated.\n"
    "                         N may be coordinates, as 1,1, and may follow a launch, as 2:1,1\n"
    "  --record-launch N      record this launch even if it repeats another; may be repeated\n"
    "  --record-cell N:ADDRESS\n"
    "                         keep this cell of launch N, though its array is too large to keep\n"
    "  --budget MB            how large the recording may grow; the default is 32\n"
    "  --quiet                print only findings and failures\n"
    "  -I.. -D.. -O.. -G -std=..\n"
    "                         passed to the compiler\n"
    "\n"
    "Blocks and launches count from 0. The exit status is 0 if all is well, 1 if the program\n"
    "failed or has an error in it, and 2 if warpreel could not do the job.\n"
    "\n"
    "example:\n"
    "  warpreel run scan.cu -o scan.reel\n";

typedef struct {
    SessionOptions session;
    GpuModel gpu; // from --gpu
    const char *reel_path, *json_path;
    bool quiet, is_untraced;
    bool is_restarted; // the program was started by itself
    LIST(const char *) files;
    LIST(char *) flags;
    BlockChoices blocks;
    StringList words; // the command, but for what leaves the reel as it is
} RunArguments;

static bool take_timeout(Options *options, double *seconds) {
    const char *text = NULL;
    if (!options_value(options, "--timeout", &text))
        return false;
    char *end = NULL;
    *seconds = strtod(text, &end);
    if (*end != '\0' || !isfinite(*seconds) || *seconds <= 0)
        options_fail(options, "--timeout takes a number of seconds above 0, not '%s'", text);
    return true;
}

static bool take_session_option(Options *options, SessionOptions *session) {
    int choice = 0;
    uint64_t number = 0;
    if (options_compiler(options, &session->compile.compiler))
        return true;
    if (options_choice(options, "--engine", "cpu|gpu", &choice))
        session->engine = choice == 0 ? ENGINE_CPU : ENGINE_GPU;
    else if (options_flag(options, "--no-checks"))
        session->checks = false;
    else if (options_flag(options, "--keep-going"))
        session->keeps_going = true;
    else if (options_number(options, "--devices", LIMIT_DEVICES, &number))
        session->device_count = (uint32_t)number;
    else if (options_number(options, "--budget", LIMIT_RECORDING_MEGABYTES, &number))
        session->recorder.budget_bytes = MIB(number);
    else
        return options_count(options, "--sample", LIMIT_SAMPLE_BLOCKS, &session->sample_blocks) ||
               take_timeout(options, &session->timeout_seconds);
    return true;
}

static bool take_compiler_input(Options *options, RunArguments *run) {
    const char *file = NULL;
    char *flag = NULL;
    if (options_operand(options, &file)) {
        *LIST_ADD(run->files) = file;
        return true;
    }
    if (!options_compiler_flag(options, &flag))
        return false;
    *LIST_ADD(run->flags) = flag;
    return true;
}

static bool take_output(Options *options, RunArguments *run) {
    bool is_quiet = options_flag(options, "--quiet");
    run->quiet |= is_quiet;
    return is_quiet || options_value(options, "-o", &run->reel_path) ||
           options_value(options, "--report", &run->json_path);
}

static void choose_program(Options *options, RunArguments *run) {
    const char *first = run->files.items[0];
    if (!elf_is_program(first))
        return;
    run->session.program = first;
    if (run->files.count > 1)
        options_fail(options, "a program's arguments follow --, as in `warpreel run %s -- %s`",
                     first, run->files.items[1]);
    if (run->flags.count > 0 || run->session.compile.compiler != COMPILER_DEFAULT)
        options_fail(options, "%s is compiled already, so %s has no use here. Give it to the build",
                     first, run->flags.count > 0 ? run->flags.items[0] : "--compiler");
}

static void read_options(Options *options, RunArguments *run) {
    char **arguments = NULL;
    int argument_count = 0;
    strings_add(&run->words, "run");
    while (options_more(options)) {
        int first = options->next;
        if (take_output(options, run) ||
            options_count(options, "--jobs", LIMIT_JOBS, &run->session.jobs))
            continue;
        if (options_flag(options, "--no-trace"))
            run->is_untraced = true;
        else if (options_gpu(options, &run->gpu))
            run->session.model = &run->gpu;
        else if (!options_block(options, &run->blocks) &&
                 !take_session_option(options, &run->session) &&
                 !options_rest(options, &arguments, &argument_count) &&
                 !take_compiler_input(options, run))
            options_reject(options);
        for (int i = first; i < options->next; i++)
            strings_add(&run->words, options->argv[i]);
    }
    if (run->files.count == 0)
        options_fail(options, "name the CUDA file to run");
    else
        choose_program(options, run);
    SessionOptions *session = &run->session;
    if (run->is_untraced && session->engine != ENGINE_GPU)
        options_fail(options, "--no-trace times kernels on a GPU, so it needs --engine gpu. On the "
                              "CPU, --no-checks is the fast way");
    if (session->keeps_going && session->engine == ENGINE_GPU)
        options_fail(options, "--keep-going needs --engine cpu: a GPU always stops a kernel at "
                              "a bad address");
    if (session->sample_blocks > 0 && session->engine == ENGINE_GPU)
        options_fail(options, "--sample needs --engine cpu: a GPU runs every block. There, "
                              "--no-trace is the fast way");
    if (session->model == &run->gpu && session->engine == ENGINE_GPU)
        options_fail(options, "--gpu chooses a GPU to simulate, and --engine gpu uses the real one "
                              "in this machine. Give only one of them");
    session->engine = run->is_untraced ? ENGINE_GPU_UNTRACED : session->engine;
    session->compile =
        (CompileRequest){session->compile.compiler, run->files.items, run->files.count,
                         (const char *const *)run->flags.items, .flag_count = run->flags.count};
    session->recorder =
        (RecorderOptions){session->recorder.budget_bytes, run->blocks.items, run->blocks.count,
                          .keeps_contents = run->reel_path != NULL};
    session->arguments = arguments;
    session->argument_count = (size_t)argument_count;
    session->progress = !run->quiet;
}

static bool check_outputs(const RunArguments *run, Error *error) {
    if (run->reel_path && run->json_path && strcmp(run->reel_path, run->json_path) == 0)
        return error_set(error, "-o and --report both name %s. Give each its own file",
                         run->reel_path);
    return check_output_path(run->reel_path, error) && check_output_path(run->json_path, error);
}

static bool write_json(const Reel *reel, const char *path, Error *error) {
    char *json = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&json, &size);
    if (out)
        report_json(out, reel);
    bool is_written = out && fclose(out) == 0
                          ? file_write(path, json, size, error)
                          : error_set(error, "cannot write %s: %s", path, strerror(errno));
    free(json);
    return is_written;
}

// The status that the program would have had without us, unless only we know of a failure.
static int own_status(const Reel *reel) {
    enum { SIGNALLED = 128 };
    if (reel->ending == ENDING_CRASHED)
        return SIGNALLED + reel->status;
    return reel->ending == ENDING_EXITED && reel->status != 0 ? reel->status : session_status(reel);
}

static void print_outcome(FILE *out, const RunArguments *run, const Reel *reel, bool has_reel) {
    (run->quiet ? report_print_findings : report_print_summary)(out, reel);
    if (!run->is_restarted || reel->ending != ENDING_EXITED)
        session_print_ending(out, reel);
    if (!run->quiet && run->reel_path && has_reel) {
        Text word = {0};
        text_add_shell_word(&word, run->reel_path);
        fprintf(out, "Replay it with: warpreel view%s\n", text_string(&word));
        text_free(&word);
    } else if (!run->quiet && !run->reel_path && !run->json_path && reel->launches.count > 0) {
        fputs("Add -o NAME.reel to keep a recording that `warpreel view` replays.\n", out);
    }
}

// Writes the files before printing, so that they are saved even if standard error is closed.
static int report(const RunArguments *run, const Reel *reel) {
    Error reel_error;
    Error json_error;
    bool has_reel = !run->reel_path || reel_write(reel, run->reel_path, &reel_error);
    bool has_json = !run->json_path || write_json(reel, run->json_path, &json_error);
    RankOutput output;
    print_outcome(rank_output_begin(&output), run, reel, has_reel);
    rank_output_end(&output);
    if (!has_reel)
        command_fail("%s", reel_error.message);
    if (!has_json)
        command_fail("%s", json_error.message);
    if (!has_reel || !has_json)
        return STATUS_UNABLE;
    return run->is_restarted ? own_status(reel) : session_status(reel);
}

// So that asking for a cell can trace the program again.
static void note_recipe(const RunArguments *run, Reel *reel) {
    StringList files = {0};
    for (size_t i = 0; i < run->words.count; i++)
        *LIST_ADD(reel->command) = utf8_repair(run->words.items[i], strlen(run->words.items[i]));
    for (size_t i = 0; i < run->files.count; i++)
        strings_add(&files, run->files.items[i]);
    for (size_t i = 0; i < reel->sources.count; i++)
        if (*reel->sources.items[i].text)
            strings_add(&files, reel->sources.items[i].path);
    recipe_remember(reel, &run->words, &files);
    strings_free(&files);
}

static int trace(RunArguments *run) {
    Error error;
    bool is_usable = check_outputs(run, &error);
    char *reel_path = rank_own_path(run->reel_path), *json_path = rank_own_path(run->json_path);
    run->reel_path = reel_path;
    run->json_path = json_path;
    run->session.progress &= !mpi_has_ranks();
    rank_outlive_others();
    Reel *reel = is_usable ? session_run(&run->session, &error) : NULL;
    // One rank cannot be traced again without the others.
    if (reel && run->reel_path && !mpi_has_ranks())
        note_recipe(run, reel);
    int status = reel ? report(run, reel) : command_fail("%s", error.message);
    reel_free(reel);
    free(reel_path);
    free(json_path);
    return status;
}

// `name` is the argv[0] of a program that was started by itself, or NULL.
static int run_as(const char *name, int argc, char **argv) {
    RunArguments run = {.session = session_defaults(), .is_restarted = name != NULL};
    run.session.program_name = name;
    run.session.jobs = session_default_jobs();
    Options options = options_begin(argc, argv, HELP);
    read_options(&options, &run);
    int status = options.stopped ? options.status : trace(&run);
    for (size_t i = 0; i < run.flags.count; i++)
        free(run.flags.items[i]);
    free((void *)run.flags.items);
    free((void *)run.files.items);
    free(run.blocks.items);
    strings_free(&run.words);
    return status;
}

int command_run(int argc, char **argv) {
    return run_as(NULL, argc, argv);
}

int command_restart(int argc, char **argv) {
    if (argc < 3)
        return command_fail("%s is only for programs that `warpreel exec` built.", argv[0]);
    const char *chosen = getenv(RUN_OPTIONS_VARIABLE);
    StringList words = {0};
    strings_split(&words, "run --quiet");
    strings_add(&words, argv[1]);
    flags_split(chosen ? chosen : "", " \t\n", &words);
    strings_add(&words, "--");
    for (int i = 3; i < argc; i++)
        strings_add(&words, argv[i]);
    int status = run_as(argv[2], (int)words.count, words.items);
    strings_free(&words);
    return status;
}
