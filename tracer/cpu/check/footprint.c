// Each allocation has a bitmap for each way of touching it. Blocks only set bits, so their order
// does not matter. The end of the launch turns the bitmaps into sets, and clears them.
#include "tracer/cpu/check/footprint.h"

#include "tracer/base/numbers.h"

#include <stdlib.h>

enum { FEW_RUNS = 8 };

typedef struct {
    uint64_t *masks;     // by chunk; NULL until it is first needed
    LIST(uint64_t) used; // the chunks whose mask is not 0
    uint64_t size;       // of the allocation
    uint64_t start, end; // the latest range, which is not in the masks while it keeps growing
} Bitmap;

// The offsets that one instruction has touched in one allocation.
typedef struct {
    uint32_t pc;
    uint64_t first, last;
} InstructionSpan;

// A storage's state.
typedef struct {
    uint64_t address;
    size_t position; // in the launch's list, from 1; 0 if this launch has not touched it
    Bitmap touched[TOUCH_MODE_COUNT], changed;
    LIST(InstructionSpan) spans;
} TouchedMemory;

typedef struct {
    LIST(TouchedMemory *) memories; // NULL for one that the kernel has freed
    struct LastSpan *last_spans;    // by pc
    Map span_by_key;                // from a position and a pc, to an index in `spans` plus 1
    FlagUse flags;
} Gathered;

// Where an instruction's last access went.
typedef struct LastSpan {
    size_t position, span;
} LastSpan;

static bool is_enabled(const EngineHost *host, const Program *program) {
    (void)program;
    return host->checks;
}

static TouchMode mode_of(const Instruction *access) {
    bool is_atomic = opcode_has(access->opcode, OPCODE_ATOMIC) || access->flags & FLAG_STRONG;
    if (opcode_has(access->opcode, OPCODE_WRITES))
        return is_atomic ? TOUCH_ATOMIC_WRITE : TOUCH_WRITE;
    return is_atomic ? TOUCH_ATOMIC_READ : TOUCH_READ;
}

static TouchedMemory *memory_of(Gathered *gathered, Storage *storage, uint64_t address) {
    TouchedMemory *memory = storage->checker_state[CHECKER_FOOTPRINT];
    if (!memory) {
        memory = storage->checker_state[CHECKER_FOOTPRINT] = alloc_zeroed(1, sizeof *memory);
        memory->address = address;
        memory->changed.size = storage->size;
        for (TouchMode mode = 0; mode < TOUCH_MODE_COUNT; mode++)
            memory->touched[mode].size = storage->size;
    }
    if (!memory->position) {
        *LIST_ADD(gathered->memories) = memory;
        memory->position = gathered->memories.count;
    }
    return memory;
}

static uint64_t *masks_of(Bitmap *bitmap) {
    if (!bitmap->masks)
        bitmap->masks = alloc_zeroed(bitmap->size / CHUNK_BYTES + 1, sizeof *bitmap->masks);
    return bitmap->masks;
}

static inline void set_bits(Bitmap *bitmap, uint64_t offset, uint64_t end) {
    for (; offset < end; offset = (offset | (CHUNK_BYTES - 1)) + 1) {
        uint64_t chunk = offset / CHUNK_BYTES;
        if (!masks_of(bitmap)[chunk])
            *LIST_PUSH(bitmap->used) = chunk;
        bitmap->masks[chunk] |= chunk_mask(offset % CHUNK_BYTES, end - offset);
    }
}

static inline void mark(Bitmap *bitmap, uint64_t offset, uint64_t size) {
    if (offset - bitmap->start <= bitmap->end - bitmap->start) {
        bitmap->end = larger(bitmap->end, offset + size);
        return;
    }
    set_bits(bitmap, bitmap->start, bitmap->end);
    bitmap->start = offset;
    bitmap->end = offset + size;
}

static InstructionSpan *span_of(Gathered *gathered, TouchedMemory *memory, uint32_t pc) {
    LastSpan *last = &gathered->last_spans[pc];
    if (last->position == memory->position)
        return &memory->spans.items[last->span];
    uint64_t *index = map_insert(&gathered->span_by_key, (uint64_t)memory->position << 32 | pc);
    if (!*index) {
        *LIST_ADD(memory->spans) = (InstructionSpan){pc, .first = UINT64_MAX};
        *index = memory->spans.count;
    }
    *last = (LastSpan){memory->position, *index - 1};
    return &memory->spans.items[last->span];
}

