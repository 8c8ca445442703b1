// Findings about addresses that lead nowhere. Each stops the launch, as on a GPU.
#include "tracer/cpu/finding_parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A 32-bit index into an array of 16-byte elements reaches this far from its pointer.
#define INDEX_REACH GIB(64)
#define NULL_REACH MIB(1)

typedef struct {
    const LaunchState *run;
    ThreadSite site;
    Phrase thread;
    const char *verb;
    uint64_t address;
} Stray;

static const char GUARD_ADVICE[] =
    "Check every index against the length, as in `if (index < count)`: the last block usually has "
    "threads to spare. Check too that sizes are in bytes: count * sizeof(element).";

static Phrase extent_words(const ReelArray *array, uint64_t end) {
    Phrase words;
    uint64_t count = (end - array->origin) / array->element_size;
    if (array->columns && count % array->columns == 0)
        snprintf(words.text, sizeof words.text, "%" PRIu64 " rows of %u", count / array->columns,
                 array->columns);
    else
        snprintf(words.text, sizeof words.text, "%" PRIu64 " element%s", count,
                 count == 1 ? "" : "s");
    return words;
}

static void explain_index(const Stray *stray, PendingFinding *pending, Space space,
                          const char *advice) {
    const LaunchState *run = stray->run;
    Phrase cell = cell_words(run, space, stray->address, stray->site.pc);
    const ReelArray *array = array_for(run, space, stray->address, stray->site.pc);
    uint64_t end = array->address + array->size;
    char *message = NULL;
    if (stray->address < array->origin) {
        message = text_format("%s %s %s, before the start of %s.", stray->thread.text, stray->verb,
                              cell.text, array->name);
        advice = "An index went below 0. Guard it, as in `if (index >= distance)`, and mind that "
                 "threadIdx.x is unsigned, so `threadIdx.x - distance >= 0` is always true.";
    } else if (stray->address < end) {
        message = text_format("%s %s %u bytes from %s on, but %s has only %s.", stray->thread.text,
                              stray->verb, instruction_width(&run->code[stray->site.pc]), cell.text,
                              array->name, extent_words(array, end).text);
    } else {
        message = text_format("%s %s %s, but %s has %s.", stray->thread.text, stray->verb,
                              cell.text, array->name, extent_words(array, end).text);
    }
    finding_explain(pending, message, advice);
    finding_add_access(run, pending, stray->site, space, stray->address);
}

static void explain_vaguely(const Stray *stray, PendingFinding *pending, const char *where,
                            const char *advice) {
    finding_explain(pending, text_format("%s %s %s.", stray->thread.text, stray->verb, where),
                    advice);
    finding_add_thread(stray->run, pending, stray->site, text_format("%s here", stray->verb));
}

// An index of 2^32 - 1 leads far away, but the array is just where -1 would have led.
static bool explain_wrapped(const Stray *stray, PendingFinding *pending) {
    const LaunchState *run = stray->run;
    uint64_t width = instruction_width(&run->code[stray->site.pc]);
    uint64_t meant = stray->address - (width << 32);
    const ReelArray *array = array_for(run, SPACE_GLOBAL, meant, stray->site.pc);
    if (!array || meant >= array->origin)
        return false;
    char *cell = text_format("%s[%" PRIu64 "]", array->name,
                             (stray->address - array->origin) / array->element_size);
    explain_vaguely(stray, pending, cell,
                    "An unsigned index went below 0 and came out huge. Guard it, as in `if (index "
                    ">= distance)`: threadIdx.x is unsigned, so `threadIdx.x - distance >= 0` is "
                    "always true.");
    free(cell);
    return true;
}

static void explain_wild(const Stray *stray, PendingFinding *pending) {
    explain_vaguely(stray, pending, "far outside every array",
                    "The index is huge. An unsigned subtraction that goes below 0 does that, as "
                    "does an index that was itself read from the wrong place.");
}

static void explain_shared(const Stray *stray, PendingFinding *pending) {
    const LaunchState *run = stray->run;
    if (!array_for(run, SPACE_SHARED, stray->address, stray->site.pc)) {
        explain_wild(stray, pending);
        return;
    }
    bool is_dynamic =
        run->program->shared.items[(stray->address >> SHARED_SLOT_SHIFT) - 1].is_dynamic;
    explain_index(stray, pending, SPACE_SHARED,
                  is_dynamic ? "An `extern __shared__` array takes its size from the launch, in "
                               "bytes: kernel<<<blocks, threads, count * sizeof(element)>>>."
                             : "Index shared memory by the thread's place in its block, not in the "
                               "grid, and size it for the largest block that is launched.");
    if (is_dynamic)
        finding_add_host(run, pending, run->launch->call,
                         text_format("the launch gives it %" PRIu64 " bytes",
                                     run->launch->dynamic_shared_bytes));
}

