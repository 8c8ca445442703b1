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
void issue_operation(Device *device, CudaStream *stream, StreamOperation operation);
// Issues an allocation or a free in stream order, which counts as writing all of the memory. The
// handle must be valid.
void issue_lifetime_change(ApiCall *call, WireHandle handle, const char *what,
                           const Allocation *allocation);

#endif
