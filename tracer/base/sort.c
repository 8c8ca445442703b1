// A radix sort, from the lowest digit up.
#include "tracer/base/sort.h"

#include "tracer/base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(SortKey *to, const SortKey *from, size_t count, unsigned shift) {
    size_t places[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        places[(from[i].key >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        places[digit] += places[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[places[(from[i].key >> shift) % DIGITS]++] = from[i];
}

void sort_keys(SortKey *keys, size_t count) {
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= keys[i].key ^ keys[0].key;
    SortKey *spare = alloc_resize(NULL, count, sizeof *spare), *sorted = keys;
    while (differing) {
        unsigned shift = (unsigned)__builtin_ctzll(differing);
        SortKey *to = sorted == keys ? spare : keys;
        sort_by_digit(to, sorted, count, shift);
        sorted = to;
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
    }
    if (sorted != keys)
        memcpy(keys, sorted, count * sizeof *keys);
    free(spare);
}

uint64_t sort_key_of_double(double number) {
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits & sign ? -bits : bits | sign;
}
