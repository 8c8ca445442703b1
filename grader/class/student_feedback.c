// Feedback for the platforms' importers, which find the student from the numbers in a file's name.
//
// Canvas:  NAME_USER_ATTACHMENT_feedback.txt; the first two parts that are numbers are the ids
// Moodle:  NAME_PARTICIPANT_assignsubmission_file_feedback.txt; the name has no underscore, and the
//          number is the group's for a team
#include "grader/class/uploads.h"

#include "grader/course/package.h"
#include "grader/lab/names.h"
#include "grader/results/results.h"
#include "tracer/base/bounds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

static bool read_feedback_file(const Class *class, const Student *student, const char *name,
                               Text *text) {
    char *folder = class_path(class, "feedback", student);
    Error ignored; // there may be no such file
    bool is_read = folder_read(folder, name, LIMIT_UNPACKED_FILE_BYTES, text, &ignored);
    free(folder);
    return is_read;
}

char *student_feedback(const Class *class, const Student *student, const char *adjustment) {
    Text text = {0};
    text_print(&text, "%s%s", adjustment, *adjustment ? "\n\n" : "");
    if (student && student->marks && !student_is_ungraded(student))
        read_feedback_file(class, student, FEEDBACK_FILE, &text);
    return text_take(&text);
}

// A group shares its feedback, so that shows a mark only if every member has the same one.
static ManualMark common_mark(const Roster *roster, const Student *student, size_t criterion) {
    ManualMark common = {.score = NO_MARK};
    size_t members = 0;
    for (size_t i = 0; i < roster->people.count; i++) {
        const Person *person = &roster->people.items[i];
        if (person->submission != student)
            continue;
        double mark = overrides_mark(person, criterion);
        common.score = members++ == 0 || mark == common.score ? mark : NO_MARK;
        common.is_pending |= mark < 0 && person->standing == STANDING_OPEN;
    }
    common.is_pending |= members == 0;
    return common;
}

// It starts from the stored grade, so a mark can be changed or withdrawn.
static bool add_manual_marks(const Roster *roster, const Student *student, Error *error) {
    const Lab *lab = roster->class->lab;
    bool is_current = false, is_written = true;
    json_t *grade = record_grade(roster->class, student, &is_current);
    if (is_current) {
        ManualMark *marks = alloc_zeroed(lab->criteria.count, sizeof *marks);
        for (size_t i = 0; i < lab->criteria.count; i++)
            marks[i] = common_mark(roster, student, i);
        char *text =
            results_text_with_marks(lab, json_text(grade, "feedback"), student->score, marks);
        char *folder = class_path(roster->class, "feedback", student);
        is_written = folder_write(folder, FEEDBACK_FILE, text, strlen(text), error);
        free(folder);
        free(text);
        free(marks);
    }
    json_decref(grade);
    return is_written;
}

bool feedback_add_manual_marks(const Roster *roster, Error *error) {
    const Class *class = roster->class;
    bool is_written = true, has_manual = lab_has_manual_criteria(class->lab);
    for (size_t i = 0; has_manual && is_written && i < class->students.count; i++)
        if (class->students.items[i].marks)
            is_written = add_manual_marks(roster, &class->students.items[i], error);
    return is_written;
}

// The start of the names of the submission's files, or NULL if its platform takes no feedback.
static char *name_prefix(const Submitter *submitter) {
    char *letters = name_filter(submitter->name, LETTERS), *prefix = NULL;
    const char *name = *letters ? letters : "student";
    if (submitter->platform == PLATFORM_MOODLE && *submitter->id)
        prefix = text_format("%s_%s_assignsubmission_file_", name, submitter->id);
    else if (submitter->platform == PLATFORM_CANVAS && submitter->attachment &&
             !submitter->question)
        prefix = text_format("%s_%s_%" PRIu64 "_", name, submitter->id, submitter->attachment);
    free(letters);
    return prefix;
}

// What to tell all who share the submission, or NULL if none of them is selected and marked.
static const char *common_adjustment(const Roster *roster, const Student *student) {
    const char *common = NULL;
    for (size_t i = 0; i < roster->people.count; i++) {
        const Person *person = &roster->people.items[i];
        if (person->submission != student || !person->is_selected ||
            person->standing != STANDING_MARKED)
            continue;
        if (common && strcmp(common, person->adjustment.text) != 0)
            return "This is what the group's work earned. Your own mark is in the gradebook.";
        common = person->adjustment.text;
    }
    return common;
}

static void add_file(const Class *class, const Student *student, const char *prefix,
                     const char *name, Package *package) {
    Text bytes = {0};
    if (read_feedback_file(class, student, name, &bytes))
        *LIST_ADD(*package) = (PackageFile){text_format("%s%s", prefix, name), .bytes = bytes};
    else
        text_free(&bytes);
}

static bool add_student(const Roster *roster, const Student *student, Package *package) {
    const char *adjustment = common_adjustment(roster, student);
    char *prefix = adjustment ? name_prefix(&student->submitter) : NULL;
    if (!prefix)
        return false;
    char *feedback = student_feedback(roster->class, student, adjustment);
    char *name = text_format("%s" FEEDBACK_FILE, prefix);
    package_add_text(package, name, feedback);
    // Canvas would show these under the name of the student's own file.
    if (student->submitter.platform == PLATFORM_MOODLE) {
        add_file(roster->class, student, prefix, FAILURE_REEL_FILE, package);
        add_file(roster->class, student, prefix, FAILURE_PAGE_FILE, package);
    }
    free(name);
    free(feedback);
    free(prefix);
    return true;
}

bool feedback_archive_write(const Roster *roster, Uploads *uploads, Error *error) {
    const Class *class = roster->class;
    Package package = {0};
    for (size_t i = 0; i < class->students.count; i++)
        uploads->feedback_files += add_student(roster, &class->students.items[i], &package);
    for (size_t i = 0; i < roster->people.count; i++) {
        const Person *person = &roster->people.items[i];
        char *prefix = person->submission && !person->is_selected
                           ? name_prefix(&person->submission->submitter)
                           : NULL;
        uploads->lacks_feedback |= prefix != NULL;
        free(prefix);
    }
    if (package.count && roster->book && roster->book->group_column != CSV_NO_COLUMN)
        notes_add(&roster->class->notes, "group",
                  FEEDBACK_ARCHIVE_FILE
                  " has the groups' numbers, which older releases of Moodle "
                  "take for students' numbers. Check the names on Moodle's confirmation page.");
    char *path = text_format("%s/" FEEDBACK_ARCHIVE_FILE, class->folder);
    folder_remove(path);
    bool is_written = package.count == 0 || package_write(&package, path, "", error);
    free(path);
    package_free(&package);
    return is_written;
}