static void explain_allocation(const Stray *stray, PendingFinding *pending,
                               const Allocation *allocation) {
    const LaunchState *run = stray->run;
    Space space = allocation->kind == MEMORY_CONSTANT ? SPACE_CONSTANT : SPACE_GLOBAL;
    if (allocation->size == 0 || !array_for(run, space, stray->address, stray->site.pc))
        explain_vaguely(stray, pending, "outside its allocation", GUARD_ADVICE);
    else
        explain_index(stray, pending, space, GUARD_ADVICE);
    finding_add_host(run, pending, allocation->allocated_by,
                     text_format("%" PRIu64 " bytes are allocated here", allocation->size));
}

// "the argument indices", if one of the kernel's is a bad pointer just below the address.
static Phrase pointer_words(const Stray *stray) {
    const LaunchState *run = stray->run;
    const PtxFunction *kernel = run->launch->kernel;
    Phrase words = {"a pointer"};
    uint64_t nearest = stray->address < NULL_REACH ? NULL_REACH : GIB(4);
    for (uint32_t i = 0; i < kernel->parameters.count; i++) {
        const PtxVariable *parameter = &kernel->parameters.items[i];
        for (uint32_t offset = 0; offset + 8 <= parameter->size; offset += 8) {
            uint64_t pointer = 0;
            memcpy(&pointer, run->launch->parameters + parameter->address + offset, sizeof pointer);
            const Declaration *declared =
                declarations_parameter(run->cpu->host.declarations, kernel->name, i, offset);
            if (!declared || stray->address - pointer >= nearest ||
                allocations_find(run->cpu->host.allocations, pointer))
                continue;
            nearest = stray->address - pointer;
            snprintf(words.text, sizeof words.text, "its argument %.100s", declared->name);
        }
    }
    return words;
}

static void explain_pointer(const Stray *stray, PendingFinding *pending, const Allocation *freed) {
    const LaunchState *run = stray->run;
    const char *fault = "points to host memory";
    const char *advice = "A kernel cannot reach the host's arrays. Make a copy with cudaMalloc and "
                         "cudaMemcpy and pass that, or use cudaMallocManaged. This holds for "
                         "pointers inside a struct too.";
    if (freed) {
        fault = "points to memory that was freed";
        advice = "Free memory only after the last kernel that uses it.";
    } else if (stray->address < NULL_REACH) {
        fault = "is null";
        advice = "Allocate it before the launch, with cudaMalloc(&pointer, bytes), and check that "
                 "the call succeeded. A function that allocates needs the pointer's address.";
    }
    char *where = text_format("through %s, which %s", pointer_words(stray).text, fault);
    explain_vaguely(stray, pending, where, advice);
    free(where);
    finding_add_host(
        run, pending, freed ? freed->freed_by : run->launch->call,
        alloc_string(freed ? "the memory is freed here" : "the kernel is launched here"));
}

static bool is_within_reach(uint64_t address) {
    return address >= DEVICE_RANGE_START - INDEX_REACH && address < HOST_SHARED_RANGE_END;
}

static void report_global(Block *block, const Stray *stray) {
    const Allocation *near = allocations_near(stray->run->cpu->host.allocations, stray->address);
    bool is_constant = near && !near->freed && near->kind == MEMORY_CONSTANT &&
                       stray->run->code[stray->site.pc].opcode != OP_LD;
    bool is_index = near ? !near->freed && !is_constant : is_within_reach(stray->address);
    PendingFinding *pending =
        finding_begin(block, is_index ? FINDING_OUT_OF_BOUNDS : FINDING_INVALID_POINTER, 0);
    if (!pending)
        return;
    if (is_constant)
        explain_vaguely(stray, pending, "__constant__ memory, which kernels can only read",
                        "Set it from the host with cudaMemcpyToSymbol, or make it __device__.");
    else if (!is_index)
        explain_pointer(stray, pending, near);
    else if (near)
        explain_allocation(stray, pending, near);
    else if (!explain_wrapped(stray, pending))
        explain_wild(stray, pending);
}

static Stray stray_of(const Warp *warp, uint32_t pc, uint32_t lane, uint64_t address) {
    ThreadSite site = thread_site(warp, pc, lane);
    return (Stray){warp->run, site, thread_words(warp->run, site), access_verb(warp->run, pc),
                   address};
}

