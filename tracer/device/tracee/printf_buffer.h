// What kernels print. As on a GPU it is buffered until the host waits for the device. It then goes
// through the program's own stdio, so that it appears in the right place among the host's lines.
#ifndef WARPREEL_DEVICE_TRACEE_PRINTF_BUFFER_H
#define WARPREEL_DEVICE_TRACEE_PRINTF_BUFFER_H

#include "tracer/base/text.h"
#include "tracer/device/tracee/tracee.h"

typedef struct {
    int descriptor;
    Text text;
} PrintfChunk;

// Zero is the empty buffer.
typedef struct {
    LIST(PrintfChunk) chunks;
    size_t size; // of all their text
} PrintfBuffer;

// Flushes the buffer once it is full, where a GPU would overwrite the oldest lines.
void printf_buffer_add(PrintfBuffer *buffer, const Tracee *tracee, int descriptor,
                       const char *bytes, size_t size);
void printf_buffer_flush(PrintfBuffer *buffer, const Tracee *tracee);
// After the program has exited: writes what is left to these descriptors, with a note in the reel.
void printf_buffer_finish(PrintfBuffer *buffer, Reel *reel, int output, int errors);
void printf_buffer_free(PrintfBuffer *buffer);

#endif
