#include "cli/trace_source.h"

#include "tracer/base/bounds.h"
#include "tracer/base/file.h"
#include "tracer/base/map.h"
#include "tracer/platform/elf_file.h"
#include "tracer/platform/resources.h"
#include "tracer/platform/stop_signals.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRACE_FILE "trace.reel"
enum { MESSAGE_BYTES = 600 };

bool trace_source_is_program(const char *path) {
    return text_ends_with(path, ".cu") || elf_is_program(path);
}

bool trace_source_take_option(Options *options, StringList *run, StringList *arguments) {
    static const char *const RUN_OPTIONS[] = {"--compiler", "--engine", "--gpu",   "--devices",
                                              "--timeout",  "--jobs",   "--sample"};
    char *flag = NULL, **rest = NULL;
    const char *value = NULL;
    int count = 0;
    if (options_rest(options, &rest, &count)) {
        for (int i = -1; i < count; i++)
            strings_add(arguments, rest[i]);
        return true;
    }
    for (size_t i = 0; !flag && i < COUNT_OF(RUN_OPTIONS); i++)
        if (options_value(options, RUN_OPTIONS[i], &value))
            flag = text_format("%s=%s", RUN_OPTIONS[i], value);
    if (!flag && options_flag(options, "--no-checks"))
        flag = alloc_string("--no-checks");
    if (!flag && options_flag(options, "--keep-going"))
        flag = alloc_string("--keep-going");
    if (!flag)
        options_compiler_flag(options, &flag);
    if (flag)
        *LIST_ADD(*run) = flag;
    return flag != NULL;
}

// Polling with stat, unlike inotify, also works on WSL's Windows drives and on network drives.
static uint64_t file_fingerprint(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    uint64_t fingerprint = hash_word(status.st_ino, (uint64_t)status.st_size);
    return hash_bytes(fingerprint, &status.st_mtim, sizeof status.st_mtim);
}

static uint64_t watched_fingerprint(const TraceSource *source) {
    uint64_t fingerprint = 0;
    for (size_t i = 0; i < source->watched.count; i++)
        fingerprint += file_fingerprint(source->watched.items[i]);
    return fingerprint;
}

static void watch(TraceSource *source, const char *path) {
    if (strings_contain(&source->watched, path))
        return;
    strings_add(&source->watched, path);
    source->fingerprint += file_fingerprint(path);
}

static char *reel_path(const TraceSource *source) {
    return text_format("%s/" TRACE_FILE, source->folder);
}

