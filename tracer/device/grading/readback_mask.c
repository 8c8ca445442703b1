// Measures how much of the device's data host code gets in a trial, and in a blind one denies it.
//
// A copy to the program's own memory then gives zeros. Managed and pinned memory must go on working
// for kernels, so words that the device wrote there are covered between calls, and uncovered for
// each call unless the host has written them meanwhile.
#include "tracer/device/api/state.h"

#include <stdlib.h>
#include <string.h>

#define COVER 0xA5C3A5C3U

// The host may learn a total or a count, to size its next launch.
static bool is_a_count(Device *device, uint64_t bytes) {
    bool fits = bytes <= LIMIT_GRADED_COUNT_BYTES &&
                device->count_bytes + bytes <= LIMIT_GRADED_COUNTS_BYTES;
    device->count_bytes += fits ? bytes : 0;
    return fits;
}

bool veil_hides(Device *device, uint64_t bytes) {
    TestIo *test_io = device->options.test_io;
    if (!test_io || test_io->is_done || is_a_count(device, bytes))
        return false;
    test_io->readback_bytes += bytes;
    return test_io->masks_readback;
}

bool veil_guards(const Device *device, const Allocation *source) {
    const TestIo *test_io = device->options.test_io;
    bool has_host_arrays = false, is_device_input = false;
    for (size_t i = 0; test_io && i < test_io->array_count; i++) {
        const TestArray *array = &test_io->arrays[i];
        has_host_arrays |= array->is_on_host;
        is_device_input |=
            source && source->address == array->address && array->input && !array->is_on_host;
    }
    return test_io && (!has_host_arrays || is_device_input);
}

static ReadbackMask *veil_of(Device *device, const Allocation *allocation) {
    for (size_t i = 0; i < device->veils.count; i++)
        if (device->veils.items[i].allocation == allocation)
            return &device->veils.items[i];
    size_t arguments = allocation->size / sizeof(uint32_t);
    ReadbackMask *veil = LIST_ADD(device->veils);
    *veil = (ReadbackMask){allocation, arguments, alloc_zeroed(arguments + 1, sizeof(uint32_t)),
                           alloc_zeroed(arguments + 1, sizeof(bool))};
    return veil;
}

static void lift(ReadbackMask *veil) {
    uint32_t *shown = (uint32_t *)(void *)veil->allocation->bytes;
    for (size_t i = 0; i < veil->word_count; i++) {
        veil->is_covered[i] = veil->is_covered[i] && shown[i] == COVER;
        if (veil->is_covered[i])
            shown[i] = veil->truth[i];
        veil->truth[i] = shown[i];
    }
}

void veil_lift(Device *device) {
    for (size_t i = 0; i < device->veils.count; i++)
        lift(&device->veils.items[i]);
}

void veil_before(Device *device, bool guards) {
    for (size_t i = 0; guards && i < device->mappings.count; i++)
        veil_of(device, device->mappings.items[i].allocation);
    for (size_t i = 0; guards && i < device->registrations.count; i++)
        veil_of(device, device->registrations.items[i].allocation);
    veil_lift(device);
}

static void lower(Device *device, ReadbackMask *veil, bool guards) {
    uint32_t *shown = (uint32_t *)(void *)veil->allocation->bytes;
    uint64_t changed = 0;
    for (size_t i = 0; i < veil->word_count; i++)
        changed += shown[i] != veil->truth[i];
    bool hides = guards && changed > 0 && veil_hides(device, changed * sizeof(uint32_t));
    for (size_t i = 0; i < veil->word_count; i++) {
        if (shown[i] != veil->truth[i])
            veil->is_covered[i] = hides;
        veil->truth[i] = shown[i];
        if (veil->is_covered[i])
            shown[i] = COVER;
    }
}

void veil_after(Device *device, bool guards) {
    for (size_t i = 0; i < device->veils.count; i++)
        lower(device, &device->veils.items[i], guards);
}

void veil_forget(Device *device, const Allocation *allocation) {
    for (size_t i = device->veils.count; i-- > 0;) {
        ReadbackMask *veil = &device->veils.items[i];
        if (veil->allocation == allocation) {
            free(veil->truth);
            free(veil->is_covered);
            *veil = device->veils.items[--device->veils.count];
        }
    }
}
