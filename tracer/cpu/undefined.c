#include "tracer/cpu/undefined.h"

#include "tracer/cpu/findings.h"

enum { MAX_CARRIED = 1 << 16 };

UndefinedValue undefined_shadow(const Warp *warp, uint32_t reg, uint32_t lane) {
    if (!lanes_have(warp->tags[reg].undefined, lane))
        return (UndefinedValue){0};
    return warp->shadows[(size_t)reg * WARP_SIZE + lane];
}

static uint64_t all_bits(const Warp *warp, uint32_t reg) {
    PtxType type = warp->run->program->registers.items[reg].type;
    return type == TYPE_PRED ? 1 : UINT64_MAX >> (64 - 8 * type_size(type));
}

void undefined_set(Warp *warp, uint32_t reg, uint32_t lane, UndefinedValue shadow) {
    register_tag(warp, reg, lane_bit(lane), ALL_LANES);
    shadow.bits &= all_bits(warp, reg);
    if (shadow.bits == 0 || reg == REGISTER_SINK)
        return;
    if (!warp->shadows)
        warp->shadows =
            alloc_zeroed(warp->run->program->registers.count * WARP_SIZE, sizeof shadow);
    warp->shadows[(size_t)reg * WARP_SIZE + lane] = shadow;
    warp->tags[reg].undefined |= lane_bit(lane);
}

// The operands of one lane, with their undefined bits.
typedef struct {
    uint64_t values[MAX_SOURCES], bits[MAX_SOURCES];
} Operands;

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

// Gives whether it is a copy: compilers take structs apart and put them together by whole bytes.
static bool mask_bits(const Instruction *instruction, const Operands *in, uint64_t *out) {
    uint64_t flip = instruction->opcode == OP_OR ? UINT64_MAX : 0;
    uint64_t lets_through[2] = {(in->values[0] ^ flip) | in->bits[0],
                                (in->values[1] ^ flip) | in->bits[1]};
    out[0] = (in->bits[0] & lets_through[1]) | (in->bits[1] & lets_through[0]);
    return !(in->bits[0] & in->bits[1]) && has_whole_bytes(out[0]);
}

// Sets the results' undefined bits, and gives whether they are mere copies.
static bool pass_bits(const Warp *warp, uint32_t pc, const Operands *in, uint64_t *out) {
    const Instruction *instruction = &warp->run->code[pc];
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
        warp->run->plan->prepared[pc].scalar(instruction, mixed, out);
        return instruction->type == TYPE_PRED || has_whole_bytes(out[0]);
    }
    for (uint32_t i = 0; i < instruction->destination_count; i++)
        out[i] = UINT64_MAX;
    return is_move;
}

