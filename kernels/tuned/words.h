// The gallery has ints, and the tuned library takes unsigned words. From 0 up they are the same.
#ifndef WARPREEL_KERNELS_WORDS_H
#define WARPREEL_KERNELS_WORDS_H

#include "../gallery.h"

#include <stdint.h>

inline uint32_t *words(int *values) {
    return (uint32_t *)values;
}

#endif
