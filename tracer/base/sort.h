// A stable sort in linear time, for long lists on which qsort is too slow.
#ifndef WARPREEL_BASE_SORT_H
#define WARPREEL_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    size_t index; // of the item that has the key
} SortKey;

// Puts the keys in rising order. Equal ones keep their order.
void sort_keys(SortKey *keys, size_t count);
// A key that sorts as the number does, unless that is NaN.
uint64_t sort_key_of_double(double number);

#endif
