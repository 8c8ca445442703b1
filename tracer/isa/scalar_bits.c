// Moves, logic, shifts and bit fields.
#include "tracer/base/numbers.h"
#include "tracer/isa/scalar_rules.h"

static uint64_t truncate_to_type(const Instruction *instruction, uint64_t bits) {
    return instruction->type == TYPE_PRED ? bits & 1 : type_extend(instruction->type, bits);
}

static void move(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    out[0] = truncate_to_type(instruction, in[0]);
}

static void pack(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    uint32_t bits = type_bits(instruction->type) / instruction->source_count;
    uint64_t whole = 0;
    for (uint32_t i = 0; i < instruction->source_count; i++)
        whole |= (in[i] & low_bits(bits)) << i * bits;
    out[0] = whole;
}

static void unpack(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    uint32_t bits = type_bits(instruction->type) / instruction->destination_count;
    for (uint32_t i = 0; i < instruction->destination_count; i++)
        out[i] = in[0] >> i * bits & low_bits(bits);
}

static void bit_and(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    out[0] = truncate_to_type(instruction, in[0] & in[1]);
}

static void bit_or(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    out[0] = truncate_to_type(instruction, in[0] | in[1]);
}

static void bit_xor(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    out[0] = truncate_to_type(instruction, in[0] ^ in[1]);
}

static void bit_not(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    out[0] = truncate_to_type(instruction, ~in[0]);
}

static void logical_not(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    out[0] = truncate_to_type(instruction, in[0]) == 0;
}

static void truth_table(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    uint64_t result = 0;
    for (uint32_t row = 0; row < 8; row++)
        if (in[3] >> row & 1)
            result |= (row & 4 ? in[0] : ~in[0]) & (row & 2 ? in[1] : ~in[1]) &
                      (row & 1 ? in[2] : ~in[2]);
    out[0] = truncate_to_type(instruction, result);
}

static void shift_left(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    uint32_t amount = (uint32_t)in[1];
    out[0] = amount >= 64 ? 0 : truncate_to_type(instruction, in[0] << amount);
}

static void shift_right(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    out[0] = (uint64_t)(integer_value(instruction->type, in[0]) >> smaller((uint32_t)in[1], 64));
}

// A count of bits, clamped to 32 or wrapped, as the instruction says.
static uint64_t bit_count(const Instruction *instruction, uint64_t given) {
    return instruction->flags & FLAG_CLAMP ? smaller((uint32_t)given, 32) : given & 31;
}

static uint64_t joined(uint64_t low, uint64_t high) {
    return high << 32 | (uint32_t)low;
}

static void funnel_shift(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    uint64_t amount = bit_count(instruction, in[2]);
    out[0] =
        (uint32_t)(joined(in[0], in[1]) >> (instruction->mode == MODE_LEFT ? 32 - amount : amount));
}

// Each mode of prmt is a choice among four plain selectors.
static uint32_t byte_selector(Mode mode, uint64_t given) {
    static const uint16_t SELECTORS[MODE_COUNT][4] = {
        [MODE_F4E] = {0x3210, 0x4321, 0x5432, 0x6543},
        [MODE_B4E] = {0x5670, 0x6701, 0x7012, 0x0123},
        [MODE_RC8] = {0x0000, 0x1111, 0x2222, 0x3333},
        [MODE_ECL] = {0x3210, 0x3211, 0x3222, 0x3333},
        [MODE_ECR] = {0x0000, 0x1110, 0x2210, 0x3210},
        [MODE_RC16] = {0x1010, 0x3232, 0x1010, 0x3232},
    };
    return mode == MODE_NONE ? (uint16_t)given : SELECTORS[mode][given & 3];
}

