// The DRAM traffic of a launch of which only a sample of blocks ran.
//
// In a cluster, each block adds some memory to what its lower neighbours have used. The first adds
// all of its own, the second what one more block in a row adds, and so on. From those follows the
// footprint of any box of blocks: exactly so for tiles, halos, and rows and columns that blocks
// share. No footprint is larger than its array.
//
// L2 holds the footprint of some number of consecutive blocks, and each further block misses what
// it adds to that. Blocks that the GPU holds at once share their misses even if they do not fit.
#include "tracer/base/bounds.h"
#include "tracer/base/numbers.h"
#include "tracer/estimate/state.h"
#include "tracer/model/memory_cost.h"

#include <assert.h>
#include <stdlib.h>

// What an access can be the first to do. Lines count only if their neighbours come at other times.
typedef enum {
    TOUCHED_SECTORS,
    MISSED_SECTORS,
    FETCHED_SECTORS,
    DIRTIED_SECTORS,
    MISSED_LINES,
    DIRTIED_LINES,
    MEASURE_COUNT
} Measure;

typedef struct {
    double of[MEASURE_COUNT];
} Amounts;

// One instruction, in the events of the L2 sample.
typedef struct {
    uint32_t pc, array;
    double sectors[CLUSTER_CORNERS]; // of all its accesses
    Amounts added[CLUSTER_CORNERS];  // in the end, by one block
} SiteReuse;

typedef struct {
    ArrayExtent extent; // empty for local memory
    Amounts used;       // for footprints_of
} ArrayReuse;

typedef struct {
    const Estimator *estimator;
    const BlockSample *sample;
    LIST(SiteReuse) sites;
    LIST(ArrayReuse) arrays;
} Reuse;

// The sectors of a line, as one cluster has left them.
typedef union {
    struct {
        uint8_t touched, valid, dirty;
    };
    uint64_t word;
} LineState;

static void add_event(Amounts *added, uint64_t *word, const L2Event *event) {
    LineState line = {.word = *word};
    uint32_t sectors = touch_sectors(event->touch);
    uint32_t missed = event->kind == REQUEST_WRITE ? 0 : sectors & ~(line.valid | line.dirty);
    uint32_t fetched = fetched_sectors(missed) & ~(uint32_t)line.valid;
    uint32_t dirtied = request_only_reads(event->kind) ? 0 : sectors & ~(uint32_t)line.dirty;
    added->of[TOUCHED_SECTORS] += sectors_count(sectors & ~(uint32_t)line.touched);
    added->of[MISSED_SECTORS] += sectors_count(missed);
    added->of[FETCHED_SECTORS] += sectors_count(fetched);
    added->of[DIRTIED_SECTORS] += sectors_count(dirtied);
    added->of[MISSED_LINES] += missed && !event->is_dense;
    added->of[DIRTIED_LINES] += dirtied && !line.dirty && !event->is_dense;
    line.touched |= (uint8_t)sectors;
    line.valid |= (uint8_t)fetched;
    line.dirty |= (uint8_t)dirtied;
    *word = line.word;
}

static uint32_t find_array(Reuse *reuse, ArrayExtent extent) {
    for (uint32_t i = 0; i < reuse->arrays.count; i++)
        if (reuse->arrays.items[i].extent.start == extent.start)
            return i;
    LIST_ADD(reuse->arrays)->extent = extent;
    return (uint32_t)reuse->arrays.count - 1;
}

// A block that is in no cluster is like the first of one.
static void measure(Reuse *reuse, ArrayFinder arrays) {
    const L2Sample *sample = &reuse->estimator->l2_sample;
    Map lines = {0}, sites = {0};
    for (size_t i = 0; i < sample->events.count; i++) {
        const L2Event *event = &sample->events.items[i];
        const ChosenBlock *block = block_sample_find(reuse->sample, event->block);
        uint64_t line = touch_line(event->touch), *known = map_insert(&sites, event->pc);
        if (*known == 0) {
            bool is_global = line <= UINT64_MAX / CACHE_LINE_BYTES;
            ArrayExtent extent =
                is_global ? arrays.find(arrays.context, line * CACHE_LINE_BYTES) : (ArrayExtent){0};
            *LIST_ADD(reuse->sites) = (SiteReuse){event->pc, .array = find_array(reuse, extent)};
            *known = reuse->sites.count;
        }
        assert(block && reuse->sites.items);
        SiteReuse *site = &reuse->sites.items[*known - 1];
        uint64_t group = block->cluster == NO_CLUSTER ? ~block->index : block->cluster;
        site->sectors[block->corner] += sectors_count(touch_sectors(event->touch));
        add_event(&site->added[block->corner],
                  map_insert(&lines, hash_word(hash_word(0, group), line)), event);
    }
    map_free(&lines);
    map_free(&sites);
}

