// The people in a class, and the final mark of each. A `Student` is one submission, which may be a
// group's; a `Person` is one row of the gradebook.
//
// A run calls roster_read, roster_match and overrides_read before it grades, so that a mistake in a
// file costs no time. After grading it calls roster_settle, and then the writers.
#ifndef WARPREEL_GRADER_CLASS_ROSTER_H
#define WARPREEL_GRADER_CLASS_ROSTER_H

#include "grader/class/gradebook.h"
#include "grader/class/lateness.h"
#include "tracer/base/phrase.h"

#define GRADES_FILE "grades.csv"
// The final marks, for `warpreel term`.
#define FINAL_MARKS_FILE "final.json"
enum { FINAL_MARKS_FORMAT = 1 };

// A row of the overrides file. A number that it does not give is NAN.
typedef struct {
    char *reason; // NULL if there is no such row
    double score; // in the lab's points
    double extension, days_late;
    bool is_excused;
    Phrase starter; // a further name that their personal starter may have
    double *marks;  // by criterion, for those that a person marks; NULL if there is no such row
} Override;

typedef enum {
    STANDING_ABSENT, // nothing to grade
    STANDING_MARKED,
    STANDING_EXCUSED,
    STANDING_OPEN, // there is work, or may be, but no mark can be given yet
} Standing;

typedef struct {
    Phrase name, id, login, group; // any may be empty; the login may be an email address
    Phrase download_id;            // their number in the download, if the gradebook has no such ids
    StringList aliases;            // each from name_normalize
    const CsvRow *row;             // in the gradebook, or NULL
    bool is_listed;      // in the gradebook or the groups file; else made from a submission
    Student *submission; // or NULL
    bool is_shared;      // the submission is their group's
    const char *doubt;   // why they were given no submission, though one may be theirs
    Override own, of_group;
    Standing standing;
    double score;      // if marked, in the lab's points
    Phrase adjustment; // for the student to read: why the score is not what the work earned
    bool is_selected;  // this run may change their row
} Person;

typedef struct {
    Class *class;
    const Gradebook *book;   // or NULL
    CoursePlatform platform; // whose ids the listed people have
    LIST(Person) people;
    LatePenalty penalty;
    json_t *worksheet;       // the rows of an earlier run's Moodle worksheet, if `book` is not one
    bool has_unclaimed_work; // a submission may belong to someone who seems to have none
} Roster;

// roster.c. Set the class and the book first. `groups` is the path of a groups file, or NULL.
bool roster_read(Roster *roster, const char *groups, Error *error);
// Adds a person for a submission that belongs to nobody who is listed.
void roster_add_submitter(Roster *roster, Student *student);
// Finds the one person, or else the one group, with this id, name, login or key. For a group,
// returns a member.
Person *roster_find(const Roster *roster, const char *who, bool *is_group, Error *error);
bool person_has_alias(const Person *person, const char *text);
bool roster_are_teammates(const Person *one, const Person *other);
// Selects everyone, or if `who` is not NULL those who share that student's submission. `*only` is
// then the submission, or NULL if they have none.
bool roster_select(Roster *roster, const char *who, const Student **only, Error *error);
// The note is listed with the person's submission, if they have one.
void roster_note(const Roster *roster, const Person *person, const char *kind, const char *format,
                 ...) __attribute__((format(printf, 4, 5)));
void roster_free(Roster *roster);

// roster_match.c: gives each person their submission.
void roster_match(Roster *roster);

// worksheet.c: only Moodle's worksheet has participant numbers and lateness, so the folder keeps
// them for runs with another gradebook. Recall comes before roster_match.
void worksheet_recall(Roster *roster);
bool worksheet_save(const Roster *roster, Error *error);
// The status of the person's submission: "" if there has been no worksheet, and NULL if the one
// that is kept does not cover this work.
const char *worksheet_status(const Roster *roster, const Person *person);

// overrides.c
bool overrides_read(Roster *roster, const char *path, Error *error);
// What the person's row, or else their group's, gives for a manual criterion; or NO_MARK.
double overrides_mark(const Person *person, size_t criterion);

// owners.c
// Sets each graded submission's `is_foreign` and `origin`, and notes whose starter it came from.
void roster_trace_starters(const Roster *roster);
// Whether the person's graded submission may count for them. If not, a note says why.
bool roster_check_owner(const Roster *roster, const Person *person);

// final_marks.c
// Fails if there is a penalty, but nothing that says who was late.
bool roster_check_penalty(const Roster *roster, Error *error);
void roster_settle(Roster *roster);
// Their standing, but excused if the gradebook says so, and open if their result is out of date.
Standing roster_final_standing(const Roster *roster, const Person *person);
// The person's entry in the final marks. The caller drops the reference.
json_t *roster_describe(const Roster *roster, const Person *person);
bool roster_save(const Roster *roster, Error *error);
// Whether warpreel failed to grade the submission, or has not tried yet.
bool student_is_ungraded(const Student *student);

// mark_changes.c: lists how the settled marks differ from the last run's. Call it before saving.
void roster_find_mark_changes(const Roster *roster);

// tables.c: grades.csv and notes.csv.
bool roster_write_tables(const Roster *roster, Error *error);

#endif
