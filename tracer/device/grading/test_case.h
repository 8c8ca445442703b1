// The device's side of a TestIo: it puts the inputs in memory, and takes the results from there.
#ifndef WARPREEL_DEVICE_GRADING_TEST_CASE_H
#define WARPREEL_DEVICE_GRADING_TEST_CASE_H

#include "tracer/device/grading/readback_mask.h"
#include "tracer/device/tracee/call_sites.h"

// Allocates and fills the arrays that have no address yet. Returns one that does not fit, or NULL.
const TestArray *test_case_upload(TestIo *test_io, DeviceMemory *memory, uint32_t ordinal);
// Each returns NULL for a name that the case does not have.
const TestArray *test_case_find_array(const TestIo *test_io, const char *name);
TestNumber *test_case_find_number(const TestIo *test_io, const char *name, bool is_answer);
// A copy or memset from this call site has written these bytes.
void test_case_note_write(TestIo *test_io, CallSites *sites, uint32_t site, uint64_t address,
                          uint64_t size);
// Fills in each array's `result` and `was_freed`.
void test_case_collect(TestIo *test_io, ReadbackMask *mask);

#endif
