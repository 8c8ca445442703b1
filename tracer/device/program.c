// Reading and writing the traced program's memory, by orders through the window.
//
// The program can change the window at any time, so bytes are copied out before they are looked at.
#include "tracer/device/state.h"

#include <string.h>

bool program_has_gone(const Device *device) {
    return device->options.has_gone(device->options.context);
}

bool program_order(Device *device, WireOrder order) {
    // It may have run into a page that we closed.
    return device->options.order(device->options.context, order) ||
           (in_flight_land(device, UINT64_MAX) &&
            device->options.order(device->options.context, order));
}

bool program_read(Device *device, uint64_t address, void *bytes, uint64_t size) {
    for (uint64_t done = 0; done < size; done += WIRE_WINDOW_BYTES) {
        uint64_t part = smaller(size - done, WIRE_WINDOW_BYTES);
        if (!program_order(device, (WireOrder){ORDER_READ, address + done, part, .rows = 1}))
            return false;
        memcpy((uint8_t *)bytes + done, device->options.window, part);
    }
    return true;
}

bool program_write(Device *device, uint64_t address, const void *bytes, uint64_t size) {
    for (uint64_t done = 0; done < size; done += WIRE_WINDOW_BYTES) {
        uint64_t part = smaller(size - done, WIRE_WINDOW_BYTES);
        memcpy(device->options.window, (const uint8_t *)bytes + done, part);
        if (!program_order(device, (WireOrder){ORDER_WRITE, address + done, part, .rows = 1}))
            return false;
    }
    return true;
}

cudaError_t give_bytes(Call *call, uint64_t address, const void *bytes, size_t size) {
    if (address && program_write(call->device, address, bytes, size))
        return cudaSuccess;
    bool is_allocation =
        call->request->kind == REQUEST_ALLOCATE || call->request->kind == REQUEST_ALLOCATE_PITCHED;
    const char *advice =
        is_allocation ? "Pass the address of a pointer variable that is on the host, as in "
                        "cudaMalloc(&pointer, bytes). To fill in a structure that is on the "
                        "device, allocate into a host variable, then copy the pointer across."
                      : "Pass the address of a variable that is on the host.";
    return mistake(call, (Mistake){FINDING_INVALID_POINTER, cudaErrorInvalidValue, advice, NULL},
                   "%s cannot store its result at 0x%" PRIx64 ", which is %s.", call->name, address,
                   memory_is_ours(address) ? "not host memory that is in use"
                                           : "not the address of a variable");
}

cudaError_t give_word(Call *call, uint64_t address, uint64_t value) {
    return give_bytes(call, address, &value, sizeof value);
}

cudaError_t give_int(Call *call, uint64_t address, int64_t value) {
    int32_t narrow = (int32_t)value;
    return give_bytes(call, address, &narrow, sizeof narrow);
}
