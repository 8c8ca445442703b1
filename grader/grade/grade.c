// A grading from end to end: build, run, mark, and explain each loss once.
#include "grader/grade/grade.h"

#include "grader/feedback/feedback.h"
#include "tracer/base/utf8.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Exam *exam;
    Grade *grade;
    bool *is_explained; // by case
    Moment first;       // of the first lesson that has one
    char *text;
    size_t size;
    Lesson lesson; // the one being written, into `text`
} Teacher;

static void begin_lesson(Teacher *teacher) {
    FILE *out = alloc_or_exit(open_memstream(&teacher->text, &teacher->size));
    teacher->lesson = (Lesson){{.out = out}, .moment.in_case = NO_CASE};
}

// Gives the text, or NULL if nothing was said.
static char *end_lesson(Teacher *teacher, Loss loss) {
    fclose(teacher->lesson.printer.out);
    if (teacher->first.in_case == NO_CASE) {
        text_free(&teacher->first.options);
        teacher->first = teacher->lesson.moment;
    } else {
        text_free(&teacher->lesson.moment.options);
    }
    char *text = teacher->size > 0 ? utf8_repair(teacher->text, teacher->size) : NULL;
    free(teacher->text);
    if (text && !teacher->grade->loss)
        teacher->grade->loss = loss;
    return text;
}

static void teach_refusal(Teacher *teacher) {
    const Exam *exam = teacher->exam;
    begin_lesson(teacher);
    if (exam->void_case == NO_CASE)
        print(&teacher->lesson.printer, INK_PLAIN, "%s", text_string(&exam->submission.why));
    else
        lesson_of_failure(exam, exam->void_case, &teacher->lesson);
    teacher->grade->marks[0].blamed = teacher->lesson.blamed;
    teacher->grade->refusal = end_lesson(teacher, exam->void_loss);
}

// A case is explained once, and a failure's lesson holds its errors too.
static void teach_mark(Teacher *teacher, Mark *mark) {
    const Exam *exam = teacher->exam;
    size_t index = marks_telling_case(exam, mark);
    bool is_of_errors = mark->criterion->kind == CRITERION_SOUND && mark->loss >= LOSS_FINDING;
    if (index == NO_CASE || mark->waits ||
        (mark->loss != LOSS_INEFFICIENT && teacher->is_explained[index]))
        return;
    Loss loss = mark->loss == LOSS_NEEDS_CORRECT ? exam->attempts[index].loss : mark->loss;
    begin_lesson(teacher);
    if (mark->loss == LOSS_INEFFICIENT)
        lesson_of_cost(exam, mark, index, &teacher->lesson);
    else
        (is_of_errors ? lesson_of_errors : lesson_of_failure)(exam, index, &teacher->lesson);
    teacher->is_explained[index] |= mark->loss != LOSS_INEFFICIENT && !is_of_errors;
    if (*mark->criterion->advice && mark->loss != LOSS_NEEDS_CORRECT)
        print_paragraph(&teacher->lesson.printer, 2, "%s", mark->criterion->advice);
    mark->blamed = teacher->lesson.blamed;
    mark->lesson = end_lesson(teacher, loss);
}

static void teach(const Exam *exam, Grade *grade) {
    const Lab *lab = exam->lab;
    Teacher teacher = {exam, grade, alloc_zeroed(lab->cases.count, sizeof(bool)),
                       .first.in_case = NO_CASE};
    if (exam->void_loss)
        teach_refusal(&teacher);
    for (size_t i = 0; !exam->void_loss && i < lab->criteria.count; i++)
        if (grade->marks[i].loss)
            teach_mark(&teacher, &grade->marks[i]);
    Error error;
    if (teacher.first.in_case != NO_CASE && exam->request->reel_path &&
        !(grade->view = lesson_keep_reel(exam, &teacher.first, &error)))
        grade->note = text_format("There is no reel to view: %s.", error.message);
    else if (exam->submission.mentions_printf && teacher.first.in_case != NO_CASE)
        grade->note = text_format("Kernels print nothing while they are graded. To see it, add "
                                  "--case '%s'.",
                                  lab->cases.items[teacher.first.in_case].name);
    text_free(&teacher.first.options);
    free(teacher.is_explained);
}

static void sum_up(const Exam *exam, Grade *grade) {
    const Lab *lab = exam->lab;
    const char *compiler = exam->submission.program.compiler;
    bool is_nvcc = exam->request->compiler == COMPILER_NVCC;
    grade->compiler = alloc_string(compiler ? compiler : is_nvcc ? "nvcc" : "clang");
    grade->file = alloc_string(exam->submission.file);
    marks_give(exam, grade->marks);
    for (size_t i = 0; i < lab->criteria.count; i++)
        grade->score += grade->marks[i].score;
    const double million = 1e6; // so that 33.33 + 33.33 is 66.66
    grade->score = round(grade->score * million) / million;
    for (size_t i = 0; i < lab->cases.count; i++)
        grade->verdicts[i] = (Verdict){exam->void_loss ? exam->void_loss : exam->attempts[i].loss,
                                       exam->attempts[i].errors};
}

bool grade_file(const Lab *lab, const GradeRequest *request, Grade *grade, Error *error) {
    *grade = (Grade){lab, .marks = alloc_zeroed(lab->criteria.count, sizeof(Mark)),
                     .verdicts = alloc_zeroed(lab->cases.count, sizeof(Verdict))};
    Exam exam;
    bool is_graded = exam_open(&exam, lab, request, false, error) && exam_run(&exam, error);
    if (is_graded) {
        sum_up(&exam, grade);
        teach(&exam, grade);
    }
    exam_close(&exam);
    return is_graded;
}

bool grade_check_isolation(const Lab *lab, const char *others, bool is_required, Error *error) {
    char *solution = lab_solution_path(lab);
    const char *secrets[4] = {lab->folder}, **next = secrets + 1;
    if (path_is_file(solution))
        *next++ = solution;
    *next = others;
    char *weakness = sandbox_weakness(secrets);
    bool refuses = weakness && is_required;
    if (refuses)
        error_set(error, "%s\nTo grade someone else's code even so, add --weak-isolation.",
                  weakness);
    else if (weakness)
        fprintf(stderr, "warpreel: note: %s\n", weakness);
    free(solution);
    free(weakness);
    return !refuses;
}

bool grade_is_full(const Grade *grade) {
    for (size_t i = 0; i < grade->lab->criteria.count; i++)
        if (grade->marks[i].score < grade->marks[i].criterion->points)
            return false;
    return true;
}

void grade_free(Grade *grade) {
    for (size_t i = 0; grade->marks && i < grade->lab->criteria.count; i++) {
        free(grade->marks[i].summary);
        free(grade->marks[i].lesson);
        blamed_line_free(&grade->marks[i].blamed);
    }
    free(grade->marks);
    free(grade->verdicts);
    free(grade->file);
    free(grade->compiler);
    free(grade->refusal);
    free(grade->view);
    free(grade->note);
}
