// The GPU engine: runs kernels on an NVIDIA GPU, through its driver alone. docs/gpu.md says how.
#ifndef WARPREEL_GPU_GPU_H
#define WARPREEL_GPU_GPU_H

#include "tracer/engine/engine.h"

// Must have succeeded before an engine is made.
bool gpu_engine_prepare(Error *error);
Engine *gpu_engine_new(EngineHost host);
// Runs and times kernels, and neither counts nor records.
Engine *gpu_engine_new_untraced(EngineHost host);

#endif
