#include "cli/footage.h"

#include "tracer/base/file.h"
#include "tracer/base/map.h"
#include "tracer/platform/resources.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COMPLAINT_BYTES = 600 };

bool footage_is_program(const char *path) {
    return text_ends_with(path, ".cu");
}

// Looking, unlike inotify, also works on the Windows drives of WSL and over a network.
static uint64_t stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    uint64_t stamp = hash_word(status.st_ino, (uint64_t)status.st_size);
    return hash_bytes(stamp, &status.st_mtim, sizeof status.st_mtim);
}

static uint64_t stamp_files(const Footage *footage) {
    uint64_t stamp = 0;
    for (size_t i = 0; i < footage->watched.count; i++)
        stamp += stamp_of(footage->watched.items[i]);
    return stamp;
}

static void watch(Footage *footage, const char *path) {
    if (words_have(&footage->watched, path))
        return;
    words_add(&footage->watched, path);
    footage->stamp += stamp_of(path);
}

static char *reel_path(const Footage *footage) {
    return text_format("%s/trace.reel", footage->folder);
}

static bool make_folder(Footage *footage, Error *error) {
    const char *temporary = getenv("TMPDIR");
    free(footage->folder);
    footage->folder =
        text_format("%s/warpreel-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    return mkdtemp(footage->folder) ||
           error_set(error, "cannot make the folder %s: %s", footage->folder, strerror(errno));
}

static bool start_tracing(Footage *footage, Error *error) {
    footage->stamp = stamp_files(footage);
    char *self = resources_executable(error);
    if (!self || !make_folder(footage, error)) {
        free(self);
        return false;
    }
    Words command = {0};
    *LIST_ADD(command) = self;
    words_split(&command, "run --quiet -o");
    *LIST_ADD(command) = reel_path(footage);
    words_add(&command, footage->path);
    words_append(&command, &footage->run);
    words_append(&command, &footage->arguments);
    *LIST_ADD(command) = NULL;
    fprintf(stderr, "warpreel: tracing %s\n", footage->path);
    bool started = process_start((const char *const *)command.items, NULL, &footage->tracer, error);
    words_free(&command);
    if (!started)
        rmdir(footage->folder);
    return started;
}

// The first line that speaks of an error, and otherwise the last.
static void quote_complaint(const Footage *footage, const char *messages, Error *error) {
    const char *line = messages;
    for (size_t length; (length = strcspn(line, "\n")), line[length] && line[length + 1];
         line += length + 1)
        if (memmem(line, length, "error", strlen("error")))
            break;
    size_t length = strcspn(line, "\n");
    error_set(error, "%s could not be traced, so the picture is of its last good version.\n%.*s",
              footage->path, (int)(length < COMPLAINT_BYTES ? length : COMPLAINT_BYTES), line);
}

// Waits for the trace, and passes on what it printed.
static Reel *finish_tracing(Footage *footage, Error *error) {
    ProcessResult result;
    process_finish(&footage->tracer, &result);
    footage->tracer.id = 0;
    fwrite(text_string(&result.output), 1, result.output.length, stdout);
    fflush(stdout);
    fputs(text_string(&result.errors), stderr);
    char *path = reel_path(footage);
    Reel *reel = reel_read(path, error);
    if (access(path, F_OK) != 0)
        quote_complaint(footage, text_string(&result.errors), error);
    for (size_t i = 0; reel && i < reel->sources.count; i++)
        watch(footage, reel->sources.items[i].path);
    unlink(path);
    rmdir(footage->folder);
    free(path);
    process_result_free(&result);
    return reel;
}

static void abandon_tracing(Footage *footage) {
    Error ignored;
    if (footage->tracer.id == 0)
        return;
    kill(footage->tracer.id, SIGTERM);
    reel_free(finish_tracing(footage, &ignored));
}

bool footage_open(Footage *footage, Error *error) {
    if (!footage_is_program(footage->path))
        return (footage->reel = reel_read(footage->path, error)) != NULL;
    watch(footage, footage->path);
    if (!start_tracing(footage, error))
        return false;
    // Ctrl-C stops only the trace, and what it recorded is shown.
    void (*before)(int) = signal(SIGINT, SIG_IGN);
    footage->reel = finish_tracing(footage, error);
    signal(SIGINT, before);
    return footage->reel || error_set(error, "%s could not be traced.", footage->path);
}

Reel *footage_poll(void *sides, uint32_t side, Error *news) {
    Footage *footage = (Footage *)sides + side;
    // An editor may save by removing the file and writing it anew.
    if (footage->folder && stamp_of(footage->path) && stamp_files(footage) != footage->stamp) {
        abandon_tracing(footage);
        if (start_tracing(footage, news))
            error_set(news, "Tracing %s again…", file_base_name(footage->path));
        return NULL;
    }
    return footage->tracer.id && process_has_ended(&footage->tracer) ? finish_tracing(footage, news)
                                                                     : NULL;
}

bool footage_record(void *sides, uint32_t side, uint32_t launch, uint64_t block) {
    Footage *footage = (Footage *)sides + side;
    words_print(&footage->run, "--record-launch=%u", launch);
    words_print(&footage->run, "--record-block=%" PRIu64, block);
    footage->stamp = 0;
    return footage->folder != NULL;
}

void footage_close(Footage *footage) {
    abandon_tracing(footage);
    free(footage->folder);
    words_free(&footage->run);
    words_free(&footage->arguments);
    words_free(&footage->watched);
    reel_free(footage->reel);
}
