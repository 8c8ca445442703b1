// What each simulated device remembers: its sticky error, its settings and its peers.
#include "tracer/device/state.h"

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

void gpu_start(Gpu *gpu, uint32_t number) {
    gpu->number = number;
    gpu->peers = 0;
    gpu->fault = cudaSuccess;
    gpu->fault_is_known = false;
    gpu->default_stream.is_live = true;
    gpu->default_stream.gpu = number;
    for (size_t i = 0; i < SETTING_COUNT; i++)
        gpu->settings[i] = SETTINGS[i].initial;
    memcpy(gpu->limits, DEFAULT_LIMITS, sizeof gpu->limits);
}

Gpu *gpu_find(Device *device, int64_t number) {
    return number >= 0 && number < device->options.count ? &device->gpus[number] : NULL;
}

cudaError_t gpu_wait(Device *device, Gpu *gpu, uint64_t until_ns) {
    device->host_ns = larger(device->host_ns, until_ns);
    in_flight_land(device, device->host_ns);
    printed_hand_over(device);
    gpu->fault_is_known = gpu->fault != cudaSuccess;
    return gpu->fault;
}

// A known sticky error is given before this is reached.
cudaError_t serve_sticky_error(Call *call, const WireNoArguments *args) {
    (void)args;
    (void)call;
    return cudaSuccess;
}

cudaError_t serve_device_count(Call *call, const WireResult *args) {
    return give_int(call, args->result, call->device->options.count);
}

cudaError_t serve_check_device(Call *call, const WireDevice *args) {
    if (gpu_find(call->device, args->device))
        return cudaSuccess;
    return note_failure(call, cudaErrorInvalidDevice,
                        "there is no device %" PRId64 ". `--devices N` simulates N of them",
                        args->device);
}

cudaError_t serve_device_synchronize(Call *call, const WireNoArguments *args) {
    (void)args;
    return gpu_wait(call->device, call->gpu, call->gpu->idle_ns);
}

cudaError_t serve_device_reset(Call *call, const WireNoArguments *args) {
    (void)args;
    Device *device = call->device;
    Gpu *gpu = call->gpu;
    gpu_wait(device, gpu, gpu->idle_ns);
    memory_release_all(device, gpu, call->site);
    modules_unload(device, gpu);
    streams_end_gpu(device, gpu);
    gpu_start(gpu, gpu->number);
    for (uint32_t i = 0; i < device->options.count; i++)
        device->gpus[i].peers &= ~(1U << gpu->number);
    return cudaSuccess;
}

cudaError_t serve_set_setting(Call *call, const WireSetSetting *args) {
    const SettingInfo *info = &SETTINGS[args->setting];
    if (args->value > info->max)
        return cudaErrorInvalidValue;
    if (!info->is_fixed)
        call->gpu->settings[args->setting] = args->value | info->initial;
    return cudaSuccess;
}

cudaError_t serve_get_setting(Call *call, const WireGetSetting *args) {
    return give_int(call, args->result, (int64_t)call->gpu->settings[args->setting]);
}

cudaError_t serve_set_limit(Call *call, const WireSetLimit *args) {
    if (args->limit >= CUDA_LIMIT_COUNT)
        return cudaErrorUnsupportedLimit;
    uint64_t max = args->limit == cudaLimitStackSize ? LIMIT_LOCAL_BYTES
                                                     : call->device->model->memory.global_bytes;
    if (args->value > max)
        return cudaErrorInvalidValue;
    call->gpu->limits[args->limit] = args->value;
    return cudaSuccess;
}

cudaError_t serve_get_limit(Call *call, const WireGetLimit *args) {
    if (args->limit >= CUDA_LIMIT_COUNT)
        return cudaErrorUnsupportedLimit;
    return give_word(call, args->result, call->gpu->limits[args->limit]);
}

cudaError_t serve_peer_attribute(Call *call, const WirePeerAttribute *args) {
    uint64_t attribute = args->attribute;
    const Gpu *gpu = gpu_find(call->device, args->device);
    const Gpu *peer = gpu_find(call->device, args->peer);
    if (!gpu || !peer)
        return cudaErrorInvalidDevice;
    if (attribute < cudaDevP2PAttrPerformanceRank ||
        attribute > cudaDevP2PAttrCudaArrayAccessSupported)
        return cudaErrorInvalidValue;
    return give_int(call, args->result, attribute != cudaDevP2PAttrPerformanceRank && gpu != peer);
}

cudaError_t serve_peer_access(Call *call, const WirePeerAccess *args) {
    const Gpu *peer = gpu_find(call->device, args->peer);
    bool enable = args->enable != 0;
    if (!peer || peer == call->gpu)
        return cudaErrorInvalidDevice;
    if (args->flags != cudaPeerAccessDefault)
        return cudaErrorInvalidValue;
    uint32_t bit = 1U << peer->number;
    if (enable == ((call->gpu->peers & bit) != 0))
        return enable ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled;
    call->gpu->peers ^= bit;
    return cudaSuccess;
}
