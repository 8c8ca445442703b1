// Findings about threads that do not meet where they should, or never end.
#include "tracer/base/file.h"
#include "tracer/cpu/finding_parts.h"
#include "tracer/cpu/loop_lines.h"

// For a barrier inside a function, the line that calls the function says more.
static void add_barrier(const Block *block, PendingFinding *pending, ThreadSite site,
                        const char *label) {
    const Warp *warp = &block->warps[site.thread / WARP_SIZE];
    const CallStack *stack = warp->stacks ? &warp->stacks[site.thread % WARP_SIZE] : NULL;
    finding_add_thread(block->run, pending, site, alloc_string(label));
    if (!stack || stack->calls.count == 0)
        return;
    ThreadSite caller = {site.block, site.thread, stack->calls.items[0].call};
    if (line_key(block->run, caller.pc) != line_key(block->run, site.pc))
        finding_add_thread(block->run, pending, caller, alloc_string("came there from here"));
}

void finding_barriers(Block *block, ThreadSite one, ThreadSite other) {
    const LaunchState *run = block->run;
    uint64_t first = line_key(run, one.pc), second = line_key(run, other.pc);
    PendingFinding *pending = finding_begin(block, FINDING_BARRIER_DIVERGENCE, first + second);
    if (!pending)
        return;
    finding_explain(pending,
                    text_format("%s and %s wait at %s. A GPU may hang there, or let them go before "
                                "the work that the barrier guards is done.",
                                thread_words(run, one).text, thread_words(run, other).text,
                                first == second ? "one __syncthreads(), but by different routes"
                                                : "different calls of __syncthreads()"),
                    "Every thread of a block must reach the same __syncthreads(), unless it has "
                    "returned. Move the barrier out of the `if`, or give the loop the same number "
                    "of turns in all threads, and guard only the work inside.");
    add_barrier(block, pending, one, "waits here");
    add_barrier(block, pending, other, "waits here instead");
}

static const char *collective_name(const LaunchState *run, uint32_t pc) {
    Opcode opcode = run->code[pc].opcode;
    return opcode == OP_SHFL ? "a shuffle" : opcode == OP_WARP_SYNC ? "__syncwarp" : "a warp vote";
}

static void add_absent(const Warp *warp, PendingFinding *pending, uint32_t lane) {
    const SplitList *both[] = {&warp->waiting, &warp->syncing};
    for (size_t which = 0; which < COUNT_OF(both); which++)
        for (uint32_t i = 0; i < both[which]->count; i++)
            if (lanes_have(both[which]->items[i].mask, lane))
                finding_add_thread(warp->run, pending,
                                   thread_site(warp, both[which]->items[i].pc, lane),
                                   alloc_string("waits here instead"));
}

void finding_mask(Warp *warp, uint32_t pc, BadMask what, uint32_t lane, uint32_t other,
                  uint32_t mask) {
    static const struct {
        const char *before, *after, *advice;
    } MASKS[] = {
        [MASK_OMITS_CALLER] = {"leaves out its own lane,", "",
                               "The mask has a bit for every lane that makes the call. For a whole "
                               "warp that is 0xffffffff, with eight f's."},
        [MASK_NAMES_ABSENT] = {"names lane", ", but that lane never makes the call",
                               "Move the call out of the branch or loop, so that all lanes make "
                               "it. Or work the mask out before the branch, with "
                               "__ballot_sync(0xffffffff, condition)."},
        [MASKS_DIFFER] = {"names lane", ", but that lane gives a different mask",
                          "All lanes that a mask names must give that same mask."},
    };
    const LaunchState *run = warp->run;
    PendingFinding *pending = finding_begin(warp->block, FINDING_BAD_WARP_MASK, line_key(run, pc));
    if (!pending)
        return;
    ThreadSite site = thread_site(warp, pc, lane);
    finding_explain(pending,
                    text_format("%s calls %s with the mask 0x%08x, which %s %u%s. What a GPU then "
                                "does is undefined.",
                                thread_words(run, site).text, collective_name(run, pc), mask,
                                MASKS[what].before, other, MASKS[what].after),
                    MASKS[what].advice);
    finding_add_thread(run, pending, site, text_format("is lane %u", lane));
    if (what == MASK_NAMES_ABSENT)
        add_absent(warp, pending, other);
}

