// Totals are sums, and grow with the blocks. The critical path grows with the waves. What does
// neither is the traffic of DRAM: see reuse.c.
#include "tracer/estimate/scaling.h"

#include "tracer/base/numbers.h"
#include "tracer/estimate/state.h"

#include <stdlib.h>

struct EstimatorMark {
    SiteTotals *sites;
    PathTime sum;
    Spread issue_cycles, l1_cycles;
};

void estimator_follow_sample(Estimator *estimator, const BlockSample *sample) {
    estimator->sm_sample.launch = sample;
}

EstimatorMark *estimator_mark(const Estimator *estimator) {
    size_t count = estimator->code->program->instructions.count;
    EstimatorMark mark = {alloc_copy(estimator->sites, count * sizeof(SiteTotals)), estimator->sum,
                          estimator->issue_cycles, estimator->l1_cycles};
    return alloc_copy(&mark, sizeof mark);
}

void estimator_mark_free(EstimatorMark *mark) {
    free(mark->sites);
    free(mark);
}

static void scale_site(SiteTotals *site, const SiteTotals *marked, double weight) {
    scale_count(&site->lines, marked->lines, weight);
    scale_count(&site->sectors, marked->sectors, weight);
    scale_count(&site->bytes, marked->bytes, weight);
    for (MemoryHome home = 0; home < HOME_COUNT; home++)
        scale_count(&site->home_sectors[home], marked->home_sectors[home], weight);
    site->l1_cycles = scaled_sum(site->l1_cycles, marked->l1_cycles, weight);
    site->constant_cycles = scaled_sum(site->constant_cycles, marked->constant_cycles, weight);
    site->atomic_turns = scaled_sum(site->atomic_turns, marked->atomic_turns, weight);
    site->wait_cycles = scaled_sum(site->wait_cycles, marked->wait_cycles, weight);
}

static Spread scaled_spread(Spread spread, Spread marked, double weight) {
    return (Spread){scaled_sum(spread.sum, marked.sum, weight),
                    scaled_sum(spread.sum_of_squares, marked.sum_of_squares, weight), spread.most};
}

static PathTime scaled_path(PathTime path, PathTime marked, double weight) {
    return (PathTime){
        scaled_sum(path.now, marked.now, weight), scaled_sum(path.memory, marked.memory, weight),
        scaled_sum(path.conflicts, marked.conflicts, weight),
        scaled_sum(path.waits, marked.waits, weight), scaled_sum(path.idle, marked.idle, weight)};
}

// A chain through most of the sample goes on through the grid.
static bool is_chained(const Estimator *estimator) {
    return estimator->handovers > 1 &&
           2 * estimator->handovers >= estimator->sm_sample.launch->blocks.count;
}

// Returns as estimator_scale does.
static double scale_critical_path(Estimator *estimator, double growth) {
    if (is_chained(estimator)) {
        estimator->end = scaled_path(estimator->end, (PathTime){0}, growth);
        scale_count(&estimator->handovers, 0, growth);
        return growth;
    }
    double blocks = (double)estimator->shape.blocks;
    double waves = ceil(blocks / (double)estimator->slot_count);
    PathTime end = scaled_path(estimator->sum, (PathTime){0}, waves / blocks);
    end.now -= estimator->model->timing.block_latency;
    if (end.now > estimator->end.now)
        estimator->end = end;
    return 1;
}

double estimator_scale(Estimator *estimator, const EstimatorMark *mark, double weight,
                       ArrayFinder arrays) {
    for (size_t pc = 0; pc < estimator->code->program->instructions.count; pc++)
        scale_site(&estimator->sites[pc], &mark->sites[pc], weight);
    estimator->sum = scaled_path(estimator->sum, mark->sum, weight);
    estimator->issue_cycles = scaled_spread(estimator->issue_cycles, mark->issue_cycles, weight);
    estimator->l1_cycles = scaled_spread(estimator->l1_cycles, mark->l1_cycles, weight);
    estimator->scaled = reuse_extrapolate(estimator, arrays);
    return scale_critical_path(estimator, (double)estimator->shape.blocks /
                                              (double)estimator->sm_sample.launch->blocks.count);
}
