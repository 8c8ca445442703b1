#include "tracer/base/alloc.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *alloc_or_exit(void *memory) {
    if (!memory) {
        fputs("warpreel: out of memory. Try a smaller problem size.\n", stderr);
        exit(2);
    }
    return memory;
}

void *alloc_zeroed(size_t count, size_t size) {
    return alloc_or_exit(calloc(count ? count : 1, size ? size : 1));
}

void *alloc_resize(void *items, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        return alloc_or_exit(NULL);
    return alloc_or_exit(realloc(items, bytes ? bytes : 1));
}

void *alloc_copy(const void *bytes, size_t size) {
    void *copy = alloc_resize(NULL, size, 1);
    if (size)
        memcpy(copy, bytes, size);
    return copy;
}

char *alloc_string(const char *string) {
    return alloc_copy(string, strlen(string) + 1);
}

char *alloc_substring(const char *start, size_t length) {
    char *copy = alloc_zeroed(length + 1, 1);
    memcpy(copy, start, length);
    return copy;
}

void *alloc_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (count >= *capacity) {
        *capacity = count < 4 ? 4 : 2 * count;
        items = alloc_resize(items, *capacity, size);
    }
    memset((char *)items + count * size, 0, size);
    return items;
}
