#include "grader/lab/rubric.h"

#include "grader/lab/formula.h"
#include "grader/lab/metrics.h"
#include "tracer/base/bounds.h"
#include "tracer/base/encoding.h"
#include "tracer/base/file.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const CRITERION_KIND_NAMES[CRITERION_KIND_COUNT] = {
    [CRITERION_CORRECT] = "correct", [CRITERION_SOUND] = "sound", [CRITERION_LEVEL] = "level",
    [CRITERION_GROWTH] = "growth",   [CRITERION_TOTAL] = "total", [CRITERION_MANUAL] = "manual"};

// An object of the rubric, and how to name it in a message.
typedef struct {
    json_t *object;
    char location[160]; // `criterion 3 ("Coalesced"): `, or empty at the top
    Error *error;
} RubricObject;

static bool key_error(const RubricObject *node, const char *key, const char *message) {
    return error_set(node->error, "%s\"%s\" %s", node->location, key, message);
}

// `known` is the keys, with a space on each side of each.
static bool check_keys(const RubricObject *node, const char *known) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(node->object, key, value) {
        char *spaced = text_format(" %s ", key);
        bool is_known = strstr(known, spaced) && !strchr(key, ' ');
        free(spaced);
        if (!is_known)
            return error_set(node->error, "%s\"%s\" is not a valid key here. The keys are%.*s",
                             node->location, key, (int)strlen(known) - 1, known);
    }
    return true;
}

// The key is required if `fallback` is NULL.
static bool read_text(const RubricObject *node, const char *key, const char *fallback,
                      char **text) {
    json_t *value = json_object_get(node->object, key);
    if (!value && !fallback)
        return key_error(node, key, "is missing");
    if (value && (!json_is_string(value) || (!fallback && json_string_length(value) == 0)))
        return key_error(node, key, "must be some text in quotes");
    *text = alloc_string(value ? json_string_value(value) : fallback);
    return true;
}

static bool read_amount(const RubricObject *node, const char *key, double *amount) {
    json_t *value = json_object_get(node->object, key);
    *amount = json_number_value(value);
    return (json_is_number(value) && *amount >= 0) ||
           key_error(node, key,
                     value ? "must be a number from 0 up, with no quotes" : "is missing");
}

static bool read_flag(const RubricObject *node, const char *key, bool *flag) {
    json_t *value = json_object_get(node->object, key);
    *flag = json_is_true(value);
    return !value || json_is_boolean(value) || key_error(node, key, "must be true or false");
}

static bool check_format_2(const RubricObject *node, const Lab *lab, const char *key) {
    return lab->format > 1 || !json_object_get(node->object, key) ||
           key_error(node, key, "needs \"format\": 2");
}

