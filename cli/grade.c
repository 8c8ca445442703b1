// warpreel grade: marks one file against a lab, and says what to mend.
#include "grader/grade/grade.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "grader/results/results.h"
#include "tracer/base/file.h"
#include "tracer/host/compile/cache.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char HELP[] =
    "usage: warpreel grade [LAB] [FILE] [OPTION...]\n"
    "\n"
    "Grades a file for right answers, soundness and counted efficiency, and says what to mend.\n"
    "LAB is a name, such as device-scan, or a folder; in a lab's folder, leave it out. FILE is\n"
    "LAB.cu here if there is one, and else the lab's starter.cu as you have edited it. Given a\n"
    "folder or an archive, it grades the one file there that has the lab's functions.\n"
    "\n"
    "  --case NAME            run one case, show what it prints, and keep its reel; no score\n"
    "  -o OUT.reel            where to keep that reel, or the reel of the first failure\n"
    "  --compiler clang|nvcc  the default is clang, as on the server\n"
    "  --format text|json|junit|gradescope|autolab|prairielearn\n"
    "                         with any but text, only the result is printed\n"
    "  --seed SEED            in place of the rubric's\n"
    "  --keep DIR             write feedback.txt there, and failure.reel if marks were lost\n"
    "  --others               it is someone else's file: keep hidden cases hidden, and refuse\n"
    "                         where it cannot be isolated. A platform's format implies this\n"
    "  --weak-isolation       grade someone else's file even there\n"
    "  --list                 name the labs\n"
    "\n"
    "The exit status is 0 for full marks, 1 if marks were lost, and 2 if warpreel could not\n"
    "grade. With any format but text it is 0 whenever there is a result.\n"
    "\n"
    "example:\n"
    "  warpreel grade device-scan mine.cu\n";

typedef struct {
    GradeRequest request;
    const char *lab, *case_name, *keep, *reel;
    ResultFormat format;
    bool allows_weakness, lists;
} Order;

static bool take_choice(Options *options, Order *order) {
    int choice = 0;
    if (options_compiler(options, &order->request.compiler))
        return true;
    if (options_choice(options, "--format", RESULT_FORMAT_NAMES, &choice))
        order->format = (ResultFormat)choice;
    else if (options_flag(options, "--others"))
        order->request.is_others = true;
    else if (options_flag(options, "--weak-isolation"))
        order->allows_weakness = true;
    else if (options_flag(options, "--list"))
        order->lists = true;
    else
        return false;
    return true;
}

static void read_options(Options *options, Order *order) {
    GradeRequest *request = &order->request;
    while (options_more(options))
        if (!take_choice(options, order) && !options_value(options, "--case", &order->case_name) &&
            !options_value(options, "-o", &order->reel) &&
            !options_value(options, "--seed", &request->seed) &&
            !options_value(options, "--keep", &order->keep) &&
            !options_operand(options, &order->lab) && !options_operand(options, &request->file))
            options_reject(options);
    request->is_others |= result_is_for_platform(order->format);
    if (order->lab && !request->file && text_ends_with(order->lab, ".cu")) {
        request->file = order->lab;
        order->lab = NULL;
    }
    if (!order->lab && !order->lists && !lab_is_folder("."))
        options_fail(options,
                     "name the lab, or go to its folder. `warpreel grade --list` names them");
    if (order->case_name && (order->format != RESULT_TEXT || order->keep))
        options_fail(options, "--case gives no score, so it takes neither --format nor --keep");
    if (order->reel && (order->keep || !text_ends_with(order->reel, ".reel")))
        options_fail(options, order->keep ? "--keep says where the reel goes, so leave out -o"
                                          : "-o names a file that ends in .reel");
}

static int list_labs(void) {
    Words folders = lab_list();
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
    words_free(&folders);
    return status;
}

static char *default_file(const Lab *lab) {
    char *named = text_format("%s.cu", lab->name);
    if (path_is_file(named))
        return named;
    free(named);
    return text_format("%s/" LAB_STARTER, lab->folder);
}

// NULL when none is wanted. Beside a read-only lab, the reel goes to the user's cache.
static char *choose_reel(const Order *order, const Lab *lab) {
    if (order->reel)
        return alloc_string(order->reel);
    if (order->keep)
        return text_format("%s/" KEPT_REEL, order->keep);
    if (order->format != RESULT_TEXT)
        return NULL;
    Error ignored;
    char *cache = access(".", W_OK) == 0 ? NULL : cache_root(&ignored);
    char *path = text_format("%s%s%s-%s.reel", cache ? cache : "", cache ? "/" : "", lab->name,
                             order->case_name ? order->case_name : "failure");
    free(cache);
    return path;
}

static int try_case(const Order *order, const Lab *lab) {
    const LabCase *chosen = lab_find_case(lab, order->case_name);
    Error error;
    bool is_right = false;
    if (chosen && !(chosen->is_hidden && order->request.is_others))
        return grade_one_case(lab, &order->request, chosen, stdout, &is_right, &error)
                   ? (is_right ? STATUS_OK : STATUS_FAILED)
                   : command_fail("%s", error.message);
    Text names = {0};
    for (size_t i = 0; i < lab->cases.count; i++)
        if (!lab->cases.items[i].is_hidden)
            text_print(&names, "%s%s", names.length ? ", " : "", lab->cases.items[i].name);
    command_fail("%s has no public case '%s'. It has: %s.", lab->name, order->case_name,
                 text_string(&names));
    text_free(&names);
    return STATUS_UNABLE;
}

static int give_grade(const Order *order, const Lab *lab) {
    Error error;
    if (order->keep && !folder_make(order->keep, &error))
        return command_fail("%s", error.message);
    if (order->keep)
        unlink(order->request.reel_path);
    Grade grade;
    int status = STATUS_OK;
    if (!grade_file(lab, &order->request, &grade, &error) ||
        (order->keep && !feedback_keep(&grade, order->keep, &error))) {
        status = command_fail("%s", error.message);
    } else {
        results_print(stdout, &grade, order->format);
        status = order->format != RESULT_TEXT || grade_is_full(&grade) ? STATUS_OK : STATUS_FAILED;
    }
    grade_free(&grade);
    return status;
}

static int obey(Order order, const Lab *lab) {
    Error error;
    if (!grade_check_isolation(lab, NULL, order.request.is_others && !order.allows_weakness,
                               &error))
        return command_fail("%s", error.message);
    char *file = order.request.file ? NULL : default_file(lab), *reel = choose_reel(&order, lab);
    order.request.file = file ? file : order.request.file;
    order.request.reel_path = reel;
    // Kept feedback is read beside its reel, wherever the two are sent.
    order.request.reel_name = order.keep ? KEPT_REEL : reel;
    int status = order.case_name ? try_case(&order, lab) : give_grade(&order, lab);
    free(reel);
    free(file);
    return status;
}

int command_grade(int count, char **words) {
    Order order = {0};
    Options options = options_begin(count, words, HELP);
    read_options(&options, &order);
    if (options.stopped)
        return options.status;
    if (order.lists)
        return list_labs();
    Lab lab;
    Error error;
    if (!lab_open(order.lab ? order.lab : ".", &lab, &error))
        return command_fail("%s", error.message);
    int status = obey(order, &lab);
    lab_free(&lab);
    return status;
}
