// ptx/load_uses.h says what a load's value is used for, and this file puts in the values. The new
// one is in memory. The old one is remembered before a write, but only for an array whose elements
// the kernel compares with uniform values.
#include "tracer/cpu/check/harmless_reads.h"

#include "tracer/cpu/check/checker.h"
#include "tracer/cpu/state/registers.h"
#include "tracer/engine/byte_set.h"
#include "tracer/ptx/load_uses.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// How many instructions back a value is computed from.
enum { MAX_DEPTH = 16 };

typedef struct {
    Values values;
    Map tested_arrays;
    bool *writes_tested; // by instruction
    LoadUses **uses;     // by instruction, once a race has needed them
} KernelAnalysis;

// What an aligned piece of memory held before the launch first overwrote it.
typedef struct {
    uint64_t saved; // a bit for each byte
    uint8_t bytes[CHUNK_BYTES];
} OldChunk;

typedef struct {
    LIST(OldChunk) chunks;
    Map by_address; // an index plus 1
} OldValues;

typedef struct {
    LIST(KernelAnalysis *) kernels;
    Map by_plan;             // an index in `kernels`, plus 1
    KernelAnalysis *current; // of the launch that is running, if it writes what it tests
    OldValues old;           // of global memory
    bool has_noted_limit;
} HarmlessReads;

// In shared memory a place is a new one after each barrier, as a loop may use it again.
typedef struct {
    OldValues old;
    uint64_t barriers_passed;
} SharedOldValues;

// Guards `kernels`, `by_plan` and each analysis's `uses`, which are made when a race needs them.
static pthread_mutex_t analysis_lock = PTHREAD_MUTEX_INITIALIZER;

// One thread's view, had the load given `loaded`.
typedef struct {
    const Warp *warp;
    const Values *values;
    uint32_t lane;
    const Instruction *load;
    uint64_t loaded;
    const Instruction *now; // where the thread is
    // If set, the view is this thread's, whose registers may be gone. Then only what follows from
    // its indices and the kernel's parameters is known.
    const ThreadSite *absent;
} Supposition;

// The load whose value the instruction compares with a uniform one, or NULL.
static const Instruction *tested_load(const Values *values, const Instruction *test) {
    if (test->opcode != OP_SETP)
        return NULL;
    const Instruction *load =
        values_writer(values, values_varying_part(values, test->destinations[0]));
    return load && load->opcode == OP_LD && values_is_shared_access(values, load) &&
                   !(load->flags & FLAG_STRONG)
               ? load
               : NULL;
}

static KernelAnalysis *analysis_new(const Program *program) {
    KernelAnalysis *analysis = alloc_zeroed(1, sizeof *analysis);
    const Values *values = &analysis->values;
    analysis->values = values_new(program);
    analysis->writes_tested = alloc_zeroed(values->count, sizeof(bool));
    analysis->uses = (LoadUses **)alloc_zeroed(values->count, sizeof(LoadUses *));
    for (uint32_t pc = 0; pc < values->count; pc++) {
        const Instruction *load = tested_load(values, &values->code[pc]);
        if (load)
            *map_insert(&analysis->tested_arrays, values_array(values, load)) = true;
    }
    for (uint32_t pc = 0; pc < values->count; pc++) {
        const Instruction *write = &values->code[pc];
        uint64_t array = values_array(values, write);
        analysis->writes_tested[pc] = opcode_has(write->opcode, OPCODE_WRITES) &&
                                      write->vector == 1 &&
                                      values_is_shared_access(values, write) &&
                                      (array ? map_find(&analysis->tested_arrays, array) != NULL
                                             : analysis->tested_arrays.count > 0);
    }
    return analysis;
}

static void analysis_free(KernelAnalysis *analysis) {
    for (uint32_t pc = 0; pc < analysis->values.count; pc++) {
        if (analysis->uses[pc])
            load_uses_free(analysis->uses[pc]);
        free(analysis->uses[pc]);
    }
    free((void *)analysis->uses);
    free(analysis->writes_tested);
    map_free(&analysis->tested_arrays);
    values_free(&analysis->values);
    free(analysis);
}

static HarmlessReads *state_of(const GlobalState *global) {
    return global->checker_state[CHECKER_HARMLESS_READS];
}

