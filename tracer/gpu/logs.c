// Reads a sampled block's log, and reports each event to the trace as the CPU engine would have.
//
// A kernel can write anywhere, and a fault can cut a record short, so every field is checked.
#include "tracer/gpu/state.h"
#include "tracer/isa/scalar.h"
#include "tracer/isa/texture.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_VALUE_BYTES = 16, LARGEST_RECORD_BYTES = sizeof(LogRecord) + 32 * WARP_SIZE };

// One warp's part of the log.
typedef struct {
    uint8_t *bytes;
    size_t next, end; // of its valid records
    bool is_odd;      // the number of steps so far
} WarpLog;

typedef struct {
    const GpuRecording *recording;
    BlockTrace *block;
    const uint64_t *bases;
    WarpLog warps[LIMIT_BLOCK_WARPS];
    uint32_t warp;   // the one being read
    uint64_t events; // reported so far
} LogReader;

static uint64_t shared_address(const LogReader *reader, uint64_t address) {
    const Program *program = reader->recording->program;
    uint64_t from_static = address - reader->bases[BASE_STATIC_SHARED];
    uint64_t from_dynamic = address - reader->bases[BASE_DYNAMIC_SHARED];
    bool is_dynamic = from_static >= program->static_shared_bytes;
    // A stray access goes with the variable before it.
    const SharedVariable *nearest = program->shared.items;
    for (size_t i = 0; i < program->shared.count; i++) {
        const SharedVariable *variable = &program->shared.items[i];
        if (variable->is_dynamic && is_dynamic)
            return variable->address + from_dynamic;
        if (!variable->is_dynamic && variable->offset <= from_static)
            nearest = variable;
    }
    return nearest ? nearest->address + from_static - nearest->offset : address;
}

static uint64_t constant_address(const LogReader *reader, uint64_t address) {
    const GpuRecording *recording = reader->recording;
    for (size_t i = 0; i < recording->rewritten->constants.count; i++) {
        const PtxVariable *variable = recording->rewritten->constants.items[i];
        uint64_t offset = address - reader->bases[BASE_FIRST_CONSTANT + i];
        if (offset < variable->size)
            return variable->address + offset;
    }
    return address;
}

// The address that the CPU engine would have had, which is the one that reels store.
static uint64_t reel_address(const LogReader *reader, Space space, uint64_t address) {
    if (space == SPACE_SHARED)
        return shared_address(reader, address);
    if (space == SPACE_CONSTANT)
        return constant_address(reader, address);
    return space == SPACE_GLOBAL ? memory_program_address(reader->recording->gpu, address)
                                 : address;
}

static uint64_t texel_address(const GpuRecording *recording, const Instruction *tex,
                              const uint64_t *part) {
    const uint64_t *index = map_find(&recording->gpu->textures_by_handle, part[0]);
    if (!index)
        return 0;
    const Texture *texture = &recording->launch->textures[*index];
    uint32_t coordinates[] = {(uint32_t)part[1], (uint32_t)(part[1] >> 32)};
    return texture->address + texture_nearest(texture, tex, coordinates);
}

static void replay_access(const LogReader *reader, const LogRecord *record, const uint64_t *part) {
    const GpuRecording *recording = reader->recording;
    const Instruction *access = &recording->program->instructions.items[record->pc];
    bool is_atomic = opcode_has(access->opcode, OPCODE_ATOMIC);
    AtomicFunction update = is_atomic ? scalar_atomic(access) : NULL;
    size_t width = instruction_width(access);
    uint64_t addresses[WARP_SIZE] = {0};
    uint8_t values[WARP_SIZE * WIDEST_VALUE_BYTES] = {0}, found[sizeof values] = {0};
    EACH_LANE(lane, record->mask) {
        addresses[lane] = reel_address(reader, record->space, part[0]);
        if (record->space == SPACE_TEXTURE) {
            addresses[lane] = texel_address(recording, access, part);
            memcpy(values + lane * width, part + 2, width);
        } else if (record->space != SPACE_LOCAL && is_atomic) {
            uint64_t left =
                update ? update(access, part[1], part + 2, record->space == SPACE_SHARED) : 0;
            memcpy(found + lane * width, part + 1, width);
            memcpy(values + lane * width, &left, width);
        } else if (record->space != SPACE_LOCAL) {
            memcpy(values + lane * width, part + 1, width);
        }
        part += record_lane_bytes(RECORD_ACCESS, access, record->space) / sizeof *part;
    }
    trace_access(reader->block, reader->warp, record->pc,
                 &(TracedAccess){record->space, record->mask, addresses, values,
                                 is_atomic ? found : NULL,
                                 .spin_mask = record->detail & record->mask});
}

