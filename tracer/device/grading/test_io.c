// Serves the calls of <warpreel_lab.h>.
#include "tracer/device/state.h"

#include <string.h>

// An empty array still has an address, at which every access is out of bounds.
static bool place(Call *call, TestArray *array) {
    Device *device = call->device;
    TestIo *test_io = device->options.test_io;
    MemoryKind kind = array->is_on_host && array->size > 0 ? MEMORY_PINNED : MEMORY_DEVICE;
    Allocation *allocation = memory_allocate(call, kind, array->size, NULL);
    if (!allocation)
        return false;
    allocation->allocated_by = REEL_NONE;
    if (array->input)
        device->engine->write(device->engine, allocation, 0, array->input, array->size);
    else
        memset(allocation->bytes, TEST_UNWRITTEN_BYTE, array->size);
    array->address = allocation->address;
    if (array == test_io->watched)
        test_io->audit.watched = array->address + test_io->watched_offset;
    return true;
}

static cudaError_t begin(Call *call, TestIo *test_io) {
    for (size_t i = 0; i < test_io->array_count; i++)
        if (!test_io->arrays[i].address && !place(call, &test_io->arrays[i]))
            return refuse(call, "there is no room on the device for the array %s",
                          test_io->arrays[i].name);
    return cudaSuccess;
}

static cudaError_t refuse_name(Call *call, const char *name) {
    return refuse(call, "%s is given \"%s\", which the lab's cases do not make", call->name, name);
}

static cudaError_t give_array(Call *call, const TestIo *test_io, const char *name) {
    for (size_t i = 0; i < test_io->array_count; i++)
        if (strcmp(test_io->arrays[i].name, name) == 0)
            return give_word(call, call->words[3], test_io->arrays[i].address);
    return refuse_name(call, name);
}

static cudaError_t pass_number(Call *call, const TestIo *test_io, const char *name,
                               bool is_answer) {
    for (size_t i = 0; i < test_io->number_count; i++) {
        TestNumber *number = &test_io->numbers[i];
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
    TestIo *test_io = device->options.test_io;
    if (!test_io || test_io->is_done)
        return;
    veil_lift(device);
    for (size_t i = 0; i < test_io->array_count; i++) {
        TestArray *array = &test_io->arrays[i];
        const Allocation *allocation = allocations_find(&device->allocations, array->address);
        array->was_freed = array->address && array->size > 0 && !allocation;
        if (allocation)
            device->engine->read(device->engine, allocation, 0, array->result, array->size);
        else
            memset(array->result, TEST_UNWRITTEN_BYTE, array->size);
    }
}

static cudaError_t end(Call *call, TestIo *test_io) {
    gpu_wait(call->device, call->gpu, call->gpu->idle_ns);
    trial_collect(call->device);
    test_io->is_done = true;
    return cudaSuccess;
}

cudaError_t serve_lab(Call *call) {
    TestIo *test_io = call->device->options.test_io;
    if (!test_io)
        return refuse(call, "%s works only under `warpreel grade`", call->name);
    if (test_io->is_done)
        return cudaSuccess;
    if (call->words[0] == LAB_BEGIN || call->words[0] == LAB_END)
        return call->words[0] == LAB_BEGIN ? begin(call, test_io) : end(call, test_io);
    char name[WIRE_NAME_BYTES] = "";
    if (!program_read(call->device, call->words[1], name, smaller(call->words[2], sizeof name - 1)))
        return cudaErrorInvalidValue;
    if (call->words[0] == LAB_ARRAY)
        return give_array(call, test_io, name);
    return pass_number(call, test_io, name, call->words[0] == LAB_ANSWER);
}

void trial_note_write(Call *call, uint64_t address, uint64_t size) {
    TestIo *test_io = call->device->options.test_io;
    if (test_io && test_io->audit.watched && test_io->audit.watched - address < size)
        test_io->audit.writer = (Writer){
            WRITER_HOST_CALL, .location = call_sites_locate(&call->device->sites, call->site)};
}
