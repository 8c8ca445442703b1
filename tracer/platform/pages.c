#include "tracer/platform/pages.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    MOST_WASTE = 8, // a table gets huge pages if it is at most this many times what is used of it
};

void *pages_zeroed(uint64_t size, uint64_t used) {
    void *table = calloc(size ? size : 1, 1);
    if (table && size / MOST_WASTE <= used)
        pages_expect_use(table, size);
    return table;
}

// A system without huge pages refuses or ignores the advice.
void pages_expect_use(void *start, uint64_t size) {
    uint64_t skipped = -(uintptr_t)start % HUGE_PAGE_BYTES;
    if (size >= skipped + HUGE_PAGE_BYTES)
        madvise((char *)start + skipped, (size - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES,
                MADV_HUGEPAGE);
}
