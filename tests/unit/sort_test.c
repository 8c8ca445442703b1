// The radix sort, against qsort.
#include "tests/unit/harness.h"
#include "tracer/base/alloc.h"
#include "tracer/base/map.h"
#include "tracer/base/sort.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_keys(const void *left, const void *right) {
    const SortKey *one = left, *other = right;
    if (one->key != other->key)
        return one->key < other->key ? -1 : 1;
    return (one->index > other->index) - (one->index < other->index);
}

TEST(keys_rise_and_equal_ones_keep_their_order) {
    enum { COUNT = 1000 };
    static const uint64_t MASKS[] = {0, 7, 0x1ff0, 0x8000000100000001U, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(MASKS); i++) {
        SortKey keys[COUNT], expected[COUNT];
        for (size_t j = 0; j < COUNT; j++)
            keys[j] = expected[j] = (SortKey){hash_word(i, j) & MASKS[i], j};
        sort_keys(keys, COUNT);
        qsort(expected, COUNT, sizeof *expected, compare_keys);
        EXPECT(memcmp(keys, expected, sizeof keys) == 0);
    }
}

TEST(the_keys_of_doubles_sort_as_they_do) {
    const double rising[] = {-INFINITY, -2.5, -1e-310, 0, 1e-310, 1, 2.5, INFINITY};
    for (size_t i = 1; i < COUNT_OF(rising); i++)
        EXPECT(sort_key_of_double(rising[i - 1]) < sort_key_of_double(rising[i]));
    EXPECT(sort_key_of_double(-0.0) == sort_key_of_double(0));
}