static KernelAnalysis *analysis_for(const LaunchState *launch, const GlobalState *global) {
    HarmlessReads *state = state_of(global);
    uint64_t *known = map_insert(&state->by_plan, (uintptr_t)launch->plan);
    if (*known == 0) {
        *LIST_ADD(state->kernels) = analysis_new(launch->program);
        *known = state->kernels.count;
    }
    return state->kernels.items[*known - 1];
}

static void forget(OldValues *old) {
    free(old->chunks.items);
    map_free(&old->by_address);
    *old = (OldValues){0};
}

// NULL for shared memory if the check is off.
static OldValues *old_values(const Block *block, Space space) {
    SharedOldValues *shared = block->checker_state[CHECKER_HARMLESS_READS];
    if (space != SPACE_SHARED)
        return &state_of(block->global)->old;
    if (!shared)
        return NULL;
    if (shared->barriers_passed != block->barriers_passed)
        forget(&shared->old);
    shared->barriers_passed = block->barriers_passed;
    return &shared->old;
}

// Returns false if the bytes are outside the region, or undefined.
static bool read_memory(const Warp *warp, const Region *region, uint64_t address, uint32_t width,
                        uint64_t *value) {
    const Storage *storage = region->storage;
    uint64_t offset = address - region->start + region->offset;
    if (!region_holds(region, address, width) ||
        (storage && region->space != SPACE_SHARED && !block_take_turn(warp->block)) ||
        (storage && !storage_is_defined(storage, offset, width)))
        return false;
    *value = 0;
    memcpy(value, (storage ? storage->bytes : warp->launch->config->parameters) + offset, width);
    return true;
}

// Finds what an access with this base would touch, and makes `address` relative to its space.
static Region locate(const Warp *warp, const Instruction *access, uint64_t base,
                     uint64_t *address) {
    uint64_t window = 0;
    PtxSpace space = region_space(access->space, base + access->offset, &window);
    *address = base + access->offset - window;
    return space == PTX_LOCAL || space == PTX_FRAME ? (Region){0}
                                                    : region_find(warp, space, *address);
}

static void remember_old_values(Warp *warp, uint32_t pc, uint32_t mask) {
    const Instruction *write = &warp->launch->code[pc];
    uint32_t width = instruction_width(write);
    if (width > sizeof(uint64_t) || !state_of(warp->block->global)->current->writes_tested[pc])
        return;
    EACH_LANE(lane, mask) {
        uint64_t address = 0, value = 0;
        Region region = locate(warp, write, register_read(warp, write->sources[0], lane), &address);
        if (address % width != 0 || !read_memory(warp, &region, address, width, &value))
            continue;
        OldValues *old = old_values(warp->block, region.space);
        if (old->chunks.count >= LIMIT_RACE_OLD_CHUNKS)
            return;
        uint64_t *index = map_insert(&old->by_address, address / CHUNK_BYTES);
        if (*index == 0) {
            *LIST_ADD(old->chunks) = (OldChunk){0};
            *index = old->chunks.count;
        }
        OldChunk *chunk = &old->chunks.items[*index - 1];
        uint64_t bytes = chunk_mask(address % CHUNK_BYTES, width);
        if (!(chunk->saved & bytes))
            memcpy(chunk->bytes + address % CHUNK_BYTES, &value, width);
        chunk->saved |= bytes;
    }
}

static bool recall_old_value(const Warp *warp, Space space, uint64_t address, uint32_t width,
                             uint64_t *value) {
    const OldValues *old = old_values(warp->block, space);
    const uint64_t *index = old ? map_find(&old->by_address, address / CHUNK_BYTES) : NULL;
    const OldChunk *chunk = index ? &old->chunks.items[*index - 1] : NULL;
    if (!chunk || ~chunk->saved & chunk_mask(address % CHUNK_BYTES, width))
        return false;
    *value = 0;
    memcpy(value, chunk->bytes + address % CHUNK_BYTES, width);
    return true;
}

// A loop's counter may have taken its step between the load and where the thread is now.
static uint64_t register_at_load(const Supposition *given, uint32_t reg) {
    uint64_t value = register_read(given->warp, reg, given->lane);
    for (const Instruction *step = given->now; step > given->load; step--)
        if (step->opcode == OP_ADD && step->destinations[0] == reg && step->sources[0] == reg)
            return value - register_read(given->warp, step->sources[1], given->lane);
    return value;
}

