#include "grader/lab/case_data.h"

#include "grader/lab/metrics.h"
#include "grader/lab/personal.h"
#include "grader/sandbox/sandbox.h"
#include "tracer/base/map.h"
#include "tracer/base/utf8.h"
#include "tracer/host/compile/helper_program.h"
#include "tracer/platform/command.h"
#include "tracer/platform/resources.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

// Integers wrap as on a GPU, and no multiply-add is fused, so all machines get the same answers.
#define CASES_FLAGS                                                                                \
    "-std=gnu11 -O1 -fwrapv -ffp-contract=off -fsigned-char "                                      \
    "-Werror=implicit-function-declaration"

typedef struct {
    const char *cursor, *end;
} GeneratorOutput;

static bool build_generator(const Lab *lab, const char *program, Error *error) {
    char *headers = resources_headers(error);
    if (!headers)
        return false;
    char *compiler = process_find_program("clang");
    StringList command = {0};
    strings_add(&command, compiler ? compiler : "cc");
    strings_split(&command, CASES_FLAGS " -isystem");
    strings_add(&command, headers);
    char *source = text_format("%s/" LAB_CASES, lab->folder);
    Text messages = {0};
    bool succeeded = false;
    bool is_built = helper_program_build(&command, source, program, &messages, &succeeded, error) &&
                    (succeeded || error_set(error, "the lab's " LAB_CASES " does not compile:\n%s",
                                            text_string(&messages)));
    text_free(&messages);
    free(source);
    free(compiler);
    free(headers);
    return is_built;
}

// Returns a copy, or NULL if too few bytes remain.
static void *read_bytes(GeneratorOutput *input, uint64_t size) {
    if (size > (uint64_t)(input->end - input->cursor))
        return NULL;
    void *bytes = memcpy(alloc_zeroed(size + 1, 1), input->cursor, size);
    input->cursor += size;
    return bytes;
}

static bool read_array(GeneratorOutput *input, const LabRecord *record, CaseData *data) {
    CaseArray *array = LIST_ADD(data->arrays);
    array->record = *record;
    uint64_t size = case_array_size(array);
    uint32_t width = record->element_size;
    data->elements += (uint64_t)record->value * (record->has_input + record->has_output);
    data->device_bytes += record->has_input && !record->is_on_host ? size : 0;
    return (width == 1 || width == 2 || width == 4 || width == 8) &&
           (!record->has_input || (array->input = read_bytes(input, size))) &&
           (!record->has_output || (array->output = read_bytes(input, size))) &&
           (!record->groups ||
            (array->starts = read_bytes(input, (uint64_t)(record->groups + 1) * sizeof(int))));
}

static bool read_records(const Text *bytes, CaseData *data) {
    GeneratorOutput input = {text_string(bytes), text_string(bytes) + bytes->length};
    bool is_whole = true;
    while (is_whole && input.cursor < input.end) {
        LabRecord *record = read_bytes(&input, sizeof *record);
        is_whole = record && record->name[sizeof record->name - 1] == '\0';
        if (is_whole && record->kind == LAB_RECORD_ARRAY) {
            is_whole = read_array(&input, record, data);
        } else if (is_whole) {
            NamedNumbers *list =
                record->kind == LAB_RECORD_ANSWER ? &data->answers : &data->numbers;
            numbers_add(list, (NamedNumber){record->name, .value = record->value,
                                            .is_real = record->value_kind == LAB_FLOAT});
        }
        free(record);
    }
    return is_whole;
}

static bool has_expected_output(const CaseData *data) {
    bool has = data->answers.count > 0;
    for (size_t i = 0; i < data->arrays.count; i++)
        has |= data->arrays.items[i].output != NULL;
    return has;
}

static bool read_result(ProcessResult *result, CaseData *data, Error *error) {
    enum { SIGNALLED = 128 };
    if (result->status == SIGNALLED + SIGALRM)
        return error_set(error, "it ran for too long");
    if (result->status > SIGNALLED)
        return error_set(error, "it crashed: %s", strsignal(result->status - SIGNALLED));
    if (result->status != 0)
        return error_set(error, "it exited with status %d", result->status);
    if (!read_records(&result->output, data))
        return error_set(error, "its results are damaged. Does it write past the end of an array?");
    return has_expected_output(data) ||
           error_set(error,
                     "it calls neither lab_output nor lab_expect, so there is nothing to check");
}

// Adds the end of what cases.c printed to the error, and returns false.
static bool add_printed(const Text *printed, Error *error) {
    enum { SHOWN_BYTES = 1500 };
    size_t end = printed->length;
    while (end > 0 && printed->bytes[end - 1] == '\n')
        end--;
    if (end == 0)
        return false;
    size_t start = end > SHOWN_BYTES ? end - SHOWN_BYTES : 0;
    char *text = utf8_repair(printed->bytes + start, end - start);
    error_set(error, "%s\nIt printed:\n%s%s", error->message, start ? "..." : "", text);
    free(text);
    return false;
}

