// The runtime's calls about streams and events.
#include "tracer/host/runtime/runtime.h"

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    return FORWARD(REQUEST_STREAM_CREATE, WORD(stream), cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned int flags) {
    return FORWARD(REQUEST_STREAM_CREATE, WORD(stream), flags);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned int flags, int priority) {
    return FORWARD(REQUEST_STREAM_CREATE, WORD(stream), flags, WORD(priority));
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    if (least)
        *least = 0;
    if (greatest)
        *greatest = WIRE_GREATEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int *flags) {
    return FORWARD(REQUEST_STREAM_DESCRIBE, WORD(stream), STREAM_FLAGS, WORD(flags));
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
    return FORWARD(REQUEST_STREAM_DESCRIBE, WORD(stream), STREAM_PRIORITY, WORD(priority));
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
    return FORWARD(REQUEST_STREAM_DESCRIBE, WORD(stream), STREAM_DEVICE, WORD(device));
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
    return FORWARD(REQUEST_STREAM_DESCRIBE, WORD(stream), STREAM_NUMBER, WORD(id));
}

// There is no call that begins a capture.
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status) {
    unsigned int flags = 0;
    cudaError_t error = FORWARD(REQUEST_STREAM_DESCRIBE, WORD(stream), STREAM_FLAGS, WORD(&flags));
    return error ? error : warpreel_give((int *)status, cudaStreamCaptureStatusNone);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return FORWARD(REQUEST_STREAM_DESTROY, WORD(stream));
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return FORWARD(REQUEST_STREAM_SYNCHRONIZE, WORD(stream));
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return FORWARD(REQUEST_STREAM_QUERY, WORD(stream));
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned int flags) {
    if (flags != cudaEventWaitDefault)
        return warpreel_fail(cudaErrorInvalidValue);
    return FORWARD(REQUEST_STREAM_WAIT, WORD(stream), WORD(event));
}

// The stream's earlier work has run by now, so a callback is due at once.
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned int flags) {
    if (!callback || flags != 0)
        return warpreel_fail(cudaErrorInvalidValue);
    cudaError_t status = FORWARD(REQUEST_STREAM_CALLBACK, WORD(stream));
    if (status != cudaErrorInvalidResourceHandle)
        callback(stream, status, data);
    return status;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    if (!function)
        return warpreel_fail(cudaErrorInvalidValue);
    cudaError_t status = FORWARD(REQUEST_STREAM_CALLBACK, WORD(stream));
    if (status == cudaSuccess)
        function(data);
    return status;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    return FORWARD(REQUEST_EVENT_CREATE, WORD(event), cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned int flags) {
    return FORWARD(REQUEST_EVENT_CREATE, WORD(event), flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return FORWARD(REQUEST_EVENT_DESTROY, WORD(event));
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return FORWARD(REQUEST_EVENT_RECORD, WORD(event), WORD(stream));
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned int flags) {
    if (flags != cudaEventRecordDefault)
        return warpreel_fail(cudaErrorInvalidValue);
    return FORWARD(REQUEST_EVENT_RECORD, WORD(event), WORD(stream));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return FORWARD(REQUEST_EVENT_SYNCHRONIZE, WORD(event));
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return FORWARD(REQUEST_EVENT_QUERY, WORD(event));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return FORWARD(REQUEST_EVENT_ELAPSED, WORD(milliseconds), WORD(start), WORD(end));
}

ALIAS(cudaEventElapsedTime_v2, cudaEventElapsedTime);

// The names that nvcc uses with --default-stream per-thread.
ALIAS(cudaStreamGetFlags_ptsz, cudaStreamGetFlags);
ALIAS(cudaStreamGetPriority_ptsz, cudaStreamGetPriority);
ALIAS(cudaStreamGetDevice_ptsz, cudaStreamGetDevice);
ALIAS(cudaStreamGetId_ptsz, cudaStreamGetId);
ALIAS(cudaStreamIsCapturing_ptsz, cudaStreamIsCapturing);
ALIAS(cudaStreamSynchronize_ptsz, cudaStreamSynchronize);
ALIAS(cudaStreamQuery_ptsz, cudaStreamQuery);
ALIAS(cudaStreamWaitEvent_ptsz, cudaStreamWaitEvent);
ALIAS(cudaStreamAddCallback_ptsz, cudaStreamAddCallback);
ALIAS(cudaLaunchHostFunc_ptsz, cudaLaunchHostFunc);
ALIAS(cudaEventRecord_ptsz, cudaEventRecord);
ALIAS(cudaEventRecordWithFlags_ptsz, cudaEventRecordWithFlags);
