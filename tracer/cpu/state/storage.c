#include "tracer/cpu/state/storage.h"

#include "tracer/base/alloc.h"
#include "tracer/base/numbers.h"
#include "tracer/platform/pages.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Most arrays are used whole. One that is larger than this may be a pool, or be touched sparsely.
enum { DENSE_BYTES = 256 << 20 };

Storage *storage_new(uint64_t size, uint8_t *bytes, bool tracks_definedness) {
    Storage *storage = alloc_zeroed(1, sizeof *storage);
    uint64_t used = size <= DENSE_BYTES ? size : 0;
    *storage = (Storage){bytes ? bytes : pages_zeroed(size + 1, used), size, .owns_bytes = !bytes};
    if (tracks_definedness)
        storage->defined = pages_zeroed((size / 64 + 1) * 8, used / 8);
    if (storage->bytes && (storage->defined || !tracks_definedness))
        return storage;
    storage_free(storage);
    return NULL;
}

void storage_free(Storage *storage) {
    if (!storage)
        return;
    if (storage->owns_bytes)
        free(storage->bytes);
    free(storage->defined);
    free(storage->defined_bits);
    free(storage);
}

uint8_t storage_undefined_bits(const Storage *storage, uint64_t offset) {
    if (!storage->defined || !storage_undefined(storage->defined, offset, 1))
        return 0;
    return storage->defined_bits ? (uint8_t)~storage->defined_bits[offset] : UINT8_MAX;
}

void storage_set_undefined_bits(Storage *storage, uint64_t offset, uint8_t bits) {
    if (!storage->defined)
        return;
    storage_set_undefined(storage->defined, offset, 1, bits != 0);
    if (bits && offset < storage->defined_until)
        storage->defined_until = offset;
    if (!storage->defined_bits && bits != 0 && bits != UINT8_MAX)
        storage->defined_bits = alloc_zeroed(storage->size, 1);
    if (storage->defined_bits)
        storage->defined_bits[offset] = (uint8_t)~bits;
}

void storage_define(Storage *storage, uint64_t offset, uint64_t size, bool is_defined) {
    if (!storage->defined)
        return;
    if (!is_defined && storage->defined_bits)
        memset(storage->defined_bits + offset, 0, size);
    uint64_t end = offset + size, known = storage->defined_until;
    if (offset <= known)
        atomic_store_explicit(&storage->defined_until, is_defined ? larger(known, end) : offset,
                              memory_order_relaxed);
    for (; offset < end && offset % 8; offset++)
        storage_set_undefined(storage->defined, offset, 1, !is_defined);
    memset((uint8_t *)storage->defined + offset / 8, is_defined ? 0xff : 0, (end - offset) / 8);
    for (offset += (end - offset) / 8 * 8; offset < end; offset++)
        storage_set_undefined(storage->defined, offset, 1, !is_defined);
}

// As storage_find, but a byte with only some defined bits counts as undefined.
static uint64_t find_whole(const Storage *storage, uint64_t start, uint64_t end, bool is_defined) {
    const uint64_t unwanted = is_defined ? 0 : UINT64_MAX;
    for (uint64_t offset = start; offset < end; offset += 16 - offset % 16) {
        uint32_t bits =
            (uint32_t)(uint16_t)(storage->defined[offset / 16] ^ unwanted) >> offset % 16;
        if (bits)
            return smaller(offset + (uint32_t)__builtin_ctz(bits), end);
        while (end - offset > 16 + 64 &&
               memcmp(&storage->defined[offset / 16 + 1], &unwanted, sizeof unwanted) == 0)
            offset += 64;
    }
    return end;
}

void storage_survey(Storage *storage) {
    uint64_t piece = storage->defined_until / 16;
    while (storage->defined && piece < storage->size / 16 && storage->defined[piece] == UINT16_MAX)
        piece++;
    if (piece * 16 > storage->defined_until)
        atomic_store_explicit(&storage->defined_until, piece * 16, memory_order_relaxed);
}

bool storage_is_defined(const Storage *storage, uint64_t offset, uint64_t size) {
    return !storage->defined || find_whole(storage, offset, offset + size, false) == offset + size;
}

uint64_t storage_find(const Storage *storage, uint64_t start, uint64_t end, bool is_defined) {
    if (!storage->defined)
        return is_defined ? start : end;
    if (storage->defined_bits && !storage->gathers_bits) {
        while (start < end && (storage_undefined_bits(storage, start) != UINT8_MAX) != is_defined)
            start++;
        return start;
    }
    return find_whole(storage, start, end, is_defined);
}

void storage_copy(Storage *to, uint64_t to_offset, const Storage *from, uint64_t from_offset,
                  uint64_t size) {
    memmove(to->bytes + to_offset, from->bytes + from_offset, size);
    if (!to->defined || storage_is_defined(from, from_offset, size)) {
        storage_define(to, to_offset, size, true);
        return;
    }
    for (uint64_t i = 0; i < size; i++) {
        uint64_t byte = to_offset < from_offset ? i : size - 1 - i;
        storage_set_undefined_bits(to, to_offset + byte,
                                   storage_undefined_bits(from, from_offset + byte));
    }
}
