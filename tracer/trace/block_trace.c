// Counts a block's events as they come, and logs them in case the block is kept.
//
// A finding can make any block worth keeping, and a block cannot be run twice. So while checks are
// on every block is logged, into a buffer that the next block reuses.
#include "tracer/base/numbers.h"
#include "tracer/model/memory_cost.h"
#include "tracer/trace/state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// When blocks wait for each other, many are open at once. Those outside the sample then get a
// smaller log.
enum { FEW_OPEN_BLOCKS = 4, CROWDED_LOG_BYTES = 16 << 10 };
enum {
    ADDRESS_BYTES = WARP_SIZE * sizeof(uint64_t),
    WARP_WORDS_BYTES = WARP_SIZE * sizeof(uint32_t)
};

BlockTrace *trace_block_new(LaunchTrace *launch) {
    Recorder *recorder = launch->recorder;
    pthread_mutex_lock(&recorder->spare_lock);
    BlockTrace *block = recorder->spare_blocks.count
                            ? recorder->spare_blocks.items[--recorder->spare_blocks.count]
                            : alloc_zeroed(1, sizeof *block);
    pthread_mutex_unlock(&recorder->spare_lock);
    block->launch = launch;
    return block;
}

void trace_block_free(BlockTrace *block) {
    Recorder *recorder = block->launch->recorder;
    pthread_mutex_lock(&recorder->spare_lock);
    *LIST_ADD(recorder->spare_blocks) = block;
    pthread_mutex_unlock(&recorder->spare_lock);
}

// Returns the block's first tile. Where each warp has one, the others follow it.
static ReelTile *first_tile(const BlockTrace *block) {
    const LaunchTrace *launch = block->launch;
    return &launch->record.tiles
                .items[launch->blocks_per_tile ? block->index / launch->blocks_per_tile
                                               : block->index * launch->warp_count];
}

static void connect_tiles(BlockTrace *block) {
    const LaunchTrace *launch = block->launch;
    TraceBatch *batch = block->batch;
    ReelTile *first = first_tile(block);
    uint32_t count = launch->blocks_per_tile ? 1 : launch->warp_count;
    if (batch &&
        !(batch->tiles.count && batch->tiles.items[batch->tiles.count - 1].target == first))
        for (uint32_t i = 0; i < count; i++)
            LIST_ADD(batch->tiles)->target = first + i;
    for (uint32_t warp = 0; warp < launch->warp_count; warp++) {
        uint32_t own = count > 1 ? warp : 0;
        block->warps[warp].tile =
            batch ? &batch->tiles.items[batch->tiles.count - count + own].counts : first + own;
    }
}

void block_trace_connect(BlockTrace *block, TraceBatch *batch) {
    LaunchTrace *launch = block->launch;
    block->batch = batch;
    block->lines = batch ? batch->lines : launch->lines;
    block->basic_blocks = batch ? batch->basic_blocks : launch->basic_blocks;
    if (!batch)
        launch->open_blocks++;
    if (launch->is_recorded)
        connect_tiles(block);
}

void trace_block_begin(BlockTrace *block, uint64_t index, TraceBatch *batch) {
    LaunchTrace *launch = block->launch;
    assert(index < launch->block_count && !(batch && (index == 0 || launch->is_serial)));
    block->index = index;
    block->is_kept = trace_samples_block(launch, index);
    block->is_logging = block->is_kept || launch->host->checks;
    block->step = (ReelStep){.phase = REEL_NONE};
    block->step_has_phase = false;
    block->span = block->step_count = block->events_omitted = 0;
    block->steps.count = block->log.count = block->data_size = 0;
    for (uint32_t warp = 0; warp < launch->warp_count; warp++)
        block->warps[warp] = (WarpCounts){.phase = REEL_NONE, .tile = &block->unused_tile};
    block_trace_connect(block, batch);
    bool is_crowded = !batch && launch->open_blocks > FEW_OPEN_BLOCKS && !block->is_kept;
    block->data_limit = is_crowded ? CROWDED_LOG_BYTES : LIMIT_BLOCK_LOG_BYTES;
    if (launch->estimator)
        estimator_block_begin(launch->estimator, &block->clock, index,
                              batch ? batch->estimate : NULL);
}

