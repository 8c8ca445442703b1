// The bytes of an allocation, or of a block's shared memory, and what the checks know of them.
#ifndef WARPREEL_CPU_STORAGE_H
#define WARPREEL_CPU_STORAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *bytes;
    uint64_t size;
    bool owns_bytes;
    uint8_t *defined; // a bit for each byte that something has written; NULL when all count as such
    // race_cells.c: who last touched each place, in this launch.
    struct ShadowCell *cells;
    struct ShadowLine **pages;
    size_t listed;       // its place among the run's stamped storages
    uint32_t cell_shift; // a cell covers 1 << this many bytes
} Storage;

// Uses `bytes` if it is given, and then all of it counts as defined. NULL when memory has run out.
Storage *storage_new(uint64_t size, uint8_t *bytes, bool tracks_definedness);
void storage_free(Storage *storage);
void storage_define(Storage *storage, uint64_t offset, uint64_t size, bool is_defined);
bool storage_is_defined(const Storage *storage, uint64_t offset, uint64_t size);
// Copies the bytes with their definedness. The ranges may overlap.
void storage_copy(Storage *to, uint64_t to_offset, const Storage *from, uint64_t from_offset,
                  uint64_t size);

// These two take bytes that lie within an aligned 16, and a bit for each.
static inline uint32_t storage_undefined(const Storage *storage, uint64_t offset, uint32_t width) {
    uint32_t bits = ((const uint16_t *)(const void *)storage->defined)[offset / 16];
    return ~bits >> offset % 16 & ((1U << width) - 1);
}

static inline void storage_set_undefined(Storage *storage, uint64_t offset, uint32_t width,
                                         uint32_t undefined) {
    uint16_t *bits = (uint16_t *)(void *)storage->defined + offset / 16;
    *bits = (uint16_t)((*bits | ((1U << width) - 1) << offset % 16) & ~(undefined << offset % 16));
}

#endif
