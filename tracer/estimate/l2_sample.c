#include "tracer/estimate/l2_sample.h"

#include "tracer/base/map.h"
#include "tracer/base/numbers.h"
#include "tracer/base/sort.h"
#include "tracer/estimate/cache.h"
#include "tracer/model/memory_cost.h"

#include <stdlib.h>

// The sample is halved when it has more events than both of the first two allow.
enum { FEW_EVENTS = 1024, TOUCHES_PER_EVENT = 24, MAX_SHIFT = 24 };
// Marks the copy of a line that is kept near the SMs of the other half of the GPU.
#define COPY_OF_LINE ((uint64_t)1 << 62)

static bool is_sampled(uint64_t line, uint32_t shift) {
    return line * GOLDEN_RATIO <= UINT64_MAX >> shift;
}

static void halve(L2Sample *sample) {
    size_t kept = 0;
    sample->shift++;
    for (size_t i = 0; i < sample->events.count; i++)
        if (is_sampled(touch_line(sample->events.items[i].touch), sample->shift))
            sample->events.items[kept++] = sample->events.items[i];
    sample->events.count = kept;
}

static L2Event event_of(const MemoryRequest *request, LineTouch touch, uint32_t pc, uint32_t block,
                        double time) {
    uint32_t sectors = sectors_count(touch_sectors(touch));
    uint64_t bytes =
        smaller(request->bytes * sectors / request->sector_count, (uint64_t)sectors * SECTOR_BYTES);
    return (L2Event){
        touch, time, pc, 0, block, (uint8_t)request->kind, (uint8_t)bytes, request->is_dense};
}

static void keep(L2Sample *sample, L2Event event, uint64_t touches) {
    *LIST_ADD(sample->events) = event;
    uint64_t room =
        smaller(larger(FEW_EVENTS, touches / TOUCHES_PER_EVENT), LIMIT_L2_SAMPLE_EVENTS);
    if (sample->events.count > room && sample->shift < MAX_SHIFT)
        halve(sample);
}

void l2_sample_add(L2Sample *sample, const MemoryRequest *request, uint32_t pc, uint32_t block,
                   double time) {
    sample->touches += request->line_count;
    for (uint32_t i = 0; i < request->line_count; i++)
        if (is_sampled(touch_line(request->lines[i]), sample->shift))
            keep(sample, event_of(request, request->lines[i], pc, block, time), sample->touches);
}

void l2_batch_add(L2Batch *batch, const MemoryRequest *request, uint32_t pc, uint32_t block,
                  double time) {
    batch->touches += request->line_count;
    for (uint32_t i = 0; i < request->line_count; i++) {
        if (!is_sampled(touch_line(request->lines[i]), batch->shift))
            continue;
        L2Event *event = LIST_ADD(batch->events);
        *event = event_of(request, request->lines[i], pc, block, time);
        event->touches = batch->touches;
    }
}

void l2_sample_add_batched(L2Sample *sample, const L2Batch *batch, size_t first, size_t end,
                           double start) {
    for (size_t i = first; i < end; i++) {
        L2Event event = batch->events.items[i];
        event.time += start;
        if (is_sampled(touch_line(event.touch), sample->shift))
            keep(sample, event, sample->touches + event.touches);
    }
}

void l2_sample_end_batch(L2Sample *sample, L2Batch *batch) {
    sample->touches += batch->touches;
    batch->events.count = batch->touches = 0;
}

typedef struct {
    const GpuModel *model;
    SectorCache cache;
    DramTraffic *sampled; // by pc
    double *fetches;      // likewise: the sectors that were new to their SMs
    uint32_t sms;
} L2Replay;

static uint32_t sm_of(const L2Replay *replay, const L2Event *event) {
    return event->block % replay->sms;
}

// A sector that is written only in part must be read first.
static CacheLine *use_line(L2Replay *replay, uint64_t line) {
    CacheLine evicted;
    CacheLine *found = cache_use(&replay->cache, line, &evicted);
    if (!evicted.dirty)
        return found;
    DramTraffic *traffic = &replay->sampled[evicted.writer];
    uint32_t bytes = sectors_count(evicted.dirty) * SECTOR_BYTES;
    uint32_t unread = evicted.written_bytes < bytes ? evicted.dirty & ~evicted.valid : 0;
    traffic->written_bytes += bytes;
    traffic->read_bytes += sectors_count(unread) * SECTOR_BYTES;
    traffic->lines += evicted.is_dense ? 0 : 1 + (unread != 0);
    return found;
}

static void read_line(L2Replay *replay, CacheLine *line, const L2Event *event) {
    DramTraffic *traffic = &replay->sampled[event->pc];
    uint32_t sectors = touch_sectors(event->touch);
    uint32_t missed = sectors & ~(uint32_t)(line->valid | line->dirty);
    if (missed) {
        uint32_t fetched = fetched_sectors(missed) & ~(uint32_t)line->valid;
        traffic->read_bytes += sectors_count(fetched) * SECTOR_BYTES;
        traffic->missed_sectors += sectors_count(missed);
        traffic->lines += !event->is_dense;
        line->valid |= (uint8_t)fetched;
        line->filled = event->time + replay->model->timing.l2_latency / 2;
    }
    traffic->slow_sectors += event->time < line->filled ? sectors_count(sectors) : 0;
}