void trace_keep_block(BlockTrace *block) {
    if (!block->is_kept && block->log.count > 0)
        block->is_kept = block->launch->finding_blocks++ < LIMIT_FINDING_BLOCKS;
}

static void grow_log(BlockTrace *block, size_t needed) {
    if (needed > block->data_capacity) {
        block->data_capacity = 2 * needed;
        block->data = alloc_resize(block->data, block->data_capacity, 1);
    }
    if (block->log.count == block->log.capacity) {
        block->log.capacity = 2 * block->log.capacity + 64;
        block->log.items = alloc_resize(block->log.items, block->log.capacity, sizeof(LogEntry));
    }
}

SPECIALIZED bool make_room(BlockTrace *block, size_t data_size) {
    size_t needed = block->data_size + data_size;
    if (block->log.count >= LIMIT_BLOCK_EVENTS ||
        needed + block->log.count * sizeof(LogEntry) > block->data_limit)
        return block->is_logging = false;
    if (needed > block->data_capacity || block->log.count == block->log.capacity)
        grow_log(block, needed);
    return true;
}

// Returns where the entry's data goes, or NULL when it is not logged.
SPECIALIZED uint8_t *log_entry(BlockTrace *block, LogEntry entry, size_t data_size) {
    if (!block->is_logging || !make_room(block, data_size + 1)) {
        block->events_omitted++;
        return NULL;
    }
    const WarpCounts *warp = &block->warps[entry.warp];
    entry.step = (uint32_t)block->step_count;
    entry.round = warp->rounds + (warp->shuffles ? warp->shuffles - 1 : 0);
    entry.data = (uint32_t)block->data_size;
    block->log.items[block->log.count++] = entry;
    block->data_size += data_size;
    return block->data + entry.data;
}

static LineCounts *line_at(const BlockTrace *block, uint32_t pc) {
    return &block->lines[block->launch->map->line_of[pc]];
}

void trace_basic_block(BlockTrace *block, uint32_t warp, uint32_t pc, uint32_t mask) {
    LaunchTrace *launch = block->launch;
    uint64_t length = launch->program->instructions.items[pc].basic_block_length,
             lanes = lanes_count(mask);
    block->basic_blocks[pc].warps++;
    block->basic_blocks[pc].lanes += lanes;
    block->step.counters.warp_instructions += length;
    block->step.counters.lane_instructions += length * lanes;
    block->warps[warp].tile->warp_instructions += length;
    block->warps[warp].tile->lane_instructions += length * lanes;
    if (launch->estimator)
        estimator_basic_block(&block->clock, warp, pc);
    log_entry(block, (LogEntry){LOG_BASIC_BLOCK, (uint8_t)warp, .pc = pc, .mask = mask}, 0);
}

// What accesses and shuffles have in common. `working` excludes lanes that spin.
static void count_work(BlockTrace *block, uint32_t warp, uint32_t pc, uint32_t working) {
    const LaunchTrace *launch = block->launch;
    if (!block->step_has_phase)
        block->step.phase = block->warps[warp].phase;
    block->step_has_phase = true;
    if (working == 0)
        return;
    uint32_t lanes = lanes_count(working);
    line_at(block, pc)->counters.work += lanes;
    block->step.counters.work += lanes;
    block->warps[warp].span++;
    if (block->index == 0)
        launch->line_spans[warp * launch->map->lines.count + launch->map->line_of[pc]]++;
}

// Adds `cost` to the member of `counters` at `offset`.
static void add_member(Counters *counters, size_t offset, const void *cost, size_t size) {
    uint64_t *sums = (uint64_t *)counters + offset / sizeof(uint64_t);
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        sums[i] += ((const uint64_t *)cost)[i];
}

static inline void add_cost(BlockTrace *block, uint32_t pc, size_t offset, const void *cost,
                            size_t size) {
    add_member(&line_at(block, pc)->counters, offset, cost, size);
    add_member(&block->step.counters, offset, cost, size);
}

