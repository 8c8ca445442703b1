// Decides which probes an instruction gets, and writes those of basic blocks and branches.
#include "tracer/gpu/instrument/probe.h"

#include <stdlib.h>

static const char REGISTERS[] =
    ".reg .pred $logs, $member, $leader, $guard, $adds, $fits, $test, $first, $once, $twice, $tag, "
    "$spins;\n"
    ".reg .b16 $bits16, $found16;\n"
    ".reg .b32 $active, $here, $lanes, $lane, $below, $above, $warp, $state, $warp_span, $block, "
    "$sample, $room, $records, $steps, $sum<8>, $bits32, $found32, $count, "
    "$size, $place, $votes, $before, $low, $high, $word, $peers, $group, $depth, $deepest, "
    "$distinct, $ideal, $waste, $source, $spin_mask, $accesses;\n"
    ".reg .b64 $header, $counters, $tile, $log, $part, $address, $whole, $key, $previous, "
    "$bits64, $found64, $operand<3>;";

enum { REDUX_VERSION = 70, REDUX_TARGET = 80 };

Probe *probe_new(const RewriteRequest *request, Rewritten *result, Text *text) {
    const Program *program = request->program;
    Probe *probe = alloc_zeroed(1, sizeof *probe);
    *probe = (Probe){program, request->workspace, .result = result, .text = text,
                     .pending_basic_block = PTX_NONE};
    probe->has_redux = request->capability >= REDUX_TARGET;
    if (probe->has_redux) {
        result->version = REDUX_VERSION;
        result->target = REDUX_TARGET;
    }
    probe->dataflow = dataflow_analyze(program);
    tags_find(probe);
    result->counter_slots =
        alloc_zeroed(program->instructions.count, sizeof *result->counter_slots);
    result->slot_count = SPAN_SLOT + 1;
    return probe;
}

void probe_free(Probe *probe) {
    if (!probe)
        return;
    dataflow_free(&probe->dataflow);
    free(probe->tags);
    free(probe);
}

void probe_routine(Probe *probe, const Routine *routine) {
    emit(probe, "%s", REGISTERS);
    probe->has_polls = false;
    for (uint32_t pc = routine->entry; pc < routine->end; pc++) {
        if (probe_is_poll(probe, pc))
            emit(probe, ".reg .b64 $poll%u; mov.b64 $poll%u, 0; mov.b32 $accesses, 0;", pc, pc);
        probe->has_polls |= probe_is_poll(probe, pc);
    }
    tags_declare(probe, routine);
    probe_enter(probe, routine->function->is_kernel);
}

static void probe_basic_block(Probe *probe) {
    uint32_t now = probe->pc;
    probe->pc = probe->pending_basic_block;
    probe->pending_basic_block = PTX_NONE;
    emit(probe, "activemask.b32 $active;");
    probe_choose_lanes(probe, NULL);
    probe->result->counter_slots[probe->pc].basic_block = probe_add_slots(probe, 1);
    probe_count_lanes(probe, probe->result->counter_slots[probe->pc].basic_block);
    uint32_t length = probe->program->instructions.items[probe->pc].basic_block_length;
    emit(probe, "mov.b32 $count, %u;", length);
    probe_count_for_tile(probe, "$leader", TILE_WARP_INSTRUCTIONS, "$count");
    emit(probe, "popc.b32 $size, $active; mul.lo.u32 $count, $count, $size;");
    probe_count_for_tile(probe, "$leader", TILE_LANE_INSTRUCTIONS, "$count");
    probe_log(probe, RECORD_BASIC_BLOCK, "0");
    probe->pc = now;
}

static void count_branch(Probe *probe) {
    uint32_t slot = probe->result->counter_slots[probe->pc].own = probe_add_slots(probe, 1);
    emit(probe, "setp.ne.and.u32 $test, $votes, 0, $leader; "
                "setp.ne.and.u32 $test, $votes, $active, $test;");
    probe_count(probe, "$test", slot, offsetof(ProbeCounters, waste), "1");
    probe_count_for_tile(probe, "$leader", TILE_BRANCHES, "1");
    probe_count_for_tile(probe, "$test", TILE_DIVERGENT_BRANCHES, "1");
}

// The instruction may overwrite its own guard, so $guard keeps it.
static void take_guard(Probe *probe) {
    emit(probe, HERE "%s.pred $guard, %s; vote.sync.ballot.b32 $votes, $guard, $here;",
         probe->instruction->guard_negated ? "not" : "mov", probe->statement.guard);
    if (probe->instruction->opcode == OP_BRA)
        count_branch(probe);
    probe_log(probe, RECORD_GUARD, "$votes");
    if (probe->instruction->opcode != OP_BRA)
        probe_choose_lanes(probe, "$guard");
}

static void mark_condition(Probe *probe, uint32_t source) {
    uint32_t label = probe_log_begin(probe);
    emit(probe, HERE "vote.sync.ballot.b32 $votes, %s%s, $here; and.b32 $votes, $votes, $lanes;",
         probe->instruction->negated >> source & 1 ? "!" : "", probe_source(probe, source));
    probe_record(probe, RECORD_MARK, SPACE_NONE, "$votes");
    probe_log_end(probe, label);
}

static void surround(Probe *probe) {
    Opcode opcode = probe->instruction->opcode;
    if (opcode == OP_SELP || opcode == OP_VOTE)
        mark_condition(probe, opcode == OP_SELP ? 2 : 0);
    else if (opcode == OP_BRA && probe->instruction->target <= probe->pc)
        probe_back_edge(probe);
    else if (opcode == OP_RET || opcode == OP_EXIT)
        probe_leave(probe);
    else if (opcode_has(opcode, OPCODE_MARKED) && opcode != OP_BAR)
        probe_log(probe, RECORD_MARK, "0");
    tags_follow(probe);
    if (is_traced_access(probe->instruction))
        probe_access(probe);
    else if (opcode == OP_SHFL)
        probe_shuffle(probe);
    else if (opcode == OP_BAR)
        probe_barrier(probe);
    else
        emit(probe, "%s", probe->statement.text);
}

void probe_instruction(Probe *probe, uint32_t pc, const char *text) {
    const Instruction *instruction = &probe->program->instructions.items[pc];
    probe->pc = pc;
    probe->instruction = instruction;
    probe->statement = statement_parse(text);
    // A trap wipes the counters, and lanes reconverge better when nothing comes before it.
    bool only_traps = instruction->opcode == OP_TRAP && instruction->guard == PTX_NONE;
    if (instruction->flags & FLAG_STARTS_BASIC_BLOCK && !only_traps)
        probe->pending_basic_block = pc;
    // PTX allows no branch between a call and the loads of its results.
    bool takes_result = instruction->opcode == OP_LD && instruction->space == PTX_FRAME &&
                        instruction->guard == PTX_NONE;
    if (probe->pending_basic_block != PTX_NONE && !takes_result)
        probe_basic_block(probe);
    if (instruction->guard != PTX_NONE)
        take_guard(probe);
    surround(probe);
    if (instruction->guard != PTX_NONE && !opcode_has(instruction->opcode, OPCODE_CONTROL))
        probe_choose_lanes(probe, NULL);
    if (probe->pending_basic_block != PTX_NONE && instruction->basic_block_length == 1)
        probe_basic_block(probe);
    statement_free(&probe->statement);
}