static void add_loop(const LaunchState *run, PendingFinding *pending, ThreadSite site) {
    ReelLocation statement = loop_statement(run, site.pc);
    ReelPlace *place = finding_add_thread(run, pending, site, alloc_string("goes round here"));
    if (statement.line == 0 || statement.line == place->location.line)
        return;
    place->location = statement;
    finding_add_thread(run, pending, site, alloc_string("keeps coming to this line"));
}

bool finding_hang(const Warp *warp, uint32_t lane, Hang why) {
    static const struct {
        const char *fate, *advice;
    } HANGS[] = {
        [HANG_ENDLESS] =
            {"never leaves this loop: it comes round to the same state again and again",
             "Check that each turn changes what the condition tests. A step of 0, a "
             "stride that doubles from 0, a type too small for the bound, and a flag "
             "that is neither volatile nor atomic all do this."},
        [HANG_WAITING] = {"goes round this loop until memory changes, and no thread is left that "
                          "could change it",
                          "If it waits for a flag or a lock, check that it starts at the right "
                          "value, and that some thread sets or frees it on every path, before any "
                          "barrier. Otherwise check that each turn moves on."},
        [HANG_CROWDED] = {"waits in this loop, and so do all the blocks that fit on a GPU at once, "
                          "so the rest of the grid never starts",
                          "A block must not wait for one that may not have started. End the kernel "
                          "and go on in another launch, or use a cooperative launch."},
        [HANG_TIMED_OUT] = {"was still in this loop when the time ran out",
                            "Check that the condition must turn false: a test with != can be "
                            "stepped over. If the loop is only long, raise --timeout or use a "
                            "smaller input."},
    };
    LaunchState *run = warp->run;
    const LoopMonitor *watch = &warp->watch;
    bool is_recent = why != HANG_TIMED_OUT || watch->widest.span >= watch->earlier_widest.span;
    Loop loop = is_recent && watch->widest.span ? watch->widest : watch->earlier_widest;
    PendingFinding *pending = finding_begin(warp->block, FINDING_HANG, 0);
    if (pending) {
        ThreadSite site = thread_site(warp, loop_test(run, loop), lane);
        finding_explain(pending,
                        text_format("%s %s.", thread_words(run, site).text, HANGS[why].fate),
                        HANGS[why].advice);
        add_loop(run, pending, site);
    }
    return run_stop(run, LAUNCH_HUNG, STICKY_TIMEOUT);
}

bool finding_deadlock(Block *block) {
    LaunchState *run = block->run;
    PendingFinding *pending = finding_begin(block, FINDING_HANG, 0);
    if (pending) {
        finding_explain(
            pending,
            alloc_string("All threads of a block wait at numbered barriers, and none of "
                         "those has the threads that it needs."),
            "Check each barrier's number and thread count against the warps that "
            "reach it.");
        EACH_LANE(number, block->open_barriers) {
            finding_add_thread(run, pending, block->barriers[number].first,
                               text_format("is at barrier %u", number));
        }
    }
    return run_stop(run, LAUNCH_HUNG, STICKY_TIMEOUT);
}

bool finding_note_stop(Warp *warp, uint32_t pc, const char *cause, StickyError sticky) {
    LaunchState *run = warp->run;
    Reel *reel = recorder_reel(run->cpu->host.recorder);
    ReelLocation location = trace_location(run->trace, pc);
    if (location.source != REEL_NONE)
        reel_note(reel, "%s:%u: the kernel was ended by %s.",
                  file_base_name(reel->sources.items[location.source].path), location.line, cause);
    trace_keep_block(warp->block->trace);
    return run_stop(run, LAUNCH_FAULTED, sticky);
}
