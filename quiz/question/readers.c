#include "quiz/question/readers.h"

#include "tracer/base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 4, WIDE_MARGIN = 2 };

static int64_t read_printed(const ProgramRun *run) {
    char *end = NULL;
    int64_t number = strtoll(run->output, &end, 10);
    return end > run->output && strcmp(end, "\n") == 0 ? number : NO_ANSWER;
}

// One lane's store to the probe's array.
typedef struct {
    int step, warp, cell, value;
    uint32_t lane, mask;
} Store;

typedef LIST(Store) StoreList;

// In a batch, each program is in a namespace.
static bool has_name(const ReelArray *array, const char *name) {
    return strcmp(array->name, name) == 0 || text_ends_with(array->name, phrase("::%s", name).text);
}

// Block 0's, in order. The caller frees the items.
static StoreList list_stores(const ProgramRun *run) {
    const ReelLaunch *launch = &run->reel->launches.items[0];
    ReelBlock block = {0};
    StoreList stores = {0};
    Error ignored;
    bool is_whole = launch->blocks.count > 0 &&
                    reel_unpack_block(run->reel, launch, 0, &block, &ignored) &&
                    block.events_omitted == 0;
    for (size_t i = 0; is_whole && i < block.events.count; i++) {
        const ReelEvent *event = &block.events.items[i];
        EACH_LANE(lane, event->kind == EVENT_STORE ? event->mask : 0) {
            const ReelLane *access = reel_lane(&block, event, lane);
            const ReelArray *array = reel_array_at(launch, event->space, access->address);
            if (array && has_name(array, run->probe.array))
                *LIST_ADD(stores) =
                    (Store){.step = (int)event->step,
                            .warp = event->warp,
                            .cell = (int)((access->address - array->origin) / WORD_BYTES),
                            .value = (int32_t)access->value[0],
                            .lane = lane,
                            .mask = event->mask};
        }
    }
    reel_block_clear(&block);
    return stores;
}

static int64_t read_cell(const ProgramRun *run) {
    StoreList stores = list_stores(run);
    int64_t value = NO_ANSWER;
    for (size_t i = 0; i < stores.count; i++)
        if (stores.items[i].cell == run->probe.cell && stores.items[i].step <= run->probe.step)
            value = stores.items[i].value;
    free(stores.items);
    return value;
}

static int64_t read_storing_lanes(const ProgramRun *run) {
    StoreList stores = list_stores(run);
    uint32_t mask = 0;
    for (size_t i = 0; i < stores.count; i++)
        if (stores.items[i].warp == run->probe.warp &&
            (run->probe.step == EVERY_STEP || stores.items[i].step == run->probe.step))
            mask |= stores.items[i].mask;
    free(stores.items);
    return mask;
}

// Counts a warp's store once, and not at all if its mask is `ignored`.
static int64_t count_warp_stores(const ProgramRun *run, uint32_t ignored) {
    StoreList stores = list_stores(run);
    int64_t count = 0;
    for (size_t i = 0; i < stores.count; i++)
        count += stores.items[i].mask != ignored && stores.items[i].step <= run->probe.step &&
                 stores.items[i].lane == lanes_first(stores.items[i].mask);
    free(stores.items);
    return count;
}

static int64_t read_warp_stores(const ProgramRun *run) {
    return count_warp_stores(run, 0);
}

static int64_t read_partial_stores(const ProgramRun *run) {
    return count_warp_stores(run, ALL_LANES);
}

static const ReelProfile *profile_of(const ProgramRun *run, size_t launch) {
    return &run->reel->profiles.items[run->reel->launches.items[launch].profile];
}

static int64_t read_load_sectors(const ProgramRun *run) {
    return (int64_t)profile_of(run, 0)->counters.global_load.sectors;
}

static int64_t read_load_wavefronts(const ProgramRun *run) {
    return (int64_t)profile_of(run, 0)->counters.shared_load.wavefronts;
}

static int64_t read_store_requests(const ProgramRun *run) {
    return (int64_t)profile_of(run, 0)->counters.global_store.requests;
}

static int64_t read_stored_words(const ProgramRun *run) {
    return (int64_t)profile_of(run, 0)->counters.global_store.bytes / WORD_BYTES;
}

static int64_t read_loaded_words(const ProgramRun *run) {
    return (int64_t)profile_of(run, 0)->counters.global_load.bytes / WORD_BYTES;
}

static int64_t read_words_by_lane(const ProgramRun *run) {
    return (int64_t)profile_of(run, 0)->estimate.loaded_bytes / WORD_BYTES;
}

static int64_t read_collisions(const ProgramRun *run) {
    return (int64_t)profile_of(run, 0)->counters.global_atomic.collisions;
}

static int64_t read_resident_warps(const ProgramRun *run) {
    return profile_of(run, 0)->estimate.resident_warps;
}

