// Reading and writing the traced program's memory, by orders through the window.
//
// The program can change the window at any time, so bytes are copied out before they are looked at.
#include "tracer/device/api/state.h"

#include <string.h>

bool tracee_is_gone(const Device *device) {
    return device->options.has_gone(device->options.context);
}

bool tracee_command(Device *device, WireCommand command) {
    // It may have run into a page that we closed.
    return device->options.command(device->options.context, command) ||
           (in_flight_land(device, UINT64_MAX) &&
            device->options.command(device->options.context, command));
}

bool tracee_read(Device *device, uint64_t address, void *bytes, uint64_t size) {
    for (uint64_t done = 0; done < size; done += WIRE_WINDOW_BYTES) {
        uint64_t part = smaller(size - done, WIRE_WINDOW_BYTES);
        if (!tracee_command(
                device, (WireCommand){COMMAND_READ, .rows = {address + done, part, .count = 1}}))
            return false;
        memcpy((uint8_t *)bytes + done, device->options.window, part);
    }
    return true;
}

bool tracee_write(Device *device, uint64_t address, const void *bytes, uint64_t size) {
    for (uint64_t done = 0; done < size; done += WIRE_WINDOW_BYTES) {
        uint64_t part = smaller(size - done, WIRE_WINDOW_BYTES);
        memcpy(device->options.window, (const uint8_t *)bytes + done, part);
        if (!tracee_command(
                device, (WireCommand){COMMAND_WRITE, .rows = {address + done, part, .count = 1}}))
            return false;
    }
    return true;
}

static cudaError_t store(ApiCall *call, uint64_t address, const void *bytes, size_t size,
                         const char *advice) {
    if (address && tracee_write(call->device, address, bytes, size))
        return cudaSuccess;
    return report_mistake(
        call, (HostMistake){FINDING_INVALID_POINTER, cudaErrorInvalidValue, advice, NULL},
        "%s cannot store its result at 0x%" PRIx64 ", which is %s.", call->name, address,
        memory_is_cuda_address(address) ? "not host memory that is in use"
                                        : "not the address of a variable");
}

cudaError_t store_result(ApiCall *call, uint64_t address, const void *bytes, size_t size) {
    return store(call, address, bytes, size, "Pass the address of a variable that is on the host.");
}

cudaError_t store_allocation_result(ApiCall *call, uint64_t address, uint64_t value) {
    return store(call, address, &value, sizeof value,
                 "Pass the address of a pointer variable that is on the host, as in "
                 "cudaMalloc(&pointer, bytes). To fill in a structure that is on the "
                 "device, allocate into a host variable, then copy the pointer across.");
}

cudaError_t store_u64(ApiCall *call, uint64_t address, uint64_t value) {
    return store_result(call, address, &value, sizeof value);
}

cudaError_t store_int(ApiCall *call, uint64_t address, int64_t value) {
    int32_t narrow = (int32_t)value;
    return store_result(call, address, &narrow, sizeof narrow);
}
