// A copy's or memset's place in the order of work: what it follows, which bytes it touches, and
// whether the host waits for it, by CUDA's "API synchronization behavior".
#ifndef WARPREEL_DEVICE_API_COPY_ORDER_H
#define WARPREEL_DEVICE_API_COPY_ORDER_H

#include "tracer/device/api/copy_check.h"
#include "tracer/device/order/streams.h"
#include "tracer/engine/footprint.h"

typedef struct {
    Device *device;
    CudaStream *stream;
    bool host_waits;
    Footprint footprint;           // the destination's use is first, if it has one
    const Allocation *destination; // NULL for pageable memory
    uint8_t *before;               // its bytes, if the store races: it may store the same values
} CopyOrder;

// Call these around the move of the bytes. `from` is NULL for a memset.
CopyOrder copy_order_begin(ApiCall *call, CudaStream *stream, const CopyEndpoint *to,
                           const CopyEndpoint *from, CopyBox box, bool is_async);
void copy_order_end(CopyOrder *order, bool has_succeeded);

#endif