static int64_t moved_bytes(const ProgramRun *run) {
    return (read_loaded_words(run) + read_stored_words(run)) * WORD_BYTES;
}

static int64_t read_intensity(const ProgramRun *run) {
    int64_t flops = (int64_t)profile_of(run, 0)->estimate.flops, bytes = moved_bytes(run);
    return bytes > 0 && flops % bytes == 0 ? flops / bytes : NO_ANSWER;
}

static int64_t read_roofline(const ProgramRun *run) {
    const ReelLaunch *launch = &run->reel->launches.items[0];
    uint64_t threads = dim3_volume(launch->grid) * dim3_volume(launch->block);
    uint64_t computing = 1000 * profile_of(run, 0)->estimate.flops / (uint64_t)run->probe.peak;
    uint64_t moving = (uint64_t)(1000 * moved_bytes(run) / run->probe.bandwidth);
    return (int64_t)(larger(computing, moving) / threads);
}

static int64_t read_blocks(const ProgramRun *run) {
    uint64_t blocks = 0;
    for (size_t i = 0; i < run->reel->launches.count; i++)
        blocks += dim3_volume(run->reel->launches.items[i].grid);
    return (int64_t)blocks;
}

// For a race between streams, a place's line is that of its launch.
static int64_t later_line(const Reel *reel, const ReelFinding *race) {
    uint64_t line = 0;
    for (size_t i = 0; i < race->places.count; i++) {
        const ReelPlace *place = &race->places.items[i];
        line =
            larger(line, place->operation ? reel->operations.items[place->operation - 1].host.line
                                          : place->location.line);
    }
    return (int64_t)line;
}

static int64_t read_racing_line(const ProgramRun *run) {
    int64_t line = NO_ANSWER;
    for (size_t i = 0; i < run->reel->findings.count; i++) {
        const ReelFinding *race = &run->reel->findings.items[i];
        if ((race->kind != FINDING_SHARED_RACE && race->kind != FINDING_STREAM_RACE) ||
            (i > 0 && later_line(run->reel, race) != line))
            return NO_ANSWER;
        line = later_line(run->reel, race);
    }
    return line;
}

static int64_t read_faster(const ProgramRun *run) {
    if (run->reel->launches.count != 2)
        return NO_ANSWER;
    uint64_t first = profile_of(run, 0)->estimate.ns, second = profile_of(run, 1)->estimate.ns;
    return larger(first, second) >= WIDE_MARGIN * smaller(first, second) ? second < first
                                                                         : NO_ANSWER;
}

#define RUN "Save the program as `question.cu`. Then `warpreel run question.cu"
#define REPORTED(what) RUN " --report report.json` writes a report with " what "."

const Reader READ_PRINTED = {read_printed, .check = RUN "` prints it."};
const Reader READ_CELL = {read_cell, .check = "The dataflow view shows the cell, step by step."};
const Reader READ_STORING_LANES = {
    read_storing_lanes, "The lanes view shows which lanes run the line.", .kind = ANSWER_LANES};
const Reader READ_WARP_STORES = {read_warp_stores,
                                 .check = "The lanes view shows which warps run the line."};
const Reader READ_PARTIAL_STORES = {read_partial_stores,
                                    .check = "The lanes view shows where each warp splits."};
const Reader READ_LOAD_SECTORS = {read_load_sectors, .check = REPORTED("`global_load.sectors`")};
const Reader READ_LOAD_WAVEFRONTS = {read_load_wavefronts,
                                     .check = REPORTED("`shared_load.wavefronts`")};
const Reader READ_STORE_REQUESTS = {read_store_requests,
                                    .check = REPORTED("`global_store.requests`")};
const Reader READ_STORED_WORDS = {read_stored_words,
                                  .check = REPORTED("`global_store.bytes`, 4 for each")};
const Reader READ_LOADED_WORDS = {read_loaded_words,
                                  .check = REPORTED("`global_load.bytes`, 4 for each")};
const Reader READ_WORDS_BY_LANE = {read_words_by_lane,
                                   .check = REPORTED("`estimate.loaded_bytes`, 4 for each")};
const Reader READ_COLLISIONS = {read_collisions, .check = REPORTED("`global_atomic.collisions`")};
const Reader READ_RESIDENT_WARPS = {read_resident_warps,
                                    .check = REPORTED("`estimate.resident_warps`")};
const Reader READ_INTENSITY = {read_intensity, .check = REPORTED("`estimate.flops` and the bytes")};
const Reader READ_ROOFLINE = {
    read_roofline,
    .check = REPORTED("`estimate.flops` and the bytes") " The roofline view is of another GPU."};
const Reader READ_BLOCKS = {read_blocks, .check = REPORTED("each launch's `grid`")};
const Reader READ_RACING_LINE = {read_racing_line, RUN "` reports the race.", .expects_race = true};
const Reader READ_FASTER = {read_faster, RUN "` estimates each kernel's time.",
                            .kind = ANSWER_KERNEL};