static void replay_shuffle(const LogReader *reader, const LogRecord *record, const uint64_t *part) {
    uint32_t sources[WARP_SIZE] = {0}, received[WARP_SIZE] = {0}, offered[WARP_SIZE] = {0};
    EACH_LANE(lane, record->mask) {
        sources[lane] = (uint32_t)part[0] % WARP_SIZE;
        received[lane] = (uint32_t)part[1];
        offered[lane] = (uint32_t)(part[1] >> 32);
        part += 2;
    }
    trace_shuffle(reader->block, reader->warp, record->pc,
                  &(TracedShuffle){record->mask, sources, received, .offered = offered});
}

static void replay(const LogReader *reader, const LogRecord *record, const uint64_t *parts) {
    BlockTrace *block = reader->block;
    switch (record->kind) {
    case RECORD_BASIC_BLOCK:
        trace_basic_block(block, reader->warp, record->pc, record->mask);
        break;
    case RECORD_GUARD:
        trace_guard(block, reader->warp, record->pc, record->mask, record->detail & record->mask);
        break;
    case RECORD_MARK:
        trace_mark(block, reader->warp, record->pc, record->mask, record->detail & record->mask);
        break;
    case RECORD_COMBINES:
        trace_combines(block, record->pc, record->detail);
        break;
    case RECORD_ACCESS:
        replay_access(reader, record, parts);
        break;
    default:
        replay_shuffle(reader, record, parts);
    }
}

static bool is_valid(const LogReader *reader, const LogRecord *record) {
    const Program *program = reader->recording->program;
    if (record->kind == RECORD_END || record->kind >= RECORD_KIND_COUNT || record->mask == 0 ||
        record->pc >= program->instructions.count)
        return false;
    const Instruction *instruction = &program->instructions.items[record->pc];
    if (record->kind == RECORD_ACCESS)
        return is_traced_access(instruction) && record->space != SPACE_NONE &&
               record->space < SPACE_COUNT &&
               (record->space == SPACE_TEXTURE) == (instruction->opcode == OP_TEX) &&
               instruction_width(instruction) <= WIDEST_VALUE_BYTES;
    if (record->kind == RECORD_SHUFFLE)
        return instruction->opcode == OP_SHFL;
    return record->kind != RECORD_MARK || opcode_has(instruction->opcode, OPCODE_MARKED);
}

// Returns the size of the record, with its lanes' parts.
static size_t read_record(const LogReader *reader, const uint8_t *bytes, LogRecord *record) {
    memcpy(record, bytes, sizeof *record);
    if (!is_valid(reader, record))
        return SIZE_MAX;
    const Instruction *instruction = &reader->recording->program->instructions.items[record->pc];
    return sizeof *record + (size_t)lanes_count(record->mask) *
                                record_lane_bytes(record->kind, instruction, record->space);
}

// Lanes that reached a barrier separately each log the same step.
static bool starts_step(const LogRecord *record, bool *is_odd) {
    bool starts = record->kind == RECORD_STEP && *is_odd != record->detail % SPAN_UNIT;
    *is_odd ^= starts;
    return starts;
}

// Finds where the valid records end, and counts them.
static LogLength measure_log(const LogReader *reader, WarpLog *log) {
    size_t room = reader->recording->header->warp_log_bytes;
    LogLength length = {0};
    bool is_odd = false;
    while (log->end < room) {
        LogRecord record;
        size_t size = read_record(reader, log->bytes + log->end, &record);
        if (size > room - log->end)
            break;
        length.events += record.kind != RECORD_STEP;
        length.steps += starts_step(&record, &is_odd);
        log->end += size;
    }
    return length;
}

