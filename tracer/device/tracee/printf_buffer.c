// What kernels print. As on a GPU it is held back until the host waits for the device, and then
// goes through the program's own stdio, so that it falls in its place among the host's lines.
#include "tracer/device/api/state.h"

#include <string.h>
#include <unistd.h>

void printed_add(void *context, int descriptor, const char *bytes, size_t size) {
    Device *device = context;
    if (veil_hides(device, size))
        return;
    size_t count = device->printed.count;
    if (count == 0 || device->printed.items[count - 1].descriptor != descriptor)
        LIST_ADD(device->printed)->descriptor = descriptor;
    text_add(&device->printed.items[device->printed.count - 1].text, bytes, size);
    device->printed_bytes += size;
    // A GPU would overwrite the oldest lines.
    if (device->printed_bytes >= WIRE_WINDOW_BYTES)
        printed_hand_over(device);
}

static void discard(Device *device) {
    for (size_t i = 0; i < device->printed.count; i++)
        text_free(&device->printed.items[i].text);
    device->printed.count = 0;
    device->printed_bytes = 0;
}

void printed_hand_over(Device *device) {
    if (device->printed.count == 0 || tracee_is_gone(device))
        return;
    device->options.progress(device->options.context, NULL, 0);
    for (size_t i = 0; i < device->printed.count; i++) {
        const Printed *printed = &device->printed.items[i];
        for (size_t done = 0; done < printed->text.length; done += WIRE_WINDOW_BYTES) {
            uint64_t part = smaller(printed->text.length - done, WIRE_WINDOW_BYTES);
            memcpy(device->options.window, printed->text.bytes + done, part);
            tracee_command(device, (WireCommand){COMMAND_PRINT,
                                                 .print = {(uint64_t)printed->descriptor, part}});
        }
    }
    discard(device);
}

static void write_all(int descriptor, const Text *text) {
    ssize_t written = 1;
    for (size_t done = 0; done < text->length && written > 0; done += (size_t)written)
        written = write(descriptor, text->bytes + done, text->length - done);
}

void printed_finish(Device *device, int output, int errors) {
    if (device->printed.count > 0 && device->reel->ending == ENDING_EXITED)
        reel_note(device->reel,
                  "The program ended without waiting for its kernels, so a GPU may never show "
                  "what they printed. Call cudaDeviceSynchronize() before it ends.");
    for (size_t i = 0; i < device->printed.count; i++) {
        const Printed *printed = &device->printed.items[i];
        write_all(printed->descriptor == STDERR_FILENO ? errors : output, &printed->text);
    }
    discard(device);
}
