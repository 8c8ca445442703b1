#include "tracer/ptx/values.h"

#include <stdlib.h>
#include <string.h>

// How many instructions back a value is followed.
enum { MAX_DEPTH = 12 };
// A compiler may copy the step of a loop into each side of a branch.
enum { MAX_COUNTER_WRITERS = 4 };
// A constant below this is an offset, and not the address of a variable.
enum { LOWEST_ADDRESS = SHARED_SLOT_MARGIN };

static void add_writer(Values *values, uint32_t variable, uint32_t pc) {
    Writers *writers = &values->writers[variable];
    *writers = (Writers){writers->first == PTX_NONE ? pc : writers->first, pc};
}

static bool is_in_frame(const Values *values, const Instruction *access) {
    if (!opcode_has(access->opcode, OPCODE_ACCESSES) || access->space != PTX_GENERIC ||
        access->vector != 1)
        return false;
    const Instruction *base = values_writer(values, access->sources[0]);
    return base && base->opcode == OP_CVTA && base->space == PTX_LOCAL && !(base->flags & FLAG_TO);
}

static void find_slots(Values *values) {
    Map by_place = {0};
    for (uint32_t pc = 0; pc < values->count; pc++) {
        const Instruction *access = &values->code[pc];
        values->slots[pc] = PTX_NONE;
        if (!is_in_frame(values, access))
            continue;
        uint64_t *slot = map_insert(&by_place, hash_word(access->sources[0], access->offset));
        if (*slot == 0)
            *slot = values->variable_count++;
        values->slots[pc] = (uint32_t)*slot;
        if (access->opcode == OP_ST)
            add_writer(values, values->slots[pc], pc);
    }
    map_free(&by_place);
}

Values values_new(const Program *program) {
    Values values = {program, program->instructions.items, (uint32_t)program->instructions.count,
                     .variable_count = (uint32_t)program->registers.count};
    size_t most = (size_t)values.variable_count + values.count;
    values.writers = memset(alloc_zeroed(most, sizeof(Writers)), 0xff, most * sizeof(Writers));
    values.slots = alloc_zeroed(values.count, sizeof *values.slots);
    for (uint32_t pc = 0; pc < values.count; pc++)
        for (uint32_t i = 0; i < values.code[pc].destination_count; i++)
            add_writer(&values, values.code[pc].destinations[i], pc);
    find_slots(&values);
    for (const Instruction *access = values.code; access < values.code + values.count; access++)
        if (opcode_has(access->opcode, OPCODE_WRITES) && values_is_shared_access(&values, access))
            *map_insert(&values.written_arrays, values_array(&values, access)) = true;
    return values;
}

void values_free(Values *values) {
    free(values->writers);
    free(values->slots);
    map_free(&values->written_arrays);
}

const Instruction *values_writer(const Values *values, uint32_t reg) {
    Writers writers = values->writers[reg];
    return writers.first != PTX_NONE && writers.first == writers.last ? &values->code[writers.first]
                                                                      : NULL;
}

bool values_is_shared_access(const Values *values, const Instruction *instruction) {
    return opcode_has(instruction->opcode, OPCODE_ACCESSES) &&
           values->slots[instruction - values->code] == PTX_NONE &&
           (instruction->space == PTX_GENERIC || instruction->space == PTX_GLOBAL ||
            instruction->space == PTX_SHARED);
}

uint32_t values_copied(const Values *values, const Instruction *instruction) {
    uint32_t slot = values->slots[instruction - values->code];
    if (slot != PTX_NONE)
        return instruction->opcode == OP_ST ? instruction->sources[1] : slot;
    // Unoptimized, `a[i] = b[i] = x` loads what it has just stored.
    if (instruction->opcode == OP_LD && !(instruction->flags & FLAG_STARTS_BASIC_BLOCK) &&
        instruction > values->code) {
        const Instruction *store = instruction - 1;
        if (store->opcode == OP_ST && store->sources[0] == instruction->sources[0] &&
            store->offset == instruction->offset && store->type == instruction->type &&
            store->vector == 1)
            return store->sources[1];
    }
    return instruction->opcode == OP_MOV ? instruction->sources[0] : PTX_NONE;
}

uint32_t values_origin(const Values *values, uint32_t reg) {
    for (uint32_t depth = 0; depth < MAX_DEPTH; depth++) {
        const Instruction *writer = values_writer(values, reg);
        uint32_t from = writer ? values_copied(values, writer) : PTX_NONE;
        if (from == PTX_NONE || values->writers[from].first != values->writers[from].last)
            break;
        reg = from;
    }
    return reg;
}

// An address is the same one in its own space and as a generic address.
static uint32_t origin_in_any_space(const Values *values, uint32_t reg) {
    for (uint32_t depth = 0;; depth++) {
        reg = values_origin(values, reg);
        const Instruction *writer = values_writer(values, reg);
        if (!writer || writer->opcode != OP_CVTA || depth == MAX_DEPTH)
            return reg;
        reg = writer->sources[0];
    }
}

static bool are_same(const Values *values, uint32_t one, uint32_t other, uint32_t depth) {
    one = origin_in_any_space(values, one);
    other = origin_in_any_space(values, other);
    if (one == other)
        return true;
    const Instruction *first = values_writer(values, one), *second = values_writer(values, other);
    if (!first || !second || depth == MAX_DEPTH || first->destinations[0] != one ||
        second->destinations[0] != other ||
        !(opcode_has(first->opcode, OPCODE_SCALAR) || first->opcode == OP_LD) ||
        first->opcode != second->opcode || first->mode != second->mode ||
        first->offset != second->offset || first->source_count != second->source_count)
        return false;
    for (uint32_t i = 0; i < first->source_count; i++)
        if (!are_same(values, first->sources[i], second->sources[i], depth + 1))
            return false;
    return true;
}

