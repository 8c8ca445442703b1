// What students are handed: the grade's text, made to agree with the final mark. The platforms'
// importers find the student from the numbers in a file's name.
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
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// What a student is told besides the grade's own text. It never has an override's reason.
typedef struct {
    Phrase mark;   // "0 / 100"; empty if the text's score is the mark
    Phrase reason; // may be empty
} Verdict;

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

// It starts from the stored grade, so a mark can be changed or withdrawn. Sets `*score` to the one
// that the text shows. The caller frees the text.
static char *text_with_manual_marks(const Roster *roster, const Student *student, double *score) {
    const Lab *lab = roster->class->lab;
    bool is_current = false;
    json_t *grade = record_grade(roster->class, student, &is_current);
    char *text = NULL;
    *score = student->score;
    if (lab_has_manual_criteria(lab) && student->max_score == lab_points(lab)) {
        ManualMark *marks = alloc_zeroed(lab->criteria.count, sizeof *marks);
        for (size_t i = 0; i < lab->criteria.count; i++) {
            marks[i] = common_mark(roster, student, i);
            *score += marks[i].is_pending ? 0 : fmax(0, marks[i].score);
        }
        text = results_text_with_marks(lab, json_text(grade, "feedback"), student->score, marks);
        free(marks);
    } else {
        text = alloc_string(json_text(grade, "feedback"));
    }
    json_decref(grade);
    return text;
}

// A result that --student left out of date keeps its mark in grades.csv, and so here.
static Verdict verdict_on(const Roster *roster, const Person *person, double shown) {
    if (roster_final_standing(roster, person) == STANDING_EXCUSED)
        return (Verdict){phrase("excused"),
                         phrase("You are excused from this lab, so this work does not count.")};
    if (person->standing != STANDING_MARKED)
        return (Verdict){phrase("not decided yet"),
                         phrase("Your instructor has not decided your mark yet.")};
    Verdict verdict = {.reason = person->adjustment};
    Phrase mark = phrase("%g", person->score);
    if (strcmp(mark.text, phrase("%g", shown).text) != 0 || person->submission->is_foreign)
        verdict.mark = phrase("%s / %g", mark.text, lab_points(roster->class->lab));
    return verdict;
}

static Verdict common_verdict(const Roster *roster, const Student *student, double shown) {
    Verdict common = {0};
    for (size_t i = 0, members = 0; i < roster->people.count; i++) {
        if (roster->people.items[i].submission != student)
            continue;
        Verdict own = verdict_on(roster, &roster->people.items[i], shown);
        if (members++ > 0 && (strcmp(own.mark.text, common.mark.text) != 0 ||
                              strcmp(own.reason.text, common.reason.text) != 0))
            return (Verdict){
                phrase("see the gradebook"),
                phrase("This is what the group's work earned. Your own mark is in the gradebook.")};
        common = own;
    }
    return common;
}

static bool has_feedback(const Student *student) {
    return student && student->marks && !student_is_ungraded(student);
}

char *student_feedback(const Roster *roster, const Student *student, const Person *reader) {
    if (!student)
        return text_format("%s\n\n", reader->adjustment.text);
    double shown = student->score;
    char *graded =
        has_feedback(student) ? text_with_manual_marks(roster, student, &shown) : alloc_string("");
    if (*student->board_name.text) {
        char *named = results_text_with_board_name(graded, student->board_name.text);
        free(graded);
        graded = named;
    }
    Verdict verdict =
        reader ? verdict_on(roster, reader, shown) : common_verdict(roster, student, shown);
    char *body = *verdict.mark.text
                     ? results_text_with_final_mark(graded, verdict.mark.text, !student->is_foreign)
                     : alloc_string(graded);
    char *text =
        text_format("%s%s%s", verdict.reason.text, *verdict.reason.text ? "\n\n" : "", body);
    free(body);
    free(graded);
    return text;
}

bool feedback_write_files(const Roster *roster, Error *error) {
    const Class *class = roster->class;
    bool is_written = true;
    for (size_t i = 0; is_written && i < class->students.count; i++) {
        const Student *student = &class->students.items[i];
        if (!has_feedback(student))
            continue;
        char *text = student_feedback(roster, student, NULL);
        char *folder = class_path(class, "feedback", student);
        is_written = folder_write(folder, FEEDBACK_FILE, text, strlen(text), error);
        free(folder);
        free(text);
    }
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

// Whether this run uploads a mark for someone who shares the submission.
static bool is_uploaded(const Roster *roster, const Student *student) {
    for (size_t i = 0; i < roster->people.count; i++) {
        const Person *person = &roster->people.items[i];
        if (person->submission == student && person->is_selected &&
            person->standing == STANDING_MARKED)
            return true;
    }
    return false;
}

// If the file exists but cannot be packed, tells both the instructor and the student.
static void add_file(const Class *class, Student *student, const char *prefix, const char *name,
                     Package *package, Text *feedback) {
    char *folder = class_path(class, "feedback", student);
    Text bytes = {0};
    Error error;
    if (folder_read(folder, name, LIMIT_UNPACKED_FILE_BYTES, &bytes, &error)) {
        *LIST_ADD(*package) = (PackageFile){text_format("%s%s", prefix, name), .bytes = bytes};
    } else if (folder_has(folder, name)) {
        notes_add(&student->notes, "feedback",
                  FEEDBACK_ARCHIVE_FILE " lacks %s, so hand that out yourself: %s.", name,
                  error.message);
        text_print(feedback, "%s could not be attached. Ask your instructor for it.\n", name);
        text_free(&bytes);
    }
    free(folder);
}

static bool add_student(const Roster *roster, Student *student, Package *package) {
    char *prefix = is_uploaded(roster, student) ? name_prefix(&student->submitter) : NULL;
    if (!prefix)
        return false;
    char *text = student_feedback(roster, student, NULL);
    Text feedback = {0};
    text_print(&feedback, "%s", text);
    // Canvas would show these under the name of the student's own file.
    if (student->submitter.platform == PLATFORM_MOODLE) {
        add_file(roster->class, student, prefix, FAILURE_REEL_FILE, package, &feedback);
        add_file(roster->class, student, prefix, FAILURE_PAGE_FILE, package, &feedback);
    }
    *LIST_ADD(*package) = (PackageFile){text_format("%s" FEEDBACK_FILE, prefix), .bytes = feedback};
    free(text);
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
