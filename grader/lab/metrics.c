#include "grader/lab/metrics.h"

#include "grader/lab/formula.h"
#include "tracer/base/numbers.h"

#include <string.h>

#define OFFSET(member) offsetof(CaseMetrics, member)
#define COUNTER(member) OFFSET(counters.member)

// A metric is one member of CaseMetrics, or the sum of two. `second` is 0 if there is only one.
typedef struct {
    const char *name;
    MetricTopic topic;
    size_t first, second;
} MetricColumn;

static const MetricColumn METRICS[] = {
    {"work", TOPIC_DATAFLOW, COUNTER(work), 0},
    {"span", TOPIC_DATAFLOW, OFFSET(span), 0},
    {"combines", TOPIC_DATAFLOW, COUNTER(combines), 0},
    {"launches", TOPIC_TIMELINE, OFFSET(launches), 0},
    {"requests", TOPIC_MEMORY, COUNTER(global_load.requests), COUNTER(global_store.requests)},
    {"sectors", TOPIC_MEMORY, COUNTER(global_load.sectors), COUNTER(global_store.sectors)},
    {"ideal_sectors", TOPIC_MEMORY, COUNTER(global_load.ideal_sectors),
     COUNTER(global_store.ideal_sectors)},
    {"bytes", TOPIC_MEMORY, COUNTER(global_load.bytes), COUNTER(global_store.bytes)},
    {"load_requests", TOPIC_MEMORY, COUNTER(global_load.requests), 0},
    {"load_sectors", TOPIC_MEMORY, COUNTER(global_load.sectors), 0},
    {"load_ideal_sectors", TOPIC_MEMORY, COUNTER(global_load.ideal_sectors), 0},
    {"load_bytes", TOPIC_MEMORY, COUNTER(global_load.bytes), 0},
    {"store_requests", TOPIC_MEMORY, COUNTER(global_store.requests), 0},
    {"store_sectors", TOPIC_MEMORY, COUNTER(global_store.sectors), 0},
    {"store_ideal_sectors", TOPIC_MEMORY, COUNTER(global_store.ideal_sectors), 0},
    {"store_bytes", TOPIC_MEMORY, COUNTER(global_store.bytes), 0},
    {"shared_requests", TOPIC_MEMORY, COUNTER(shared_load.requests),
     COUNTER(shared_store.requests)},
    {"wavefronts", TOPIC_MEMORY, COUNTER(shared_load.wavefronts), COUNTER(shared_store.wavefronts)},
    {"bank_conflicts", TOPIC_MEMORY, COUNTER(shared_load.bank_conflicts),
     COUNTER(shared_store.bank_conflicts)},
    {"constant_requests", TOPIC_MEMORY, COUNTER(constant_requests), 0},
    {"local_requests", TOPIC_MEMORY, COUNTER(local_requests), 0},
    {"texture_requests", TOPIC_MEMORY, COUNTER(texture_requests), 0},
    {"global_atomics", TOPIC_MEMORY, COUNTER(global_atomic.operations), 0},
    {"shared_atomics", TOPIC_MEMORY, COUNTER(shared_atomic.operations), 0},
    {"global_collisions", TOPIC_MEMORY, COUNTER(global_atomic.collisions), 0},
    {"shared_collisions", TOPIC_MEMORY, COUNTER(shared_atomic.collisions), 0},
    {"warp_instructions", TOPIC_LANES, COUNTER(warp_instructions), 0},
    {"lane_instructions", TOPIC_LANES, COUNTER(lane_instructions), 0},
    {"branches", TOPIC_LANES, COUNTER(branches), 0},
    {"divergent_branches", TOPIC_LANES, COUNTER(divergent_branches), 0},
    {"shuffles", TOPIC_DATAFLOW, COUNTER(shuffles), 0},
    {"barriers", TOPIC_DATAFLOW, COUNTER(barriers), 0},
    {"elapsed_time", TOPIC_TIMELINE, OFFSET(elapsed_time), 0},
    {"busy_time", TOPIC_TIMELINE, OFFSET(busy_time), 0},
    {"copied_bytes", TOPIC_TIMELINE, OFFSET(copied_bytes), 0},
};

typedef struct {
    const CaseMetrics *metrics;
    const NamedNumbers *numbers;
} FormulaScope;

void metrics_add_operation(CaseMetrics *metrics, const ReelOperation *operation) {
    metrics->busy_time += operation->end_ns - operation->start_ns;
    metrics->copied_bytes += operation->kind == OPERATION_MEMSET ? 0 : operation->bytes;
}

CaseMetrics metrics_from_reel(const Reel *reel) {
    CaseMetrics metrics = {.launches = reel->launches.count};
    for (size_t i = 0; i < reel->launches.count; i++) {
        const ReelProfile *profile = &reel->profiles.items[reel->launches.items[i].profile];
        counters_add(&metrics.counters, &profile->counters);
        metrics.span += profile->span;
    }
    uint64_t first_ns = UINT64_MAX, last_ns = 0;
    for (size_t i = 0; i < reel->operations.count; i++) {
        const ReelOperation *operation = &reel->operations.items[i];
        first_ns = smaller(first_ns, operation->start_ns);
        last_ns = larger(last_ns, operation->end_ns);
        metrics_add_operation(&metrics, operation);
    }
    metrics.elapsed_time = last_ns - smaller(first_ns, last_ns);
    return metrics;
}

static const MetricColumn *find_metric(const char *name) {
    for (size_t i = 0; i < COUNT_OF(METRICS); i++)
        if (strcmp(METRICS[i].name, name) == 0)
            return &METRICS[i];
    return NULL;
}

bool metrics_has_name(const char *name) {
    return find_metric(name) != NULL;
}

static double member(const CaseMetrics *metrics, size_t offset) {
    uint64_t value = 0;
    memcpy(&value, (const char *)metrics + offset, sizeof value);
    return (double)value;
}

static bool find_value(void *context, const char *name, double *value) {
    const FormulaScope *scope = context;
    const MetricColumn *count = find_metric(name);
    const NamedNumber *number = numbers_find(scope->numbers, name);
    if (count)
        *value = member(scope->metrics, count->first) +
                 (count->second ? member(scope->metrics, count->second) : 0);
    else if (number)
        *value = (double)number->value;
    return count || number;
}

bool metrics_evaluate(const CaseMetrics *metrics, const NamedNumbers *numbers, const char *formula,
                      double *value, Error *error) {
    return formula_value(formula, (FormulaNames){find_value, &(FormulaScope){metrics, numbers}},
                         value, error);
}

static bool note_topic(void *context, const char *name, double *value) {
    MetricTopic *topic = context;
    const MetricColumn *count = find_metric(name);
    *topic = *topic == TOPIC_NONE && count ? count->topic : *topic;
    *value = 1;
    return true;
}

MetricTopic metrics_topic(const char *formula) {
    MetricTopic topic = TOPIC_NONE;
    double value = 0;
    Error ignored;
    formula_value(formula, (FormulaNames){note_topic, &topic}, &value, &ignored);
    return topic;
}
