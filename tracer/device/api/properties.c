// cudaGetDeviceProperties and cudaDeviceGetAttribute, from the GpuModel. Each attribute is one of
// the properties under another name.
#include "tracer/device/api/state.h"

#include <stdio.h>
#include <string.h>

enum { KHZ_PER_MHZ = 1000 };

// What warpreel supports on every GPU.
static const struct cudaDeviceProp FEATURES = {
    .uuid = {"warpreel"},
    .warpSize = WARP_SIZE,
    .memPitch = INT32_MAX,
    .deviceOverlap = true,
    .concurrentKernels = true,
    .canMapHostMemory = true,
    .unifiedAddressing = true,
    .managedMemory = true,
    .concurrentManagedAccess = true,
    .hostRegisterSupported = true,
    .hostRegisterReadOnlySupported = true,
    .canUseHostPointerForRegisteredMem = true,
    .streamPrioritiesSupported = true,
    .globalL1CacheSupported = true,
    .localL1CacheSupported = true,
    .computePreemptionSupported = true,
    .cooperativeLaunch = true,
    .memoryPoolsSupported = true,
    .deviceNumaId = -1,
    .hostNumaId = -1,
};

// An attribute's offset in the properties. For a size_t, the low 32 bits are enough.
#define FIELD(name) offsetof(struct cudaDeviceProp, name)

// An attribute that is not listed has the value 0: the device does not have that feature.
static const size_t ATTRIBUTES[] = {
    [cudaDevAttrMaxThreadsPerBlock] = FIELD(maxThreadsPerBlock),
    [cudaDevAttrMaxBlockDimX] = FIELD(maxThreadsDim[0]),
    [cudaDevAttrMaxBlockDimY] = FIELD(maxThreadsDim[1]),
    [cudaDevAttrMaxBlockDimZ] = FIELD(maxThreadsDim[2]),
    [cudaDevAttrMaxGridDimX] = FIELD(maxGridSize[0]),
    [cudaDevAttrMaxGridDimY] = FIELD(maxGridSize[1]),
    [cudaDevAttrMaxGridDimZ] = FIELD(maxGridSize[2]),
    [cudaDevAttrMaxSharedMemoryPerBlock] = FIELD(sharedMemPerBlock),
    [cudaDevAttrTotalConstantMemory] = FIELD(totalConstMem),
    [cudaDevAttrWarpSize] = FIELD(warpSize),
    [cudaDevAttrMaxPitch] = FIELD(memPitch),
    [cudaDevAttrMaxRegistersPerBlock] = FIELD(regsPerBlock),
    [cudaDevAttrClockRate] = FIELD(clockRate),
    [cudaDevAttrTextureAlignment] = FIELD(textureAlignment),
    [cudaDevAttrGpuOverlap] = FIELD(deviceOverlap),
    [cudaDevAttrMultiProcessorCount] = FIELD(multiProcessorCount),
    [cudaDevAttrCanMapHostMemory] = FIELD(canMapHostMemory),
    [cudaDevAttrMaxTexture1DWidth] = FIELD(maxTexture1D),
    [cudaDevAttrMaxTexture2DWidth] = FIELD(maxTexture2D[0]),
    [cudaDevAttrMaxTexture2DHeight] = FIELD(maxTexture2D[1]),
    [cudaDevAttrConcurrentKernels] = FIELD(concurrentKernels),
    [cudaDevAttrPciBusId] = FIELD(pciBusID),
    [cudaDevAttrMemoryClockRate] = FIELD(memoryClockRate),
    [cudaDevAttrGlobalMemoryBusWidth] = FIELD(memoryBusWidth),
    [cudaDevAttrL2CacheSize] = FIELD(l2CacheSize),
    [cudaDevAttrMaxThreadsPerMultiProcessor] = FIELD(maxThreadsPerMultiProcessor),
    [cudaDevAttrAsyncEngineCount] = FIELD(asyncEngineCount),
    [cudaDevAttrUnifiedAddressing] = FIELD(unifiedAddressing),
    [cudaDevAttrTexturePitchAlignment] = FIELD(texturePitchAlignment),
    [cudaDevAttrMaxTexture1DLinearWidth] = FIELD(maxTexture1DLinear),
    [cudaDevAttrMaxTexture2DLinearWidth] = FIELD(maxTexture2DLinear[0]),
    [cudaDevAttrMaxTexture2DLinearHeight] = FIELD(maxTexture2DLinear[1]),
    [cudaDevAttrMaxTexture2DLinearPitch] = FIELD(maxTexture2DLinear[2]),
    [cudaDevAttrComputeCapabilityMajor] = FIELD(major),
    [cudaDevAttrComputeCapabilityMinor] = FIELD(minor),
    [cudaDevAttrStreamPrioritiesSupported] = FIELD(streamPrioritiesSupported),
    [cudaDevAttrGlobalL1CacheSupported] = FIELD(globalL1CacheSupported),
    [cudaDevAttrLocalL1CacheSupported] = FIELD(localL1CacheSupported),
    [cudaDevAttrMaxSharedMemoryPerMultiprocessor] = FIELD(sharedMemPerMultiprocessor),
    [cudaDevAttrMaxRegistersPerMultiprocessor] = FIELD(regsPerMultiprocessor),
    [cudaDevAttrManagedMemory] = FIELD(managedMemory),
    [cudaDevAttrSingleToDoublePrecisionPerfRatio] = FIELD(singleToDoublePrecisionPerfRatio),
    [cudaDevAttrConcurrentManagedAccess] = FIELD(concurrentManagedAccess),
    [cudaDevAttrComputePreemptionSupported] = FIELD(computePreemptionSupported),
    [cudaDevAttrCanUseHostPointerForRegisteredMem] = FIELD(canUseHostPointerForRegisteredMem),
    [cudaDevAttrCooperativeLaunch] = FIELD(cooperativeLaunch),
    [cudaDevAttrMaxSharedMemoryPerBlockOptin] = FIELD(sharedMemPerBlockOptin),
    [cudaDevAttrHostRegisterSupported] = FIELD(hostRegisterSupported),
    [cudaDevAttrMaxBlocksPerMultiprocessor] = FIELD(maxBlocksPerMultiProcessor),
    [cudaDevAttrReservedSharedMemoryPerBlock] = FIELD(reservedSharedMemPerBlock),
    [cudaDevAttrHostRegisterReadOnlySupported] = FIELD(hostRegisterReadOnlySupported),
    [cudaDevAttrMemoryPoolsSupported] = FIELD(memoryPoolsSupported),
};

