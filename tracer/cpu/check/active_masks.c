// __activemask() names the lanes that happen to run together, which may be fewer than those that
// are in the same branch or loop. Code that is right for any such set must look at who is in it, to
// choose a leader or find a lane's rank. Code that shuffles or counts with it and never looks takes
// it for a set that it need not be.
#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/diagnose/diagnosis.h"
#include "tracer/cpu/state/registers.h"

#include <string.h>

// The warp's last __activemask(). `mask` is 0 if that is not suspect.
typedef struct {
    uint32_t pc, mask;
} LastActiveMask;

typedef struct {
    ThreadSite caller;
    LastActiveMask taken;
    bool has_diverged;
} TrustedMask;

static void explain(Diagnosis *diagnosis, const void *evidence) {
    const TrustedMask *trusted = evidence;
    const LaunchState *launch = diagnosis->launch;
    ThreadSite caller = trusted->caller;
    if (!trusted->has_diverged)
        diagnosis->finding.severity = SEVERITY_WARNING;
    diagnosis_explain(
        diagnosis,
        text_format("%s takes the mask of %s from __activemask(), and the result depends on which "
                    "lanes that names. Here it is 0x%08x, but %s.",
                    diagnosis_thread_name(diagnosis, caller).text,
                    launch->code[caller.pc].opcode == OP_SHFL   ? "a shuffle"
                    : launch->code[caller.pc].opcode == OP_VOTE ? "a ballot"
                                                                : "a warp reduction",
                    trusted->taken.mask,
                    trusted->has_diverged
                        ? "the warp has diverged, and a GPU may run those lanes in smaller groups"
                        : "a GPU does not promise to keep the lanes together"),
        "Name the lanes that must take part: 0xffffffff with all lanes making the call, or a mask "
        "from __ballot_sync(0xffffffff, condition) before the branch or loop.");
    diagnosis_add_thread(diagnosis, caller, alloc_string("uses the mask"));
    if (line_key(launch, trusted->taken.pc) != line_key(launch, caller.pc))
        diagnosis_add_thread(diagnosis,
                             (ThreadSite){caller.block, caller.thread, trusted->taken.pc},
                             alloc_string("calls __activemask()"));
}

// Libraries, and the older shuffles and votes without _sync, call it from lines that do not say so.
static bool is_called_by_user(const LaunchState *launch, uint32_t pc) {
    ReelLocation location = trace_location(launch->trace, pc);
    if (location.source == REEL_NONE || is_in_library(launch, pc))
        return false;
    static const char NAME[] = "activemask";
    const char *text = recorder_reel(launch->host->recorder)->sources.items[location.source].text;
    for (uint32_t line = 1; line < location.line; line++) {
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    return memmem(text, strcspn(text, "\n"), NAME, strlen(NAME)) != NULL;
}

static bool is_active_mask(const Instruction *instruction) {
    return instruction->opcode == OP_ACTIVEMASK;
}

static void remember(Warp *warp, uint32_t pc, uint32_t mask) {
    bool is_trusted = warp->launch->plan->instructions[pc].facts & FACT_TRUSTS_ACTIVE_MASK;
    *(LastActiveMask *)warp->checker_state[CHECKER_ACTIVE_MASKS] =
        (LastActiveMask){pc, is_trusted ? mask : 0};
}

static void check_collective(Warp *warp, const Collective *collective) {
    LastActiveMask *last = warp->checker_state[CHECKER_ACTIVE_MASKS];
    const LaunchState *launch = warp->launch;
    WarpSplit split = collective->splits.items[0];
    const Instruction *instruction = &launch->code[split.pc];
    uint32_t lane = lanes_first(split.mask);
    uint32_t facts = launch->plan->instructions[split.pc].facts;
    if (!last->mask || !(facts & FACT_TRUSTS_ACTIVE_MASK) ||
        member_masks(warp, split.pc)[lane] != last->mask)
        return;
    // A ballot of `true` only asks for the mask again, and one that only steers is a heuristic.
    if (instruction->opcode == OP_VOTE &&
        (!(facts & FACT_IS_DATA) || !(split.mask & ~source_mask(warp, instruction, 0))))
        return;
    TrustedMask trusted = {thread_site(warp, split.pc, lane), *last,
                           last->mask != lanes_below(launch->thread_count - thread_of(warp, 0))};
    last->mask = 0;
    if (is_called_by_user(launch, trusted.taken.pc))
        results_detect(&warp->block->results,
                       (Detection){FINDING_BAD_WARP_MASK,
                                   hash_word(line_key(launch, split.pc), trusted.has_diverged),
                                   explain, &trusted, .evidence_size = sizeof trusted});
}

static void begin_block(Block *block) {
    EACH_WARP(warp, block) {
        *(LastActiveMask *)warp->checker_state[CHECKER_ACTIVE_MASKS] = (LastActiveMask){0};
    }
}

static bool is_enabled(const EngineHost *host, const Program *program) {
    for (size_t pc = 0; host->checks && pc < program->instructions.count; pc++)
        if (is_active_mask(&program->instructions.items[pc]))
            return !program->location.in_library;
    return false;
}

const Checker ACTIVE_MASKS_CHECKER = {
    .is_enabled = is_enabled,
    .warp_state_size = sizeof(LastActiveMask),
    .block_begin = begin_block,
    .watches = is_active_mask,
    .instruction = remember,
    .collective = check_collective,
};
