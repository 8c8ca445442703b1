// Telling the user about host code: findings, notes on calls that fail, and refusals.
#include "tracer/base/file.h"
#include "tracer/base/utf8.h"
#include "tracer/device/api/state.h"
#include "tracer/wire/cuda_errors.h"

#include <stdlib.h>

enum { MOST_FAILURE_NOTES = 20, LONGEST_REFUSAL = 200 };

static char *format_list(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0)));

// Names in messages come from the program, and may be any bytes.
static char *format_list(const char *format, va_list arguments) {
    Text text = {0};
    text_vprint(&text, format, arguments);
    char *repaired = utf8_repair(text_string(&text), text.length);
    text_free(&text);
    return repaired;
}

char *describe_site(Device *device, uint32_t site) {
    ReelLocation location = call_sites_locate(&device->sites, site);
    if (location.source == REEL_NONE)
        return NULL;
    const char *path = device->reel->sources.items[location.source].path;
    return text_format("%s:%u", file_base_name(path), location.line);
}

// Takes over the text, and gives it with the call's line in front.
static char *at_line(ApiCall *call, char *text) {
    char *line = describe_site(call->device, call->site);
    char *whole = line ? text_format("%s: %s", line, text) : alloc_string(text);
    free(line);
    free(text);
    return whole;
}

const char *describe_memory(const Allocation *allocation) {
    static const char *const NAMES[] = {[MEMORY_DEVICE] = "device memory",
                                        [MEMORY_CONSTANT] = "constant memory",
                                        [MEMORY_MANAGED] = "managed memory",
                                        [MEMORY_PINNED] = "pinned host memory"};
    return NAMES[allocation->kind];
}

void add_host_place(Device *device, ReelFinding *finding, uint32_t site, char *label) {
    ReelLocation location = call_sites_locate(&device->sites, site);
    if (location.source == REEL_NONE && finding->places.count > 0)
        free(label);
    else
        *LIST_ADD(finding->places) =
            (ReelPlace){.location = location, .label = label, .site = REEL_NONE};
}

// Takes over the label and the message.
static void record(Device *device, uint32_t site, HostMistake mistake, char *label, char *message) {
    ReelFinding finding = {.kind = mistake.kind,
                           .severity = FINDING_KINDS[mistake.kind].severity,
                           .message = message,
                           .advice = alloc_string(mistake.advice),
                           .launch = REEL_NONE};
    add_host_place(device, &finding, site, label);
    const Allocation *allocation = mistake.allocation;
    if (allocation && allocation->freed)
        add_host_place(device, &finding, allocation->freed_by, alloc_string("freed here"));
    else if (allocation)
        add_host_place(device, &finding, allocation->allocated_by,
                       text_format("%" PRIu64 " bytes of %s are allocated here", allocation->size,
                                   describe_memory(allocation)));
    reel_add_finding(device->reel, finding);
}

cudaError_t report_mistake(ApiCall *call, HostMistake mistake, const char *format, ...) {
    call->is_explained = true;
    if (tracee_is_gone(call->device))
        return mistake.error;
    va_list arguments;
    va_start(arguments, format);
    char *message = format_list(format, arguments);
    va_end(arguments);
    char *label = mistake.error == cudaSuccess ? text_format("%s reports no error", call->subject)
                                               : text_format("%s fails with %s", call->subject,
                                                             cuda_error(mistake.error).name);
    record(call->device, call->site, mistake, label, message);
    return mistake.error;
}

cudaError_t note_failure(ApiCall *call, cudaError_t error, const char *format, ...) {
    Device *device = call->device;
    call->is_explained = true;
    if (device->failure_notes >= MOST_FAILURE_NOTES || tracee_is_gone(device))
        return error;
    va_list arguments;
    va_start(arguments, format);
    char *reason = format_list(format, arguments);
    va_end(arguments);
    char *note = at_line(
        call, text_format("%s failed with %s: %s.", call->name, cuda_error(error).name, reason));
    size_t before = device->reel->notes.count;
    reel_note(device->reel, "%s", note);
    device->failure_notes += device->reel->notes.count > before;
    free(note);
    free(reason);
    return error;
}

void stop_run(Device *device, Ending ending, char *message) {
    if (device->has_stopped) {
        free(message);
        return;
    }
    device->has_stopped = true;
    device->reel->ending = ending;
    free(device->reel->ending_message);
    device->reel->ending_message = message;
}

cudaError_t refuse(ApiCall *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = format_list(format, arguments);
    va_end(arguments);
    stop_run(call->device, ENDING_REFUSED, at_line(call, message));
    return cudaErrorNotSupported;
}

cudaError_t serve_unsupported(ApiCall *call, const WireUnsupported *args) {
    char what[LONGEST_REFUSAL + 1] = "";
    tracee_read(call->device, args->feature.start, what,
                smaller(args->feature.length, LONGEST_REFUSAL));
    return refuse(call, "%s is given %s, which warpreel does not support", call->name, what);
}

// Gives the message, and fills in the kind and advice.
static char *explain_fault(uint64_t address, HostMistake *mistake) {
    const Allocation *allocation = mistake->allocation;
    if (address < DEVICE_RANGE_END) {
        mistake->advice = "Only kernels can follow a pointer from cudaMalloc. Copy the data to a "
                          "host array with cudaMemcpy, or allocate it with cudaMallocManaged. "
                          "Release device memory with cudaFree, not with free or delete.";
        return alloc_string("Host code uses a pointer to device memory as if it were its own.");
    }
    if (allocation->freed) {
        mistake->advice = "Use the results before freeing the memory, or resetting the device.";
        return text_format("Host code uses %s after it was freed.", describe_memory(allocation));
    }
    if (address < allocation->address) {
        mistake->advice = "Check for a negative index. Release this memory with cudaFree or "
                          "cudaFreeHost, not with free or delete, which look just before it.";
        return text_format("Host code reaches %" PRIu64 " bytes before the start of %s.",
                           allocation->address - address, describe_memory(allocation));
    }
    mistake->kind = FINDING_OUT_OF_BOUNDS;
    mistake->advice = "Sizes are in bytes: allocate count * sizeof(element).";
    return text_format("Host code reaches byte %" PRIu64 " of %s that has only %" PRIu64 " bytes.",
                       address - allocation->address, describe_memory(allocation),
                       allocation->size);
}

bool device_explain_fault(Device *device, uint64_t address, const WireBacktrace *backtrace) {
    HostMistake mistake = {.kind = FINDING_INVALID_POINTER,
                           .allocation = memory_nearest(device, address)};
    if (!mistake.allocation)
        return false;
    char *message = explain_fault(address, &mistake);
    record(device, call_sites_add(&device->sites, backtrace), mistake,
           alloc_string("the program crashes here"), message);
    return true;
}
