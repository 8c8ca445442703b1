// Comparisons, tests of a number's class, and selections.
#include "tracer/isa/scalar_formats.h"
#include "tracer/isa/scalar_rules.h"

#include <math.h>

typedef enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 } Ordering;

// The orders for which each comparison holds.
static const uint8_t HOLDS[MODE_COUNT] = {
    [MODE_EQ] = EQUAL,
    [MODE_NE] = LESS | GREATER,
    [MODE_LT] = LESS,
    [MODE_LE] = LESS | EQUAL,
    [MODE_GT] = GREATER,
    [MODE_GE] = GREATER | EQUAL,
    [MODE_LO] = LESS,
    [MODE_LS] = LESS | EQUAL,
    [MODE_HI] = GREATER,
    [MODE_HS] = GREATER | EQUAL,
    [MODE_EQU] = UNORDERED | EQUAL,
    [MODE_NEU] = UNORDERED | LESS | GREATER,
    [MODE_LTU] = UNORDERED | LESS,
    [MODE_LEU] = UNORDERED | LESS | EQUAL,
    [MODE_GTU] = UNORDERED | GREATER,
    [MODE_GEU] = UNORDERED | GREATER | EQUAL,
    [MODE_NUM] = LESS | EQUAL | GREATER,
    [MODE_NAN] = UNORDERED,
};

static Ordering order_of(const Instruction *instruction, PtxType type, uint64_t first,
                         uint64_t second) {
    if (type_is_integer(type)) {
        WideInteger difference = integer_value(type, first) - integer_value(type, second);
        return difference < 0 ? LESS : difference > 0 ? GREATER : EQUAL;
    }
    double left = format_source(instruction, format_element(type), first);
    double right = format_source(instruction, format_element(type), second);
    return left < right ? LESS : left > right ? GREATER : left == right ? EQUAL : UNORDERED;
}

// Compares the elements that lie `shift` bits up in the first two sources.
static bool holds(const Instruction *instruction, PtxType type, const uint64_t *in,
                  uint32_t shift) {
    return HOLDS[instruction->mode] & order_of(instruction, type, in[0] >> shift, in[1] >> shift);
}

static bool with_predicate(const Instruction *instruction, bool outcome, const uint64_t *in) {
    switch (instruction->logic) {
    case MODE_AND:
        return outcome && in[2];
    case MODE_OR:
        return outcome || in[2];
    case MODE_XOR:
        return outcome != (in[2] != 0);
    default:
        return outcome;
    }
}

static void set_predicates(const Instruction *setp, const uint64_t *in, uint64_t *out) {
    bool first = holds(setp, setp->type, in, 0);
    out[0] = with_predicate(setp, first, in);
    if (setp->destination_count < 2)
        return;
    bool second = types_have(HALF_PAIRS, setp->type) ? holds(setp, setp->type, in, 16) : !first;
    out[1] = with_predicate(setp, second, in);
}

static void set_value(const Instruction *set, const uint64_t *in, uint64_t *out) {
    bool is_pair = types_have(HALF_PAIRS, set->second_type);
    uint64_t truth = is_pair ? 0xffff : UINT64_MAX, result = 0;
    if (type_is_float(set->type))
        truth = format_bits(format_element(set->type), 1, ROUND_NEAREST);
    for (uint32_t shift = 0; shift <= (is_pair ? 16U : 0U); shift += 16)
        if (with_predicate(set, holds(set, set->second_type, in, shift), in))
            result |= truth << shift;
    out[0] = type_extend(set->type, result);
}

static void select_by_sign(const Instruction *slct, const uint64_t *in, uint64_t *out) {
    bool picks_first = order_of(slct, slct->second_type, in[2], 0) & (GREATER | EQUAL);
    out[0] = type_extend(slct->type, picks_first ? in[0] : in[1]);
}

static void select_by_predicate(const Instruction *selp, const uint64_t *in, uint64_t *out) {
    out[0] = type_extend(selp->type, in[2] ? in[0] : in[1]);
}

// Zero counts as normal.
static void test_class(const Instruction *testp, const uint64_t *in, uint64_t *out) {
    double value = format_value(testp->type, in[0]);
    bool is_subnormal =
        value != 0 && format_value(testp->type, format_flush(testp->type, in[0])) == 0;
    const bool classes[MODE_COUNT] = {
        [MODE_FINITE] = isfinite(value),
        [MODE_INFINITE] = isinf(value),
        [MODE_NUMBER] = !isnan(value),
        [MODE_NOTANUMBER] = isnan(value),
        [MODE_NORMAL] = isfinite(value) && !is_subnormal,
        [MODE_SUBNORMAL] = is_subnormal,
    };
    out[0] = classes[testp->mode];
}

const ScalarRule SCALAR_COMPARE_RULES[] = {
    {OP_SETP, NUMBERS, set_predicates, .needs_mode = true},
    {OP_SET, NUMBERS, set_value, NUMBERS, .needs_mode = true},
    {OP_SLCT, NUMBERS, select_by_sign, .second_types = ONLY(S32) | ONLY(F32)},
    {OP_SELP, NUMBERS, .function = select_by_predicate},
    {OP_TESTP, FLOATS_32_64, test_class, .needs_mode = true},
    {0},
};
