// Large tables of zeros, whose pages cost nothing until they are touched.
//
// Touching a table a small page at a time takes several times as long as filling it. Huge pages
// avoid that, but make a sparse table take its whole size. So the caller says what it expects.
#ifndef WARPREEL_PLATFORM_PAGES_H
#define WARPREEL_PLATFORM_PAGES_H

#include <stdint.h>

// `used` is a guess at how many of the bytes will be touched. Returns NULL when memory has run
// out. free() releases the table.
void *pages_zeroed(uint64_t size, uint64_t used);
// Says that most of a range of any allocation is about to be touched.
void pages_expect_use(void *start, uint64_t size);

#endif
