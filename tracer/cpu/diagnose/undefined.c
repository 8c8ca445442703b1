#include "tracer/cpu/diagnose/undefined.h"

#include "tracer/cpu/diagnose/diagnosis.h"
#include "tracer/cpu/diagnose/index_causes.h"
#include "tracer/trace/steps.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    uint32_t count, first;
} ExitedThreads;

typedef struct {
    ThreadSite user;
    UndefinedValue value;
    ValueUse use;
    ExitedThreads exited; // for a value from shared memory
} UndefinedUse;

// The threads that left without coming to the latest __syncthreads(). Those that came to it may
// simply have finished since.
static ExitedThreads exited_before_barrier(const Block *block) {
    const Barrier *barrier = &block->barriers[0];
    ExitedThreads exited = {0};
    // Until this block comes to the barrier, that holds the arrivals of an earlier one.
    if (!(trace_steps_ended(block->trace) || lanes_have(block->open_barriers, 0)) ||
        barrier->threads == 0 || barrier->first.block != block->index || barrier->expected)
        return exited;
    EACH_WARP(warp, block) {
        uint32_t lanes = lanes_below(block->launch->thread_count - thread_of(warp, 0)) &
                         ~warp->live & ~barrier->arrived[warp->index];
        if (lanes && exited.count == 0)
            exited.first = thread_of(warp, lanes_first(lanes));
        exited.count += lanes_count(lanes);
    }
    return exited;
}

static const char *describe_use(UndefinedValue value, ValueUse use) {
    static const char *const WORDS[USE_COUNT] = {[USE_BRANCH] = "decides a branch",
                                                 [USE_ADDRESS] = "is used as an index",
                                                 [USE_ATOMIC] = "goes into an atomic",
                                                 [USE_ARITHMETIC] = "is used in arithmetic",
                                                 [USE_PRINT] = "is printed"};
    return WORDS[value.computed && use == USE_ATOMIC ? USE_ARITHMETIC : use];
}

static void explain_shuffle(Diagnosis *diagnosis, ThreadSite origin, UndefinedValue value,
                            ValueUse use) {
    diagnosis_explain(diagnosis,
                      text_format("%s takes a value from lane %" PRIu64
                                  " of its warp, which has no "
                                  "part in this shuffle. The value is undefined, and it %s.",
                                  diagnosis_thread_name(diagnosis, origin).text, value.address,
                                  describe_use(value, use)),
                      "Let all 32 lanes reach the shuffle, and give those with no data a neutral "
                      "value such as 0. Or use the result only where the source lane took part.");
    diagnosis_add_thread(diagnosis, origin, text_format("reads lane %" PRIu64, value.address));
}

static void explain_unset(Diagnosis *diagnosis, ThreadSite origin) {
    diagnosis_explain(diagnosis,
                      text_format("%s uses a matrix fragment that was never given a value, so the "
                                  "result is undefined too.",
                                  diagnosis_thread_name(diagnosis, origin).text),
                      "An accumulator does not start at zero. Set it before the first product, "
                      "with wmma::fill_fragment(sums, 0), or as in `float sums[4] = {0}` for "
                      "mma.sync. Load both factors on every path.");
    diagnosis_add_thread(diagnosis, origin, alloc_string("reads the fragment"));
}

static const char *fresh_advice(const Diagnosis *diagnosis, UndefinedValue value) {
    Space space = value.space;
    const Allocation *allocation =
        allocations_find(diagnosis->launch->host->allocations, value.address);
    if (space == SPACE_GLOBAL && allocation && allocation->kind == MEMORY_MANAGED)
        return "Memory from cudaMallocManaged often holds zeros, but CUDA does not clear it. Set "
               "it in host code or with cudaMemset, and check that this covers all that is read.";
    const char *on_pitch = allocation && space == SPACE_GLOBAL
                               ? pitch_advice(diagnosis, value.pc, allocation, value.address)
                               : NULL;
    if (on_pitch)
        return on_pitch;
    if (diagnosis->launch->code[value.pc].flags & FLAG_MBARRIER)
        return "Let one thread initialize the barrier, as with init(&barrier, count), and put "
               "__syncthreads() between that and its first use.";
    if (space == SPACE_SHARED)
        return "Shared memory does not start at zero. Have every cell written before it is read, "
               "those past the end of the data too, with __syncthreads() in between.";
    if (space == SPACE_LOCAL)
        return "Give the variable or array a value where it is declared, as in `int sums[8] = "
               "{0}`.";
    return "Memory from cudaMalloc does not start at zero. Set it with cudaMemset or cudaMemcpy, "
           "and check that their size is in bytes and covers all that is read.";
}

