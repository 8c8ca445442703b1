// A lab: its folder and its rubric. docs/writing-labs.md describes both.
#ifndef WARPREEL_GRADER_LAB_LAB_H
#define WARPREEL_GRADER_LAB_LAB_H

#include "tracer/base/folder.h"
#include "tracer/base/phrase.h"
#include "tracer/include/warpreel_cases_record.h"

#include <stdint.h>

#define LAB_RUBRIC "rubric.json"
#define LAB_STARTER "starter.cu"
#define LAB_STARTERS "starters.bin" // of a personal lab: see faults.h
#define LAB_DRIVER "driver.cu"
#define LAB_CASES "cases.c"

// The headings of a class's overrides file, which a manual criterion's name must differ from.
#define HEADINGS_STUDENT "|student|name|id|login|email|group|"
#define HEADINGS_SCORE "|score|mark|"
#define HEADINGS_EXTENSION "|extension|"
#define HEADINGS_DAYS_LATE "|days late|"
#define HEADINGS_STARTER "|starter|"
#define HEADINGS_REASON "|reason|"

typedef struct {
    char *name;
    union {
        int64_t value;
        double real; // if `is_real`
    };
    bool is_real;
} NamedNumber;

typedef LIST(NamedNumber) NamedNumbers;

// A number that the seed chooses: `low` plus a multiple of `step`, up to `high`.
typedef struct {
    char *name;
    int64_t low, high, step;
} NumberRange;

typedef LIST(NumberRange) NumberRanges;

typedef struct {
    char *name; // by which cases.c asks for it
    char *path; // within the lab's folder
} DataFile;

typedef struct {
    char *name;
    bool is_hidden;
    uint64_t instructions; // its instruction limit, or 0 for the default
    NamedNumbers numbers;  // those that are the same for every seed
    NumberRanges ranges;
    LIST(DataFile) files;
} LabCase;

typedef enum {
    CRITERION_CORRECT,
    CRITERION_SOUND,
    CRITERION_LEVEL,
    CRITERION_GROWTH,
    CRITERION_TOTAL,
    CRITERION_MANUAL, // a person marks it
    CRITERION_KIND_COUNT
} CriterionKind;

typedef struct {
    char *name, *advice; // the advice may be empty
    double points;
    CriterionKind kind;
    bool is_bonus;      // its points come on top of the lab's
    LIST(size_t) cases; // indices into Lab.cases; never empty
    // For a measured criterion.
    char *count, *per, *unit;
    double full, zero;
    // For CRITERION_TOTAL: the solution's `count` over `per`, of which the figure is a multiple.
    bool has_reference;
    double reference;
    bool has_prerequisite;
    size_t prerequisite; // an earlier criterion, whose share of its points scales this one's
} Criterion;

typedef struct {
    char *count;       // the counter that ranks submissions; NULL if the lab has no leaderboard
    size_t case_index; // in which it is counted
} Leaderboard;

typedef struct {
    char *folder; // absolute
    char *name;   // the folder's, without its number: "device-scan"
    char *title;
    int format;
    char *seed; // the private one, if the rubric has it
    char *public_seed;
    bool has_private_seed;
    uint64_t digest;         // of every file that a grade depends on
    uint64_t readback_bytes; // of counts, that host code may read in one case
    LabTolerance tolerance;  // 0 and 0 if floats must be exact
    StringList data_files;   // the paths of all its cases' files, each once
    bool provides_primitives, allows_libraries;
    char *primitives; // their folder, if the lab provides them
    StringList gallery;
    NumberRanges personal; // the numbers that differ from student to student: see personal.h
    LIST(LabCase) cases;
    LIST(Criterion) criteria;
    Leaderboard leaderboard;
} Lab;

// Opens a lab by its folder or its name, with or without its number. A name is looked for in
// ./labs and then among warpreel's own.
bool lab_open(const char *name, Lab *lab, Error *error);
void lab_free(Lab *lab);
// What the lab is out of, which leaves out any bonus; and the part of that which a person marks.
double lab_points(const Lab *lab);
double lab_manual_points(const Lab *lab);
double lab_bonus_points(const Lab *lab);
bool lab_has_manual_criteria(const Lab *lab);
// Whether a case that is not hidden has this data file.
bool lab_publishes_file(const Lab *lab, const char *path);
// Whether a total, level or growth criterion has the case.
bool lab_measures_case(const Lab *lab, size_t index);
bool lab_is_folder(const char *path);
// "device-scan" for the folder "10-device-scan".
const char *lab_short_name(const char *name);
// Whether grading reads the file of this name in a lab's folder.
bool lab_needs_file(const char *name);
// Whether the name is that of a header, which a starter or a submission may include.
bool lab_is_header(const char *name);
// NULL if there is none of that name.
const LabCase *lab_find_case(const Lab *lab, const char *name);
// The sorted folders of the labs in ./labs or, if there are none, of the built-in labs.
StringList lab_list(void);
// Where the lab's solution belongs, whether or not it is there. The caller frees it.
char *lab_solution_path(const Lab *lab);

// Folds a file's name and bytes into a digest.
bool digest_file(uint64_t *digest, const char *folder, const char *name, Error *error);

// Whether it measures a count: CRITERION_LEVEL, CRITERION_GROWTH or CRITERION_TOTAL.
bool criterion_is_measured(const Criterion *criterion);
// What its `count` over `per` is divided by, for its figure: the reference, or 1.
double criterion_scale(const Criterion *criterion);
// For a measured criterion: whether lower is better, and so "at most" or "at least".
bool criterion_lower_is_better(const Criterion *criterion);
const char *criterion_bound_text(const Criterion *criterion);
bool criterion_has_case(const Criterion *criterion, size_t index);

bool tolerance_is_exact(LabTolerance tolerance);
// How far a value may be from this expected one.
double tolerance_allowed(LabTolerance tolerance, double expected);

double number_value(const NamedNumber *number);
Phrase number_format(const NamedNumber *number);
// Copies the name.
void numbers_add(NamedNumbers *numbers, NamedNumber number);
const NamedNumber *numbers_find(const NamedNumbers *numbers, const char *name);
void numbers_free(NamedNumbers *numbers);

#endif
