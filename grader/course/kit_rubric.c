// A rubric as students get it.
#include "grader/course/course.h"
#include "grader/lab/rubric.h"

#include <stdlib.h>

enum { DIGITS = 15 };

// Removes hidden cases from the criterion's list. Returns whether enough remain to grade it.
static bool keep_public_cases(const Lab *lab, const Criterion *criterion, json_t *object) {
    json_t *names = json_object_get(object, "cases");
    size_t kept = criterion->cases.count;
    for (size_t i = kept; i-- > 0;) {
        if (lab->cases.items[criterion->cases.items[i]].is_hidden) {
            json_array_remove(names, i);
            kept--;
        }
    }
    return kept >= (criterion->kind == CRITERION_GROWTH ? 2 : 1);
}

// Returns the points that remain for the grader to give, without any bonus.
static double keep_public_criteria(const Lab *lab, json_t *rubric, KitNotes *notes) {
    json_t *all = json_object_get(rubric, "criteria"), *public = json_array();
    bool *is_kept = alloc_zeroed(lab->criteria.count, sizeof *is_kept);
    double points = 0;
    for (size_t i = 0; i < lab->criteria.count; i++) {
        const Criterion *criterion = &lab->criteria.items[i];
        json_t *object = json_array_get(all, i);
        is_kept[i] = keep_public_cases(lab, criterion, object);
        if (criterion->has_prerequisite && !is_kept[criterion->prerequisite])
            json_object_del(object, "needs");
        if (is_kept[i])
            json_array_append(public, object);
        else
            strings_print(&notes->withheld, "%s: the criterion \"%s\", which needs hidden cases",
                          lab->name, criterion->name);
        if (is_kept[i] && !criterion->is_bonus && criterion->kind != CRITERION_MANUAL)
            points += criterion->points;
    }
    json_object_set_new(rubric, "criteria", public);
    free(is_kept);
    return points;
}

static void drop_secrets(const Lab *lab, json_t *rubric, KitNotes *notes) {
    Text hidden = {0};
    for (size_t i = 0, position = 0; i < lab->cases.count; i++, position++) {
        if (lab->cases.items[i].is_hidden) {
            json_array_remove(json_object_get(rubric, "cases"), position--);
            text_print(&hidden, "%s%s", hidden.length ? ", " : "", lab->cases.items[i].name);
        }
    }
    if (hidden.length)
        strings_print(&notes->withheld, "%s: hidden cases: %s", lab->name, hidden.bytes);
    if (json_object_del(rubric, "private_seed") == 0)
        strings_print(&notes->withheld, "%s: the private seed", lab->name);
    json_object_del(rubric, "gallery");
    text_free(&hidden);
}

char *kit_public_rubric(const Lab *lab, KitNotes *notes, Error *error) {
    char *path = text_format("%s/" LAB_RUBRIC, lab->folder), *text = NULL;
    json_t *rubric = rubric_load(path, error);
    if (rubric && keep_public_criteria(lab, rubric, notes) > 0) {
        drop_secrets(lab, rubric, notes);
        text = alloc_or_exit(json_dumps(rubric, JSON_INDENT(2) | JSON_REAL_PRECISION(DIGITS)));
    } else if (rubric) {
        error_set(error, "%s gives no points for public cases, so students could grade nothing",
                  path);
    }
    json_decref(rubric);
    free(path);
    return text;
}
