// Serves the calls of <warpreel_lab.h>.
#include "tracer/device/state.h"

#include <string.h>

// An empty array still has an address, at which every access is out of bounds.
static bool place(Call *call, TrialArray *array) {
    Device *device = call->device;
    Trial *trial = device->options.trial;
    MemoryKind kind = array->is_on_host && array->size > 0 ? MEMORY_PINNED : MEMORY_DEVICE;
    Allocation *allocation = memory_allocate(call, kind, array->size, NULL);
    if (!allocation)
        return false;
    allocation->allocated_by = REEL_NONE;
    if (array->input)
        device->engine->write(device->engine, allocation, 0, array->input, array->size);
    else
        memset(allocation->bytes, TRIAL_UNWRITTEN_BYTE, array->size);
    array->address = allocation->address;
    if (array == trial->watched)
        trial->audit.watched = array->address + trial->watched_offset;
    return true;
}

static cudaError_t begin(Call *call, Trial *trial) {
    for (size_t i = 0; i < trial->array_count; i++)
        if (!trial->arrays[i].address && !place(call, &trial->arrays[i]))
            return refuse(call, "there is no room on the device for the array %s",
                          trial->arrays[i].name);
    return cudaSuccess;
}

static cudaError_t refuse_name(Call *call, const char *name) {
    return refuse(call, "%s is given \"%s\", which the lab's cases do not make", call->name, name);
}

static cudaError_t give_array(Call *call, const Trial *trial, const char *name) {
    for (size_t i = 0; i < trial->array_count; i++)
        if (strcmp(trial->arrays[i].name, name) == 0)
            return give_word(call, call->words[3], trial->arrays[i].address);
    return refuse_name(call, name);
}

static cudaError_t pass_number(Call *call, const Trial *trial, const char *name, bool is_answer) {
    for (size_t i = 0; i < trial->number_count; i++) {
        TrialNumber *number = &trial->numbers[i];
        if (number->is_answer != is_answer || strcmp(number->name, name) != 0)
            continue;
        if (!is_answer)
            return give_word(call, call->words[3], (uint64_t)number->value);
        number->value = (int64_t)call->words[3];
        number->is_given = true;
        return cudaSuccess;
    }
    return refuse_name(call, name);
}

void trial_collect(Device *device) {
    Trial *trial = device->options.trial;
    if (!trial || trial->is_done)
        return;
    veil_lift(device);
    for (size_t i = 0; i < trial->array_count; i++) {
        TrialArray *array = &trial->arrays[i];
        const Allocation *allocation = allocations_find(&device->allocations, array->address);
        array->was_freed = array->address && array->size > 0 && !allocation;
        if (allocation)
            device->engine->read(device->engine, allocation, 0, array->result, array->size);
        else
            memset(array->result, TRIAL_UNWRITTEN_BYTE, array->size);
    }
}

static cudaError_t end(Call *call, Trial *trial) {
    gpu_wait(call->device, call->gpu, call->gpu->idle_ns);
    trial_collect(call->device);
    trial->is_done = true;
    return cudaSuccess;
}

cudaError_t serve_lab(Call *call) {
    Trial *trial = call->device->options.trial;
    if (!trial)
        return refuse(call, "%s works only under `warpreel grade`", call->name);
    if (trial->is_done)
        return cudaSuccess;
    if (call->words[0] == LAB_BEGIN || call->words[0] == LAB_END)
        return call->words[0] == LAB_BEGIN ? begin(call, trial) : end(call, trial);
    char name[WIRE_NAME_BYTES] = "";
    if (!program_read(call->device, call->words[1], name, smaller(call->words[2], sizeof name - 1)))
        return cudaErrorInvalidValue;
    if (call->words[0] == LAB_ARRAY)
        return give_array(call, trial, name);
    return pass_number(call, trial, name, call->words[0] == LAB_ANSWER);
}

void trial_note_write(Call *call, uint64_t address, uint64_t size) {
    Trial *trial = call->device->options.trial;
    if (trial && trial->audit.watched && trial->audit.watched - address < size)
        trial->audit.writer = (Writer){
            WRITER_HOST_CALL, .location = call_sites_locate(&call->device->sites, call->site)};
}