// For a register that no instruction writes.
static bool fixed_value(const LaunchState *launch, ThreadSite site, uint32_t reg, uint64_t *value) {
    const Register *declared = &launch->program->registers.items[reg];
    SpecialFacts facts = launch_special_facts(launch);
    *value = declared->kind == REGISTER_SPECIAL
                 ? special_register_value(&facts, (SpecialRegister)declared->value, site.block,
                                          site.thread)
                 : declared->value;
    return declared->kind != REGISTER_VARIABLE;
}

// For a register that is uniform, or follows from the load and uniform ones. Returns false if its
// value cannot be had.
static bool evaluate(const Supposition *given, uint32_t reg, uint32_t depth, uint64_t *value) {
    const Warp *warp = given->warp;
    reg = values_origin(given->values, reg);
    const Instruction *writer = values_writer(given->values, reg);
    if (writer == given->load && !given->absent) {
        *value = type_extend(writer->type, given->loaded);
        return true;
    }
    if (reg >= warp->launch->program->registers.count || depth == MAX_DEPTH)
        return false;
    if (given->absent) {
        if (!writer)
            return fixed_value(warp->launch, *given->absent, reg, value);
        if (!opcode_has(writer->opcode, OPCODE_SCALAR) && writer->space != PTX_PARAM)
            return false;
    } else if (!writer || writer->opcode == OP_MOV ||
               given->values->slots[writer - given->values->code] != PTX_NONE) {
        *value = register_at_load(given, reg);
        return true;
    }
    uint64_t in[MAX_SOURCES] = {0}, out[MAX_DESTINATIONS] = {0};
    for (uint32_t i = 0; i < writer->source_count; i++) {
        if (!evaluate(given, writer->sources[i], depth + 1, &in[i]))
            return false;
        in[i] ^= writer->negated >> i & 1;
    }
    uint32_t which = 0, size = type_size(writer->type);
    while (writer->destinations[which] != reg)
        which++;
    if (opcode_has(writer->opcode, OPCODE_SCALAR)) {
        warp->launch->plan->instructions[writer - given->values->code].scalar(writer, in, out);
        *value = out[which];
        return true;
    }
    uint64_t address = 0;
    Region region = locate(warp, writer, in[0] + (uint64_t)which * size, &address);
    if (writer->opcode != OP_LD || !read_memory(warp, &region, address, size, value))
        return false;
    *value = type_extend(writer->type, *value);
    return true;
}

static bool branches_alike(Supposition before, Supposition after, const LoadUses *uses) {
    const Program *program = before.values->program;
    uint64_t one = 0, other = 0;
    bool is_taken = false;
    if (uses->gate != PTX_NONE) {
        const Instruction *gate = &before.values->code[uses->gate];
        if (!evaluate(&before, gate->guard, 0, &one))
            return false;
        is_taken = (one & 1) != gate->guard_negated;
    }
    for (size_t i = 0; i < uses->uses.count; i++) {
        uint32_t reg = uses->uses.items[i].reg;
        if (uses->uses.items[i].is_used[is_taken] &&
            (reg >= program->registers.count || program->registers.items[reg].type != TYPE_PRED ||
             !evaluate(&before, reg, 0, &one) || !evaluate(&after, reg, 0, &other) ||
             (one ^ other) & 1))
            return false;
    }
    return uses->uses.count > 0;
}

// `after.loaded` is what the write at `pc` has left.
static bool guards_same_store(Supposition after, const LoadUses *uses, uint32_t pc) {
    if (uses->guarded_store == PTX_NONE)
        return false;
    const PtxSite *sites = after.values->program->sites.items;
    const Instruction *store = &after.values->code[uses->guarded_store];
    uint64_t value = 0;
    after.now = after.load;
    if (values_is_uniform(after.values, store->sources[1]) &&
        evaluate(&after, store->sources[1], 0, &value) &&
        type_extend(store->type, value) == type_extend(store->type, after.loaded))
        return true;
    PtxLocation own = sites[uses->guarded_store].location, other = sites[pc].location;
    return own.line == other.line && own.column == other.column && own.path == other.path;
}

// A compiler may load in all threads what the source reads in some, and then select.
static bool is_discarded(const Warp *warp, const Values *values, const LoadUses *uses,
                         ThreadSite reader) {
    Supposition given = {.warp = warp, .values = values, .absent = &reader};
    for (size_t i = 0; i < uses->selects.count; i++) {
        uint64_t value = 0;
        if (!evaluate(&given, uses->selects.items[i].predicate, 0, &value) ||
            (value & 1) == uses->selects.items[i].taken_if)
            return false;
    }
    return uses->selects.count > 0;
}