static void permute(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    uint32_t selector = byte_selector(instruction->mode, in[2]);
    uint64_t result = 0;
    for (uint32_t i = 0; i < 4; i++, selector >>= 4) {
        uint64_t byte = joined(in[0], in[1]) >> 8 * (selector & 7) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    out[0] = result;
}

static void count_ones(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    out[0] = (uint64_t)__builtin_popcountll(truncate_to_type(instruction, in[0]));
}

static uint32_t significant_bits(uint64_t value) {
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

static void count_leading_zeros(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    out[0] = type_bits(instruction->type) - significant_bits(truncate_to_type(instruction, in[0]));
}

static void find_top_bit(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    WideInteger value = integer_value(instruction->type, in[0]);
    uint32_t length = significant_bits((uint64_t)(value < 0 ? ~value : value));
    bool as_shift = length > 0 && instruction->flags & FLAG_SHIFT_AMOUNT;
    out[0] = as_shift ? type_bits(instruction->type) - length : length - 1;
}

static void find_nth_one(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    (void)instruction;
    int64_t offset = (int32_t)in[2], wanted = offset < 0 ? -offset : offset;
    out[0] = UINT32_MAX;
    for (uint32_t bit = (uint32_t)in[1]; bit < 32; bit += offset < 0 ? UINT32_MAX : 1) {
        if (in[0] >> bit & 1 && --wanted <= 0)
            out[0] = bit;
        if (wanted <= 0)
            return;
    }
}

static void reverse(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    uint64_t result = 0;
    for (uint32_t bit = 0; bit < type_bits(instruction->type); bit++)
        result = result << 1 | (in[0] >> bit & 1);
    out[0] = result;
}

// The low `length` bits, with copies of the highest of them above if the type is signed.
static uint64_t extended_field(PtxType type, uint64_t bits, uint64_t length) {
    uint64_t mask = low_bits(length);
    bool is_negative = type_is_signed(type) && bits & (mask ^ mask >> 1);
    return type_extend(type, is_negative ? bits | ~mask : bits & mask);
}

// A field's position or length. PTX takes the low byte; a GPU does so only for 32-bit values.
static uint64_t field_bound(const Instruction *instruction, uint64_t given) {
    return type_size(instruction->type) == 8 ? smaller((uint32_t)given, 64) : given & 0xff;
}

static void extract_field(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    WideInteger shifted =
        integer_value(instruction->type, in[0]) >> smaller(field_bound(instruction, in[1]), 64);
    out[0] = extended_field(instruction->type, (uint64_t)shifted, field_bound(instruction, in[2]));
}

static void insert_field(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    uint64_t position = field_bound(instruction, in[2]), result = in[1];
    if (position < 64) {
        uint64_t mask = low_bits(field_bound(instruction, in[3])) << position;
        result = (result & ~mask) | (in[0] << position & mask);
    }
    out[0] = truncate_to_type(instruction, result);
}

static void make_mask(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    out[0] = (uint32_t)(low_bits(bit_count(instruction, in[1])) << bit_count(instruction, in[0]));
}

static void extend(const Instruction *instruction, const uint64_t *in, uint64_t *out) {
    out[0] = extended_field(instruction->type, in[0], bit_count(instruction, in[1]));
}

const ScalarRule SCALAR_BIT_RULES[] = {
    {OP_MOV, NUMBERS | ONLY(PRED), .function = move},
    {OP_PACK, NUMBERS, .function = pack},
    {OP_UNPACK, NUMBERS, .function = unpack},
    {OP_AND, INTEGERS | ONLY(PRED), .function = bit_and},
    {OP_OR, INTEGERS | ONLY(PRED), .function = bit_or},
    {OP_XOR, INTEGERS | ONLY(PRED), .function = bit_xor},
    {OP_NOT, INTEGERS | ONLY(PRED), .function = bit_not},
    {OP_CNOT, INTEGERS, .function = logical_not},
    {OP_LOP3, ONLY(B32), .function = truth_table},
    {OP_SHL, INTEGERS, .function = shift_left},
    {OP_SHR, INTEGERS, .function = shift_right},
    {OP_SHF, ONLY(B32), funnel_shift, .needs_mode = true},
    {OP_PRMT, ONLY(B32), .function = permute},
    {OP_POPC, ONLY(B32) | ONLY(B64), .function = count_ones},
    {OP_CLZ, ONLY(B32) | ONLY(B64), .function = count_leading_zeros},
    {OP_BFIND, INTEGERS_32_64, .function = find_top_bit},
    {OP_FNS, ONLY(B32), .function = find_nth_one},
    {OP_BREV, ONLY(B32) | ONLY(B64), .function = reverse},
    {OP_BFE, INTEGERS_32_64, .function = extract_field},
    {OP_BFI, INTEGERS_32_64, .function = insert_field},
    {OP_BMSK, ONLY(B32), .function = make_mask},
    {OP_SZEXT, INTEGERS_32, .function = extend},
    {0},
};
