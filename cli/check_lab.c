// warpreel check-lab: grades a lab's solution and its starter, and looks for ways to game it.
#include "cli/commands.h"
#include "cli/lab_list.h"
#include "grader/defend/defend.h"
#include "grader/defend/references.h"
#include "grader/lab/faults.h"
#include "grader/results/results.h"

#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "usage: warpreel check-lab [LAB...] [OPTION...]\n"
    "\n"
    "Shows that a lab's solution earns full marks, and that its starter compiles but loses marks.\n"
    "Then it pads, dilutes and serializes both, to show that no such change raises a score.\n"
    "It also warns of a criterion that can be gamed. If each student has their own starter, it\n"
    "shows that each fault costs marks, and that a copy does not pass.\n"
    "With no LAB it checks the lab in the current folder, or else all the labs.\n"
    "\n"
    "  --solution FILE        use this instead of solutions/FOLDER.cu\n"
    "  --compiler clang|nvcc  the default is clang\n"
    "  --quick                do not grade the changed versions, or each fault\n"
    "  --update               store the solution's figures as the references, and make a\n"
    "                         personal lab's starters from it; implies --quick\n"
    "\n"
    "The exit status is 0 if the labs are ready, 1 if not, and 2 for a mistake in a lab's files.\n"
    "\n"
    "example:\n"
    "  warpreel check-lab device-scan\n";

typedef struct {
    GradeRequest solution; // its file is NULL for the lab's own
    bool updates, is_quick;
} CheckOptions;

static void print_table(const Grade *solution, const Grade *starter) {
    const Lab *lab = solution->lab;
    printf("%s: %s, with %s\n\n  %-22s %7s %9s %8s\n", lab->name, lab->title, solution->compiler,
           "", "points", "solution", "starter");
    for (size_t i = 0; i < lab->criteria.count; i++) {
        const Mark *mark = &solution->marks[i];
        printf("  %-22s %7s %9s %8s   %s\n", mark->criterion->name, mark_points_text(mark).text,
               mark_score_text(mark).text, mark_score_text(&starter->marks[i]).text, mark->summary);
    }
    printf("  %-22s %7g %9g %8g\n\n", "Score", lab_points(lab), solution->score, starter->score);
}

static bool is_built(const Grade *grade) {
    return grade->deduction != DEDUCTION_COMPILE_ERROR && grade->deduction != DEDUCTION_UNREADABLE;
}

static int not_ready(const char *reason) {
    printf("Not ready: %s.\n\n", reason);
    return STATUS_FAILED;
}

static void print_all(const char *heading, const StringList *entries) {
    Printer printer = {.out = stdout};
    if (entries->count > 0)
        printf("%s:\n", heading);
    for (size_t i = 0; i < entries->count; i++) {
        print_paragraph(&printer, 2, "%s", entries->items[i]);
        putchar('\n');
    }
}

// A lab of format 1 was written before these checks, so they only warn.
static int judge(const Lab *lab, const Weaknesses *found, bool is_quick) {
    print_all(lab->format == 1 ? "Warning: useless changes earn marks"
                               : "Useless changes earn marks",
              &found->holes);
    print_all("Warnings", &found->warnings);
    if (lab->format > 1 && found->holes.count > 0)
        return not_ready("a useless change raises a score");
    bool is_shown = !is_quick && found->holes.count == 0 && !found->is_incomplete;
    printf("Ready: the solution earns full marks, and the starter does not.%s\n\n",
           is_shown ? " No change raises a score." : "");
    return STATUS_OK;
}

static int defend(const GradedAnswer *solution, const GradedAnswer *starter, bool is_quick) {
    const Lab *lab = solution->grade.lab;
    Weaknesses found = {0};
    Error error;
    fflush(stdout);
    defend_read_rubric(lab, solution->request.case_data, &found);
    int status = is_quick || defend_try_changes(stdout, solution, starter, &found, &error)
                     ? judge(lab, &found, is_quick)
                     : command_fail("%s", error.message);
    strings_free(&found.holes);
    strings_free(&found.warnings);
    return status;
}

