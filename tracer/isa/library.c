// The table of library functions, with assert and the heap.
#include "tracer/isa/library_functions.h"

#include <string.h>

bool library_string(const LibraryCaller *caller, uint64_t address, size_t limit, Text *text) {
    for (size_t i = 0; i < limit; i++) {
        char byte = 0;
        if (!caller->read(caller->context, address + i, &byte, 1))
            return false;
        if (byte == 0)
            break;
        text_add(text, &byte, 1);
    }
    return true;
}

// The arguments are the condition, the file, the line and the function.
static bool describe_assertion(const LibraryCall *call, Text *message) {
    const LibraryCaller *caller = call->caller;
    Dim3 block = caller->block, thread = caller->thread;
    if (!library_string(caller, call->arguments[1], SIZE_MAX, message))
        return false;
    text_print(message, ":%u: ", (uint32_t)call->arguments[2]);
    if (!library_string(caller, call->arguments[3], SIZE_MAX, message))
        return false;
    text_print(message, ": block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `", block.x, block.y,
               block.z, thread.x, thread.y, thread.z);
    if (!library_string(caller, call->arguments[0], SIZE_MAX, message))
        return false;
    text_print(message, "` failed.\n");
    return true;
}

static LibraryOutcome fail_assertion(LibraryCall *call) {
    Text message = {0};
    bool described = describe_assertion(call, &message);
    if (described)
        call->caller->output(call->caller->context, 2, message.bytes, message.length);
    text_free(&message);
    return described ? LIBRARY_ASSERT_FAILED : LIBRARY_FAULTED;
}

static LibraryOutcome allocate(LibraryCall *call) {
    call->result = call->caller->allocate(call->caller->context, call->arguments[0]);
    return LIBRARY_DONE;
}

static LibraryOutcome release(LibraryCall *call) {
    uint64_t address = call->arguments[0];
    bool released = address == 0 || call->caller->release(call->caller->context, address);
    return released ? LIBRARY_DONE : LIBRARY_FAULTED;
}

static const LibraryFunction SYSTEM[] = {
    {"vprintf", .evaluate = library_printf},
    {"__assertfail", .evaluate = fail_assertion},
    {"malloc", .evaluate = allocate},
    {"free", .evaluate = release},
    {0},
};

const LibraryFunction *library_find(const char *name) {
    const LibraryFunction *function = text_starts_with(name, "__nv_") ? LIBRARY_MATHS : SYSTEM;
    while (function->name && strcmp(function->name, name) != 0)
        function++;
    return function->name ? function : NULL;
}

LibraryOutcome library_call(const LibraryFunction *function, const LibraryCaller *caller,
                            const uint64_t *arguments, uint64_t *result) {
    LibraryCall call = {function, caller, arguments, 0};
    LibraryOutcome outcome = function->evaluate(&call);
    *result = call.result;
    return outcome;
}
