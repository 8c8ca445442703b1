#include "grader/submission/submission.h"

#include "grader/lab/personal.h"
#include "grader/submission/intake.h"
#include "grader/submission/nickname.h"
#include "grader/submission/source_choice.h"
#include "grader/submission/staging.h"
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"
#include "tracer/base/phrase.h"
#include "tracer/base/utf8.h"
#include "tracer/host/compile/cccl.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_MESSAGE_LINES = 30, MAX_MESSAGE_LINE_BYTES = 240 };

// The first bytes of the kinds of file that students submit by mistake.
static const struct {
    const char *start, *kind;
} FILE_SIGNATURES[] = {{"PK\3\4", "a zip archive or a Word document"},
                       {"\37\213", "a gzip archive"},
                       {"%PDF-", "a PDF"},
                       {"{\\rtf", "rich text. In TextEdit, choose Format > Make Plain Text"},
                       {"\177ELF", "a compiled program"},
                       {"\211PNG", "a picture"},
                       {"\377\330\377", "a picture"}};

static void reject(Submission *submission, Deduction deduction, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static void reject(Submission *submission, Deduction deduction, const char *format, ...) {
    submission->deduction = deduction;
    va_list arguments;
    va_start(arguments, format);
    text_vprint(&submission->why, format, arguments);
    va_end(arguments);
}

// Rejects the submission and returns NULL if the bytes are not source text.
static char *decode(const Text *bytes, Submission *submission) {
    for (size_t i = 0; i < COUNT_OF(FILE_SIGNATURES); i++) {
        if (text_starts_with(text_string(bytes), FILE_SIGNATURES[i].start)) {
            reject(submission, DEDUCTION_UNREADABLE, "The file is not CUDA source, but %s.\n",
                   FILE_SIGNATURES[i].kind);
            return NULL;
        }
    }
    char *text = encoding_to_utf8(text_string(bytes), bytes->length);
    if (text[strspn(text, " \t\n")] != '\0')
        return text;
    reject(submission, DEDUCTION_UNREADABLE, "The file is empty. Was it saved?\n");
    free(text);
    return NULL;
}

static bool read_text(SubmissionRequest request, Submission *submission, char **text,
                      Error *error) {
    struct stat status;
    if ((request.is_untrusted ? lstat : stat)(request.path, &status) != 0)
        return error_set(error, "cannot read %s: %s", request.path, strerror(errno));
    Text bytes = {0};
    bool is_read = true;
    if (!S_ISREG(status.st_mode))
        reject(submission, DEDUCTION_UNREADABLE,
               "It is a link or a device, not an ordinary file.\n");
    else if ((uint64_t)status.st_size > LIMIT_SUBMISSION_BYTES)
        reject(submission, DEDUCTION_UNREADABLE, "The file has %s bytes, and the limit is %s.\n",
               format_count((uint64_t)status.st_size).text,
               format_count(LIMIT_SUBMISSION_BYTES).text);
    else if ((is_read = file_read(request.path, LIMIT_SUBMISSION_BYTES, &bytes, error)))
        *text = decode(&bytes, submission);
    text_free(&bytes);
    return is_read;
}

// Lines about STAGED_MAIN_FILE are left out, because the student never sees that file.
static void add_messages(const char *messages, Text *why) {
    char *clean = utf8_repair(messages, strlen(messages)), *rest = clean;
    int count = 0;
    for (char *line; (line = strsep(&rest, "\n")) && count <= MAX_MESSAGE_LINES;) {
        if (!*line || strstr(line, STAGED_MAIN_FILE))
            continue;
        char *cut = utf8_repair(line, strnlen(line, MAX_MESSAGE_LINE_BYTES));
        text_print(why, "%s\n",
                   count++ < MAX_MESSAGE_LINES ? cut + 2 * !strncmp(cut, "./", 2) : "...");
        free(cut);
    }
    free(clean);
}

// The compilers say only that such a function is not declared.
static bool names_later_function(const char *messages) {
    static const char *const PREFIXES[] = {"__reduce_", "__cluster"};
    bool is_named = false;
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
        is_named |= strstr(messages, PREFIXES[i]) != NULL;
    return is_named;
}

static void explain_compile_error(const Lab *lab, const char *messages, const char *reason,
                                  Submission *submission) {
    bool lacks_library = (strstr(messages, "thrust/") || strstr(messages, "cub/")) &&
                         strstr(messages, "file not found");
    if (lacks_library && !lab->allows_libraries) {
        reject(submission, DEDUCTION_LIBRARY,
               "The file includes Thrust or CUB. In this lab you must write the kernels yourself, "
               "so remove those lines.\n");
        return;
    }
    submission->deduction = DEDUCTION_COMPILE_ERROR;
    add_messages(messages, &submission->why);
    if (names_later_function(messages))
        text_print(
            &submission->why,
            "\nGrading compiles for sm_75, which lacks the functions of later GPUs, such as\n"
            "__reduce_add_sync. A warp can add up its values with __shfl_down_sync.\n");
    if (strstr(messages, LAB_DRIVER ":") || strstr(messages, LAB_DRIVER "("))
        text_print(&submission->why,
                   "\n" LAB_DRIVER " is part of the lab, and calls your code. Keep the names and "
                   "parameters that " LAB_STARTER " has.\n");
    else if (!strstr(reason, "did not compile"))
        text_print(&submission->why, "\nIn short: %s.\n", reason);
}

// That this machine lacks a library which the lab allows is no fault of the submission's.
static bool check_libraries(const char *messages, Error *error) {
    bool has_all = true;
    for (size_t i = 0; has_all && i < CCCL_LIBRARY_COUNT; i++) {
        char *complaint = text_format("fatal error: '%s", CCCL_LIBRARIES[i].folder);
        has_all = !strstr(messages, complaint) || cccl_is_installed(&CCCL_LIBRARIES[i], error);
        free(complaint);
    }
    return has_all;
}

static bool compile(const Lab *lab, Sandbox *sandbox, SubmissionRequest request,
                    Submission *submission, Error *error) {
    const char *file = STAGED_MAIN_FILE;
    const char *flags[] = {"-w", "-DWARPREEL_GRADING", "-DWARPREEL_LAB_PRINTS"};
    CompileRequest compile_request = {request.compiler,
                                      &file,
                                      1,
                                      flags,
                                      .flag_count = COUNT_OF(flags) - !request.allows_printf,
                                      .wants_twins = request.wants_twin};
    Text messages = {0};
    BuildOutcome outcome =
        sandbox_compile(sandbox, &compile_request, &submission->program, &messages, error);
    if (outcome == BUILD_REJECTED)
        explain_compile_error(lab, text_string(&messages), error->message, submission);
    if (submission->deduction == DEDUCTION_COMPILE_ERROR &&
        !check_libraries(text_string(&messages), error))
        outcome = BUILD_IMPOSSIBLE;
    text_free(&messages);
    return outcome != BUILD_IMPOSSIBLE;
}

static void check_owner(const StringList *submitters, Submission *submission) {
    const char *owner = submission->owner;
    for (size_t i = 0; owner && i < submitters->count; i++)
        if (owner_is(owner, submitters->items[i]))
            return;
    if (owner)
        reject(submission, DEDUCTION_WRONG_STARTER, "The file is the starter of \"%s\".\n", owner);
    else
        reject(submission, DEDUCTION_WRONG_STARTER,
               "The file has no line \"" OWNER_LINE " NAME\". If you removed it, put it back.\n");
    text_print(&submission->why, "Here you are known as");
    for (size_t i = 0; i < submitters->count; i++)
        text_print(&submission->why, "%s \"%s\"", i ? " or" : "", submitters->items[i]);
    text_print(&submission->why,
               ".\nRun `warpreel starter` with such a name, and fix that file. If this one is your "
               "own work\nunder another name, leave it as it is, and ask your instructor to mark "
               "it.\n");
}

static bool build_file(const Lab *lab, Sandbox *sandbox, SubmissionRequest request,
                       Submission *submission, Error *error) {
    submission->name = staging_name(request.path);
    submission->file =
        utf8_repair(file_base_name(request.path), strlen(file_base_name(request.path)));
    char *text = NULL;
    if (!read_text(request, submission, &text, error))
        return false;
    if (text && lab_is_personal(lab)) {
        submission->owner = owner_of_source(text);
        if (submission->owner)
            submission->missing_numbers = owner_missing_numbers(lab, submission->owner, text);
        if (request.submitters.count)
            check_owner(&request.submitters, submission);
    }
    if (!text || submission->deduction) {
        free(text);
        return true;
    }
    submission->mentions_printf = strstr(text, "printf") != NULL;
    submission->nickname = nickname_find(text);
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
    if (!path_is_folder(request.path) && !intake_holds_files(request.path))
        return build_file(lab, sandbox, request, submission, error);
    char *folder = text_format("%s/handed-in", sandbox_private(sandbox));
    Intake intake = intake_begin(folder);
    bool is_built = access(request.path, R_OK) == 0 ||
                    error_set(error, "cannot read %s: %s", request.path, strerror(errno));
    intake_add(&intake, request.path,
               path_is_folder(request.path) ? "" : file_base_name(request.path));
    SourceChoice choice = source_choice_make(lab, folder, &(StringList){0});
    if (intake.has_failed) {
        is_built = error_set(error, "%s", intake.failure.message);
    } else if (choice.file) {
        char *path = text_format("%s/%s", folder, choice.file);
        request.path = path;
        is_built = build_file(lab, sandbox, request, submission, error);
        free(path);
    } else {
        submission->file = alloc_string("no file");
        reject(submission, DEDUCTION_UNREADABLE, "%s\n", choice.note);
        for (size_t i = 0; i < intake.skipped.count; i++)
            text_print(&submission->why, "%s\n", intake.skipped.items[i]);
    }
    source_choice_free(&choice);
    intake_free(&intake);
    free(folder);
    return is_built;
}

void submission_free(Submission *submission) {
    free(submission->file);
    free(submission->name);
    free(submission->owner);
    text_free(&submission->why);
    compiled_program_free(&submission->program);
}
