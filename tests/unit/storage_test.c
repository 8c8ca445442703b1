// Searches for defined and undefined bytes, which take many bytes at a time.
#include "tests/unit/harness.h"
#include "tracer/cpu/state/storage.h"

enum { SIZE = 300 };

TEST(a_search_finds_one_odd_byte_wherever_it_is) {
    Storage *storage = storage_new(SIZE, NULL, true);
    REQUIRE(storage);
    uint64_t wrong = 0;
    for (int is_defined = 0; is_defined < 2; is_defined++) {
        for (uint64_t odd = 0; odd < SIZE; odd++) {
            storage_define(storage, 0, SIZE, !is_defined);
            storage_define(storage, odd, 1, is_defined);
            for (uint64_t start = 0; start < SIZE; start += 7) {
                for (uint64_t end = SIZE; end - start <= SIZE; end -= 11) {
                    uint64_t wanted = start <= odd && odd < end ? odd : end;
                    wrong += storage_find(storage, start, end, is_defined) != wanted;
                    wrong += !is_defined &&
                             storage_is_defined(storage, start, end - start) != (wanted == end);
                }
            }
        }
    }
    EXPECT_EQUAL(wrong, 0);
    storage_free(storage);
}
