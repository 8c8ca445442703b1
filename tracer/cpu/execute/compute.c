// Executes a scalar instruction whose operands may have come from memory: propagates their tags,
// counts combines, and goes lane by lane where there is no SIMD function.
#include "tracer/cpu/check/undefined.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/state/registers.h"

static void compute_by_lane(Warp *warp, const Instruction *instruction, ScalarFunction function,
                            uint32_t mask) {
    EACH_LANE(lane, mask) {
        uint64_t in[MAX_SOURCES] = {0}, out[MAX_DESTINATIONS] = {0};
        for (uint32_t i = 0; i < instruction->source_count; i++)
            in[i] = register_read(warp, instruction->sources[i], lane) ^
                    (instruction->negated >> i & 1);
        function(instruction, in, out);
        for (uint32_t i = 0; i < instruction->destination_count; i++)
            register_write(warp, instruction->destinations[i], lane, out[i]);
    }
}

SPECIALIZED void count_combines(const Warp *warp, uint32_t pc, const uint32_t *combined) {
    if (combined[0])
        trace_combines(warp->block->trace, pc, lanes_count(combined[0]) + lanes_count(combined[1]));
}

// A compiler turns `if (c) x += y` into an add for all lanes and a select. The add counts only in
// the lanes where the select takes it.
static uint32_t select_tags(Warp *warp, uint32_t pc, uint32_t mask, uint32_t taken_mask) {
    const uint32_t *sources = warp->launch->code[pc].sources;
    uint32_t loaded = warp->tags[sources[2]].loaded;
    for (uint32_t side = 0; side < 2; side++) {
        RegisterTags *tags = &warp->tags[sources[side]];
        uint32_t taken = mask & (side ? ~taken_mask : taken_mask);
        count_combines(warp, pc,
                       (uint32_t[]){tags->combined[0] & taken, tags->combined[1] & taken});
        tags->combined[0] &= ~taken;
        tags->combined[1] &= ~taken;
        loaded |= tags->loaded & taken;
    }
    return loaded;
}

// The lanes in which two, and three, distinct operands were loaded.
SPECIALIZED void find_combined(const Warp *warp, const Instruction *instruction, uint32_t mask,
                               uint32_t *combined) {
    const uint32_t *sources = instruction->sources;
    uint32_t first = warp->tags[sources[0]].loaded;
    uint32_t second = sources[1] == sources[0] ? 0 : warp->tags[sources[1]].loaded;
    uint32_t third =
        sources[2] == sources[0] || sources[2] == sources[1] ? 0 : warp->tags[sources[2]].loaded;
    combined[0] = mask & ((first & second) | ((first | second) & third));
    combined[1] = mask & first & second & third;
}

void compute(Warp *warp, uint32_t pc, uint32_t mask) {
    const Instruction *instruction = &warp->launch->code[pc];
    const PlannedInstruction *planned = &warp->launch->plan->instructions[pc];
    const uint32_t *sources = instruction->sources;
    uint32_t loaded = 0, undefined = 0, combined[2] = {0};
    for (uint32_t i = 0; i < instruction->source_count; i++) {
        loaded |= warp->tags[sources[i]].loaded;
        undefined |= warp->tags[sources[i]].undefined & mask;
    }
    if (instruction->opcode == OP_SELP) {
        uint32_t taken_mask = source_mask(warp, instruction, 2) & mask;
        trace_mark(warp->block->trace, warp->index, pc, mask, taken_mask);
        loaded = select_tags(warp, pc, mask, taken_mask);
    } else if (planned->facts & FACT_COMBINES) {
        find_combined(warp, instruction, mask, combined);
    }
    if (undefined)
        undefined_compute(warp, pc, undefined);
    WarpRegister *registers = warp->registers;
    if (planned->simd_function)
        planned->simd_function(&registers[instruction->destinations[0]], &registers[sources[0]],
                               &registers[sources[1]], &registers[sources[2]], mask);
    else
        compute_by_lane(warp, instruction, planned->scalar, mask);
    for (uint32_t i = 0; i < instruction->destination_count; i++)
        register_tag(warp, instruction->destinations[i], mask & ~undefined, loaded);
    if (planned->facts & FACT_SPECULATED) {
        warp->tags[instruction->destinations[0]].combined[0] |= combined[0];
        warp->tags[instruction->destinations[0]].combined[1] |= combined[1];
    } else {
        count_combines(warp, pc, combined);
    }
}

VECTORIZED bool compute_tagged(Warp *warp, uint32_t pc, uint32_t mask) {
    const Instruction *instruction = &warp->launch->code[pc];
    const PlannedInstruction *planned = &warp->launch->plan->instructions[pc];
    const uint32_t *sources = instruction->sources;
    const RegisterTags *tags = warp->tags;
    if ((tags[sources[0]].undefined | tags[sources[1]].undefined | tags[sources[2]].undefined) &
        mask) {
        compute(warp, pc, mask);
        return true;
    }
    uint32_t loaded = tags[sources[0]].loaded | tags[sources[1]].loaded | tags[sources[2]].loaded;
    if (planned->facts & FACT_COMBINES) {
        uint32_t combined[2];
        find_combined(warp, instruction, mask, combined);
        count_combines(warp, pc, combined);
    }
    register_tag(warp, instruction->destinations[0], mask, loaded);
    WarpRegister *registers = warp->registers;
    planned->simd_function(&registers[instruction->destinations[0]], &registers[sources[0]],
                           &registers[sources[1]], &registers[sources[2]], mask);
    return true;
}
