// One runtime call while it is served, and the ways in which its handler can answer.
//
// Each row of REQUEST_TABLE has a handler in this folder. It checks the arguments, which may be any
// values, and returns the call's CUDA error. A failure that it does not explain gets a plain note.
#ifndef WARPREEL_DEVICE_API_CALL_H
#define WARPREEL_DEVICE_API_CALL_H

#include "tracer/device/tracee/diagnostics.h"

#include <inttypes.h>

typedef struct Device Device;
typedef struct DeviceContext DeviceContext;

typedef struct {
    Device *device;
    DeviceContext *context; // of the calling thread's current device
    uint32_t thread;
    bool is_per_thread;  // stream 0 stands for cudaStreamPerThread
    uint32_t toolkit;    // the major release of CUDA that the program was built with
    const char *name;    // of the function that the program called
    const char *subject; // what a finding says has failed: `name`, unless the handler changes it
    uint32_t site;       // in the CallSites
    bool is_explained;   // a finding or note has said why it fails
} ApiCall;

#define DECLARE_HANDLER(name, Type, ...) cudaError_t serve_##name(ApiCall *call, const Type *args);
REQUEST_TABLE(DECLARE_HANDLER)

// Each stores a result in the program. A bad pointer gets a finding and cudaErrorInvalidValue.
cudaError_t store_result(ApiCall *call, WireOutput output, const void *bytes, size_t size);
cudaError_t store_u64(ApiCall *call, WireOutput output, uint64_t value);
cudaError_t store_int(ApiCall *call, WireOutput output, int64_t value);
// The same as store_u64, with advice about cudaMalloc.
cudaError_t store_allocation_result(ApiCall *call, WireOutput output, uint64_t value);

// Adds a finding at the call's line, and returns mistake.error. The message need not name the line.
cudaError_t report_mistake(ApiCall *call, HostMistake mistake, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Adds a note on why the call fails, when that need not be a mistake, and returns `error`.
cudaError_t note_failure(ApiCall *call, cudaError_t error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Ends the run, because the call needs something unsupported or exceeds a limit.
cudaError_t refuse(ApiCall *call, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Ends the run at LIMIT_HANDLES. `things` is a plural, such as "streams".
cudaError_t refuse_handle(ApiCall *call, const char *things);

#endif
