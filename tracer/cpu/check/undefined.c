#include "tracer/cpu/check/undefined.h"

#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/state/registers.h"

#include <stdlib.h>

// The origins of undefined values that the block has stored. When there are
// LIMIT_UNDEFINED_ORIGINS they are forgotten, and the next load of each takes the blame.
typedef struct {
    LIST(UndefinedValue) origins;
    Map by_address; // an index in `origins`, plus 1
} StoredOrigins;

typedef struct {
    UndefinedValue *values; // by register and lane; NULL until one is needed
} UndefinedRegisters;

static StoredOrigins *stored_origins(const Block *block) {
    return block->checker_state[CHECKER_UNDEFINED];
}

static UndefinedRegisters *undefined_registers(const Warp *warp) {
    return warp->checker_state[CHECKER_UNDEFINED];
}

static void forget_origins(Block *block) {
    StoredOrigins *stored = stored_origins(block);
    stored->origins.count = 0;
    map_free(&stored->by_address);
}

UndefinedValue undefined_get(const Warp *warp, uint32_t reg, uint32_t lane) {
    if (!lanes_have(warp->tags[reg].undefined, lane))
        return (UndefinedValue){0};
    return undefined_registers(warp)->values[(size_t)reg * WARP_SIZE + lane];
}

static uint64_t all_bits(const Warp *warp, uint32_t reg) {
    PtxType type = warp->launch->program->registers.items[reg].type;
    return type == TYPE_PRED ? 1 : UINT64_MAX >> (64 - 8 * type_size(type));
}

void undefined_set(Warp *warp, uint32_t reg, uint32_t lane, UndefinedValue value) {
    register_tag(warp, reg, lane_bit(lane), ALL_LANES);
    value.bits &= all_bits(warp, reg);
    if (value.bits == 0 || reg == REGISTER_SINK)
        return;
    if (!undefined_registers(warp)->values)
        undefined_registers(warp)->values =
            alloc_zeroed(warp->launch->program->registers.count * WARP_SIZE, sizeof value);
    undefined_registers(warp)->values[(size_t)reg * WARP_SIZE + lane] = value;
    warp->tags[reg].undefined |= lane_bit(lane);
}

// The operands of one lane, with their undefined bits.
typedef struct {
    uint64_t values[MAX_SOURCES], bits[MAX_SOURCES];
} LaneOperands;

// How many leading sources an instruction only moves the bits of; the rest say where to.
static uint32_t moved_sources(const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_MOV:
    case OP_PACK:
    case OP_UNPACK:
    case OP_CVTA:
        return instruction->source_count;
    case OP_CVT:
        return type_is_integer(instruction->type) && type_is_integer(instruction->second_type) &&
               !(instruction->flags & FLAG_SAT);
    case OP_SHL:
    case OP_SHR:
    case OP_BFE:
        return 1;
    case OP_PRMT:
    case OP_BFI:
    case OP_SHF:
    case OP_SELP:
        return 2;
    default:
        return 0;
    }
}

static bool has_whole_bytes(uint64_t bits) {
    return (bits & 0x0101010101010101U) * 0xff == bits;
}

// For `and` and `or`. Returns whether the result is a copy: compilers take structs apart and put
// them together by whole bytes.
static bool mask_bits(const Instruction *instruction, const LaneOperands *in, uint64_t *out) {
    uint64_t flip = instruction->opcode == OP_OR ? UINT64_MAX : 0;
    uint64_t lets_through[2] = {(in->values[0] ^ flip) | in->bits[0],
                                (in->values[1] ^ flip) | in->bits[1]};
    out[0] = (in->bits[0] & lets_through[1]) | (in->bits[1] & lets_through[0]);
    return !(in->bits[0] & in->bits[1]) && has_whole_bytes(out[0]);
}

// Sets the results' undefined bits, and returns whether the results are only copies.
static bool propagate_bits(const Warp *warp, uint32_t pc, const LaneOperands *in, uint64_t *out) {
    const Instruction *instruction = &warp->launch->code[pc];
    if (instruction->opcode == OP_AND || instruction->opcode == OP_OR)
        return mask_bits(instruction, in, out);
    uint32_t moved = moved_sources(instruction);
    uint64_t mixed[MAX_SOURCES] = {0};
    bool is_move = moved > 0;
    for (uint32_t i = 0; i < instruction->source_count; i++) {
        mixed[i] = i < moved ? in->bits[i] : in->values[i];
        is_move &= i < moved || !in->bits[i];
    }
    if (is_move && instruction->opcode != OP_CVTA) {
        warp->launch->plan->instructions[pc].scalar(instruction, mixed, out);
        return instruction->type == TYPE_PRED || has_whole_bytes(out[0]);
    }
    for (uint32_t i = 0; i < instruction->destination_count; i++)
        out[i] = UINT64_MAX;
    return is_move;
}

