// warpreel grade: grades one file against a lab, and says what to fix.
#include "grader/grade/grade.h"
#include "cli/commands.h"
#include "cli/feedback_page.h"
#include "cli/options.h"
#include "cli/recipe.h"
#include "grader/lab/personal.h"
#include "grader/lab/rubric.h"
#include "grader/results/results.h"
#include "grader/submission/notebook.h"
#include "tracer/base/file.h"
#include "tracer/host/compile/cache_root.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char HELP[] =
    "usage: warpreel grade [LAB] [FILE] [OPTION...]\n"
    "\n"
    "Grades a file for right answers, soundness and counted efficiency, and says what to fix.\n"
    "LAB is a name, such as device-scan, or a folder; in a lab's folder, leave it out. FILE is\n"
    "LAB.cu in this folder if it exists, or else the lab's starter.cu as you edited it. Given a\n"
    "folder, an archive or a notebook, it grades the one file or cell with the lab's functions.\n"
    "\n"
    "  --case NAME            run one case, show what it prints, and keep its reel; no score\n"
    "  -o OUT.reel            where to keep that reel, or the reel of the first failure\n"
    "  --no-page              do not write OUT.html, which shows that reel in a browser\n"
    "  --record-block L:B     have that reel hold block B of launch L too, as `run` does\n"
    "  --no-printf            with --case: leave printf out of kernels, as grading does\n"
    "  --compiler clang|nvcc  the default is clang, as on the server\n"
    "  --problems             also list the lines to blame as a compiler would, for an editor\n"
    "  --format text|json|junit|gradescope|autolab|prairielearn\n"
    "                         with any but text, only the result is printed\n"
    "  --seed SEED            use this instead of the rubric's seed\n"
    "  --keep DIR             write feedback.txt there; if marks were lost, also failure.reel\n"
    "                         and failure.html\n"
    "  --others               it is someone else's file: keep hidden cases hidden, and refuse\n"
    "                         if it cannot be isolated. A platform's format implies this\n"
    "  --weak-isolation       grade someone else's file even if it cannot be isolated\n"
    "  --student WHO          who handed it in, where each has their own starter; repeatable\n"
    "  --submitters FILE      the same, from Gradescope's submission_metadata.json\n"
    "  --list                 list the labs\n"
    "\n"
    "The exit status is 0 for full marks, 1 if marks were lost, and 2 if warpreel could not\n"
    "grade. With any format but text it is 0 whenever there is a result.\n"
    "\n"
    "example:\n"
    "  warpreel grade device-scan mine.cu\n";

typedef struct {
    GradeRequest request;
    const char *lab, *case_name, *keep, *reel, *submitters;
    ResultFormat format;
    bool lists_problems;
    bool allows_weak_isolation, lists;
} GradeArguments;

static bool take_format(Options *options, ResultFormat *format) {
    Text names = {0};
    for (size_t i = 0; i < RESULT_FORMAT_COUNT; i++)
        text_print(&names, "%s%s", i ? "|" : "", RESULT_FORMATS[i].name);
    int choice = (int)*format;
    bool is_taken = options_choice(options, "--format", names.bytes, &choice);
    *format = (ResultFormat)choice;
    text_free(&names);
    return is_taken;
}

static bool take_choice(Options *options, GradeArguments *arguments) {
    if (options_compiler(options, &arguments->request.compiler) ||
        take_format(options, &arguments->format) ||
        options_block(options, &arguments->request.recorded))
        return true;
    const char *student = NULL;
    if (options_value(options, "--student", &student))
        strings_add(&arguments->request.submitters, student ? student : "");
    else if (options_flag(options, "--others"))
        arguments->request.is_untrusted = true;
    else if (options_flag(options, "--weak-isolation"))
        arguments->allows_weak_isolation = true;
    else if (options_flag(options, "--no-printf"))
        arguments->request.omits_printf = true;
    else if (options_flag(options, "--no-page"))
        arguments->request.write_page = NULL;
    else if (options_flag(options, "--problems"))
        arguments->lists_problems = true;
    else if (options_flag(options, "--list"))
        arguments->lists = true;
    else
        return false;
    return true;
}

