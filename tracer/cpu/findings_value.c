// Findings about values that cannot be relied on: races, and what nothing has defined.
#include "tracer/cpu/finding_parts.h"

#include <inttypes.h>
#include <stdlib.h>

static bool is_in_library(const LaunchState *run, uint32_t pc) {
    return run->program->location.in_library || run->program->sites.items[pc].location.in_library;
}

static bool is_at(const LaunchState *run, ThreadSite site, Opcode opcode) {
    return run->code[site.pc].opcode == opcode;
}

static bool is_atomic(const LaunchState *run, ThreadSite site) {
    return is_at(run, site, OP_ATOM) || is_at(run, site, OP_RED);
}

// For a store as in `bins[key]++`, the load from the same address just before it; else PTX_NONE.
static uint32_t load_updated_by(const LaunchState *run, uint32_t pc) {
    const Instruction *store = &run->code[pc];
    for (uint32_t back = 1; store->opcode == OP_ST && back <= pc && back < 16; back++) {
        const Instruction *load = store - back;
        if (load->opcode == OP_LD && load->sources[0] == store->sources[0] &&
            load->offset == store->offset)
            return pc - back;
    }
    return PTX_NONE;
}

static bool loses_update(const LaunchState *run, Race race) {
    uint32_t first = load_updated_by(run, race.earlier.pc),
             second = load_updated_by(run, race.later.pc);
    return first == race.later.pc || second == race.earlier.pc ||
           (first != PTX_NONE && first == second);
}

static const char *race_advice(const LaunchState *run, Race race) {
    bool is_same_block = race.earlier.block == race.later.block;
    if (loses_update(run, race))
        return "If several threads add to one place, use atomicAdd or its kin; under a lock, call "
               "__threadfence() after taking it and before giving it up. Otherwise give each "
               "thread a place of its own.";
    if (is_at(run, race.earlier, OP_ST) && is_at(run, race.later, OP_ST))
        return is_same_block ? "Give each thread its own index, let one thread do this store, or "
                               "put __syncthreads() between stores that belong to different steps."
                             : "Give each thread its own index, with blockIdx in it. If several "
                               "must write one place, use an atomic.";
    if (!is_same_block)
        return "Blocks run in any order, and __syncthreads() does not join them. Write to a second "
               "array, or end the kernel and go on in another launch. To hand data over within a "
               "launch, call __threadfence() and then set a flag atomically.";
    if (is_atomic(run, race.earlier) || is_atomic(run, race.later))
        return "An atomic is safe only against other atomics. Put __syncthreads() between setting "
               "the place up, updating it, and reading the result.";
    if (race.earlier.thread / WARP_SIZE == race.later.thread / WARP_SIZE)
        return "Put __syncthreads() between the two, or __syncwarp() if only one warp is at work: "
               "lanes need not run in step, even with volatile. To update in place, read into a "
               "variable, synchronize, write, and synchronize again.";
    return "Put __syncthreads() between the two, where every thread of the block reaches it. In a "
           "loop, one is often needed after the reads as well as after the writes.";
}

static char *race_message(const LaunchState *run, Race race) {
    Phrase cell = cell_words(run, race.space, race.address, race.later.pc);
    const char *outcome = is_at(run, race.earlier, OP_LD) || is_at(run, race.later, OP_LD)
                              ? "the read may get the old value or the new"
                              : "either value may be the one that stays";
    return text_format("%s %s %s, and %s %s it. Nothing makes one wait for the other, so %s.",
                       thread_words(run, race.earlier).text, access_verb(run, race.earlier.pc),
                       cell.text, thread_words(run, race.later).text,
                       access_verb(run, race.later.pc), outcome);
}

// As in `if (value > *largest) atomicMax(largest, value)`.
static bool tests_before_atomic(const LaunchState *run, ThreadSite load, ThreadSite atomic) {
    return run->plan->prepared[load.pc].facts & FACT_GUARDS_ATOMIC && is_atomic(run, atomic);
}

