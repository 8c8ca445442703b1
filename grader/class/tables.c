// grades.csv and notes.csv.
#include "grader/class/roster.h"

static void add_student(Text *out, const Student *student) {
    csv_add_text(out, student ? student->submitter.name : "");
    text_print(out, ",");
    csv_add_text(out, student ? student->submitter.id : "");
}

// A student with no grade has empty cells, since 0 would be a grade.
static void add_mark(Text *out, double mark) {
    text_print(out, ",");
    if (mark >= 0)
        text_print(out, "%.10g", mark);
}

// The criteria's columns are what the work earned, and the score is the final mark.
static void add_person(const Lab *lab, const Person *person, Text *out) {
    const Student *work = person->submission;
    if (work && !person->is_shared) {
        add_student(out, work);
    } else {
        csv_add_text(out, person->name.text);
        text_print(out, ",");
        csv_add_text(out, person->id.text);
    }
    add_mark(out, person->standing == STANDING_MARKED ? person->score : NO_MARK);
    add_mark(out, lab_points(lab));
    for (size_t i = 0; i < lab->criteria.count; i++)
        if (lab->criteria.items[i].kind == CRITERION_MANUAL)
            add_mark(out, overrides_mark(person, i));
        else
            add_mark(out,
                     work && work->marks && !student_is_ungraded(work) ? work->marks[i] : NO_MARK);
    text_print(out, "\n");
}

static void add_grades(const Roster *roster, Text *out) {
    const Class *class = roster->class;
    const Lab *lab = class->lab;
    text_print(out, "student,id,score,max_score");
    for (size_t i = 0; i < lab->criteria.count; i++) {
        text_print(out, ",");
        csv_add_text(out, lab->criteria.items[i].name);
    }
    text_print(out, "\n");
    const Person *people = roster->people.items;
    for (size_t i = 0; i < class->students.count; i++)
        for (size_t j = 0; j < roster->people.count; j++)
            if (people[j].submission == &class->students.items[i])
                add_person(lab, &people[j], out);
    for (size_t i = 0; i < roster->people.count; i++)
        if (!people[i].submission && people[i].standing == STANDING_MARKED)
            add_person(lab, &people[i], out);
}

static void add_notes(const Student *student, const ClassNotes *notes, Text *out) {
    for (size_t i = 0; i < notes->count; i++) {
        add_student(out, student);
        text_print(out, ",%s,", notes->items[i].kind);
        csv_add_text(out, notes->items[i].text);
        text_print(out, "\n");
    }
}

bool roster_write_tables(const Roster *roster, Error *error) {
    const Class *class = roster->class;
    Text grades = {0}, notes = {0};
    add_grades(roster, &grades);
    text_print(&notes, "student,id,kind,note\n");
    for (size_t i = 0; i < class->students.count; i++)
        add_notes(&class->students.items[i], &class->students.items[i].notes, &notes);
    add_notes(NULL, &class->notes, &notes);
    bool is_written =
        folder_write(class->folder, GRADES_FILE, grades.bytes, grades.length, error) &&
        folder_write(class->folder, "notes.csv", notes.bytes, notes.length, error);
    text_free(&grades);
    text_free(&notes);
    return is_written;
}
