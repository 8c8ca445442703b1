// Tells the device how a launch used each allocation: see engine/usage.h. It reports nothing
// itself.
//
// An instruction nearly always does the same as the last time, so only what is new is kept.
#include "tracer/cpu/check/checker.h"
#include "tracer/ptx/indices.h"

#include <pthread.h>
#include <stdlib.h>

// An instruction's first access of this kind to an allocation.
typedef struct {
    uint32_t pc, flags; // UsageFlag
    uint64_t allocation, address;
    uint64_t key; // a hash of all but the address
} Sighting;

typedef struct {
    uint64_t *last_keys;      // by pc
    Map committed;            // the keys of the sightings that this Block has committed
    Map pending;              // likewise, of those in `sightings`
    LIST(Sighting) sightings; // since the last commit
} BlockUsage;

// Only commits change it.
typedef struct {
    // By pc: a branch on loaded data that decides whether the instruction runs, plus 1; else 0.
    uint32_t *guarded_by;
    Indices indices;
    Map committed; // by any block
} GuardedCode;

// Blocks that run ahead read the launch's `committed`.
static pthread_mutex_t committed_lock = PTHREAD_MUTEX_INITIALIZER;

enum { USAGE_FLAG_BITS = 8 };

static bool is_enabled(const EngineHost *host, const Program *program) {
    (void)program;
    return host->checks;
}

static void list_constants(const Program *program, LaunchUsage *usage) {
    for (size_t pc = 0; pc < program->instructions.count; pc++) {
        const Instruction *compare = &program->instructions.items[pc];
        for (uint32_t i = 0; compare->opcode == OP_SETP && i < 2; i++) {
            const Register *operand = &program->registers.items[compare->sources[i]];
            if (operand->kind == REGISTER_CONSTANT && type_is_integer(compare->type))
                *LIST_ADD(usage->constants) = operand->value;
        }
    }
}

static void begin_launch(const LaunchState *launch, GlobalState *global) {
    GuardedCode *code = global->checker_state[CHECKER_USAGE];
    code->guarded_by = alloc_zeroed(launch->program->instructions.count, sizeof(uint32_t));
    if (!launch->config->usage)
        return;
    list_constants(launch->program, launch->config->usage);
    code->indices = indices_find(launch->program);
}

static void end_launch(GlobalState *global) {
    GuardedCode *code = global->checker_state[CHECKER_USAGE];
    free(code->guarded_by);
    map_free(&code->committed);
    free(code->indices.addresses);
}

static uint32_t flags_of(const Warp *warp, const MemoryAccess *access) {
    const Instruction *instruction = &warp->launch->code[access->pc];
    if (instruction->opcode == OP_LD) {
        uint64_t last = access->addresses[WARP_SIZE - 1 - __builtin_clz(access->mask)];
        uint64_t left = access->region->start + access->region->size - last;
        return USAGE_READ | (left <= instruction_width(instruction) ? USAGE_READ_TO_END : 0);
    }
    uint32_t flags = USAGE_WRITTEN;
    flags |= warp->tags[instruction->sources[0]].loaded & access->mask ? USAGE_INDEXED_BY_DATA : 0;
    flags |=
        warp->tags[instruction->sources[1]].undefined & access->mask ? USAGE_STORED_UNDEFINED : 0;
    return flags;
}

static void add_sighting(BlockUsage *own, const MemoryAccess *access, uint32_t flags) {
    uint64_t key = hash_word(own->last_keys[access->pc], access->pc);
    if (!map_find(&own->committed, key) && (*map_insert(&own->pending, key))++ == 0)
        *LIST_ADD(own->sightings) = (Sighting){access->pc, flags, access->region->start,
                                               access->addresses[lanes_first(access->mask)], key};
}

static void note_access(Warp *warp, const MemoryAccess *access) {
    BlockUsage *own = warp->block->checker_state[CHECKER_USAGE];
    uint32_t flags = flags_of(warp, access);
    uint64_t key = access->region->start << USAGE_FLAG_BITS | flags;
    if (own->last_keys[access->pc] != key) {
        own->last_keys[access->pc] = key;
        add_sighting(own, access, flags);
    }
}

static bool has_loaded_guard(const Block *block, const Instruction *instruction) {
    uint32_t lanes = 0;
    EACH_WARP(warp, block) {
        lanes |= instruction->guard == PTX_NONE ? 0 : warp->tags[instruction->guard].loaded;
    }
    return lanes != 0;
}

// Marks all that can run after the branch and before its sides reconverge, in called functions too.
static void mark_guarded(const Program *program, uint32_t branch, uint32_t *guarded_by) {
    const Instruction *code = program->instructions.items;
    uint32_t end = code[branch].opcode == OP_BRA ? code[branch].reconvergence_pc : PTX_NONE;
    LIST(uint32_t) open = {0};
    *LIST_ADD(open) = branch;
    guarded_by[branch] = branch + 1;
    while (open.count > 0) {
        uint32_t pc = open.items[--open.count];
        uint32_t called =
            code[pc].opcode == OP_CALL ? program->calls.items[code[pc].target].routine : PTX_NONE;
        uint32_t next[] = {instruction_falls_through(&code[pc]) ? pc + 1 : PTX_NONE,
                           code[pc].opcode == OP_BRA ? code[pc].target : PTX_NONE,
                           called == PTX_NONE ? PTX_NONE : program->routines.items[called].entry};
        for (size_t i = 0; i < COUNT_OF(next); i++) {
            if (next[i] >= program->instructions.count || next[i] == end ||
                guarded_by[next[i]] == branch + 1)
                continue;
            guarded_by[next[i]] = branch + 1;
            *LIST_ADD(open) = next[i];
        }
    }
    free(open.items);
}

