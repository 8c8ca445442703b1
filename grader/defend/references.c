#include "grader/defend/references.h"

#include "grader/defend/changes.h"
#include "grader/defend/json_edit.h"
#include "tracer/base/bounds.h"

#include <math.h>
#include <stdlib.h>

static double measured(const Mark *mark) {
    return mark->figure * mark->criterion->reference;
}

// Three digits, since the size that a seed chooses moves the figure by more than the fourth.
static Phrase format_reference(double value) {
    return phrase("%.15g", strtod(phrase("%.3g", value).text, NULL));
}

size_t references_print(FILE *out, const Grade *solution, bool is_reference) {
    size_t shown = 0, stale = 0;
    for (size_t i = 0; i < solution->lab->criteria.count; i++) {
        const Mark *mark = &solution->marks[i];
        if (!mark->criterion->has_reference || !earned_from_mark(mark).is_scored ||
            !isfinite(mark->figure))
            continue;
        if (shown++ == 0)
            fprintf(out, "  %-22s %9s %9s\n", "References", "stored", "measured");
        double percent = 100 * (mark->figure - 1);
        bool is_stale = is_reference && fabs(percent) > LIMIT_REFERENCE_DRIFT_PERCENT;
        fprintf(out, "  %-22s %9g %9s   %+ld%%%s\n", mark->criterion->name,
                mark->criterion->reference, format_reference(measured(mark)).text, lround(percent),
                is_stale ? ", stale" : "");
        stale += is_stale;
    }
    if (shown > 0)
        fputc('\n', out);
    return stale;
}

static bool check_measured(const Mark *mark, Error *error) {
    if (!earned_from_mark(mark).is_scored)
        return error_set(error, "the references were not updated: the solution must first get "
                                "every case right");
    return (measured(mark) > 0 && isfinite(measured(mark))) ||
           error_set(error,
                     "the references were not updated: the solution measures %g for \"%s\". Remove "
                     "its \"reference\", and give \"full\" and \"zero\" as amounts",
                     measured(mark), mark->criterion->name);
}

bool references_update(const Grade *solution, size_t *count, Error *error) {
    const Lab *lab = solution->lab;
    JsonEdit *edits = alloc_zeroed(lab->criteria.count, sizeof *edits);
    bool is_good = true;
    *count = 0;
    for (size_t i = 0; is_good && i < lab->criteria.count; i++) {
        const Mark *mark = &solution->marks[i];
        if (!mark->criterion->has_reference || !(is_good = check_measured(mark, error)))
            continue;
        Phrase value = format_reference(measured(mark));
        if (strtod(value.text, NULL) != mark->criterion->reference)
            edits[(*count)++] = (JsonEdit){"criteria", i, "reference", value};
    }
    char *path = text_format("%s/" LAB_RUBRIC, lab->folder);
    is_good = is_good && (*count == 0 || json_edit_file(path, edits, *count, error));
    free(path);
    free(edits);
    return is_good;
}
