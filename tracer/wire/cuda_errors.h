// The names of CUDA's errors, and the text that programs expect for each. Both ends use them.
#ifndef WARPREEL_WIRE_CUDA_ERRORS_H
#define WARPREEL_WIRE_CUDA_ERRORS_H

#include "tracer/include/clang/warpreel_cuda_types.h"

typedef struct {
    cudaError_t code;
    const char *name, *text;
} CudaError;

#define CUDA_ERROR(code) code, #code

static const CudaError CUDA_ERRORS[] = {
    {CUDA_ERROR(cudaSuccess), "no error"},
    {CUDA_ERROR(cudaErrorInvalidValue), "invalid argument"},
    {CUDA_ERROR(cudaErrorMemoryAllocation), "out of memory"},
    {CUDA_ERROR(cudaErrorInitializationError), "initialization error"},
    {CUDA_ERROR(cudaErrorCudartUnloading), "driver shutting down"},
    {CUDA_ERROR(cudaErrorInvalidConfiguration), "invalid configuration argument"},
    {CUDA_ERROR(cudaErrorInvalidPitchValue), "invalid pitch argument"},
    {CUDA_ERROR(cudaErrorInvalidSymbol), "invalid device symbol"},
    {CUDA_ERROR(cudaErrorInvalidHostPointer), "invalid host pointer"},
    {CUDA_ERROR(cudaErrorInvalidDevicePointer), "invalid device pointer"},
    {CUDA_ERROR(cudaErrorInvalidTexture), "invalid texture reference"},
    {CUDA_ERROR(cudaErrorInvalidChannelDescriptor), "invalid channel descriptor"},
    {CUDA_ERROR(cudaErrorInvalidMemcpyDirection), "invalid copy direction for memcpy"},
    {CUDA_ERROR(cudaErrorInvalidFilterSetting),
     "linear filtering not supported for non-float type"},
    {CUDA_ERROR(cudaErrorInvalidNormSetting),
     "read as normalized float not supported for data type"},
    {CUDA_ERROR(cudaErrorStubLibrary), "CUDA driver is a stub library"},
    {CUDA_ERROR(cudaErrorInsufficientDriver),
     "CUDA driver version is insufficient for CUDA runtime version"},
    {CUDA_ERROR(cudaErrorDevicesUnavailable), "CUDA-capable device(s) is/are busy or unavailable"},
    {CUDA_ERROR(cudaErrorMissingConfiguration), "__global__ function call is not configured"},
    {CUDA_ERROR(cudaErrorInvalidDeviceFunction), "invalid device function"},
    {CUDA_ERROR(cudaErrorNoDevice), "no CUDA-capable device is detected"},
    {CUDA_ERROR(cudaErrorInvalidDevice), "invalid device ordinal"},
    {CUDA_ERROR(cudaErrorInvalidKernelImage), "device kernel image is invalid"},
    {CUDA_ERROR(cudaErrorNoKernelImageForDevice),
     "no kernel image is available for execution on the device"},
    {CUDA_ERROR(cudaErrorUnsupportedLimit), "limit is not supported on this architecture"},
    {CUDA_ERROR(cudaErrorPeerAccessUnsupported),
     "peer access is not supported between these two devices"},
    {CUDA_ERROR(cudaErrorInvalidPtx), "a PTX JIT compilation failed"},
    {CUDA_ERROR(cudaErrorUnsupportedPtxVersion),
     "the provided PTX was compiled with an unsupported toolchain."},
    {CUDA_ERROR(cudaErrorInvalidResourceHandle), "invalid resource handle"},
    {CUDA_ERROR(cudaErrorSymbolNotFound), "named symbol not found"},
    {CUDA_ERROR(cudaErrorNotReady), "device not ready"},
    {CUDA_ERROR(cudaErrorIllegalAddress), "an illegal memory access was encountered"},
    {CUDA_ERROR(cudaErrorLaunchOutOfResources), "too many resources requested for launch"},
    {CUDA_ERROR(cudaErrorLaunchTimeout), "the launch timed out and was terminated"},
    {CUDA_ERROR(cudaErrorPeerAccessAlreadyEnabled), "peer access is already enabled"},
    {CUDA_ERROR(cudaErrorPeerAccessNotEnabled), "peer access has not been enabled"},
    {CUDA_ERROR(cudaErrorSetOnActiveProcess), "cannot set while device is active in this process"},
    {CUDA_ERROR(cudaErrorAssert), "device-side assert triggered"},
    {CUDA_ERROR(cudaErrorHostMemoryAlreadyRegistered),
     "part or all of the requested memory range is already mapped"},
    {CUDA_ERROR(cudaErrorHostMemoryNotRegistered),
     "pointer does not correspond to a registered memory region"},
    {CUDA_ERROR(cudaErrorIllegalInstruction), "an illegal instruction was encountered"},
    {CUDA_ERROR(cudaErrorMisalignedAddress), "misaligned address"},
    {CUDA_ERROR(cudaErrorLaunchFailure), "unspecified launch failure"},
    {CUDA_ERROR(cudaErrorCooperativeLaunchTooLarge), "too many blocks in cooperative launch"},
    {CUDA_ERROR(cudaErrorNotPermitted), "operation not permitted"},
    {CUDA_ERROR(cudaErrorNotSupported), "operation not supported"},
    {CUDA_ERROR(cudaErrorUnknown), "unknown error"},
};

static inline CudaError cuda_error(cudaError_t code) {
    for (size_t i = 0; i < sizeof CUDA_ERRORS / sizeof CUDA_ERRORS[0]; i++)
        if (CUDA_ERRORS[i].code == code)
            return CUDA_ERRORS[i];
    return (CudaError){code, "unrecognized error code", "unrecognized error code"};
}

#endif
