// Counts a block's events as they come, and logs them in case the block is kept.
#include "tracer/base/numbers.h"
#include "tracer/model/memory_cost.h"
#include "tracer/trace/state.h"
#include "tracer/trace/steps.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// When blocks wait for each other, many are open at once. Those outside the sample then get a
// smaller log.
enum { FEW_OPEN_BLOCKS = 4, CROWDED_LOG_BYTES = 16 << 10 };
enum { WARP_WORDS_BYTES = WARP_SIZE * sizeof(uint32_t) };

BlockTrace *trace_block_new(LaunchTrace *launch) {
    Recorder *recorder = launch->recorder;
    pthread_mutex_lock(&recorder->spare_lock);
    BlockTrace *block = recorder->spare_blocks.count
                            ? recorder->spare_blocks.items[--recorder->spare_blocks.count]
                            : alloc_zeroed(1, sizeof *block);
    pthread_mutex_unlock(&recorder->spare_lock);
    block->launch = launch;
    block->code = launch->program->instructions.items;
    block->line_of = launch->map->line_of;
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
    block->step = (ReelStep){.phase = REEL_NONE};
    block->step_has_phase = false;
    block->span = block->step_count = block->steps.count = 0;
    for (uint32_t warp = 0; warp < launch->warp_count; warp++)
        block->warps[warp] = (WarpCounts){.phase = REEL_NONE, .tile = &block->unused_tile};
    block_trace_connect(block, batch);
    bool is_crowded = !batch && launch->open_blocks > FEW_OPEN_BLOCKS && !block->is_kept;
    log_begin(&block->log, block->is_kept || launch->host->checks,
              is_crowded ? CROWDED_LOG_BYTES : LIMIT_BLOCK_LOG_BYTES);
    if (launch->estimator)
        estimator_block_begin(launch->estimator, &block->clock, index,
                              batch ? batch->estimate : NULL);
}

void trace_keep_block(BlockTrace *block) {
    if (!block->is_kept && block->log.entries.count > 0)
        block->is_kept = block->launch->finding_blocks++ < LIMIT_FINDING_BLOCKS;
}

// Returns the logged entry, or NULL. `size` and `charge` are as for log_add.
SPECIALIZED LogEntry *log_entry(BlockTrace *block, LogEntry entry, size_t size, size_t charge) {
    LogEntry *added = log_add(&block->log, size, charge);
    if (!added)
        return NULL;
    entry.step = (uint32_t)block->step_count;
    entry.round = block->warps[entry.warp].round;
    entry.data = added->data;
    *added = entry;
    return added;
}

SPECIALIZED LineCounts *line_at(const BlockTrace *block, uint32_t pc) {
    return &block->lines[block->line_of[pc]];
}

VECTORIZED void trace_basic_block(BlockTrace *block, uint32_t warp, uint32_t pc, uint32_t mask) {
    uint64_t length = block->code[pc].basic_block_length, lanes = lanes_count(mask);
    block->basic_blocks[pc].warps++;
    block->basic_blocks[pc].lanes += lanes;
    block->warps[warp].warp_instructions += length;
    block->warps[warp].lane_instructions += length * lanes;
    log_entry(block, (LogEntry){LOG_BASIC_BLOCK, (uint8_t)warp, .pc = pc, .mask = mask}, 0, 0);
    if (block->launch->estimator)
        estimator_basic_block(&block->clock, warp, pc);
}

