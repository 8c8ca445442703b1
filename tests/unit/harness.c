// The main function of every suite, and the assertions that show their values.
#include "tests/unit/harness.h"

#include "tracer/base/alloc.h"
#include "tracer/base/text.h"

#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FAILURES_SHOWN = 20, EXIT_SKIPPED = 77 };

typedef struct {
    const char *name;
    int line;
    void (*function)(void);
} Test;

static LIST(Test) tests;
static LIST(char *) paths;
static char *folder;
static const char *skip_reason;

void harness_register(const char *name, int line, void (*function)(void)) {
    *LIST_ADD(tests) = (Test){name, line, function};
}

bool harness_expect(bool holds, const char *file, unsigned line, const char *format, ...) {
    Text message = {0};
    if (!holds) {
        va_list arguments;
        va_start(arguments, format);
        text_vprint(&message, format, arguments);
        va_end(arguments);
    }
    CU_assertImplementation(holds, line, text_string(&message), file, "", CU_FALSE);
    text_free(&message);
    return holds;
}

bool harness_equal(uint64_t actual, uint64_t expected, const char *what, const char *file,
                   unsigned line) {
    return harness_expect(actual == expected, file, line,
                          "%s is %" PRId64 " (0x%" PRIx64 "), not %" PRId64 " (0x%" PRIx64 ")",
                          what, (int64_t)actual, actual, (int64_t)expected, expected);
}

bool harness_string(const char *actual, const char *expected, bool whole, const char *file,
                    unsigned line) {
    bool holds = actual && (whole ? strcmp(actual, expected) == 0 : !!strstr(actual, expected));
    return harness_expect(holds, file, line, "expected %s\"%s\", got \"%s\"",
                          whole ? "" : "to find ", expected, actual ? actual : "(null)");
}

void harness_stop(const char *condition, const char *file, unsigned line) {
    CU_assertImplementation(CU_FALSE, line, condition, file, "", CU_TRUE);
    abort();
}

void harness_skip(const char *reason) {
    skip_reason = reason;
}

const char *harness_path(const char *name) {
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        folder = text_format("%s/warpreel-test-XXXXXX", parent ? parent : "/tmp");
        REQUIRE(mkdtemp(folder));
    }
    char *path = text_format("%s/%s", folder, name);
    *LIST_ADD(paths) = path;
    return path;
}

// SplitMix64.
uint64_t harness_random(uint64_t *state) {
    uint64_t value = *state += 0x9e3779b97f4a7c15U;
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
    value = (value ^ value >> 27) * 0x94d049bb133111ebU;
    return value ^ value >> 31;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static int by_line(const void *left, const void *right) {
    return ((const Test *)left)->line - ((const Test *)right)->line;
}

typedef enum { PASSED, FAILED, SKIPPED, VERDICT_COUNT } Verdict;

static Verdict run_test(CU_pSuite suite, const Test *test) {
    skip_reason = NULL;
    bool ran = CU_run_test(suite, CU_add_test(suite, test->name, test->function)) == CUE_SUCCESS;
    if (!ran || CU_get_number_of_failure_records() > 0) {
        printf("FAIL %s\n", test->name);
        CU_pFailureRecord failure = CU_get_failure_list();
        for (int shown = 0; failure && shown < FAILURES_SHOWN; shown++, failure = failure->pNext)
            printf("    %s:%u: %s\n", failure->strFileName, failure->uiLineNumber,
                   failure->strCondition);
        return FAILED;
    }
    if (skip_reason) {
        printf("skip %s: %s\n", test->name, skip_reason);
        return SKIPPED;
    }
    bool asserted = CU_get_number_of_asserts() > 0;
    printf(asserted ? "pass %s\n" : "FAIL %s: it asserts nothing\n", test->name);
    return asserted ? PASSED : FAILED;
}

// Runs the test called `word`, or with `exact` false, all that have it in their names.
static int run_tests(const char *suite_name, const char *word, bool exact) {
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    CU_pSuite suite = CU_add_suite(suite_name, NULL, NULL);
    int totals[VERDICT_COUNT] = {0};
    for (const Test *test = tests.items; test < tests.items + tests.count; test++)
        if (exact ? strcmp(test->name, word) == 0 : strstr(test->name, word) != NULL)
            totals[run_test(suite, test)]++;
    CU_cleanup_registry();
    if (folder)
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    if (!exact)
        printf("%d passed, %d failed, %d skipped\n", totals[PASSED], totals[FAILED],
               totals[SKIPPED]);
    if (totals[FAILED] > 0 || totals[PASSED] + totals[SKIPPED] == 0)
        return EXIT_FAILURE;
    return exact && totals[SKIPPED] > 0 ? EXIT_SKIPPED : EXIT_SUCCESS;
}

// tests/run.sh describes --list and --case.
int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (tests.count == 0)
        return EXIT_FAILURE;
    qsort(tests.items, tests.count, sizeof(Test), by_line);
    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        for (size_t i = 0; i < tests.count; i++)
            puts(tests.items[i].name);
        return EXIT_SUCCESS;
    }
    if (argc == 3 && strcmp(argv[1], "--case") == 0)
        return run_tests(argv[0], argv[2], true);
    return run_tests(argv[0], argc > 1 ? argv[1] : "", false);
}
