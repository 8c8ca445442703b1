// Instruction scheduling: cuts each basic block into bursts, by how many loads in a row each
// instruction has to wait for.
//
// In a basic block that is predicated or unrolled, arithmetic on a loaded value is deferred: the
// warp waits only when something else needs the result.
#include "tracer/estimate/shapes.h"

#include "tracer/base/numbers.h"
#include "tracer/ptx/registers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A use of a load from an earlier basic block is one level deep, since it may have come by now. A
// use of one from this block is two levels deeper than the load.
enum { LEVEL_OF_EARLIER_LOAD = 1, LEVELS_PER_LOAD = 2 };

// What the scheduler knows of a register.
typedef struct {
    uint64_t loads;       // the bits of the loads that its value may still wait for
    uint64_t any_loads;   // those of all that write it, for a use in another basic block
    uint32_t basic_block; // 1 plus the start of the one that set the next two
    uint32_t level;
    float ready; // cycles into its burst
} Operand;

// The last write to global memory or to shared memory, past which a load cannot move.
typedef struct {
    const Instruction *store;
    uint32_t level;
    float issued;
    bool has_one_base; // all the basic block's writes there so far have the same
} Fence;

typedef struct {
    MachineCode *code;
    const Values *values;
    const GpuModel *model;
    Operand *operands;
    uint32_t start, end; // the current basic block
    Shape shape;
    Fence fences[2];
    uint32_t floor; // no instruction goes in a lower level
    LIST(Burst) levels;
} Schedule;

// An access needs its address at once. Only a loop's stores can be put off with their values.
static bool can_defer(const Schedule *schedule, uint32_t pc, uint32_t source) {
    const Instruction *instruction = &schedule->values->code[pc];
    const MachineOp *op = &schedule->code->ops[pc];
    if (opcode_has(instruction->opcode, OPCODE_SCALAR))
        return schedule->shape != SHAPE_PLAIN || op->cycles[PIPE_ISSUE] == 0;
    if (op->is_free)
        return schedule->shape != SHAPE_PLAIN;
    if (instruction->opcode != OP_ST || source == 0 || schedule->shape == SHAPE_PLAIN)
        return false;
    for (uint32_t other = schedule->start;
         instruction->space != PTX_SHARED && other < schedule->end; other++)
        if (schedule->code->ops[other].load_bit &&
            !(schedule->values->code[other].flags & FLAG_READ_ONLY))
            return false;
    return true;
}

typedef struct {
    uint32_t level;
    float ready;
    uint64_t needs, defers;
} Placement;

static void place_after(Placement *place, uint32_t level, float ready) {
    if (level >= place->level)
        place->ready = level > place->level ? ready : fmaxf(place->ready, ready);
    place->level = (uint32_t)larger(place->level, level);
}

static void place_after_operand(const Schedule *schedule, Placement *place, uint32_t reg,
                                bool is_deferred) {
    const Operand *operand = &schedule->operands[reg];
    bool is_local = operand->basic_block == schedule->start + 1;
    uint64_t loads = operand->loads | (is_local ? 0 : operand->any_loads);
    *(is_deferred ? &place->defers : &place->needs) |= loads;
    if (is_local && (is_deferred || !loads))
        place_after(place, operand->level, operand->ready);
    else if (loads && !is_deferred)
        place_after(place, is_local ? operand->level + LEVELS_PER_LOAD : LEVEL_OF_EARLIER_LOAD, 0);
}

// Keeps a load behind the writes that it may alias, and a write behind the one before.
static void place_after_writes(Schedule *schedule, Placement *place, const Instruction *access) {
    Fence *fence = &schedule->fences[access->space == PTX_SHARED];
    bool writes = opcode_has(access->opcode, OPCODE_WRITES);
    bool is_apart = fence->store && fence->has_one_base &&
                    fence->store->sources[0] == access->sources[0] &&
                    fence->store->offset != access->offset;
    if (fence->store && (writes || !(is_apart || access->flags & FLAG_READ_ONLY)))
        place_after(place, fence->level, fence->issued);
    if (writes)
        *fence = (Fence){access, place->level, place->ready, !fence->store || is_apart};
}

static Burst *level_at(Schedule *schedule, uint32_t level) {
    while (schedule->levels.count <= level)
        *LIST_ADD(schedule->levels) = (Burst){.site = PTX_NONE};
    return &schedule->levels.items[level];
}

static float nominal_latency(const Instruction *load, const GpuTiming *timing) {
    return (float)(load->opcode == OP_ATOM ? timing->atomic_latency : timing->l2_latency);
}

// A wait that leaves some groups in flight is taken to find the older ones done.
static bool awaits_all_copies(const Schedule *schedule, const Instruction *instruction) {
    const Register *groups = &schedule->values->program->registers.items[instruction->sources[0]];
    return instruction->opcode == OP_COPY_WAIT && groups->value == 0;
}