enum { ATTRIBUTE_END = 148 }; // cudaDevAttrMax, in CUDA 13

// On the GPU engine, the real GPU's values replace the model's for these.
static const enum cudaDeviceAttr HARDWARE_ATTRIBUTES[] = {
    cudaDevAttrComputeCapabilityMajor,
    cudaDevAttrComputeCapabilityMinor,
    cudaDevAttrMultiProcessorCount,
    cudaDevAttrClockRate,
    cudaDevAttrMemoryClockRate,
    cudaDevAttrGlobalMemoryBusWidth,
    cudaDevAttrL2CacheSize,
    cudaDevAttrAsyncEngineCount,
    cudaDevAttrMaxThreadsPerMultiProcessor,
    cudaDevAttrMaxBlocksPerMultiprocessor,
    cudaDevAttrMaxSharedMemoryPerMultiprocessor,
    cudaDevAttrMaxSharedMemoryPerBlockOptin,
    cudaDevAttrSingleToDoublePrecisionPerfRatio,
};

static void set_dimensions(int dimensions[3], Dim3 size) {
    dimensions[0] = (int)size.x;
    dimensions[1] = (int)size.y;
    dimensions[2] = (int)size.z;
}

static void describe_execution(const GpuModel *model, struct cudaDeviceProp *properties) {
    properties->major = (int)model->compute_capability / 10;
    properties->minor = (int)model->compute_capability % 10;
    properties->multiProcessorCount = (int)model->sm_count;
    properties->maxThreadsPerMultiProcessor = (int)model->sm.max_threads;
    properties->maxBlocksPerMultiProcessor = (int)model->sm.max_blocks;
    properties->regsPerBlock = properties->regsPerMultiprocessor = (int)model->sm.registers;
    properties->clockRate = (int)model->sm.clock_mhz * KHZ_PER_MHZ;
    properties->singleToDoublePrecisionPerfRatio = (int)model->sm.float_double_ratio;
    properties->maxThreadsPerBlock = (int)model->launch.max_block_threads;
    set_dimensions(properties->maxThreadsDim, model->launch.max_block);
    set_dimensions(properties->maxGridSize, model->launch.max_grid);
    properties->asyncEngineCount = (int)model->host.copy_engines;
}

