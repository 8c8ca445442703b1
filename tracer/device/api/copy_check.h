// Checks the arguments of a copy or memset, and finds the memory that they refer to.
//
// Each is a box of bytes; a plain cudaMemcpy is a box of one row.
#ifndef WARPREEL_DEVICE_API_COPY_CHECK_H
#define WARPREEL_DEVICE_API_COPY_CHECK_H

#include "tracer/device/api/call.h"
#include "tracer/device/check/memory_checks.h"

typedef struct {
    uint64_t width, height, depth; // bytes, rows, slices
} CopyBox;

// The source or the destination, resolved.
typedef struct {
    const char *role;       // "source" or "destination"
    Allocation *allocation; // NULL for memory that only the program can access
    uint64_t address;       // of the box's first byte
    uint64_t pitch, slice;  // bytes from one row, and one slice, to the next
    bool is_pageable;
} CopyEndpoint;

CopyBox copy_box_of(const ApiCall *call, const WireCopy *copy);
// Both return UINT64_MAX on overflow. The span, of a box that is not empty, runs from its first
// byte to its last, gaps included.
uint64_t copy_volume(CopyBox box);
uint64_t copy_span_bytes(const CopyEndpoint *endpoint, CopyBox box);
bool copy_is_device_only(const CopyEndpoint *endpoint);

// Fills in all of `endpoint` but its role, and checks that the box fits in it. `layout` is a
// CopyLayout.
cudaError_t copy_resolve_endpoint(ApiCall *call, const WireEndpoint *wire, uint64_t layout,
                                  CopyBox box, CopyEndpoint *endpoint);
cudaError_t copy_check_direction(ApiCall *call, const WireCopy *copy, const CopyEndpoint *to,
                                 const CopyEndpoint *from);
// For the checks of memory. `from` is NULL for a memset.
CheckedCopy copy_describe(const ApiCall *call, const CopyEndpoint *to, const CopyEndpoint *from,
                          CopyBox box, bool is_async);
// Adds the finding "The source of cudaMemcpy WHAT.", and returns cudaErrorInvalidValue.
cudaError_t copy_report_endpoint(ApiCall *call, const CopyEndpoint *endpoint, const char *advice,
                                 const char *what);

#endif
