// Unit tests, on CUnit. Each tests/unit/NAME_test.c becomes a program of its own:
//
//     TEST(an_empty_map_finds_nothing) {
//         Map map = {0};
//         CU_ASSERT_PTR_NULL(map_find(&map, 1));
//         EXPECT_EQUAL(map.count, 0);
//     }
//
// Tests run from the repository's root, each in a process of its own, side by side with others.
// `make test-unit ONLY=NAME` runs one suite. `build/tests/unit/NAME_test WORD` runs the tests with
// WORD in their names in one process, which suits a debugger.
#ifndef WARPREEL_TESTS_UNIT_HARNESS_H
#define WARPREEL_TESTS_UNIT_HARNESS_H

#include <CUnit/CUnit.h>
#include <stdbool.h>
#include <stdint.h>

#define TEST(name)                                                                                 \
    static void test_##name(void);                                                                 \
    __attribute__((constructor)) static void register_##name(void) {                               \
        harness_register(#name, __LINE__, test_##name);                                            \
    }                                                                                              \
    static void test_##name(void)

// Like CUnit's assertions, which work too, but a failure shows the values. Each returns whether it
// held.
#define EXPECT(condition) harness_expect((condition), __FILE__, __LINE__, "%s", #condition)
#define EXPECT_THAT(condition, ...) harness_expect((condition), __FILE__, __LINE__, __VA_ARGS__)
#define EXPECT_EQUAL(actual, expected)                                                             \
    harness_equal((uint64_t)(actual), (uint64_t)(expected), #actual, __FILE__, __LINE__)
#define EXPECT_STRING(actual, expected) harness_string(actual, expected, true, __FILE__, __LINE__)
#define EXPECT_CONTAINS(actual, part) harness_string(actual, part, false, __FILE__, __LINE__)
// Ends the test when the condition is false.
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)EXPECT_THAT(true, "%s", #condition)                                       \
                 : harness_stop(#condition, __FILE__, __LINE__))

// Says why the test cannot run here; the test then returns.
void harness_skip(const char *reason);
// A path in a folder that is removed when the process ends. The harness owns the string.
const char *harness_path(const char *name);
// Returns a pseudo-random number, for property tests. The first value of `state` is the seed.
uint64_t harness_random(uint64_t *state);

// For the macros.
void harness_register(const char *name, int line, void (*function)(void));
bool harness_expect(bool holds, const char *file, unsigned line, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
bool harness_equal(uint64_t actual, uint64_t expected, const char *what, const char *file,
                   unsigned line);
bool harness_string(const char *actual, const char *expected, bool whole, const char *file,
                    unsigned line);
_Noreturn void harness_stop(const char *condition, const char *file, unsigned line);

#endif
