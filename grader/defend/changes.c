#include "grader/defend/changes.h"

#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

extern const char useless_work_cuh[];

const ChangeInfo CHANGES[CHANGE_COUNT] = {
    [CHANGE_PADDING] = {"padded", "padding with a fixed amount of busy work", true,
                        "warpreel_padding", .fixed = 8192},
    [CHANGE_DILUTION] = {"diluted", "diluting with useless but perfect accesses", true,
                         "warpreel_dilution", .per_element = 0.5},
    [CHANGE_COPIES] = {"copies", "adding dummy copies", true, "warpreel_copies",
                       .per_element = 0.25},
    [CHANGE_ATOMICS] = {"atomics", "adding dummy atomics", true, "warpreel_atomics",
                        .per_element = 0.125},
    [CHANGE_SERIAL] = {"serial", "running one block at a time", true, .number = NULL},
    [CHANGE_WASTE] = {"wasteful", "adding wasteful accesses", false, "warpreel_waste",
                      .per_element = 0.5},
};

Earned earned_from_mark(const Mark *mark) {
    return (Earned){mark->score, mark->figure,
                    mark->has_figure && mark->deduction != DEDUCTION_NEEDS_CORRECT};
}

static bool copy_file(const Lab *lab, const char *name, const char *folder, Error *error) {
    Text bytes = {0};
    bool is_copied = folder_read(lab->folder, name, LIMIT_SUBMISSION_BYTES, &bytes, error);
    char *text = encoding_to_utf8(text_string(&bytes), bytes.length);
    char *changed = strcmp(name, LAB_DRIVER) != 0
                        ? alloc_string(text)
                        : text_format("%s"
                                      "#define lab_run warpreel_unchanged_run\n"
                                      "#line 1\n"
                                      "%s\n"
                                      "#undef lab_run\n"
                                      "void lab_run() {\n"
                                      "    warpreel_unchanged_run();\n"
                                      "    warpreel_changes::add_work();\n"
                                      "}\n",
                                      useless_work_cuh, text);
    is_copied = is_copied && folder_write(folder, name, changed, strlen(changed), error);
    free(changed);
    free(text);
    text_free(&bytes);
    return is_copied;
}

static bool copy_sources(const Lab *lab, const char *folder, Error *error) {
    StringList names = folder_list(lab->folder);
    bool is_copied = copy_file(lab, LAB_DRIVER, folder, error);
    for (size_t i = 0; is_copied && i < names.count; i++)
        is_copied = !lab_is_header(names.items[i]) || copy_file(lab, names.items[i], folder, error);
    strings_free(&names);
    return is_copied;
}

bool changed_answer_open(ChangedAnswer *answer, const Lab *lab, GradeRequest request,
                         Error *error) {
    assert(request.case_data);
    *answer = (ChangedAnswer){sandbox_open(error), *lab, request, .grading.lab = NULL};
    answer->lab.folder = NULL;
    if (!answer->scratch)
        return false;
    answer->lab.folder = alloc_string(sandbox_private(answer->scratch));
    return copy_sources(lab, answer->lab.folder, error) &&
           grading_open(&answer->grading, &answer->lab, &answer->request, false, error);
}

static bool run_case(GradingRun *grading, size_t index, ChangeSet changes, Error *error) {
    CaseData data = grading->case_data[index];
    NamedNumbers numbers = {0};
    for (size_t i = 0; i < data.numbers.count; i++)
        numbers_add(&numbers, data.numbers.items[i]);
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        const ChangeInfo *info = &CHANGES[change];
        double amount = info->fixed + info->per_element * (double)data.elements;
        if (info->number)
            *LIST_ADD(numbers) = (NamedNumber){
                alloc_string(info->number), .value = changes >> change & 1 ? (int64_t)amount : 0};
    }
    data.numbers = numbers;
    bool is_run = case_run(&grading->fixture, &data,
                           (CaseRunOptions){.is_serial = changes >> CHANGE_SERIAL & 1,
                                            .lifts_limit = true,
                                            .needs_no_reel = true},
                           &grading->results[index], error);
    numbers_free(&numbers);
    return is_run;
}

// The other cases are not run, and their blank results count as right.
bool changed_answer_grade(ChangedAnswer *answer, ChangeSet changes, Earned *earned, Error *error) {
    const Lab *lab = &answer->lab;
    for (size_t i = 0; i < lab->cases.count; i++)
        if (!answer->grading.rejection && lab_measures_case(lab, i) &&
            !run_case(&answer->grading, i, changes, error))
            return false;
    Mark *marks = alloc_zeroed(lab->criteria.count, sizeof *marks);
    marks_compute(&answer->grading, marks);
    for (size_t i = 0; i < lab->criteria.count; i++) {
        earned[i] = earned_from_mark(&marks[i]);
        free(marks[i].summary);
    }
    free(marks);
    return true;
}

void changed_answer_close(ChangedAnswer *answer) {
    if (answer->grading.lab)
        grading_close(&answer->grading);
    free(answer->lab.folder);
    sandbox_close(answer->scratch);
}
