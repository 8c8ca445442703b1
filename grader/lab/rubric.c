#include "grader/lab/rubric.h"

#include "grader/lab/formula.h"
#include "grader/lab/metrics.h"
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER_NAME = 63 };

const char *const CRITERION_KIND_NAMES[CRITERION_KIND_COUNT] = {"correct", "sound", "level",
                                                                "growth"};

// An object of the rubric, and how to name it in a message.
typedef struct {
    json_t *object;
    char place[160]; // `criterion 3 ("Coalesced"): `, or empty at the top
    Error *error;
} Part;

static bool wrong(const Part *part, const char *key, const char *complaint) {
    return error_set(part->error, "%s\"%s\" %s", part->place, key, complaint);
}

// `known` is the keys, with a space on each side of each.
static bool has_only(const Part *part, const char *known) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(part->object, key, value) {
        char *spaced = text_format(" %s ", key);
        bool is_known = strstr(known, spaced) && !strchr(key, ' ');
        free(spaced);
        if (!is_known)
            return error_set(part->error, "%s\"%s\" is no key here. The keys are%.*s", part->place,
                             key, (int)strlen(known) - 1, known);
    }
    return true;
}

// With no fallback, the key must be there.
static bool take_text(const Part *part, const char *key, const char *fallback, char **text) {
    json_t *value = json_object_get(part->object, key);
    if (!value && !fallback)
        return wrong(part, key, "is missing");
    if (value && (!json_is_string(value) || (!fallback && json_string_length(value) == 0)))
        return wrong(part, key, "must be some text in quotes");
    *text = alloc_string(value ? json_string_value(value) : fallback);
    return true;
}

static bool take_amount(const Part *part, const char *key, double *amount) {
    json_t *value = json_object_get(part->object, key);
    *amount = json_number_value(value);
    return (json_is_number(value) && *amount >= 0) ||
           wrong(part, key, value ? "must be a number from 0 up, with no quotes" : "is missing");
}

static bool take_flag(const Part *part, const char *key, bool *flag) {
    json_t *value = json_object_get(part->object, key);
    *flag = json_is_true(value);
    return !value || json_is_boolean(value) || wrong(part, key, "must be true or false");
}

