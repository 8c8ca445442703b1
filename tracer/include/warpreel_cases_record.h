// What a lab's cases.c writes for the grader: these records, each followed by its arrays.
#ifndef WARPREEL_CASES_RECORD_H
#define WARPREEL_CASES_RECORD_H

#include <stdint.h>

typedef enum {
    LAB_RECORD_NUMBER,
    LAB_RECORD_ANSWER,
    LAB_RECORD_ARRAY,
    LAB_RECORD_FILE
} LabRecordKind;
typedef enum { LAB_SIGNED, LAB_UNSIGNED, LAB_FLOAT } LabValueKind;

// A float is right if it is within `absolute` + `relative` * |expected| of the expected one.
typedef struct {
    double absolute, relative;
} LabTolerance;

// After an array's record come its input and its output, if it has them, and then, if it has
// groups, groups + 1 ints.
typedef struct {
    char name[64];
    LabRecordKind kind;
    LabValueKind value_kind;
    uint32_t element_size;
    uint8_t has_input, has_output, is_on_host;
    union {
        int64_t value; // a whole number, or an array's count
        double real;   // a number whose kind is LAB_FLOAT
    };
    int64_t judged, columns, groups;
    LabTolerance tolerance; // the grader sets it, for an output of floats
} LabRecord;

#endif