// A branch inside guarded code adds nothing, since its sides reconverge no later.
static void find_guarded_code(const Block *block, uint32_t *guarded_by) {
    const LaunchState *launch = block->launch;
    for (uint32_t pc = 0; pc < launch->program->instructions.count; pc++) {
        const Instruction *instruction = &launch->code[pc];
        if (instruction->guard == PTX_NONE || guarded_by[pc] ||
            !has_loaded_guard(block, instruction))
            continue;
        if (opcode_has(instruction->opcode, OPCODE_NO_FALLTHROUGH))
            mark_guarded(launch->program, pc, guarded_by);
        else
            guarded_by[pc] = pc + 1;
    }
    for (size_t i = 0; i < launch->plan->accesses.count; i++) {
        uint32_t pc = launch->plan->accesses.items[i];
        launch->config->usage->has_guarded_stores |=
            guarded_by[pc] && launch->code[pc].space != PTX_SHARED &&
            opcode_has(launch->code[pc].opcode, OPCODE_WRITES);
    }
}

// A library's kernel may leave any part of an array for a later one, as a filter does.
static void commit_sighting(const LaunchState *launch, Sighting sighting, const GuardedCode *code) {
    bool is_guarded = code->guarded_by[sighting.pc] != 0;
    LaunchUsage *usage = launch->config->usage;
    const Instruction *instruction = &launch->code[sighting.pc];
    FirstAccess access = {sighting.address, type_size(instruction->type),
                          trace_location(launch->trace, sighting.pc)};
    uint64_t *index = map_insert(&usage->by_address, sighting.allocation);
    if (*index == 0) {
        bool reads = instruction->opcode != OP_ST && instruction->mode != MODE_EXCH;
        *LIST_ADD(usage->allocations) =
            (AllocationUsage){sighting.allocation, reads ? USAGE_READ_FIRST : 0, .read = access};
        *index = usage->allocations.count;
    }
    AllocationUsage *used = &usage->allocations.items[*index - 1];
    if (sighting.flags & USAGE_WRITTEN) {
        used->write = used->flags & USAGE_WRITTEN ? used->write : access;
        used->flags |= is_guarded ? USAGE_GUARDED_BY_DATA : 0;
        used->flags |= launch->program->location.in_library ? USAGE_INDEXED_BY_DATA : 0;
        Dim3 grid = launch->config->grid;
        if (indices_omit_block(&code->indices, launch->program, sighting.pc, grid.x, grid.y))
            used->flags |= USAGE_OMITS_BLOCK;
        used->store_indices |= code->indices.addresses[sighting.pc];
    } else {
        used->flags |= is_guarded ? 0 : USAGE_READ_UNGUARDED;
        used->not_load_indices |= (uint8_t)~code->indices.addresses[sighting.pc];
    }
    used->flags |= sighting.flags;
}

static void forget_sightings(BlockUsage *own) {
    own->sightings.count = 0;
    map_free(&own->pending);
}

// Sightings are left over only from a block that ran ahead in vain.
static void begin_block(Block *block) {
    BlockUsage *own = block->checker_state[CHECKER_USAGE];
    if (own->last_keys && own->sightings.count == 0)
        return;
    forget_sightings(own);
    free(own->last_keys);
    own->last_keys = alloc_zeroed(block->launch->program->instructions.count, sizeof(uint64_t));
}

static bool has_news(const BlockUsage *own, const GuardedCode *code) {
    bool has = false;
    pthread_mutex_lock(&committed_lock);
    for (size_t i = 0; i < own->sightings.count; i++)
        has |= !map_find(&code->committed, own->sightings.items[i].key);
    pthread_mutex_unlock(&committed_lock);
    return has;
}

static void commit(Block *block) {
    BlockUsage *own = block->checker_state[CHECKER_USAGE];
    GuardedCode *code = block->global->checker_state[CHECKER_USAGE];
    if (own->sightings.count == 0 || (has_news(own, code) && !block_take_turn(block)))
        return;
    bool has_looked = false;
    pthread_mutex_lock(&committed_lock);
    for (size_t i = 0; i < own->sightings.count; i++) {
        Sighting sighting = own->sightings.items[i];
        map_insert(&own->committed, sighting.key);
        if ((*map_insert(&code->committed, sighting.key))++ || !block->launch->config->usage)
            continue;
        if (!has_looked)
            find_guarded_code(block, code->guarded_by);
        has_looked = true;
        commit_sighting(block->launch, sighting, code);
    }
    pthread_mutex_unlock(&committed_lock);
    forget_sightings(own);
}

static void free_block(Block *block) {
    BlockUsage *own = block->checker_state[CHECKER_USAGE];
    free(own->last_keys);
    map_free(&own->committed);
    map_free(&own->pending);
    free(own->sightings.items);
}

const Checker USAGE_CHECKER = {
    .is_enabled = is_enabled,
    .global_state_size = sizeof(GuardedCode),
    .block_state_size = sizeof(BlockUsage),
    .launch_begin = begin_launch,
    .block_begin = begin_block,
    .block_commit = commit,
    .launch_end = end_launch,
    .block_free = free_block,
    .access_spaces = SPACE_BIT(SPACE_GLOBAL) | SPACE_BIT(SPACE_CONSTANT),
    .access = note_access,
};
