// Grades a personal lab's program with each fault alone, and as one student's, right and copied.
#include "grader/defend/defend.h"
#include "grader/lab/faults.h"
#include "tracer/base/file.h"

#include <stdlib.h>
#include <string.h>

static const char OWNER[] = "a student";

typedef struct {
    FILE *out;
    FaultyProgram program;
    GradeRequest request; // for a scratch file
    Weaknesses *found;
} FaultTrials;

// Prints its score and what it loses. Takes over `text`.
static bool try_text(FaultTrials *trials, const char *title, char *text, bool is_right,
                     const char *advice, Error *error) {
    const Lab *lab = trials->program.lab;
    Grade grade = {0};
    bool is_graded = file_write(trials->request.file, text, strlen(text), error) &&
                     grade_file(lab, &trials->request, &grade, error);
    if (is_graded) {
        fprintf(trials->out, "  %-34s %6g", title, grade.score);
        for (size_t i = 0, count = 0; i < lab->criteria.count; i++)
            if (grade.marks[i].deduction)
                fprintf(trials->out, "%s%s", count++ ? ", " : "  loses ",
                        lab->criteria.items[i].name);
        fputc('\n', trials->out);
        fflush(trials->out);
        if (grade.deduction == DEDUCTION_COMPILE_ERROR)
            strings_print(&trials->found->holes, "%s does not compile.", title);
        else if (grade_is_full(&grade) != is_right)
            strings_print(&trials->found->holes, "%s %s marks. %s", title,
                          is_right ? "loses" : "earns full", advice);
    }
    grade_free(&grade);
    free(text);
    return is_graded;
}

static bool try_all(FaultTrials *trials, Error *error) {
    const FaultyProgram *program = &trials->program;
    fputs("Scores with each fault alone, and with a student's numbers:\n", trials->out);
    for (size_t i = 0; i < program->faults.count; i++) {
        StringList one = {0};
        strings_add(&one, program->faults.items[i]);
        bool is_tried =
            try_text(trials, phrase(FAULT_PREFIX "%s", one.items[0]).text,
                     faults_apply(program, &one, NULL), false, "Add a case that shows it.", error);
        strings_free(&one);
        if (!is_tried)
            return false;
    }
    return try_text(trials, "A student's right answer",
                    faults_apply(program, &(StringList){0}, OWNER), true,
                    "Both the solution and " LAB_CASES " must follow the personal numbers.",
                    error) &&
           try_text(trials, "The solution under their name",
                    text_format(OWNER_LINE " %s\n%s", OWNER, program->text), false,
                    "Let the right answers depend on the personal numbers.", error) &&
           fputc('\n', trials->out) != EOF;
}

bool defend_try_faults(FILE *out, const GradedAnswer *solution, Weaknesses *found, Error *error) {
    Sandbox *scratch = sandbox_open(error);
    if (!scratch)
        return false;
    char *path = text_format("%s/" LAB_STARTER, sandbox_private(scratch));
    FaultTrials trials = {out, .request = solution->request, .found = found};
    trials.request.file = path;
    bool is_tried =
        faults_load(solution->grade.lab, &trials.program, error) && try_all(&trials, error);
    faults_free(&trials.program);
    free(path);
    sandbox_close(scratch);
    return is_tried;
}