static void describe_memories(const GpuModel *model, struct cudaDeviceProp *properties) {
    properties->totalConstMem = model->memory.constant_bytes;
    properties->l2CacheSize = (int)model->memory.l2_bytes;
    properties->memoryClockRate = (int)model->memory.clock_mhz * KHZ_PER_MHZ;
    properties->memoryBusWidth = (int)model->memory.bus_bits;
    properties->sharedMemPerBlock = model->launch.shared_bytes;
    properties->sharedMemPerBlockOptin = model->launch.shared_bytes_opt_in;
    properties->reservedSharedMemPerBlock = model->sm.reserved_shared_bytes;
    properties->sharedMemPerMultiprocessor = model->sm.shared_bytes;
}

static void describe_textures(const TextureModel *texture, struct cudaDeviceProp *properties) {
    properties->textureAlignment = properties->surfaceAlignment = texture->alignment;
    properties->texturePitchAlignment = texture->pitch_alignment;
    properties->maxTexture1D = properties->maxTexture2D[0] = (int)texture->max_width;
    properties->maxTexture2D[1] = (int)texture->max_height;
    properties->maxTexture1DLinear = (int)texture->max_linear_width;
    set_dimensions(properties->maxTexture2DLinear,
                   (Dim3){texture->max_width, texture->max_height, INT32_MAX});
}

static struct cudaDeviceProp properties_of(const Device *device, const DeviceContext *context) {
    struct cudaDeviceProp properties = FEATURES;
    describe_execution(device->model, &properties);
    describe_memories(device->model, &properties);
    describe_textures(&device->model->texture, &properties);
    const Hardware *hardware = device->engine->hardware;
    for (size_t i = 0; hardware && i < COUNT_OF(HARDWARE_ATTRIBUTES); i++) {
        int32_t value = hardware->attribute(device->engine, HARDWARE_ATTRIBUTES[i]);
        memcpy((char *)&properties + ATTRIBUTES[HARDWARE_ATTRIBUTES[i]], &value, sizeof value);
    }
    snprintf(properties.name, sizeof properties.name, "%s", device->name);
    properties.totalGlobalMem = device->global_bytes;
    properties.pciBusID = (int)context->ordinal + 1;
    properties.uuid.bytes[sizeof properties.uuid.bytes - 1] = (char)context->ordinal;
    return properties;
}

cudaError_t serve_device_properties(ApiCall *call, const WireDeviceProperties *args) {
    const DeviceContext *context = context_find(call->device, args->device);
    if (!context)
        return cudaErrorInvalidDevice;
    struct cudaDeviceProp properties = properties_of(call->device, context);
    return store_result(call, args->result, &properties, sizeof properties);
}

cudaError_t serve_device_attribute(ApiCall *call, const WireDeviceAttribute *args) {
    uint64_t attribute = args->attribute;
    const DeviceContext *context = context_find(call->device, args->device);
    if (!context)
        return cudaErrorInvalidDevice;
    if (attribute == 0 || attribute >= ATTRIBUTE_END)
        return cudaErrorInvalidValue;
    struct cudaDeviceProp properties = properties_of(call->device, context);
    int32_t value = 0;
    if (attribute < COUNT_OF(ATTRIBUTES) && ATTRIBUTES[attribute] != 0)
        memcpy(&value, (const char *)&properties + ATTRIBUTES[attribute], sizeof value);
    return store_int(call, args->result, value);
}
