// Finds the rule for an instruction.
#include "tracer/isa/scalar_rules.h"

static const ScalarRule *const TABLES[] = {
    SCALAR_INTEGER_RULES, SCALAR_BIT_RULES,     SCALAR_FLOAT_RULES,
    SCALAR_CONVERT_RULES, SCALAR_COMPARE_RULES,
};

static bool applies(const ScalarRule *rule, const Instruction *instruction) {
    uint32_t second_types = rule->second_types ? rule->second_types : ONLY(NONE);
    return rule->opcode == instruction->opcode && types_have(rule->types, instruction->type) &&
           types_have(second_types, instruction->second_type) &&
           (!rule->needs_mode || instruction->mode != MODE_NONE);
}

ScalarFunction scalar_function(const Instruction *instruction) {
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        for (const ScalarRule *rule = TABLES[i]; rule->function; rule++)
            if (applies(rule, instruction))
                return rule->function;
    return NULL;
}