static bool read_seed(const RubricObject *node, const char *key, char **seed) {
    json_t *value = json_object_get(node->object, key);
    if (!value)
        return key_error(node, key, "is missing");
    if (!json_is_integer(value) && !json_is_string(value))
        return key_error(node, key, "must be a whole number or a string");
    *seed = json_is_string(value) ? alloc_string(json_string_value(value))
                                  : text_format("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    return true;
}

static bool read_gallery(const RubricObject *node, Lab *lab) {
    json_t *names = json_object_get(node->object, "gallery");
    bool is_good = !names || json_is_array(names);
    for (size_t i = 0; is_good && i < json_array_size(names); i++) {
        is_good = json_is_string(json_array_get(names, i));
        if (is_good)
            strings_add(&lab->gallery, json_string_value(json_array_get(names, i)));
    }
    return is_good || key_error(node, "gallery", "must be a list of the names of demos");
}

static bool read_range(const RubricObject *node, const char *key, json_t *value,
                       NumberRanges *ranges) {
    json_int_t low = 0, high = 0, step = 1;
    if (json_unpack(value, json_array_size(value) == 3 ? "[III!]" : "[II!]", &low, &high, &step) !=
            0 ||
        low < 0 || high < low || step < 1)
        return key_error(
            node, key,
            "must be [LOW, HIGH] or [LOW, HIGH, STEP]: whole numbers from 0 up, with LOW first");
    *LIST_ADD(*ranges) = (NumberRange){alloc_string(key), low, high, step};
    return true;
}

// JSON tools differ in how they write 2.0 or 1e6, so either is a whole number.
static NamedNumber number_from_json(const char *key, json_t *value) {
    const double largest_exact = 0x1p53;
    double real = json_number_value(value);
    if (json_is_real(value) && (real != floor(real) || fabs(real) > largest_exact))
        return (NamedNumber){alloc_string(key), .real = real, .is_real = true};
    return (NamedNumber){alloc_string(key),
                         .value = json_is_real(value) ? (int64_t)real : json_integer_value(value)};
}

static bool is_short_name(const char *key) {
    size_t length = strspn(key, NAME_LETTERS);
    return length > 0 && !key[length] && length <= LIMIT_CASE_NUMBER_NAME_BYTES &&
           !isdigit((unsigned char)*key);
}

// `present` is the files in the lab's folder, as a kit lists them.
static bool read_file(const RubricObject *node, const char *key, const char *path,
                      const StringList *present, Lab *lab) {
    if (!path || !is_short_name(key))
        return error_set(node->error,
                         "%s\"files\": \"%s\" must be a short name of letters, digits and _, with "
                         "a path in quotes",
                         node->location, key);
    if (!strings_contain(present, path))
        return error_set(node->error,
                         "%s\"files\": \"%s\" is not a file in the lab's folder. Give a path such "
                         "as \"data/photo.pgm\"",
                         node->location, path);
    if (lab_needs_file(path) || strcmp(path, "README.md") == 0)
        return error_set(node->error, "%s\"files\": \"%s\" is one of the lab's own sources",
                         node->location, path);
    LabCase *lab_case = &lab->cases.items[lab->cases.count - 1];
    *LIST_ADD(lab_case->files) = (DataFile){alloc_string(key), alloc_string(path)};
    if (!strings_contain(&lab->data_files, path))
        strings_add(&lab->data_files, path);
    return true;
}

static bool read_files(const RubricObject *node, json_t *files, Lab *lab) {
    StringList present = folder_files(lab->folder);
    bool is_read = check_format_2(node, lab, "files") &&
                   (json_is_object(files) ||
                    key_error(node, "files", "must be like {\"image\": \"data/photo.pgm\"}"));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(files, key, value) {
        is_read = is_read && read_file(node, key, json_string_value(value), &present, lab);
    }
    strings_free(&present);
    return is_read;
}

static bool read_case_number(const RubricObject *node, const char *key, json_t *value, int format,
                             LabCase *lab_case) {
    bool is_range = json_is_array(value) && strcmp(key, "instructions") != 0;
    if (is_range && format == 1)
        return key_error(node, key, "is a range, which needs \"format\": 2");
    bool must_be_whole = format == 1 || strcmp(key, "instructions") == 0;
    if (must_be_whole && !json_is_integer(value))
        return key_error(node, key, "must be a whole number, with no quotes");
    if (!is_range && !json_is_number(value))
        return key_error(node, key, "must be a number, with no quotes");
    if (strcmp(key, "instructions") == 0) {
        lab_case->instructions = (uint64_t)json_integer_value(value);
        return json_integer_value(value) > 0 || key_error(node, key, "must be above 0");
    }
    if (!is_short_name(key))
        return key_error(node, key, "must be a short name of letters, digits and _");
    if (metrics_has_name(key, format))
        return key_error(node, key, "is the name of a counter. Call the number something else");
    if (is_range)
        return read_range(node, key, value, &lab_case->ranges);
    *LIST_ADD(lab_case->numbers) = number_from_json(key, value);
    return true;
}

static bool read_case(const RubricObject *node, Lab *lab) {
    LabCase *lab_case = LIST_ADD(lab->cases);
    if (!read_text(node, "name", NULL, &lab_case->name) ||
        !read_flag(node, "hidden", &lab_case->is_hidden))
        return false;
    if (lab_find_case(lab, lab_case->name) != lab_case)
        return key_error(node, "name", "is already used by an earlier case");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(node->object, key, value) {
        if (strcmp(key, "name") == 0 || strcmp(key, "hidden") == 0)
            continue;
        // In format 1, "files" may be a number like any other.
        bool is_files = strcmp(key, "files") == 0 && (lab->format > 1 || json_is_object(value));
        if (is_files ? !read_files(node, value, lab)
                     : !read_case_number(node, key, value, lab->format, lab_case))
            return false;
    }
    return true;
}

static bool read_kind(const RubricObject *node, CriterionKind *kind) {
    const char *name = json_string_value(json_object_get(node->object, "kind"));
    for (*kind = 0; name && *kind < CRITERION_KIND_COUNT; (*kind)++)
        if (strcmp(name, CRITERION_KIND_NAMES[*kind]) == 0)
            return true;
    return key_error(
        node, "kind",
        "must be \"correct\", \"sound\", \"total\", \"level\", \"growth\" or \"manual\"");
}

static bool read_case_names(const RubricObject *node, const Lab *lab, Criterion *criterion) {
    json_t *names = json_object_get(node->object, "cases");
    if (!names && !criterion_is_measured(criterion)) {
        for (size_t i = 0; i < lab->cases.count; i++)
            *LIST_ADD(criterion->cases) = i;
        return true;
    }
    if (json_array_size(names) == 0)
        return key_error(node, "cases", "must be a list of the names of cases");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        const LabCase *found = name ? lab_find_case(lab, name) : NULL;
        if (!found)
            return error_set(node->error, "%s\"cases\" has \"%s\", which is not the name of a case",
                             node->location, name ? name : "(no text)");
        size_t index = (size_t)(found - lab->cases.items);
        if (criterion_has_case(criterion, index))
            return error_set(node->error, "%s\"cases\" has \"%s\" twice", node->location, name);
        *LIST_ADD(criterion->cases) = index;
    }
    if (json_object_get(node->object, "reference") && criterion->cases.count != 1)
        return key_error(node, "cases",
                         "must name one case, since \"reference\" is the figure of one");
    return criterion->kind != CRITERION_GROWTH || criterion->cases.count == 2 ||
           key_error(node, "cases", "must name two cases, the smaller first");
}