// What accesses and shuffles have in common. `working` excludes lanes that spin.
SPECIALIZED void count_work(BlockTrace *block, uint32_t warp, uint32_t pc, uint32_t working) {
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
SPECIALIZED void add_member(Counters *counters, size_t offset, const void *cost, size_t size) {
    uint64_t *sums = (uint64_t *)counters + offset / sizeof(uint64_t);
    for (size_t i = 0; i < size / sizeof(uint64_t); i++)
        sums[i] += ((const uint64_t *)cost)[i];
}

SPECIALIZED void add_cost(BlockTrace *block, uint32_t pc, size_t offset, const void *cost,
                          size_t size) {
    add_member(&line_at(block, pc)->counters, offset, cost, size);
    add_member(&block->step.counters, offset, cost, size);
}

SPECIALIZED void add_shared(BlockTrace *block, ReelTile *tile, uint32_t pc, SharedCounters cost) {
    size_t offset = block->code[pc].opcode == OP_LD ? offsetof(Counters, shared_load)
                                                    : offsetof(Counters, shared_store);
    add_cost(block, pc, offset, &cost, sizeof cost);
    tile->wavefronts += cost.wavefronts;
    tile->bank_conflicts += cost.bank_conflicts;
}

SPECIALIZED void note_waste(LineCounts *line, uint64_t waste, Space space, uint64_t address) {
    if (waste < line->worst_waste)
        return;
    line->worst_waste = waste + 1;
    line->worst_space = space;
    line->worst_address = address;
}

// Each of these counts one request, and returns what it wasted.
SPECIALIZED uint64_t count_global(BlockTrace *block, ReelTile *tile, uint32_t pc,
                                  const TracedAccess *access) {
    KnownCosts *known = access->known;
    const Instruction *instruction = &block->code[pc];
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

SPECIALIZED uint64_t count_shared(BlockTrace *block, ReelTile *tile, uint32_t pc,
                                  const TracedAccess *access) {
    const Instruction *instruction = &block->code[pc];
    KnownCosts *known = access->known;
    SharedCounters cost =
        known && known->shared.requests
            ? known->shared
            : model_shared(access->addresses, access->mask, instruction_width(instruction),
                           instruction_pairs_lanes(instruction));
    if (known)
        known->shared = cost;
    add_shared(block, tile, pc, cost);
    return cost.bank_conflicts;
}

SPECIALIZED uint64_t count_atomic(BlockTrace *block, uint32_t pc, const TracedAccess *access) {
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

SPECIALIZED void count_one(BlockTrace *block, uint32_t pc, size_t offset) {
    const uint64_t one = 1;
    add_cost(block, pc, offset, &one, sizeof one);
}

SPECIALIZED void count_access(BlockTrace *block, uint32_t warp, uint32_t pc,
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
    note_waste(line_at(block, pc), waste, access->space,
               access->addresses[lanes_first(access->mask)]);
    counts->busy |= access->mask;
    counts->has_accesses = true;
    count_work(block, warp, pc, access->mask & ~access->spin_mask);
}

// An access that has to wait for another warp's write comes after it in the span too.
SPECIALIZED void estimate_access(BlockTrace *block, uint32_t warp, uint32_t pc,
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

// Most rows are of words, and a copy of a known size is much quicker.
SPECIALIZED void copy_row(uint8_t *to, const void *from, size_t size) {
    if (size == WARP_WORDS_BYTES)
        memcpy(to, from, WARP_WORDS_BYTES);
    else
        memcpy(to, from, size);
}

SPECIALIZED void log_access(BlockTrace *block, uint32_t warp, uint32_t pc,
                            const TracedAccess *access) {
    size_t row = access->space == SPACE_LOCAL ? 0 : WARP_SIZE * instruction_width(&block->code[pc]);
    size_t rows = access->found ? 2 * row : row;
    bool has_pattern = access->pattern && access->pattern->is_kept;
    LogEntry entry = {
        LOG_ACCESS, (uint8_t)warp, (uint8_t)access->space, has_pattern,
        pc,         access->mask,  access->spin_mask,      .undefined = access->undefined};
    const LogEntry *added =
        log_entry(block, entry, rows + (has_pattern ? sizeof(LoggedPattern) : LOGGED_ADDRESS_BYTES),
                  rows + LOGGED_ADDRESS_BYTES);
    if (!added)
        return;
    uint8_t *data = block->log.data + added->data, *values = log_values(&block->log, added);
    if (has_pattern)
        memcpy(data, &(LoggedPattern){access->pattern, access->origin}, sizeof(LoggedPattern));
    else if (access->addresses)
        memcpy(data, access->addresses, LOGGED_ADDRESS_BYTES);
    copy_row(values, access->values, row);
    if (access->found)
        copy_row(values + row, access->found, row);
}

VECTORIZED void trace_access(BlockTrace *block, uint32_t warp, uint32_t pc,
                             const TracedAccess *access) {
    assert(access->mask != 0 && warp < block->launch->warp_count);
    uint64_t wavefronts = block->warps[warp].tile->wavefronts;
    if (access->space == SPACE_LOCAL)
        count_one(block, pc, offsetof(Counters, local_requests));
    else if (access->space == SPACE_CONSTANT)
        count_one(block, pc, offsetof(Counters, constant_requests));
    else
        count_access(block, warp, pc, access);
    if (access->space != SPACE_SHARED && access->space != SPACE_LOCAL && !access->is_deferred &&
        block->launch->engine)
        contents_note_access(block, warp, pc, access);
    if (block->launch->estimator)
        estimate_access(block, warp, pc, access, block->warps[warp].tile->wavefronts - wavefronts);
    log_access(block, warp, pc, access);
}

VECTORIZED void trace_known_shared(BlockTrace *block, uint32_t warp, const LanePattern *pattern,
                                   uint64_t origin, KnownCosts *known, const void *values) {
    uint32_t pc = pattern->pc;
    WarpCounts *counts = &block->warps[warp];
    add_shared(block, counts->tile, pc, known->shared);
    note_waste(line_at(block, pc), known->shared.bank_conflicts, SPACE_SHARED,
               pattern_address(pattern, origin, 0));
    counts->busy |= pattern->mask;
    counts->has_accesses = true;
    count_work(block, warp, pc, pattern->mask);
    estimator_add_request(&block->clock, warp, pc, &known->request.request);
    log_access(block, warp, pc,
               &(TracedAccess){SPACE_SHARED, pattern->mask, .values = values, .pattern = pattern,
                               .origin = origin});
}

size_t trace_log_position(const BlockTrace *block) {
    return block->log.entries.count;
}

// Once an event has been left out of the log, so are all later ones.
void trace_log_atomic(BlockTrace *block, size_t position, const void *left, const void *found) {
    if (position >= block->log.entries.count)
        return;
    const LogEntry *entry = &block->log.entries.items[position];
    size_t size = WARP_SIZE * instruction_width(&block->code[entry->pc]);
    memcpy(log_values(&block->log, entry), left, size);
    memcpy(log_values(&block->log, entry) + size, found, size);
}

void trace_shuffle(BlockTrace *block, uint32_t warp, uint32_t pc, const TracedShuffle *shuffle) {
    WarpCounts *counts = &block->warps[warp];
    count_one(block, pc, offsetof(Counters, shuffles));
    count_work(block, warp, pc, shuffle->mask);
    counts->round = counts->rounds + counts->shuffles++;
    EACH_LANE(lane, shuffle->mask)
    counts->busy |= shuffle->sources[lane] != lane ? lane_bit(lane) : 0;
    LogEntry entry = {LOG_SHUFFLE, (uint8_t)warp, .pc = pc, .mask = shuffle->mask,
                      .undefined = shuffle->undefined};
    const LogEntry *added = log_entry(block, entry, 3 * WARP_WORDS_BYTES, 3 * WARP_WORDS_BYTES);
    if (!added)
        return;
    uint8_t *data = block->log.data + added->data;
    memcpy(data, shuffle->sources, WARP_WORDS_BYTES);
    memcpy(data + WARP_WORDS_BYTES, shuffle->received, WARP_WORDS_BYTES);
    memcpy(data + 2 * WARP_WORDS_BYTES, shuffle->offered, WARP_WORDS_BYTES);
}

void trace_guard(BlockTrace *block, uint32_t warp, uint32_t pc, uint32_t mask,
                 uint32_t taken_mask) {
    if (block->code[pc].opcode == OP_BRA) {
        count_one(block, pc, offsetof(Counters, branches));
        block->warps[warp].tile->branches++;
        if (taken_mask != 0 && taken_mask != mask) {
            count_one(block, pc, offsetof(Counters, divergent_branches));
            block->warps[warp].tile->divergent_branches++;
        }
    }
    log_entry(block,
              (LogEntry){LOG_GUARD, (uint8_t)warp, .pc = pc, .mask = mask, .detail = taken_mask}, 0,
              0);
}

static void end_sync_interval(WarpCounts *warp) {
    warp->rounds += warp->shuffles ? warp->shuffles : warp->has_accesses;
    warp->round = warp->rounds;
    warp->shuffles = 0;
    warp->has_accesses = false;
}

void trace_mark(BlockTrace *block, uint32_t warp, uint32_t pc, uint32_t mask, uint32_t taken_mask) {
    const Instruction *instruction = &block->code[pc];
    if (instruction->opcode == OP_PHASE)
        taken_mask = block->warps[warp].phase = block->launch->map->phases[instruction->target];
    log_entry(block,
              (LogEntry){LOG_MARK, (uint8_t)warp, .pc = pc, .mask = mask, .detail = taken_mask}, 0,
              0);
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

VECTORIZED static void end_step(BlockTrace *block) {
    LaunchTrace *launch = block->launch;
    ReelStep *step = &block->step;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < launch->warp_count; i++) {
        WarpCounts *warp = &block->warps[i];
        end_sync_interval(warp);
        step->busy += lanes_count(warp->busy);
        step->rounds = warp->rounds > step->rounds ? warp->rounds : step->rounds;
        longest = warp->span > block->warps[longest].span ? i : longest;
        step->counters.warp_instructions += warp->warp_instructions;
        step->counters.lane_instructions += warp->lane_instructions;
        warp->tile->warp_instructions += warp->warp_instructions;
        warp->tile->lane_instructions += warp->lane_instructions;
        warp->warp_instructions = warp->lane_instructions = 0;
        warp->busy = warp->rounds = warp->round = 0;
    }
    step->span = block->warps[longest].span - block->span;
    block->span += step->span;
    for (uint32_t i = 0; i < launch->warp_count; i++)
        block->warps[i].span = block->span;
    if (block->index == 0)
        credit_lines_with_span(launch, longest);
    size_t count = block->log.entries.count;
    bool is_logged = count > 0 && block->log.entries.items[count - 1].step >= block->step_count;
    if (block->steps.count == block->step_count && block->step_count < LIMIT_STEPS &&
        (block->index == 0 || block->log.is_open || is_logged))
        *LIST_PUSH(block->steps) = *step;
    if (++block->step_count >= LIMIT_STEPS)
        log_close(&block->log);
    *step = (ReelStep){.phase = REEL_NONE};
    block->step_has_phase = false;
}

void trace_step(BlockTrace *block) {
    end_step(block);
    if (block->launch->estimator)
        estimator_barrier(&block->clock);
}

uint64_t trace_steps_ended(const BlockTrace *block) {
    return block->step_count;
}

static void keep(const BlockTrace *block) {
    Recorder *recorder = block->launch->recorder;
    ReelBlock replayed = {0};
    replay_block(block, &replayed);
    ReelPackedBlock packed = reel_pack_block(block->index, &replayed);
    packed.history = histories_record(block, &replayed);
    reel_block_clear(&replayed);
    recorder->spent_bytes += packed.packed_size;
    recorder->logged_bytes += block->log.charged;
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
    log_free(&block->log);
    free(block);
}
