// Opens the blocks and arrays that a trail passes through, once each, and indexes their writes.
#include "tracer/inspect/names.h"
#include "tracer/inspect/trail_parts.h"

#include <stdlib.h>

enum { WORD_BYTES = 4, MAX_OPEN_LANES = 1 << 23, MAX_OPEN_CELLS = 1 << 23 };

struct TrailCache {
    LIST(TrailBlock *) blocks;
    Map block_places; // by launch and index: the place in `blocks`, plus 1
    size_t open_lanes;
    LIST(ReelContents) contents; // with no cells for an array that has none
    Map contents_places;         // by array, likewise
    size_t open_cells;
    uint32_t *operations; // by launch, with one more for the end
};

TrailCache *trail_cache_new(const Reel *reel) {
    TrailCache *cache = alloc_zeroed(1, sizeof *cache);
    cache->operations = alloc_zeroed(reel->launches.count + 1, sizeof *cache->operations);
    for (size_t i = 0; i <= reel->launches.count; i++)
        cache->operations[i] = (uint32_t)reel->operations.count;
    for (uint32_t i = 0; i < reel->operations.count; i++)
        if (reel->operations.items[i].kind == OPERATION_LAUNCH)
            cache->operations[reel->operations.items[i].launch] = i;
    return cache;
}

static void close_contents(TrailCache *cache) {
    for (size_t i = 0; i < cache->contents.count; i++)
        reel_contents_clear(&cache->contents.items[i]);
    map_free(&cache->contents_places);
    cache->contents_places = (Map){0};
    cache->contents.count = cache->open_cells = 0;
}

void trail_cache_free(TrailCache *cache) {
    for (size_t i = 0; i < cache->blocks.count; i++) {
        TrailBlock *block = cache->blocks.items[i];
        reel_block_clear(&block->block);
        map_free(&block->latest_writes);
        free(block->writes.items);
        free(block);
    }
    close_contents(cache);
    map_free(&cache->block_places);
    free((void *)cache->blocks.items);
    free(cache->contents.items);
    free(cache->operations);
    free(cache);
}

uint32_t trail_launch_operation(const Trail *trail, uint32_t launch) {
    return trail->cache->operations[launch];
}

static uint64_t word_key(Space space, uint64_t address) {
    return hash_word(space, address / WORD_BYTES);
}

static void index_writes(TrailBlock *block) {
    for (uint32_t i = 0; i < block->block.events.count; i++) {
        const ReelEvent *event = &block->block.events.items[i];
        EACH_LANE(lane,
                  event->kind == EVENT_STORE || event->kind == EVENT_ATOMIC ? event->mask : 0) {
            uint64_t address = reel_lane(&block->block, event, lane)->address;
            for (uint32_t byte = 0; byte < event->width; byte += WORD_BYTES) {
                uint64_t *latest =
                    map_insert(&block->latest_writes, word_key(event->space, address + byte));
                *LIST_ADD(block->writes) = (WordWrite){i, lane, (uint32_t)*latest};
                *latest = block->writes.count;
            }
        }
    }
}

size_t trail_block_position(const ReelLaunch *launch, uint64_t index) {
    size_t position = 0;
    while (position < launch->blocks.count && launch->blocks.items[position].index != index)
        position++;
    return position;
}

