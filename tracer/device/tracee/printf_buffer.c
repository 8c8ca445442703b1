#include "tracer/device/tracee/printf_buffer.h"

#include "tracer/base/bounds.h"
#include "tracer/base/numbers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void printf_buffer_add(PrintfBuffer *buffer, const Tracee *tracee, int descriptor,
                       const char *bytes, size_t size) {
    size_t count = buffer->chunks.count;
    if (count == 0 || buffer->chunks.items[count - 1].descriptor != descriptor)
        LIST_ADD(buffer->chunks)->descriptor = descriptor;
    text_add(&buffer->chunks.items[buffer->chunks.count - 1].text, bytes, size);
    buffer->size += size;
    if (buffer->size >= LIMIT_PRINTF_BUFFER_BYTES)
        printf_buffer_flush(buffer, tracee);
}

static void clear(PrintfBuffer *buffer) {
    for (size_t i = 0; i < buffer->chunks.count; i++)
        text_free(&buffer->chunks.items[i].text);
    buffer->chunks.count = 0;
    buffer->size = 0;
}

void printf_buffer_flush(PrintfBuffer *buffer, const Tracee *tracee) {
    if (buffer->chunks.count == 0 || tracee_is_gone(tracee))
        return;
    tracee_progress(tracee, NULL, 0); // erases the progress line
    for (size_t i = 0; i < buffer->chunks.count; i++) {
        const PrintfChunk *chunk = &buffer->chunks.items[i];
        for (size_t done = 0; done < chunk->text.length; done += WIRE_WINDOW_BYTES) {
            WirePrint part = {(uint64_t)chunk->descriptor,
                              smaller(chunk->text.length - done, WIRE_WINDOW_BYTES)};
            memcpy(tracee->link.window, chunk->text.bytes + done, part.size);
            tracee_command(tracee, (WireCommand){COMMAND_PRINT, .print = part});
        }
    }
    clear(buffer);
}

static void write_all(int descriptor, const Text *text) {
    ssize_t written = 1;
    for (size_t done = 0; done < text->length && written > 0; done += (size_t)written)
        written = write(descriptor, text->bytes + done, text->length - done);
}

void printf_buffer_finish(PrintfBuffer *buffer, Reel *reel, int output, int errors) {
    if (buffer->chunks.count > 0 && reel->ending == ENDING_EXITED)
        reel_note(reel,
                  "The program ended without waiting for its kernels, so a GPU may never show "
                  "what they printed. Call cudaDeviceSynchronize() before it ends.");
    for (size_t i = 0; i < buffer->chunks.count; i++) {
        const PrintfChunk *chunk = &buffer->chunks.items[i];
        write_all(chunk->descriptor == STDERR_FILENO ? errors : output, &chunk->text);
    }
    clear(buffer);
}

void printf_buffer_free(PrintfBuffer *buffer) {
    clear(buffer);
    free(buffer->chunks.items);
}
