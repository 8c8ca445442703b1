// Decides which probes an instruction gets, and writes those of runs, branches, barriers and exits.
#include "tracer/gpu/probe.h"

#include <stdlib.h>

static const char REGISTERS[] =
    ".reg .pred $logs, $member, $leader, $guard, $adds, $fits, $test, $first, $once, $twice, "
    "$tag, $repeat;\n"
    ".reg .b16 $bits16, $found16;\n"
    ".reg .b32 $run, $lanes, $lane, $below, $above, $warp, $warp_span, $block, $sample, $bits32, "
    "$found32, $count, $size, $place, $room, $votes, $before, $low, $high, $word, $peers, $group, "
    "$depth, $deepest, $distinct, $ideal, $waste, $source, $repeats, $accesses;\n"
    ".reg .b64 $control, $tallies, $tile, $log, $part, $address, $whole, $key, $previous, "
    "$bits64, $found64, $operand<3>, $sum<8>;";

Probe *probe_new(const RewriteRequest *request, Rewritten *result, Text *text) {
    const Program *program = request->program;
    Probe *probe = alloc_zeroed(1, sizeof *probe);
    *probe = (Probe){program, request->workspace, result, text, .late_run = PTX_NONE};
    probe->plan = (Plan){.program = (Program *)program,
                         .prepared = alloc_zeroed(program->instructions.count, sizeof(Prepared))};
    roles_assign(&probe->plan);
    tags_find(probe);
    result->places = alloc_zeroed(program->instructions.count, sizeof *result->places);
    result->tally_count = SPAN_TALLY + 1;
    return probe;
}

void probe_free(Probe *probe) {
    if (!probe)
        return;
    free(probe->plan.prepared);
    free(probe->plan.steering.items);
    free(probe->shadows);
    free(probe);
}

static void find_thread(Probe *probe) {
    emit(probe,
         "mov.u32 $lane, %%laneid; mov.u32 $below, %%lanemask_lt; mov.u32 $above, %%lanemask_gt;\n"
         "mov.u32 $warp, %%tid.z; mov.u32 $size, %%ntid.y; mov.u32 $place, %%tid.y;\n"
         "mad.lo.u32 $warp, $warp, $size, $place; mov.u32 $size, %%ntid.x;\n"
         "mov.u32 $place, %%tid.x; mad.lo.u32 $warp, $warp, $size, $place;\n"
         "shr.u32 $warp, $warp, 5;\n"
         "mov.u32 $block, %%ctaid.z; mov.u32 $size, %%nctaid.y; mov.u32 $place, %%ctaid.y;\n"
         "mad.lo.u32 $block, $block, $size, $place; mov.u32 $size, %%nctaid.x;\n"
         "mov.u32 $place, %%ctaid.x; mad.lo.u32 $block, $block, $size, $place;\n"
         "mov.u32 $warp_span, " DYNAMIC_SHARED_NAME "+%zu;\n"
         "mad.lo.u32 $warp_span, $warp, 4, $warp_span;",
         offsetof(BlockState, warp_spans));
}

static void find_tallies(Probe *probe) {
    emit(probe,
         "mov.b64 $control, 0x%" PRIx64 "; mov.u32 $place, %%smid;\n"
         "ld.global.nc.u32 $size, [$control+%zu]; and.b32 $place, $place, $size;\n"
         "ld.global.nc.u32 $size, [$control+%zu]; mad.wide.u32 $tallies, $place, $size, $control;\n"
         "add.u64 $tallies, $tallies, %d;",
         probe->workspace, offsetof(Control, copy_mask), offsetof(Control, copy_bytes),
         TALLIES_OFFSET);
    for (int sum = 0; sum < TILE_SUM_COUNT; sum++)
        emit(probe, "mov.b64 $sum%d, 0;", sum);
}

// Sets $tile, $test if there is one, and $first if this is the first block of it.
static void find_tile(Probe *probe) {
    emit(probe,
         "ld.global.nc.u32 $size, [$control+%zu]; div.u32 $place, $block, $size;\n"
         "mul.lo.u32 $size, $size, $place; setp.eq.u32 $first, $size, $block;\n"
         "ld.global.nc.u32 $size, [$control+%zu]; sub.u32 $room, $size, 1;\n"
         "min.u32 $room, $room, $warp; mad.lo.u32 $place, $place, $size, $room;\n"
         "ld.global.nc.u64 $tile, [$control+%zu]; setp.ne.u64 $test, $tile, 0;\n"
         "mad.wide.u32 $tile, $place, %zu, $tile;",
         offsetof(Control, blocks_per_tile), offsetof(Control, tiles_per_block),
         offsetof(Control, tiles), sizeof(TileTally));
}

