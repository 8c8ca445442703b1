#include "tracer/device/grading/host_outputs.h"

#include "tracer/base/bounds.h"
#include "tracer/device/grading/readback_mask.h"

#include <string.h>

TestArray *host_outputs_find(const TestIo *test_io, const Allocation *allocation) {
    for (size_t i = 0; allocation && test_io->checks_host_outputs && i < test_io->array_count; i++)
        if (test_io->arrays[i].is_on_host && test_io->arrays[i].address == allocation->address)
            return &test_io->arrays[i];
    return NULL;
}

// Until the case ends, `result` holds what the device delivered.
void host_outputs_note_copy(TestIo *test_io, const Allocation *allocation, uint64_t address,
                            uint64_t span, uint64_t bytes) {
    TestArray *array = host_outputs_find(test_io, allocation);
    if (!array || test_io->is_done)
        return;
    uint64_t offset = address - array->address;
    memcpy(array->result + offset, allocation->bytes + offset, span);
    array->delivered_bytes += bytes;
}

void host_outputs_note_upload(TestIo *test_io, const Allocation *allocation, uint64_t bytes) {
    const TestArray *array = host_outputs_find(test_io, allocation);
    if (test_io->checks_host_outputs && !test_io->is_done && !(array && array->input))
        test_io->staged_bytes += bytes;
}

// Host code may move results, as from a staging buffer, without computing them. An inexact element
// is replaced whole or not at all, since a mix of its bytes and the expected ones may be far from
// both.
static void accept_moved_bytes(const TestArray *array, uint8_t *bytes) {
    uint64_t step = array->inexact_size ? array->inexact_size : 1;
    for (uint64_t i = 0; array->expected && i < array->size; i += step) {
        bool is_masked = true;
        for (uint64_t j = i; j < i + step; j++)
            is_masked &= bytes[j] == READBACK_MASK_BYTE;
        for (uint64_t j = i; is_masked && j < i + step; j++)
            bytes[j] = array->expected[j];
    }
}

void host_outputs_finish(TestIo *test_io, const Allocation *allocation) {
    const TestArray *array = host_outputs_find(test_io, allocation);
    if (!array)
        return;
    if (test_io->masks_readback) {
        accept_moved_bytes(array, allocation->bytes);
        return;
    }
    uint64_t due = array->expected ? array->size : 0;
    uint64_t suspect = array->delivered_bytes > due ? array->delivered_bytes - due : 0;
    for (uint64_t i = 0; array->expected && i < array->size; i++)
        suspect += allocation->bytes[i] != array->result[i];
    if (suspect > LIMIT_GRADED_COUNT_BYTES)
        test_io->readback_bytes += suspect;
}