static const char EARLY_RETURN_ADVICE[] =
    "A thread that has returned does not write its cells of shared memory. Keep every thread until "
    "the last __syncthreads(): remove the early return, and guard the global loads and stores with "
    "`if`. Have every cell written, those past the end of the data too.";

static Phrase describe_exited(const Diagnosis *diagnosis, uint64_t block, ExitedThreads exited) {
    if (exited.count == 0)
        return (Phrase){""};
    return phrase(
        " %u of the block's %u threads had returned before __syncthreads(), starting with %s.",
        exited.count, diagnosis->launch->thread_count,
        diagnosis_thread_name(diagnosis, (ThreadSite){block, .thread = exited.first}).text);
}

static void explain_load(Diagnosis *diagnosis, ThreadSite origin, const UndefinedUse *found) {
    UndefinedValue value = found->value;
    Phrase element = diagnosis_element_name(diagnosis, value.space, value.address, origin.pc);
    char *consequence = opcode_has(diagnosis->launch->code[origin.pc].opcode, OPCODE_ATOMIC)
                            ? alloc_string("so the result is undefined too")
                            : text_format("and the value %s", describe_use(value, found->use));
    diagnosis_explain(diagnosis,
                      text_format("%s %s %s, which was never given a value, %s.%s",
                                  diagnosis_thread_name(diagnosis, origin).text,
                                  access_verb(diagnosis->launch, origin.pc), element.text,
                                  consequence,
                                  describe_exited(diagnosis, origin.block, found->exited).text),
                      found->exited.count ? EARLY_RETURN_ADVICE : fresh_advice(diagnosis, value));
    free(consequence);
    diagnosis_add_access(diagnosis, origin, value.space, value.address);
}

static void explain(Diagnosis *diagnosis, const void *evidence) {
    const LaunchState *launch = diagnosis->launch;
    const UndefinedUse *found = evidence;
    UndefinedValue value = found->value;
    ThreadSite origin = {found->user.block, value.thread, value.pc};
    if (value.is_unset)
        explain_unset(diagnosis, origin);
    else if (value.space == SPACE_NONE)
        explain_shuffle(diagnosis, origin, value, found->use);
    else
        explain_load(diagnosis, origin, found);
    if (line_key(launch, found->user.pc) != line_key(launch, value.pc))
        diagnosis_add_thread(diagnosis, found->user, alloc_string("uses the value"));
    const Allocation *allocation = allocations_find(launch->host->allocations, value.address);
    if (allocation && value.space == SPACE_GLOBAL)
        diagnosis_add_host(diagnosis, allocation->allocated_by,
                           alloc_string("the memory is allocated here"));
}

void report_undefined(Warp *warp, uint32_t pc, uint32_t lane, UndefinedValue value, ValueUse use) {
    if (value.is_stray || is_in_library(warp->launch, value.pc))
        return;
    UndefinedUse found = {thread_site(warp, pc, lane), value, .use = use};
    if (value.space == SPACE_SHARED && !(warp->launch->code[value.pc].flags & FLAG_MBARRIER))
        found.exited = exited_before_barrier(warp->block);
    FindingKind kind = value.space == SPACE_NONE && !value.is_unset ? FINDING_BAD_WARP_MASK
                                                                    : FINDING_UNINITIALIZED_READ;
    results_detect(&warp->block->results,
                   (Detection){kind, line_key(warp->launch, value.pc), explain, &found,
                               .evidence_size = sizeof found});
}