static void compute_lane(Warp *warp, uint32_t pc, uint32_t lane) {
    const Instruction *instruction = &warp->launch->code[pc];
    LaneOperands in = {0};
    UndefinedValue origin = {0};
    for (uint32_t i = instruction->source_count; i-- > 0;) {
        UndefinedValue value = undefined_get(warp, instruction->sources[i], lane);
        in.values[i] =
            register_read(warp, instruction->sources[i], lane) ^ (instruction->negated >> i & 1);
        bool is_passed_over = instruction->opcode == OP_SELP && i == in.values[2];
        in.bits[i] = is_passed_over ? 0 : value.bits;
        if (in.bits[i] && !origin.computed)
            origin = value;
    }
    uint64_t out[MAX_DESTINATIONS] = {0};
    origin.computed |= !propagate_bits(warp, pc, &in, out);
    for (uint32_t i = 0; i < instruction->destination_count; i++) {
        origin.bits = out[i];
        undefined_set(warp, instruction->destinations[i], lane, origin);
    }
}

void undefined_compute(Warp *warp, uint32_t pc, uint32_t mask) {
    EACH_LANE(lane, mask) {
        compute_lane(warp, pc, lane);
    }
}

void undefined_report(Warp *warp, uint32_t pc, uint32_t reg, uint32_t mask, ValueUse use) {
    EACH_LANE(lane, mask & warp->tags[reg].undefined) {
        report_undefined(warp, pc, lane, undefined_get(warp, reg, lane), use);
    }
    warp->tags[reg].undefined &= ~mask;
}

static uint64_t address_key(const Warp *warp, uint32_t lane, Space space, uint64_t address) {
    return hash_word(address, space == SPACE_LOCAL ? thread_of(warp, lane) : 0);
}

UndefinedValue undefined_origin(const Warp *warp, uint32_t pc, uint32_t lane, Space space,
                                uint64_t address) {
    const StoredOrigins *stored = stored_origins(warp->block);
    const uint64_t *known = map_find(&stored->by_address, address_key(warp, lane, space, address));
    if (known)
        return stored->origins.items[*known - 1];
    return (UndefinedValue){0, address, pc, (uint16_t)thread_of(warp, lane), (uint8_t)space, false};
}

void undefined_remember(Warp *warp, uint32_t lane, Space space, uint64_t address,
                        UndefinedValue value) {
    StoredOrigins *stored = stored_origins(warp->block);
    if (space != SPACE_LOCAL && (value.space != SPACE_NONE || space == SPACE_GLOBAL))
        return;
    if (stored->origins.count >= LIMIT_UNDEFINED_ORIGINS)
        forget_origins(warp->block);
    uint64_t *known = map_insert(&stored->by_address, address_key(warp, lane, space, address));
    if (*known == 0) {
        LIST_ADD(stored->origins);
        *known = stored->origins.count;
    }
    stored->origins.items[*known - 1] = value;
}

void undefined_load(Warp *warp, uint32_t pc, uint32_t lane, Space space, uint64_t address,
                    uint32_t bytes) {
    const Instruction *load = &warp->launch->code[pc];
    uint32_t size = type_size(load->type);
    for (uint32_t i = 0; i < load->vector; i++, address += size, bytes >>= size) {
        UndefinedValue value = undefined_origin(warp, pc, lane, space, address);
        value.bits = 0;
        for (uint32_t byte = 0; byte < size; byte++)
            value.bits |= bytes >> byte & 1 ? (uint64_t)0xff << 8 * byte : 0;
        value.bits = type_extend(load->type, value.bits);
        undefined_set(warp, load->destinations[i], lane, value);
    }
}

// Setting a bit-field loads its word, masks it and stores it back. Memory has no finer record than
// a byte, so each byte that the field touches counts as defined.
static UndefinedValue allow_bit_field(UndefinedValue value, uint32_t size) {
    uint64_t untouched = 0;
    for (uint32_t byte = 0; byte < size; byte++) {
        bool is_untouched = (value.bits >> 8 * byte & 0xff) == 0xff;
        untouched |= is_untouched ? (uint64_t)0xff << 8 * byte : 0;
        value.computed &= is_untouched;
    }
    value.bits = untouched;
    return value;
}

uint32_t undefined_store(Warp *warp, uint32_t pc, uint32_t lane, Space space, uint64_t address) {
    const Instruction *store = &warp->launch->code[pc];
    uint32_t size = type_size(store->type), bytes = 0;
    for (uint32_t i = 0; i < store->vector; i++) {
        UndefinedValue value = undefined_get(warp, store->sources[1 + i], lane);
        value.bits = type_extend(store->type, value.bits);
        if (space == SPACE_LOCAL && value.space == SPACE_LOCAL)
            value = allow_bit_field(value, size);
        if (value.bits && value.computed) {
            undefined_report(warp, pc, store->sources[1 + i], lane_bit(lane), USE_ARITHMETIC);
        } else if (value.bits) {
            undefined_remember(warp, lane, space, address + i * size, value);
            for (uint32_t byte = 0; byte < size; byte++)
                bytes |= (uint32_t)((value.bits >> 8 * byte & 0xff) != 0) << (i * size + byte);
        }
    }
    return bytes;
}

static void free_block(Block *block) {
    forget_origins(block);
    free(stored_origins(block)->origins.items);
    EACH_WARP(warp, block) {
        free(undefined_registers(warp)->values);
    }
}

// It is always enabled. With --no-checks no memory or shuffle is undefined, so it has nothing to
// do.
const Checker UNDEFINED_CHECKER = {
    .block_state_size = sizeof(StoredOrigins),
    .warp_state_size = sizeof(UndefinedRegisters),
    .block_begin = forget_origins,
    .block_free = free_block,
};
