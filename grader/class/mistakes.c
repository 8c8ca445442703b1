#include "grader/class/mistakes.h"

#include <stdlib.h>
#include <string.h>

// Returns NULL if the marks were lost only as a result of another mistake.
static char *title_of(const json_t *mark) {
    Deduction deduction = DEDUCTION_NONE;
    while (deduction < DEDUCTION_COUNT &&
           strcmp(deduction_name(deduction), json_text(mark, "cause")) != 0)
        deduction++;
    if (deduction == DEDUCTION_NONE || deduction == DEDUCTION_COUNT)
        return NULL;
    bool has_feedback = *json_text(mark, "feedback");
    if (deduction == DEDUCTION_INEFFICIENT)
        return has_feedback ? text_format("missing the target \"%s\"", json_text(mark, "name"))
                            : NULL;
    // Such a mark has feedback only if no other criterion reports its case.
    if (deduction == DEDUCTION_NEEDS_CORRECT && !has_feedback)
        return NULL;
    return alloc_string(deduction_description(deduction));
}

// Takes ownership of `title`.
static CommonMistake *entry_for(CommonMistakes *mistakes, char *title) {
    for (size_t i = 0; i < mistakes->count; i++) {
        if (strcmp(mistakes->items[i].title, title) == 0) {
            free(title);
            return &mistakes->items[i];
        }
    }
    CommonMistake *mistake = LIST_ADD(*mistakes);
    mistake->title = title;
    return mistake;
}

// The best example has feedback, a blamed line and a reel; among those, the highest score.
static void consider_example(CommonMistake *mistake, const Student *student, const json_t *mark,
                             const char *view, bool has_page) {
    const char *feedback = json_text(mark, "feedback");
    int quality =
        4 * (*feedback != 0) + 2 * (*view != 0) + (json_object_get(mark, "location") != NULL);
    mistake->count += mistake->last_counted != student;
    mistake->last_counted = student;
    if (mistake->example &&
        (quality < mistake->quality ||
         (quality == mistake->quality && student->score <= mistake->example->score)))
        return;
    free(mistake->feedback);
    free(mistake->view);
    mistake->example = student;
    mistake->quality = quality;
    mistake->feedback = alloc_string(feedback);
    mistake->view = alloc_string(view);
    mistake->has_page = *view && has_page;
}

static void count_student(const Class *class, const Student *student, CommonMistakes *mistakes) {
    bool is_current = false;
    json_t *grade = record_grade(class, student, &is_current);
    const json_t *marks = json_object_get(grade, "criteria");
    const char *view = json_text(grade, "view");
    for (size_t i = 0; i < json_array_size(marks); i++) {
        const json_t *mark = json_array_get(marks, i);
        char *title = title_of(mark);
        if (title)
            consider_example(entry_for(mistakes, title), student, mark, view,
                             *json_text(grade, "page"));
        // The reel shows only the first failure that has feedback.
        view = *json_text(mark, "feedback") ? "" : view;
    }
    json_decref(grade);
}

static int by_count(const void *left, const void *right) {
    const CommonMistake *one = left, *other = right;
    if (one->count != other->count)
        return one->count > other->count ? -1 : 1;
    return strcmp(one->title, other->title);
}

CommonMistakes mistakes_find(const Class *class) {
    CommonMistakes mistakes = {0};
    for (size_t i = 0; i < class->students.count; i++)
        if (student_is_counted(&class->students.items[i]))
            count_student(class, &class->students.items[i], &mistakes);
    if (mistakes.count > 1)
        qsort(mistakes.items, mistakes.count, sizeof *mistakes.items, by_count);
    return mistakes;
}

void mistakes_free(CommonMistakes *mistakes) {
    for (size_t i = 0; i < mistakes->count; i++) {
        free(mistakes->items[i].title);
        free(mistakes->items[i].feedback);
        free(mistakes->items[i].view);
    }
    free(mistakes->items);
}
