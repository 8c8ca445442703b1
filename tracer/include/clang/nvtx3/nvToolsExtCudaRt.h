// NVTX's names for devices, streams and events, which have no effect.
#ifndef WARPREEL_NVTX_RUNTIME_H
#define WARPREEL_NVTX_RUNTIME_H

#include "../cuda_runtime_api.h"
#include "nvToolsExt.h"

WARPREEL_NVTX_ACTION(nvtxNameCudaDeviceA, (int device, const char *name), )
WARPREEL_NVTX_ACTION(nvtxNameCudaStreamA, (cudaStream_t stream, const char *name), )
WARPREEL_NVTX_ACTION(nvtxNameCudaEventA, (cudaEvent_t event, const char *name), )

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