static bool take_seed(const Part *part, const char *key, char **seed) {
    json_t *value = json_object_get(part->object, key);
    if (!value)
        return *seed || wrong(part, key, "is missing");
    if (!json_is_integer(value) && !json_is_string(value))
        return wrong(part, key, "must be a whole number or a text");
    free(*seed);
    *seed = json_is_string(value) ? alloc_string(json_string_value(value))
                                  : text_format("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    return true;
}

static bool take_gallery(const Part *part, Lab *lab) {
    json_t *names = json_object_get(part->object, "gallery");
    bool is_good = !names || json_is_array(names);
    for (size_t i = 0; is_good && i < json_array_size(names); i++) {
        is_good = json_is_string(json_array_get(names, i));
        if (is_good)
            words_add(&lab->gallery, json_string_value(json_array_get(names, i)));
    }
    return is_good || wrong(part, "gallery", "must be a list of the names of demos");
}

static bool take_case_number(const Part *part, const char *key, json_t *value, LabCase *lab_case) {
    if (!json_is_integer(value))
        return wrong(part, key, "must be a whole number, with no quotes");
    if (strcmp(key, "instructions") == 0) {
        lab_case->instructions = (uint64_t)json_integer_value(value);
        return json_integer_value(value) > 0 || wrong(part, key, "must be above 0");
    }
    size_t length = strspn(key, NAME_LETTERS);
    if (length == 0 || key[length] || length > LONGEST_NUMBER_NAME || isdigit((unsigned char)*key))
        return wrong(part, key, "must be a short name of letters, digits and _");
    if (tally_has_name(key))
        return wrong(part, key, "is the name of a counter. Call the number something else");
    *LIST_ADD(lab_case->numbers) = (Number){alloc_string(key), json_integer_value(value)};
    return true;
}

static bool read_case(const Part *part, Lab *lab) {
    LabCase *lab_case = LIST_ADD(lab->cases);
    if (!take_text(part, "name", NULL, &lab_case->name) ||
        !take_flag(part, "hidden", &lab_case->is_hidden))
        return false;
    if (lab_find_case(lab, lab_case->name) != lab_case)
        return wrong(part, "name", "is that of an earlier case");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(part->object, key, value) {
        if (strcmp(key, "name") != 0 && strcmp(key, "hidden") != 0 &&
            !take_case_number(part, key, value, lab_case))
            return false;
    }
    return true;
}

static bool take_kind(const Part *part, CriterionKind *kind) {
    const char *name = json_string_value(json_object_get(part->object, "kind"));
    for (*kind = 0; name && *kind < CRITERION_KIND_COUNT; (*kind)++)
        if (strcmp(name, CRITERION_KIND_NAMES[*kind]) == 0)
            return true;
    return wrong(part, "kind", "must be \"correct\", \"sound\", \"level\" or \"growth\"");
}

static bool take_cases(const Part *part, const Lab *lab, Criterion *criterion) {
    json_t *names = json_object_get(part->object, "cases");
    if (!names && !criterion_counts(criterion)) {
        for (size_t i = 0; i < lab->cases.count; i++)
            *LIST_ADD(criterion->cases) = i;
        return true;
    }
    if (json_array_size(names) == 0)
        return wrong(part, "cases", "must be a list of the names of cases");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const LabCase *found = name ? lab_find_case(lab, name) : NULL;
        if (!found)
            return error_set(part->error, "%s\"cases\" has \"%s\", which is no case's name",
                             part->place, name ? name : "(no text)");
        size_t index = (size_t)(found - lab->cases.items);
        if (criterion_has_case(criterion, index))
            return error_set(part->error, "%s\"cases\" has \"%s\" twice", part->place, name);
        *LIST_ADD(criterion->cases) = index;
    }
    return criterion->kind != CRITERION_GROWTH || criterion->cases.count == 2 ||
           wrong(part, "cases", "must name two cases, the smaller first");
}

static bool know_any_name(void *context, const char *name, double *value) {
    (void)context;
    *value = (double)strlen(name);
    return true;
}

// Its names are checked later, since cases.c may add numbers.
static bool take_formula(const Part *part, const char *key, const char *fallback, char **formula) {
    double value = 0;
    Error *error = part->error;
    return take_text(part, key, fallback, formula) &&
           (formula_value(*formula, (FormulaNames){know_any_name, NULL}, &value, error) ||
            error_set(error, "%s\"%s\": %s", part->place, key, error->message));
}

static bool take_measure(const Part *part, Criterion *criterion) {
    if (!take_formula(part, "count", NULL, &criterion->count) ||
        !take_formula(part, "per", "1", &criterion->per) ||
        !take_amount(part, "full", &criterion->full) ||
        !take_amount(part, "zero", &criterion->zero))
        return false;
    bool has_per = json_object_get(part->object, "per") != NULL;
    char *unit = has_per ? text_format("%s per %s", criterion->count, criterion->per)
                         : alloc_string(criterion->count);
    bool has_unit = take_text(part, "unit", unit, &criterion->unit);
    free(unit);
    return has_unit &&
           (criterion->full != criterion->zero ||
            wrong(part, "zero", "must differ from \"full\", to say which way is better"));
}

static bool take_need(const Part *part, const Lab *lab, Criterion *criterion) {
    json_t *value = json_object_get(part->object, "needs");
    const char *name = json_string_value(value);
    for (const Criterion *other = lab->criteria.items; name && other < criterion; other++) {
        if (strcmp(other->name, name) == 0 && criterion_counts(other)) {
            criterion->has_need = true;
            criterion->need = (size_t)(other - lab->criteria.items);
        }
    }
    return !value || criterion->has_need ||
           wrong(part, "needs", "must be the name of an earlier level or growth criterion");
}