static Placement place(Schedule *schedule, uint32_t pc) {
    const Instruction *instruction = &schedule->values->code[pc];
    const MachineOp *op = &schedule->code->ops[pc];
    Placement place = {.level = schedule->floor};
    bool is_copy = instruction->opcode == OP_ST && instruction->flags & FLAG_ASYNC;
    for (uint32_t i = 0; i < (is_copy ? 1 : instruction->source_count); i++)
        place_after_operand(schedule, &place, instruction->sources[i], can_defer(schedule, pc, i));
    if (awaits_all_copies(schedule, instruction)) {
        place.needs |= schedule->code->copy_bits;
        place_after(&place, schedule->floor = (uint32_t)schedule->levels.count, 0);
    }
    if (instruction->guard != PTX_NONE)
        place_after_operand(schedule, &place, instruction->guard, false);
    if (opcode_has(instruction->opcode, OPCODE_ACCESSES) && !op->is_free)
        place_after_writes(schedule, &place, instruction);
    if (instruction->opcode == OP_MEMBAR || opcode_has(instruction->opcode, OPCODE_CONTROL)) {
        uint32_t last = (uint32_t)larger(schedule->levels.count, 1) - 1;
        place_after(&place, last, level_at(schedule, last)->solo_cycles);
    }
    if (instruction->opcode == OP_MEMBAR)
        schedule->floor = place.level + 1;
    // With no register left for it, a load waits for the earlier ones.
    while (op->load_bit & ~schedule->code->copy_bits &&
           level_at(schedule, place.level)->load_count >=
               larger(MAX_LOADS_IN_FLIGHT, schedule->code->registers / 2)) {
        place.needs |= schedule->levels.items[place.level].loads;
        place_after(&place, place.level + LEVELS_PER_LOAD, 0);
    }
    return place;
}

static void schedule_instruction(Schedule *schedule, uint32_t pc) {
    const Instruction *instruction = &schedule->values->code[pc];
    MachineOp *op = &schedule->code->ops[pc];
    Placement placed = place(schedule, pc);
    Burst *burst = level_at(schedule, placed.level);
    op->burst = placed.level;
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        burst->cycles[pipe] += op->cycles[pipe];
    burst->l1_cycles += op->l1_cycles;
    burst->solo_cycles = fmaxf(burst->solo_cycles, placed.ready + op->latency);
    burst->latencies +=
        op->cycles[PIPE_ISSUE] > 0 && instruction->opcode != OP_LD ? op->latency : 0;
    burst->needs |= placed.needs;
    burst->defers |= placed.defers;
    burst->site = burst->site == PTX_NONE || op->load_bit ? pc : burst->site;
    if (op->load_bit) {
        burst->loads |= op->load_bit;
        burst->load_count +=
            instruction->flags & FLAG_ASYNC ? 1 : (instruction_width(instruction) + 3) / 4;
        burst->lead_cycles = fmaxf(burst->lead_cycles, placed.ready + (float)burst->load_count);
        burst->load_cycles =
            fmaxf(burst->load_cycles, nominal_latency(instruction, &schedule->model->timing));
    }
    for (uint32_t i = 0; i < instruction->destination_count; i++) {
        Operand *result = &schedule->operands[instruction->destinations[i]];
        bool has_others = !values_writer(schedule->values, instruction->destinations[i]) &&
                          schedule->shape == SHAPE_PREDICATED;
        if (instruction->destinations[i] != REGISTER_SINK)
            *result = (Operand){op->load_bit | placed.defers | (has_others ? result->loads : 0),
                                result->any_loads, schedule->start + 1, placed.level,
                                placed.ready + op->latency};
    }
}

// The iterations of an unrolled loop overlap, except for what each takes from the one before.
static float recurrence_cycles(const Schedule *schedule) {
    const Values *values = schedule->values;
    Map chains = {0}; // by register: the cycles since a value of the last iteration, plus 1
    uint64_t longest = 0;
    for (uint32_t pc = schedule->start; pc < schedule->end; pc++) {
        const Instruction *instruction = &values->code[pc];
        uint64_t chain = 0;
        for (uint32_t i = 0; i < instruction->source_count; i++) {
            uint32_t reg = instruction->sources[i];
            const uint64_t *known = map_find(&chains, reg);
            bool is_carried = writer_within(values, reg, pc, schedule->end) &&
                              !is_counter(values, reg, schedule->start, schedule->end);
            chain = larger(chain, known ? *known : is_carried);
        }
        chain += chain ? (uint64_t)schedule->code->ops[pc].latency : 0;
        for (uint32_t i = 0; i < instruction->destination_count; i++) {
            *map_insert(&chains, instruction->destinations[i]) = chain;
            if (!values_writer(values, instruction->destinations[i]))
                longest = larger(longest, chain);
        }
    }
    map_free(&chains);
    return (float)longest;
}