static inline void widen(InstructionSpan *span, uint64_t start, uint64_t end) {
    span->first = smaller(span->first, start);
    span->last = larger(span->last, end - 1);
}

// `offset` is that of the pattern's origin.
static void mark_lanes(Bitmap *bitmap, const LanePattern *pattern, uint64_t offset, uint32_t mask) {
    if (mask == pattern->mask && lanes_count(pattern->run_starts) <= FEW_RUNS) {
        EACH_LANE(lane, pattern->run_starts) {
            mark(bitmap, pattern_address(pattern, offset, lane), pattern_run_bytes(pattern, lane));
        }
        return;
    }
    mark(bitmap, pattern_address(pattern, offset, lanes_first(mask)), pattern->width);
    uint64_t *masks = masks_of(bitmap), bytes = chunk_mask(0, pattern->width);
    if (bitmap->used.count + WARP_SIZE > bitmap->used.capacity) {
        bitmap->used.capacity = 2 * bitmap->used.count + WARP_SIZE;
        bitmap->used.items =
            alloc_resize(bitmap->used.items, bitmap->used.capacity, sizeof(uint64_t));
    }
    pattern_prefetch(pattern, offset, masks, lanes_first(CHUNK_BYTES), sizeof *masks);
    uint64_t *used = bitmap->used.items + bitmap->used.count;
    EACH_LANE(lane, mask & (mask - 1)) {
        uint64_t start = pattern_address(pattern, offset, lane), chunk = start / CHUNK_BYTES;
        *used = chunk;
        used += !masks[chunk];
        masks[chunk] |= bytes << start % CHUNK_BYTES;
    }
    bitmap->used.count = (size_t)(used - bitmap->used.items);
}

void footprint_note(const LaunchState *launch, GlobalState *global, const DeferredAccess *access) {
    if (!launch->host->checks || access->pattern->space == SPACE_TEXTURE)
        return;
    Gathered *gathered = global->checker_state[CHECKER_FOOTPRINT];
    const LanePattern *pattern = access->pattern;
    const Instruction *instruction = &launch->code[pattern->pc];
    TouchMode mode = mode_of(instruction);
    TouchedMemory *memory = memory_of(gathered, access->storage, access->start);
    uint64_t offset = deferred_offset(access);
    uint32_t changed = pattern->mask & ~access->unchanged;
    widen(span_of(gathered, memory, pattern->pc), offset + (uint64_t)pattern->low,
          offset + (uint64_t)pattern->high);
    mark_lanes(&memory->touched[mode], pattern, offset, pattern->mask);
    if (mode == TOUCH_WRITE && changed)
        mark_lanes(&memory->changed, pattern, offset, changed);
    gathered->flags.has_atomic |= TOUCH_MODES[mode].is_atomic;
    gathered->flags.has_system_atomic |= (instruction->flags & FLAG_SYSTEM_SCOPE) != 0;
    gathered->flags.has_volatile |= (instruction->flags & FLAG_VOLATILE) != 0;
}

static void note_access(Warp *warp, const MemoryAccess *access) {
    if (!access->deferred)
        footprint_note(warp->launch, warp->block->global,
                       &(DeferredAccess){access->region->storage, access->region->start,
                                         access->pattern, access->origin,
                                         .unchanged = access->unchanged});
}

static void note_journal(const LaunchState *launch, GlobalState *global, const Journal *journal) {
    for (size_t i = 0; i < journal->accesses.count; i++)
        footprint_note(launch, global, &journal->accesses.items[i]);
}

static void begin_launch(const LaunchState *launch, GlobalState *global) {
    Gathered *gathered = global->checker_state[CHECKER_FOOTPRINT];
    gathered->last_spans = alloc_zeroed(launch->program->instructions.count, sizeof(LastSpan));
}

static int compare_chunks(const void *one, const void *other) {
    uint64_t first = *(const uint64_t *)one, second = *(const uint64_t *)other;
    return (first > second) - (first < second);
}

// Takes the chunk, and those after it up to `last` that have the same mask. Returns the next.
static uint64_t take_run(Bitmap *bitmap, uint64_t chunk, uint64_t last, ByteSet *set) {
    uint64_t *masks = bitmap->masks, mask = masks[chunk], end = chunk;
    while (end <= last && masks[end] == mask)
        masks[end++] = 0;
    byte_set_add_run(set, (ByteRun){chunk, end, mask});
    return end;
}

