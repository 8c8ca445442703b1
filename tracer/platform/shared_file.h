// A file in memory whose pages two processes map. Neither can shrink it under the other.
#ifndef WARPREEL_PLATFORM_SHARED_FILE_H
#define WARPREEL_PLATFORM_SHARED_FILE_H

#include "tracer/base/error.h"

#include <stdint.h>

typedef struct {
    int descriptor;
    uint64_t size; // handed out so far
} SharedFile;

typedef struct {
    uint8_t *bytes;
    uint64_t offset, size; // whole pages
} SharedPages;

bool shared_file_open(SharedFile *file, Error *error);
// Maps at least `size` fresh zero bytes, from the end of the file. False when there is no room.
bool shared_file_map(SharedFile *file, uint64_t size, SharedPages *pages);
// Finds the first run of pages, from `offset` in `pages` on, that either process has read or
// written. Its ends are offsets too, and both are pages.size if there is none. A system may count
// more pages as touched, but never fewer.
void shared_file_find_touched(const SharedFile *file, SharedPages pages, uint64_t offset,
                              uint64_t *start, uint64_t *end);
// Unmaps the pages, and returns them to the system.
void shared_file_release(const SharedFile *file, SharedPages pages);
void shared_file_close(SharedFile *file);

#endif
