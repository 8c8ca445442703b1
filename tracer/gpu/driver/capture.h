// Catches what kernels print. The driver writes it to this process's standard output and error,
// and it belongs to the program's.
#ifndef WARPREEL_GPU_DRIVER_CAPTURE_H
#define WARPREEL_GPU_DRIVER_CAPTURE_H

#include "tracer/engine/engine.h"

#include <stdio.h>

// Zero is a capture that has not begun, for which the other functions do nothing.
typedef struct {
    FILE *files[2];
    int own[2]; // copies of our descriptors
    bool has_begun;
} Capture;

bool capture_begin(Capture *capture, Error *error);
// While paused, this process has its descriptors back.
void capture_pause(const Capture *capture, bool is_paused);
// Hands what was caught to the host, or with NULL drops it.
void capture_end(Capture *capture, const EngineHost *host);

#endif
