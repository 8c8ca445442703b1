// Gives cudaDeviceProp back the fields that CUDA 13 removed, where the runtime library fills them
// in. The name below is the last field of the toolkit's structure, and stands for itself and the
// older ones while the toolkit's header is read. Older toolkits have no such field.
#define hostNumaMultinodeIpcSupported                                                              \
    hostNumaMultinodeIpcSupported, clockRate, deviceOverlap, kernelExecTimeoutEnabled,             \
        computeMode, maxTexture1DLinear, memoryClockRate, singleToDoublePrecisionPerfRatio,        \
        cooperativeMultiDeviceLaunch