static void find_log(Probe *probe) {
    uint32_t label = probe->labels++;
    emit(probe,
         "ld.global.nc.u32 $sample, [$control+%zu];\n"
         "$search%u: sub.u32 $sample, $sample, 1; mad.wide.u32 $part, $sample, 4, $control;\n"
         "ld.global.nc.u32 $place, [$part+%zu]; setp.eq.u32 $logs, $place, $block;\n"
         "setp.ne.and.u32 $test, $sample, 0, !$logs; @$test bra.uni $search%u;\n"
         "ld.global.nc.u64 $log, [$control+%zu]; ld.global.nc.u32 $room, [$control+%zu];\n"
         "mad.wide.u32 $log, $sample, $room, $log;",
         offsetof(Control, sample_count), label, offsetof(Control, samples), label,
         offsetof(Control, logs), offsetof(Control, log_bytes));
}

static void log_base(Probe *probe, size_t base) {
    emit(probe, "@$adds st.global.u64 [$log+%zu], $bits64;", base * sizeof(uint64_t));
}

static void log_bases(Probe *probe) {
    emit(probe, "or.b32 $bits32, $lane, $warp; setp.eq.and.u32 $adds, $bits32, 0, $logs;");
    if (probe->program->static_shared_bytes > 0) {
        emit(probe, "mov.u64 $bits64, " STATIC_SHARED_NAME ";");
        log_base(probe, BASE_STATIC_SHARED);
    }
    emit(probe, "mov.u64 $bits64, " DYNAMIC_SHARED_NAME "+%d;", BLOCK_STATE_BYTES);
    log_base(probe, BASE_DYNAMIC_SHARED);
    for (size_t i = 0; i < probe->result->constants.count; i++) {
        emit(probe, "mov.u64 $bits64, " CONSTANT_NAME ";", i);
        log_base(probe, BASE_FIRST_CONSTANT + i);
    }
}

static void start_block(Probe *probe) {
    find_tile(probe);
    emit(probe,
         "setp.eq.and.u32 $adds, $lane, 0, $test; mov.u64 $bits64, %%globaltimer;\n"
         "not.b64 $bits64, $bits64; @$adds red.global.max.u64 [$tile+%zu], $bits64;\n"
         "and.pred $adds, $adds, $first; mov.u32 $bits32, %%smid; add.u32 $bits32, $bits32, 1;\n"
         "@$adds st.global.u32 [$tile+%zu], $bits32;",
         offsetof(TileTally, not_start), offsetof(TileTally, multiprocessor));
    log_bases(probe);
    emit(probe,
         "st.shared.u32 [" DYNAMIC_SHARED_NAME "+%zu], %zu;\n"
         "st.shared.u32 [" DYNAMIC_SHARED_NAME "+%zu], 0; st.shared.u32 [$warp_span], 0;\n"
         "bar.sync 0;",
         offsetof(BlockState, cursor),
         (BASE_FIRST_CONSTANT + probe->result->constants.count) * sizeof(uint64_t),
         offsetof(BlockState, span));
}

void probe_routine(Probe *probe, const Routine *routine) {
    emit(probe, "%s", REGISTERS);
    probe->has_polls = false;
    for (uint32_t at = routine->entry; at < routine->end; at++) {
        if (probe_is_poll(probe, at))
            emit(probe, ".reg .b64 $poll%u; mov.b64 $poll%u, 0; mov.b32 $accesses, 0;", at, at);
        probe->has_polls |= probe_is_poll(probe, at);
    }
    tags_declare(probe, routine);
    find_thread(probe);
    find_tallies(probe);
    find_log(probe);
    if (routine->function->is_kernel)
        start_block(probe);
}

static void start_run(Probe *probe) {
    uint32_t now = probe->at;
    probe->at = probe->late_run;
    probe->late_run = PTX_NONE;
    emit(probe, "activemask.b32 $run;");
    probe_choose_lanes(probe, NULL);
    probe->result->places[probe->at].run = probe_add_tallies(probe, 1);
    probe_count_lanes(probe, probe->result->places[probe->at].run);
    uint32_t length = probe->program->instructions.items[probe->at].run;
    emit(probe, "mov.b32 $count, %u;", length);
    probe_count_for_tile(probe, "$leader", TILE_WARP_INSTRUCTIONS, "$count");
    emit(probe, "popc.b32 $size, $run; mul.lo.u32 $count, $count, $size;");
    probe_count_for_tile(probe, "$leader", TILE_LANE_INSTRUCTIONS, "$count");
    probe_log(probe, RECORD_RUN, "0");
    probe->at = now;
}

static void count_branch(Probe *probe) {
    uint32_t tally = probe->result->places[probe->at].own = probe_add_tallies(probe, 1);
    emit(probe, "setp.ne.and.u32 $test, $votes, 0, $leader; "
                "setp.ne.and.u32 $test, $votes, $run, $test;");
    probe_count(probe, "$test", tally, offsetof(Tally, waste), "1");
    probe_count_for_tile(probe, "$leader", TILE_BRANCHES, "1");
    probe_count_for_tile(probe, "$test", TILE_DIVERGENT_BRANCHES, "1");
}

// The instruction may overwrite its own guard, so $guard keeps it.
static void take_guard(Probe *probe) {
    emit(probe, "%s.pred $guard, %s; vote.sync.ballot.b32 $votes, $guard, $run;",
         probe->instruction->guard_negated ? "not" : "mov", probe->statement.guard);
    if (probe->instruction->opcode == OP_BRA)
        count_branch(probe);
    probe_log(probe, RECORD_GUARD, "$votes");
    probe_choose_lanes(probe, "$guard");
}