const TrailBlock *trail_open_block(Trail *trail, uint32_t launch, uint64_t index) {
    TrailCache *cache = trail->cache;
    uint64_t key = hash_word(hash_word(0, launch), index);
    const uint64_t *place = map_find(&cache->block_places, key);
    if (place)
        return cache->blocks.items[*place - 1];
    if (launch >= trail->reel->launches.count)
        return NULL;
    const ReelLaunch *record = &trail->reel->launches.items[launch];
    size_t position = trail_block_position(record, index);
    TrailBlock opened = {launch, index, .kernel = &trail->reel->kernels.items[record->kernel]};
    Error ignored;
    trail->is_cut |= position < record->blocks.count && cache->open_lanes > MAX_OPEN_LANES;
    if (position == record->blocks.count || cache->open_lanes > MAX_OPEN_LANES ||
        !reel_unpack_block(trail->reel, record, position, &opened.block, &ignored))
        return NULL;
    index_writes(&opened);
    cache->open_lanes += opened.block.lanes.count;
    *LIST_ADD(cache->blocks) = alloc_copy(&opened, sizeof opened);
    *map_insert(&cache->block_places, key) = cache->blocks.count;
    return cache->blocks.items[cache->blocks.count - 1];
}

const TrailBlock *trail_need_block(Trail *trail, uint32_t launch, uint64_t index) {
    const ReelLaunch *record = &trail->reel->launches.items[launch];
    if (trail_block_position(record, index) == record->blocks.count)
        block_choices_add(&trail->wanted, launch, index);
    return trail_open_block(trail, launch, index);
}

const ReelContents *trail_contents(Trail *trail, uint32_t launch, const ReelArray *array) {
    TrailCache *cache = trail->cache;
    if (!map_find(&cache->contents_places, (uintptr_t)array)) {
        if (cache->open_cells > MAX_OPEN_CELLS)
            close_contents(cache);
        ReelContents *contents = LIST_ADD(cache->contents);
        Error ignored;
        reel_unpack_contents(trail->reel, &trail->reel->launches.items[launch], array, contents,
                             &ignored);
        cache->open_cells += contents->exact.cells.count + contents->samples.cells.count;
        *map_insert(&cache->contents_places, (uintptr_t)array) = cache->contents.count;
    }
    const ReelContents *contents =
        &cache->contents.items[*map_find(&cache->contents_places, (uintptr_t)array) - 1];
    return contents->cell_count > 0 && contents->has_accesses ? contents : NULL;
}

bool trail_last_write(const TrailBlock *block, TrailCell cell, TrailCell *write) {
    const uint64_t *latest = map_find(&block->latest_writes, word_key(cell.space, cell.address));
    uint32_t lane = cell.thread % WARP_SIZE;
    for (uint32_t next = latest ? (uint32_t)*latest : 0; next;) {
        const WordWrite *candidate = &block->writes.items[next - 1];
        const ReelEvent *event = &block->block.events.items[candidate->event];
        uint64_t address = reel_lane(&block->block, event, candidate->lane)->address;
        next = candidate->earlier;
        if (candidate->event > cell.event ||
            (candidate->event == cell.event && candidate->lane >= lane + cell.is_after) ||
            cell.address - address >= event->width)
            continue;
        *write = (TrailCell){cell.space,
                             cell.address,
                             cell.size,
                             block->launch,
                             block->index,
                             candidate->event,
                             event->warp * (uint32_t)WARP_SIZE + candidate->lane,
                             true};
        return true;
    }
    return false;
}

bool trail_access_bits(const TrailBlock *block, TrailCell cell, uint64_t *bits,
                       bool *is_undefined) {
    if (cell.event >= block->block.events.count)
        return false;
    const ReelEvent *event = &block->block.events.items[cell.event];
    if (!EVENT_KINDS[event->kind].is_access || event->warp != cell.thread / WARP_SIZE ||
        !lanes_have(event->mask, cell.thread % WARP_SIZE) ||
        (event->kind == EVENT_STORE && !cell.is_after))
        return false;
    const ReelLane *lane = reel_lane(&block->block, event, cell.thread % WARP_SIZE);
    uint64_t offset = cell.address - lane->address;
    if (offset >= event->width || offset + cell.size > event->width)
        return false;
    bool is_found = event->kind == EVENT_ATOMIC && !cell.is_after;
    *bits = lane_bits(lane, (uint32_t)offset + (is_found ? 8 : 0), cell.size);
    *is_undefined = lane->undefined;
    return true;
}
