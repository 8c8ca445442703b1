// Allocation that cannot fail, and growable arrays.
//
// Running out of memory ends the process with a message and exit status 2. Where the size comes
// from a user's program or file, check it against bounds.h first, or call calloc and handle NULL.
#ifndef WARPREEL_BASE_ALLOC_H
#define WARPREEL_BASE_ALLOC_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A growable array. Zero is the empty list; free(list.items) releases it.
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Appends a zeroed item and returns its address, which is valid until the list next grows.
#define LIST_ADD(list)                                                                             \
    ((list).items = alloc_room((list).items, (list).count, &(list).capacity,                       \
                               sizeof(__typeof__(*(list).items))),                                 \
     &(list).items[(list).count++])

// The same without zeroing, for a list that grows at every step of a hot loop.
#define LIST_PUSH(list)                                                                            \
    ((list).count < (list).capacity ? &(list).items[(list).count++] : LIST_ADD(list))

void *alloc_or_exit(void *memory) __attribute__((returns_nonnull));
void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *alloc_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));
void *alloc_copy(const void *bytes, size_t size) __attribute__((returns_nonnull));
char *alloc_string(const char *string) __attribute__((returns_nonnull));
char *alloc_substring(const char *start, size_t length) __attribute__((returns_nonnull));

// Makes items[count] exist and zeroes it. For LIST_ADD.
void *alloc_room(void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

#endif
