// Stream handles, as calls pass them.
#ifndef WARPREEL_DEVICE_API_STREAMS_H
#define WARPREEL_DEVICE_API_STREAMS_H

#include "tracer/device/api/call.h"
#include "tracer/device/order/streams.h"

// Also accepts 0, cudaStreamLegacy and cudaStreamPerThread. Returns NULL unless the handle is a
// live stream's. The pointer is valid until the next call of this function.
CudaStream *resolve_stream(ApiCall *call, WireHandle handle);
// The operation that the call issues. `index` is its entry in the reel's operations, or REEL_NONE.
StreamOperation describe_operation(const ApiCall *call, const char *what, uint32_t index);

#endif
