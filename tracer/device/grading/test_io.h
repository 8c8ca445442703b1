// The inputs that the grader puts on the device for a test case, and the outputs that it takes
// back.
//
// The program asks for addresses and numbers by name, through <warpreel_lab.h>, and says when it is
// done. To learn whether an answer was computed on the device, run the case again with
// `masks_readback`: host code then sees only a few counts of the device's data.
#ifndef WARPREEL_DEVICE_GRADING_TEST_IO_H
#define WARPREEL_DEVICE_GRADING_TEST_IO_H

#include "tracer/engine/grading_hooks.h"

// What an output holds until it is written. Zero would often be right by luck.
enum { TEST_UNWRITTEN_BYTE = 0xCD };

typedef struct {
    const char *name;
    uint64_t size;           // bytes
    const void *input;       // NULL leaves it undefined
    bool is_on_host;         // in pinned memory
    uint8_t *result;         // a buffer for its contents at the end
    const uint8_t *expected; // NULL unless it is an output
    uint32_t inexact_size; // of an element, if it may differ a little from the expected one; else 0
    // The device sets these.
    uint64_t address;
    bool was_freed;
    uint64_t delivered_bytes; // copied to it from the device, if it is on the host
} TestArray;

typedef struct {
    const char *name;
    int64_t value; // the bits of a double, if it is real
    bool is_real;
    bool is_answer; // the program sets it; otherwise the program reads it
    bool is_given;
} TestNumber;

typedef struct {
    TestArray *arrays;
    size_t array_count;
    TestNumber *numbers;
    size_t number_count;
    bool masks_readback;
    // Host code may read this many bytes of counts, after the first `skipped_count_bytes`.
    uint64_t allowed_count_bytes, skipped_count_bytes;
    bool checks_host_outputs; // in a lab with arrays on the host: see host_outputs.h
    const TestArray *watched; // if not NULL, the engine finds the last writer of
    uint64_t watched_offset;  // this byte of it
    GradingHooks hooks;
    // The device sets these.
    bool is_done; // the program has said so
    // What host code read, or under the mask tried to read, beyond a few counts.
    uint64_t readback_bytes;
    uint64_t count_bytes;  // in reads small enough to be counts, allowed or not
    uint64_t staged_bytes; // copied to the device from host memory that is not an input
} TestIo;

#endif
