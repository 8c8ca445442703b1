// Models L2 and DRAM on a sample of the lines: one line in N, in a cache of 1/N the size. N grows
// with the launch. Accesses are kept with the times of their warps' clocks, and replayed in that
// order, so that the blocks which a GPU holds at once compete for the cache.
//
// L1 is left out. What hits there was used so lately that it would hit in L2 as well.
#ifndef WARPREEL_ESTIMATE_L2_SAMPLE_H
#define WARPREEL_ESTIMATE_L2_SAMPLE_H

#include "tracer/estimate/request.h"
#include "tracer/model/gpu_model.h"

// Multiples of this are spread evenly, whatever the stride between lines.
#define GOLDEN_RATIO 0x9e3779b97f4a7c15U

typedef struct {
    LineTouch touch;
    double time;
    uint32_t pc, touches, block;
    uint8_t kind; // RequestKind
    uint8_t bytes;
    bool is_dense;
} L2Event;

// Zero is empty.
typedef struct {
    LIST(L2Event) events;
    uint64_t touches;       // seen, whether kept or not
    _Atomic uint32_t shift; // N is 2 to this power. It only grows, and batches read it.
} L2Sample;

// The events that may be in the sample, of blocks whose start is not known yet. Each has the time
// since that start, and the batch's `touches` so far. Zero is empty.
typedef struct {
    LIST(L2Event) events;
    uint32_t touches;
    uint32_t shift; // the sample's, at some earlier time
} L2Batch;

// What the accesses of one instruction cause.
typedef struct {
    double sectors;                   // that they touch
    double read_bytes, written_bytes; // of DRAM
    double lines; // that it reads or writes, without those whose neighbours come at the same time
    double missed_sectors;
    double slow_sectors;  // the missed ones, and those that another warp's miss is still fetching
    double merged_part;   // of its reads that miss in L1, those that a neighbouring SM makes for it
    double first_sectors; // that nothing touched before
} DramTraffic;

// DRAM is read two sectors at a time.
static inline uint32_t fetched_sectors(uint32_t sectors) {
    return (sectors & 3 ? 3U : 0) | (sectors & 12 ? 12U : 0);
}

void l2_sample_add(L2Sample *sample, const MemoryRequest *request, uint32_t pc, uint32_t block,
                   double time);
void l2_batch_add(L2Batch *batch, const MemoryRequest *request, uint32_t pc, uint32_t block,
                  double time);
// Adds the batch's events `first` to `end` - 1, which are of a block that starts at `start`.
void l2_sample_add_batched(L2Sample *sample, const L2Batch *batch, size_t first, size_t end,
                           double start);
// Comes after the last of those, and empties the batch.
void l2_sample_end_batch(L2Sample *sample, L2Batch *batch);
// `traffic` has an entry for each of `count` instructions, with only `sectors` filled in. This
// fills in the rest, and frees the sample. Blocks go to the `sms` SMs in turn.
void l2_sample_finish(L2Sample *sample, const GpuModel *model, uint32_t sms, DramTraffic *traffic,
                      size_t count);

#endif
