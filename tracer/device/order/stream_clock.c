#include "tracer/device/order/stream_clock.h"

#include "tracer/base/numbers.h"

#include <string.h>

// Where the stream's entry is, or would go.
static size_t position_of(const StreamClock *clock, uint32_t stream) {
    size_t low = 0, high = clock->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (clock->items[middle].stream < stream)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint64_t stream_clock_get(const StreamClock *clock, uint32_t stream) {
    size_t i = position_of(clock, stream);
    return i < clock->count && clock->items[i].stream == stream ? clock->items[i].number : 0;
}

void stream_clock_raise(StreamClock *clock, StreamEpoch epoch) {
    size_t i = position_of(clock, epoch.stream);
    if (i < clock->count && clock->items[i].stream == epoch.stream) {
        clock->items[i].number = larger(clock->items[i].number, epoch.number);
        return;
    }
    *LIST_ADD(*clock) = epoch;
    memmove(&clock->items[i + 1], &clock->items[i], (clock->count - 1 - i) * sizeof epoch);
    clock->items[i] = epoch;
}
