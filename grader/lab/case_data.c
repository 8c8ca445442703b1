#include "grader/lab/case_data.h"

#include "grader/lab/metrics.h"
#include "grader/sandbox/sandbox.h"
#include "tracer/platform/command.h"
#include "tracer/platform/resources.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Sums wrap, as a GPU's do, and are never fused, so that every machine gives the same answers.
#define CASES_FLAGS "-std=gnu11 -O1 -fwrapv -ffp-contract=off -Werror=implicit-function-declaration"

typedef struct {
    const char *at, *end;
} Stream;

static bool build_generator(const Lab *lab, const char *program, Error *error) {
    char *headers = resources_headers(error);
    if (!headers)
        return false;
    char *compiler = process_find_program("clang");
    Words command = {0};
    words_add(&command, compiler ? compiler : "cc");
    words_split(&command, CASES_FLAGS " -isystem");
    words_add(&command, headers);
    words_print(&command, "%s/" LAB_CASES, lab->folder);
    words_split(&command, "-lm -o");
    words_add(&command, program);
    Text messages = {0};
    bool succeeded = false;
    bool is_built = words_run(&command, &messages, &succeeded, error) &&
                    (succeeded || error_set(error, "the lab's " LAB_CASES " does not compile:\n%s",
                                            text_string(&messages)));
    text_free(&messages);
    free(compiler);
    free(headers);
    return is_built;
}

// NULL if the stream is too short.
static void *take(Stream *stream, uint64_t size) {
    if (size > (uint64_t)(stream->end - stream->at))
        return NULL;
    void *bytes = memcpy(alloc_zeroed(size + 1, 1), stream->at, size);
    stream->at += size;
    return bytes;
}

static bool read_array(Stream *stream, const LabRecord *record, Problem *problem) {
    ProblemArray *array = LIST_ADD(problem->arrays);
    array->record = *record;
    uint64_t size = problem_array_size(array);
    uint32_t width = record->element_size;
    problem->elements += (uint64_t)record->value * (record->has_input + record->has_output);
    problem->device_bytes += record->has_input && !record->is_on_host ? size : 0;
    return (width == 1 || width == 2 || width == 4 || width == 8) &&
           (!record->has_input || (array->input = take(stream, size))) &&
           (!record->has_output || (array->output = take(stream, size))) &&
           (!record->groups ||
            (array->starts = take(stream, (uint64_t)(record->groups + 1) * sizeof(int))));
}

static bool read_records(const Text *bytes, Problem *problem) {
    Stream stream = {text_string(bytes), text_string(bytes) + bytes->length};
    bool is_whole = true;
    while (is_whole && stream.at < stream.end) {
        LabRecord *record = take(&stream, sizeof *record);
        is_whole = record && record->name[sizeof record->name - 1] == '\0';
        if (is_whole && record->kind == LAB_RECORD_ARRAY) {
            is_whole = read_array(&stream, record, problem);
        } else if (is_whole) {
            Numbers *list =
                record->kind == LAB_RECORD_ANSWER ? &problem->answers : &problem->numbers;
            *LIST_ADD(*list) = (Number){alloc_string(record->name), record->value};
        }
        free(record);
    }
    return is_whole;
}

static bool has_something_to_judge(const Problem *problem) {
    bool has = problem->answers.count > 0;
    for (size_t i = 0; i < problem->arrays.count; i++)
        has |= problem->arrays.items[i].output != NULL;
    return has;
}

static bool take_result(ProcessResult *result, Problem *problem, Error *error) {
    enum { SIGNALLED = 128 };
    Text *said = &result->errors;
    while (said->length > 0 && said->bytes[said->length - 1] == '\n')
        said->bytes[--said->length] = '\0';
    if (result->status > SIGNALLED)
        return error_set(error, "it died: %s", strsignal(result->status - SIGNALLED));
    if (result->status != 0)
        return error_set(error, "%s", said->length ? said->bytes : "it exited with a failure");
    if (!read_records(&result->output, problem))
        return error_set(error, "its results are damaged. Does it write past the end of an array?");
    return has_something_to_judge(problem) ||
           error_set(error, "it calls neither lab_output nor lab_expect, so nothing is judged");
}

static bool generate(const char *program, const char *seed, Problem *problem, Error *error) {
    const LabCase *source = problem->source;
    Words command = {0};
    words_add(&command, program);
    words_add(&command, seed);
    words_add(&command, source->name);
    for (size_t i = 0; i < source->numbers.count; i++) {
        words_add(&command, source->numbers.items[i].name);
        words_print(&command, "%" PRId64, source->numbers.items[i].value);
    }
    Process process;
    if (!words_start(&command, &process, error))
        return false;
    ProcessResult result;
    process_finish(&process, &result);
    bool is_made = take_result(&result, problem, error) ||
                   error_set(error, "the lab's " LAB_CASES " fails for the case \"%s\": %s",
                             source->name, error->message);
    process_result_free(&result);
    return is_made;
}

static bool check_formulas(const Lab *lab, const Problem *problems, Error *error) {
    const Tally nothing = {0};
    double value = 0;
    for (size_t i = 0; i < lab->criteria.count; i++) {
        const Criterion *criterion = &lab->criteria.items[i];
        for (size_t j = 0; criterion_counts(criterion) && j < criterion->cases.count; j++) {
            const Problem *problem = &problems[criterion->cases.items[j]];
            if (!tally_formula(&nothing, &problem->numbers, criterion->count, &value, error) ||
                !tally_formula(&nothing, &problem->numbers, criterion->per, &value, error))
                return error_set(error, "%s/" LAB_RUBRIC ": criterion %zu (\"%s\"): %s \"%s\"",
                                 lab->folder, i + 1, criterion->name, error->message,
                                 problem->source->name);
        }
    }
    return true;
}

Problem *problems_make(const Lab *lab, const char *seed, Error *error) {
    Sandbox *scratch = sandbox_open(error);
    if (!scratch)
        return NULL;
    char *program = text_format("%s/cases", sandbox_private(scratch));
    Problem *problems = alloc_zeroed(lab->cases.count, sizeof *problems);
    bool is_made = build_generator(lab, program, error);
    for (size_t i = 0; is_made && i < lab->cases.count; i++) {
        problems[i].source = &lab->cases.items[i];
        is_made = generate(program, seed, &problems[i], error);
    }
    free(program);
    sandbox_close(scratch);
    if (is_made && check_formulas(lab, problems, error))
        return problems;
    problems_free(problems, lab->cases.count);
    return NULL;
}

void problems_free(Problem *problems, size_t count) {
    for (size_t i = 0; problems && i < count; i++) {
        Problem *problem = &problems[i];
        for (size_t j = 0; j < problem->arrays.count; j++) {
            free(problem->arrays.items[j].input);
            free(problem->arrays.items[j].output);
            free(problem->arrays.items[j].starts);
        }
        free(problem->arrays.items);
        numbers_free(&problem->numbers);
        numbers_free(&problem->answers);
    }
    free(problems);
}
