// Serves the calls of <warpreel_lab.h>.
#include "tracer/device/api/state.h"

#include <string.h>

// An empty array still has an address, at which every access is out of bounds.
static bool place(ApiCall *call, TestArray *array) {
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

// Returns NULL if the call has nothing to do: the case has ended, or the program is not being
// graded, which stops the run.
static TestIo *running_test(ApiCall *call) {
    TestIo *test_io = call->device->options.test_io;
    if (!test_io)
        refuse(call, "%s works only under `warpreel grade`", call->name);
    return test_io && !test_io->is_done ? test_io : NULL;
}

cudaError_t serve_lab_begin(ApiCall *call, const WireNoArguments *args) {
    (void)args;
    TestIo *test_io = running_test(call);
    for (size_t i = 0; test_io && i < test_io->array_count; i++)
        if (!test_io->arrays[i].address && !place(call, &test_io->arrays[i]))
            return refuse(call, "there is no room on the device for the array %s",
                          test_io->arrays[i].name);
    return cudaSuccess;
}

static bool read_name(ApiCall *call, WireString string, char name[WIRE_NAME_BYTES]) {
    memset(name, 0, WIRE_NAME_BYTES);
    return tracee_read(call->device, string.start, name,
                       smaller(string.length, WIRE_NAME_BYTES - 1));
}

static cudaError_t refuse_name(ApiCall *call, const char *name) {
    return refuse(call, "%s is given \"%s\", which the lab's cases do not make", call->name, name);
}

cudaError_t serve_lab_array(ApiCall *call, const WireLabQuery *args) {
    const TestIo *test_io = running_test(call);
    char name[WIRE_NAME_BYTES];
    if (!test_io)
        return cudaSuccess;
    if (!read_name(call, args->name, name))
        return cudaErrorInvalidValue;
    for (size_t i = 0; i < test_io->array_count; i++)
        if (strcmp(test_io->arrays[i].name, name) == 0)
            return store_u64(call, args->result, test_io->arrays[i].address);
    return refuse_name(call, name);
}

// Leaves `found` NULL if the call has nothing to do.
static cudaError_t find_number(ApiCall *call, WireString string, bool is_answer,
                               TestNumber **found) {
    const TestIo *test_io = running_test(call);
    char name[WIRE_NAME_BYTES];
    if (!test_io)
        return cudaSuccess;
    if (!read_name(call, string, name))
        return cudaErrorInvalidValue;
    for (size_t i = 0; i < test_io->number_count && !*found; i++)
        if (test_io->numbers[i].is_answer == is_answer &&
            strcmp(test_io->numbers[i].name, name) == 0)
            *found = &test_io->numbers[i];
    return *found ? cudaSuccess : refuse_name(call, name);
}

cudaError_t serve_lab_number(ApiCall *call, const WireLabQuery *args) {
    TestNumber *number = NULL;
    cudaError_t error = find_number(call, args->name, false, &number);
    return number ? store_u64(call, args->result, (uint64_t)number->value) : error;
}

cudaError_t serve_lab_answer(ApiCall *call, const WireLabAnswer *args) {
    TestNumber *answer = NULL;
    cudaError_t error = find_number(call, args->name, true, &answer);
    if (answer) {
        answer->value = args->value;
        answer->is_given = true;
    }
    return error;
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

cudaError_t serve_lab_end(ApiCall *call, const WireNoArguments *args) {
    (void)args;
    TestIo *test_io = running_test(call);
    if (!test_io)
        return cudaSuccess;
    context_wait(call->device, call->context, call->context->idle_ns);
    trial_collect(call->device);
    test_io->is_done = true;
    return cudaSuccess;
}

void trial_note_write(ApiCall *call, uint64_t address, uint64_t size) {
    TestIo *test_io = call->device->options.test_io;
    if (test_io && test_io->audit.watched && test_io->audit.watched - address < size)
        test_io->audit.writer = (Writer){
            WRITER_HOST_CALL, .location = call_sites_locate(&call->device->sites, call->site)};
}
