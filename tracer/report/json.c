// The JSON report. It is streamed, since a tree of 200,000 launches would take gigabytes.
// The keys of counters are their names in the reel's schema.
#include "tracer/base/utf8.h"
#include "tracer/reel/schema.h"
#include "tracer/report/advice.h"
#include "tracer/report/report.h"
#include "tracer/report/sections.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { JSON_FORMAT = 1 };

typedef struct {
    FILE *out;
    const Reel *reel;
    bool empty;               // the innermost open object or array has no item yet
    uint32_t *first_launches; // for each profile, the first launch with it, plus 1
    uint64_t repeated_lines;
} JsonWriter;

static void put(const JsonWriter *json, const char *text) {
    fputs(text, json->out);
}

// The key is NULL inside an array.
static void put_key(JsonWriter *json, const char *key) {
    if (!json->empty)
        put(json, ", ");
    json->empty = false;
    if (key) {
        put(json, "\"");
        put(json, key);
        put(json, "\": ");
    }
}

static void begin(JsonWriter *json, const char *key, const char *bracket) {
    put_key(json, key);
    put(json, bracket);
    json->empty = true;
}

// An object of an array, on a line of its own.
static void begin_row(JsonWriter *json) {
    put(json, json->empty ? "\n  {" : ",\n  {");
    json->empty = true;
}

static void end(JsonWriter *json, const char *bracket) {
    put(json, bracket);
    json->empty = false;
}

static void put_number(JsonWriter *json, const char *key, uint64_t number) {
    put_key(json, key);
    fprintf(json->out, "%" PRIu64, number);
}

static void put_index(JsonWriter *json, const char *key, uint32_t index) {
    put_key(json, key);
    fprintf(json->out, index == REEL_NONE ? "null" : "%" PRIu32, index);
}

static void put_flag(JsonWriter *json, const char *key, bool flag) {
    put_key(json, key);
    put(json, flag ? "true" : "false");
}

static void put_null(JsonWriter *json, const char *key) {
    put_key(json, key);
    put(json, "null");
}

static void put_real(JsonWriter *json, const char *key, double number) {
    put_key(json, key);
    fprintf(json->out, "%.6f", number);
}

// Repairs the string as reel_write does, so that a reel gives the same JSON before and after.
static void put_string(JsonWriter *json, const char *key, const char *string) {
    put_key(json, key);
    char *repaired = utf8_repair(string, strlen(string));
    json_t *value = json_string(repaired);
    json_dumpf(value, json->out, JSON_ENCODE_ANY);
    json_decref(value);
    free(repaired);
}

static void put_size(JsonWriter *json, const char *key, Dim3 size) {
    put_key(json, key);
    fprintf(json->out, "[%" PRIu32 ", %" PRIu32 ", %" PRIu32 "]", size.x, size.y, size.z);
}

static void put_location(JsonWriter *json, ReelLocation location) {
    bool known = location.source != REEL_NONE;
    put_string(json, "file", known ? json->reel->sources.items[location.source].path : "");
    put_number(json, "line", known ? location.line : 0);
}

static void put_counter_fields(JsonWriter *json, const Schema *schema, const char *record) {
    for (size_t i = 0; i < schema->field_count; i++) {
        const SchemaField *field = &schema->fields[i];
        if (field->kind == FIELD_RECORD) {
            begin(json, field->name, "{");
            put_counter_fields(json, field->schema, record + field->offset);
            end(json, "}");
        } else {
            put_number(json, field->name, *(const uint64_t *)(record + field->offset));
        }
    }
}

static void put_span_and_utilization(JsonWriter *json, const Counters *counters, uint64_t span) {
    put_number(json, "span", span);
    put_real(json, "lane_utilization", counters_lane_utilization(counters));
}

static void put_counters(JsonWriter *json, const Counters *counters, uint64_t span) {
    put_counter_fields(json, &COUNTERS_SCHEMA, (const char *)counters);
    put_span_and_utilization(json, counters, span);
}

static void put_steps(JsonWriter *json, const ReelProfile *profile) {
    begin(json, "steps", "[");
    for (size_t i = 0; i < profile->steps.count; i++) {
        const ReelStep *step = &profile->steps.items[i];
        begin(json, NULL, "{");
        put_string(json, "phase",
                   step->phase == REEL_NONE ? "" : json->reel->phases.items[step->phase]);
        put_number(json, "busy", step->busy);
        put_number(json, "rounds", step->rounds);
        put_number(json, "combines", step->counters.combines);
        put_number(json, "work", step->counters.work);
        put_span_and_utilization(json, &step->counters, step->span);
        end(json, "}");
    }
    end(json, "]");
    put_number(json, "steps_omitted", profile->steps_omitted);
}

// A line has a share of few bounds, so its zeros are left out.
static void put_bounds(JsonWriter *json, const uint64_t bound_ns[BOUND_COUNT], bool with_zeros) {
    begin(json, "bound_ns", "{");
    for (size_t bound = 0; bound < BOUND_COUNT; bound++)
        if (with_zeros || bound_ns[bound] > 0)
            put_number(json, BOUNDS[bound].name, bound_ns[bound]);
    end(json, "}");
}

