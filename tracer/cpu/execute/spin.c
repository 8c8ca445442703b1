// Lanes that spin on a flag or a lock yield, so that the thread they wait for gets to run.
#include "tracer/cpu/check/hangs.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/execute/splits.h"

enum { REREADS_PER_YIELD = 16 };

// A lane spins if it reads what it read here last time, with no other access in between. One that
// does other work while it waits must yield too, though less often.
uint32_t spin_poll(Warp *warp, uint32_t pc, uint32_t mask, const uint64_t *addresses,
                   const uint8_t *values, uint32_t unchanged) {
    const Instruction *poll = &warp->launch->code[pc];
    SpinState *spin = &warp->spin;
    uint64_t *last = &spin->last_reads[warp->launch->plan->instructions[pc].poll_index * WARP_SIZE];
    uint32_t width = instruction_width(poll), spin_mask = 0;
    bool is_atomic = opcode_has(poll->opcode, OPCODE_ATOMIC), rereads = false;
    if (is_atomic && mask & ~unchanged)
        spin->accesses++;
    EACH_LANE(lane, is_atomic ? mask & unchanged : mask) {
        uint64_t read = hash_bytes(hash_word(0, addresses[lane]), values + lane * width, width);
        uint64_t now = read >> 32 << 32 | (uint32_t)spin->accesses;
        rereads |= last[lane] >> 32 == now >> 32;
        spin_mask |= last[lane] == now ? lane_bit(lane) : 0;
        last[lane] = now;
    }
    spin->must_yield |= spin_mask != 0 || (rereads && ++spin->rereads % REREADS_PER_YIELD == 0);
    return spin_mask;
}

// The warp's other lanes go first, then those at a reconvergence point, and only then other warps.
static WarpOutcome yield(Warp *warp, WarpSplit split) {
    SpinState *spin = &warp->spin;
    uint64_t version = warp->block->memory_version;
    if (spin->yielded_version != version)
        spin->yielded = 0;
    spin->yielded_version = version;
    warp->block->has_spun = true;
    spin->yielded |= split.mask;
    bool has_other = splits_lanes(&warp->ready) & ~spin->yielded || splits_release(warp);
    splits_postpone(warp, split);
    return has_other ? WARP_SWITCHES : WARP_SPINS;
}

WarpOutcome spin_back_edge(Warp *warp, WarpSplit split, uint32_t pc) {
    const Block *block = warp->block;
    bool yields = warp->spin.must_yield || loop_monitor(warp)->is_spinning;
    warp->spin.must_yield = false;
    hangs_back_edge(warp, split, pc, yields);
    if (block_is_stopped(block) || (block->fuel < 0 && !yields)) {
        splits_postpone(warp, split);
        return WARP_PAUSES;
    }
    WarpOutcome outcome = yields ? yield(warp, split) : WARP_GOES_ON;
    return outcome == WARP_SWITCHES && block->fuel < 0 ? WARP_PAUSES : outcome;
}
