// A case made concrete by the lab's cases.c: its inputs, and its right answers.
#ifndef WARPREEL_GRADER_LAB_CASE_DATA_H
#define WARPREEL_GRADER_LAB_CASE_DATA_H

#include "grader/lab/lab.h"
#include "tracer/include/warpreel_cases_record.h"

typedef struct {
    LabRecord record;
    uint8_t *input, *output; // NULL where it is not one
    int *starts;             // of its groups, if it has any
} CaseArray;

typedef struct {
    const LabCase *spec;
    NamedNumbers numbers, answers;
    LIST(CaseArray) arrays;
    uint64_t elements;     // in all its arrays: its size, for finding the smallest failure
    uint64_t device_bytes; // of its inputs on the device
} CaseData;

// Gives one for each of the lab's cases, having checked the rubric's formulas against their
// numbers.
CaseData *case_data_generate(const Lab *lab, const char *seed, Error *error);
void case_data_free(CaseData *case_data, size_t count);

static inline uint64_t case_array_size(const CaseArray *array) {
    return (uint64_t)array->record.value * array->record.element_size;
}

#endif