static void put_traffic(JsonWriter *json, const ReelEstimate *estimate) {
    put_number(json, "l1_read_sectors", estimate->l1_read_sectors);
    put_number(json, "l1_read_hits", estimate->l1_read_sectors - estimate->l2_read_sectors);
    put_number(json, "l2_read_sectors", estimate->l2_read_sectors);
    put_number(json, "l2_read_hits", estimate->l2_read_hits);
    put_number(json, "l2_write_sectors", estimate->l2_write_sectors);
    put_number(json, "atomic_sectors", estimate->atomic_sectors);
    put_number(json, "link_bytes", estimate->link_bytes);
    put_number(json, "handovers", estimate->handovers);
    put_number(json, "dram_read_bytes", estimate->dram_read_bytes);
    put_number(json, "dram_write_bytes", estimate->dram_write_bytes);
    put_number(json, "loaded_bytes", estimate->loaded_bytes);
    put_number(json, "footprint_bytes", estimate->footprint_bytes);
    put_real(json, "reuse", estimate_reuse(estimate));
}

static void put_advice(JsonWriter *json, const Advice *advice) {
    if (!*advice->change) {
        put_null(json, "advice");
        return;
    }
    begin(json, "advice", "{");
    put_string(json, "kind", advice->name);
    put_location(json, advice->location);
    put_string(json, "problem", advice->problem.text);
    put_string(json, "change", advice->change);
    put_real(json, "speedup", advice->speedup);
    end(json, "}");
}

static void put_estimate(JsonWriter *json, uint32_t launch) {
    const ReelEstimate *estimate = launch_estimate(json->reel, launch);
    if (!estimate) {
        put_null(json, "estimate");
        return;
    }
    begin(json, "estimate", "{");
    put_number(json, "ns", estimate->ns);
    put_string(json, "limited_by", BOUNDS[estimate->limited_by].name);
    put_bounds(json, estimate->bound_ns, true);
    put_traffic(json, estimate);
    put_number(json, "flops", estimate->flops);
    put_number(json, "double_flops", estimate->double_flops);
    put_number(json, "tensor_flops", estimate->tensor_flops);
    put_real(json, "arithmetic_intensity", estimate_intensity(estimate));
    put_real(json, "occupancy", estimate_occupancy(estimate, &json->reel->gpu));
    put_string(json, "occupancy_limited_by", OCCUPANCY_LIMITS[estimate->occupancy_limit].name);
    put_number(json, "registers", estimate->registers);
    put_number(json, "blocks_per_sm", estimate->blocks_per_sm);
    put_number(json, "resident_warps", estimate->resident_warps);
    put_number(json, "sms_used", estimate->sms_used);
    Advice advice = advice_for_launch(json->reel, launch);
    put_advice(json, &advice);
    end(json, "}");
}

static void put_lines(JsonWriter *json, const ReelProfile *profile, bool is_repeat) {
    json->repeated_lines += is_repeat ? profile->lines.count : 0;
    bool left_out = is_repeat && json->repeated_lines > LIMIT_JSON_REPEATED_LINES;
    begin(json, "lines", "[");
    for (size_t i = 0; i < profile->lines.count && !left_out; i++) {
        const ReelLine *line = &profile->lines.items[i];
        begin(json, NULL, "{");
        put_location(json, line->location);
        put_string(json, "array", line->array);
        put_counters(json, &line->counters, line->span);
        put_bounds(json, line->bound_ns, false);
        end(json, "}");
    }
    end(json, "]");
    put_flag(json, "lines_omitted", left_out || profile->lines_omitted);
}

static void put_launch(JsonWriter *json, uint32_t index) {
    const ReelLaunch *launch = &json->reel->launches.items[index];
    const ReelKernel *kernel = &json->reel->kernels.items[launch->kernel];
    const ReelProfile *profile = &json->reel->profiles.items[launch->profile];
    uint32_t *first = &json->first_launches[launch->profile];
    put_string(json, "kernel", kernel->name);
    put_size(json, "grid", launch->grid);
    put_size(json, "block", launch->block);
    put_number(json, "shared_bytes", launch->shared_bytes);
    put_flag(json, "library", kernel->is_library);
    put_number(json, "device", launch->device);
    put_number(json, "stream", launch->stream);
    put_string(json, "range", launch->range);
    put_string(json, "outcome", LAUNCH_OUTCOMES[launch->outcome].name);
    if (launch->sampled_blocks > 0)
        put_number(json, "sampled_blocks", launch->sampled_blocks);
    else
        put_null(json, "sampled_blocks");
    put_flag(json, "follows_incomplete_data", launch->follows_incomplete);
    put_number(json, "measured_ns", launch->measured_ns);
    put_number(json, "recording_ns", launch->recording_ns);
    put_estimate(json, index);
    put_counters(json, &profile->counters, profile->span);
    begin(json, "recorded_blocks", "[");
    for (size_t i = 0; i < launch->blocks.count; i++)
        put_number(json, NULL, launch->blocks.items[i].index);
    end(json, "]");
    put_index(json, "same_counts_as", *first > 0 ? *first - 1 : REEL_NONE);
    put_steps(json, profile);
    put_lines(json, profile, *first > 0);
    if (*first == 0)
        *first = index + 1;
}

