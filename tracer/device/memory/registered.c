#include "tracer/device/memory/registered.h"

#include "tracer/base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { MERGE_CHUNK_BYTES = 1 << 16 };

HostRegistration *registered_find(const HostRegistrations *list, const Allocation *allocation) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].allocation == allocation)
            return &list->items[i];
    return NULL;
}

bool registered_overlaps(const HostRegistrations *list, uint64_t address, uint64_t size) {
    for (size_t i = 0; i < list->count; i++) {
        const Allocation *other = list->items[i].allocation;
        if (address < other->address + other->size && other->address < address + size)
            return true;
    }
    return false;
}

void registered_remove(HostRegistrations *list, const Allocation *allocation) {
    HostRegistration *registration = registered_find(list, allocation);
    if (!registration)
        return;
    free(registration->copy);
    *registration = list->items[--list->count];
}

static uint8_t *snapshot_of(const HostRegistration *registration) {
    return registration->copy + registration->allocation->size;
}

void registered_fetch(const HostRegistrations *list, const Tracee *tracee) {
    for (size_t i = 0; i < list->count; i++) {
        const HostRegistration *registration = &list->items[i];
        const Allocation *allocation = registration->allocation;
        tracee_read(tracee, allocation->address, registration->copy, allocation->size);
        memcpy(snapshot_of(registration), registration->copy, allocation->size);
    }
}

// Other host threads may have written meanwhile, so only the bytes that the kernel changed go back.
static void write_back_chunk(const HostRegistration *registration, const Tracee *tracee,
                             uint64_t start, uint64_t size) {
    const uint8_t *after = registration->copy + start;
    const uint8_t *before = snapshot_of(registration) + start;
    uint64_t address = registration->allocation->address + start;
    uint8_t merged[MERGE_CHUNK_BYTES];
    if (memcmp(after, before, size) == 0 || !tracee_read(tracee, address, merged, size))
        return;
    uint64_t first = size;
    uint64_t end = 0;
    for (uint64_t i = 0; i < size; i++) {
        if (after[i] != before[i]) {
            merged[i] = after[i];
            first = smaller(first, i);
            end = i + 1;
        }
    }
    tracee_write(tracee, address + first, merged + first, end - first);
}

void registered_write_back(const HostRegistrations *list, const Tracee *tracee) {
    for (size_t i = 0; i < list->count; i++) {
        const HostRegistration *registration = &list->items[i];
        uint64_t size = registration->allocation->size;
        for (uint64_t start = 0; start < size; start += MERGE_CHUNK_BYTES)
            write_back_chunk(registration, tracee, start, smaller(size - start, MERGE_CHUNK_BYTES));
    }
}
