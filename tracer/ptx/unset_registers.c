#include "tracer/ptx/unset_registers.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH = 64 }; // registers that are followed at once, a bit for each

typedef struct {
    const Program *program;
    LIST(uint32_t) followed; // registers
    uint32_t *numbers;       // by register: its index in `followed`, plus 1
    uint64_t *unset;         // by instruction: those of the batch that may be unset before it
} Search;

static void follow(Search *search, uint32_t reg) {
    if (search->numbers[reg] || search->program->registers.items[reg].kind != REGISTER_VARIABLE)
        return;
    *LIST_ADD(search->followed) = reg;
    search->numbers[reg] = (uint32_t)search->followed.count;
}

// Most registers are read only after a write in the same basic block, and need no search.
static void find_long_lived(Search *search) {
    const Program *program = search->program;
    uint32_t *written_in = alloc_zeroed(program->registers.count, sizeof *written_in);
    for (uint32_t pc = 0, basic_block = 0; pc < program->instructions.count; pc++) {
        const Instruction *instruction = &program->instructions.items[pc];
        basic_block += pc == 0 || instruction->flags & FLAG_STARTS_BASIC_BLOCK;
        for (uint32_t i = 0; i < instruction->source_count; i++)
            if (written_in[instruction->sources[i]] != basic_block &&
                instruction->sources[i] != REGISTER_FRAME)
                follow(search, instruction->sources[i]);
        if (instruction->guard != PTX_NONE && written_in[instruction->guard] != basic_block)
            follow(search, instruction->guard);
        for (uint32_t i = 0; instruction->guard == PTX_NONE && i < instruction->destination_count;
             i++)
            written_in[instruction->destinations[i]] = basic_block;
    }
    free(written_in);
}

// The operands of each product, and whatever is copied into them.
static void find_fragments(Search *search) {
    const Program *program = search->program;
    for (size_t known = SIZE_MAX; known != search->followed.count;) {
        known = search->followed.count;
        for (size_t pc = program->instructions.count; pc-- > 0;) {
            const Instruction *instruction = &program->instructions.items[pc];
            bool feeds = instruction->opcode == OP_MMA;
            for (uint32_t i = 0; i < instruction->destination_count; i++)
                feeds |= opcode_has(instruction->opcode, OPCODE_COPIES) &&
                         search->numbers[instruction->destinations[i]];
            for (uint32_t i = 0; feeds && i < instruction->source_count; i++)
                if (instruction->sources[i] > REGISTER_CARRY)
                    follow(search, instruction->sources[i]);
        }
    }
}

// The register's bit in the batch that starts at number `first`, or 0.
static uint64_t bit_of(const Search *search, uint32_t first, uint32_t reg) {
    uint32_t index = search->numbers[reg] - 1 - first;
    return search->numbers[reg] > first && index < BATCH ? 1ULL << index : 0;
}

// Passes on what is still unset after the instruction. Returns whether a loop must be gone round
// again.
static bool step(Search *search, uint32_t first, uint32_t pc) {
    const Instruction *instruction = &search->program->instructions.items[pc];
    uint64_t unset = search->unset[pc];
    for (uint32_t i = 0; instruction->guard == PTX_NONE && i < instruction->destination_count; i++)
        unset &= ~bit_of(search, first, instruction->destinations[i]);
    if (instruction_falls_through(instruction))
        search->unset[pc + 1] |= unset;
    if (instruction->opcode != OP_BRA || !(unset & ~search->unset[instruction->target]))
        return false;
    search->unset[instruction->target] |= unset;
    return instruction->target <= pc;
}

static void follow_batch(Search *search, uint32_t first, UnsetRegisters *found) {
    const Program *program = search->program;
    memset(search->unset, 0, program->instructions.count * sizeof *search->unset);
    for (size_t i = 0; i < program->routines.count; i++)
        search->unset[program->routines.items[i].entry] = UINT64_MAX;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = 0; pc < program->instructions.count; pc++)
            changed |= step(search, first, pc);
    }
    uint64_t listed = 0;
    for (uint32_t pc = 0; pc < program->instructions.count; pc++) {
        const Instruction *reader = &program->instructions.items[pc];
        uint32_t count = reader->source_count + (reader->guard != PTX_NONE ? 1U : 0U);
        for (uint32_t i = 0; search->unset[pc] & ~listed && i < count; i++) {
            uint32_t reg = i < reader->source_count ? reader->sources[i] : reader->guard;
            uint64_t bit = bit_of(search, first, reg);
            if (bit & search->unset[pc] & ~listed)
                *LIST_ADD(*found) = (UnsetRegister){reg, pc};
            listed |= bit & search->unset[pc];
        }
    }
}

static UnsetRegisters find(const Program *program, void (*choose)(Search *search)) {
    Search search = {program, .numbers = alloc_zeroed(program->registers.count, sizeof(uint32_t)),
                     .unset = alloc_zeroed(program->instructions.count + 1, sizeof(uint64_t))};
    UnsetRegisters found = {0};
    choose(&search);
    for (uint32_t first = 0; first < search.followed.count; first += BATCH)
        follow_batch(&search, first, &found);
    free(search.followed.items);
    free(search.numbers);
    free(search.unset);
    return found;
}

UnsetRegisters unset_registers_find(const Program *program) {
    return find(program, find_long_lived);
}

UnsetRegisters unset_fragments_find(const Program *program) {
    return find(program, find_fragments);
}
