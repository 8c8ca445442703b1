// The bytes of an allocation, or of a block's shared memory, and which of them are defined.
#ifndef WARPREEL_CPU_STATE_STORAGE_H
#define WARPREEL_CPU_STATE_STORAGE_H

#include "tracer/cpu/state/plan.h"
#include "tracer/estimate/request.h"

typedef struct {
    uint8_t *bytes;
    uint64_t size;
    bool owns_bytes;
    MemoryHome home;
    uint16_t
        *defined; // a bit for each byte that something has written; NULL if all count as written
    _Atomic uint64_t defined_until; // all bytes before this are defined; later ones may be too
    // For each byte that is not defined, the bits of it that are. NULL until there is one.
    uint8_t *defined_bits;
    bool gathers_bits; // a kernel has stored `fresh | bits` here, as if the memory started at zero
    _Atomic uint64_t written_by;       // the number of the last launch that may write here
    void *checker_state[MAX_CHECKERS]; // each checker's own, or NULL
} Storage;

// Uses `bytes` if it is given. NULL when memory has run out.
Storage *storage_new(uint64_t size, uint8_t *bytes, bool tracks_definedness);
void storage_free(Storage *storage);
void storage_define(Storage *storage, uint64_t offset, uint64_t size, bool is_defined);
// Moves `defined_until` up to about the first byte that is not defined.
void storage_survey(Storage *storage);
bool storage_is_defined(const Storage *storage, uint64_t offset, uint64_t size);
// The lowest offset in the range whose byte is defined, or is not; `end` if there is none.
// A byte in which a field or flag has been set counts as defined, unless the storage gathers bits.
uint64_t storage_find(const Storage *storage, uint64_t start, uint64_t end, bool is_defined);
// The undefined bits of one byte. A bit-field or a flag may define only some.
uint8_t storage_undefined_bits(const Storage *storage, uint64_t offset);
void storage_set_undefined_bits(Storage *storage, uint64_t offset, uint8_t bits);
// Copies the bytes with their definedness. The ranges may overlap.
void storage_copy(Storage *to, uint64_t to_offset, const Storage *from, uint64_t from_offset,
                  uint64_t size);

// These two take a storage's `defined`, and bytes that lie within an aligned 16. `undefined`, and
// the result, have a bit for each byte.
static inline uint32_t storage_undefined(const uint16_t *defined, uint64_t offset, uint32_t width) {
    uint32_t bits = defined[offset / 16];
    return ~bits >> offset % 16 & ((1U << width) - 1);
}

static inline void storage_set_undefined(uint16_t *defined, uint64_t offset, uint32_t width,
                                         uint32_t undefined) {
    uint16_t *bits = &defined[offset / 16];
    *bits = (uint16_t)((*bits | ((1U << width) - 1) << offset % 16) & ~(undefined << offset % 16));
}

#endif
