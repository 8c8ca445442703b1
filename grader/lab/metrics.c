#include "grader/lab/metrics.h"

#include "grader/lab/formula.h"
#include "tracer/base/bounds.h"
#include "tracer/base/lanes.h"
#include "tracer/base/numbers.h"
#include "tracer/model/memory_cost.h"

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

// A lab of format 1 may have a number with one of these names, which then comes first.
static const MetricColumn METRICS_OF_FORMAT_2[] = {
    {"time", TOPIC_TIME, OFFSET(time), 0},
    {"kernel_time", TOPIC_KERNEL_TIME, OFFSET(kernel_time), 0},
    {"atomic_time", TOPIC_BOUND, OFFSET(atomic_time), 0},
    {"moved_bytes", TOPIC_MEMORY, OFFSET(read_bytes), OFFSET(written_bytes)},
    {"read_bytes", TOPIC_MEMORY, OFFSET(read_bytes), 0},
    {"written_bytes", TOPIC_MEMORY, OFFSET(written_bytes), 0},
    {"loaded_bytes", TOPIC_MEMORY, OFFSET(loaded_bytes), 0},
    {"mapped_bytes", TOPIC_MEMORY, OFFSET(mapped_bytes), 0},
    {"staged_bytes", TOPIC_TIMELINE, OFFSET(staged_bytes), 0},
    {"block_bytes", TOPIC_BOUND, OFFSET(block_bytes), 0},
    {"handovers", TOPIC_DATAFLOW, OFFSET(handovers), 0},
    {"block_shared_bytes", TOPIC_BOUND, OFFSET(block_shared_bytes), 0},
    {"lost_occupancy", TOPIC_BOUND, OFFSET(lost_occupancy), 0},
};

typedef struct {
    const CaseMetrics *metrics;
    const NamedNumbers *numbers;
} FormulaScope;

void metrics_add_operation(CaseMetrics *metrics, const ReelOperation *operation) {
    metrics->busy_time += operation->end_ns - operation->start_ns;
    metrics->copied_bytes += operation->kind == OPERATION_MEMSET ? 0 : operation->bytes;
    OperationKind kind = operation->kind;
    uint64_t moved = operation->bytes + operation->padding_bytes;
    metrics->read_bytes +=
        kind == OPERATION_COPY_ON_DEVICE || kind == OPERATION_COPY_TO_HOST ? moved : 0;
    metrics->written_bytes +=
        kind == OPERATION_COPY_TO_HOST || kind == OPERATION_COPY_ON_HOST ? 0 : moved;
}

// An atomic both reads and writes. Returns the time that the launch needs of what all SMs share.
static uint64_t add_estimate(CaseMetrics *metrics, const ReelEstimate *estimate) {
    metrics->kernel_time += estimate->ns;
    metrics->atomic_time += estimate->bound_ns[BOUND_ATOMICS];
    metrics->read_bytes += SECTOR_BYTES * (estimate->l1_read_sectors + estimate->atomic_sectors);
    metrics->written_bytes +=
        SECTOR_BYTES * (estimate->l2_write_sectors + estimate->atomic_sectors);
    metrics->mapped_bytes += estimate->link_bytes + estimate->managed_bytes;
    metrics->block_bytes += estimate->block_bytes;
    metrics->loaded_bytes += estimate->loaded_bytes;
    metrics->handovers += estimate->handovers;
    return larger(larger(estimate->bound_ns[BOUND_DRAM], estimate->bound_ns[BOUND_ATOMICS]),
                  estimate->bound_ns[BOUND_LINK]);
}

// Roughly, since a line's counters do not have the sectors of every kind of access.
static uint64_t sectors_of(const Counters *counters, bool is_read) {
    uint64_t atomics = counters->global_atomic.operations - counters->global_atomic.collisions;
    uint64_t lines = counters->local_requests + (is_read ? counters->texture_requests : 0);
    return (is_read ? counters->global_load : counters->global_store).sectors + atomics +
           lines * CACHE_LINE_BYTES / SECTOR_BYTES;
}

static uint64_t load_requests_of(const Counters *counters) {
    return counters->global_load.requests + counters->shared_load.requests +
           counters->local_requests + counters->constant_requests + counters->texture_requests;
}

static uint64_t share_of(uint64_t amount, uint64_t part, uint64_t whole) {
    return whole ? (uint64_t)((double)amount * (double)smaller(part, whole) / (double)whole) : 0;
}

// The lines have the span of block 0. The rest is from waits between blocks, or from a longer
// block.
static uint64_t span_beyond_lines(const ReelProfile *profile) {
    uint64_t span = profile->span;
    for (size_t i = 0; i < profile->lines.count; i++)
        span -= smaller(span, profile->lines.items[i].span);
    return span;
}

void metrics_add_line(CaseMetrics *metrics, const ReelProfile *profile, const ReelLine *line) {
    const ReelEstimate *estimate = &profile->estimate;
    const uint64_t *part = line->bound_ns, *whole = estimate->bound_ns;
    CaseMetrics launch = {0};
    add_estimate(&launch, estimate);
    uint64_t other_span = span_beyond_lines(profile);
    counters_add(&metrics->counters, &line->counters);
    metrics->span += line->span + share_of(other_span, part[BOUND_WAITS], whole[BOUND_WAITS]);
    metrics->handovers += share_of(launch.handovers, part[BOUND_WAITS], whole[BOUND_WAITS]);
    metrics->time += part[estimate->limited_by];
    metrics->kernel_time += part[estimate->limited_by];
    metrics->atomic_time += part[BOUND_ATOMICS];
    metrics->read_bytes += share_of(launch.read_bytes, sectors_of(&line->counters, true),
                                    sectors_of(&profile->counters, true));
    metrics->written_bytes += share_of(launch.written_bytes, sectors_of(&line->counters, false),
                                       sectors_of(&profile->counters, false));
    metrics->loaded_bytes += share_of(launch.loaded_bytes, load_requests_of(&line->counters),
                                      load_requests_of(&profile->counters));
    metrics->mapped_bytes += share_of(estimate->link_bytes, part[BOUND_LINK], whole[BOUND_LINK]);
}

