// The interface between the interpreter and the checks. A check is a Checker: the sizes of its own
// state, and the hooks that it needs. Any member may be left out. A hook is called once for a
// warp's instruction, never for each lane. It reports a mistake with results_detect, and may end
// the launch with block_stop. warp_masks.c is a small example.
//
// Blocks run on several threads. While they do, a hook must call block_take_turn before it changes
// the state in the GlobalState or in the storage of an allocation, or reads what others change.
#ifndef WARPREEL_CPU_CHECK_CHECKER_H
#define WARPREEL_CPU_CHECK_CHECKER_H

#include "tracer/cpu/check/checkers.h"
#include "tracer/cpu/state/region.h"

// A load, store or atomic that these lanes have just made, all within one region of global,
// constant or shared memory.
typedef struct {
    uint32_t pc, mask;
    const Region *region;
    const uint64_t *addresses; // 32, within the region's space
    uint32_t unchanged;        // the lanes whose write left memory as it was
    const LanePattern *pattern;
    uint64_t origin;
    // If it is set, the block runs ahead, and a write has not been made yet.
    DeferredAccess *deferred;
} MemoryAccess;

#define SPACE_BIT(space) (1U << (space))

typedef struct Checker {
    // Whether to check this kernel. Without it, the check is always on.
    bool (*is_enabled)(const EngineHost *host, const Program *program);

    // The state starts as zeros, at checker_state[CHECKER_NAME] of the GlobalState, of each Block
    // and of each Warp. A Storage has a pointer there too, which the check may set.
    size_t global_state_size, block_state_size, warp_state_size;
    void (*launch_begin)(const LaunchState *launch, GlobalState *global);
    void (*block_begin)(Block *block);  // resets the state that the Block's last use left
    void (*block_commit)(Block *block); // when it has ended, yielded or stopped the launch
    void (*launch_end)(GlobalState *global);
    // These free what the state points to.
    void (*block_free)(Block *block);
    void (*storage_free)(GlobalState *global, Storage *storage);
    void (*global_free)(GlobalState *global);

    // `instruction` is called before each instruction for which `watches` returned true, with the
    // lanes that will execute it. Their operands are in the registers (state/registers.h).
    bool (*watches)(const Instruction *instruction);
    void (*instruction)(Warp *warp, uint32_t pc, uint32_t mask);
    // After each access to one of `access_spaces`, a set of SPACE_BIT.
    uint32_t access_spaces;
    void (*access)(Warp *warp, const MemoryAccess *access);
    // For a check that would need the turn at every access: it passes over those that are deferred,
    // and sees them in one of these. The first comes as they are made, and may return false, having
    // changed nothing, to have the blocks run again. Only one check may have it. The second comes
    // later, and perhaps while another thread makes the next journal's accesses.
    bool (*judge_journal)(const LaunchState *launch, GlobalState *global, const Journal *journal);
    void (*note_journal)(const LaunchState *launch, GlobalState *global, const Journal *journal);
    // Before a shuffle, vote, match, redux or __syncwarp takes effect.
    void (*collective)(Warp *warp, const Collective *collective);
    // A barrier has released these warps, a bit for each.
    void (*barrier)(Block *block, uint32_t warps);
} Checker;

// For the interpreter. Each calls the hook of that name in every enabled checker.
void checks_global_new(GlobalState *global);
// Completes a new plan: chooses its checkers, and the instructions that they watch.
void checks_prepare(Plan *plan, const EngineHost *host);
void checks_launch_begin(const LaunchState *launch, GlobalState *global);
void checks_block_new(Block *block);
void checks_block_begin(Block *block);
void checks_block_commit(Block *block);
void checks_launch_end(const LaunchState *launch, GlobalState *global);
void checks_block_free(Block *block);
void checks_storage_free(GlobalState *global, Storage *storage);
void checks_global_free(GlobalState *global);
// These two return false if the launch must stop.
bool checks_instruction(Warp *warp, uint32_t pc, uint32_t mask);
bool checks_access(Warp *warp, const MemoryAccess *access);
bool checks_judge_journal(const LaunchState *launch, GlobalState *global, const Journal *journal);
void checks_note_journal(const LaunchState *launch, GlobalState *global, const Journal *journal);
void checks_collective(Warp *warp, const Collective *collective);
void checks_barrier(Block *block, uint32_t warps);

#endif
