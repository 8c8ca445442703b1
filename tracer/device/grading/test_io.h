// A run whose inputs the grader places on the device, and whose outputs it takes from there.
//
// The program asks for addresses and numbers by name, through <warpreel_lab.h>, and says when it is
// done. To learn whether an answer was computed on the device, run the trial again blind: host code
// then sees a few counts and nothing more of what the device holds.
#ifndef WARPREEL_DEVICE_GRADING_TEST_IO_H
#define WARPREEL_DEVICE_GRADING_TEST_IO_H

#include "tracer/engine/audit.h"

// What an output holds until it is written. Zero would often be right by luck.
enum { TEST_UNWRITTEN_BYTE = 0xCD };

typedef struct {
    const char *name;
    uint64_t size;     // bytes
    const void *input; // NULL leaves it undefined
    bool is_on_host;   // in pinned memory
    uint8_t *result;   // room for what it holds at the end
    // The device sets these.
    uint64_t address;
    bool was_freed;
} TestArray;

typedef struct {
    const char *name;
    int64_t value;
    bool is_answer; // the program gives it, where otherwise it asks for it
    bool is_given;
} TestNumber;

typedef struct {
    TestArray *arrays;
    size_t array_count;
    TestNumber *numbers;
    size_t number_count;
    bool masks_readback;
    const TestArray *watched; // if not NULL, the audit finds the last writer of
    uint64_t watched_offset;  // this byte of it
    Audit audit;
    // The device sets these.
    bool is_done; // the program said so
    uint64_t
        readback_bytes; // that host code was given, or if blind was denied, beyond a few counts
} TestIo;

#endif
