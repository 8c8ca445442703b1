// Follows who writes each piece of each allocation during a recorded launch, and how often it is
// read.
#include "tracer/trace/contents.h"

#include "tracer/base/numbers.h"
#include "tracer/platform/pages.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_USES = 8, DENSE_TABLE_BYTES = 64 << 20 };

static AllocationUse *add_use(LaunchTrace *launch, const Allocation *allocation, uint32_t width) {
    uint64_t sizes = 4;
    for (size_t i = 0; i < launch->record.arrays.count; i++) {
        const ReelArray *array = &launch->record.arrays.items[i];
        if (array->space != SPACE_SHARED && array->address - allocation->address < allocation->size)
            sizes |= (array->element_size ? array->element_size : width) | array->address;
    }
    if (!reel_array_at(&launch->record, SPACE_GLOBAL, allocation->address))
        sizes |= width;
    AllocationUse *use = LIST_ADD(launch->uses);
    *use = (AllocationUse){allocation->address, allocation->size,
                           .shift = (uint32_t)__builtin_ctzll(sizes)};
    uint64_t pieces = (allocation->size >> use->shift) + 1;
    if (pieces <= LIMIT_FOLLOWED_CELLS &&
        launch->block_count * dim3_volume(launch->record.block) < UINT32_MAX)
        use->writers = calloc(2 * pieces, sizeof *use->writers);
    use->reads = use->writers ? use->writers + pieces : NULL;
    use->rows = use->writers ? alloc_zeroed(pieces / ROW_PIECES + 1, sizeof *use->rows) : NULL;
    *map_insert(&launch->uses_by_address, allocation->address) = launch->uses.count - 1;
    return use;
}

static AllocationUse *use_at(LaunchTrace *launch, uint64_t address, uint32_t width) {
    for (size_t i = 0; i < launch->uses.count && i < FEW_USES; i++)
        if (address - launch->uses.items[i].address < launch->uses.items[i].size)
            return &launch->uses.items[i];
    const Allocation *allocation = allocations_find(launch->host->allocations, address);
    const uint64_t *known =
        allocation ? map_find(&launch->uses_by_address, allocation->address) : NULL;
    if (known)
        return &launch->uses.items[*known];
    return allocation && !allocation->is_engines ? add_use(launch, allocation, width) : NULL;
}

static inline uint32_t saturated_sum(uint32_t count, uint32_t more) {
    return count + more < count ? UINT32_MAX : count + more;
}

static inline void set_writer(AllocationUse *use, uint64_t piece, uint32_t writer) {
    PieceRow *row = &use->rows[piece / ROW_PIECES];
    if (use->has_row_writers && row->writer) {
        for (uint32_t i = 0; i < ROW_PIECES; i++)
            use->writers[piece - piece % ROW_PIECES + i] = row->writer + (i >> use->spread);
        row->writer = 0;
    }
    use->writers[piece] = writer;
}

// One access, or one lane's part of it. `writer` is lane 0's.
typedef struct {
    uint32_t width, writer;
    uint32_t writing, reading; // lanes
} Use;

// An atomic that changes nothing, such as a failed atomicCAS, is not the value's source.
static Use use_of(const LaunchTrace *launch, uint64_t block, uint32_t warp, uint32_t pc,
                  uint32_t unchanged) {
    const Instruction *instruction = &launch->program->instructions.items[pc];
    Opcode opcode = instruction->opcode;
    uint32_t writing = opcode == OP_ST                     ? ALL_LANES
                       : opcode_has(opcode, OPCODE_ATOMIC) ? ~unchanged
                                                           : 0;
    // A texture fetch counts as one read of the texel that it is nearest to.
    return (Use){opcode == OP_TEX ? 1 : instruction_width(instruction),
                 (uint32_t)(1 + block * dim3_volume(launch->record.block)) + warp * WARP_SIZE,
                 writing, opcode == OP_ST ? 0 : ALL_LANES};
}

// A table that is not huge may as well be whole: that saves page faults, and misses in the TLB.
static inline void open_tables(AllocationUse *use, Use access) {
    uint64_t bytes = (use->size >> use->shift) * sizeof(uint32_t);
    if (access.writing && !use->has_writers && bytes <= DENSE_TABLE_BYTES)
        pages_expect_use(use->writers, bytes);
    if (access.reading && !use->has_reads && bytes <= DENSE_TABLE_BYTES)
        pages_expect_use(use->reads, bytes);
    use->has_writers |= access.writing != 0;
    use->has_reads |= access.reading != 0;
}

static inline void note_lane(AllocationUse *use, Use access, uint32_t lane, uint64_t offset) {
    uint64_t last = (offset + access.width - 1) >> use->shift;
    for (uint64_t piece = offset >> use->shift; piece <= last; piece++) {
        if (lanes_have(access.writing, lane))
            set_writer(use, piece, access.writer + lane);
        if (lanes_have(access.reading, lane))
            use->reads[piece] = saturated_sum(use->reads[piece], 1);
    }
}

