// Both passes follow registers with no regard to order, as ptx/dataflow.c does. The first finds
// where each register may point. The second spreads suspicion through registers, memories and
// branches, until nothing changes.
#include "tracer/cpu/suspects.h"

#include <stdlib.h>
#include <string.h>

// The bits of a MemorySet. Those from FIRST_NAMED on are for the launch's `named`.
enum {
    BIT_SHARED,
    BIT_LOCAL,
    BIT_FRAME,
    BIT_PARAMETERS,
    BIT_OTHERS,
    FIRST_NAMED,
    MEMORY_BITS = 64
};
#define MEMORY(bit) ((MemorySet)1 << (bit))
#define ANY_MEMORY UINT64_MAX
#define ANY_ALLOCATION (ANY_MEMORY << BIT_OTHERS)

typedef struct {
    const LaunchState *launch;
    SuspectInputs inputs;
    Suspects found;
    MemorySet *targets; // by register
    bool *is_suspect;   // likewise
    bool *is_steered;   // by pc: a suspect branch decides whether it runs
    uint32_t *seen;     // by pc: the last branch whose sides came to it, plus 1
    bool *is_followed;  // by pc: a branch whose sides have been marked
    MemorySet suspect;  // memories that hold suspect values
    bool changed;
} Search;

uint64_t suspects_argument(const LaunchState *launch, const Instruction *load,
                           uint32_t destination) {
    uint64_t start = launch->program->registers.items[load->sources[0]].value + load->offset;
    uint64_t value = 0;
    size_t size = type_size(load->type);
    memcpy(&value, launch->config->parameters + start + destination * size, size);
    return value;
}

bool suspects_reads_flag(const Plan *plan, uint32_t pc) {
    const Instruction *load = &plan->program->instructions.items[pc];
    return plan->machine_code->ops[pc].wait_role == WAIT_READS ||
           (load->opcode == OP_LD && load->flags & (FLAG_VOLATILE | FLAG_STRONG | FLAG_UNCACHED) &&
            plan->instructions[pc].facts & FACT_FEEDS_BRANCH);
}

static MemorySet set_of(const Suspects *suspects, const Allocation *allocation) {
    for (size_t i = 0; i < suspects->named.count; i++)
        if (suspects->named.items[i] == allocation)
            return MEMORY(FIRST_NAMED + i);
    return MEMORY(BIT_OTHERS);
}

bool suspects_include(const Suspects *suspects, MemorySet set, const Allocation *allocation) {
    return set & set_of(suspects, allocation);
}

// Empty for a number that is no pointer.
static MemorySet target_of_value(Search *search, uint64_t value) {
    Suspects *found = &search->found;
    Allocation *allocation = allocations_near(search->launch->host->allocations, value);
    if (!allocation || allocation->freed)
        return 0;
    if (set_of(found, allocation) == MEMORY(BIT_OTHERS) &&
        FIRST_NAMED + found->named.count < MEMORY_BITS)
        *LIST_ADD(found->named) = allocation;
    return set_of(found, allocation);
}

// Empty for the spaces whose addresses can be anywhere.
static MemorySet memory_of_space(PtxSpace space) {
    static const MemorySet SETS[PTX_SPACE_COUNT] = {[PTX_SHARED] = MEMORY(BIT_SHARED),
                                                    [PTX_LOCAL] = MEMORY(BIT_LOCAL),
                                                    [PTX_FRAME] = MEMORY(BIT_FRAME),
                                                    [PTX_PARAM] = MEMORY(BIT_PARAMETERS)};
    return SETS[space];
}

// A pointer from memory may point anywhere. A product or a shifted value is an offset.
static MemorySet targets_of_result(Search *search, uint32_t pc, uint32_t destination) {
    const Instruction *instruction = &search->launch->code[pc];
    Opcode opcode = instruction->opcode;
    if (search->launch->plan->instructions[pc].reads_parameter)
        return target_of_value(search, suspects_argument(search->launch, instruction, destination));
    if (opcode_has(opcode, OPCODE_ACCESSES))
        return type_size(instruction->type) == sizeof(uint64_t) ? ANY_MEMORY : 0;
    if (opcode == OP_CVTA && memory_of_space(instruction->space))
        return memory_of_space(instruction->space);
    if (opcode == OP_MUL || opcode == OP_SHL)
        return 0;
    MemorySet targets = 0;
    for (uint32_t i = opcode == OP_MAD ? 2 : 0; i < instruction->source_count; i++)
        targets |= search->targets[instruction->sources[i]];
    return targets;
}