static void note_if_full(Block *block) {
    HarmlessReads *state = state_of(block->global);
    if (state->old.chunks.count < LIMIT_RACE_OLD_CHUNKS || state->has_noted_limit)
        return;
    state->has_noted_limit = true;
    results_cut_short(&block->results,
                      alloc_string("A launch overwrote more values than the race check keeps, so "
                                   "a harmless race may be shown as an error. A smaller input can "
                                   "be judged in full."));
}

RaceExcuse harmless_read_excuse(const Warp *warp, const Region *region, Race race) {
    const Instruction *code = warp->launch->code;
    bool reads_first = code[race.earlier.pc].opcode == OP_LD;
    uint32_t load = reads_first ? race.earlier.pc : race.later.pc;
    uint32_t write = reads_first ? race.later.pc : race.earlier.pc;
    uint32_t width = instruction_width(&code[load]);
    if (code[load].opcode != OP_LD || is_out_of_scope(warp->launch, race.earlier, race.later))
        return EXCUSE_NONE;
    pthread_mutex_lock(&analysis_lock);
    KernelAnalysis *analysis = analysis_for(warp->launch, warp->block->global);
    if (!analysis->uses[load]) {
        LoadUses uses = load_uses(&analysis->values, load);
        analysis->uses[load] = alloc_copy(&uses, sizeof uses);
    }
    const LoadUses *uses = analysis->uses[load];
    pthread_mutex_unlock(&analysis_lock);
    if (is_discarded(warp, &analysis->values, uses, reads_first ? race.earlier : race.later))
        return EXCUSE_DISCARDED;
    if (uses->precedes_atomic && opcode_has(code[write].opcode, OPCODE_ATOMIC) &&
        !(warp->launch->plan->instructions[load].facts & FACT_IS_DATA))
        return EXCUSE_TEST_BEFORE_ATOMIC;
    if (code[load].vector != 1 || width > sizeof(uint64_t) ||
        width != instruction_width(&code[write]))
        return EXCUSE_NONE;
    // Both accesses are aligned, so they have all their bytes in common.
    race.address -= race.address % width;
    Supposition after = {warp,
                         &analysis->values,
                         race.later.thread % WARP_SIZE,
                         &code[load],
                         0,
                         &code[race.later.pc],
                         NULL};
    if (!read_memory(warp, region, race.address, width, &after.loaded))
        return EXCUSE_NONE;
    if (guards_same_store(after, uses, write))
        return EXCUSE_SAME_STORE;
    Supposition before = after;
    if (recall_old_value(warp, race.space, race.address, width, &before.loaded))
        return branches_alike(before, after, uses) ? EXCUSE_SAME_BRANCH : EXCUSE_NONE;
    if (race.space != SPACE_SHARED)
        note_if_full(warp->block);
    return EXCUSE_NONE;
}

static bool is_enabled(const EngineHost *host, const Program *program) {
    if (!host->checks || program->location.in_library)
        return false;
    KernelAnalysis *analysis = analysis_new(program);
    bool has_any = memchr(analysis->writes_tested, true, analysis->values.count) != NULL;
    analysis_free(analysis);
    return has_any;
}

static bool is_write(const Instruction *instruction) {
    return opcode_has(instruction->opcode, OPCODE_WRITES);
}

static void begin_launch(const LaunchState *launch, GlobalState *global) {
    state_of(global)->current = analysis_for(launch, global);
}

static void end_launch(GlobalState *global) {
    forget(&state_of(global)->old);
}

static void forget_shared(Block *block) {
    forget(&((SharedOldValues *)block->checker_state[CHECKER_HARMLESS_READS])->old);
}

static void free_global(GlobalState *global) {
    HarmlessReads *state = state_of(global);
    for (size_t i = 0; i < state->kernels.count; i++)
        analysis_free(state->kernels.items[i]);
    free((void *)state->kernels.items);
    map_free(&state->by_plan);
}

const Checker HARMLESS_READS_CHECKER = {
    .is_enabled = is_enabled,
    .global_state_size = sizeof(HarmlessReads),
    .block_state_size = sizeof(SharedOldValues),
    .launch_begin = begin_launch,
    .block_begin = forget_shared,
    .launch_end = end_launch,
    .block_free = forget_shared,
    .global_free = free_global,
    .watches = is_write,
    .instruction = remember_old_values,
};
