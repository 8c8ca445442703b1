// grades.csv and notes.csv.
#include "grader/class/class.h"
#include "grader/class/csv.h"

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

static void add_grades(const Class *class, Text *out) {
    const Lab *lab = class->lab;
    text_print(out, "student,id,score,max_score");
    for (size_t i = 0; i < lab->criteria.count; i++) {
        text_print(out, ",");
        csv_add_text(out, lab->criteria.items[i].name);
    }
    text_print(out, "\n");
    for (size_t i = 0; i < class->students.count; i++) {
        const Student *student = &class->students.items[i];
        add_student(out, student);
        add_mark(out, student->marks ? student->score : NO_MARK);
        add_mark(out, student->marks ? student->max_score : lab_points(lab));
        for (size_t j = 0; j < lab->criteria.count; j++)
            add_mark(out, student->marks ? student->marks[j] : NO_MARK);
        text_print(out, "\n");
    }
}

static void add_notes(const Student *student, const ClassNotes *notes, Text *out) {
    for (size_t i = 0; i < notes->count; i++) {
        add_student(out, student);
        text_print(out, ",%s,", notes->items[i].kind);
        csv_add_text(out, notes->items[i].text);
        text_print(out, "\n");
    }
}

bool class_write_tables(const Class *class, Error *error) {
    Text grades = {0}, notes = {0};
    add_grades(class, &grades);
    text_print(&notes, "student,id,kind,note\n");
    for (size_t i = 0; i < class->students.count; i++)
        add_notes(&class->students.items[i], &class->students.items[i].notes, &notes);
    add_notes(NULL, &class->notes, &notes);
    bool is_written =
        folder_write(class->folder, "grades.csv", grades.bytes, grades.length, error) &&
        folder_write(class->folder, "notes.csv", notes.bytes, notes.length, error);
    text_free(&grades);
    text_free(&notes);
    return is_written;
}
