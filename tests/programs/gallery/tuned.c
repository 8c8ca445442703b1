// The tuned library, called from C and compared with serial code. Each argument is a count.
#include "../../../kernels/tuned/library/tuned.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int failures;
static size_t count, offset; // the offset, in values, takes arrays off their 16-byte alignment
static uint32_t *values, *keys, *expected;

#define EXPECT(condition)                                                                          \
    if (!(condition))                                                                              \
    printf("line %d fails for %zu values at %zu\n", __LINE__, count, offset), failures++

static uint32_t random_word(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}

static char *allocations[64];
static size_t allocation_count;

// Ends exactly where the data does, so that any overrun is out of bounds.
static void *on_device(const void *data, size_t bytes, size_t shift) {
    char *memory = NULL;
    cudaMalloc((void **)&memory, shift + bytes + (bytes == 0));
    allocations[allocation_count++] = memory;
    if (data)
        cudaMemcpy(memory + shift, data, bytes, cudaMemcpyHostToDevice);
    return memory + shift;
}

static uint32_t *words(const uint32_t *data, size_t length) {
    return on_device(data, 4 * length, 4 * offset);
}

static int is_expected(const uint32_t *result, size_t length) {
    uint32_t *copy = malloc(4 * length + 1);
    int same = cudaMemcpy(copy, result, 4 * length, cudaMemcpyDeviceToHost) == cudaSuccess &&
               memcmp(copy, expected, 4 * length) == 0;
    free(copy);
    return same;
}

static int ascending(const void *one, const void *other) {
    return (*(uint32_t *)one > *(uint32_t *)other) - (*(uint32_t *)one < *(uint32_t *)other);
}

static void check_sums(void *scratch) {
    uint32_t *data = words(values, count), *total = words(NULL, 1), sum = 0;
    for (size_t i = 0; i < count; sum += values[i++])
        expected[i] = sum;
    EXPECT(!tuned_reduce(data, total, count, 0));
    EXPECT(!tuned_exclusive_scan(data, data, count, scratch, 0) && is_expected(data, count));
    expected[0] = sum;
    EXPECT(is_expected(total, 1));
}

static void check_scan_by_key(void *scratch, uint32_t mean_run) {
    uint32_t *out = words(NULL, count);
    for (size_t i = 0; i < count; i++) {
        keys[i] = i == 0 ? 0 : keys[i - 1] ^ (random_word() % mean_run == 0);
        expected[i] = values[i] + (i > 0 && keys[i] == keys[i - 1] ? expected[i - 1] : 0);
    }
    EXPECT(!tuned_scan_by_key(words(keys, count), words(values, count), out, count, scratch, 0) &&
           is_expected(out, count));
}

static void check_filter(void *scratch, uint32_t limit) {
    uint32_t length = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i] < limit)
            expected[length++] = values[i];
    uint32_t *out = words(NULL, length), *kept = words(NULL, 1);
    EXPECT(!tuned_filter(words(values, count), out, kept, count, limit, scratch, 0) &&
           is_expected(out, length));
    expected[0] = length;
    EXPECT(is_expected(kept, 1));
}

static void check_histogram(void) {
    uint32_t *bins = words(NULL, TUNED_BINS);
    memset(expected, 0, 4 * TUNED_BINS);
    for (size_t i = 0; i < count; i++)
        expected[((uint8_t *)values)[i]]++;
    EXPECT(!tuned_histogram(on_device(values, count, offset), bins, count, 0) &&
           is_expected(bins, TUNED_BINS));
}

static void check_sort(void) {
    uint32_t *in = words(values, count), *out = offset ? in : words(NULL, count);
    memcpy(expected, values, 4 * count);
    qsort(expected, count, 4, ascending);
    EXPECT(!tuned_sort(in, out, count, on_device(NULL, tuned_sort_scratch_bytes(count), 0), 0) &&
           is_expected(out, count));
}

static void check_all(void) {
    void *scratch = on_device(NULL, tuned_scratch_bytes(count), 0);
    for (size_t i = 0; i < count; i++)
        values[i] = i % 100 == 99 ? UINT32_MAX : random_word();
    check_sums(scratch);
    check_scan_by_key(scratch, offset ? 1 : 37);
    check_scan_by_key(scratch, offset ? UINT32_MAX : 9000);
    check_filter(scratch, offset ? UINT32_MAX : 1U << 31);
    check_filter(scratch, offset ? 0 : 1U << 20);
    check_histogram();
    check_sort();
    EXPECT(tuned_exclusive_scan(scratch, scratch, 1 << 30, scratch, 0) == cudaErrorInvalidValue);
    EXPECT(tuned_sort(scratch, NULL, 1, scratch, 0) == cudaErrorInvalidValue);
    while (allocation_count > 0)
        cudaFree(allocations[--allocation_count]);
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        count = strtoul(argv[i], NULL, 10);
        values = malloc(4 * (3 * count + TUNED_BINS));
        keys = values + count;
        expected = keys + count;
        for (offset = 0; offset <= 3; offset += 3)
            check_all();
        free(values);
    }
    puts(failures == 0 && argc > 1 ? "ok" : "wrong");
    return failures > 0;
}
