#include "grader/run/public_run.h"

static bool is_explained(const Mark *mark) {
    return mark->deduction != DEDUCTION_NONE && !mark->is_capped;
}

static bool is_smaller(const GradingRun *grading, size_t index, size_t rank) {
    for (size_t i = 0; i < rank; i++)
        if (grading->by_size[i] == index)
            return true;
    return false;
}

// A figure rests on all of its criterion's cases. A failure is explained by the smallest case that
// shows it and is not hidden, so the search for one ends there. Computing on the host may yet be
// excused.
static bool rests_on(const GradingRun *grading, const Mark *mark, size_t rank) {
    if (mark->deduction != DEDUCTION_NEEDS_CORRECT &&
        !criterion_has_case(mark->criterion, grading->by_size[rank]))
        return false;
    if (mark->deduction == DEDUCTION_INEFFICIENT)
        return true;
    size_t found = marks_case_to_explain(grading, mark);
    return !is_smaller(grading, found, rank) || grading_hides_case(grading, found) ||
           grading->results[found].deduction == DEDUCTION_HOST_COMPUTING;
}

// The reel that is kept is that of the first explanation. A wrong guess costs only time.
static size_t guess_kept_case(const GradingRun *grading, const Mark *marks) {
    for (size_t i = 0; i < grading->lab->criteria.count; i++) {
        size_t index =
            is_explained(&marks[i]) ? marks_case_to_explain(grading, &marks[i]) : NO_CASE;
        if (index != NO_CASE && !grading_hides_case(grading, index))
            return index;
    }
    return NO_CASE;
}

// A wrong value's reel comes from the runs that follow it back, and an overrun's has no arrays.
static bool keeps_first_reel(Deduction deduction) {
    return deduction != DEDUCTION_WRONG_OUTPUT && deduction != DEDUCTION_CHANGED_INPUT &&
           !deduction_is_overrun(deduction);
}

// Computing on the host is judged against the inputs' size, so no such result can stay.
static CasePlan plan_case(const GradingRun *grading, size_t rank, const void *context) {
    const Mark *marks = context;
    size_t index = grading->by_size[rank];
    Deduction deduction = grading->results[index].deduction;
    bool is_needed = deduction == DEDUCTION_HOST_COMPUTING;
    for (size_t i = 0; i < grading->lab->criteria.count; i++)
        is_needed |= is_explained(&marks[i]) && rests_on(grading, &marks[i], rank);
    if (!is_needed)
        return PLAN_SKIP;
    bool is_viewed = grading->request->reel_path && keeps_first_reel(deduction) &&
                     index == guess_kept_case(grading, marks);
    return is_viewed ? PLAN_RUN_TO_VIEW : PLAN_RUN;
}

// A rejection can rest on any case.
bool public_run(GradingRun *grading, const Mark *marks, Error *error) {
    const CasePlanner planner = {plan_case, marks};
    bool is_rejected = grading->rejection != DEDUCTION_NONE;
    return grading_use_public_inputs(grading, error) &&
           grading_run_cases(grading, is_rejected ? NULL : &planner, error);
}
