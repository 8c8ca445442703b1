// Builds a submission and runs it on the cases.
#include "grader/run/grading_run.h"

#include "tracer/base/bounds.h"

#include <inttypes.h>
#include <stdlib.h>

static int by_elements(const void *one, const void *other, void *context) {
    const Problem *problems = context;
    size_t first = *(const size_t *)one, second = *(const size_t *)other;
    if (problems[first].elements != problems[second].elements)
        return problems[first].elements < problems[second].elements ? -1 : 1;
    return first < second ? -1 : 1;
}

bool exam_open(Exam *exam, const Lab *lab, const GradeRequest *request, bool prints, Error *error) {
    size_t count = lab->cases.count;
    *exam = (Exam){lab, request, sandbox_open(error), .void_case = NO_CASE};
    exam->bench = (Bench){lab, exam->sandbox, &exam->submission};
    exam->attempts = alloc_zeroed(count, sizeof *exam->attempts);
    exam->by_size = alloc_zeroed(count, sizeof *exam->by_size);
    CompilerChoice compiler = request->compiler ? request->compiler : COMPILER_CLANG;
    SubmissionRequest building = {request->file, compiler, request->is_others, prints};
    if (!exam->sandbox || !submission_build(lab, exam->sandbox, building, &exam->submission, error))
        return false;
    if (!request->problems)
        exam->own_problems = problems_make(lab, request->seed ? request->seed : lab->seed, error);
    exam->problems = request->problems ? request->problems : exam->own_problems;
    if (!exam->problems)
        return false;
    for (size_t i = 0; i < count; i++)
        exam->by_size[i] = i;
    qsort_r(exam->by_size, count, sizeof *exam->by_size, by_elements, (void *)exam->problems);
    exam->void_loss = exam->submission.loss;
    return true;
}

// An answer that is right only while host code can see the data was computed by host code.
bool exam_run_case(Exam *exam, size_t index, Error *error) {
    const Problem *problem = &exam->problems[index];
    Attempt *attempt = &exam->attempts[index], blind;
    if (!attempt_run(&exam->bench, problem, (AttemptRequest){0}, attempt, error))
        return false;
    if (attempt->loss != LOSS_NONE || attempt->private_bytes == 0)
        return true;
    if (!attempt_run(&exam->bench, problem, (AttemptRequest){.is_blind = true}, &blind, error))
        return false;
    if (blind.mismatch.kind != MISMATCH_NONE)
        attempt->loss = LOSS_HOST_COMPUTING;
    return true;
}

// Finishing a few totals on the host fails those cases. Doing the whole job there voids the rest,
// whose inputs are small enough to pass for counts.
static bool is_hosts_work(const Exam *exam, size_t index) {
    const Attempt *attempt = &exam->attempts[index];
    const Problem *problem = &exam->problems[index];
    if (attempt->loss == LOSS_HOST_COMPUTING)
        return attempt->tally.launches == 0 || 2 * attempt->private_bytes >= problem->device_bytes;
    return index == exam->by_size[exam->lab->cases.count - 1] && attempt->tally.launches == 0;
}

static void look_for_void(Exam *exam) {
    bool has_seen_answer = false;
    for (size_t place = exam->lab->cases.count; place-- > 0;) {
        size_t index = exam->by_size[place];
        Loss loss = exam->attempts[index].loss;
        bool is_answer = loss == LOSS_NONE || loss == LOSS_HOST_COMPUTING;
        if (loss == LOSS_LIBRARY || (is_answer && !has_seen_answer && is_hosts_work(exam, index))) {
            exam->void_loss = loss == LOSS_LIBRARY ? LOSS_LIBRARY : LOSS_HOST_COMPUTING;
            exam->void_case = index;
        }
        has_seen_answer |= is_answer;
    }
}

// Larger cases would only overrun again, and take longer over it.
bool exam_run(Exam *exam, Error *error) {
    if (exam->void_loss)
        return true;
    uint32_t overruns = 0;
    Loss overrun = LOSS_NONE;
    for (size_t place = 0; place < exam->lab->cases.count; place++) {
        size_t index = exam->by_size[place];
        Attempt *attempt = &exam->attempts[index];
        if (overruns >= LIMIT_GRADED_OVERRUNS) {
            attempt->loss = overrun;
        } else if (!exam_run_case(exam, index, error)) {
            return false;
        } else if (attempt->loss == LOSS_TIME_LIMIT || attempt->loss == LOSS_INSTRUCTION_LIMIT) {
            overrun = attempt->loss;
            overruns++;
        } else if (attempt->loss == LOSS_NONE) {
            overruns = 0;
        }
    }
    look_for_void(exam);
    return true;
}

void exam_close(Exam *exam) {
    problems_free(exam->own_problems, exam->lab->cases.count);
    submission_free(&exam->submission);
    sandbox_close(exam->sandbox);
    free(exam->attempts);
    free(exam->by_size);
}

bool exam_hides(const Exam *exam, size_t index) {
    return exam->request->is_others && exam->lab->cases.items[index].is_hidden;
}

Phrase exam_case_words(const Exam *exam, size_t index) {
    const LabCase *source = &exam->lab->cases.items[index];
    Text numbers = {0};
    for (size_t i = 0; i < source->numbers.count; i++) {
        const Number *number = &source->numbers.items[i];
        text_print(&numbers, "%s%s = %" PRId64, i ? ", " : " (", number->name, number->value);
    }
    Phrase words =
        phrase("\"%s\"%s%s", source->name, text_string(&numbers), numbers.length ? ")" : "");
    text_free(&numbers);
    return words;
}