// A large L2 is in two halves. A line has its home in one, and SMs of the other read a copy.
static bool reads_copy(const L2Replay *replay, const L2Event *event) {
    return (hash_word(0, touch_line(event->touch)) >> 32 ^ sm_of(replay, event) / 2) & 1;
}

static bool reads_halved_l2(const L2Replay *replay, const L2Event *event) {
    return replay->model->timing.l2_copies > 1.5 && event->kind == REQUEST_READ;
}

// In a GPU with such an L2, the two SMs of a pair send one request when both miss on the same
// sectors at once. That saves no time, but counters show it. `fetched` has the event's line by SM:
// as a LineTouch, but with the time of its last miss for a line.
static void merge_with_neighbour(L2Replay *replay, const L2Event *event, LineTouch *fetched) {
    LineTouch *own = &fetched[sm_of(replay, event)];
    uint32_t missed = touch_sectors(event->touch) & ~touch_sectors(*own);
    if (!missed)
        return;
    *own = (uint64_t)event->time << SECTORS_PER_LINE | touch_sectors(*own) | missed;
    const LineTouch *other = &fetched[sm_of(replay, event) ^ 1];
    replay->fetches[event->pc] += sectors_count(missed);
    if (touch_sectors(*other) == touch_sectors(*own) &&
        event->time < (double)touch_line(*other) + replay->model->timing.l2_latency / 4)
        replay->sampled[event->pc].merged_part += sectors_count(missed);
}

// Counts what depends only on the earlier events of the same line. `order` is by line, then time.
static void replay_lines(L2Replay *replay, const L2Event *events, const SortKey *order,
                         size_t count) {
    LineTouch *fetched = alloc_zeroed(replay->sms + 1, sizeof *fetched);
    for (size_t first = 0, end = 0; first < count;) {
        uint32_t touched = 0;
        for (; end < count && order[end].key == order[first].key; end++) {
            const L2Event *event = &events[order[end].index];
            DramTraffic *traffic = &replay->sampled[event->pc];
            uint32_t sectors = touch_sectors(event->touch);
            traffic->sectors += sectors_count(sectors);
            traffic->first_sectors += sectors_count(sectors & ~touched);
            touched |= sectors;
            if (reads_halved_l2(replay, event))
                merge_with_neighbour(replay, event, fetched);
        }
        for (; first < end; first++)
            fetched[sm_of(replay, &events[order[first].index])] = 0;
    }
    free(fetched);
}

static void replay_event(L2Replay *replay, const L2Event *event) {
    uint64_t number = touch_line(event->touch);
    uint32_t sectors = touch_sectors(event->touch);
    if (reads_halved_l2(replay, event) && reads_copy(replay, event))
        use_line(replay, number | COPY_OF_LINE);
    CacheLine *line = use_line(replay, number);
    if (event->kind != REQUEST_WRITE)
        read_line(replay, line, event);
    if (!request_only_reads(event->kind)) {
        line->is_dense = event->is_dense;
        line->dirty |= (uint8_t)sectors;
        line->written_bytes =
            (uint8_t)smaller((uint64_t)line->written_bytes + event->bytes, CACHE_LINE_BYTES);
        line->writer = event->pc;
    }
}

static void replay_events(L2Replay *replay, const L2Event *events, size_t count) {
    SortKey *order = alloc_resize(NULL, count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (SortKey){sort_key_of_double(events[i].time), i};
    sort_keys(order, count);
    for (size_t i = 0; i < count; i++) {
        replay_event(replay, &events[order[i].index]);
        order[i].key = touch_line(events[order[i].index].touch);
    }
    sort_keys(order, count);
    replay_lines(replay, events, order, count);
    free(order);
}

// If the sample has about its share of an instruction's sectors, its rates are taken. If it has
// not, a few lines are used very often, and only the misses of the sample can be trusted.
static void scale_up(DramTraffic *traffic, const DramTraffic *sampled, double lines_per_sampled) {
    double scale = lines_per_sampled, ratio = traffic->sectors / sampled->sectors;
    if (ratio < 1.5 * scale &&
        (ratio > scale / 1.5 || sampled->first_sectors * scale > traffic->sectors))
        scale = ratio;
    *traffic = (DramTraffic){
        traffic->sectors,       sampled->read_bytes * scale,     sampled->written_bytes * scale,
        sampled->lines * scale, sampled->missed_sectors * scale, sampled->slow_sectors * ratio,
        sampled->merged_part,   sampled->first_sectors * scale};
}

void l2_sample_finish(L2Sample *sample, const GpuModel *model, uint32_t sms, DramTraffic *traffic,
                      size_t count) {
    L2Event *events = sample->events.items;
    L2Replay replay = {model,
                       cache_new(model->memory.l2_bytes / CACHE_LINE_BYTES >> sample->shift,
                                 2 * sample->events.count),
                       .sampled = alloc_zeroed(count, sizeof(DramTraffic)),
                       .fetches = alloc_zeroed(count, sizeof(double)), .sms = sms};
    replay_events(&replay, events, sample->events.count);
    for (size_t pc = 0; pc < count; pc++) {
        replay.sampled[pc].merged_part /= replay.fetches[pc] > 0 ? replay.fetches[pc] : 1;
        if (replay.sampled[pc].sectors > 0)
            scale_up(&traffic[pc], &replay.sampled[pc], (double)((uint64_t)1 << sample->shift));
    }
    free(replay.fetches);
    cache_free(&replay.cache);
    free(replay.sampled);
    free(events);
}
