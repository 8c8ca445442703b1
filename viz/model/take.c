// Orders a block's events and divides them into rounds.
#include "viz/model/take.h"

#include "tracer/base/map.h"

#include <stdlib.h>

// How far outside an array an access may be and still be counted from it.
enum { NEAR_BYTES = 1 << 16 };

// What follows a step's last round, such as the way to the barrier, is played with that round.
static uint32_t round_of(const ReelBlock *block, const ReelEvent *event) {
    uint32_t rounds = block->steps.items[event->step].rounds;
    return event->round < rounds ? event->round : rounds - (rounds > 0);
}

static int compare_events(const void *left, const void *right, void *context) {
    const ReelBlock *block = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    const ReelEvent *first = &block->events.items[a], *second = &block->events.items[b];
    if (first->step != second->step)
        return first->step < second->step ? -1 : 1;
    if (round_of(block, first) != round_of(block, second))
        return round_of(block, first) < round_of(block, second) ? -1 : 1;
    return (a > b) - (a < b);
}

static uint32_t busy_lanes(const ReelBlock *block, const ReelEvent *event) {
    if (event_is_access(event))
        return event->space == SPACE_GLOBAL || event->space == SPACE_SHARED ? event->mask : 0;
    uint32_t takers = 0;
    EACH_LANE(lane, event->kind == EVENT_SHUFFLE ? event->mask : 0) {
        if (reel_lane(block, event, lane)->address != lane)
            takers |= lane_bit(lane);
    }
    return takers;
}

// How well an event's line stands for its round.
static int prominence(const ReelEvent *event) {
    if (!event_has_lanes(event->kind) || event->space == SPACE_LOCAL)
        return 1;
    return event->kind == EVENT_SHUFFLE ? 4 : event->kind == EVENT_LOAD ? 2 : 3;
}

static void find_rounds(Take *take) {
    Round *round = NULL;
    int best = 0;
    for (uint32_t position = 0; position < take->length; position++) {
        const ReelEvent *event = take_event(take, position);
        uint32_t number = round_of(&take->block, event);
        if (!round || round->step != event->step || round->number != number) {
            round = LIST_ADD(take->rounds);
            *round = (Round){.step = event->step, .number = number, .first = position};
            round->phase = take->block.steps.items[event->step].phase;
            best = 0;
        }
        if (prominence(event) > best) {
            best = prominence(event);
            round->location = take_location(take, event);
        }
        uint32_t fresh = busy_lanes(&take->block, event) & ~round->busy_lanes[event->warp];
        round->busy_lanes[event->warp] |= fresh;
        round->busy += lanes_count(fresh);
        round->ends_at_barrier |= event->kind == EVENT_BARRIER;
        round->last = position;
    }
}

static uint64_t kinship(const Round *round) {
    return round->phase != REEL_NONE
               ? hash_word(1, round->phase)
               : (uint64_t)round->location.source << 32 | round->location.line;
}

// Phases, or without them lines, that have several rounds get a hue each. If none has, all do.
static void choose_hues(Take *take) {
    Map sizes = {0}, hues = {0};
    for (size_t i = 0; i < take->rounds.count; i++)
        ++*map_insert(&sizes, kinship(&take->rounds.items[i]));
    bool all_alone = sizes.count == take->rounds.count;
    for (size_t i = 0; i < take->rounds.count; i++) {
        Round *round = &take->rounds.items[i];
        round->hue = REEL_NONE;
        if (!all_alone && *map_insert(&sizes, kinship(round)) == 1)
            continue;
        uint64_t *hue = map_insert(&hues, kinship(round));
        if (!*hue)
            *hue = hues.count;
        round->hue = (uint32_t)*hue - 1;
    }
    map_free(&sizes);
    map_free(&hues);
}

Take *take_open(const Reel *reel, uint32_t launch, size_t place, Error *error) {
    Take *take = alloc_zeroed(1, sizeof *take);
    take->reel = reel;
    take->launch_index = launch;
    take->launch = &reel->launches.items[launch];
    take->kernel = &reel->kernels.items[take->launch->kernel];
    take->block_index = take->launch->blocks.items[place].index;
    take->threads = (uint32_t)dim3_volume(take->launch->block);
    take->warps = (take->threads + WARP_SIZE - 1) / WARP_SIZE;
    if (!reel_unpack_block(reel, take->launch, place, &take->block, error) ||
        (take->block.events.count == 0 &&
         !error_set(error, "the launch ended before this block ran an instruction."))) {
        take_free(take);
        return NULL;
    }
    take->length = (uint32_t)take->block.events.count;
    take->order = alloc_zeroed(take->length, sizeof *take->order);
    for (uint32_t i = 0; i < take->length; i++)
        take->order[i] = i;
    qsort_r(take->order, take->length, sizeof *take->order, compare_events, &take->block);
    find_rounds(take);
    choose_hues(take);
    return take;
}

void take_free(Take *take) {
    if (!take)
        return;
    reel_block_clear(&take->block);
    free(take->order);
    free(take->rounds.items);
    free(take);
}

uint32_t take_round_at(const Take *take, uint32_t position) {
    uint32_t low = 0, high = (uint32_t)take->rounds.count - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (take->rounds.items[middle].last < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t take_launched_lanes(const Take *take, uint32_t warp) {
    return warp < take->warps ? lanes_below(take->threads - warp * WARP_SIZE) : 0;
}

uint64_t take_time(const Take *take, uint64_t processors) {
    uint64_t time = 0;
    for (size_t i = 0; i < take->rounds.count; i++)
        time += (take->rounds.items[i].busy + processors - 1) / processors;
    return time;
}

const ReelArray *take_array(const Take *take, Space space, uint64_t address) {
    const ReelArray *nearest = reel_array_at(take->launch, space, address);
    uint64_t least = nearest ? 0 : NEAR_BYTES;
    for (size_t i = 0; least > 0 && i < take->launch->arrays.count; i++) {
        const ReelArray *array = &take->launch->arrays.items[i];
        uint64_t distance = address < array->address ? array->address - address
                                                     : address - array->address - array->size;
        if (array->space == space && distance < least) {
            least = distance;
            nearest = array;
        }
    }
    return nearest;
}
