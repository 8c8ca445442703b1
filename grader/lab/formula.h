// The arithmetic in a rubric: numbers, names, + - * /, brackets, log2(), min() and max().
#ifndef WARPREEL_GRADER_LAB_FORMULA_H
#define WARPREEL_GRADER_LAB_FORMULA_H

#include "tracer/base/error.h"

typedef struct {
    bool (*find)(void *context, const char *name, double *value); // false if it is unknown
    void *context;
} FormulaNames;

bool formula_value(const char *formula, FormulaNames names, double *value, Error *error);
// The value of a well-formed formula if each min() and max() took the argument that its bit of
// `branches` says, counting in the order in which they end.
double formula_branch_value(const char *formula, FormulaNames names, unsigned branches);
// A quotient in which 0 over 0 is 0. More than 0 over 0 is infinite.
double formula_quotient(double count, double per);

#endif
