// What a simulated device says about itself. Attributes are the same facts under other names.
#include "tracer/device/state.h"

#include <stdio.h>
#include <string.h>

static const struct cudaDeviceProp PROPERTIES = {
    .name = DEVICE_NAME,
    .uuid = {"warpreel"},
    .major = COMPUTE_CAPABILITY / 10,
    .minor = COMPUTE_CAPABILITY % 10,
    .warpSize = WARP_SIZE,
    .multiProcessorCount = LIMIT_MULTIPROCESSORS,
    .maxThreadsPerBlock = LIMIT_BLOCK_THREADS,
    .maxThreadsDim = {LIMIT_BLOCK_THREADS, LIMIT_BLOCK_THREADS, LIMIT_BLOCK_DEPTH},
    .maxGridSize = {LIMIT_GRID_WIDTH, LIMIT_GRID_HEIGHT, LIMIT_GRID_HEIGHT},
    .maxThreadsPerMultiProcessor = LIMIT_THREADS_PER_MULTIPROCESSOR,
    .maxBlocksPerMultiProcessor = LIMIT_BLOCKS_PER_MULTIPROCESSOR,
    .regsPerBlock = MULTIPROCESSOR_REGISTERS,
    .regsPerMultiprocessor = MULTIPROCESSOR_REGISTERS,
    .totalGlobalMem = LIMIT_DEVICE_BYTES,
    .totalConstMem = LIMIT_CONSTANT_BYTES,
    .sharedMemPerBlock = LIMIT_SHARED_BYTES,
    .sharedMemPerBlockOptin = LIMIT_SHARED_BYTES_OPT_IN,
    .sharedMemPerMultiprocessor = MULTIPROCESSOR_SHARED_BYTES,
    .memPitch = INT32_MAX,
    .textureAlignment = TEXTURE_ALIGNMENT,
    .texturePitchAlignment = PITCH_ALIGNMENT,
    .surfaceAlignment = TEXTURE_ALIGNMENT,
    .maxTexture1D = LIMIT_TEXTURE_WIDTH,
    .maxTexture1DLinear = LIMIT_LINEAR_TEXTURE_WIDTH,
    .maxTexture2D = {LIMIT_TEXTURE_WIDTH, LIMIT_TEXTURE_HEIGHT},
    .maxTexture2DLinear = {LIMIT_TEXTURE_WIDTH, LIMIT_TEXTURE_HEIGHT, INT32_MAX},
    // In kHz, bits and bytes. Programs work out a peak bandwidth from these: it is the model's.
    .clockRate = 1000000,
    .memoryClockRate = 5000000,
    .memoryBusWidth = 256,
    .l2CacheSize = MIB(4),
    .singleToDoublePrecisionPerfRatio = 2,
    .asyncEngineCount = 2,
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

// Where an attribute lies among the properties. Of a size_t, the low half is enough.
#define FIELD(name) offsetof(struct cudaDeviceProp, name)

// Those that are missing are 0: they speak of features that the device lacks.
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
    [cudaDevAttrHostRegisterReadOnlySupported] = FIELD(hostRegisterReadOnlySupported),
    [cudaDevAttrMemoryPoolsSupported] = FIELD(memoryPoolsSupported),
};

enum { ATTRIBUTE_END = 148 }; // cudaDevAttrMax, in CUDA 13

// What a real GPU answers for itself. The rest is what warpreel can do on any.
static const enum cudaDeviceAttr MEASURED[] = {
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

uint64_t properties_multiprocessors(const Device *device) {
    const Hardware *hardware = device->engine->hardware;
    return hardware ? (uint64_t)hardware->attribute(device->engine, cudaDevAttrMultiProcessorCount)
                    : LIMIT_MULTIPROCESSORS;
}

uint64_t properties_memory_bytes(const Device *device) {
    const Hardware *hardware = device->engine->hardware;
    return hardware ? hardware->memory_bytes : LIMIT_DEVICE_BYTES;
}

static struct cudaDeviceProp properties_of(const Device *device, const Gpu *gpu) {
    struct cudaDeviceProp properties = PROPERTIES;
    const Hardware *hardware = device->engine->hardware;
    for (size_t i = 0; hardware && i < COUNT_OF(MEASURED); i++) {
        int32_t value = hardware->attribute(device->engine, MEASURED[i]);
        memcpy((char *)&properties + ATTRIBUTES[MEASURED[i]], &value, sizeof value);
    }
    if (hardware)
        snprintf(properties.name, sizeof properties.name, "%s", hardware->name);
    properties.totalGlobalMem = properties_memory_bytes(device);
    properties.pciBusID = (int)gpu->number + 1;
    properties.uuid.bytes[sizeof properties.uuid.bytes - 1] = (char)gpu->number;
    return properties;
}

cudaError_t serve_properties(Call *call) {
    const Gpu *gpu = gpu_find(call->device, call->words[1]);
    if (!gpu)
        return cudaErrorInvalidDevice;
    struct cudaDeviceProp properties = properties_of(call->device, gpu);
    return give_bytes(call, call->words[0], &properties, sizeof properties);
}

cudaError_t serve_attribute(Call *call) {
    uint64_t attribute = call->words[1];
    const Gpu *gpu = gpu_find(call->device, call->words[2]);
    if (!gpu)
        return cudaErrorInvalidDevice;
    if (attribute == 0 || attribute >= ATTRIBUTE_END)
        return cudaErrorInvalidValue;
    struct cudaDeviceProp properties = properties_of(call->device, gpu);
    int32_t value = 0;
    if (attribute < COUNT_OF(ATTRIBUTES) && ATTRIBUTES[attribute] != 0)
        memcpy(&value, (const char *)&properties + ATTRIBUTES[attribute], sizeof value);
    return give_int(call, call->words[0], value);
}