static void find_targets(Search *search) {
    const Program *program = search->launch->program;
    const Register *registers = program->registers.items;
    for (size_t reg = 0; reg < program->registers.count; reg++)
        if (registers[reg].kind == REGISTER_CONSTANT)
            search->targets[reg] = target_of_value(search, registers[reg].value);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t pc = 0; pc < program->instructions.count; pc++) {
            const Instruction *instruction = &search->launch->code[pc];
            for (uint32_t i = 0; i < instruction->destination_count; i++) {
                uint32_t reg = instruction->destinations[i];
                MemorySet targets =
                    register_is_wide(&registers[reg]) ? targets_of_result(search, pc, i) : 0;
                changed |= (targets & ~search->targets[reg]) != 0;
                search->targets[reg] |= targets;
            }
        }
    }
}

static MemorySet accessed_memory(const Search *search, const Instruction *access) {
    if (access->opcode == OP_TEX)
        return ANY_ALLOCATION;
    if (memory_of_space(access->space))
        return memory_of_space(access->space);
    MemorySet possible = access->space == PTX_GENERIC ? ANY_MEMORY : ANY_ALLOCATION;
    MemorySet targets = search->targets[access->sources[0]] & possible;
    return targets ? targets : possible;
}

static void raise_flag(Search *search, bool *flag) {
    search->changed |= !*flag;
    *flag = true;
}

// Marks all that can run after the branch and before its sides reconverge. A call through a pointer
// may go to any function.
static void mark_sides(Search *search, uint32_t branch) {
    const Program *program = search->launch->program;
    const Instruction *code = search->launch->code;
    uint32_t end = code[branch].opcode == OP_BRA ? code[branch].reconvergence_pc : PTX_NONE;
    LIST(uint32_t) open = {0};
    *LIST_ADD(open) = branch;
    while (open.count > 0) {
        uint32_t pc = open.items[--open.count];
        if (pc >= program->instructions.count || pc == end || search->seen[pc] == branch + 1)
            continue;
        search->seen[pc] = branch + 1;
        raise_flag(search, &search->is_steered[pc]);
        if (instruction_falls_through(&code[pc]))
            *LIST_ADD(open) = pc + 1;
        if (code[pc].opcode == OP_BRA)
            *LIST_ADD(open) = code[pc].target;
        const CallInfo *call =
            code[pc].opcode == OP_CALL ? &program->calls.items[code[pc].target] : NULL;
        for (uint32_t i = 1; call && !call->external && i < program->routines.count; i++)
            if (call->routine == i || call->routine == PTX_NONE)
                *LIST_ADD(open) = program->routines.items[i].entry;
    }
    free(open.items);
}

// Whether a source decides what the instruction does, and is more than data to it.
static bool decides_path(const Instruction *instruction, uint32_t source) {
    Opcode opcode = instruction->opcode;
    if (opcode == OP_DIV || opcode == OP_REM)
        return source == 1 && type_is_integer(instruction->type);
    if (opcode_has(opcode, OPCODE_ACCESSES))
        return source == 0 || opcode == OP_TEX;
    if (opcode == OP_SHFL || opcode == OP_VOTE || opcode == OP_MATCH || opcode == OP_REDUX)
        return source > 0;
    return !opcode_has(opcode, OPCODE_SCALAR | OPCODE_MATRIX);
}

static bool reads_suspect_argument(const Search *search, const Instruction *load, uint32_t index) {
    return search->inputs.is_suspect_argument(search->inputs.context,
                                              suspects_argument(search->launch, load, index));
}

static uint32_t flags_of(const Search *search, uint32_t pc) {
    const Instruction *instruction = &search->launch->code[pc];
    bool is_guarded = instruction->guard != PTX_NONE && search->is_suspect[instruction->guard];
    uint32_t flags = is_guarded || search->is_steered[pc] ? SUSPECT_PATH : 0;
    for (uint32_t i = 0; i < instruction->source_count; i++)
        if (search->is_suspect[instruction->sources[i]])
            flags |= decides_path(instruction, i) ? SUSPECT_PATH : SUSPECT_DATA;
    bool reads = opcode_has(instruction->opcode, OPCODE_ACCESSES) && instruction->opcode != OP_ST &&
                 !search->launch->plan->instructions[pc].reads_parameter;
    return flags |
           (reads && accessed_memory(search, instruction) & search->suspect ? SUSPECT_DATA : 0);
}

