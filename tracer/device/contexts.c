// What each simulated device remembers: its sticky error, its settings and its peers.
#include "tracer/device/state.h"

static const uint64_t FIRST_SETTINGS[SETTING_COUNT] = {
    [SETTING_FLAGS] = cudaDeviceMapHost,
    [SETTING_BANK_SIZE] = cudaSharedMemBankSizeFourByte,
    [SETTING_LIMITS + cudaLimitStackSize] = KIB(1),
    [SETTING_LIMITS + cudaLimitPrintfFifoSize] = WIRE_WINDOW_BYTES,
    [SETTING_LIMITS + cudaLimitMallocHeapSize] = MIB(8),
    [SETTING_LIMITS + cudaLimitDevRuntimeSyncDepth] = 2,
    [SETTING_LIMITS + cudaLimitDevRuntimePendingLaunchCount] = 2048,
    [SETTING_LIMITS + cudaLimitMaxL2FetchGranularity] = 64,
};

void gpu_start(Gpu *gpu, uint32_t number) {
    gpu->number = number;
    gpu->peers = 0;
    gpu->fault = cudaSuccess;
    gpu->fault_is_known = false;
    gpu->default_stream.is_live = true;
    gpu->default_stream.gpu = number;
    for (size_t i = 0; i < SETTING_COUNT; i++)
        gpu->settings[i] = FIRST_SETTINGS[i];
}

Gpu *gpu_find(Device *device, uint64_t number) {
    return number < device->options.count ? &device->gpus[number] : NULL;
}

cudaError_t gpu_wait(Device *device, Gpu *gpu, uint64_t until_ns) {
    device->host_ns = larger(device->host_ns, until_ns);
    in_flight_land(device, device->host_ns);
    printed_hand_over(device);
    gpu->fault_is_known = gpu->fault != cudaSuccess;
    return gpu->fault;
}

// A known sticky error is given before this is reached.
cudaError_t serve_sticky_error(Call *call) {
    (void)call;
    return cudaSuccess;
}

cudaError_t serve_device_count(Call *call) {
    return give_int(call, call->words[0], call->device->options.count);
}

cudaError_t serve_check_device(Call *call) {
    if (gpu_find(call->device, call->words[0]))
        return cudaSuccess;
    return note_failure(call, cudaErrorInvalidDevice,
                        "there is no device %" PRId64 ". `--devices N` simulates N of them",
                        (int64_t)call->words[0]);
}

cudaError_t serve_synchronize(Call *call) {
    return gpu_wait(call->device, call->gpu, call->gpu->idle_ns);
}

cudaError_t serve_reset(Call *call) {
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

static uint64_t largest_setting(const GpuModel *model, uint64_t setting) {
    switch (setting) {
    case SETTING_FLAGS:
        return UINT8_MAX;
    case SETTING_CACHE:
        return cudaFuncCachePreferEqual;
    case SETTING_BANK_SIZE:
        return cudaSharedMemBankSizeEightByte;
    case SETTING_LIMITS + cudaLimitStackSize:
        return LIMIT_LOCAL_BYTES;
    default:
        return model->memory.global_bytes;
    }
}

cudaError_t serve_set(Call *call) {
    uint64_t setting = call->words[0];
    uint64_t value = call->words[1];
    if (setting >= SETTING_COUNT)
        return cudaErrorUnsupportedLimit;
    if (value > largest_setting(call->device->model, setting))
        return cudaErrorInvalidValue;
    // As on every GPU since Maxwell, banks keep their width and host memory can always be mapped.
    if (setting != SETTING_BANK_SIZE)
        call->gpu->settings[setting] = setting == SETTING_FLAGS ? value | cudaDeviceMapHost : value;
    return cudaSuccess;
}

cudaError_t serve_get(Call *call) {
    uint64_t setting = call->words[0];
    if (setting >= SETTING_COUNT)
        return cudaErrorUnsupportedLimit;
    uint64_t value = call->gpu->settings[setting];
    return setting < SETTING_LIMITS ? give_int(call, call->words[1], (int64_t)value)
                                    : give_word(call, call->words[1], value);
}

cudaError_t serve_peer_query(Call *call) {
    uint64_t attribute = call->words[1];
    const Gpu *gpu = gpu_find(call->device, call->words[2]);
    const Gpu *peer = gpu_find(call->device, call->words[3]);
    if (!gpu || !peer)
        return cudaErrorInvalidDevice;
    if (attribute < cudaDevP2PAttrPerformanceRank ||
        attribute > cudaDevP2PAttrCudaArrayAccessSupported)
        return cudaErrorInvalidValue;
    return give_int(call, call->words[0],
                    attribute != cudaDevP2PAttrPerformanceRank && gpu != peer);
}

cudaError_t serve_peer_access(Call *call) {
    const Gpu *peer = gpu_find(call->device, call->words[0]);
    bool enable = call->words[1] != 0;
    if (!peer || peer == call->gpu)
        return cudaErrorInvalidDevice;
    if (call->words[2] != cudaPeerAccessDefault)
        return cudaErrorInvalidValue;
    uint32_t bit = 1U << peer->number;
    if (enable == ((call->gpu->peers & bit) != 0))
        return enable ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled;
    call->gpu->peers ^= bit;
    return cudaSuccess;
}