static void mark_condition(Probe *probe, uint32_t source) {
    uint32_t label = probe_log_begin(probe);
    emit(probe, "vote.sync.ballot.b32 $votes, %s%s, $run; and.b32 $votes, $votes, $lanes;",
         probe->instruction->negated >> source & 1 ? "!" : "", probe_source(probe, source));
    probe_record(probe, RECORD_MARK, SPACE_NONE, "$votes");
    probe_log_end(probe, label);
}

// A second barrier holds every warp until all have taken the block's span and logged the step.
static void pass_barrier(Probe *probe) {
    const Instruction *barrier = probe->instruction;
    if (barrier->guard != PTX_NONE) {
        probe->result->places[probe->at].own = probe_add_tallies(probe, 1);
        probe_count_lanes(probe, probe->result->places[probe->at].own);
    }
    probe_log(probe, RECORD_MARK, "0");
    const Register *threads = &probe->program->registers.items[barrier->sources[1]];
    bool ends_step = threads->kind == REGISTER_CONSTANT && threads->value == 0;
    emit(probe, "mov.b32 $source, %s;\n%s", probe_source(probe, 0), probe->statement.text);
    if (!ends_step)
        return;
    emit(probe,
         "@$leader ld.volatile.shared.u32 $count, [" DYNAMIC_SHARED_NAME "+%zu];\n"
         "@$leader st.volatile.shared.u32 [$warp_span], $count;",
         offsetof(BlockState, span));
    probe_log(probe, RECORD_STEP, "0");
    emit(probe, "%s%s.sync $source;", barrier->guard == PTX_NONE ? "" : "@$member ",
         barrier->flags & FLAG_ALIGNED ? "bar" : "barrier");
}

static void leave_routine(Probe *probe) {
    find_tile(probe);
    emit(probe, "and.pred $test, $test, $member;");
    for (int sum = 0; sum < TILE_SUM_COUNT; sum++)
        emit(probe,
             "setp.ne.and.u64 $adds, $sum%d, 0, $test; "
             "@$adds red.global.add.u64 [$tile+%zu], $sum%d;",
             sum, offsetof(TileTally, sums) + (size_t)sum * sizeof(uint64_t), sum);
    if (probe->instruction->opcode != OP_EXIT)
        return;
    emit(probe,
         "and.pred $adds, $test, $leader; mov.u64 $bits64, %%globaltimer;\n"
         "@$adds red.global.max.u64 [$tile+%zu], $bits64;\n"
         "ld.volatile.shared.u32 $count, [$warp_span]; cvt.u64.u32 $bits64, $count;\n"
         "@$leader red.global.max.u64 [$tallies+%zu], $bits64;",
         offsetof(TileTally, end), SPAN_TALLY * sizeof(Tally) + offsetof(Tally, most));
    probe_log(probe, RECORD_MARK, "0");
}

static void surround(Probe *probe) {
    Opcode opcode = probe->instruction->opcode;
    if (opcode == OP_SELP || opcode == OP_VOTE)
        mark_condition(probe, opcode == OP_SELP ? 2 : 0);
    else if (opcode == OP_RET || opcode == OP_EXIT)
        leave_routine(probe);
    else if (opcode == OP_MATCH || opcode == OP_REDUX || opcode == OP_WARP_SYNC ||
             opcode == OP_MEMBAR || opcode == OP_PHASE)
        probe_log(probe, RECORD_MARK, "0");
    tags_follow(probe);
    if (is_traced_access(probe->instruction))
        probe_access(probe);
    else if (opcode == OP_SHFL)
        probe_shuffle(probe);
    else if (opcode == OP_BAR)
        pass_barrier(probe);
    else
        emit(probe, "%s", probe->statement.text);
}

void probe_instruction(Probe *probe, uint32_t at, const char *text) {
    const Instruction *instruction = &probe->program->instructions.items[at];
    probe->at = at;
    probe->instruction = instruction;
    probe->statement = statement_parse(text);
    // A trap wipes the tallies, and lanes rejoin better when nothing comes before it.
    bool only_traps = instruction->opcode == OP_TRAP && instruction->guard == PTX_NONE;
    if (instruction->flags & FLAG_STARTS_RUN && !only_traps)
        probe->late_run = at;
    // PTX allows no branch between a call and the loads of its results.
    bool takes_result = instruction->opcode == OP_LD && instruction->space == PTX_FRAME &&
                        instruction->guard == PTX_NONE;
    if (probe->late_run != PTX_NONE && !takes_result)
        start_run(probe);
    if (instruction->guard != PTX_NONE)
        take_guard(probe);
    surround(probe);
    if (instruction->guard != PTX_NONE && instruction->opcode < OP_FIRST_CONTROL)
        probe_choose_lanes(probe, NULL);
    if (probe->late_run != PTX_NONE && instruction->run == 1)
        start_run(probe);
    statement_free(&probe->statement);
}
