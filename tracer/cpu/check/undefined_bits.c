#include "tracer/cpu/check/undefined_bits.h"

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

// All the bits of each byte that has one of these.
static uint64_t whole_bytes(uint64_t bits) {
    bits |= bits >> 4 & 0x0f0f0f0f0f0f0f0fU;
    bits |= bits >> 2 & 0x0303030303030303U;
    return ((bits | bits >> 1) & 0x0101010101010101U) * 0xff;
}

static uint64_t sign_bit(PtxType type) {
    return 1ULL << (8 * type_size(type) - 1);
}

// Whether these undefined bits are all that a load has read.
static bool is_all_unset(uint64_t bits) {
    return bits == UINT8_MAX || bits == UINT16_MAX || bits == UINT32_MAX || bits == UINT64_MAX;
}

// For `and` and `or`. A mask that clears a field keeps the top bit, unless that is in the field.
static BitEffect mask_bits(const Instruction *instruction, const LaneOperands *in, uint64_t *out) {
    uint64_t flip = instruction->opcode == OP_OR ? UINT64_MAX : 0, kept = 0;
    for (uint32_t side = 0; side < 2; side++) {
        uint64_t lets_through = (in->values[!side] ^ flip) | in->bits[!side];
        out[0] |= in->bits[side] & lets_through;
        kept |= whole_bytes(in->bits[side]) & lets_through;
    }
    if (in->bits[0] & in->bits[1] || instruction->type == TYPE_PRED)
        return BITS_COMPUTED;
    bool sets_field = flip || in->values[in->bits[0] != 0] & sign_bit(instruction->type);
    if (sets_field && !is_all_unset(in->bits[0] | in->bits[1]))
        return BITS_MERGED;
    return kept == whole_bytes(kept) ? BITS_COPIED : BITS_MASKED;
}

// For `add`, `sub` and `xor`. A carry is undefined if it differs between the extremes.
static BitEffect add_bits(const Instruction *instruction, const LaneOperands *in, uint64_t *out) {
    const uint64_t *values = in->values, *bits = in->bits;
    uint64_t low[] = {values[0] & ~bits[0], values[1] & ~bits[1]};
    uint64_t high[] = {values[0] | bits[0], values[1] | bits[1]};
    uint64_t either = bits[0] | bits[1], carries = 0;
    if (instruction->opcode == OP_ADD)
        carries = (low[0] + low[1]) ^ (high[0] + high[1]);
    else if (instruction->opcode == OP_SUB)
        carries = (low[0] - high[1]) ^ (high[0] - low[1]);
    out[0] = (either | carries) & (2 * sign_bit(instruction->type) - 1);
    bool is_untouched = !(high[0] & high[1] & either) && !(carries & out[0] & ~either) &&
                        !(instruction->opcode == OP_SUB && bits[1]);
    return is_untouched && !is_all_unset(either) ? BITS_MASKED : BITS_COMPUTED;
}

// For the low half of `mul` and `mad`. An undefined bit spoils only the bits above it, and a
// factor's low zeros move it up.
static uint64_t product_bits(const LaneOperands *in) {
    uint64_t spoiled = in->bits[2];
    for (uint32_t side = 0; side < 2; side++) {
        uint64_t factor = in->values[!side] | in->bits[!side];
        spoiled |= in->bits[side] << (factor ? __builtin_ctzll(factor) : 0);
    }
    return spoiled | -spoiled;
}

// Whether an integer comparison comes out the same, whatever the undefined bits are.
static bool is_decided(const Instruction *setp, ScalarFunction function, const LaneOperands *in) {
    uint64_t sign = sign_bit(setp->type), flip = type_is_signed(setp->type) ? sign : 0;
    if (in->bits[2])
        return false;
    if (setp->mode == MODE_EQ || setp->mode == MODE_NE)
        return (in->values[0] ^ in->values[1]) & ~(in->bits[0] | in->bits[1]) & (2 * sign - 1);
    uint64_t results[2][MAX_DESTINATIONS] = {0};
    for (uint32_t larger = 0; larger < 2; larger++) {
        uint64_t extremes[MAX_SOURCES] = {[2] = in->values[2]};
        for (uint32_t side = 0; side < 2; side++)
            extremes[side] = (in->values[side] & ~in->bits[side]) |
                             (in->bits[side] & (side == larger ? ~flip : flip));
        function(setp, extremes, results[larger]);
    }
    return results[0][0] == results[1][0];
}

static BitEffect move_bits(const Instruction *instruction, ScalarFunction function,
                           const LaneOperands *in, uint64_t *out) {
    uint32_t moved = moved_sources(instruction);
    uint64_t bits[MAX_SOURCES] = {0}, bytes[MAX_SOURCES] = {0}, moved_bytes[MAX_DESTINATIONS] = {0};
    bool is_move = moved > 0;
    for (uint32_t i = 0; i < instruction->source_count; i++) {
        bits[i] = i < moved ? in->bits[i] : in->values[i];
        bytes[i] = i < moved ? whole_bytes(in->bits[i]) : in->values[i];
        is_move &= i < moved || !in->bits[i];
    }
    if (!is_move || instruction->opcode == OP_CVTA) {
        for (uint32_t i = 0; i < instruction->destination_count; i++)
            out[i] = UINT64_MAX;
        return is_move ? BITS_COPIED : BITS_COMPUTED;
    }
    function(instruction, bits, out);
    function(instruction, bytes, moved_bytes);
    if (instruction->type == TYPE_PRED || moved_bytes[0] == whole_bytes(moved_bytes[0]))
        return BITS_COPIED;
    if (instruction->opcode == OP_BFI && !in->bits[0])
        return is_all_unset(in->bits[1]) ? BITS_MASKED : BITS_MERGED;
    return BITS_COMPUTED;
}

BitEffect undefined_bits(const Instruction *instruction, ScalarFunction function,
                         const LaneOperands *in, uint64_t *out) {
    Opcode opcode = instruction->opcode;
    if (opcode == OP_AND || opcode == OP_OR)
        return mask_bits(instruction, in, out);
    if (!type_is_integer(instruction->type) || instruction->flags & (FLAG_SAT | FLAG_CARRY))
        return move_bits(instruction, function, in, out);
    if (opcode == OP_ADD || opcode == OP_SUB || opcode == OP_XOR)
        return add_bits(instruction, in, out);
    if (opcode == OP_NOT ||
        ((opcode == OP_MUL || opcode == OP_MAD) && instruction->mode == MODE_LO)) {
        out[0] = opcode == OP_NOT ? in->bits[0] : product_bits(in);
        return BITS_COMPUTED;
    }
    if (opcode == OP_SETP && is_decided(instruction, function, in))
        return BITS_COMPUTED;
    return move_bits(instruction, function, in, out);
}
