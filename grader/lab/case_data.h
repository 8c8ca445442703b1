// A case made concrete by the lab's cases.c: its inputs, and its right answers.
#ifndef WARPREEL_GRADER_LAB_CASE_DATA_H
#define WARPREEL_GRADER_LAB_CASE_DATA_H

#include "grader/lab/lab.h"
#include "tracer/include/warpreel_cases_record.h"

typedef struct {
    LabRecord record;
    uint8_t *input, *output; // NULL where it is not one
    int *starts;             // of its groups, if it has any
} ProblemArray;

typedef struct {
    const LabCase *source;
    Numbers numbers, answers;
    LIST(ProblemArray) arrays;
    uint64_t elements;     // in all its arrays: its size, for finding the smallest failure
    uint64_t device_bytes; // of its inputs on the device
} Problem;

// Gives one for each of the lab's cases, having checked the rubric's formulas against their
// numbers.
Problem *problems_make(const Lab *lab, const char *seed, Error *error);
void problems_free(Problem *problems, size_t count);

static inline uint64_t problem_array_size(const ProblemArray *array) {
    return (uint64_t)array->record.value * array->record.element_size;
}

#endif
