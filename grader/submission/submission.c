#include "grader/submission/submission.h"

#include "grader/submission/intake.h"
#include "grader/submission/source_choice.h"
#include "grader/submission/staging.h"
#include "grader/submission/unpack.h"
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"
#include "tracer/base/phrase.h"
#include "tracer/base/utf8.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_MESSAGE_LINES = 30, LONGEST_MESSAGE_LINE = 240 };

// What is handed in by mistake, by how the file begins.
static const struct {
    const char *start, *kind;
} IMPOSTORS[] = {{"PK\3\4", "a zip archive or a Word document"},
                 {"\37\213", "a gzip archive"},
                 {"%PDF-", "a PDF"},
                 {"{\\rtf", "rich text. In TextEdit, choose Format > Make Plain Text"},
                 {"\177ELF", "a compiled program"},
                 {"\211PNG", "a picture"},
                 {"\377\330\377", "a picture"}};

static void reject(Submission *submission, Loss loss, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static void reject(Submission *submission, Loss loss, const char *format, ...) {
    submission->loss = loss;
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&submission->why, format, arguments);
    va_end(arguments);
}

// NULL, with the submission rejected, if it is no source text.
static char *decode(const Text *bytes, Submission *submission) {
    for (size_t i = 0; i < COUNT_OF(IMPOSTORS); i++) {
        if (text_starts_with(text_string(bytes), IMPOSTORS[i].start)) {
            reject(submission, LOSS_UNREADABLE, "The file is not CUDA source, but %s.\n",
                   IMPOSTORS[i].kind);
            return NULL;
        }
    }
    char *text = encoding_to_utf8(text_string(bytes), bytes->length);
    if (text[strspn(text, " \t\n")] != '\0')
        return text;
    reject(submission, LOSS_UNREADABLE, "The file is empty. Was it saved?\n");
    free(text);
    return NULL;
}

static bool read_text(SubmissionRequest request, Submission *submission, char **text,
                      Error *error) {
    struct stat status;
    if ((request.is_others ? lstat : stat)(request.path, &status) != 0)
        return error_set(error, "cannot read %s: %s", request.path, strerror(errno));
    Text bytes = {0};
    bool is_read = true;
    if (!S_ISREG(status.st_mode))
        reject(submission, LOSS_UNREADABLE, "It is a link or a device, and no ordinary file.\n");
    else if ((uint64_t)status.st_size > LIMIT_SUBMISSION_BYTES)
        reject(submission, LOSS_UNREADABLE, "The file has %s bytes, and the limit is %s.\n",
               count_words((uint64_t)status.st_size).text,
               count_words(LIMIT_SUBMISSION_BYTES).text);
    else if ((is_read = file_read(request.path, LIMIT_SUBMISSION_BYTES, &bytes, error)))
        *text = decode(&bytes, submission);
    text_free(&bytes);
    return is_read;
}

// The file that joins the submission to the driver means nothing to a student.
static void add_messages(const char *messages, Text *why) {
    char *clean = utf8_repair(messages, strlen(messages)), *rest = clean;
    int count = 0;
    for (char *line; (line = strsep(&rest, "\n")) && count <= MOST_MESSAGE_LINES;) {
        if (!*line || strstr(line, STAGED_WHOLE))
            continue;
        char *cut = utf8_repair(line, strnlen(line, LONGEST_MESSAGE_LINE));
        text_print(why, "%s\n",
                   count++ < MOST_MESSAGE_LINES ? cut + 2 * !strncmp(cut, "./", 2) : "...");
        free(cut);
    }
    free(clean);
}

static void explain_rejection(const Lab *lab, const char *messages, const char *reason,
                              Submission *submission) {
    bool lacks_library = (strstr(messages, "thrust/") || strstr(messages, "cub/")) &&
                         strstr(messages, "file not found");
    if (lacks_library && !lab->allows_libraries) {
        reject(submission, LOSS_LIBRARY,
               "The file includes Thrust or CUB. This lab is to write the kernels yourself, so "
               "take those lines out.\n");
        return;
    }
    submission->loss = LOSS_COMPILE_ERROR;
    add_messages(messages, &submission->why);
    if (strstr(messages, LAB_DRIVER ":") || strstr(messages, LAB_DRIVER "("))
        text_print(&submission->why,
                   "\n" LAB_DRIVER " is the lab's, and calls your code. Keep the names and "
                   "parameters that " LAB_STARTER " has.\n");
    else if (!strstr(reason, "did not compile"))
        text_print(&submission->why, "\nIn short: %s.\n", reason);
}

static bool compile(const Lab *lab, Sandbox *sandbox, SubmissionRequest request,
                    Submission *submission, Error *error) {
    const char *file = STAGED_WHOLE;
    const char *flags[] = {"-w", "-DWARPREEL_GRADING", "-DWARPREEL_LAB_PRINTS"};
    CompileRequest compiling = {request.compiler, &file, 1, flags,
                                .flag_count = COUNT_OF(flags) - !request.prints};
    Text messages = {0};
    BuildOutcome outcome =
        sandbox_compile(sandbox, &compiling, &submission->program, &messages, error);
    if (outcome == BUILD_REJECTED)
        explain_rejection(lab, text_string(&messages), error->message, submission);
    text_free(&messages);
    return outcome != BUILD_IMPOSSIBLE;
}

static bool build_file(const Lab *lab, Sandbox *sandbox, SubmissionRequest request,
                       Submission *submission, Error *error) {
    submission->name = staging_name(request.path);
    submission->file =
        utf8_repair(file_base_name(request.path), strlen(file_base_name(request.path)));
    char *text = NULL;
    if (!read_text(request, submission, &text, error))
        return false;
    if (!text)
        return true;
    submission->mentions_printf = strstr(text, "printf") != NULL;
    // The sandbox's user must be able to read the copies.
    mode_t mask = umask(S_IWGRP | S_IWOTH);
    bool is_staged =
        staging_write(lab, sandbox_sources(sandbox), request.path, submission->name, text, error);
    umask(mask);
    free(text);
    return is_staged && compile(lab, sandbox, request, submission, error);
}

bool submission_build(const Lab *lab, Sandbox *sandbox, SubmissionRequest request,
                      Submission *submission, Error *error) {
    *submission = (Submission){0};
    if (!path_is_folder(request.path) && !unpack_knows(request.path))
        return build_file(lab, sandbox, request, submission, error);
    char *folder = text_format("%s/handed-in", sandbox_private(sandbox));
    Handing handing = handing_begin(folder);
    bool is_built = access(request.path, R_OK) == 0 ||
                    error_set(error, "cannot read %s: %s", request.path, strerror(errno));
    handing_take(&handing, request.path,
                 path_is_folder(request.path) ? "" : file_base_name(request.path));
    Choice choice = choose_source(lab, folder, &(Words){0});
    if (choice.file) {
        char *path = text_format("%s/%s", folder, choice.file);
        request.path = path;
        is_built = build_file(lab, sandbox, request, submission, error);
        free(path);
    } else {
        submission->file = alloc_string("no file");
        reject(submission, LOSS_UNREADABLE, "%s\n", choice.remark);
        for (size_t i = 0; i < handing.skipped.count; i++)
            text_print(&submission->why, "%s\n", handing.skipped.items[i]);
    }
    choice_free(&choice);
    handing_free(&handing);
    free(folder);
    return is_built;
}

void submission_free(Submission *submission) {
    free(submission->file);
    free(submission->name);
    text_free(&submission->why);
    compiled_program_free(&submission->program);
}