bool finding_stray(Warp *warp, uint32_t pc, uint32_t lane, PtxSpace space, uint64_t address) {
    Stray stray = stray_of(warp, pc, lane, address);
    Opcode opcode = warp->run->code[pc].opcode;
    bool is_atomic = space == PTX_LOCAL && (opcode == OP_ATOM || opcode == OP_RED);
    PendingFinding *pending = NULL;
    if (space == PTX_GLOBAL || space == PTX_CONST)
        report_global(warp->block, &stray);
    else
        pending = finding_begin(warp->block,
                                is_atomic ? FINDING_INVALID_POINTER : FINDING_OUT_OF_BOUNDS, 0);
    if (pending && space == PTX_SHARED)
        explain_shared(&stray, pending);
    else if (pending && is_atomic)
        explain_vaguely(&stray, pending, "one of its own local variables",
                        "Atomics work on shared and global memory only. No other thread can see "
                        "a local variable, so update it in the plain way.");
    else if (pending)
        explain_vaguely(&stray, pending,
                        space == PTX_PARAM ? "outside the kernel's arguments"
                                           : "outside its local arrays",
                        "Check the index against the array's declared size. A pointer to a local "
                        "variable is good only in its own thread, until its function returns.");
    return run_stop(warp->run, LAUNCH_FAULTED, STICKY_ILLEGAL_ADDRESS);
}

bool finding_misaligned(Warp *warp, uint32_t pc, uint32_t lane, Space space, uint64_t address) {
    Stray stray = stray_of(warp, pc, lane, address);
    uint32_t width = instruction_width(&warp->run->code[pc]);
    PendingFinding *pending = finding_begin(warp->block, FINDING_MISALIGNED, 0);
    if (pending) {
        finding_explain(
            pending,
            text_format("%s %s %u bytes at once at %s. That needs an address that is a "
                        "multiple of %u, and this one is %" PRIu64 " past one.",
                        stray.thread.text, stray.verb, width,
                        cell_words(warp->run, space, address, pc).text, width, address % width),
            "Cast a pointer to a wider type only at a multiple of that type's size: pad "
            "the rows, or move the odd elements one by one. When several arrays share "
            "one buffer, put those with the widest elements first.");
        finding_add_access(warp->run, pending, stray.site, space, address);
    }
    return run_stop(warp->run, LAUNCH_FAULTED, STICKY_MISALIGNED);
}

bool finding_bad_texture(Warp *warp, uint32_t pc, uint32_t lane) {
    Stray stray = stray_of(warp, pc, lane, 0);
    PendingFinding *pending = finding_begin(warp->block, FINDING_INVALID_POINTER, 0);
    if (pending)
        explain_vaguely(&stray, pending, "a texture that does not exist, or whose memory was freed",
                        "Check that cudaCreateTextureObject succeeded, and keep the texture and "
                        "its memory until the last kernel that uses them.");
    return run_stop(warp->run, LAUNCH_FAULTED, STICKY_ILLEGAL_ADDRESS);
}

bool finding_bad_call(Warp *warp, uint32_t pc, uint32_t lane, BadCall what) {
    static const struct {
        FindingKind kind;
        const char *verb, *object, *advice;
    } CALLS[] = {
        [CALL_WITHOUT_FUNCTION] = {FINDING_INVALID_POINTER, "calls",
                                   "through a pointer that leads to no device function",
                                   "Take a function's address in device code. An object with "
                                   "virtual functions must be made there too, not copied."},
        [CALL_TOO_DEEP] = {FINDING_OUT_OF_BOUNDS, "calls", "a function with its stack already full",
                           "Check that the recursion ends. A GPU thread has a small stack, so "
                           "write deep recursion as a loop."},
        [CALL_FREES_NOTHING] = {FINDING_INVALID_POINTER, "frees",
                                "memory that is free already, or that no kernel allocated",
                                "Let one thread free each piece, once. Memory from cudaMalloc is "
                                "for the host to free, with cudaFree."},
    };
    Stray stray = stray_of(warp, pc, lane, 0);
    stray.verb = CALLS[what].verb;
    PendingFinding *pending = finding_begin(warp->block, CALLS[what].kind, 0);
    if (pending)
        explain_vaguely(&stray, pending, CALLS[what].object, CALLS[what].advice);
    return run_stop(warp->run, LAUNCH_FAULTED, STICKY_ILLEGAL_ADDRESS);
}
