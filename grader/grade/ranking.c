#include "grader/grade/ranking.h"

#include <assert.h>
#include <string.h>

// The marks may forgive a case or an error, but a rank does not.
static const char *find_obstacle(const GradingRun *grading) {
    const Lab *lab = grading->lab;
    bool is_wrong = grading->rejection, has_error = false;
    for (size_t i = 0; i < lab->cases.count; i++) {
        is_wrong |= grading->results[i].deduction != DEDUCTION_NONE;
        has_error |= grading->results[i].first_error != DEDUCTION_NONE;
    }
    if (is_wrong || has_error)
        return is_wrong ? "not every case is right" : "a case has an error";
    // Neither what the host does in such memory nor the migration of managed pages is estimated.
    const CaseMetrics *metrics = &grading->results[lab->leaderboard.case_index].metrics;
    if (metrics->mapped_bytes > 0)
        return "kernels use managed or pinned memory, whose cost is not all estimated";
    return metrics->staged_bytes > 0 ? "host code prepares the inputs, which is not estimated"
                                     : NULL;
}

Ranking ranking_compute(const GradingRun *grading) {
    const Leaderboard *board = &grading->lab->leaderboard;
    assert(board->count);
    Ranking ranking = {find_obstacle(grading), .nickname = grading->submission.nickname};
    double figure = 0;
    Error ignored; // the rubric's reader has checked the name
    if (!ranking.obstacle)
        metrics_evaluate(&grading->results[board->case_index].metrics, &(NamedNumbers){0},
                         board->count, &figure, &ignored);
    ranking.figure = (uint64_t)figure;
    return ranking;
}

Phrase ranking_heading(const Lab *lab) {
    const char *count = lab->leaderboard.count;
    return phrase("%s%s", strcmp(count, "time") == 0 ? "Estimated time" : count,
                  metrics_is_duration(count) ? " (ns)" : "");
}

Phrase ranking_format(const Lab *lab, uint64_t figure) {
    const char *count = lab->leaderboard.count;
    return phrase("%s %s", format_count(figure).text, metrics_is_duration(count) ? "ns" : count);
}
