// What one warp's access asks of the SM and of the memory beyond it.
#ifndef WARPREEL_ESTIMATE_REQUEST_H
#define WARPREEL_ESTIMATE_REQUEST_H

#include "tracer/base/lanes.h"

// A request's lines have room for one more than it can have.
enum { SECTORS_PER_LINE = 4, MAX_REQUEST_LINES = 4 * WARP_SIZE + 1 };

// The number of a 128-byte line, above a bit for each of its sectors that is touched.
typedef uint64_t LineTouch;

static inline uint64_t touch_line(LineTouch touch) {
    return touch >> SECTORS_PER_LINE;
}

static inline uint32_t touch_sectors(LineTouch touch) {
    return touch & ((1U << SECTORS_PER_LINE) - 1);
}

static inline uint32_t sectors_count(uint32_t sectors) {
    return 0x4332322132212110U >> 4 * sectors & 0xf;
}

// Where global memory is. Managed memory costs what device memory does, but is counted apart.
typedef enum { HOME_DEVICE, HOME_MANAGED, HOME_PINNED, HOME_COUNT } MemoryHome;

typedef enum {
    REQUEST_ON_CHIP, // shared or constant memory
    REQUEST_READ,
    REQUEST_UNCACHED_READ, // L1 is passed by
    REQUEST_WRITE,
    REQUEST_ATOMIC,
} RequestKind;

static inline bool request_only_reads(RequestKind kind) {
    return kind == REQUEST_READ || kind == REQUEST_UNCACHED_READ;
}

typedef struct {
    RequestKind kind;
    float l1_cycles, constant_cycles;
    float delay_cycles; // by which conflicts make the warp later than its burst allows for
    uint32_t line_count, sector_count;
    uint32_t bytes; // that its lanes move
    bool is_dense;  // it has many lines, and they lie next to each other
    LineTouch *lines;
} MemoryRequest;

// The request of an access whose lanes have the same pattern again. Zero is unknown.
typedef struct {
    MemoryRequest request;
    uint64_t origin; // that its lines are for
    LineTouch lines[WARP_SIZE + 1];
} KnownRequest;

#endif