// Each of these counts one request, and returns what it wasted.
static uint64_t count_global(BlockTrace *block, ReelTile *tile, uint32_t pc,
                             const TracedAccess *access) {
    KnownCosts *known = access->known;
    const Instruction *instruction = &block->launch->program->instructions.items[pc];
    GlobalCounters cost =
        known && known->global.requests
            ? known->global
            : model_global(access->addresses, access->mask, instruction_width(instruction));
    if (known)
        known->global = cost;
    size_t offset = instruction->opcode == OP_LD ? offsetof(Counters, global_load)
                                                 : offsetof(Counters, global_store);
    add_cost(block, pc, offset, &cost, sizeof cost);
    tile->sectors += cost.sectors;
    tile->bytes += cost.bytes;
    return cost.sectors - cost.ideal_sectors;
}

static uint64_t count_shared(BlockTrace *block, ReelTile *tile, uint32_t pc,
                             const TracedAccess *access) {
    const Instruction *instruction = &block->launch->program->instructions.items[pc];
    bool is_load = instruction->opcode == OP_LD;
    KnownCosts *known = access->known;
    SharedCounters cost =
        known && known->shared.requests
            ? known->shared
            : model_shared(access->addresses, access->mask, instruction_width(instruction),
                           instruction_pairs_lanes(instruction));
    if (known)
        known->shared = cost;
    size_t offset = is_load ? offsetof(Counters, shared_load) : offsetof(Counters, shared_store);
    add_cost(block, pc, offset, &cost, sizeof cost);
    tile->wavefronts += cost.wavefronts;
    tile->bank_conflicts += cost.bank_conflicts;
    return cost.bank_conflicts;
}

static uint64_t count_atomic(BlockTrace *block, uint32_t pc, const TracedAccess *access) {
    KnownCosts *known = access->known;
    AtomicCounters cost = known && known->atomic.requests
                              ? known->atomic
                              : model_atomic(access->addresses, access->mask);
    if (known)
        known->atomic = cost;
    size_t offset = access->space == SPACE_SHARED ? offsetof(Counters, shared_atomic)
                                                  : offsetof(Counters, global_atomic);
    add_cost(block, pc, offset, &cost, sizeof cost);
    return cost.collisions;
}

static void count_one(BlockTrace *block, uint32_t pc, size_t offset) {
    const uint64_t one = 1;
    add_cost(block, pc, offset, &one, sizeof one);
}

static void count_access(BlockTrace *block, uint32_t warp, uint32_t pc,
                         const TracedAccess *access) {
    WarpCounts *counts = &block->warps[warp];
    uint64_t waste = 0;
    if (access->space == SPACE_TEXTURE)
        count_one(block, pc, offsetof(Counters, texture_requests));
    else if (access->found)
        waste = count_atomic(block, pc, access);
    else if (access->space == SPACE_SHARED)
        waste = count_shared(block, counts->tile, pc, access);
    else
        waste = count_global(block, counts->tile, pc, access);
    LineCounts *line = line_at(block, pc);
    if (waste >= line->worst_waste) {
        line->worst_waste = waste + 1;
        line->worst_space = access->space;
        line->worst_address = access->addresses[lanes_first(access->mask)];
    }
    counts->busy |= access->mask;
    counts->has_accesses = true;
    count_work(block, warp, pc, access->mask & ~access->spin_mask);
}

// An access that has to wait for another warp's write comes after it in the span too.
static void estimate_access(BlockTrace *block, uint32_t warp, uint32_t pc,
                            const TracedAccess *access, uint64_t wavefronts) {
    const LaunchTrace *launch = block->launch;
    WarpAccess described = {pc,
                            access->space,
                            access->mask,
                            access->addresses,
                            access->values,
                            access->found != NULL,
                            access->spin_mask == access->mask,
                            access->unchanged,
                            (uint32_t)wavefronts,
                            access->home,
                            access->oracle,
                            access->known ? &access->known->request : NULL,
                            access->origin};
    uint64_t *span = &block->warps[warp].span;
    uint64_t waited = estimator_access(&block->clock, warp, &described, *span) - *span;
    *span += waited;
    if (block->index == 0)
        launch->line_spans[warp * launch->map->lines.count + launch->map->line_of[pc]] +=
            (uint32_t)waited;
}

