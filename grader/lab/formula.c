#include "grader/lab/formula.h"

#include "tracer/base/alloc.h"
#include "tracer/base/bounds.h"
#include "tracer/base/string_list.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *cursor;
    int depth;
    FormulaNames names;
    Error *error;
    int choices;              // the calls of min and max so far
    const unsigned *branches; // see formula_branch_value; or NULL
} FormulaParser;

static bool sum(FormulaParser *parser, double *value);

double formula_quotient(double count, double per) {
    return count == 0 ? 0 : per == 0 ? INFINITY : count / per;
}

static bool accept(FormulaParser *parser, char symbol) {
    parser->cursor += strspn(parser->cursor, " \t");
    bool is_there = *parser->cursor == symbol;
    parser->cursor += is_there && symbol != '\0';
    return is_there;
}

static bool fail(const FormulaParser *parser, const char *expected) {
    if (*parser->cursor == '\0')
        return error_set(parser->error, "expected %s at the end", expected);
    return error_set(parser->error, "expected %s at '%s'", expected, parser->cursor);
}

// brackets = "(" sum ")", or with `second`, "(" sum "," sum ")"
static bool brackets(FormulaParser *parser, double *value, double *second) {
    if (!accept(parser, '('))
        return fail(parser, "a number, a name or (");
    if (++parser->depth > LIMIT_FORMULA_DEPTH)
        return error_set(parser->error, "its brackets are nested more than %d deep",
                         LIMIT_FORMULA_DEPTH);
    bool is_whole =
        sum(parser, value) &&
        (!second || ((accept(parser, ',') || fail(parser, "a comma")) && sum(parser, second))) &&
        (accept(parser, ')') || fail(parser, ")"));
    parser->depth--;
    return is_whole;
}

static bool choice(FormulaParser *parser, bool is_max, double *value) {
    double second = 0;
    if (!brackets(parser, value, &second))
        return false;
    if (parser->choices == LIMIT_FORMULA_CHOICES)
        return error_set(parser->error, "it uses min and max more than %d times",
                         LIMIT_FORMULA_CHOICES);
    if (parser->branches)
        *value = *parser->branches >> parser->choices & 1 ? second : *value;
    else
        *value = is_max ? fmax(*value, second) : fmin(*value, second);
    parser->choices++;
    return true;
}

// named = ("log2" | "min" | "max") brackets | name
// A case may have a number called min or max, so only a bracket makes them calls.
static bool named(FormulaParser *parser, double *value) {
    char *name = alloc_substring(parser->cursor, strspn(parser->cursor, NAME_LETTERS));
    parser->cursor += strlen(name);
    bool is_known = false;
    if (strcmp(name, "log2") == 0) {
        is_known = brackets(parser, value, NULL);
        *value = *value > 1 ? log2(*value) : 0;
    } else if ((strcmp(name, "min") == 0 || strcmp(name, "max") == 0) &&
               parser->cursor[strspn(parser->cursor, " \t")] == '(') {
        is_known = choice(parser, strcmp(name, "max") == 0, value);
    } else {
        is_known =
            parser->names.find(parser->names.context, name, value) ||
            error_set(parser->error, "'%s' is not a counter, and not a number of the case", name);
    }
    free(name);
    return is_known;
}

// factor = number | named | brackets
static bool factor(FormulaParser *parser, double *value) {
    parser->cursor += strspn(parser->cursor, " \t");
    unsigned char first = (unsigned char)*parser->cursor;
    if (isalpha(first) || first == '_')
        return named(parser, value);
    if (!isdigit(first))
        return brackets(parser, value, NULL);
    char *end = NULL;
    *value = strtod(parser->cursor, &end);
    parser->cursor = end;
    return true;
}

// product = factor { ("*" | "/") factor }
static bool product(FormulaParser *parser, double *value) {
    bool is_good = factor(parser, value);
    for (bool times; is_good && ((times = accept(parser, '*')) || accept(parser, '/'));) {
        double other = 0;
        is_good = factor(parser, &other);
        *value = times ? *value * other : formula_quotient(*value, other);
    }
    return is_good;
}

// sum = product { ("+" | "-") product }
static bool sum(FormulaParser *parser, double *value) {
    bool is_good = product(parser, value);
    for (bool plus; is_good && ((plus = accept(parser, '+')) || accept(parser, '-'));) {
        double other = 0;
        is_good = product(parser, &other);
        *value += plus ? other : -other;
    }
    return is_good;
}

double formula_branch_value(const char *formula, FormulaNames names, unsigned branches) {
    Error ignored;
    FormulaParser parser = {formula, .names = names, .error = &ignored, .branches = &branches};
    double value = 0;
    sum(&parser, &value);
    return value;
}

bool formula_value(const char *formula, FormulaNames names, double *value, Error *error) {
    FormulaParser parser = {formula, .names = names, .error = error};
    *value = 0;
    return sum(&parser, value) && (accept(&parser, '\0') || fail(&parser, "+, -, * or /"));
}