static bool read_criterion(const Part *part, Lab *lab) {
    Criterion *criterion = LIST_ADD(lab->criteria);
    if (!take_kind(part, &criterion->kind) ||
        !has_only(part, criterion_counts(criterion)
                            ? " name points kind cases advice count per unit full zero needs "
                            : " name points kind cases advice ") ||
        !take_text(part, "name", NULL, &criterion->name))
        return false;
    for (const Criterion *other = lab->criteria.items; other < criterion; other++)
        if (strcmp(other->name, criterion->name) == 0)
            return wrong(part, "name", "is that of an earlier criterion");
    return take_amount(part, "points", &criterion->points) &&
           take_text(part, "advice", "", &criterion->advice) && take_cases(part, lab, criterion) &&
           (!criterion_counts(criterion) ||
            (take_measure(part, criterion) && take_need(part, lab, criterion)));
}

static bool read_list(const Part *top, const char *key, const char *noun,
                      bool (*read_item)(const Part *part, Lab *lab), Lab *lab) {
    json_t *items = json_object_get(top->object, key);
    if (json_array_size(items) == 0)
        return wrong(top, key, items ? "must be a list of at least one" : "is missing");
    for (size_t i = 0; i < json_array_size(items); i++) {
        Part part = {json_array_get(items, i), .error = top->error};
        const char *name = json_string_value(json_object_get(part.object, "name"));
        if (name)
            snprintf(part.place, sizeof part.place, "%s %zu (\"%.100s\"): ", noun, i + 1, name);
        else
            snprintf(part.place, sizeof part.place, "%s %zu: ", noun, i + 1);
        if (!json_is_object(part.object))
            return error_set(top->error, "%sit must be an object, in { }", part.place);
        if (!read_item(&part, lab))
            return false;
    }
    return true;
}

static bool check_format(const Part *top) {
    json_int_t format = json_integer_value(json_object_get(top->object, "format"));
    if (format > RUBRIC_FORMAT)
        return wrong(top, "format", "is newer than this warpreel reads. Get a later release");
    return format == RUBRIC_FORMAT || wrong(top, "format", "must be 1");
}

static bool read_top(const Part *top, Lab *lab) {
    if (!json_is_object(top->object))
        return error_set(top->error, "it must be one object, in { }");
    return check_format(top) &&
           has_only(top, " format title seed private_seed cases criteria primitives libraries "
                         "gallery ") &&
           take_text(top, "title", NULL, &lab->title) && take_seed(top, "seed", &lab->seed) &&
           take_seed(top, "private_seed", &lab->seed) &&
           take_flag(top, "primitives", &lab->gives_primitives) &&
           take_flag(top, "libraries", &lab->allows_libraries) && take_gallery(top, lab) &&
           read_list(top, "cases", "case", read_case, lab) &&
           read_list(top, "criteria", "criterion", read_criterion, lab) &&
           (lab_points(lab) > 0 || wrong(top, "criteria", "must be worth some points"));
}

static const char *syntax_hint(const json_error_t *fault) {
    if (strstr(fault->text, "near '}'") || strstr(fault->text, "near ']'"))
        return ". JSON allows no comma after the last item";
    if (strstr(fault->text, "near '/'") || strstr(fault->text, "near '#'"))
        return ". JSON has no comments";
    if (strstr(fault->text, "\xe2\x80\x9c") || strstr(fault->text, "near '''"))
        return ". JSON needs straight double quotes";
    return strstr(fault->text, "expected near '\"") ? ". Is a comma missing before it?" : "";
}

json_t *rubric_load(const char *path, Error *error) {
    Text bytes = {0};
    json_t *rubric = NULL;
    if (file_read(path, LIMIT_SOURCE_BYTES, &bytes, error)) {
        char *text = encoding_to_utf8(text_string(&bytes), bytes.length);
        json_error_t fault;
        rubric = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
        if (!rubric)
            error_set(error, "%s:%d:%d: %s%s", path, fault.line, fault.column, fault.text,
                      syntax_hint(&fault));
        free(text);
    }
    text_free(&bytes);
    return rubric;
}

bool rubric_read(const char *path, Lab *lab, Error *error) {
    Part top = {rubric_load(path, error), "", error};
    bool is_read =
        top.object && (read_top(&top, lab) || error_set(error, "%s: %s", path, error->message));
    json_decref(top.object);
    return is_read;
}
