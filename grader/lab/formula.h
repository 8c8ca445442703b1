// The arithmetic in a rubric: numbers, names, + - * /, brackets and log2().
#ifndef WARPREEL_GRADER_LAB_FORMULA_H
#define WARPREEL_GRADER_LAB_FORMULA_H

#include "tracer/base/error.h"

typedef struct {
    bool (*find)(void *context, const char *name, double *value); // false if it is unknown
    void *context;
} FormulaNames;

bool formula_value(const char *formula, FormulaNames names, double *value, Error *error);
// A quotient in which 0 over 0 is 0. More than 0 over 0 is infinite.
double formula_quotient(double count, double per);

#endif
