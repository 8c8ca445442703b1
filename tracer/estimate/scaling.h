// Estimates a whole launch from the blocks that --sample lets run.
//
//     estimator_follow_sample(estimator, sample)
//     the blocks that stand only for themselves
//     mark = estimator_mark(estimator)
//     the blocks that stand for the rest
//     estimator_scale(estimator, mark, ...)    or estimator_mark_free, to leave it unscaled
//     estimator_finish(...)
#ifndef WARPREEL_ESTIMATE_SCALING_H
#define WARPREEL_ESTIMATE_SCALING_H

#include "tracer/estimate/estimate.h"
#include "tracer/model/block_sample.h"

#include <math.h>

typedef struct EstimatorMark EstimatorMark;

typedef struct {
    uint64_t start, size;
} ArrayExtent;

// Finds the allocation that holds an address. Its size is 0 if there is none.
typedef struct {
    ArrayExtent (*find)(const void *context, uint64_t address);
    const void *context;
} ArrayFinder;

// The sample must last until estimator_finish.
void estimator_follow_sample(Estimator *estimator, const BlockSample *sample);
EstimatorMark *estimator_mark(const Estimator *estimator);
void estimator_mark_free(EstimatorMark *mark);
// Counts each block since the mark `weight` times. Returns the factor by which the longest chain of
// waits grows.
double estimator_scale(Estimator *estimator, const EstimatorMark *mark, double weight,
                       ArrayFinder arrays);

// A sum that was `marked` at the mark, with what has come since counted `weight` times.
static inline double scaled_sum(double sum, double marked, double weight) {
    return marked + (sum - marked) * weight;
}

static inline void scale_count(uint64_t *count, uint64_t marked, double weight) {
    *count = marked + (uint64_t)round((double)(*count - marked) * weight);
}

#endif