static void compute_lane(Warp *warp, uint32_t pc, uint32_t lane) {
    const Instruction *instruction = &warp->run->code[pc];
    Operands in = {0};
    UndefinedValue origin = {0};
    for (uint32_t i = instruction->source_count; i-- > 0;) {
        UndefinedValue shadow = undefined_shadow(warp, instruction->sources[i], lane);
        in.values[i] =
            register_read(warp, instruction->sources[i], lane) ^ (instruction->negated >> i & 1);
        bool is_passed_over = instruction->opcode == OP_SELP && i == in.values[2];
        in.bits[i] = is_passed_over ? 0 : shadow.bits;
        if (in.bits[i] && !origin.computed)
            origin = shadow;
    }
    uint64_t out[MAX_DESTINATIONS] = {0};
    origin.computed |= !pass_bits(warp, pc, &in, out);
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

void undefined_report(Warp *warp, uint32_t pc, uint32_t reg, uint32_t mask, Use use) {
    EACH_LANE(lane, mask & warp->tags[reg].undefined) {
        finding_undefined(warp, pc, lane, undefined_shadow(warp, reg, lane), use);
    }
    warp->tags[reg].undefined &= ~mask;
}

static uint64_t place_key(const Warp *warp, uint32_t lane, Space space, uint64_t address) {
    uint64_t owner = space == SPACE_GLOBAL ? 0 : warp->block->index;
    return hash_word(hash_word(address, owner), space == SPACE_LOCAL ? thread_of(warp, lane) : 0);
}

UndefinedValue undefined_origin(const Warp *warp, uint32_t pc, uint32_t lane, Space space,
                                uint64_t address) {
    const LaunchState *run = warp->run;
    const uint64_t *carried =
        map_find(&run->carried_by_place, place_key(warp, lane, space, address));
    if (carried)
        return run->carried.items[*carried - 1];
    return (UndefinedValue){0, address, pc, (uint16_t)thread_of(warp, lane), (uint8_t)space, false};
}

void undefined_carry(Warp *warp, uint32_t lane, Space space, uint64_t address,
                     UndefinedValue shadow) {
    LaunchState *run = warp->run;
    if (space != SPACE_LOCAL && (shadow.space != SPACE_NONE || space == SPACE_GLOBAL))
        return;
    if (run->carried.count >= MAX_CARRIED) {
        run->carried.count = 0;
        map_free(&run->carried_by_place);
    }
    uint64_t *known = map_insert(&run->carried_by_place, place_key(warp, lane, space, address));
    if (*known == 0) {
        LIST_ADD(run->carried);
        *known = run->carried.count;
    }
    run->carried.items[*known - 1] = shadow;
}

void undefined_load(Warp *warp, uint32_t pc, uint32_t lane, Space space, uint64_t address,
                    uint32_t bytes) {
    const Instruction *load = &warp->run->code[pc];
    uint32_t size = type_size(load->type);
    for (uint32_t i = 0; i < load->vector; i++, address += size, bytes >>= size) {
        UndefinedValue shadow = undefined_origin(warp, pc, lane, space, address);
        shadow.bits = 0;
        for (uint32_t byte = 0; byte < size; byte++)
            shadow.bits |= bytes >> byte & 1 ? (uint64_t)0xff << 8 * byte : 0;
        shadow.bits = type_extend(load->type, shadow.bits);
        undefined_set(warp, load->destinations[i], lane, shadow);
    }
}

// Setting a bit-field loads its word, masks it and stores it back. Memory has no finer record than
// a byte, so each byte that the field touches counts as defined.
static UndefinedValue spare_bit_field(UndefinedValue shadow, uint32_t size) {
    uint64_t untouched = 0;
    for (uint32_t byte = 0; byte < size; byte++) {
        bool is_untouched = (shadow.bits >> 8 * byte & 0xff) == 0xff;
        untouched |= is_untouched ? (uint64_t)0xff << 8 * byte : 0;
        shadow.computed &= is_untouched;
    }
    shadow.bits = untouched;
    return shadow;
}

uint32_t undefined_store(Warp *warp, uint32_t pc, uint32_t lane, Space space, uint64_t address) {
    const Instruction *store = &warp->run->code[pc];
    uint32_t size = type_size(store->type), bytes = 0;
    for (uint32_t i = 0; i < store->vector; i++) {
        UndefinedValue shadow = undefined_shadow(warp, store->sources[1 + i], lane);
        shadow.bits = type_extend(store->type, shadow.bits);
        if (space == SPACE_LOCAL && shadow.space == SPACE_LOCAL)
            shadow = spare_bit_field(shadow, size);
        if (shadow.bits && shadow.computed) {
            undefined_report(warp, pc, store->sources[1 + i], lane_bit(lane), USE_ARITHMETIC);
        } else if (shadow.bits) {
            undefined_carry(warp, lane, space, address + i * size, shadow);
            for (uint32_t byte = 0; byte < size; byte++)
                bytes |= (uint32_t)((shadow.bits >> 8 * byte & 0xff) != 0) << (i * size + byte);
        }
    }
    return bytes;
}
