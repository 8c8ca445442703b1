// Barrier divergence: threads of a block that wait at different calls of __syncthreads().
#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/diagnose/diagnosis.h"
#include "tracer/cpu/state/registers.h"

// For each open barrier, the signature of the first thread to arrive.
typedef struct {
    uint64_t signatures[BARRIER_COUNT];
} BarrierSignatures;

typedef struct {
    ThreadSite site;
    uint32_t call_pc; // of the kernel's call that led there, or PTX_NONE
} BarrierWaiter;

// For a barrier inside a function, the line that calls the function says more.
static void add_waiter(Diagnosis *diagnosis, BarrierWaiter waiter, const char *label) {
    const LaunchState *launch = diagnosis->launch;
    ThreadSite caller = {waiter.site.block, waiter.site.thread, waiter.call_pc};
    diagnosis_add_thread(diagnosis, waiter.site, alloc_string(label));
    if (caller.pc != PTX_NONE && line_key(launch, caller.pc) != line_key(launch, waiter.site.pc))
        diagnosis_add_thread(diagnosis, caller, alloc_string("called it from here"));
}

static void explain(Diagnosis *diagnosis, const void *evidence) {
    const LaunchState *launch = diagnosis->launch;
    const BarrierWaiter *waiters = evidence;
    ThreadSite one = waiters[0].site, other = waiters[1].site;
    bool is_one_line = line_key(launch, one.pc) == line_key(launch, other.pc);
    diagnosis_explain(
        diagnosis,
        text_format("%s and %s wait at %s. A GPU may hang there, or let them go before "
                    "the work that the barrier guards is done.",
                    diagnosis_thread_name(diagnosis, one).text,
                    diagnosis_thread_name(diagnosis, other).text,
                    is_one_line ? "one __syncthreads(), but by different routes"
                                : "different calls of __syncthreads()"),
        "Every thread of a block must reach the same __syncthreads(), unless it has "
        "returned. Move the barrier out of the `if`, or give the loop the same number "
        "of iterations in all threads, and guard only the work inside.");
    add_waiter(diagnosis, waiters[0], "waits here");
    add_waiter(diagnosis, waiters[1], "waits here instead");
}

static BarrierWaiter waiter_at(const Block *block, ThreadSite site) {
    const Warp *warp = &block->warps[site.thread / WARP_SIZE];
    uint32_t lane = site.thread % WARP_SIZE;
    return (BarrierWaiter){site,
                           call_depth(warp, lane) ? warp->stacks[lane].items[0].call_pc : PTX_NONE};
}

// Equal for threads that are at one barrier in the source, though unrolling may have made several
// instructions of it.
static uint64_t signature_of(const Warp *warp, uint32_t pc, uint32_t lane) {
    uint32_t inline_key = warp->launch->program->sites.items[pc].location.inline_key;
    uint64_t own = inline_key ? (uint64_t)inline_key << 32 : pc;
    return call_depth(warp, lane) ? hash_word(call_stack_hash(warp, lane), own) : own;
}

static bool is_barrier(const Instruction *instruction) {
    return instruction->opcode == OP_BAR;
}

static void check_arrival(Warp *warp, uint32_t pc, uint32_t mask) {
    Block *block = warp->block;
    const LaunchState *launch = warp->launch;
    BarrierSignatures *first = block->checker_state[CHECKER_BARRIERS];
    uint32_t lane = lanes_first(mask), number = barrier_number(warp, pc, lane);
    const Barrier *barrier = &block->barriers[number];
    uint64_t signature = signature_of(warp, pc, lane);
    if (!lanes_have(block->open_barriers, number)) {
        first->signatures[number] = signature;
    } else if (signature != first->signatures[number] && barrier->expected == 0 &&
               launch->code[pc].flags & launch->code[barrier->first.pc].flags & FLAG_ALIGNED) {
        BarrierWaiter waiters[] = {waiter_at(block, barrier->first),
                                   waiter_at(block, thread_site(warp, pc, lane))};
        uint64_t cause = line_key(launch, barrier->first.pc) + line_key(launch, pc);
        results_detect(&block->results, (Detection){FINDING_BARRIER_DIVERGENCE, cause, explain,
                                                    waiters, .evidence_size = sizeof waiters});
    }
}

const Checker BARRIERS_CHECKER = {
    .block_state_size = sizeof(BarrierSignatures),
    .watches = is_barrier,
    .instruction = check_arrival,
};
