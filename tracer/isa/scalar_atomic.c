// What atomic operations leave in memory.
#include "tracer/isa/scalar_formats.h"
#include "tracer/isa/scalar_rules.h"
#include "tracer/ptx/mbarrier.h"

#include <math.h>

// Most are an ordinary instruction on the value found and the operand.
static uint64_t combine(const Instruction *atomic, uint64_t found, const uint64_t *operands,
                        bool in_shared) {
    static const uint8_t OPCODES[MODE_COUNT] = {
        [MODE_AND] = OP_AND, [MODE_OR] = OP_OR,   [MODE_XOR] = OP_XOR,
        [MODE_ADD] = OP_ADD, [MODE_MIN] = OP_MIN, [MODE_MAX] = OP_MAX,
    };
    Instruction plain = {OPCODES[atomic->mode], atomic->type, .source_count = 2};
    // Global memory's own adder has no subnormal numbers in single precision, and in double
    // precision passes a NaN on as it is.
    for (int i = 0; atomic->type == TYPE_F64 && !in_shared && i < 2; i++)
        if (isnan(double_from_bits(i ? found : operands[0])))
            return i ? found : operands[0];
    if (atomic->type == TYPE_F32 && !in_shared)
        plain.flags = FLAG_FTZ;
    uint64_t in[MAX_SOURCES] = {found, operands[0]}, out[MAX_DESTINATIONS];
    scalar_function (&plain)(&plain, in, out);
    return out[0];
}

// The most common case, which needs no search for a rule.
static uint64_t add_integers(const Instruction *atomic, uint64_t found, const uint64_t *operands,
                             bool in_shared) {
    (void)in_shared;
    return type_extend(atomic->type, found + operands[0]);
}

// With normal numbers throughout, every adder agrees with the host's.
static uint64_t add_singles(const Instruction *atomic, uint64_t found, const uint64_t *operands,
                            bool in_shared) {
    float old = single_from_bits((uint32_t)found), given = single_from_bits((uint32_t)operands[0]);
    return isnormal(old) && isnormal(given) && isnormal(old + given)
               ? single_to_bits(old + given)
               : combine(atomic, found, operands, in_shared);
}

static uint64_t replace(const Instruction *atomic, uint64_t found, const uint64_t *operands,
                        bool in_shared) {
    (void)in_shared;
    uint64_t old = type_extend(atomic->type, found), given = type_extend(atomic->type, operands[0]);
    switch (atomic->mode) {
    case MODE_CAS:
        return old == given ? type_extend(atomic->type, operands[1]) : old;
    case MODE_INC:
        return old >= given ? 0 : old + 1;
    case MODE_DEC:
        return old == 0 || old > given ? given : old - 1;
    default:
        return given;
    }
}

// The operand is what to take from the two counts of an mbarrier.
static uint64_t arrive(const Instruction *atomic, uint64_t found, const uint64_t *operands,
                       bool in_shared) {
    (void)atomic, (void)in_shared;
    uint64_t left = found - operands[0];
    if (operands[0] == 0 || left & MBARRIER_COUNT_MASK)
        return left;
    return left + ((uint64_t)1 << MBARRIER_PHASE_SHIFT) +
           (left >> MBARRIER_EXPECTED_SHIFT & MBARRIER_COUNT_MASK);
}

AtomicFunction scalar_atomic(const Instruction *instruction) {
    static const struct {
        Mode mode;
        uint32_t types;
        AtomicFunction function;
    } RULES[] = {
        {MODE_ADD, INTEGERS_32_64, add_integers},
        {MODE_ADD, ONLY(F32), add_singles},
        {MODE_ADD, FLOATS, combine},
        {MODE_AND, INTEGERS_32_64, combine},
        {MODE_OR, INTEGERS_32_64, combine},
        {MODE_XOR, INTEGERS_32_64, combine},
        {MODE_MIN, INTEGERS_32_64, combine},
        {MODE_MAX, INTEGERS_32_64, combine},
        {MODE_CAS, INTEGERS_16 | INTEGERS_32_64, replace},
        {MODE_EXCH, INTEGERS_32_64, replace},
        {MODE_INC, ONLY(U32), replace},
        {MODE_DEC, ONLY(U32), replace},
        {MODE_ARRIVE, ONLY(U64), arrive},
    };
    for (size_t i = 0; i < COUNT_OF(RULES); i++)
        if (RULES[i].mode == instruction->mode && types_have(RULES[i].types, instruction->type))
            return RULES[i].function;
    return NULL;
}
