#include "grader/class/mistakes.h"

#include <stdlib.h>
#include <string.h>

// NULL where marks were lost only through another mistake.
static char *title_of(const json_t *mark) {
    Loss loss = LOSS_NONE;
    while (loss < LOSS_COUNT && strcmp(loss_name(loss), json_text(mark, "cause")) != 0)
        loss++;
    if (loss == LOSS_NONE || loss == LOSS_NEEDS_CORRECT || loss == LOSS_COUNT)
        return NULL;
    if (loss != LOSS_INEFFICIENT)
        return alloc_string(loss_words(loss));
    bool has_lesson = *json_text(mark, "feedback");
    return has_lesson ? text_format("missing the target \"%s\"", json_text(mark, "name")) : NULL;
}

// Takes the title.
static Mistake *entry_for(Mistakes *mistakes, char *title) {
    for (size_t i = 0; i < mistakes->count; i++) {
        if (strcmp(mistakes->items[i].title, title) == 0) {
            free(title);
            return &mistakes->items[i];
        }
    }
    Mistake *mistake = LIST_ADD(*mistakes);
    mistake->title = title;
    return mistake;
}

// The best example has a lesson, a line to blame, a reel, and is otherwise nearly right.
static void offer(Mistake *mistake, const Student *student, const json_t *mark, const char *view) {
    const char *lesson = json_text(mark, "feedback");
    int merit = 4 * (*lesson != 0) + 2 * (*view != 0) + (json_object_get(mark, "location") != NULL);
    mistake->count += mistake->last != student;
    mistake->last = student;
    if (mistake->example && (merit < mistake->merit || (merit == mistake->merit &&
                                                        student->score <= mistake->example->score)))
        return;
    free(mistake->lesson);
    free(mistake->view);
    mistake->example = student;
    mistake->merit = merit;
    mistake->lesson = alloc_string(lesson);
    mistake->view = alloc_string(view);
}

static void count_student(const Class *class, const Student *student, Mistakes *mistakes) {
    bool is_current = false;
    json_t *grade = record_grade(class, student, &is_current);
    const json_t *marks = json_object_get(grade, "criteria");
    const char *view = json_text(grade, "view");
    for (size_t i = 0; i < json_array_size(marks); i++) {
        const json_t *mark = json_array_get(marks, i);
        char *title = title_of(mark);
        if (title)
            offer(entry_for(mistakes, title), student, mark, view);
        // The reel is of the first lesson.
        view = *json_text(mark, "feedback") ? "" : view;
    }
    json_decref(grade);
}

static int by_count(const void *left, const void *right) {
    const Mistake *one = left, *other = right;
    if (one->count != other->count)
        return one->count > other->count ? -1 : 1;
    return strcmp(one->title, other->title);
}

Mistakes mistakes_find(const Class *class) {
    Mistakes mistakes = {0};
    for (size_t i = 0; i < class->students.count; i++)
        if (class->students.items[i].marks)
            count_student(class, &class->students.items[i], &mistakes);
    if (mistakes.count > 1)
        qsort(mistakes.items, mistakes.count, sizeof *mistakes.items, by_count);
    return mistakes;
}

void mistakes_free(Mistakes *mistakes) {
    for (size_t i = 0; i < mistakes->count; i++) {
        free(mistakes->items[i].title);
        free(mistakes->items[i].lesson);
        free(mistakes->items[i].view);
    }
    free(mistakes->items);
}
