// The state of one simulated device, which cudaDeviceReset clears: CUDA's primary context.
#ifndef WARPREEL_DEVICE_API_CONTEXTS_H
#define WARPREEL_DEVICE_API_CONTEXTS_H

#include "tracer/device/api/call.h"

enum { CUDA_LIMIT_COUNT = cudaLimitPersistingL2CacheSize + 1 };

struct DeviceContext {
    uint32_t ordinal; // the device's number
    uint64_t settings[SETTING_COUNT];
    uint64_t limits[CUDA_LIMIT_COUNT]; // by cudaLimit
    uint32_t peers;                    // a bit for each device whose memory its kernels may access
    bool heap_is_in_use;               // a kernel that can call malloc or free has been launched
    // Set when a kernel fails. The program sees it when it next waits, and in every call after
    // that.
    cudaError_t sticky_error;
    bool sticky_error_is_seen;
    uint64_t sticky_failures; // calls that have failed with it since
};

void context_reset(Device *device, uint32_t ordinal);
// Returns NULL if there is no such device.
DeviceContext *context_find(Device *device, int64_t ordinal);
// The host waits until then: results become visible, and kernels' output is printed. Returns the
// context's sticky error.
cudaError_t context_wait(Device *device, DeviceContext *context, uint64_t until_ns);
// The same, until all of the context's work has ended.
cudaError_t context_synchronize(Device *device, DeviceContext *context);
// A query of work that ends at `end_ns`. `polled_ns` is the stream's or the event's own.
cudaError_t context_poll(ApiCall *call, DeviceContext *context, uint64_t end_ns,
                         uint64_t *polled_ns);

#endif
