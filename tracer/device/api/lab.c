// The calls of <warpreel_lab.h>.
#include "tracer/device/api/state.h"
#include "tracer/device/grading/test_case.h"

#include <string.h>

// Returns false if the call has nothing to do: the case has ended, or the program is not being
// graded, which ends the run.
static bool case_is_running(ApiCall *call) {
    const TestIo *test_io = call->device->test_io;
    if (!test_io)
        refuse(call, "%s works only under `warpreel grade`", call->name);
    return test_io && !test_io->is_done;
}

static bool read_name(ApiCall *call, WireString string, char name[WIRE_NAME_BYTES]) {
    memset(name, 0, WIRE_NAME_BYTES);
    return tracee_read(&call->device->tracee, string.start, name,
                       smaller(string.length, WIRE_NAME_BYTES - 1));
}

static cudaError_t refuse_name(ApiCall *call, const char *name) {
    return refuse(call, "%s is given \"%s\", which the lab's cases do not make", call->name, name);
}

cudaError_t serve_lab_begin(ApiCall *call, const WireNoArguments *args) {
    (void)args;
    if (!case_is_running(call))
        return cudaSuccess;
    Device *device = call->device;
    const TestArray *failed =
        test_case_upload(device->test_io, &device->memory, call->context->ordinal);
    return failed ? refuse(call, "there is no room on the device for the array %s", failed->name)
                  : cudaSuccess;
}

cudaError_t serve_lab_array(ApiCall *call, const WireLabQuery *args) {
    char name[WIRE_NAME_BYTES];
    if (!case_is_running(call))
        return cudaSuccess;
    if (!read_name(call, args->name, name))
        return cudaErrorInvalidValue;
    const TestArray *array = test_case_find_array(call->device->test_io, name);
    return array ? store_u64(call, args->result, array->address) : refuse_name(call, name);
}

// Leaves `found` as it is if the call has nothing to do.
static cudaError_t find_number(ApiCall *call, WireString string, bool is_answer,
                               TestNumber **found) {
    char name[WIRE_NAME_BYTES];
    if (!case_is_running(call))
        return cudaSuccess;
    if (!read_name(call, string, name))
        return cudaErrorInvalidValue;
    *found = test_case_find_number(call->device->test_io, name, is_answer);
    return *found ? cudaSuccess : refuse_name(call, name);
}

cudaError_t serve_lab_number(ApiCall *call, const WireLabQuery *args) {
    TestNumber *number = NULL;
    cudaError_t error = find_number(call, args->name, false, &number);
    if (!number)
        return error;
    if (number->is_real && !args->is_real)
        return refuse(call, "\"%s\" is not a whole number, so the driver must use lab_real",
                      number->name);
    uint64_t bits = (uint64_t)number->value;
    if (args->is_real && !number->is_real)
        memcpy(&bits, &(double){(double)number->value}, sizeof bits);
    return store_u64(call, args->result, bits);
}

cudaError_t serve_lab_answer(ApiCall *call, const WireLabAnswer *args) {
    TestNumber *answer = NULL;
    cudaError_t error = find_number(call, args->name, true, &answer);
    if (answer && answer->is_real != (args->is_real != 0))
        return refuse(call, "the lab's cases expect \"%s\" from %s", answer->name,
                      answer->is_real ? "lab_answer_real" : "lab_answer");
    if (answer) {
        answer->value = args->value;
        answer->is_given = true;
    }
    return error;
}

// The caller of a lab's function would now read its results in host memory.
static void check_results_have_arrived(ApiCall *call) {
    Device *device = call->device;
    for (size_t i = 0; i < device->test_io->array_count; i++) {
        const TestArray *array = &device->test_io->arrays[i];
        const Allocation *allocation =
            allocations_find(&device->memory.allocations, array->address);
        if (allocation && array->is_on_host)
            stream_races_check_host(&device->races,
                                    (HostAccess){allocation, 0, allocation->size,
                                                 .site = call->site, .lab_array = array->name});
    }
}

cudaError_t serve_lab_end(ApiCall *call, const WireNoArguments *args) {
    (void)args;
    if (!case_is_running(call))
        return cudaSuccess;
    Device *device = call->device;
    check_results_have_arrived(call);
    context_synchronize(device, call->context);
    test_case_collect(device->test_io, &device->readback);
    device->test_io->is_done = true;
    return cudaSuccess;
}