static bool accept_any_name(void *context, const char *name, double *value) {
    (void)context;
    *value = (double)strlen(name);
    return true;
}

// Its names are checked later, since cases.c may add numbers.
static bool read_formula(const RubricObject *node, const char *key, const char *fallback,
                         char **formula) {
    double value = 0;
    Error *error = node->error;
    return read_text(node, key, fallback, formula) &&
           (formula_value(*formula, (FormulaNames){accept_any_name, NULL}, &value, error) ||
            error_set(error, "%s\"%s\": %s", node->location, key, error->message));
}

static bool read_measure(const RubricObject *node, Criterion *criterion) {
    if (!read_formula(node, "count", NULL, &criterion->count) ||
        !read_formula(node, "per", "1", &criterion->per) ||
        !read_amount(node, "full", &criterion->full) ||
        !read_amount(node, "zero", &criterion->zero))
        return false;
    bool has_per = json_object_get(node->object, "per") != NULL;
    char *unit = has_per ? text_format("%s per %s", criterion->count, criterion->per)
                         : alloc_string(criterion->count);
    bool has_unit = read_text(node, "unit", unit, &criterion->unit);
    free(unit);
    return has_unit &&
           (criterion->full != criterion->zero ||
            key_error(node, "zero", "must differ from \"full\", to say which way is better"));
}