static bool make_folder(TraceSource *source, Error *error) {
    const char *temporary = getenv("TMPDIR");
    free(source->folder);
    source->folder =
        text_format("%s/warpreel-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    return mkdtemp(source->folder) ||
           error_set(error, "cannot make the folder %s: %s", source->folder, strerror(errno));
}

// Options go right after the command's name, since its last words may be the program's own.
static void add_words(StringList *command, char *const *words, size_t count, const char *output,
                      const BlockChoices *wanted) {
    strings_add(command, words[0]);
    strings_add(command, "-o");
    strings_add(command, output);
    for (size_t i = 0; i < wanted->count; i++)
        strings_add(command, block_choice_option(wanted->items[i]).text);
    for (size_t i = 1; i < count; i++)
        strings_add(command, words[i]);
}

static StringList words_to_trace(const TraceSource *source) {
    StringList words = {0};
    if (source->recipe.folder) {
        strings_append(&words, &source->recipe.words);
        return words;
    }
    strings_split(&words, "run --quiet");
    strings_add(&words, source->path);
    strings_append(&words, &source->run);
    strings_append(&words, &source->arguments);
    return words;
}

static bool start_in(const char *folder, const StringList *command, Process *process,
                     Error *error) {
    int here = folder ? open(".", O_PATH | O_CLOEXEC) : -1;
    bool started = !folder || (here >= 0 && chdir(folder) == 0)
                       ? process_start((const char *const *)command->items, NULL, process, error)
                       : error_set(error, "cannot enter %s: %s", folder, strerror(errno));
    if (here >= 0 && fchdir(here) != 0)
        command_fail("cannot return from %s: %s", folder, strerror(errno));
    if (here >= 0)
        close(here);
    return started;
}

static bool start_tracing(TraceSource *source, Error *error) {
    source->fingerprint = watched_fingerprint(source);
    char *self = resources_executable(error);
    if (!self || !make_folder(source, error)) {
        free(self);
        return false;
    }
    StringList command = {0};
    *LIST_ADD(command) = self;
    StringList words = words_to_trace(source);
    char *folder = realpath(source->folder, NULL);
    char *output = text_format("%s/" TRACE_FILE, folder ? folder : source->folder);
    add_words(&command, words.items, words.count, output, &source->wanted);
    *LIST_ADD(command) = NULL;
    fprintf(stderr, "warpreel: tracing %s%s\n", source->path,
            source->is_retracing ? " again, to record more blocks" : "");
    bool started = start_in(source->recipe.folder, &command, &source->tracer, error);
    free(folder);
    free(output);
    strings_free(&words);
    strings_free(&command);
    if (!started)
        rmdir(source->folder);
    return started;
}

// Quotes the first line that contains "error", or else the last line.
static void quote_error(const TraceSource *source, const char *messages, Error *error) {
    const char *line = messages;
    for (size_t length; (length = strcspn(line, "\n")), line[length] && line[length + 1];
         line += length + 1)
        if (memmem(line, length, "error", strlen("error")))
            break;
    size_t length = strcspn(line, "\n");
    error_set(error, "%s could not be traced, so the picture is of its last good version.\n%.*s",
              source->path, (int)(length < MESSAGE_BYTES ? length : MESSAGE_BYTES), line);
}

static bool have_same_blocks(const ReelLaunch *one, const ReelLaunch *other) {
    for (size_t i = 0; i < one->blocks.count; i++) {
        for (size_t j = 0; j < other->blocks.count; j++) {
            const ReelPackedBlock *own = &one->blocks.items[i], *theirs = &other->blocks.items[j];
            if (own->index == theirs->index &&
                (own->packed_size != theirs->packed_size ||
                 memcmp(own->packed, theirs->packed, own->packed_size) != 0))
                return false;
        }
    }
    return true;
}

// A program that reads its input or the clock may do something else the second time. In a sampled
// run, a block that is recorded on top changes the counts, and what later launches read.
static bool ran_the_same(const Reel *one, const Reel *other) {
    bool is_same = one->launches.count == other->launches.count, is_sampled = reel_is_sampled(one);
    for (size_t i = 0; is_same && i < one->launches.count; i++) {
        const ReelLaunch *own = &one->launches.items[i], *theirs = &other->launches.items[i];
        is_same = is_sampled ? own->kernel == theirs->kernel
                             : memcmp(&one->profiles.items[own->profile].counters,
                                      &other->profiles.items[theirs->profile].counters,
                                      sizeof(Counters)) == 0 &&
                                   have_same_blocks(own, theirs);
    }
    return is_same;
}

// Adds the command that would record the blocks to an error that says why we did not.
static bool explain_by_hand(const TraceSource *source, const BlockChoices *wanted, Error *error) {
    static char *const UNKNOWN[] = {"run", "FILE.cu"};
    const Reel *reel = source->reel;
    StringList words = {0};
    BlockChoices first = *wanted;
    first.count = first.count < LIMIT_TRAIL_BLOCKS / 2 ? first.count : LIMIT_TRAIL_BLOCKS / 2;
    add_words(&words, reel->command.count ? reel->command.items : UNKNOWN,
              reel->command.count ? reel->command.count : COUNT_OF(UNKNOWN), source->path, &first);
    Text command = {0};
    for (size_t i = 0; i < words.count; i++)
        text_add_shell_word(&command, words.items[i]);
    error_set(error, "%s lacks some of what you ask for, and %s. To record it: warpreel%s",
              file_base_name(source->path), error->message, command.bytes);
    text_free(&command);
    strings_free(&words);
    return false;
}

// Waits for the trace, and passes on what it printed.
static Reel *finish_tracing(TraceSource *source, Error *error) {
    ProcessResult result;
    stop_signals_forward_to(source->tracer.id);
    process_finish(&source->tracer, &result);
    stop_signals_forward_to(0);
    source->tracer.id = 0;
    if (!source->is_retracing) {
        fwrite(text_string(&result.output), 1, result.output.length,
               source->is_quiet ? stderr : stdout);
        fflush(stdout);
        fputs(text_string(&result.errors), stderr);
    }
    source->is_retracing = false;
    char *path = reel_path(source);
    Reel *reel = reel_read(path, error);
    if (access(path, F_OK) != 0)
        quote_error(source, text_string(&result.errors), error);
    if (reel && source->recipe.folder && !ran_the_same(source->reel, reel)) {
        reel_free(reel);
        reel = NULL;
        error_set(error, "the program did something else when it was traced again, with no input");
        explain_by_hand(source, &source->wanted, error);
    }
    bool is_compiled_here = !source->recipe.folder && !elf_is_program(source->path);
    for (size_t i = 0; reel && is_compiled_here && i < reel->sources.count; i++)
        watch(source, reel->sources.items[i].path);
    unlink(path);
    rmdir(source->folder);
    free(path);
    process_result_free(&result);
    return reel;
}

static void abandon_tracing(TraceSource *source) {
    Error ignored;
    if (source->tracer.id == 0)
        return;
    kill(source->tracer.id, SIGTERM);
    reel_free(finish_tracing(source, &ignored));
}

bool trace_source_open(TraceSource *source, Error *error) {
    if (!trace_source_is_program(source->path))
        return (source->reel = reel_read(source->path, error)) != NULL;
    watch(source, source->path);
    if (!start_tracing(source, error))
        return false;
    // Ctrl-C stops only the trace, and what it recorded is shown.
    void (*before)(int) = signal(SIGINT, SIG_IGN);
    source->reel = finish_tracing(source, error);
    signal(SIGINT, before);
    return source->reel || error_set(error, "%s could not be traced.", source->path);
}

void trace_source_say_watching(const TraceSource *source) {
    if (trace_source_is_program(source->path))
        fprintf(stderr, "warpreel: watching %s for the next save\n", source->path);
}

Reel *trace_source_poll(void *sides, uint32_t side, Error *notice) {
    TraceSource *source = (TraceSource *)sides + side;
    // An editor may save by removing the file and writing it anew.
    if (trace_source_is_program(source->path) && file_fingerprint(source->path) &&
        watched_fingerprint(source) != source->fingerprint) {
        abandon_tracing(source);
        if (start_tracing(source, notice))
            error_set(notice, "Tracing %s again…", file_base_name(source->path));
        return NULL;
    }
    if (!source->tracer.id || !process_has_ended(&source->tracer))
        return NULL;
    bool follows_save = !source->is_retracing;
    Reel *reel = finish_tracing(source, notice);
    if (follows_save)
        trace_source_say_watching(source);
    return reel;
}

bool trace_source_record(void *sides, uint32_t side, const BlockChoices *wanted, Error *error) {
    TraceSource *source = (TraceSource *)sides + side;
    if (!trace_source_is_program(source->path)) {
        recipe_free(&source->recipe);
        source->recipe = (Recipe){0};
        if (!recipe_recall(source->reel, &source->recipe, error))
            return explain_by_hand(source, wanted, error);
    }
    size_t added = 0;
    for (size_t i = 0; i < wanted->count && added < LIMIT_TRAIL_BLOCKS; i++)
        added += block_choices_include(&source->wanted, wanted->items[i]);
    if (added == 0)
        return source->tracer.id != 0 ||
               error_set(error, "some of what you ask for could not be recorded. `warpreel run "
                                "--budget MB` makes more room.");
    // A trace that replaces a save's trace has to print that one's findings.
    bool follows_save = source->tracer.id && !source->is_retracing;
    abandon_tracing(source);
    source->is_retracing = !follows_save;
    return start_tracing(source, error);
}

Reel *trace_source_retrace(TraceSource *source, const BlockChoices *wanted, Error *error) {
    return trace_source_record(source, 0, wanted, error) ? finish_tracing(source, error) : NULL;
}

void trace_source_close(TraceSource *source) {
    abandon_tracing(source);
    free(source->folder);
    free(source->wanted.items);
    recipe_free(&source->recipe);
    strings_free(&source->run);
    strings_free(&source->arguments);
    strings_free(&source->watched);
    reel_free(source->reel);
}