static void choose_numbers(const char *seed, CaseData *data) {
    const LabCase *spec = data->spec;
    for (size_t i = 0; i < spec->numbers.count; i++)
        numbers_add(&data->given, spec->numbers.items[i]);
    uint64_t hash =
        hash_bytes(hash_bytes(0, seed, strlen(seed) + 1), spec->name, strlen(spec->name) + 1);
    for (size_t i = 0; i < spec->ranges.count; i++) {
        const NumberRange *range = &spec->ranges.items[i];
        uint64_t choices = (uint64_t)((range->high - range->low) / range->step) + 1;
        int64_t choice = (int64_t)(hash_bytes(hash, range->name, strlen(range->name)) % choices);
        numbers_add(&data->given,
                    (NamedNumber){range->name, .value = range->low + choice * range->step});
    }
}

static void apply_tolerance(LabTolerance tolerance, CaseData *data) {
    data->tolerance = tolerance;
    for (size_t i = 0; i < data->arrays.count; i++) {
        LabRecord *record = &data->arrays.items[i].record;
        if (record->has_output && record->value_kind == LAB_FLOAT)
            record->tolerance = tolerance;
    }
}

// A program that could ask for the personal numbers would be right for every student.
static void withhold_personal_numbers(const Lab *lab, NamedNumbers *numbers) {
    size_t kept = 0;
    for (size_t i = 0; i < numbers->count; i++) {
        bool is_personal = false;
        for (size_t j = 0; j < lab->personal.count; j++)
            is_personal |= strcmp(numbers->items[i].name, lab->personal.items[j].name) == 0;
        if (is_personal)
            free(numbers->items[i].name);
        else
            numbers->items[kept++] = numbers->items[i];
    }
    numbers->count = kept;
}

static bool generate(const Lab *lab, const char *program, const char *seed, const char *owner,
                     CaseData *data, Error *error) {
    const LabCase *spec = data->spec;
    StringList command = {0};
    strings_add(&command, program);
    strings_add(&command, seed);
    strings_add(&command, spec->name);
    choose_numbers(seed, data);
    for (size_t i = 0; i < data->given.count; i++) {
        const NamedNumber *number = &data->given.items[i];
        strings_add(&command, number->name);
        strings_add(&command,
                    (number->is_real ? phrase("%a", number->real) : number_format(number)).text);
    }
    for (size_t i = 0; i < lab->personal.count; i++) {
        strings_add(&command, lab->personal.items[i].name);
        strings_print(&command, "%" PRId64, owner_number(owner, &lab->personal.items[i]));
    }
    for (size_t i = 0; i < spec->files.count; i++) {
        strings_add(&command, spec->files.items[i].name);
        strings_print(&command, "%s/%s", lab->folder, spec->files.items[i].path);
    }
    Process process;
    if (!tool_start(&command, &process, error))
        return false;
    ProcessResult result;
    process_finish(&process, &result);
    bool is_made = read_result(&result, data, error) || add_printed(&result.errors, error) ||
                   error_set(error, "the lab's " LAB_CASES " fails for the case \"%s\": %s",
                             spec->name, error->message);
    process_result_free(&result);
    apply_tolerance(lab->tolerance, data);
    withhold_personal_numbers(lab, &data->numbers);
    return is_made;
}

static bool check_formulas(const Lab *lab, const CaseData *case_data, Error *error) {
    const CaseMetrics nothing = {0};
    double value = 0;
    for (size_t i = 0; i < lab->criteria.count; i++) {
        const Criterion *criterion = &lab->criteria.items[i];
        for (size_t j = 0; criterion_is_measured(criterion) && j < criterion->cases.count; j++) {
            const CaseData *data = &case_data[criterion->cases.items[j]];
            if (!metrics_evaluate(&nothing, &data->numbers, criterion->count, &value, error) ||
                !metrics_evaluate(&nothing, &data->numbers, criterion->per, &value, error))
                return error_set(error, "%s/" LAB_RUBRIC ": criterion %zu (\"%s\"): %s \"%s\"",
                                 lab->folder, i + 1, criterion->name, error->message,
                                 data->spec->name);
        }
    }
    return true;
}

CaseData *case_data_generate(const Lab *lab, const char *seed, const char *owner, Error *error) {
    Sandbox *scratch = sandbox_open(error);
    if (!scratch)
        return NULL;
    char *program = text_format("%s/cases", sandbox_private(scratch));
    CaseData *case_data = alloc_zeroed(lab->cases.count, sizeof *case_data);
    bool is_made = build_generator(lab, program, error);
    for (size_t i = 0; is_made && i < lab->cases.count; i++) {
        case_data[i].spec = &lab->cases.items[i];
        is_made = generate(lab, program, seed, owner, &case_data[i], error);
    }
    free(program);
    sandbox_close(scratch);
    if (is_made && check_formulas(lab, case_data, error))
        return case_data;
    case_data_free(case_data, lab->cases.count);
    return NULL;
}

void case_data_free(CaseData *case_data, size_t count) {
    for (size_t i = 0; case_data && i < count; i++) {
        CaseData *data = &case_data[i];
        for (size_t j = 0; j < data->arrays.count; j++) {
            free(data->arrays.items[j].input);
            free(data->arrays.items[j].output);
            free(data->arrays.items[j].starts);
        }
        free(data->arrays.items);
        numbers_free(&data->given);
        numbers_free(&data->numbers);
        numbers_free(&data->answers);
    }
    free(case_data);
}
