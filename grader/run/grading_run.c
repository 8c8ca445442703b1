// Builds a submission and runs it on the cases.
#include "grader/run/grading_run.h"

#include "tracer/base/bounds.h"
#include "tracer/base/numbers.h"

#include <assert.h>
#include <stdlib.h>

static int by_elements(const void *one, const void *other, void *context) {
    const CaseData *case_data = context;
    size_t first = *(const size_t *)one, second = *(const size_t *)other;
    if (case_data[first].elements != case_data[second].elements)
        return case_data[first].elements < case_data[second].elements ? -1 : 1;
    return first < second ? -1 : 1;
}

// Returns false if there is no data.
static bool begin_cases(GradingRun *grading, const CaseData *case_data) {
    size_t count = grading->lab->cases.count;
    grading->case_data = case_data;
    if (!case_data)
        return false;
    for (size_t i = 0; i < count; i++)
        grading->by_size[i] = i;
    qsort_r(grading->by_size, count, sizeof *grading->by_size, by_elements, (void *)case_data);
    grading->rejection = grading->submission.deduction;
    grading->rejection_case = NO_CASE;
    return true;
}

const char *grading_seed(const GradingRun *grading) {
    return grading->request->seed ? grading->request->seed : grading->lab->seed;
}

// Shared data is that of the practice starter, so a personal one needs its own.
static bool use_inputs(GradingRun *grading, const char *seed, const CaseData *shared,
                       Error *error) {
    const char *owner = grading->submission.owner;
    case_data_free(grading->owned_case_data, grading->lab->cases.count);
    grading->owned_case_data = NULL;
    if (shared && !owner)
        return begin_cases(grading, shared);
    grading->owned_case_data = case_data_generate(grading->lab, seed, owner, error);
    return begin_cases(grading, grading->owned_case_data);
}

bool grading_open(GradingRun *grading, const Lab *lab, const GradeRequest *request,
                  bool allows_printf, Error *error) {
    size_t count = lab->cases.count;
    assert(count > 0);
    *grading = (GradingRun){lab, request, sandbox_open(error), .rejection_case = NO_CASE,
                            .allows_printf = allows_printf};
    grading->fixture = (Fixture){lab, grading->sandbox, &grading->submission};
    grading->results = alloc_zeroed(count, sizeof *grading->results);
    grading->by_size = alloc_zeroed(count, sizeof *grading->by_size);
    CompilerChoice compiler = request->compiler ? request->compiler : COMPILER_CLANG;
    SubmissionRequest build_request = {request->file,
                                       compiler,
                                       request->is_untrusted,
                                       allows_printf,
                                       request->reel_path != NULL,
                                       request->submitters};
    if (!grading->sandbox ||
        !submission_build(lab, grading->sandbox, build_request, &grading->submission, error))
        return false;
    return use_inputs(grading, grading_seed(grading), request->case_data, error);
}

// If the answer is right only when host code can read the device's data, host code computed it.
bool grading_run_case(GradingRun *grading, size_t index, CaseRunOptions options, Error *error) {
    assert(index < grading->lab->cases.count);
    assert(!grading->submission.deduction);
    const CaseData *data = &grading->case_data[index];
    CaseResult *result = &grading->results[index], masked;
    if (!case_run(&grading->fixture, data, options, result, error))
        return false;
    if (result->deduction != DEDUCTION_NONE || result->private_bytes == 0)
        return true;
    options = (CaseRunOptions){.masks_readback = true};
    if (!case_run(&grading->fixture, data, options, &masked, error))
        return false;
    // Values that were read only to be printed may have used up the allowance for counts.
    if (masked.mismatch.kind != MISMATCH_NONE &&
        result->count_bytes > grading->lab->readback_bytes) {
        options.skipped_count_bytes = result->count_bytes - grading->lab->readback_bytes;
        if (!case_run(&grading->fixture, data, options, &masked, error))
            return false;
    }
    if (masked.mismatch.kind != MISMATCH_NONE)
        result->deduction = DEDUCTION_HOST_COMPUTING;
    return true;
}

// Doing the whole job on the host rejects the submission, because its small cases would pass: their
// inputs are no larger than a count.
static bool is_computed_on_host(const GradingRun *grading, size_t index) {
    const CaseResult *result = &grading->results[index];
    const CaseData *data = &grading->case_data[index];
    if (result->deduction == DEDUCTION_HOST_COMPUTING)
        return result->metrics.launches == 0 || 2 * result->private_bytes >= data->device_bytes;
    return index == grading->by_size[grading->lab->cases.count - 1] &&
           result->metrics.launches == 0;
}

