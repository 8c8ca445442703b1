// Grading a whole class. docs/instructors.md says what is read and what is written.
//
// A run calls class_open, class_import, class_plan, class_grade (or slurm_grade) and class_collect.
// roster.h turns the grades into each person's final mark. All lasting state is in the class's
// folder, so a run may be killed at any time.
#ifndef WARPREEL_GRADER_CLASS_CLASS_H
#define WARPREEL_GRADER_CLASS_CLASS_H

#include "grader/class/entry_name.h"
#include "grader/grade/grade.h"

#include <jansson.h>

enum { CLASS_FORMAT = 1, NO_MARK = -1 };

// Something that the instructor should know or do.
typedef struct {
    const char *kind; // "late", "ambiguous" and so on
    char *text;
} ClassNote;

typedef LIST(ClassNote) ClassNotes;

typedef struct Student {
    Submitter submitter;
    char *key;       // names the student's folders and files
    char *file;      // to grade, within their folder in received/; or NULL
    char *owner;     // in a personal lab, whose starter the graded file is; or NULL
    uint64_t digest; // hash of all that they submitted
    bool is_pending; // to be graded in this run
    double *marks;   // by criterion; NULL unless there is a grade
    double score, max_score;
    ClassNotes notes;
    Phrase board_name; // on the leaderboard; empty if they are not on it
    uint64_t board_figure;
    // In a personal lab, once the roster is settled.
    bool is_foreign;              // it is not known to be made from the submitter's own starter
    const struct Student *origin; // a classmate's submission whose name or numbers it has; or NULL
    const char *origin_clue;      // "name" or "numbers"
} Student;

typedef struct {
    const Lab *lab;
    char *folder; // absolute
    CompilerChoice compiler;
    Text compiler_name;
    const char *seed;
    PageWriter write_page; // or NULL
    char *stored_seed;
    int lock;
    LIST(Student) students;  // by key
    ClassNotes notes;        // those that are not about one student
    StringList mark_changes; // a line for each grade that differs from the last run's
    bool has_earlier_marks;
} Class;

// Called with the number of pending students that are finished so far.
typedef void (*ClassProgress)(size_t done, size_t count);

// class.c. Set the lab, the compiler, the seed and the page writer first. Call class_close even if
// this fails.
bool class_open(Class *class, const char *folder, const char *submissions, Error *error);
void class_close(Class *class);
// The student's own folder under `subfolder`. The caller frees it.
char *class_path(const Class *class, const char *subfolder, const Student *student);
// Finds a student by id, name or key. Returns NULL unless exactly one matches.
Student *class_find(const Class *class, const char *who, Error *error);
// Whether its grade belongs in the class's mean, distribution and ranking.
bool student_is_counted(const Student *student);
// A sentence on the grades that do not, after a space; or "".
Phrase class_uncounted_text(const Class *class);
void notes_add(ClassNotes *notes, const char *kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// The string under `key`, or "" if there is none.
const char *json_text(const json_t *object, const char *key);
// Reads a JSON file in the class's folder. Returns NULL if it is missing or damaged.
json_t *class_load(const Class *class, const char *name);
// Writes a JSON file in the class's folder, and drops the reference to `value`.
bool class_save(const Class *class, const char *name, json_t *value, Error *error);

// seed.c: sets the seed, unless --seed has. It is the rubric's private one, or else the folder's.
bool class_choose_seed(Class *class, Error *error);

// import.c: finds the students, and fills received/ and sources/.
bool class_import(Class *class, const char *submissions, const StringList *preferred, Error *error);

// record.c
// Sets `is_pending` for `only`, or if that is NULL for all whose results are missing or out of
// date. Returns the number pending.
size_t class_plan(Class *class, const Student *only, bool regrades);
// The stored grade, as `grade --format json` prints it, or NULL. The caller drops the reference.
json_t *record_grade(const Class *class, const Student *student, bool *is_current);
bool record_is_current(const Class *class, const Student *student);
bool class_grade(Class *class, size_t jobs, ClassProgress progress, Error *error);
// Reads every student's marks. Returns the number of pending students who still have none.
size_t class_collect(Class *class);

// mark_changes.c: saves what the work earned, for the next run to compare with.
bool class_save_marks(const Class *class, Error *error);
// summary.c: summary.html.
bool class_write_summary(const Class *class, Error *error);

#endif