// More work must never lower the figure, nor raise the points.
static bool read_total(const RubricObject *node, const Lab *lab, Criterion *criterion) {
    if (lab->format == 1)
        return key_error(node, "kind", "is \"total\", which needs \"format\": 2");
    if (metrics_topic(criterion->count) == TOPIC_NONE || !metrics_only_rises(criterion->count))
        return key_error(node, "count",
                         "must add up counters, and neither subtract nor divide by one");
    if (metrics_topic(criterion->per) != TOPIC_NONE)
        return key_error(node, "per",
                         "may use only the case's numbers, since more work could raise a counter");
    if (criterion->zero < criterion->full)
        return key_error(node, "zero", "must be above \"full\", since a total is a cost");
    criterion->has_reference = json_object_get(node->object, "reference") != NULL;
    if (criterion->has_reference && !json_object_get(node->object, "unit")) {
        free(criterion->unit);
        criterion->unit = text_format("times the solution's %s", criterion->count);
    }
    return !criterion->has_reference ||
           (read_amount(node, "reference", &criterion->reference) &&
            (criterion->reference > 0 ||
             key_error(node, "reference",
                       "must be above 0. For a count that should be 0, leave it out")));
}

static bool read_prerequisite(const RubricObject *node, const Lab *lab, Criterion *criterion) {
    json_t *value = json_object_get(node->object, "needs");
    const char *name = json_string_value(value);
    for (const Criterion *other = lab->criteria.items; name && other < criterion; other++) {
        if (strcmp(other->name, name) == 0 && criterion_is_measured(other)) {
            criterion->has_prerequisite = true;
            criterion->prerequisite = (size_t)(other - lab->criteria.items);
        }
    }
    if (criterion->has_prerequisite && !criterion->is_bonus &&
        lab->criteria.items[criterion->prerequisite].is_bonus)
        return key_error(node, "needs", "names a bonus, on which ordinary points may not depend");
    return !value || criterion->has_prerequisite ||
           key_error(node, "needs",
                     "must be the name of an earlier total, level or growth criterion");
}

static const char *criterion_keys(const Criterion *criterion) {
    if (criterion->kind == CRITERION_TOTAL)
        return " name points kind cases advice count per reference unit full zero needs bonus ";
    if (criterion_is_measured(criterion))
        return " name points kind cases advice count per unit full zero needs bonus ";
    return criterion->kind == CRITERION_MANUAL ? " name points kind bonus "
                                               : " name points kind cases advice bonus ";
}

// The name heads a column, and headings are matched in any case, with _ for a space.
static bool check_manual_name(const RubricObject *node, const Lab *lab,
                              const Criterion *criterion) {
    static const char TAKEN[] = HEADINGS_STUDENT HEADINGS_SCORE HEADINGS_EXTENSION
        HEADINGS_DAYS_LATE HEADINGS_STARTER HEADINGS_REASON "max score|";
    char *heading = text_format("|%s|", criterion->name);
    for (char *cursor = heading; (cursor = strchr(cursor, '_'));)
        *cursor = ' ';
    bool is_taken = strcasestr(TAKEN, heading) != NULL;
    free(heading);
    for (const Criterion *other = lab->criteria.items; other < criterion; other++)
        is_taken |=
            other->kind == CRITERION_MANUAL && strcasecmp(other->name, criterion->name) == 0;
    return !is_taken || key_error(node, "name",
                                  "is already a column of the overrides file or of grades.csv, "
                                  "where a manual criterion needs its own. Choose another name");
}

static bool read_criterion(const RubricObject *node, Lab *lab) {
    Criterion *criterion = LIST_ADD(lab->criteria);
    if (!read_kind(node, &criterion->kind) || !check_keys(node, criterion_keys(criterion)) ||
        !read_text(node, "name", NULL, &criterion->name))
        return false;
    if (criterion->kind == CRITERION_MANUAL && lab->format == 1)
        return key_error(node, "kind", "is \"manual\", which needs \"format\": 2");
    for (const Criterion *other = lab->criteria.items; other < criterion; other++)
        if (strcmp(other->name, criterion->name) == 0)
            return key_error(node, "name", "is already used by an earlier criterion");
    if (criterion->kind == CRITERION_MANUAL && !check_manual_name(node, lab, criterion))
        return false;
    return read_amount(node, "points", &criterion->points) && check_format_2(node, lab, "bonus") &&
           read_flag(node, "bonus", &criterion->is_bonus) &&
           read_text(node, "advice", "", &criterion->advice) &&
           read_case_names(node, lab, criterion) &&
           (!criterion_is_measured(criterion) ||
            (read_measure(node, criterion) &&
             (criterion->kind != CRITERION_TOTAL || read_total(node, lab, criterion)) &&
             read_prerequisite(node, lab, criterion)));
}