static void read_options(Options *options, GradeArguments *arguments) {
    GradeRequest *request = &arguments->request;
    while (options_more(options))
        if (!take_choice(options, arguments) &&
            !options_value(options, "--case", &arguments->case_name) &&
            !options_value(options, "-o", &arguments->reel) &&
            !options_value(options, "--seed", &request->seed) &&
            !options_value(options, "--submitters", &arguments->submitters) &&
            !options_value(options, "--keep", &arguments->keep) &&
            !options_operand(options, &arguments->lab) && !options_operand(options, &request->file))
            options_reject(options);
    request->is_untrusted |= RESULT_FORMATS[arguments->format].is_for_platform;
    if (arguments->lab && !request->file &&
        (text_ends_with(arguments->lab, ".cu") || notebook_is_named(arguments->lab))) {
        request->file = arguments->lab;
        arguments->lab = NULL;
    }
    if (!arguments->lab && !arguments->lists && !lab_is_folder("."))
        options_fail(options,
                     "name the lab, or go to its folder. `warpreel grade --list` lists the labs");
    if (arguments->case_name && (arguments->format != RESULT_TEXT || arguments->keep))
        options_fail(options, "--case gives no score, so it takes neither --format nor --keep");
    if (arguments->reel && (arguments->keep || !text_ends_with(arguments->reel, ".reel")))
        options_fail(options, arguments->keep ? "--keep says where the reel goes, so leave out -o"
                                              : "-o names a file that ends in .reel");
}

static int list_labs(void) {
    StringList folders = lab_list();
    int status = folders.count ? STATUS_OK : command_fail("this copy of warpreel has no labs.");
    for (size_t i = 0; i < folders.count; i++) {
        Lab lab;
        Error error;
        if (lab_open(folders.items[i], &lab, &error))
            printf("%-16s %s\n", lab.name, lab.title);
        else
            status = command_fail("%s", error.message);
        lab_free(&lab);
    }
    strings_free(&folders);
    return status;
}

static char *default_file(const Lab *lab) {
    char *named = text_format("%s.cu", lab->name);
    if (path_is_file(named))
        return named;
    free(named);
    return text_format("%s/" LAB_STARTER, lab->folder);
}

// Returns NULL if no reel is wanted. In a read-only folder, the reel goes to the user's cache.
static char *choose_reel(const GradeArguments *arguments, const Lab *lab) {
    if (arguments->reel)
        return alloc_string(arguments->reel);
    if (arguments->keep)
        return text_format("%s/" FAILURE_REEL_FILE, arguments->keep);
    if (arguments->format != RESULT_TEXT)
        return NULL;
    Error ignored;
    char *cache = access(".", W_OK) == 0 ? NULL : cache_root(&ignored);
    char *path = text_format("%s%s%s-%s.reel", cache ? cache : "", cache ? "/" : "", lab->name,
                             arguments->case_name ? arguments->case_name : "failure");
    free(cache);
    return path;
}

// So that asking for a cell can run the reel's case again, in the sandbox. Call it only when the
// reel has just been written.
static void note_recipe(const GradeArguments *arguments, const Lab *lab) {
    enum { FIRST_OPTION = 3 };
    const GradeRequest *request = &arguments->request;
    Error ignored;
    Reel *reel = reel_read(request->reel_path, &ignored);
    if (!reel)
        return;
    StringList words = {0}, files = {0};
    strings_add(&words, "grade");
    strings_add(&words, request->lab_word);
    strings_add(&words, request->file);
    for (size_t i = FIRST_OPTION; i < reel->command.count; i++)
        strings_add(&words, reel->command.items[i]);
    // Of someone else's file, only the run on the public inputs leaves a reel.
    const char *seed =
        request->is_untrusted && !arguments->case_name ? lab->public_seed : request->seed;
    if (seed)
        strings_print(&words, "--seed=%s", seed);
    strings_add(&words, "--no-page");
    if (request->is_untrusted)
        strings_add(&words, "--others");
    if (arguments->allows_weak_isolation)
        strings_add(&words, "--weak-isolation");
    strings_add(&files, request->file);
    recipe_remember(reel, &words, &files);
    strings_free(&words);
    strings_free(&files);
    reel_free(reel);
}

