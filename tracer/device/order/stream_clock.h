// Vector clocks over streams: for each stream, how many of its operations come before some point.
#ifndef WARPREEL_DEVICE_ORDER_STREAM_CLOCK_H
#define WARPREEL_DEVICE_ORDER_STREAM_CLOCK_H

#include "tracer/base/alloc.h"

#include <stdint.h>

// The operation with this number, counted from 1, in the stream with this index.
typedef struct {
    uint32_t stream;
    uint64_t number;
} StreamEpoch;

// Sorted by stream. A stream that is left out counts as 0.
typedef LIST(StreamEpoch) StreamClock;

uint64_t stream_clock_get(const StreamClock *clock, uint32_t stream);
// Raises one stream's number to the epoch's, if it is lower.
void stream_clock_raise(StreamClock *clock, StreamEpoch epoch);

#endif
