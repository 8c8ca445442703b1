// Turns a block's log into the reel's events. It walks each warp's instructions again, to split
// basic blocks at source lines and to follow values from the events that produced them to those
// that used them.
#include "tracer/base/text.h"
#include "tracer/trace/dependences.h"
#include "tracer/trace/provenance.h"
#include "tracer/trace/state.h"

#include <assert.h>
#include <string.h>

// Where a warp stands in its current basic block.
typedef struct {
    uint32_t pc, end; // the next instruction, and the first after the basic block
    uint32_t shown;   // instructions before this have their EVENT_INSTRUCTIONS
    uint32_t mask, step, round;
    uint32_t guarded;    // the last instruction whose guard was logged
    uint32_t taken_mask; // the lanes in which its guard was true
} ReplayCursor;

typedef struct {
    const BlockTrace *trace;
    const Instruction *code;
    ReelBlock *block;
    Provenance provenance;
    Dependences *dependences; // or NULL
    ReplayCursor cursors[LIMIT_BLOCK_WARPS];
} Replay;

static ReelEvent *add_event(Replay *replay, EventKind kind, uint32_t warp, uint32_t pc,
                            uint32_t mask) {
    const ReplayCursor *cursor = &replay->cursors[warp];
    ReelEvent *event = LIST_ADD(replay->block->events);
    *event = (ReelEvent){(uint8_t)kind,        .warp = (uint8_t)warp,  .site = pc,
                         .step = cursor->step, .round = cursor->round, .mask = mask};
    return event;
}

static void show_line(Replay *replay, uint32_t warp, uint32_t pc) {
    ReplayCursor *cursor = &replay->cursors[warp];
    const uint32_t *line_of = replay->trace->launch->map->line_of;
    if (pc < cursor->shown || pc >= cursor->end)
        return;
    cursor->shown = pc + 1;
    while (cursor->shown < cursor->end && line_of[cursor->shown] == line_of[pc])
        cursor->shown++;
    add_event(replay, EVENT_INSTRUCTIONS, warp, pc, cursor->mask)->detail = cursor->shown - pc;
}

// Replays the instructions before `stop`, which have no event of their own.
static void advance(Replay *replay, uint32_t warp, uint32_t stop) {
    ReplayCursor *cursor = &replay->cursors[warp];
    for (; cursor->pc < stop && cursor->pc < cursor->end; cursor->pc++) {
        show_line(replay, warp, cursor->pc);
        uint32_t mask = cursor->guarded == cursor->pc ? cursor->taken_mask : cursor->mask;
        provenance_pass(&replay->provenance, warp, cursor->pc, mask, NULL);
        dependences_pass(replay->dependences, warp, cursor->pc, mask);
    }
}

static ValueKind kind_of_type(PtxType type) {
    return type_is_float(type) ? VALUE_FLOAT : VALUE_SIGNED;
}

// Compilers move floats and signed values as plain bits, so the array's declaration decides.
static ValueKind kind_of_access(Replay *replay, const LogEntry *entry, uint64_t address) {
    const Instruction *access = &replay->code[entry->pc];
    uint32_t size = type_size(access->type);
    ReelArray *array = arrays_near(&replay->trace->launch->arrays, entry->space, address, size);
    if (array && !*array->type_name && array->element_size == size && type_is_float(access->type))
        array->value_kind = VALUE_FLOAT;
    if (type_is_float(access->type) || !array)
        return kind_of_type(access->type);
    const ReelField *field = reel_field_at(array, address);
    if (field && field->size == size && access->vector == 1)
        return field->value_kind;
    bool is_component = (size == 4 && text_starts_with(array->type_name, "float")) ||
                        (size == 8 && text_starts_with(array->type_name, "double"));
    return is_component                  ? VALUE_FLOAT
           : array->element_size == size ? array->value_kind
                                         : VALUE_SIGNED;
}

// A shuffle moves 32 bits of anything. They are a float if they came from floats or go into one.
static ValueKind kind_of_shuffle(const Replay *replay, const ReelEvent *event, uint32_t first) {
    const Program *program = replay->trace->launch->program;
    const Instruction *shuffle = &replay->code[event->site];
    for (const Instruction *next = shuffle + 1;
         next < replay->code + program->instructions.count && next < shuffle + 16; next++) {
        for (uint32_t i = 0; i < next->source_count; i++) {
            if (next->sources[i] != shuffle->destinations[0] || next->destination_count == 0)
                continue;
            if (type_is_float(program->registers.items[next->destinations[0]].type) &&
                next->opcode != OP_CVT)
                return VALUE_FLOAT;
            if (type_is_float(next->opcode == OP_CVT ? next->second_type : next->type))
                return VALUE_FLOAT;
        }
    }
    if (type_is_float(program->registers.items[shuffle->sources[0]].type))
        return VALUE_FLOAT;
    const ReelBlock *block = replay->block;
    bool has_origin =
        first < block->origins.count && block->origins.items[first].role != ORIGIN_ADDRESS;
    ValueKind kind = has_origin ? block->events.items[block->origins.items[first].event].value_kind
                                : VALUE_SIGNED;
    return kind == VALUE_UNSIGNED ? kind : VALUE_SIGNED;
}