static void put_finding(JsonWriter *json, uint32_t index) {
    const ReelFinding *finding = &json->reel->findings.items[index];
    put_string(json, "kind", finding_kind_name(finding->kind));
    put_string(json, "severity", SEVERITY_NAMES[finding->severity]);
    put_string(json, "message", finding->message);
    put_string(json, "advice", finding->advice);
    put_index(json, "launch", finding->launch);
    put_number(json, "count", finding->count);
    begin(json, "locations", "[");
    for (size_t i = 0; i < finding->places.count; i++) {
        begin(json, NULL, "{");
        put_location(json, finding->places.items[i].location);
        put_string(json, "label", finding->places.items[i].label);
        uint32_t number = finding->places.items[i].operation;
        put_index(json, "operation", number ? number - 1 : REEL_NONE);
        end(json, "}");
    }
    end(json, "]");
}

static void put_operation(JsonWriter *json, uint32_t index) {
    const ReelOperation *operation = &json->reel->operations.items[index];
    put_string(json, "kind", OPERATION_KINDS[operation->kind].name);
    put_number(json, "device", operation->device);
    put_number(json, "stream", operation->stream);
    put_number(json, "start_ns", operation->start_ns);
    put_number(json, "end_ns", operation->end_ns);
    put_number(json, "bytes", operation->bytes);
    put_index(json, "launch", operation->launch);
    if (operation->kind == OPERATION_LIBRARY)
        put_string(json, "function", json->reel->library_functions.items[operation->function]);
}

static void put_wait(JsonWriter *json, uint32_t index) {
    const ReelWait *wait = &json->reel->waits.items[index];
    put_number(json, "from", wait->from);
    put_index(json, "to", wait->to);
    put_location(json, wait->host);
}

static void put_rows(JsonWriter *json, const char *key, size_t count,
                     void (*put_row)(JsonWriter *, uint32_t)) {
    fprintf(json->out, ",\n \"%s\": [", key);
    json->empty = true;
    for (uint32_t i = 0; i < count; i++) {
        begin_row(json);
        put_row(json, i);
        end(json, "}");
    }
    end(json, "]");
}

static void put_gpu(JsonWriter *json, const ReelGpu *gpu) {
    if (!*gpu->name) {
        put_null(json, "gpu");
        return;
    }
    begin(json, "gpu", "{");
    put_string(json, "name", gpu->name);
    put_string(json, "label", gpu->label);
    put_flag(json, "calibrated", gpu->is_calibrated);
    put_number(json, "sm_count", gpu->sm_count);
    put_number(json, "sm_warps", gpu->sm_warps);
    put_number(json, "clock_mhz", gpu->clock_mhz);
    put_number(json, "float_mflops", gpu->float_mflops);
    put_number(json, "double_mflops", gpu->double_mflops);
    put_number(json, "tensor_mflops", gpu->tensor_mflops);
    put_number(json, "dram_mb_per_s", gpu->dram_mb_per_s);
    put_number(json, "l2_mb_per_s", gpu->l2_mb_per_s);
    end(json, "}");
}

static void put_run(JsonWriter *json) {
    const Reel *reel = json->reel;
    put_number(json, "format", JSON_FORMAT);
    put_string(json, "engine", reel->engine);
    put_string(json, "compiler", reel->compiler);
    put_string(json, "device_name", reel->device_name);
    put_gpu(json, &reel->gpu);
    put_flag(json, "checked", reel->checked);
    put_flag(json, "checks_cut_short", why_checks_were_cut_short(reel) != NULL);
    put_flag(json, "sampled", reel_is_sampled(reel));
    put_flag(json, "host_saw_incomplete_data", reel->host_saw_incomplete);
    put_string(json, "times", reel->measured_times ? "measured" : "model");
    begin(json, "ending", "{");
    put_string(json, "kind", ENDING_NAMES[reel->ending]);
    put_number(json, "status", (uint32_t)reel->status);
    put_string(json, "message", reel->ending_message);
    end(json, "}");
    begin(json, "notes", "[");
    for (size_t i = 0; i < reel->notes.count; i++)
        put_string(json, NULL, reel->notes.items[i]);
    end(json, "]");
    put_number(json, "operations_omitted", reel->operations_omitted);
    Advice advice = advice_for_program(reel);
    put_advice(json, &advice);
}

void report_json(FILE *out, const Reel *reel) {
    JsonWriter json = {.out = out, .reel = reel, .empty = true};
    json.first_launches = alloc_zeroed(reel->profiles.count, sizeof *json.first_launches);
    begin(&json, NULL, "{");
    put_run(&json);
    put_rows(&json, "launches", reel->launches.count, put_launch);
    put_rows(&json, "findings", reel->findings.count, put_finding);
    put_rows(&json, "operations", reel->operations.count, put_operation);
    put_rows(&json, "waits", reel->waits.count, put_wait);
    end(&json, "}\n");
    free(json.first_launches);
}