static void finish_burst(const Schedule *schedule, Burst *burst) {
    if (schedule->shape == SHAPE_UNROLLED) {
        float carried = recurrence_cycles(schedule);
        if (burst->solo_cycles > carried)
            burst->solo_cycles = carried + (burst->solo_cycles - carried) / UNROLL_FACTOR;
    }
    // Only a kernel that has spent registers on it keeps many chains going at once.
    float overlap = (float)schedule->model->timing.instruction_overlap *
                    fmaxf((float)schedule->code->registers / FREE_REGISTERS, 1);
    burst->solo_cycles = fmaxf(burst->solo_cycles, burst->latencies / overlap);
    for (Pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
        burst->solo_cycles = fmaxf(burst->solo_cycles, burst->cycles[pipe]);
    if (burst->lead_cycles > burst->solo_cycles)
        burst->lead_cycles = burst->solo_cycles;
}

// Adds the levels that have instructions to the code, in order.
static void emit_bursts(Schedule *schedule) {
    MachineCode *code = schedule->code;
    BurstRange *range = &code->basic_blocks[schedule->start];
    uint32_t *bursts = alloc_zeroed(schedule->levels.count, sizeof *bursts);
    range->first = (uint32_t)code->bursts.count;
    for (size_t level = 0; level < schedule->levels.count; level++) {
        bursts[level] = (uint32_t)code->bursts.count;
        if (schedule->levels.items[level].site == PTX_NONE)
            continue;
        finish_burst(schedule, &schedule->levels.items[level]);
        *LIST_ADD(code->bursts) = schedule->levels.items[level];
        range->count++;
    }
    for (uint32_t pc = schedule->start; pc < schedule->end; pc++)
        code->ops[pc].burst = bursts[code->ops[pc].burst];
    free(bursts);
    float to_end = 0;
    for (uint32_t i = range->first + range->count; i-- > range->first;) {
        Burst *burst = &code->bursts.items[i];
        to_end += i + 1 < range->first + range->count ? burst->load_cycles : 0;
        burst->cycles_to_end = to_end;
        to_end += burst->solo_cycles;
    }
    const Instruction *last = &schedule->values->code[schedule->end - 1];
    bool loops = last->opcode == OP_BRA && last->target < schedule->end;
    code->bursts.items[code->bursts.count - 1].ends_deferral =
        schedule->shape == SHAPE_PLAIN && (loops || last->opcode == OP_BAR);
}

// A copy takes no instruction, so what uses it waits for the load.
static void find_loaded_registers(Schedule *schedule) {
    for (uint32_t pc = 0; pc < schedule->values->count; pc++) {
        const Instruction *instruction = &schedule->values->code[pc];
        uint64_t loads = schedule->code->ops[pc].load_bit;
        if (opcode_has(instruction->opcode, OPCODE_COPIES))
            loads = schedule->operands[instruction->sources[0]].any_loads;
        for (uint32_t i = 0; i < instruction->destination_count; i++)
            if (instruction->destinations[i] != REGISTER_SINK)
                schedule->operands[instruction->destinations[i]].any_loads |= loads;
    }
}

static void sum_bursts(const MachineCode *code, BurstRange *range) {
    for (uint32_t i = 0; i < range->count; i++) {
        const Burst *burst = &code->bursts.items[range->first + i];
        range->solo_cycles += burst->solo_cycles;
        range->issue_cycles += burst->cycles[PIPE_ISSUE];
        range->awaited |= burst->needs | burst->defers;
        range->has_loads |= burst->loads || burst->load_count;
    }
}

void schedule_bursts(MachineCode *code, const Values *values, const GpuModel *model) {
    Schedule schedule = {code, values, model,
                         .operands =
                             alloc_zeroed(values->program->registers.count, sizeof(Operand))};
    Shape *shapes = shapes_find(code, values);
    find_loaded_registers(&schedule);
    for (; schedule.start < values->count; schedule.start = schedule.end) {
        schedule.end = schedule.start + values->code[schedule.start].basic_block_length;
        schedule.shape = shapes[schedule.start];
        schedule.levels.count = schedule.floor = 0;
        memset(schedule.fences, 0, sizeof schedule.fences);
        for (uint32_t pc = schedule.start; pc < schedule.end; pc++)
            schedule_instruction(&schedule, pc);
        emit_bursts(&schedule);
        sum_bursts(code, &code->basic_blocks[schedule.start]);
    }
    free(shapes);
    free(schedule.levels.items);
    free(schedule.operands);
}