static int check_faults(const GradedAnswer *solution) {
    Weaknesses found = {0};
    Error error;
    int status = STATUS_OK;
    if (!defend_try_faults(stdout, solution, &found, &error)) {
        status = command_fail("%s", error.message);
    } else if (found.holes.count > 0) {
        print_all("Mistakes in the starters", &found.holes);
        status = not_ready("not every student would get a fair mark");
    }
    strings_free(&found.holes);
    return status;
}

static void suggest_tolerance(const Grade *solution) {
    const Lab *lab = solution->lab;
    bool is_near = false;
    for (size_t i = 0; i < lab->cases.count; i++)
        is_near |= solution->verdicts[i].is_near;
    if (!is_near || !tolerance_is_exact(lab->tolerance))
        return;
    putchar('\n');
    print_paragraph(&(Printer){.out = stdout}, 0,
                    "A wrong float is very near the expected one, and this lab compares floats "
                    "exactly. To allow for rounding, give " LAB_RUBRIC " %s\"tolerance\": "
                    "{\"absolute\": 1e-4, \"relative\": 1e-4}.",
                    lab->format == 1 ? "\"format\": 2 and " : "");
}

// References are the figures of the lab's own solution, with clang. Any other only reports.
static int print_verdict(const GradedAnswer *solution, const GradedAnswer *starter,
                         const CheckOptions *options) {
    print_table(&solution->grade, &starter->grade);
    bool is_reference = options->solution.compiler != COMPILER_NVCC && !options->solution.file;
    if (references_print(stdout, &solution->grade, is_reference) > 0)
        return not_ready("a reference is stale. To store the measured figures, add --update");
    if (!grade_is_perfect(&solution->grade) || !is_built(&starter->grade)) {
        bool blames_starter = grade_is_perfect(&solution->grade);
        not_ready(blames_starter ? "the starter does not compile" : "the solution loses marks");
        results_print_text(stdout, blames_starter ? &starter->grade : &solution->grade);
        suggest_tolerance(&solution->grade);
        return STATUS_FAILED;
    }
    if (grade_is_full(&starter->grade))
        return not_ready("the starter earns full marks");
    bool has_faults = lab_is_personal(solution->grade.lab) && !options->is_quick;
    int status = has_faults ? check_faults(solution) : STATUS_OK;
    return status == STATUS_OK ? defend(solution, starter, options->is_quick) : status;
}

// Returns NULL if there is no such file. The caller frees the path.
static char *find_solution(const Lab *lab, const char *given, Error *error) {
    char *path = given ? alloc_string(given) : lab_solution_path(lab);
    if (path_is_file(path))
        return path;
    error_set(error, "%s has no solution at %s. Name one with --solution", lab->name, path);
    free(path);
    return NULL;
}

static CaseData *generate_cases(const Lab *lab, Error *error) {
    CaseData *case_data = case_data_generate(lab, lab->seed, NULL, error);
    if (!case_data || defend_check_divisors(lab, case_data, error))
        return case_data;
    case_data_free(case_data, lab->cases.count);
    return NULL;
}

// Reads the lab again, so that the check which follows is of the file as it now is.
static bool update(Lab *lab, GradeRequest request, Error *error) {
    Grade solution = {0};
    size_t count = 0;
    char *path = find_solution(lab, request.file, error);
    CaseData *case_data = path ? generate_cases(lab, error) : NULL;
    request.file = path;
    request.case_data = case_data;
    bool is_updated = case_data && grade_file(lab, &request, &solution, error) &&
                      references_update(&solution, &count, error);
    grade_free(&solution);
    case_data_free(case_data, lab->cases.count);
    free(path);
    if (!is_updated)
        return false;
    printf("Updated %s in %s/" LAB_RUBRIC ".\n\n", format_plural(count, "reference").text,
           lab->folder);
    Lab old = *lab;
    is_updated = lab_open(old.folder, lab, error);
    lab_free(&old);
    return is_updated;
}