static ReelLane *add_lane(Replay *replay, const LogEntry *entry, uint32_t lane) {
    ReelLane *added = LIST_ADD(replay->block->lanes);
    added->first_origin = (uint32_t)replay->block->origins.count;
    added->undefined = lanes_have(entry->undefined, lane);
    return added;
}

static uint32_t *node_of(const Replay *replay, const LogEntry *entry, uint32_t reg, uint32_t lane) {
    return &provenance_register(&replay->provenance, entry->warp, reg)[lane];
}

static void collect_access(Replay *replay, const LogEntry *entry, uint32_t lane) {
    const Instruction *access = &replay->code[entry->pc];
    Origins *origins = &replay->provenance.origins;
    for (uint32_t i = 1; i <= access->source_count; i++) {
        uint32_t source = i % access->source_count; // the address last, as it matters least
        uint32_t node = *node_of(replay, entry, access->sources[source], lane);
        bool is_value = source > 0 && access->opcode != OP_TEX;
        bool is_stored = is_value && access->opcode == OP_ST;
        uint32_t byte = is_stored ? (source - 1) * type_size(access->type) : 0;
        origins_collect(origins, node, lane, is_value ? ORIGIN_VALUE : ORIGIN_ADDRESS, byte);
        if (is_stored)
            origins_copied(origins, node, lane, byte);
    }
}

// Makes the last event the origin of the instruction's first `count` destinations.
static void set_results(Replay *replay, const LogEntry *entry, uint32_t count) {
    const Instruction *instruction = &replay->code[entry->pc];
    uint32_t event = (uint32_t)replay->block->events.count - 1;
    for (uint32_t i = 0; i < instruction->destination_count; i++) {
        uint32_t byte = i * type_size(instruction->type);
        uint32_t leaf = i < count ? origins_leaf(&replay->provenance.origins, event, byte) : 0;
        EACH_LANE(lane, entry->mask) {
            *node_of(replay, entry, instruction->destinations[i], lane) = leaf;
        }
    }
}

static void replay_access(Replay *replay, const LogEntry *entry) {
    const Instruction *access = &replay->code[entry->pc];
    uint64_t room[WARP_SIZE];
    const uint64_t *addresses = log_addresses(&replay->trace->log, entry, room);
    if (entry->space == SPACE_LOCAL) {
        provenance_local(&replay->provenance, entry->warp, entry->pc, entry->mask, addresses);
        dependences_local(replay->dependences, entry->warp, entry->pc, entry->mask, addresses);
        return;
    }
    EventKind kind = opcode_has(access->opcode, OPCODE_ATOMIC)   ? EVENT_ATOMIC
                     : opcode_has(access->opcode, OPCODE_WRITES) ? EVENT_STORE
                                                                 : EVENT_LOAD;
    ReelEvent *event = add_event(replay, kind, entry->warp, entry->pc, entry->mask);
    size_t width = instruction_width(access);
    event->space = entry->space;
    event->width = (uint8_t)width;
    event->value_size = (uint8_t)type_size(access->type);
    event->detail = entry->detail;
    event->first_lane = (uint32_t)replay->block->lanes.count;
    const uint8_t *values = log_values(&replay->trace->log, entry);
    uint64_t previous = 0;
    EACH_LANE(lane, entry->mask) {
        // Allocations lie megabytes apart, so this names every array that the lanes touch.
        if ((addresses[lane] ^ previous) >> SHARED_SLOT_SHIFT || !previous)
            event->value_kind = (uint8_t)kind_of_access(replay, entry, previous = addresses[lane]);
        ReelLane *added = add_lane(replay, entry, lane);
        added->address = addresses[lane];
        memcpy(added->value, values + lane * width, width);
        if (kind == EVENT_ATOMIC)
            memcpy(&added->value[1], values + (WARP_SIZE + lane) * width, width);
        collect_access(replay, entry, lane);
    }
    set_results(replay, entry, access->vector);
    dependences_event(replay->dependences);
}

static void replay_shuffle(Replay *replay, const LogEntry *entry) {
    const Instruction *shuffle = &replay->code[entry->pc];
    const uint32_t(*rows)[WARP_SIZE] = (const void *)(replay->trace->log.data + entry->data);
    const Register *offered = &replay->trace->launch->program->registers.items[shuffle->sources[0]];
    Origins *origins = &replay->provenance.origins;
    uint32_t first_origin = (uint32_t)replay->block->origins.count, own_value = 0;
    ReelEvent *event = add_event(replay, EVENT_SHUFFLE, entry->warp, entry->pc, entry->mask);
    event->width = event->value_size = sizeof(uint32_t);
    event->first_lane = (uint32_t)replay->block->lanes.count;
    EACH_LANE(lane, entry->mask) {
        ReelLane *added = add_lane(replay, entry, lane);
        added->address = rows[0][lane];
        added->value[0] = rows[1][lane];
        added->value[1] = rows[2][lane];
        uint32_t *node = node_of(replay, entry, shuffle->sources[0], lane);
        origins_collect(origins, *node, lane, ORIGIN_VALUE, 0);
        origins_collect(origins, *node_of(replay, entry, shuffle->sources[1], lane), lane,
                        ORIGIN_ADDRESS, 0);
        // A value that came from no event is in the picture from here on.
        if (*node == 0 && offered->kind != REGISTER_CONSTANT)
            *node = own_value = own_value ? own_value : origins_leaf(origins, REEL_NONE, 0);
        origins_copied(origins, *node, lane, 0);
    }
    event->value_kind = (uint8_t)kind_of_shuffle(replay, event, first_origin);
    set_results(replay, entry, 1);
    dependences_event(replay->dependences);
}