void trace_access(BlockTrace *block, uint32_t warp, uint32_t pc, const TracedAccess *access) {
    assert(access->mask != 0 && warp < block->launch->warp_count);
    uint64_t wavefronts = block->warps[warp].tile->wavefronts;
    if (access->space == SPACE_LOCAL)
        count_one(block, pc, offsetof(Counters, local_requests));
    else if (access->space == SPACE_CONSTANT)
        count_one(block, pc, offsetof(Counters, constant_requests));
    else
        count_access(block, warp, pc, access);
    if (!access->is_deferred && access->space != SPACE_SHARED && access->space != SPACE_LOCAL)
        trace_follow_access(block->launch, block->index, warp, pc, access);
    if (block->launch->estimator)
        estimate_access(block, warp, pc, access, block->warps[warp].tile->wavefronts - wavefronts);
    size_t size = WARP_SIZE * instruction_width(&block->launch->program->instructions.items[pc]);
    size = access->space == SPACE_LOCAL ? 0 : size;
    LogEntry entry = {LOG_ACCESS,   (uint8_t)warp,     (uint8_t)access->space,        pc,
                      access->mask, access->spin_mask, .undefined = access->undefined};
    uint8_t *data = log_entry(block, entry, ADDRESS_BYTES + (access->found ? 2 * size : size));
    if (!data)
        return;
    memcpy(data, access->addresses, ADDRESS_BYTES);
    memcpy(data + ADDRESS_BYTES, access->values, size);
    if (access->found)
        memcpy(data + ADDRESS_BYTES + size, access->found, size);
}

size_t trace_log_position(const BlockTrace *block) {
    return block->log.count;
}

// Once an event has been left out of the log, so are all later ones.
void trace_log_atomic(BlockTrace *block, size_t position, const void *left, const void *found) {
    if (position >= block->log.count)
        return;
    const LogEntry *entry = &block->log.items[position];
    size_t size =
        WARP_SIZE * instruction_width(&block->launch->program->instructions.items[entry->pc]);
    memcpy(block->data + entry->data + ADDRESS_BYTES, left, size);
    memcpy(block->data + entry->data + ADDRESS_BYTES + size, found, size);
}

void trace_shuffle(BlockTrace *block, uint32_t warp, uint32_t pc, const TracedShuffle *shuffle) {
    WarpCounts *counts = &block->warps[warp];
    count_one(block, pc, offsetof(Counters, shuffles));
    count_work(block, warp, pc, shuffle->mask);
    counts->shuffles++;
    EACH_LANE(lane, shuffle->mask)
    counts->busy |= shuffle->sources[lane] != lane ? lane_bit(lane) : 0;
    LogEntry entry = {LOG_SHUFFLE, (uint8_t)warp, .pc = pc, .mask = shuffle->mask,
                      .undefined = shuffle->undefined};
    uint8_t *data = log_entry(block, entry, 3 * WARP_WORDS_BYTES);
    if (!data)
        return;
    memcpy(data, shuffle->sources, WARP_WORDS_BYTES);
    memcpy(data + WARP_WORDS_BYTES, shuffle->received, WARP_WORDS_BYTES);
    memcpy(data + 2 * WARP_WORDS_BYTES, shuffle->offered, WARP_WORDS_BYTES);
}

void trace_guard(BlockTrace *block, uint32_t warp, uint32_t pc, uint32_t mask,
                 uint32_t taken_mask) {
    if (block->launch->program->instructions.items[pc].opcode == OP_BRA) {
        count_one(block, pc, offsetof(Counters, branches));
        block->warps[warp].tile->branches++;
        if (taken_mask != 0 && taken_mask != mask) {
            count_one(block, pc, offsetof(Counters, divergent_branches));
            block->warps[warp].tile->divergent_branches++;
        }
    }
    log_entry(block,
              (LogEntry){LOG_GUARD, (uint8_t)warp, .pc = pc, .mask = mask, .detail = taken_mask},
              0);
}

static void end_sync_interval(WarpCounts *warp) {
    warp->rounds += warp->shuffles ? warp->shuffles : warp->has_accesses;
    warp->shuffles = 0;
    warp->has_accesses = false;
}