bool values_are_same(const Values *values, uint32_t one, uint32_t other) {
    return are_same(values, one, other, 0);
}

static uint64_t array_of(const Values *values, uint32_t reg, uint32_t depth) {
    if (values->writers[reg].first == PTX_NONE && reg < values->program->registers.count) {
        const Register *declared = &values->program->registers.items[reg];
        return declared->kind == REGISTER_CONSTANT && (int64_t)declared->value >= LOWEST_ADDRESS
                   ? declared->value
                   : 0;
    }
    if (values->writers[reg].first == PTX_NONE || depth == 2 * MAX_DEPTH)
        return 0;
    const Instruction *writer = &values->code[values->writers[reg].first];
    if (values_copied(values, writer) != PTX_NONE)
        return array_of(values, values_copied(values, writer), depth + 1);
    if (writer->opcode == OP_LD && writer->space != PTX_FRAME &&
        type_size(writer->type) == sizeof(uint64_t)) {
        uint32_t base = values_origin(values, writer->sources[0]);
        uint64_t holder = writer->space == PTX_PARAM ? base : array_of(values, base, depth + 1);
        return hash_word(holder, writer->offset + (writer->destinations[0] != reg));
    }
    if (writer->opcode != OP_ADD && writer->opcode != OP_CVTA && writer->opcode != OP_CVT)
        return writer->opcode == OP_MAD ? array_of(values, writer->sources[2], depth + 1) : 0;
    uint64_t array = array_of(values, writer->sources[0], depth + 1);
    return array || writer->opcode != OP_ADD ? array
                                             : array_of(values, writer->sources[1], depth + 1);
}

uint64_t values_array(const Values *values, const Instruction *access) {
    return array_of(values, access->sources[0], 0);
}

// Whether the innermost loop around the instruction has a barrier.
static bool is_in_lockstep_loop(const Values *values, uint32_t pc) {
    for (uint32_t end = pc; end < values->count; end++) {
        if (values->code[end].opcode != OP_BRA || values->code[end].target > pc)
            continue;
        for (uint32_t inside = values->code[end].target; inside < end; inside++)
            if (values->code[inside].opcode == OP_BAR)
                return true;
        break;
    }
    return false;
}

// `counter` is a register with several writers that is taken to be uniform, or PTX_NONE.
static bool is_uniform(const Values *values, uint32_t reg, uint32_t counter, uint32_t depth);

static bool has_uniform_result(const Values *values, const Instruction *writer, uint32_t counter,
                               uint32_t depth) {
    if (values_copied(values, writer) != PTX_NONE)
        return is_uniform(values, values_copied(values, writer), counter, depth);
    bool reads_fixed_memory =
        writer->opcode == OP_LD &&
        (writer->space == PTX_PARAM || writer->space == PTX_CONST ||
         (values_is_shared_access(values, writer) && values_array(values, writer) &&
          !map_find(&values->written_arrays, values_array(values, writer))));
    if (!reads_fixed_memory && !opcode_has(writer->opcode, OPCODE_SCALAR))
        return false;
    for (uint32_t i = 0; i < writer->source_count; i++)
        if (!is_uniform(values, writer->sources[i], counter, depth))
            return false;
    return true;
}

bool values_writes(const Values *values, uint32_t pc, uint32_t variable) {
    const Instruction *instruction = &values->code[pc];
    bool found = instruction->opcode == OP_ST && values->slots[pc] == variable;
    for (uint32_t i = 0; i < instruction->destination_count; i++)
        found |= instruction->destinations[i] == variable;
    return found;
}

static bool is_uniform(const Values *values, uint32_t reg, uint32_t counter, uint32_t depth) {
    reg = values_origin(values, reg);
    Writers writers = values->writers[reg];
    if (writers.first == PTX_NONE) {
        if (reg >= values->program->registers.count)
            return false;
        const Register *declared = &values->program->registers.items[reg];
        return declared->kind == REGISTER_CONSTANT ||
               (declared->kind == REGISTER_SPECIAL &&
                special_scope((SpecialRegister)declared->value) == VARIES_BY_LAUNCH);
    }
    if (reg == counter || depth == MAX_DEPTH)
        return reg == counter;
    if (writers.first == writers.last)
        return has_uniform_result(values, &values->code[writers.first], counter, depth + 1);
    // The counter of a loop in which all threads pass a barrier, such as the level of a search.
    bool counts = false;
    for (uint32_t pc = writers.first, seen = 0; pc <= writers.last; pc++) {
        if (!values_writes(values, pc, reg))
            continue;
        if (counter != PTX_NONE || ++seen > MAX_COUNTER_WRITERS ||
            !has_uniform_result(values, &values->code[pc], reg, depth + 1))
            return false;
        counts |= !has_uniform_result(values, &values->code[pc], REGISTER_SINK, depth + 1) &&
                  is_in_lockstep_loop(values, pc);
    }
    return counts;
}

bool values_is_uniform(const Values *values, uint32_t reg) {
    return is_uniform(values, reg, PTX_NONE, 0);
}

uint32_t values_varying_part(const Values *values, uint32_t reg) {
    for (uint32_t depth = 0;; depth++) {
        reg = values_origin(values, reg);
        const Instruction *writer = values_writer(values, reg);
        if (!writer || !opcode_has(writer->opcode, OPCODE_SCALAR) || depth == MAX_DEPTH)
            return reg;
        uint32_t varying = 0, part = reg;
        for (uint32_t i = 0; i < writer->source_count; i++) {
            if (!values_is_uniform(values, writer->sources[i])) {
                part = writer->sources[i];
                varying++;
            }
        }
        if (varying != 1)
            return reg;
        reg = part;
    }
}