static void check_for_rejection(GradingRun *grading) {
    bool has_seen_answer = false;
    for (size_t rank = grading->lab->cases.count; rank-- > 0;) {
        size_t index = grading->by_size[rank];
        Deduction deduction = grading->results[index].deduction;
        bool is_answer = deduction == DEDUCTION_NONE || deduction == DEDUCTION_HOST_COMPUTING;
        if (deduction == DEDUCTION_LIBRARY ||
            (is_answer && !has_seen_answer && is_computed_on_host(grading, index))) {
            grading->rejection =
                deduction == DEDUCTION_LIBRARY ? DEDUCTION_LIBRARY : DEDUCTION_HOST_COMPUTING;
            grading->rejection_case = index;
        }
        has_seen_answer |= is_answer;
    }
}

// Host code that only finishes the job, from a few partial results, has a right answer with an
// error in it. With more to do, the case stays wrong.
static void excuse_partial_results(GradingRun *grading) {
    const Lab *lab = grading->lab;
    for (size_t index = 0; !grading->rejection && index < lab->cases.count; index++) {
        CaseResult *result = &grading->results[index];
        uint64_t allowed =
            larger(LIMIT_GRADED_PARTIAL_BYTES,
                   grading->case_data[index].device_bytes / LIMIT_GRADED_PARTIAL_SHARE);
        bool is_judged = false;
        for (size_t i = 0; i < lab->criteria.count; i++)
            is_judged |= lab->criteria.items[i].kind == CRITERION_SOUND &&
                         lab->criteria.items[i].points > 0 && !lab->criteria.items[i].is_bonus &&
                         criterion_has_case(&lab->criteria.items[i], index);
        if (result->deduction != DEDUCTION_HOST_COMPUTING || result->private_bytes > allowed ||
            !is_judged)
            continue;
        result->deduction = DEDUCTION_NONE;
        result->first_error = result->first_error ? result->first_error : DEDUCTION_HOST_COMPUTING;
    }
}

// Whole arrays take time and memory, so a run with them counts only if it ends as expected.
static bool run_as_planned(GradingRun *grading, size_t index, CasePlan plan, Error *error) {
    if (plan == PLAN_RUN_TO_VIEW) {
        Deduction expected = grading->results[index].deduction;
        CaseRunOptions options = {.recorded = grading->request->recorded, .keeps_contents = true};
        Error ignored;
        if (grading_run_case(grading, index, options, &ignored) &&
            grading->results[index].deduction == expected)
            return true;
    }
    CaseRunOptions options = {.needs_no_reel = grading_hides_case(grading, index)};
    return grading_run_case(grading, index, options, error);
}

// Stops after repeated timeouts: larger cases would only time out again.
bool grading_run_cases(GradingRun *grading, const CasePlanner *planner, Error *error) {
    if (grading->rejection)
        return true;
    uint32_t timeouts = 0;
    Deduction timeout = DEDUCTION_NONE;
    for (size_t rank = 0; rank < grading->lab->cases.count; rank++) {
        size_t index = grading->by_size[rank];
        CaseResult *result = &grading->results[index];
        CasePlan plan = planner ? planner->plan(grading, rank, planner->context) : PLAN_RUN;
        if (plan == PLAN_SKIP) {
            result->is_private = true;
        } else if (timeouts >= LIMIT_GRADED_OVERRUNS) {
            *result = (CaseResult){.deduction = timeout};
        } else if (!run_as_planned(grading, index, plan, error)) {
            return false;
        } else if (deduction_is_overrun(result->deduction)) {
            timeout = result->deduction;
            timeouts++;
        } else if (result->deduction == DEDUCTION_NONE) {
            timeouts = 0;
        }
    }
    check_for_rejection(grading);
    excuse_partial_results(grading);
    return true;
}

bool grading_use_public_inputs(GradingRun *grading, Error *error) {
    const Lab *lab = grading->lab;
    for (size_t i = 0; i < lab->cases.count; i++)
        case_run_forget(&grading->fixture, &grading->case_data[i]);
    grading->has_private_inputs = false;
    return use_inputs(grading, lab->public_seed, grading->request->public_data, error);
}

void grading_close(GradingRun *grading) {
    case_data_free(grading->owned_case_data, grading->lab->cases.count);
    submission_free(&grading->submission);
    sandbox_close(grading->sandbox);
    free(grading->results);
    free(grading->by_size);
}

bool grading_hides_case(const GradingRun *grading, size_t index) {
    assert(index < grading->lab->cases.count);
    return grading->has_private_inputs || grading->results[index].is_private ||
           (grading->request->is_untrusted && grading->lab->cases.items[index].is_hidden);
}

Phrase grading_describe_case(const GradingRun *grading, size_t index) {
    const LabCase *spec = &grading->lab->cases.items[index];
    Text numbers = {0};
    const NamedNumbers *given = &grading->case_data[index].given;
    for (size_t i = 0; i < given->count; i++) {
        const NamedNumber *number = &given->items[i];
        text_print(&numbers, "%s%s = %s", i ? ", " : " (", number->name,
                   number_format(number).text);
    }
    Phrase description =
        phrase("\"%s\"%s%s", spec->name, text_string(&numbers), numbers.length ? ")" : "");
    text_free(&numbers);
    return description;
}
