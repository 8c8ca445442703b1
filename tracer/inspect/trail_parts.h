// What the trail's files share.
#ifndef WARPREEL_INSPECT_TRAIL_PARTS_H
#define WARPREEL_INSPECT_TRAIL_PARTS_H

#include "tracer/base/map.h"
#include "tracer/inspect/trail.h"
#include "tracer/reel/contents.h"

#include <assert.h>

// One lane's store or atomic, in the chain of those that touch a word.
typedef struct {
    uint32_t event, lane;
    uint32_t earlier; // in `writes`, plus 1
} WordWrite;

typedef struct {
    uint32_t launch;
    uint64_t index;
    const ReelKernel *kernel;
    ReelBlock block;
    Map latest_writes; // by space and word: an index in `writes`, plus 1
    LIST(WordWrite) writes;
} TrailBlock;

static inline ReelLocation trail_event_location(const TrailBlock *block, uint32_t event) {
    assert(block && event < block->block.events.count && block->block.events.items);
    return block->kernel->sites.items[block->block.events.items[event].site].location;
}

static inline bool same_line(ReelLocation one, ReelLocation other) {
    return one.source == other.source && one.line == other.line;
}

static inline int by_line(const void *left, const void *right) {
    const ReelLocation *one = left, *other = right;
    return one->source != other->source ? (one->source > other->source ? 1 : -1)
                                        : (one->line > other->line) - (one->line < other->line);
}

static inline bool launch_has_atomics(const Reel *reel, const ReelLaunch *launch) {
    return reel->profiles.items[launch->profile].counters.global_atomic.requests > 0;
}

// How many launches have ended by the cell's moment.
static inline size_t trail_launches_before(const Reel *reel, TrailCell cell) {
    return cell.launch >= reel->launches.count ? reel->launches.count
                                               : cell.launch + (cell.block == NO_BLOCK);
}

// trail_cells.c: where a line first has the word, or NULL.
const char *trail_find_word(const char *line, const char *word);

// trail_cache.c
TrailCache *trail_cache_new(const Reel *reel);
void trail_cache_free(TrailCache *cache);
// A block's place in launch->blocks, or their count if it is not recorded.
size_t trail_block_position(const ReelLaunch *launch, uint64_t index);
// NULL if the block is not recorded, or is damaged, or too much is open already.
const TrailBlock *trail_open_block(Trail *trail, uint32_t launch, uint64_t index);
// The same, but a block that is not recorded becomes wanted.
const TrailBlock *trail_need_block(Trail *trail, uint32_t launch, uint64_t index);
// NULL if the reel lacks them. Valid until the next call.
const ReelContents *trail_contents(Trail *trail, uint32_t launch, const ReelArray *array);
// The launch's entry in the timeline. For one that has none, the count of entries.
uint32_t trail_launch_operation(const Trail *trail, uint32_t launch);
// Finds the block's last write to the cell before the cell's moment.
bool trail_last_write(const TrailBlock *block, TrailCell cell, TrailCell *write);
// What a recorded access found or left in the cell. False if the cell has no such access.
bool trail_access_bits(const TrailBlock *block, TrailCell cell, uint64_t *bits, bool *is_undefined);

// trail_writer.c: fills in all but the depth and the sources.
TrailValue trail_find_value(Trail *trail, TrailCell cell);
// Whether the cell's launch is known not to have written it.
bool trail_launch_leaves(Trail *trail, TrailCell cell);

// trail_sources.c: adds the sources and tests of a recorded write. Their `value` is left unset.
// Returns false if the recording left some out.
bool trail_add_sources(Trail *trail, const TrailBlock *block, TrailCell write);
// Only the reads that chose which cell it wrote.
void trail_add_index_sources(Trail *trail, const TrailBlock *block, TrailCell write);

// trail_stores.c
// Moves `write` on to the block's next write to the array. Start with an event of REEL_NONE.
bool trail_next_store(const TrailBlock *block, const ReelArray *array, TrailCell *write);
TrailStore trail_store_of(Trail *trail, const TrailBlock *block, TrailCell write);
void trail_find_passes(Trail *trail);

// trail_miss.c: false if no launch had the cell's array to write.
bool trail_find_miss(Trail *trail, const TrailValue *value, TrailMiss *miss);

#endif