void finding_race(Warp *warp, Race race) {
    const LaunchState *run = warp->run;
    if (is_in_library(run, race.earlier.pc) && is_in_library(run, race.later.pc))
        return;
    bool is_equal = race.is_unchanged && is_at(run, race.earlier, OP_ST);
    const PtxSite *sites = run->program->sites.items;
    if (is_equal && sites[race.earlier.pc].location.from_library &&
        sites[race.later.pc].location.from_library)
        return;
    bool is_test = tests_before_atomic(run, race.earlier, race.later) ||
                   tests_before_atomic(run, race.later, race.earlier);
    uint64_t cause = hash_word(hash_word(race.earlier.pc, race.later.pc), is_equal);
    PendingFinding *pending = finding_begin(
        warp->block, race.space == SPACE_SHARED ? FINDING_SHARED_RACE : FINDING_GLOBAL_RACE, cause);
    if (!pending)
        return;
    pending->finding.severity = is_equal || is_test ? SEVERITY_WARNING : SEVERITY_ERROR;
    if (is_equal)
        finding_explain(pending,
                        text_format("%s and %s both write %s, in no fixed order. They write the "
                                    "same value, so no harm is done with this input.",
                                    thread_words(run, race.earlier).text,
                                    thread_words(run, race.later).text,
                                    cell_words(run, race.space, race.address, race.later.pc).text),
                        "None, if the values are always equal, as for a flag. Otherwise let one "
                        "thread write, or use an atomic.");
    else
        finding_explain(pending, race_message(run, race),
                        is_test ? "None, if an old value only costs a needless atomic. Otherwise "
                                  "use the value that the atomic returns."
                                : race_advice(run, race));
    finding_add_access(run, pending, race.earlier, race.space, race.address);
    finding_add_access(run, pending, race.later, race.space, race.address);
}

static const char *use_words(UndefinedValue shadow, Use use) {
    static const char *const WORDS[USE_COUNT] = {[USE_BRANCH] = "decides a branch",
                                                 [USE_ADDRESS] = "is used as an index",
                                                 [USE_ATOMIC] = "goes into an atomic",
                                                 [USE_ARITHMETIC] = "is computed with",
                                                 [USE_PRINT] = "is printed"};
    return WORDS[shadow.computed && use == USE_ATOMIC ? USE_ARITHMETIC : use];
}

static void explain_shuffle(const LaunchState *run, PendingFinding *pending, ThreadSite origin,
                            UndefinedValue shadow, Use use) {
    finding_explain(pending,
                    text_format("%s takes a value from lane %" PRIu64 " of its warp, which has no "
                                "part in this shuffle. The value is undefined, and it %s.",
                                thread_words(run, origin).text, shadow.address,
                                use_words(shadow, use)),
                    "Let all 32 lanes reach the shuffle, and give those with no data a neutral "
                    "value such as 0. Or use the result only where the source lane took part.");
    finding_add_thread(run, pending, origin, text_format("reads lane %" PRIu64, shadow.address));
}

static const char *fresh_advice(Space space) {
    if (space == SPACE_SHARED)
        return "Shared memory does not start at zero. Have every cell written before it is read, "
               "those past the end of the data too, with __syncthreads() in between.";
    if (space == SPACE_LOCAL)
        return "Give the variable or array a value where it is declared, as in `int sums[8] = "
               "{0}`.";
    return "Memory from cudaMalloc does not start at zero. Set it with cudaMemset or cudaMemcpy, "
           "and check that their size is in bytes and covers all that is read.";
}

static void explain_load(const LaunchState *run, PendingFinding *pending, ThreadSite origin,
                         UndefinedValue shadow, Use use) {
    Phrase cell = cell_words(run, shadow.space, shadow.address, origin.pc);
    char *consequence = is_atomic(run, origin)
                            ? alloc_string("so the result is undefined too")
                            : text_format("and the value %s", use_words(shadow, use));
    finding_explain(pending,
                    text_format("%s %s %s, which was never given a value, %s.",
                                thread_words(run, origin).text, access_verb(run, origin.pc),
                                cell.text, consequence),
                    fresh_advice(shadow.space));
    free(consequence);
    finding_add_access(run, pending, origin, shadow.space, shadow.address);
}

void finding_undefined(Warp *warp, uint32_t pc, uint32_t lane, UndefinedValue shadow, Use use) {
    const LaunchState *run = warp->run;
    if (is_in_library(run, shadow.pc))
        return;
    bool is_shuffle = shadow.space == SPACE_NONE;
    PendingFinding *pending =
        finding_begin(warp->block, is_shuffle ? FINDING_BAD_WARP_MASK : FINDING_UNINITIALIZED_READ,
                      line_key(run, shadow.pc));
    if (!pending)
        return;
    ThreadSite origin = {warp->block->index, shadow.thread, shadow.pc};
    (is_shuffle ? explain_shuffle : explain_load)(run, pending, origin, shadow, use);
    if (line_key(run, pc) != line_key(run, shadow.pc))
        finding_add_thread(run, pending, thread_site(warp, pc, lane),
                           alloc_string("uses the value"));
    const Allocation *allocation = allocations_find(run->cpu->host.allocations, shadow.address);
    if (allocation && shadow.space == SPACE_GLOBAL)
        finding_add_host(run, pending, allocation->allocated_by,
                         alloc_string("the memory is allocated here"));
}