// Where the chunks lie close together, a walk over all of them is quicker than sorting.
static ByteSet take_bytes(Bitmap *bitmap) {
    enum { WALK_RATIO = 8 };
    ByteSet set = {0};
    uint64_t start = bitmap->start, end = bitmap->end;
    bitmap->start = bitmap->end = 0;
    if (bitmap->used.count > 0)
        set_bits(bitmap, start, end);
    else if (start < end)
        byte_set_add_range(&set, start, end - start);
    size_t count = bitmap->used.count;
    uint64_t *used = bitmap->used.items, low = UINT64_MAX, high = 0;
    bitmap->used.count = 0;
    if (count == 0)
        return set;
    for (size_t i = 0; i < count; i++) {
        low = smaller(low, used[i]);
        high = larger(high, used[i]);
    }
    if (high - low < count * WALK_RATIO) {
        for (uint64_t chunk = low; chunk <= high;)
            chunk = take_run(bitmap, chunk, high, &set);
        return set;
    }
    qsort(used, count, sizeof *used, compare_chunks);
    for (size_t i = 0; i < count; i++)
        take_run(bitmap, used[i], used[i], &set);
    return set;
}

static void take_uses(const LaunchState *launch, TouchedMemory *memory, Footprint *footprint) {
    for (TouchMode mode = 0; mode < TOUCH_MODE_COUNT; mode++) {
        if (memory->touched[mode].end == 0)
            continue;
        MemoryUse *use = LIST_ADD(footprint->uses);
        *use = (MemoryUse){memory->address, mode, .bytes = take_bytes(&memory->touched[mode])};
        if (mode == TOUCH_WRITE)
            use->changed = take_bytes(&memory->changed);
        for (size_t i = 0; i < memory->spans.count; i++) {
            const InstructionSpan *span = &memory->spans.items[i];
            if (mode_of(&launch->code[span->pc]) == mode)
                *LIST_ADD(use->lines) =
                    (LineSpan){trace_location(launch->trace, span->pc), span->first, span->last};
        }
    }
    memory->spans.count = 0;
    memory->position = 0;
}

// A flag needs an atomic or a volatile access, so only such kernels are searched for fences.
static void find_fences(const Program *program, FlagUse *flags) {
    for (size_t pc = 0; pc < program->instructions.count; pc++) {
        const Instruction *instruction = &program->instructions.items[pc];
        bool is_fence = instruction->opcode == OP_MEMBAR || instruction->flags & FLAG_RELEASE;
        flags->has_fence |= is_fence;
        flags->has_system_fence |= is_fence && instruction->flags & FLAG_SYSTEM_SCOPE;
    }
}

Footprint footprint_take(const LaunchState *launch, GlobalState *global) {
    Gathered *gathered = global->checker_state[CHECKER_FOOTPRINT];
    Footprint footprint = {.flags = gathered->flags};
    if (footprint.flags.has_atomic || footprint.flags.has_volatile)
        find_fences(launch->program, &footprint.flags);
    for (size_t i = 0; i < gathered->memories.count; i++)
        if (gathered->memories.items[i])
            take_uses(launch, gathered->memories.items[i], &footprint);
    free((void *)gathered->memories.items);
    free(gathered->last_spans);
    map_free(&gathered->span_by_key);
    *gathered = (Gathered){0};
    return footprint;
}

static void bitmap_free(Bitmap *bitmap) {
    free(bitmap->masks);
    free(bitmap->used.items);
}

static void free_memory(GlobalState *global, Storage *storage) {
    Gathered *gathered = global->checker_state[CHECKER_FOOTPRINT];
    TouchedMemory *memory = storage->checker_state[CHECKER_FOOTPRINT];
    if (memory->position)
        gathered->memories.items[memory->position - 1] = NULL;
    for (TouchMode mode = 0; mode < TOUCH_MODE_COUNT; mode++)
        bitmap_free(&memory->touched[mode]);
    bitmap_free(&memory->changed);
    free(memory->spans.items);
    free(memory);
}

const Checker FOOTPRINT_CHECKER = {
    .is_enabled = is_enabled,
    .global_state_size = sizeof(Gathered),
    .launch_begin = begin_launch,
    .storage_free = free_memory,
    .access_spaces = SPACE_BIT(SPACE_GLOBAL) | SPACE_BIT(SPACE_CONSTANT),
    .access = note_access,
    .note_journal = note_journal,
};