// Threads that exit under a suspect branch are missed by the callers of their function too.
static void spread_control(Search *search, uint32_t pc) {
    const Instruction *instruction = &search->launch->code[pc];
    bool is_guarded = instruction->guard != PTX_NONE && search->is_suspect[instruction->guard];
    bool is_indirect = instruction->opcode == OP_CALL && instruction->source_count > 0 &&
                       search->is_suspect[instruction->sources[0]];
    if (search->is_followed[pc] || !opcode_has(instruction->opcode, OPCODE_CONTROL))
        return;
    if (instruction->opcode == OP_EXIT && search->launch->program->sites.items[pc].routine > 0)
        mark_sides(search, 0);
    else if (is_guarded || is_indirect)
        mark_sides(search, pc);
    else
        return;
    search->is_followed[pc] = true;
}

static void spread(Search *search, uint32_t pc) {
    const Instruction *instruction = &search->launch->code[pc];
    uint32_t flags = search->found.flags[pc] = (uint8_t)flags_of(search, pc);
    bool is_argument = search->launch->plan->instructions[pc].reads_parameter;
    for (uint32_t i = 0; i < instruction->destination_count; i++)
        if (instruction->destinations[i] != REGISTER_SINK &&
            (flags || (is_argument && reads_suspect_argument(search, instruction, i))))
            raise_flag(search, &search->is_suspect[instruction->destinations[i]]);
    if (flags & SUSPECT_PATH)
        spread_control(search, pc);
    if (flags && opcode_has(instruction->opcode, OPCODE_WRITES)) {
        MemorySet spoiled = search->found.spoiled |= accessed_memory(search, instruction);
        search->changed |= (spoiled & ~search->suspect) != 0;
        search->suspect |= spoiled;
    }
}

// Parameters that are read by an index are not judged one by one, and 0 stands for any value.
static MemorySet suspect_at_start(const Search *search) {
    const Allocations *table = search->launch->host->allocations;
    SuspectInputs inputs = search->inputs;
    MemorySet set = inputs.is_suspect_argument(inputs.context, 0) ? MEMORY(BIT_PARAMETERS) : 0;
    for (size_t i = 0; i < table->sorted.count; i++)
        if (!table->sorted.items[i]->freed &&
            inputs.is_suspect(inputs.context, table->sorted.items[i]))
            set |= set_of(&search->found, table->sorted.items[i]);
    return set;
}

static void sum_up(Search *search, uint32_t pc) {
    const LaunchState *launch = search->launch;
    const Instruction *instruction = &launch->code[pc];
    Opcode opcode = instruction->opcode;
    Suspects *found = &search->found;
    bool is_external =
        opcode == OP_CALL && launch->program->calls.items[instruction->target].external;
    if (opcode_has(opcode, OPCODE_WRITES))
        found->written |= accessed_memory(search, instruction);
    found->has_ordering |=
        found->flags[pc] && (launch->plan->instructions[pc].facts & FACT_STEERS_LOOP ||
                             suspects_reads_flag(launch->plan, pc));
    if (found->flags[pc] & SUSPECT_PATH) {
        found->has_path = true;
        found->has_ordering |= opcode == OP_BAR || opcode == OP_WARP_SYNC || opcode == OP_MEMBAR ||
                               opcode == OP_COPY_WAIT || instruction->flags & FLAG_RELEASE;
        found->has_abort |= opcode == OP_TRAP || is_external;
        found->misplaced |=
            opcode_has(opcode, OPCODE_ACCESSES) ? accessed_memory(search, instruction) : 0;
    }
    // A function such as printf or free follows the pointers among its arguments.
    if (is_external && search->suspect & (MEMORY(BIT_FRAME) | MEMORY(BIT_LOCAL)))
        found->flags[pc] |= SUSPECT_PATH;
}

Suspects suspects_find(const LaunchState *launch, SuspectInputs inputs) {
    size_t count = launch->program->instructions.count,
           registers = launch->program->registers.count;
    Search search = {launch,
                     inputs,
                     .found.flags = alloc_zeroed(count, sizeof(uint8_t)),
                     .targets = alloc_zeroed(registers, sizeof(MemorySet)),
                     .is_suspect = alloc_zeroed(registers, sizeof(bool)),
                     .is_steered = alloc_zeroed(count, sizeof(bool)),
                     .seen = alloc_zeroed(count, sizeof(uint32_t)),
                     .is_followed = alloc_zeroed(count, sizeof(bool))};
    find_targets(&search);
    search.suspect = suspect_at_start(&search);
    do {
        search.changed = false;
        for (uint32_t pc = 0; pc < count; pc++)
            spread(&search, pc);
    } while (search.changed);
    for (uint32_t pc = 0; pc < count; pc++)
        sum_up(&search, pc);
    free(search.targets);
    free(search.is_suspect);
    free(search.is_steered);
    free(search.seen);
    free(search.is_followed);
    return search.found;
}

void suspects_free(Suspects *suspects) {
    free(suspects->flags);
    free((void *)suspects->named.items);
}
