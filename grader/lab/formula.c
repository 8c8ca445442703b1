#include "grader/lab/formula.h"

#include "tracer/base/alloc.h"
#include "tracer/base/words.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_BRACKETS = 32 };

typedef struct {
    const char *at;
    int depth;
    FormulaNames names;
    Error *error;
} Reader;

static bool sum(Reader *reader, double *value);

double formula_quotient(double count, double per) {
    return count == 0 ? 0 : per == 0 ? INFINITY : count / per;
}

static bool accept(Reader *reader, char mark) {
    reader->at += strspn(reader->at, " \t");
    bool is_there = *reader->at == mark;
    reader->at += is_there && mark != '\0';
    return is_there;
}

static bool fail(const Reader *reader, const char *expected) {
    if (*reader->at == '\0')
        return error_set(reader->error, "expected %s at the end", expected);
    return error_set(reader->error, "expected %s at '%s'", expected, reader->at);
}

// brackets = "(" sum ")"
static bool brackets(Reader *reader, double *value) {
    if (!accept(reader, '('))
        return fail(reader, "a number, a name or (");
    if (++reader->depth > DEEPEST_BRACKETS)
        return error_set(reader->error, "its brackets lie more than %d deep", DEEPEST_BRACKETS);
    bool is_whole = sum(reader, value) && (accept(reader, ')') || fail(reader, ")"));
    reader->depth--;
    return is_whole;
}

// named = "log2" brackets | name
static bool named(Reader *reader, double *value) {
    char *name = alloc_substring(reader->at, strspn(reader->at, NAME_LETTERS));
    reader->at += strlen(name);
    bool is_known = false;
    if (strcmp(name, "log2") == 0) {
        is_known = brackets(reader, value);
        *value = *value > 1 ? log2(*value) : 0;
    } else {
        is_known = reader->names.find(reader->names.context, name, value) ||
                   error_set(reader->error, "'%s' is no counter, and no number of the case", name);
    }
    free(name);
    return is_known;
}

// factor = number | named | brackets
static bool factor(Reader *reader, double *value) {
    reader->at += strspn(reader->at, " \t");
    unsigned char first = (unsigned char)*reader->at;
    if (isalpha(first) || first == '_')
        return named(reader, value);
    if (!isdigit(first))
        return brackets(reader, value);
    char *end = NULL;
    *value = strtod(reader->at, &end);
    reader->at = end;
    return true;
}

// product = factor { ("*" | "/") factor }
static bool product(Reader *reader, double *value) {
    bool is_good = factor(reader, value);
    for (bool times; is_good && ((times = accept(reader, '*')) || accept(reader, '/'));) {
        double other = 0;
        is_good = factor(reader, &other);
        *value = times ? *value * other : formula_quotient(*value, other);
    }
    return is_good;
}

// sum = product { ("+" | "-") product }
static bool sum(Reader *reader, double *value) {
    bool is_good = product(reader, value);
    for (bool plus; is_good && ((plus = accept(reader, '+')) || accept(reader, '-'));) {
        double other = 0;
        is_good = product(reader, &other);
        *value += plus ? other : -other;
    }
    return is_good;
}

bool formula_value(const char *formula, FormulaNames names, double *value, Error *error) {
    Reader reader = {formula, 0, names, error};
    *value = 0;
    return sum(&reader, value) && (accept(&reader, '\0') || fail(&reader, "+, -, * or /"));
}
