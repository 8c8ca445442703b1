// Reads a sampled block's log, and tells the trace of each event as the CPU engine would have.
//
// A kernel can write anywhere, and a fault can cut a record short, so every field is checked.
#include "tracer/cpu/scalar.h"
#include "tracer/cpu/texture.h"
#include "tracer/gpu/state.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_VALUE_BYTES = 16, LARGEST_RECORD_BYTES = sizeof(Record) + 32 * WARP_SIZE };

typedef struct {
    const Recording *recording;
    BlockTrace *block;
    uint32_t warp_count;
    bool is_odd; // the number of steps so far
    const uint64_t *bases;
} Reader;

static uint64_t shared_address(const Reader *reader, uint64_t address) {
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

static uint64_t constant_address(const Reader *reader, uint64_t address) {
    const Recording *recording = reader->recording;
    for (size_t i = 0; i < recording->rewritten->constants.count; i++) {
        const PtxVariable *variable = recording->rewritten->constants.items[i];
        uint64_t offset = address - reader->bases[BASE_FIRST_CONSTANT + i];
        if (offset < variable->size)
            return variable->address + offset;
    }
    return address;
}

// The address that the CPU engine would have had, which is how reels speak.
static uint64_t reel_address(const Reader *reader, Space space, uint64_t address) {
    if (space == SPACE_SHARED)
        return shared_address(reader, address);
    if (space == SPACE_CONSTANT)
        return constant_address(reader, address);
    return space == SPACE_GLOBAL ? memory_identify(reader->recording->gpu, address) : address;
}

static uint64_t texel_address(const Recording *recording, const Instruction *tex,
                              const uint64_t *part) {
    const uint64_t *index = map_find(&recording->gpu->textures_by_handle, part[0]);
    if (!index)
        return 0;
    const Texture *texture = &recording->launch->textures[*index];
    uint32_t coordinates[] = {(uint32_t)part[1], (uint32_t)(part[1] >> 32)};
    return texture->address + texture_nearest(texture, tex, coordinates);
}

static void replay_access(const Reader *reader, const Record *record, const uint64_t *part) {
    const Recording *recording = reader->recording;
    const Instruction *access = &recording->program->instructions.items[record->at];
    bool is_atomic = access->opcode == OP_ATOM || access->opcode == OP_RED;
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
    trace_access(reader->block, record->warp, record->at,
                 &(TracedAccess){record->space, record->mask, addresses, values,
                                 is_atomic ? found : NULL,
                                 .repeats = record->detail & record->mask});
}

static void replay_shuffle(const Reader *reader, const Record *record, const uint64_t *part) {
    uint32_t sources[WARP_SIZE] = {0}, received[WARP_SIZE] = {0}, offered[WARP_SIZE] = {0};
    EACH_LANE(lane, record->mask) {
        sources[lane] = (uint32_t)part[0] % WARP_SIZE;
        received[lane] = (uint32_t)part[1];
        offered[lane] = (uint32_t)(part[1] >> 32);
        part += 2;
    }
    trace_shuffle(reader->block, record->warp, record->at,
                  &(TracedShuffle){record->mask, sources, received, .offered = offered});
}

static void replay(Reader *reader, const Record *record, const uint64_t *parts) {
    BlockTrace *block = reader->block;
    switch (record->kind) {
    case RECORD_RUN:
        trace_run(block, record->warp, record->at, record->mask);
        break;
    case RECORD_GUARD:
        trace_guard(block, record->warp, record->at, record->mask, record->detail & record->mask);
        break;
    case RECORD_MARK:
        trace_mark(block, record->warp, record->at, record->mask, record->detail & record->mask);
        break;
    case RECORD_COMBINES:
        trace_combines(block, record->at, record->detail);
        break;
    case RECORD_STEP:
        if (reader->is_odd != record->detail % SPAN_UNIT)
            trace_step(block);
        reader->is_odd = record->detail % SPAN_UNIT;
        break;
    case RECORD_ACCESS:
        replay_access(reader, record, parts);
        break;
    default:
        replay_shuffle(reader, record, parts);
    }
}

static bool makes_marks(Opcode opcode) {
    return opcode == OP_SELP || opcode == OP_MEMBAR || opcode == OP_PHASE || opcode == OP_EXIT ||
           (opcode >= OP_VOTE && opcode <= OP_BAR);
}

static bool is_sound(const Reader *reader, const Record *record) {
    const Program *program = reader->recording->program;
    if (record->kind == RECORD_END || record->kind >= RECORD_KIND_COUNT || record->mask == 0 ||
        record->warp >= reader->warp_count || record->at >= program->instructions.count)
        return false;
    const Instruction *instruction = &program->instructions.items[record->at];
    if (record->kind == RECORD_ACCESS)
        return is_traced_access(instruction) && record->space >= SPACE_GLOBAL &&
               record->space < SPACE_COUNT &&
               (record->space == SPACE_TEXTURE) == (instruction->opcode == OP_TEX) &&
               instruction_width(instruction) <= WIDEST_VALUE_BYTES;
    if (record->kind == RECORD_SHUFFLE)
        return instruction->opcode == OP_SHFL;
    return record->kind != RECORD_MARK || makes_marks(instruction->opcode);
}

// Gives where the sound records end.
static size_t replay_records(Reader *reader, const uint8_t *log, size_t start, size_t end) {
    const Instruction *code = reader->recording->program->instructions.items;
    while (start + sizeof(Record) <= end) {
        Record record;
        memcpy(&record, log + start, sizeof record);
        if (!is_sound(reader, &record))
            break;
        size_t next = start + sizeof record +
                      (size_t)lanes_count(record.mask) *
                          record_lane_bytes(record.kind, &code[record.at], record.space);
        if (next > end)
            break;
        replay(reader, &record, (const uint64_t *)(const void *)(log + start + sizeof record));
        start = next;
    }
    return start;
}

// Lanes own up to what they dropped as they leave, which those of a kernel cut short never do.
static void report_dropped(const Reader *reader, const Dropped *dropped, size_t room_left) {
    uint64_t events = 0, steps = 0;
    for (uint32_t warp = 0; warp < reader->warp_count; warp++) {
        events += dropped[warp].events;
        steps = dropped[warp].steps > steps ? dropped[warp].steps : steps;
    }
    bool seems_full = reader->recording->gpu->card->is_lost && room_left < LARGEST_RECORD_BYTES;
    if (events == 0 && steps == 0 && !seems_full)
        return;
    trace_block_cut(reader->block, events ? events : 1, steps);
    char *name = ptx_demangle(reader->recording->launch->kernel->name);
    reel_note(gpu_reel(reader->recording->gpu),
              "A block of %s filled its trace buffer on the GPU. Its later events were dropped, so "
              "its last step shown is incomplete and any after it are missing. The launch's "
              "counters are complete. --budget raises the buffer from %" PRIu64 " MB.",
              name, reader->recording->gpu->logs_size / MIB(1));
    free(name);
}

static bool is_unwritten(const uint8_t *bytes, size_t size) {
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

void logs_replay(Recording *recording, uint32_t sample) {
    const Control *control = recording->control;
    uint8_t *log = recording->gpu->logs + (size_t)sample * control->log_bytes;
    size_t start = log_head_bytes(recording->rewritten->constants.count);
    if (start + sizeof(Record) > control->log_bytes || is_unwritten(log, start))
        return;
    uint64_t threads = dim3_volume(recording->launch->block);
    Reader reader = {recording, trace_block_begin(recording->trace, control->samples[sample]),
                     (uint32_t)((threads + WARP_SIZE - 1) / WARP_SIZE), .bases = (const void *)log};
    size_t end = replay_records(&reader, log, start, control->log_bytes);
    size_t rest = control->log_bytes - end;
    bool is_damaged = !is_unwritten(log + end, rest < KIB(4) ? rest : KIB(4));
    if (is_damaged && !recording->gpu->card->is_lost)
        reel_note(gpu_reel(recording->gpu),
                  "A kernel wrote over its trace buffer, so a recording ends early. The CPU engine "
                  "finds such stray stores.");
    report_dropped(&reader, control->dropped[sample], rest);
    trace_block_end(reader.block);
    memset(log, 0, is_damaged ? control->log_bytes : end);
}