static void replay_mark(Replay *replay, const LogEntry *entry) {
    static const EventKind kinds[OP_COUNT] = {
        [OP_SELP] = EVENT_SELECT,  [OP_VOTE] = EVENT_VOTE,   [OP_MATCH] = EVENT_VOTE,
        [OP_REDUX] = EVENT_VOTE,   [OP_BAR] = EVENT_BARRIER, [OP_WARP_SYNC] = EVENT_WARP_SYNC,
        [OP_MEMBAR] = EVENT_FENCE, [OP_PHASE] = EVENT_PHASE, [OP_EXIT] = EVENT_EXIT,
    };
    Opcode opcode = replay->code[entry->pc].opcode;
    assert(opcode_has(opcode, OPCODE_MARKED) && kinds[opcode] != EVENT_INSTRUCTIONS);
    add_event(replay, kinds[opcode], entry->warp, entry->pc, entry->mask)->detail = entry->detail;
    provenance_pass(&replay->provenance, entry->warp, entry->pc, entry->mask,
                    opcode == OP_SELP ? &entry->detail : NULL);
    dependences_event(replay->dependences);
}

static void replay_guard(Replay *replay, const LogEntry *entry) {
    ReplayCursor *cursor = &replay->cursors[entry->warp];
    EventKind kind = replay->code[entry->pc].opcode == OP_BRA ? EVENT_BRANCH : EVENT_SELECT;
    add_event(replay, kind, entry->warp, entry->pc, entry->mask)->detail = entry->detail;
    if (kind == EVENT_BRANCH)
        dependences_event(replay->dependences);
    cursor->guarded = entry->pc;
    cursor->taken_mask = entry->detail;
}

static void replay_entry(Replay *replay, const LogEntry *entry) {
    ReplayCursor *cursor = &replay->cursors[entry->warp];
    if (entry->kind == LOG_BASIC_BLOCK) {
        advance(replay, entry->warp, cursor->end);
        *cursor =
            (ReplayCursor){entry->pc,   entry->pc + replay->code[entry->pc].basic_block_length,
                           entry->pc,   entry->mask,
                           entry->step, entry->round,
                           PTX_NONE,    0};
        provenance_enter(&replay->provenance, entry->warp, entry->pc, entry->mask);
        dependences_enter(replay->dependences, entry->warp, entry->pc, entry->mask);
        // The control instruction at its end may execute much later, when other lanes have arrived.
        // It has a log entry of its own.
        return;
    }
    cursor->step = entry->step;
    // Lanes that waited for others have this event after the others' basic blocks.
    bool is_in_run =
        entry->pc < cursor->end && entry->pc >= cursor->pc && entry->mask & cursor->mask;
    advance(replay, entry->warp, is_in_run ? entry->pc : cursor->pc);
    if (is_in_run)
        show_line(replay, entry->warp, entry->pc);
    cursor->round = entry->round;
    if (is_in_run && entry->kind != LOG_GUARD)
        cursor->pc = entry->pc + 1;
    if (entry->kind == LOG_GUARD)
        replay_guard(replay, entry);
    else if (entry->kind == LOG_MARK)
        replay_mark(replay, entry);
    else if (entry->kind == LOG_ACCESS)
        replay_access(replay, entry);
    else
        replay_shuffle(replay, entry);
}

void replay_block(const BlockTrace *trace, ReelBlock *block) {
    const LaunchTrace *launch = trace->launch;
    Replay replay = {trace, launch->program->instructions.items, block,
                     .provenance = provenance_new(launch->program, launch->warp_count, block)};
    if (launch->recorder->options.keeps_contents)
        replay.dependences = dependences_new(launch->program, launch->warp_count, block);
    size_t done = 0;
    uint32_t step = 0;
    for (; done < trace->log.entries.count && !origins_are_spent(&replay.provenance.origins);
         done++) {
        const LogEntry *entry = &trace->log.entries.items[done];
        for (uint32_t warp = 0; entry->step != step && warp < launch->warp_count; warp++)
            advance(&replay, warp, replay.cursors[warp].end);
        step = entry->step;
        replay_entry(&replay, entry);
    }
    block->events_omitted = trace->log.omitted + (trace->log.entries.count - done);
    for (size_t i = 0; i < trace->steps.count && (i <= step || !block->events_omitted); i++)
        *LIST_ADD(block->steps) = trace->steps.items[i];
    dependences_finish(replay.dependences);
    provenance_free(&replay.provenance);
}
