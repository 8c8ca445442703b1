// Holds what some blocks add to the estimate, until the blocks before them have ended. The result
// is the same to the last bit as if they had run then.
#include "tracer/estimate/state.h"

#include <stdlib.h>
#include <string.h>

static size_t site_count(const Estimator *estimator) {
    return estimator->code->program->instructions.count;
}

EstimateBatch *estimate_batch_new(const Estimator *estimator) {
    EstimateBatch *batch = alloc_zeroed(1, sizeof *batch);
    batch->sites = alloc_zeroed(site_count(estimator), sizeof *batch->sites);
    return batch;
}

size_t estimate_batch_bytes(const EstimateBatch *batch) {
    return batch->l2.events.count * sizeof(L2Event);
}

static void move_site(SiteTotals *to, SiteTotals *from) {
    to->kind = from->kind == REQUEST_ON_CHIP ? to->kind : from->kind;
    to->lines += from->lines;
    to->sectors += from->sectors;
    to->bytes += from->bytes;
    for (MemoryHome home = 0; home < HOME_COUNT; home++)
        to->home_sectors[home] += from->home_sectors[home];
    to->l1_cycles += from->l1_cycles;
    to->constant_cycles += from->constant_cycles;
    to->atomic_turns += from->atomic_turns;
    *from = (SiteTotals){0};
}

void estimate_batch_commit(EstimateBatch *batch, Estimator *estimator, BlockClock *running) {
    L2Sample *l2 = &estimator->l2_sample;
    size_t first = 0;
    for (size_t i = 0; i < batch->blocks.count; i++) {
        const BatchedBlock *block = &batch->blocks.items[i];
        BlockPlace place = estimator_admit(estimator, &block->totals);
        l2_sample_add_batched(l2, &batch->l2, first, block->l2_events, place.start.now);
        estimator_retire(estimator, place, &block->totals);
        first = block->l2_events;
    }
    if (running) {
        running->place = estimator_admit(estimator, &running->totals);
        running->batch = NULL;
        running->sites = estimator->sites;
        l2_sample_add_batched(l2, &batch->l2, first, batch->l2.events.count,
                              running->place.start.now);
    }
    l2_sample_end_batch(l2, &batch->l2);
    for (size_t pc = 0; pc < site_count(estimator); pc++)
        if (batch->sites[pc].bytes)
            move_site(&estimator->sites[pc], &batch->sites[pc]);
    atomics_merge(&estimator->atomics, batch->atomics);
    batch->atomics = NULL;
    batch->blocks.count = 0;
}

void estimate_batch_discard(EstimateBatch *batch, const Estimator *estimator, BlockClock *running) {
    for (size_t i = 0; i < batch->blocks.count; i++)
        sm_sample_drop(&estimator->sm_sample, batch->blocks.items[i].totals.sample);
    if (running)
        sm_sample_drop(&estimator->sm_sample, running->totals.sample);
    memset(batch->sites, 0, site_count(estimator) * sizeof *batch->sites);
    free(batch->atomics);
    batch->atomics = NULL;
    batch->blocks.count = batch->l2.events.count = batch->l2.touches = 0;
}

void estimate_batch_free(EstimateBatch *batch) {
    if (!batch)
        return;
    free(batch->sites);
    free(batch->l2.events.items);
    free(batch->blocks.items);
    free(batch);
}