static int run_one_case(const GradeArguments *arguments, const Lab *lab) {
    const LabCase *chosen = lab_find_case(lab, arguments->case_name);
    Error error;
    CaseOutcome outcome = {0};
    if (chosen && !(chosen->is_hidden && arguments->request.is_untrusted)) {
        if (!grade_one_case(lab, &arguments->request, chosen, stdout, &outcome, &error))
            return command_fail("%s", error.message);
        if (outcome.has_reel)
            note_recipe(arguments, lab);
        return outcome.is_right ? STATUS_OK : STATUS_FAILED;
    }
    Text names = {0};
    for (size_t i = 0; i < lab->cases.count; i++)
        if (!lab->cases.items[i].is_hidden)
            text_print(&names, "%s%s", names.length ? ", " : "", lab->cases.items[i].name);
    command_fail("%s has no public case '%s'. It has: %s.", lab->name, arguments->case_name,
                 text_string(&names));
    text_free(&names);
    return STATUS_UNABLE;
}

static int grade_and_print(const GradeArguments *arguments, const Lab *lab) {
    Error error;
    if (arguments->keep && !folder_make(arguments->keep, &error))
        return command_fail("%s", error.message);
    if (arguments->keep) {
        char *page = text_format("%s/" FAILURE_PAGE_FILE, arguments->keep);
        unlink(arguments->request.reel_path);
        feedback_page_remove(page);
        free(page);
    }
    Grade grade;
    int status = STATUS_OK;
    if (!grade_file(lab, &arguments->request, &grade, &error) ||
        (arguments->keep && !results_save_text(&grade, arguments->keep, &error))) {
        status = command_fail("%s", error.message);
    } else {
        if (grade.kept.view)
            note_recipe(arguments, lab);
        RESULT_FORMATS[arguments->format].print(stdout, &grade);
        if (arguments->lists_problems)
            results_print_problems(stderr, &grade);
        status =
            arguments->format != RESULT_TEXT || grade_is_full(&grade) ? STATUS_OK : STATUS_FAILED;
    }
    grade_free(&grade);
    return status;
}

static int execute(GradeArguments arguments, const Lab *lab) {
    Error error;
    if (!grade_check_isolation(
            lab, NULL, arguments.request.is_untrusted && !arguments.allows_weak_isolation, &error))
        return command_fail("%s", error.message);
    char *file = arguments.request.file ? NULL : default_file(lab),
         *reel = choose_reel(&arguments, lab);
    arguments.request.file = file ? file : arguments.request.file;
    arguments.request.reel_path = reel;
    arguments.request.lab_word = arguments.lab ? arguments.lab : ".";
    // Saved feedback names its reel by a relative path, so the two can be moved together.
    arguments.request.reel_name = arguments.keep ? FAILURE_REEL_FILE : reel;
    int status =
        arguments.case_name ? run_one_case(&arguments, lab) : grade_and_print(&arguments, lab);
    free(reel);
    free(file);
    return status;
}

static bool read_submitters(const char *path, StringList *names, Error *error) {
    static const char *const KEYS[] = {"email", "name", "sid"};
    json_t *metadata = rubric_load(path, error);
    if (!metadata)
        return false;
    const json_t *users = json_object_get(metadata, "users");
    for (size_t i = 0; i < json_array_size(users); i++) {
        for (size_t j = 0; j < COUNT_OF(KEYS); j++) {
            const json_t *name = json_object_get(json_array_get(users, i), KEYS[j]);
            if (json_string_length(name) > 0)
                strings_add(names, json_string_value(name));
        }
    }
    json_decref(metadata);
    return names->count > 0 ||
           error_set(error, "%s has no \"users\" with an email, a name or a sid", path);
}

static int open_and_grade(GradeArguments *arguments) {
    Lab lab;
    Error error;
    if (!lab_open(arguments->lab ? arguments->lab : ".", &lab, &error))
        return command_fail("%s", error.message);
    bool is_ready = !arguments->submitters || !lab_is_personal(&lab) ||
                    read_submitters(arguments->submitters, &arguments->request.submitters, &error);
    int status = is_ready ? execute(*arguments, &lab) : command_fail("%s", error.message);
    lab_free(&lab);
    return status;
}

int command_grade(int argc, char **argv) {
    GradeArguments arguments = {.request.write_page = feedback_page_writer()};
    Options options = options_begin(argc, argv, HELP);
    read_options(&options, &arguments);
    int status = options.stopped   ? options.status
                 : arguments.lists ? list_labs()
                                   : open_and_grade(&arguments);
    free(arguments.request.recorded.items);
    strings_free(&arguments.request.submitters);
    return status;
}
