#include "tracer/cpu/diagnose/hangs.h"

#include "tracer/cpu/diagnose/diagnosis.h"

typedef struct {
    ThreadSite site; // at the loop's backward branch
    Loop loop;
    HangReason reason;
} Hang;

typedef struct {
    uint32_t open_barriers;
    ThreadSite first[BARRIER_COUNT]; // to arrive at each
} Deadlock;

static const struct {
    const char *what, *advice;
} HANGS[] = {
    [HANG_ENDLESS] = {"never leaves this loop: it returns to the same state again and again",
                      "Check that each iteration changes what the condition tests. A step of 0, a "
                      "stride that doubles from 0, a type too small for the bound, and a flag "
                      "that is neither volatile nor atomic all do this."},
    [HANG_WAITING] = {"repeats this loop until memory changes, and no thread is left that "
                      "could change it",
                      "If it waits for a flag or a lock, check that it starts at the right "
                      "value, and that some thread sets or frees it on every path, before any "
                      "barrier. Otherwise check that each iteration makes progress."},
    [HANG_NOT_RESIDENT] =
        {"waits in this loop, and so do all the blocks that fit on a GPU at once, "
         "so the rest of the grid never starts",
         "A block must not wait for one that may not have started. End the kernel "
         "and go on in another launch, or use a cooperative launch."},
    [HANG_TIMED_OUT] = {"was still in this loop when the time ran out",
                        "Check that the condition must turn false: a test with != can be "
                        "stepped over. If the loop is only long, raise --timeout or use a "
                        "smaller input."},
};

static void add_loop(Diagnosis *diagnosis, ThreadSite site) {
    ReelLocation statement = loop_statement(diagnosis->launch, site.pc);
    ReelPlace *place = diagnosis_add_thread(diagnosis, site, alloc_string("loops here"));
    if (statement.line == 0 || statement.line == place->location.line)
        return;
    place->location = statement;
    diagnosis_add_thread(diagnosis, site, alloc_string("keeps coming to this line"));
}

static void explain_hang(Diagnosis *diagnosis, const void *evidence) {
    const Hang *hang = evidence;
    ThreadSite site = {hang->site.block, hang->site.thread,
                       loop_test(diagnosis->launch, hang->loop)};
    diagnosis_explain(diagnosis,
                      text_format("%s %s.", diagnosis_thread_name(diagnosis, site).text,
                                  HANGS[hang->reason].what),
                      HANGS[hang->reason].advice);
    add_loop(diagnosis, site);
}

void report_hang(Block *block, uint32_t thread, Loop loop, HangReason reason) {
    Hang hang = {{block->index, thread, loop.pc}, loop, reason};
    results_detect(&block->results,
                   (Detection){FINDING_HANG, 0, explain_hang, &hang, .evidence_size = sizeof hang});
    block_stop(block, LAUNCH_HUNG, STICKY_TIMEOUT);
}

static void explain_deadlock(Diagnosis *diagnosis, const void *evidence) {
    const Deadlock *deadlock = evidence;
    diagnosis_explain(
        diagnosis,
        alloc_string("All threads of a block wait at numbered barriers, and none of "
                     "those has the threads that it needs."),
        "Check each barrier's number and thread count against the warps that reach it.");
    EACH_LANE(number, deadlock->open_barriers) {
        diagnosis_add_thread(diagnosis, deadlock->first[number],
                             text_format("is at barrier %u", number));
    }
}

void report_deadlock(Block *block) {
    Deadlock deadlock = {.open_barriers = block->open_barriers};
    EACH_LANE(number, block->open_barriers) {
        deadlock.first[number] = block->barriers[number].first;
    }
    results_detect(&block->results, (Detection){FINDING_HANG, 0, explain_deadlock, &deadlock,
                                                .evidence_size = sizeof deadlock});
    block_stop(block, LAUNCH_HUNG, STICKY_TIMEOUT);
}
