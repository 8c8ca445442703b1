// The bytes of global and constant memory that one launch, copy or memset read and wrote.
#ifndef WARPREEL_ENGINE_FOOTPRINT_H
#define WARPREEL_ENGINE_FOOTPRINT_H

#include "tracer/engine/byte_set.h"
#include "tracer/reel/reel.h"

typedef enum {
    TOUCH_READ,
    TOUCH_WRITE,
    TOUCH_ATOMIC_READ,
    TOUCH_ATOMIC_WRITE,
    TOUCH_MODE_COUNT
} TouchMode;

typedef struct {
    const char *verb;
    bool writes, is_atomic;
} TouchModeInfo;

extern const TouchModeInfo TOUCH_MODES[TOUCH_MODE_COUNT];

// The lowest and highest offset that one line of a kernel touched.
typedef struct {
    ReelLocation location;
    uint64_t first, last;
} LineSpan;

// What was done to one allocation, in one way.
typedef struct {
    uint64_t address; // of the allocation
    TouchMode mode;
    ByteSet bytes;   // never empty
    ByteSet changed; // for TOUCH_WRITE: those that got a new value, or may have
    LIST(LineSpan) lines;
} MemoryUse;

// Signs that a kernel tells others by a flag in memory when its data is ready.
typedef struct {
    bool has_fence, has_system_fence;
    bool has_atomic, has_system_atomic, has_volatile;
} FlagUse;

// Zero is empty.
typedef struct {
    LIST(MemoryUse) uses;
    FlagUse flags;
    bool is_inferred; // it holds only the bytes that a host function was seen to change
} Footprint;

bool touch_modes_conflict(TouchMode one, TouchMode other);
MemoryUse memory_use_copy(const MemoryUse *use);
void memory_use_free(MemoryUse *use);
Footprint footprint_copy(const Footprint *footprint);
// Leaves it empty.
void footprint_free(Footprint *footprint);

#endif
