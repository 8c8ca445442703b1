// Reading and writing a warp's registers, and their tags.
#ifndef WARPREEL_CPU_STATE_REGISTERS_H
#define WARPREEL_CPU_STATE_REGISTERS_H

#include "tracer/cpu/state/block.h"

static inline uint64_t register_read(const Warp *warp, uint32_t reg, uint32_t lane) {
    const Register *declared = &warp->launch->program->registers.items[reg];
    const WarpRegister *value = &warp->registers[reg];
    if (declared->type == TYPE_PRED)
        return lanes_have(value->mask, lane);
    return register_is_wide(declared) ? value->wide[lane] : value->narrow[lane];
}

static inline void register_write(Warp *warp, uint32_t reg, uint32_t lane, uint64_t bits) {
    const Register *declared = &warp->launch->program->registers.items[reg];
    WarpRegister *value = &warp->registers[reg];
    if (declared->type == TYPE_PRED)
        value->mask = (value->mask & ~lane_bit(lane)) | (bits & 1 ? lane_bit(lane) : 0);
    else if (register_is_wide(declared))
        value->wide[lane] = bits;
    else
        value->narrow[lane] = (uint32_t)bits;
}

// The lanes in which a source that is a predicate is true, with any '!' applied.
static inline uint32_t source_mask(const Warp *warp, const Instruction *instruction,
                                   uint32_t source) {
    uint32_t mask = warp->registers[instruction->sources[source]].mask;
    return instruction->negated >> source & 1 ? ~mask : mask;
}

// The lanes of `mask` now hold defined values. Those that are also in `loaded` derive from memory.
static inline void register_tag(Warp *warp, uint32_t reg, uint32_t mask, uint32_t loaded) {
    RegisterTags *tags = &warp->tags[reg];
    if (reg == REGISTER_SINK)
        return;
    tags->loaded = (tags->loaded & ~mask) | (loaded & mask);
    tags->undefined &= ~mask;
    tags->combined[0] &= ~mask;
    tags->combined[1] &= ~mask;
}

// Sets these lanes to one value, which derives from no load.
static inline void register_broadcast(Warp *warp, uint32_t reg, uint32_t mask, uint64_t bits) {
    WarpRegister *value = &warp->registers[reg];
    const Register *declared = &warp->launch->program->registers.items[reg];
    if (mask == ALL_LANES && register_is_wide(declared)) {
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            value->wide[lane] = bits;
    } else if (mask == ALL_LANES && declared->type != TYPE_PRED) {
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            value->narrow[lane] = (uint32_t)bits;
    } else {
        EACH_LANE(lane, mask) {
            register_write(warp, reg, lane, bits);
        }
    }
    register_tag(warp, reg, mask, 0);
}

// Each lane's member mask, which is the last source of a collective.
static inline const uint32_t *member_masks(const Warp *warp, uint32_t pc) {
    const Instruction *instruction = &warp->launch->code[pc];
    return warp->registers[instruction->sources[instruction->source_count - 1]].narrow;
}

// The number of the barrier that a lane arrives at.
static inline uint32_t barrier_number(const Warp *warp, uint32_t pc, uint32_t lane) {
    return register_read(warp, warp->launch->code[pc].sources[0], lane) % BARRIER_COUNT;
}

#endif