// Only some lines are in the events, so what they give is a rate for each sector accessed. A corner
// that has no events takes the rate of the first that has.
static void take_rates(SiteReuse *site, double sectors_per_block) {
    SiteReuse seen = *site;
    uint32_t first = 0;
    while (seen.sectors[first] == 0)
        first++;
    for (uint32_t corner = 0; corner < CLUSTER_CORNERS; corner++) {
        uint32_t from = seen.sectors[corner] > 0 ? corner : first;
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            site->added[corner].of[measure] =
                seen.added[from].of[measure] / seen.sectors[from] * sectors_per_block;
    }
}

// Consecutive blocks fill a row, then a plane.
static Amounts box_footprint(const Reuse *reuse, const SiteReuse *site, double blocks) {
    double further[GRID_AXES];
    for (uint32_t axis = 0; axis < GRID_AXES; axis++) {
        double extent = (double)reuse->sample->extents[axis];
        further[axis] = greater(lesser(blocks, extent), 1) - 1;
        blocks /= extent;
    }
    Amounts sum = {0};
    for (uint32_t corner = 0; corner < CLUSTER_CORNERS; corner++) {
        double alike = 1;
        for (uint32_t axis = 0; axis < GRID_AXES; axis++)
            alike *= corner >> axis & 1 ? further[axis] : 1;
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            sum.of[measure] += alike * site->added[corner].of[measure];
    }
    return sum;
}

// For each site, of so many consecutive blocks; the caller frees them. A block takes over the local
// memory of the one whose place it takes.
static Amounts *footprints_of(Reuse *reuse, double blocks) {
    Amounts *all = alloc_zeroed(reuse->sites.count + 1, sizeof *all);
    for (size_t i = 0; i < reuse->arrays.count; i++)
        reuse->arrays.items[i].used = (Amounts){0};
    for (size_t i = 0; i < reuse->sites.count; i++) {
        ArrayReuse *array = &reuse->arrays.items[reuse->sites.items[i].array];
        double own =
            array->extent.size ? blocks : lesser(blocks, (double)reuse->estimator->slot_count);
        all[i] = box_footprint(reuse, &reuse->sites.items[i], own);
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            array->used.of[measure] += all[i].of[measure];
    }
    for (size_t i = 0; i < reuse->sites.count; i++) {
        const ArrayReuse *array = &reuse->arrays.items[reuse->sites.items[i].array];
        for (Measure measure = 0; array->extent.size && measure < MEASURE_COUNT; measure++) {
            bool is_of_lines = measure == MISSED_LINES || measure == DIRTIED_LINES;
            double most =
                ceil((double)array->extent.size / (is_of_lines ? CACHE_LINE_BYTES : SECTOR_BYTES));
            all[i].of[measure] *= most / greater(array->used.of[measure], most);
        }
    }
    return all;
}

// In an L2 of two halves, a line that is read has a second copy about half of the time.
static bool fits_in_l2(Reuse *reuse, uint64_t blocks) {
    const GpuModel *model = reuse->estimator->model;
    Amounts *footprints = footprints_of(reuse, (double)blocks);
    double sectors = 0;
    for (size_t i = 0; i < reuse->sites.count; i++)
        sectors += footprints[i].of[TOUCHED_SECTORS] +
                   footprints[i].of[MISSED_SECTORS] * (model->timing.l2_copies - 1) / 2;
    free(footprints);
    return sectors * SECTOR_BYTES <= (double)model->memory.l2_bytes;
}