static bool grade_answer(const Lab *lab, GradedAnswer *answer, Error *error) {
    GradeRequest request = answer->request;
    return grade_file(lab, &request, &answer->grade, error);
}

// A personal lab's starters are made from its own solution, and not from any other.
static int check_starters(const Lab *lab, const CheckOptions *options) {
    if (!lab_is_personal(lab) || options->solution.file)
        return STATUS_OK;
    FaultyProgram program = {0};
    Error error;
    char *path = find_solution(lab, NULL, &error);
    int status = STATUS_OK;
    if (!path || !faults_read(lab, path, &program, &error) ||
        (options->updates && !faults_store(&program, &error)))
        status = command_fail("%s", error.message);
    else if (options->updates)
        printf("Wrote " LAB_STARTER " and " LAB_STARTERS " in %s.\n", lab->folder);
    else if (!faults_are_stored(&program))
        status = not_ready(phrase("the starters of %s are not made from this solution. To make "
                                  "them, add --update",
                                  lab->name)
                               .text);
    faults_free(&program);
    free(path);
    return status;
}

static int check(Lab *lab, const CheckOptions *options) {
    Error error;
    if (options->updates && !update(lab, options->solution, &error))
        return command_fail("%s", error.message);
    char *solution_path = find_solution(lab, options->solution.file, &error);
    char *starter_path = text_format("%s/" LAB_STARTER, lab->folder);
    CaseData *case_data = solution_path ? generate_cases(lab, &error) : NULL;
    CompilerChoice compiler = options->solution.compiler;
    GradedAnswer solution = {.request = {solution_path, compiler, .case_data = case_data}};
    GradedAnswer starter = {.request = {starter_path, compiler, .case_data = case_data}};
    bool is_graded =
        case_data && grade_answer(lab, &solution, &error) && grade_answer(lab, &starter, &error);
    int status =
        is_graded ? print_verdict(&solution, &starter, options) : command_fail("%s", error.message);
    fflush(stdout);
    grade_free(&solution.grade);
    grade_free(&starter.grade);
    case_data_free(case_data, lab->cases.count);
    free(starter_path);
    free(solution_path);
    return status;
}

static int check_all(const StringList *names, const CheckOptions *options) {
    Labs labs = {0};
    Error error;
    bool is_open = lab_list_open(names, &labs, &error);
    int status = is_open ? STATUS_OK : command_fail("%s", error.message);
    for (size_t i = 0; is_open && i < labs.count; i++) {
        int own = check_starters(&labs.items[i], options);
        own = own == STATUS_OK ? check(&labs.items[i], options) : own;
        status = own > status ? own : status;
    }
    lab_list_free(&labs);
    return status;
}

int command_check_lab(int argc, char **argv) {
    StringList names = {0};
    CheckOptions chosen = {0};
    Options options = options_begin(argc, argv, HELP);
    while (options_more(&options))
        if (options_flag(&options, "--update"))
            chosen.updates = chosen.is_quick = true;
        else if (options_flag(&options, "--quick"))
            chosen.is_quick = true;
        else if (!options_compiler(&options, &chosen.solution.compiler) &&
                 !options_value(&options, "--solution", &chosen.solution.file) &&
                 !lab_list_take(&options, &names))
            options_reject(&options);
    if (chosen.updates && chosen.solution.compiler == COMPILER_NVCC)
        options_fail(&options, "references are measured with clang, so leave out --compiler");
    if (names.count == 0 && lab_is_folder("."))
        strings_add(&names, ".");
    if (chosen.solution.file && names.count != 1)
        options_fail(&options, "--solution is for one lab, so name one");
    int status = options.stopped ? options.status : check_all(&names, &chosen);
    strings_free(&names);
    return status;
}