void trace_mark(BlockTrace *block, uint32_t warp, uint32_t pc, uint32_t mask, uint32_t taken_mask) {
    const Instruction *instruction = &block->launch->program->instructions.items[pc];
    if (instruction->opcode == OP_PHASE)
        taken_mask = block->warps[warp].phase = block->launch->map->phases[instruction->target];
    log_entry(block,
              (LogEntry){LOG_MARK, (uint8_t)warp, .pc = pc, .mask = mask, .detail = taken_mask}, 0);
    if (instruction->opcode == OP_BAR)
        count_one(block, pc, offsetof(Counters, barriers));
    else if (instruction->opcode == OP_WARP_SYNC)
        end_sync_interval(&block->warps[warp]);
}

void trace_combines(BlockTrace *block, uint32_t pc, uint32_t count) {
    line_at(block, pc)->counters.combines += count;
    block->step.counters.combines += count;
}

static void credit_lines_with_span(LaunchTrace *launch, uint32_t longest) {
    size_t line_count = launch->map->lines.count;
    for (size_t line = 0; line < line_count; line++)
        launch->lines[line].span += launch->line_spans[longest * line_count + line];
    memset(launch->line_spans, 0, launch->warp_count * line_count * sizeof *launch->line_spans);
}

static void end_step(BlockTrace *block) {
    LaunchTrace *launch = block->launch;
    ReelStep *step = &block->step;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < launch->warp_count; i++) {
        WarpCounts *warp = &block->warps[i];
        end_sync_interval(warp);
        step->busy += lanes_count(warp->busy);
        step->rounds = warp->rounds > step->rounds ? warp->rounds : step->rounds;
        longest = warp->span > block->warps[longest].span ? i : longest;
        warp->busy = warp->rounds = 0;
    }
    step->span = block->warps[longest].span - block->span;
    block->span += step->span;
    for (uint32_t i = 0; i < launch->warp_count; i++)
        block->warps[i].span = block->span;
    if (block->index == 0)
        credit_lines_with_span(launch, longest);
    bool is_logged =
        block->log.count > 0 && block->log.items[block->log.count - 1].step >= block->step_count;
    if (block->steps.count == block->step_count && block->step_count < LIMIT_STEPS &&
        (block->index == 0 || block->is_logging || is_logged))
        *LIST_ADD(block->steps) = *step;
    block->is_logging &= ++block->step_count < LIMIT_STEPS;
    *step = (ReelStep){.phase = REEL_NONE};
    block->step_has_phase = false;
}

void trace_step(BlockTrace *block) {
    end_step(block);
    if (block->launch->estimator)
        estimator_barrier(&block->clock);
}

static void keep(const BlockTrace *block) {
    Recorder *recorder = block->launch->recorder;
    ReelBlock replayed = {0};
    replay_block(block, &replayed);
    ReelPackedBlock packed = reel_pack_block(block->index, &replayed);
    packed.history = histories_record(block, &replayed);
    reel_block_clear(&replayed);
    recorder->spent_bytes += packed.packed_size;
    recorder->logged_bytes += block->data_size + block->log.count * sizeof(LogEntry);
    *LIST_ADD(block->launch->record.blocks) = packed;
}

void trace_block_end(BlockTrace *block) {
    LaunchTrace *launch = block->launch;
    end_step(block);
    if (launch->estimator)
        estimator_block_end(&block->clock);
    if (block->batch) {
        assert(!block->is_kept);
        block->batch->span = larger(block->batch->span, block->span);
        return;
    }
    if (launch->is_serial)
        launch->profile.span += block->span;
    else if (block->span > launch->profile.span)
        launch->profile.span = block->span;
    if (block->index == 0) {
        for (size_t i = 0; i < block->steps.count; i++)
            *LIST_ADD(launch->profile.steps) = block->steps.items[i];
        launch->profile.steps_omitted += block->step_count - block->steps.count;
    }
    if (block->is_kept && recorder_has_room(launch->recorder, true))
        keep(block);
    assert(launch->open_blocks > 0);
    launch->open_blocks--;
}

void block_trace_free(BlockTrace *block) {
    free(block->steps.items);
    free(block->log.items);
    free(block->data);
    free(block);
}