// Reports what the current warp did in this step, and returns whether it went on to another.
static bool replay_step(LogReader *reader) {
    WarpLog *log = &reader->warps[reader->warp];
    while (log->next < log->end) {
        const uint8_t *bytes = log->bytes + log->next;
        LogRecord record;
        size_t size = read_record(reader, bytes, &record);
        if (size > log->end - log->next) // a kernel that is still running has written here
            break;
        log->next += size;
        if (starts_step(&record, &log->is_odd))
            return true;
        if (record.kind != RECORD_STEP)
            replay(reader, &record, (const uint64_t *)(const void *)(bytes + sizeof record));
        reader->events += record.kind != RECORD_STEP;
    }
    return false;
}

// Returns how many barriers were passed.
static uint64_t replay_steps(LogReader *reader, uint64_t last_step) {
    for (uint64_t step = 0;; step++) {
        bool goes_on = false;
        for (reader->warp = 0; reader->warp < reader->recording->warp_count; reader->warp++)
            goes_on |= replay_step(reader);
        if (!goes_on || step == last_step)
            return step;
        trace_step(reader->block);
    }
}

static void note_loss(const GpuRecording *recording, bool is_full) {
    char *name = ptx_demangle(recording->launch->kernel->name);
    if (is_full)
        reel_note(
            gpu_reel(recording->gpu),
            "A block of %s filled its trace buffer on the GPU. Its later events were dropped, so "
            "its last step shown is incomplete and any after it are missing. The launch's "
            "counters are complete. --budget raises the buffer from %" PRIu64 " MB.",
            name, recording->gpu->logs_size / MIB(1));
    else
        reel_note(gpu_reel(recording->gpu),
                  "A trace buffer of %s was damaged, so a block's recording ends early. If a stray "
                  "store did that, the CPU engine finds it.",
                  name);
    free(name);
}

static bool is_unwritten(const uint8_t *bytes, size_t size) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

// Lanes store the length of their log when they exit, so it is missing if the kernel was stopped.
void logs_replay(GpuRecording *recording, uint32_t sample) {
    const WorkspaceHeader *header = recording->header;
    uint8_t *log = recording->gpu->logs + (size_t)sample * header->log_bytes;
    size_t head = log_head_bytes(recording->rewritten->constants.count);
    if (is_unwritten(log, head))
        return;
    LogReader reader = {recording, trace_block_new(recording->trace), .bases = (const void *)log};
    trace_block_begin(reader.block, header->samples[sample], NULL);
    LogLength made = {0};
    uint64_t last_step = UINT64_MAX;
    for (uint32_t warp = 0; warp < recording->warp_count; warp++) {
        reader.warps[warp].bytes = log + head + (size_t)warp * header->warp_log_bytes;
        LogLength kept = measure_log(&reader, &reader.warps[warp]),
                  own = header->lengths[sample][warp];
        bool is_full = header->warp_log_bytes - reader.warps[warp].end < LARGEST_RECORD_BYTES;
        if (kept.events < own.events || (is_full && recording->gpu->card->is_lost)) {
            last_step = kept.steps < last_step ? kept.steps : last_step;
            note_loss(recording, is_full);
        }
        made.events += own.events;
        made.steps = own.steps > made.steps ? own.steps : made.steps;
    }
    uint64_t steps = replay_steps(&reader, last_step);
    bool is_cut = last_step != UINT64_MAX;
    if (is_cut)
        trace_block_cut(reader.block, made.events > reader.events ? made.events - reader.events : 1,
                        made.steps > steps ? made.steps - steps : 0);
    trace_block_end(reader.block);
    trace_block_free(reader.block);
    memset(log, 0, is_cut ? header->log_bytes : head);
    for (uint32_t warp = 0; warp < recording->warp_count; warp++)
        memset(reader.warps[warp].bytes, 0, reader.warps[warp].end);
}
