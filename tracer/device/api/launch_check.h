// CUDA's rules for a launch, and warpreel's limits on one.
#ifndef WARPREEL_DEVICE_API_LAUNCH_CHECK_H
#define WARPREEL_DEVICE_API_LAUNCH_CHECK_H

#include "tracer/device/api/kernels.h"
#include "tracer/device/order/streams.h"

HostMistake launch_mistake(cudaError_t error, const char *advice);
// `stream` is NULL if its handle was not valid. After success an engine may be given the launch.
cudaError_t launch_check_configuration(ApiCall *call, const LoadedKernel *kernel,
                                       const Launch *launch, const CudaStream *stream);
// Adds a finding for an argument that points to another device's memory without peer access. The
// launch still runs.
void launch_check_peers(ApiCall *call, const LoadedKernel *kernel, const uint8_t *parameters);

#endif
