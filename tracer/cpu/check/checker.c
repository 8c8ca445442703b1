// Allocates the checkers' state, and calls their hooks.
#include "tracer/cpu/check/checker.h"

#include <assert.h>
#include <stdlib.h>

_Static_assert((int)CHECKER_COUNT <= (int)MAX_CHECKERS, "a CheckerSet has a bit for each checker");

#define CHECKER_ADDRESS(name) &name##_CHECKER,
static const Checker *const TABLE[CHECKER_COUNT] = {CHECKERS(CHECKER_ADDRESS)};

// Calls a hook of each checker in `set` that has it.
#define CALL_HOOKS(set, hook, ...)                                                                 \
    EACH_LANE(id, set) {                                                                           \
        if (TABLE[id]->hook)                                                                       \
            TABLE[id]->hook(__VA_ARGS__);                                                          \
    }

static void *state_new(size_t size) {
    return size ? alloc_zeroed(1, size) : NULL;
}

static void states_free(void **states) {
    for (CheckerId id = 0; id < CHECKER_COUNT; id++)
        free(states[id]);
}

void checks_global_new(GlobalState *global) {
    for (CheckerId id = 0; id < CHECKER_COUNT; id++)
        global->checker_state[id] = state_new(TABLE[id]->global_state_size);
}

void checks_prepare(Plan *plan, const EngineHost *host) {
    const Program *program = plan->program;
    for (CheckerId id = 0; id < CHECKER_COUNT; id++) {
        const Checker *checker = TABLE[id];
        assert(!checker->watches == !checker->instruction);
        if (checker->is_enabled && !checker->is_enabled(host, program))
            continue;
        CheckerSet bit = (CheckerSet)(1U << id);
        plan->checkers |= bit;
        assert(!checker->access_spaces == !checker->access);
        EACH_LANE(space, checker->access_spaces) {
            plan->access_checkers[space] |= bit;
        }
        for (uint32_t pc = 0; checker->watches && pc < program->instructions.count; pc++) {
            if (checker->watches(&program->instructions.items[pc])) {
                plan->instructions[pc].watchers |= bit;
                plan->instructions[pc].is_plain_simd = false;
            }
        }
    }
}

void checks_launch_begin(const LaunchState *launch, GlobalState *global) {
    CALL_HOOKS(launch->plan->checkers, launch_begin, launch, global)
}

void checks_block_new(Block *block) {
    EACH_LANE(id, block->launch->plan->checkers) {
        block->checker_state[id] = state_new(TABLE[id]->block_state_size);
        EACH_WARP(warp, block) {
            warp->checker_state[id] = state_new(TABLE[id]->warp_state_size);
        }
    }
}

void checks_block_begin(Block *block) {
    CALL_HOOKS(block->launch->plan->checkers, block_begin, block)
}

void checks_block_commit(Block *block) {
    CALL_HOOKS(block->launch->plan->checkers, block_commit, block)
}

void checks_launch_end(const LaunchState *launch, GlobalState *global) {
    CALL_HOOKS(launch->plan->checkers, launch_end, global)
}

void checks_block_free(Block *block) {
    CALL_HOOKS(block->launch->plan->checkers, block_free, block)
    EACH_WARP(warp, block) {
        states_free(warp->checker_state);
    }
    states_free(block->checker_state);
}

void checks_storage_free(GlobalState *global, Storage *storage) {
    for (CheckerId id = 0; id < CHECKER_COUNT; id++) {
        if (storage->checker_state[id]) {
            assert(TABLE[id]->storage_free);
            TABLE[id]->storage_free(global, storage);
        }
    }
}

void checks_global_free(GlobalState *global) {
    CALL_HOOKS(lanes_below(CHECKER_COUNT), global_free, global)
    states_free(global->checker_state);
}

bool checks_instruction(Warp *warp, uint32_t pc, uint32_t mask) {
    CALL_HOOKS(warp->launch->plan->instructions[pc].watchers, instruction, warp, pc, mask)
    return !block_is_stopped(warp->block);
}

bool checks_access(Warp *warp, const MemoryAccess *access) {
    CALL_HOOKS(warp->launch->plan->access_checkers[access->region->space], access, warp, access)
    return !block_is_stopped(warp->block);
}

bool checks_judge_journal(const LaunchState *launch, GlobalState *global, const Journal *journal) {
    EACH_LANE(id, launch->plan->checkers) {
        if (TABLE[id]->judge_journal)
            return TABLE[id]->judge_journal(launch, global, journal);
    }
    return true;
}

void checks_note_journal(const LaunchState *launch, GlobalState *global, const Journal *journal) {
    CALL_HOOKS(launch->plan->checkers, note_journal, launch, global, journal)
}

void checks_collective(Warp *warp, const Collective *collective) {
    CALL_HOOKS(warp->launch->plan->checkers, collective, warp, collective)
}

void checks_barrier(Block *block, uint32_t warps) {
    CALL_HOOKS(block->launch->plan->checkers, barrier, block, warps)
}
