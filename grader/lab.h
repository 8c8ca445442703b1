// A lab: its folder and its rubric. docs/writing-labs.md describes both.
#ifndef WARPREEL_GRADER_LAB_H
#define WARPREEL_GRADER_LAB_H

#include "tracer/base/alloc.h"
#include "tracer/base/error.h"

#include <stdint.h>

#define LAB_RUBRIC "rubric.json"
#define LAB_STARTER "starter.cu"
#define LAB_DRIVER "driver.cu"
#define LAB_CASES "cases.c"

typedef struct {
    char *name;
    int64_t value;
} Number;

typedef LIST(Number) Numbers;

typedef struct {
    char *name;
    bool is_hidden;
    uint64_t instructions; // its limit, or 0 for the usual one
    Numbers numbers;
} LabCase;

typedef enum {
    CRITERION_CORRECT,
    CRITERION_SOUND,
    CRITERION_LEVEL,
    CRITERION_GROWTH,
    CRITERION_KIND_COUNT
} CriterionKind;

typedef struct {
    char *name, *advice; // the advice may be empty
    double points;
    CriterionKind kind;
    LIST(size_t) cases; // indexes the lab's; never empty
    // For CRITERION_LEVEL and CRITERION_GROWTH.
    char *count, *per, *unit;
    double full, zero;
} Criterion;

typedef struct {
    char *folder; // absolute
    char *name;   // the folder's, without its number: "device-scan"
    char *title;
    char *seed;      // the private one, if the rubric has it
    uint64_t digest; // of every file that a grade depends on
    bool gives_primitives, allows_libraries;
    LIST(char *) gallery;
    LIST(LabCase) cases;
    LIST(Criterion) criteria;
} Lab;

// Opens a lab by its folder or its name, with or without its number. A name is looked for in
// ./labs and then among warpreel's own.
bool lab_open(const char *name, Lab *lab, Error *error);
void lab_free(Lab *lab);
double lab_points(const Lab *lab);

#endif