static bool read_list(const RubricObject *top, const char *key, const char *noun,
                      bool (*read_item)(const RubricObject *node, Lab *lab), Lab *lab) {
    json_t *items = json_object_get(top->object, key);
    if (json_array_size(items) == 0)
        return key_error(top, key, items ? "must be a list with at least one item" : "is missing");
    for (size_t i = 0; i < json_array_size(items); i++) {
        RubricObject node = {json_array_get(items, i), .error = top->error};
        const char *name = json_string_value(json_object_get(node.object, "name"));
        if (name)
            snprintf(node.location, sizeof node.location, "%s %zu (\"%.100s\"): ", noun, i + 1,
                     name);
        else
            snprintf(node.location, sizeof node.location, "%s %zu: ", noun, i + 1);
        if (!json_is_object(node.object))
            return error_set(top->error, "%sit must be an object, in { }", node.location);
        if (!read_item(&node, lab))
            return false;
    }
    return true;
}

static bool read_format(const RubricObject *top, Lab *lab) {
    json_int_t format = json_integer_value(json_object_get(top->object, "format"));
    if (format > RUBRIC_FORMAT)
        return key_error(top, "format", "is newer than this warpreel reads. Get a later release");
    lab->format = (int)format;
    return format >= 1 || key_error(top, "format", "must be 1 or 2");
}

static bool read_readback_bytes(const RubricObject *top, Lab *lab) {
    json_t *value = json_object_get(top->object, "readback_bytes");
    lab->readback_bytes = value ? (uint64_t)json_integer_value(value) : LIMIT_GRADED_COUNTS_BYTES;
    return !value || (json_is_integer(value) && json_integer_value(value) >= 0) ||
           key_error(top, "readback_bytes", "must be a whole number, of 0 or more");
}

static bool read_tolerance(const RubricObject *top, Lab *lab) {
    RubricObject node = {json_object_get(top->object, "tolerance"), "\"tolerance\": ", top->error};
    LabTolerance *tolerance = &lab->tolerance;
    if (!node.object)
        return true;
    if (json_object_size(node.object) == 0)
        return key_error(top, "tolerance", "must be like {\"absolute\": 1e-4, \"relative\": 1e-4}");
    return check_format_2(top, lab, "tolerance") && check_keys(&node, " absolute relative ") &&
           (!json_object_get(node.object, "absolute") ||
            read_amount(&node, "absolute", &tolerance->absolute)) &&
           (!json_object_get(node.object, "relative") ||
            read_amount(&node, "relative", &tolerance->relative)) &&
           (tolerance->relative < 1 ||
            key_error(&node, "relative", "must be below 1, or 0 would always be right"));
}

static bool read_leaderboard(const RubricObject *top, Lab *lab) {
    RubricObject node = {json_object_get(top->object, "leaderboard"),
                         "\"leaderboard\": ", top->error};
    if (!node.object)
        return true;
    const char *name = json_string_value(json_object_get(node.object, "case"));
    if (!name)
        return key_error(top, "leaderboard", "must be like {\"case\": \"large\"}");
    const LabCase *found = lab_find_case(lab, name);
    if (!found || found->is_hidden)
        return key_error(&node, "case", "must be the name of a case that is not hidden");
    lab->leaderboard.case_index = (size_t)(found - lab->cases.items);
    return check_format_2(top, lab, "leaderboard") && check_keys(&node, " case count ") &&
           read_text(&node, "count", "time", &lab->leaderboard.count) &&
           (metrics_has_name(lab->leaderboard.count, lab->format) ||
            key_error(&node, "count", "must be the name of one counter, such as \"time\""));
}