// For a whole warp at consecutive addresses. Returns false if it does not fill whole rows.
static bool note_rows(AllocationUse *use, Use access, uint64_t offset) {
    uint64_t first = offset >> use->shift;
    uint32_t count = access.width >> use->shift, spread = count ? lanes_first(count) : 0;
    bool is_store = access.writing == ALL_LANES && !access.reading;
    if (first % ROW_PIECES || !count || (access.writing && !is_store) ||
        (is_store && use->has_row_writers && spread != use->spread))
        return false;
    PieceRow *rows = &use->rows[first / ROW_PIECES];
    for (uint32_t i = 0; i < count; i++) {
        if (is_store)
            rows[i].writer = access.writer + (i * ROW_PIECES >> spread);
        else
            rows[i].reads = saturated_sum(rows[i].reads, 1);
    }
    use->spread = is_store ? spread : use->spread;
    use->has_row_writers |= is_store;
    return true;
}

// Counts the reads where each lane accesses one piece. Returns the lanes that are still to be
// noted.
SPECIALIZED uint32_t note_groups(const AllocationUse *use, const LanePattern *pattern,
                                 uint64_t offset) {
    uint32_t rest = pattern->mask;
    EACH_LANE(group, pattern->consecutive_groups | pattern->uniform_groups) {
        uint32_t *reads =
            &use->reads[pattern_address(pattern, offset, group * GROUP_LANES) >> use->shift];
        if (lanes_have(pattern->uniform_groups, group))
            *reads = saturated_sum(*reads, GROUP_LANES);
        else
            for (uint32_t i = 0; i < GROUP_LANES; i++)
                reads[i] += reads[i] < UINT32_MAX;
        rest &= ~(lanes_below(GROUP_LANES) << group * GROUP_LANES);
    }
    return rest;
}

VECTORIZED void trace_follow_pattern(LaunchTrace *launch, uint64_t block, uint32_t warp,
                                     const LanePattern *pattern, uint64_t origin,
                                     uint32_t unchanged) {
    AllocationUse *use =
        launch->engine ? use_at(launch, pattern_address(pattern, origin, 0), pattern->width) : NULL;
    if (!use || !use->rows)
        return;
    Use access = use_of(launch, block, warp, pattern->pc, unchanged);
    uint64_t offset = origin - use->address;
    if (pattern->is_consecutive && note_rows(use, access, pattern_address(pattern, offset, 0)))
        return;
    open_tables(use, access);
    AllocationUse own = *use;
    pattern_prefetch(pattern, offset, access.reading ? own.reads : own.writers, own.shift,
                     sizeof(uint32_t));
    if (access.width != 1U << use->shift) {
        EACH_LANE(lane, pattern->mask) {
            note_lane(&own, access, lane, pattern_address(pattern, offset, lane));
        }
        return;
    }
    EACH_LANE(lane, access.reading ? note_groups(use, pattern, offset) : 0) {
        uint32_t *reads = &own.reads[pattern_address(pattern, offset, lane) >> own.shift];
        *reads += *reads < UINT32_MAX;
    }
    EACH_LANE(lane, access.writing & pattern->mask) {
        set_writer(&own, pattern_address(pattern, offset, lane) >> own.shift, access.writer + lane);
    }
}

void contents_note_access(const BlockTrace *block, uint32_t warp, uint32_t pc,
                          const TracedAccess *access) {
    LaunchTrace *launch = block->launch;
    if (access->pattern && !access->spin_mask) {
        trace_follow_pattern(launch, block->index, warp, access->pattern, access->origin,
                             access->unchanged);
        return;
    }
    Use made = use_of(launch, block->index, warp, pc, access->unchanged);
    made.reading &= ~access->spin_mask;
    EACH_LANE(lane, access->mask) {
        AllocationUse *use = use_at(launch, access->addresses[lane], made.width);
        if (!use || !use->rows)
            continue;
        open_tables(use, made);
        note_lane(use, made, lane, access->addresses[lane] - use->address);
    }
}

// Pages that the launch left alone stay untouched.
VECTORIZED void contents_describe(const AllocationUse *use, uint64_t first, size_t count,
                                  uint32_t *restrict writers, uint32_t *restrict reads) {
    if (use->has_writers)
        memcpy(writers, use->writers + first, count * sizeof *writers);
    else
        memset(writers, 0, count * sizeof *writers);
    if (use->has_reads)
        memcpy(reads, use->reads + first, count * sizeof *reads);
    else
        memset(reads, 0, count * sizeof *reads);
    for (size_t done = 0; done < count;) {
        PieceRow row = use->rows[(first + done) / ROW_PIECES];
        uint32_t start = (first + done) % ROW_PIECES, spread = use->spread;
        uint32_t size = (uint32_t)smaller(ROW_PIECES - start, count - done);
        for (uint32_t i = 0; row.writer && i < size; i++)
            (writers + done)[i] = row.writer + ((start + i) >> spread);
        for (uint32_t i = 0; row.reads && i < size; i++)
            (reads + done)[i] = saturated_sum((reads + done)[i], row.reads);
        done += size;
    }
}

void contents_forget_uses(LaunchTrace *launch) {
    for (size_t i = 0; i < launch->uses.count; i++) {
        free(launch->uses.items[i].writers);
        free(launch->uses.items[i].rows);
    }
    free(launch->uses.items);
    map_free(&launch->uses_by_address);
}