void metrics_add_launch_line(CaseMetrics *metrics, const ReelProfile *profile) {
    metrics->block_bytes += profile->estimate.block_bytes;
    metrics->mapped_bytes += profile->estimate.managed_bytes;
    if (profile->estimate.bound_ns[BOUND_WAITS] == 0)
        metrics->span += span_beyond_lines(profile);
}

void metrics_add_resources(CaseMetrics *metrics, const Reel *reel, const ReelLaunch *launch) {
    const uint64_t percent = 100, slots = reel->gpu.sm_warps;
    const ReelEstimate *estimate = &reel->profiles.items[launch->profile].estimate;
    uint64_t warps =
        estimate->blocks_per_sm * ((dim3_volume(launch->block) + WARP_SIZE - 1) / WARP_SIZE);
    metrics->block_shared_bytes = larger(metrics->block_shared_bytes, launch->shared_bytes);
    if (estimate->ns > 0)
        metrics->lost_occupancy =
            larger(metrics->lost_occupancy, percent - share_of(percent, warps, slots));
}

CaseMetrics metrics_from_reel(const Reel *reel) {
    CaseMetrics metrics = {.launches = reel->launches.count};
    uint64_t shared_ns = 0;
    for (size_t i = 0; i < reel->launches.count; i++) {
        const ReelProfile *profile = &reel->profiles.items[reel->launches.items[i].profile];
        counters_add(&metrics.counters, &profile->counters);
        metrics.span += profile->span;
        metrics_add_resources(&metrics, reel, &reel->launches.items[i]);
        shared_ns += add_estimate(&metrics, &profile->estimate);
    }
    uint64_t first_ns = UINT64_MAX, last_ns = 0;
    for (size_t i = 0; i < reel->operations.count; i++) {
        const ReelOperation *operation = &reel->operations.items[i];
        first_ns = smaller(first_ns, operation->start_ns);
        last_ns = larger(last_ns, operation->end_ns);
        metrics_add_operation(&metrics, operation);
    }
    metrics.elapsed_time = last_ns - smaller(first_ns, last_ns);
    // On the timeline, kernels that run at once each have the whole of DRAM and of the link.
    metrics.time = larger(metrics.elapsed_time, shared_ns);
    return metrics;
}

static const MetricColumn *find_metric(const char *name) {
    for (size_t i = 0; i < COUNT_OF(METRICS); i++)
        if (strcmp(METRICS[i].name, name) == 0)
            return &METRICS[i];
    for (size_t i = 0; i < COUNT_OF(METRICS_OF_FORMAT_2); i++)
        if (strcmp(METRICS_OF_FORMAT_2[i].name, name) == 0)
            return &METRICS_OF_FORMAT_2[i];
    return NULL;
}

bool metrics_has_name(const char *name, int format) {
    for (size_t i = 0; format == 1 && i < COUNT_OF(METRICS_OF_FORMAT_2); i++)
        if (strcmp(METRICS_OF_FORMAT_2[i].name, name) == 0)
            return false;
    return find_metric(name) != NULL;
}

bool metrics_is_duration(const char *formula) {
    return find_metric(formula) && strstr(formula, "time");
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
    if (number && !metrics_has_name(name, 1))
        *value = number_value(number);
    else if (count)
        *value = member(scope->metrics, count->first) +
                 (count->second ? member(scope->metrics, count->second) : 0);
    return count || number;
}

bool metrics_evaluate(const CaseMetrics *metrics, const NamedNumbers *numbers, const char *formula,
                      double *value, Error *error) {
    return formula_value(formula, (FormulaNames){find_value, &(FormulaScope){metrics, numbers}},
                         value, error);
}

// Gives every name one value, except for the metric that is named so many names into the formula.
typedef struct {
    size_t position, raised;
    const MetricColumn *metric;
} Probe;

static bool probe_name(void *context, const char *name, double *value) {
    Probe *probe = context;
    const MetricColumn *metric = find_metric(name);
    if (probe->position++ == probe->raised)
        probe->metric = metric;
    *value = metric && metric == probe->metric ? 4096 : 1024;
    return true;
}

static bool branch_only_rises(const char *formula, unsigned branches) {
    Probe names = {.raised = SIZE_MAX};
    double before = formula_branch_value(formula, (FormulaNames){probe_name, &names}, branches);
    for (size_t i = 0; i < names.position; i++) {
        // The first pass finds the metric, so that the second raises it wherever it is named.
        Probe probe = {.raised = i};
        formula_branch_value(formula, (FormulaNames){probe_name, &probe}, branches);
        if (formula_branch_value(formula, (FormulaNames){probe_name, &probe}, branches) < before)
            return false;
    }
    return true;
}

// Either argument of a min or a max may be the one that counts, so each must only rise.
bool metrics_only_rises(const char *formula) {
    for (unsigned branches = 0; branches < 1U << LIMIT_FORMULA_CHOICES; branches++)
        if (!branch_only_rises(formula, branches))
            return false;
    return true;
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