static bool read_personal_number(const RubricObject *node, const char *key, json_t *value,
                                 const json_t *cases, Lab *lab) {
    if (!is_short_name(key))
        return key_error(node, key, "must be a short name of letters, digits and _");
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (json_object_get(json_array_get(cases, i), key))
            return key_error(node, key, "is also a number of a case. Call one something else");
    if (!read_range(node, key, value, &lab->personal))
        return false;
    const NumberRange *range = &lab->personal.items[lab->personal.count - 1];
    return range->high - range->low >= range->step ||
           key_error(node, key, "needs more values than the lowest, which is the solution's");
}

static bool read_personal(const RubricObject *top, Lab *lab) {
    RubricObject node = {json_object_get(top->object, "personal"), "\"personal\": ", top->error};
    if (node.object && json_object_size(node.object) == 0)
        return key_error(top, "personal", "must be like {\"GAIN\": [2, 9999]}");
    const json_t *cases = json_object_get(top->object, "cases");
    bool is_read = check_format_2(top, lab, "personal");
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(node.object, key, value) {
        is_read = is_read && read_personal_number(&node, key, value, cases, lab);
    }
    return is_read;
}

static bool read_top(const RubricObject *top, Lab *lab) {
    if (!json_is_object(top->object))
        return error_set(top->error, "it must be one object, in { }");
    lab->has_private_seed = json_object_get(top->object, "private_seed") != NULL;
    return read_format(top, lab) &&
           check_keys(top, " format title seed private_seed cases criteria primitives libraries "
                           "gallery readback_bytes tolerance leaderboard personal ") &&
           read_text(top, "title", NULL, &lab->title) &&
           read_seed(top, "seed", &lab->public_seed) &&
           read_seed(top, lab->has_private_seed ? "private_seed" : "seed", &lab->seed) &&
           read_flag(top, "primitives", &lab->provides_primitives) &&
           read_flag(top, "libraries", &lab->allows_libraries) && read_gallery(top, lab) &&
           read_readback_bytes(top, lab) && read_tolerance(top, lab) && read_personal(top, lab) &&
           read_list(top, "cases", "case", read_case, lab) && read_leaderboard(top, lab) &&
           read_list(top, "criteria", "criterion", read_criterion, lab) &&
           (lab_points(lab) > lab_manual_points(lab) ||
            key_error(top, "criteria",
                      "must be worth some points that are neither manual nor a bonus"));
}

static const char *syntax_hint(const json_error_t *syntax_error) {
    if (strstr(syntax_error->text, "near '}'") || strstr(syntax_error->text, "near ']'"))
        return ". JSON allows no comma after the last item";
    if (strstr(syntax_error->text, "near '/'") || strstr(syntax_error->text, "near '#'"))
        return ". JSON has no comments";
    if (strstr(syntax_error->text, "\xe2\x80\x9c") || strstr(syntax_error->text, "near '''"))
        return ". JSON needs straight double quotes";
    return strstr(syntax_error->text, "expected near '\"") ? ". Is a comma missing before it?" : "";
}

json_t *rubric_load(const char *path, Error *error) {
    Text bytes = {0};
    json_t *rubric = NULL;
    if (file_read(path, LIMIT_SOURCE_BYTES, &bytes, error)) {
        char *text = encoding_to_utf8(text_string(&bytes), bytes.length);
        json_error_t syntax_error;
        rubric = json_loads(text, JSON_REJECT_DUPLICATES, &syntax_error);
        if (!rubric)
            error_set(error, "%s:%d:%d: %s%s", path, syntax_error.line, syntax_error.column,
                      syntax_error.text, syntax_hint(&syntax_error));
        free(text);
    }
    text_free(&bytes);
    return rubric;
}

bool rubric_read(const char *path, Lab *lab, Error *error) {
    RubricObject top = {rubric_load(path, error), "", error};
    bool is_read =
        top.object && (read_top(&top, lab) || error_set(error, "%s: %s", path, error->message));
    json_decref(top.object);
    return is_read;
}
