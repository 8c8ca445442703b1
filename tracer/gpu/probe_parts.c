// The pieces of PTX that many probes share: adding to a tally, and writing to a log.
#include "tracer/gpu/probe.h"

#include <assert.h>

void emit(Probe *probe, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprint(probe->text, format, arguments);
    va_end(arguments);
    text_add(probe->text, "\n", 1);
}

const char *probe_destination(const Probe *probe, uint32_t index) {
    assert(index < probe->statement.operands.count);
    return probe->statement.operands.items[index].text;
}

const char *probe_source(const Probe *probe, uint32_t index) {
    return probe_destination(probe, probe->instruction->destination_count + index);
}

void probe_widen(Probe *probe, const char *wide, const char *operand, uint32_t held) {
    uint32_t bits = 8 * type_size(probe->program->registers.items[held].type);
    if (bits == 64)
        emit(probe, "mov.b64 %s, %s;", wide, operand);
    else if (bits == 8)
        emit(probe, "cvt.u64.u8 %s, %s;", wide, operand);
    else
        emit(probe, "mov.b%u $bits%u, %s; cvt.u64.u%u %s, $bits%u;", bits, bits, operand, bits,
             wide, bits);
}

uint32_t probe_add_tallies(Probe *probe, uint32_t count) {
    probe->result->tally_count += count;
    return probe->result->tally_count - count;
}

void probe_choose_lanes(Probe *probe, const char *condition) {
    if (condition)
        emit(probe, HERE "mov.pred $member, %s; vote.sync.ballot.b32 $lanes, $member, $here;",
             condition);
    else
        emit(probe, "mov.pred $member, 1; mov.b32 $lanes, $run;");
    emit(probe, "and.b32 $bits32, $lanes, $above; setp.eq.and.u32 $leader, $bits32, 0, $member;");
}

void probe_count(Probe *probe, const char *condition, uint32_t tally, size_t offset,
                 const char *value) {
    emit(probe,
         "mov.b32 $bits32, %s; setp.ne.and.u32 $adds, $bits32, 0, %s;\n"
         "cvt.u64.u32 $bits64, $bits32; @$adds red.global.add.u64 [$tallies+%zu], $bits64;",
         value, condition, tally * sizeof(Tally) + offset);
}

void probe_count_lanes(Probe *probe, uint32_t tally) {
    probe_count(probe, "$leader", tally, offsetof(Tally, warps), "1");
    emit(probe, "not.b32 $count, $lanes; popc.b32 $count, $count;");
    probe_count(probe, "$leader", tally, offsetof(Tally, idle_lanes), "$count");
}

// Each lane sums in registers, and adds them to the tile as it leaves the routine.
void probe_count_for_tile(Probe *probe, const char *condition, TileSum sum, const char *value) {
    emit(probe, "@%s add.u32 $sum%d, $sum%d, %s;", condition, sum, sum, value);
}

void probe_lengthen_span(Probe *probe, const char *condition) {
    emit(probe, "@%s red.shared.add.u32 [$warp_span], %d;", condition, SPAN_UNIT);
}

uint32_t probe_log_begin(Probe *probe) {
    emit(probe, "@!$logs bra.uni $skip%u;", probe->labels);
    return probe->labels++;
}

void probe_log_end(Probe *probe, uint32_t label) {
    emit(probe, "$skip%u:", label);
}

// The leader takes $size bytes at $place. Once a record has not fitted, no later one does, and a
// lane that knows it asks for nothing, so the cursor never wraps round.
static void claim(Probe *probe, uint32_t lane_bytes) {
    emit(probe,
         "popc.b32 $size, $lanes; mad.lo.u32 $size, $size, %u, %zu; mov.b32 $place, 0;\n"
         "and.b32 $bits32, $size, $asks; @$leader atom.shared.add.u32 $place, [$state+%zu], "
         "$bits32;",
         lane_bytes, sizeof(Record), offsetof(BlockState, cursor));
    if (lane_bytes > 0)
        emit(probe, HERE
             "bfind.u32 $bits32, $lanes; shfl.sync.idx.b32 $place, $place, $bits32, 31, $here;");
    emit(probe, "sub.u32 $size, $room, $size; setp.le.and.u32 $fits, $place, $size, $member;");
}

void probe_record(Probe *probe, RecordKind kind, Space space, const char *detail) {
    uint32_t lane_bytes = record_lane_bytes(kind, probe->instruction, space);
    const char *dropped = kind == RECORD_STEP ? "$dropped_steps" : "$dropped_events";
    claim(probe, lane_bytes);
    emit(probe,
         "not.pred $adds, $fits; and.pred $adds, $adds, $leader;\n"
         "@$adds add.u32 %s, %s, 1; @$adds mov.b32 $asks, 0;\n"
         "and.b32 $place, $place, -%zu; cvt.u64.u32 $part, $place; add.u64 $part, $part, $log;\n"
         "mad.lo.u32 $size, $warp, 65536, %d; mov.b32 $place, %u; mov.b32 $bits32, %s;\n"
         "and.pred $adds, $fits, $leader;\n"
         "@$adds st.global.v4.u32 [$part], {$place, $lanes, $bits32, $size};",
         dropped, dropped, sizeof(Record), kind | space << 8, probe->at, detail);
    if (lane_bytes > 0)
        emit(probe,
             "and.b32 $place, $lanes, $below; popc.b32 $place, $place;\n"
             "mad.wide.u32 $part, $place, %u, $part; add.u64 $part, $part, %zu;",
             lane_bytes, sizeof(Record));
}

void probe_log(Probe *probe, RecordKind kind, const char *detail) {
    uint32_t label = probe_log_begin(probe);
    probe_record(probe, kind, SPACE_NONE, detail);
    probe_log_end(probe, label);
}