// The most consecutive blocks whose footprint fits, and at least 1.
static uint64_t blocks_in_l2(Reuse *reuse) {
    uint64_t low = 1, high = reuse->sample->grid_blocks;
    while (low < high) {
        uint64_t middle = low + (high - low + 1) / 2;
        if (fits_in_l2(reuse, middle))
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

// The footprints of the runs of blocks that matter.
typedef enum { RUN_GRID, RUN_WAVE, RUN_HELD, RUN_HELD_AND_ONE, RUN_SAMPLE, RUN_COUNT } BlockRun;

typedef struct {
    double blocks[RUN_COUNT];
    Amounts *footprints[RUN_COUNT];
} BlockRuns;

static double footprint(const BlockRuns *runs, BlockRun run, size_t site, Measure measure) {
    return runs->footprints[run][site].of[measure];
}

// How often the launch does this anew, because L2 has lost it or never had it.
static double misses(const BlockRuns *runs, size_t site, Measure measure) {
    const double *blocks = runs->blocks;
    if (blocks[RUN_HELD] < blocks[RUN_WAVE])
        return footprint(runs, RUN_WAVE, site, measure) * blocks[RUN_GRID] / blocks[RUN_WAVE];
    double held = footprint(runs, RUN_HELD, site, measure);
    double step = greater(footprint(runs, RUN_HELD_AND_ONE, site, measure) - held, 0);
    return held + step * (blocks[RUN_GRID] - blocks[RUN_HELD]);
}

// What is still in L2 at the end is not written. A sector that is written in part is read first. A
// miss is slow for all the blocks of its wave.
static DramTraffic traffic_of(const BlockRuns *runs, size_t site, const SiteTotals *totals) {
    double dirtied = misses(runs, site, DIRTIED_SECTORS);
    double evicted = greater(dirtied - footprint(runs, RUN_HELD, site, DIRTIED_SECTORS), 0);
    bool is_partial =
        totals->kind == REQUEST_WRITE && (double)totals->bytes < 0.75 * dirtied * SECTOR_BYTES;
    double missed = misses(runs, site, MISSED_SECTORS), sectors = (double)totals->sectors;
    double in_waves = footprint(runs, RUN_WAVE, site, MISSED_SECTORS) * runs->blocks[RUN_GRID] /
                      runs->blocks[RUN_WAVE];
    double written_lines = evicted > 0 ? misses(runs, site, DIRTIED_LINES) * evicted / dirtied : 0;
    return (DramTraffic){
        .sectors = sectors,
        .read_bytes = (misses(runs, site, FETCHED_SECTORS) + is_partial * evicted) * SECTOR_BYTES,
        .written_bytes = evicted * SECTOR_BYTES,
        .lines = misses(runs, site, MISSED_LINES) + (1 + is_partial) * written_lines,
        .missed_sectors = missed,
        .slow_sectors = missed > 0 ? sectors * missed / greater(in_waves, missed) : 0,
        .first_sectors = footprint(runs, RUN_GRID, site, TOUCHED_SECTORS)};
}

// The busiest address gets more atomics only as far as further blocks bring no further addresses.
// An instruction that has no events uses very few lines.
static double contention_growth(const Reuse *reuse, const BlockRuns *runs) {
    const Estimator *estimator = reuse->estimator;
    double growth = runs->blocks[RUN_GRID] / runs->blocks[RUN_SAMPLE];
    double turns = 0, spread_turns = 0, in_grid = 0, in_sample = 0;
    for (size_t pc = 0; pc < estimator->code->program->instructions.count; pc++)
        turns += estimator->sites[pc].atomic_turns;
    for (size_t i = 0; i < reuse->sites.count; i++) {
        double own = estimator->sites[reuse->sites.items[i].pc].atomic_turns;
        spread_turns += own;
        in_grid += own > 0 ? footprint(runs, RUN_GRID, i, TOUCHED_SECTORS) : 0;
        in_sample += own > 0 ? footprint(runs, RUN_SAMPLE, i, TOUCHED_SECTORS) : 0;
    }
    return spread_turns > turns / 2 && in_grid > 0 ? greater(growth * in_sample / in_grid, 1)
                                                   : growth;
}

ScaledLaunch reuse_extrapolate(const Estimator *estimator, ArrayFinder arrays) {
    Reuse reuse = {estimator, .sample = estimator->sm_sample.launch};
    double blocks = (double)estimator->shape.blocks;
    measure(&reuse, arrays);
    for (size_t i = 0; i < reuse.sites.count; i++)
        take_rates(&reuse.sites.items[i],
                   (double)estimator->sites[reuse.sites.items[i].pc].sectors / blocks);
    double held = (double)blocks_in_l2(&reuse);
    BlockRuns runs = {.blocks = {[RUN_GRID] = blocks,
                                 [RUN_WAVE] = (double)estimator->slot_count,
                                 [RUN_HELD] = held,
                                 [RUN_HELD_AND_ONE] = held + 1,
                                 [RUN_SAMPLE] = (double)reuse.sample->blocks.count}};
    for (BlockRun run = 0; run < RUN_COUNT; run++)
        runs.footprints[run] = footprints_of(&reuse, runs.blocks[run]);
    size_t count = estimator->code->program->instructions.count;
    ScaledLaunch scaled = {alloc_zeroed(count, sizeof(DramTraffic)),
                           contention_growth(&reuse, &runs)};
    for (size_t pc = 0; pc < count; pc++)
        scaled.traffic[pc].sectors = (double)estimator->sites[pc].sectors;
    for (size_t i = 0; i < reuse.sites.count; i++) {
        uint32_t pc = reuse.sites.items[i].pc;
        scaled.traffic[pc] = traffic_of(&runs, i, &estimator->sites[pc]);
    }
    for (BlockRun run = 0; run < RUN_COUNT; run++)
        free(runs.footprints[run]);
    free(reuse.sites.items);
    free(reuse.arrays.items);
    return scaled;
}
