// What each simulated device remembers: its sticky error, its settings and its peers.
#include "tracer/device/api/state.h"

#include <string.h>

typedef struct {
    uint64_t initial; // these bits always stay set
    uint64_t max;
    bool is_fixed; // a valid new value is accepted, and ignored
} SettingInfo;

// As on every GPU since Maxwell, host memory can always be mapped and banks keep their width.
static const SettingInfo SETTINGS[SETTING_COUNT] = {
    [SETTING_FLAGS] = {cudaDeviceMapHost, UINT8_MAX, false},
    [SETTING_CACHE] = {cudaFuncCachePreferNone, cudaFuncCachePreferEqual, false},
    [SETTING_BANK_SIZE] = {cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte, true},
};

static const uint64_t DEFAULT_LIMITS[CUDA_LIMIT_COUNT] = {
    [cudaLimitStackSize] = KIB(1),
    [cudaLimitPrintfFifoSize] = WIRE_WINDOW_BYTES,
    [cudaLimitMallocHeapSize] = MIB(8),
    [cudaLimitDevRuntimeSyncDepth] = 2,
    [cudaLimitDevRuntimePendingLaunchCount] = 2048,
    [cudaLimitMaxL2FetchGranularity] = 64,
};

void context_reset(DeviceContext *context, uint32_t number) {
    context->ordinal = number;
    context->peers = 0;
    context->sticky_error = cudaSuccess;
    context->sticky_error_is_seen = false;
    context->default_stream.is_live = true;
    context->default_stream.ordinal = number;
    for (size_t i = 0; i < SETTING_COUNT; i++)
        context->settings[i] = SETTINGS[i].initial;
    memcpy(context->limits, DEFAULT_LIMITS, sizeof context->limits);
}

DeviceContext *context_find(Device *device, int64_t number) {
    return number >= 0 && number < device->options.count ? &device->contexts[number] : NULL;
}

cudaError_t context_wait(Device *device, DeviceContext *context, uint64_t until_ns) {
    device->host_ns = larger(device->host_ns, until_ns);
    in_flight_land(device, device->host_ns);
    printed_hand_over(device);
    context->sticky_error_is_seen = context->sticky_error != cudaSuccess;
    return context->sticky_error;
}

// A known sticky error is given before this is reached.
cudaError_t serve_sticky_error(ApiCall *call, const WireNoArguments *args) {
    (void)args;
    (void)call;
    return cudaSuccess;
}

cudaError_t serve_device_count(ApiCall *call, const WireResult *args) {
    return store_int(call, args->result, call->device->options.count);
}

cudaError_t serve_check_device(ApiCall *call, const WireDevice *args) {
    if (context_find(call->device, args->device))
        return cudaSuccess;
    return note_failure(call, cudaErrorInvalidDevice,
                        "there is no device %" PRId64 ". `--devices N` simulates N of them",
                        args->device);
}

cudaError_t serve_device_synchronize(ApiCall *call, const WireNoArguments *args) {
    (void)args;
    return context_wait(call->device, call->context, call->context->idle_ns);
}

cudaError_t serve_device_reset(ApiCall *call, const WireNoArguments *args) {
    (void)args;
    Device *device = call->device;
    DeviceContext *context = call->context;
    context_wait(device, context, context->idle_ns);
    memory_release_all(device, context, call->site);
    modules_unload(device, context);
    streams_end_gpu(device, context);
    context_reset(context, context->ordinal);
    for (uint32_t i = 0; i < device->options.count; i++)
        device->contexts[i].peers &= ~(1U << context->ordinal);
    return cudaSuccess;
}

cudaError_t serve_set_setting(ApiCall *call, const WireSetSetting *args) {
    const SettingInfo *info = &SETTINGS[args->setting];
    if (args->value > info->max)
        return cudaErrorInvalidValue;
    if (!info->is_fixed)
        call->context->settings[args->setting] = args->value | info->initial;
    return cudaSuccess;
}

cudaError_t serve_get_setting(ApiCall *call, const WireGetSetting *args) {
    return store_int(call, args->result, (int64_t)call->context->settings[args->setting]);
}

cudaError_t serve_set_limit(ApiCall *call, const WireSetLimit *args) {
    if (args->limit >= CUDA_LIMIT_COUNT)
        return cudaErrorUnsupportedLimit;
    uint64_t max = args->limit == cudaLimitStackSize ? LIMIT_LOCAL_BYTES
                                                     : call->device->model->memory.global_bytes;
    if (args->value > max)
        return cudaErrorInvalidValue;
    call->context->limits[args->limit] = args->value;
    return cudaSuccess;
}

cudaError_t serve_get_limit(ApiCall *call, const WireGetLimit *args) {
    if (args->limit >= CUDA_LIMIT_COUNT)
        return cudaErrorUnsupportedLimit;
    return store_u64(call, args->result, call->context->limits[args->limit]);
}

cudaError_t serve_peer_attribute(ApiCall *call, const WirePeerAttribute *args) {
    uint64_t attribute = args->attribute;
    const DeviceContext *context = context_find(call->device, args->device);
    const DeviceContext *peer = context_find(call->device, args->peer);
    if (!context || !peer)
        return cudaErrorInvalidDevice;
    if (attribute < cudaDevP2PAttrPerformanceRank ||
        attribute > cudaDevP2PAttrCudaArrayAccessSupported)
        return cudaErrorInvalidValue;
    return store_int(call, args->result,
                     attribute != cudaDevP2PAttrPerformanceRank && context != peer);
}

cudaError_t serve_peer_access(ApiCall *call, const WirePeerAccess *args) {
    const DeviceContext *peer = context_find(call->device, args->peer);
    bool enable = args->enable != 0;
    if (!peer || peer == call->context)
        return cudaErrorInvalidDevice;
    if (args->flags != cudaPeerAccessDefault)
        return cudaErrorInvalidValue;
    uint32_t bit = 1U << peer->ordinal;
    if (enable == ((call->context->peers & bit) != 0))
        return enable ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled;
    call->context->peers ^= bit;
    return cudaSuccess;
}
