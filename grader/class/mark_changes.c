// Lists the marks that changed. marks.json holds those of the last complete run, so a regrade lists
// every change even if it is interrupted and resumed.
#include "grader/class/class.h"

#include "tracer/base/phrase.h"

#include <stdlib.h>

static const char MARKS[] = "marks.json";

static json_t *marks_of(const Lab *lab, const Student *student) {
    json_t *criteria = json_object();
    for (size_t i = 0; student->marks && i < lab->criteria.count; i++)
        if (student->marks[i] >= 0)
            json_object_set_new(criteria, lab->criteria.items[i].name,
                                json_real(student->marks[i]));
    return json_pack("{so so}", "score", student->marks ? json_real(student->score) : json_null(),
                     "criteria", criteria);
}

static Phrase format_mark(const json_t *mark) {
    return json_is_number(mark) ? phrase("%.10g", json_number_value(mark)) : phrase("none");
}

static void add_changes(json_t *before, json_t *now, Text *changes) {
    json_t *all = json_copy(now), *ignored = NULL;
    json_object_update_missing(all, before);
    const char *name = NULL;
    json_object_foreach(all, name, ignored) {
        const json_t *was = json_object_get(before, name), *is = json_object_get(now, name);
        if (!json_equal(was, is))
            text_print(changes, "%s%s %s -> %s", changes->length ? ", " : " (", name,
                       format_mark(was).text, format_mark(is).text);
    }
    text_print(changes, "%s", changes->length ? ")" : "");
    json_decref(all);
}

static void compare(Class *class, const Student *student, const json_t *before) {
    json_t *now = marks_of(class->lab, student);
    const json_t *was = json_object_get(before, "score"), *is = json_object_get(now, "score");
    Text changes = {0};
    if (json_is_number(was) && json_is_number(is))
        add_changes(json_object_get(before, "criteria"), json_object_get(now, "criteria"),
                    &changes);
    if (!json_equal(before, now))
        strings_print(&class->mark_changes, "%s: %s -> %s%s", student->key, format_mark(was).text,
                      format_mark(is).text, text_string(&changes));
    text_free(&changes);
    json_decref(now);
}

void class_find_mark_changes(Class *class) {
    json_t *all = class_load(class, MARKS), *before = NULL;
    class->has_earlier_marks = all != NULL;
    for (size_t i = 0; i < class->students.count; i++) {
        const Student *student = &class->students.items[i];
        if ((before = json_object_get(all, student->key)))
            compare(class, student, before);
        json_object_del(all, student->key);
    }
    const char *key = NULL;
    json_object_foreach(all, key, before) {
        notes_add(&class->notes, "gone",
                  "%s was in an earlier download, with the score %s, and is not in this one.", key,
                  format_mark(json_object_get(before, "score")).text);
    }
    json_decref(all);
}

bool class_save_marks(const Class *class, Error *error) {
    json_t *all = class_load(class, MARKS);
    if (!json_is_object(all)) {
        json_decref(all);
        all = json_object();
    }
    for (size_t i = 0; i < class->students.count; i++)
        json_object_set_new(all, class->students.items[i].key,
                            marks_of(class->lab, &class->students.items[i]));
    return class_save(class, MARKS, all, error);
}
