// Every stored field, once. A field's place in its list is its column in the file: add to the end,
// never reorder or remove, and add the field to docs/reel-format.md.
#include "tracer/reel/schema.h"

#include "tracer/reel/contents.h"

#define MEMBER(type, member)                                                                       \
    .name = #member, .offset = offsetof(type, member), .size = sizeof(((type *)0)->member)

static const SchemaField STRING_FIELDS[] = {{.name = "text", .kind = FIELD_STRING}};
static const Schema STRING_SCHEMA = {sizeof(char *), STRING_FIELDS, COUNT_OF(STRING_FIELDS)};

static const SchemaField DIM3_FIELDS[] = {
    {MEMBER(Dim3, x), .kind = FIELD_NUMBER},
    {MEMBER(Dim3, y), .kind = FIELD_NUMBER},
    {MEMBER(Dim3, z), .kind = FIELD_NUMBER},
};
static const Schema DIM3_SCHEMA = {sizeof(Dim3), DIM3_FIELDS, COUNT_OF(DIM3_FIELDS)};

static const SchemaField GLOBAL_FIELDS[] = {
    {MEMBER(GlobalCounters, requests), .kind = FIELD_NUMBER},
    {MEMBER(GlobalCounters, sectors), .kind = FIELD_NUMBER},
    {MEMBER(GlobalCounters, ideal_sectors), .kind = FIELD_NUMBER},
    {MEMBER(GlobalCounters, bytes), .kind = FIELD_NUMBER},
};
static const Schema GLOBAL_SCHEMA = {sizeof(GlobalCounters), GLOBAL_FIELDS,
                                     COUNT_OF(GLOBAL_FIELDS)};

static const SchemaField SHARED_FIELDS[] = {
    {MEMBER(SharedCounters, requests), .kind = FIELD_NUMBER},
    {MEMBER(SharedCounters, wavefronts), .kind = FIELD_NUMBER},
    {MEMBER(SharedCounters, bank_conflicts), .kind = FIELD_NUMBER},
};
static const Schema SHARED_SCHEMA = {sizeof(SharedCounters), SHARED_FIELDS,
                                     COUNT_OF(SHARED_FIELDS)};

static const SchemaField ATOMIC_FIELDS[] = {
    {MEMBER(AtomicCounters, requests), .kind = FIELD_NUMBER},
    {MEMBER(AtomicCounters, operations), .kind = FIELD_NUMBER},
    {MEMBER(AtomicCounters, collisions), .kind = FIELD_NUMBER},
};
static const Schema ATOMIC_SCHEMA = {sizeof(AtomicCounters), ATOMIC_FIELDS,
                                     COUNT_OF(ATOMIC_FIELDS)};

static const SchemaField COUNTERS_FIELDS[] = {
    {MEMBER(Counters, global_load), .kind = FIELD_RECORD, .schema = &GLOBAL_SCHEMA,
     .counts_accesses = true},
    {MEMBER(Counters, global_store), .kind = FIELD_RECORD, .schema = &GLOBAL_SCHEMA,
     .counts_accesses = true},
    {MEMBER(Counters, shared_load), .kind = FIELD_RECORD, .schema = &SHARED_SCHEMA,
     .counts_accesses = true},
    {MEMBER(Counters, shared_store), .kind = FIELD_RECORD, .schema = &SHARED_SCHEMA,
     .counts_accesses = true},
    {MEMBER(Counters, global_atomic), .kind = FIELD_RECORD, .schema = &ATOMIC_SCHEMA,
     .counts_accesses = true},
    {MEMBER(Counters, shared_atomic), .kind = FIELD_RECORD, .schema = &ATOMIC_SCHEMA,
     .counts_accesses = true},
    {MEMBER(Counters, local_requests), .kind = FIELD_NUMBER, .counts_accesses = true},
    {MEMBER(Counters, constant_requests), .kind = FIELD_NUMBER, .counts_accesses = true},
    {MEMBER(Counters, texture_requests), .kind = FIELD_NUMBER, .counts_accesses = true},
    {MEMBER(Counters, warp_instructions), .kind = FIELD_NUMBER},
    {MEMBER(Counters, lane_instructions), .kind = FIELD_NUMBER},
    {MEMBER(Counters, branches), .kind = FIELD_NUMBER},
    {MEMBER(Counters, divergent_branches), .kind = FIELD_NUMBER},
    {MEMBER(Counters, shuffles), .kind = FIELD_NUMBER},
    {MEMBER(Counters, barriers), .kind = FIELD_NUMBER},
    {MEMBER(Counters, combines), .kind = FIELD_NUMBER},
    {MEMBER(Counters, work), .kind = FIELD_NUMBER},
};
const Schema COUNTERS_SCHEMA = {sizeof(Counters), COUNTERS_FIELDS, COUNT_OF(COUNTERS_FIELDS)};

static const SchemaField STEP_FIELDS[] = {
    {MEMBER(ReelStep, phase), .kind = FIELD_OPTIONAL},
    {MEMBER(ReelStep, busy), .kind = FIELD_NUMBER},
    {MEMBER(ReelStep, rounds), .kind = FIELD_NUMBER},
    {MEMBER(ReelStep, span), .kind = FIELD_NUMBER},
    {MEMBER(ReelStep, counters), .kind = FIELD_RECORD, .schema = &COUNTERS_SCHEMA},
};
static const Schema STEP_SCHEMA = {sizeof(ReelStep), STEP_FIELDS, COUNT_OF(STEP_FIELDS)};

static const SchemaField EVENT_FIELDS[] = {
    {MEMBER(ReelEvent, kind), .kind = FIELD_NUMBER, .choices = EVENT_KIND_COUNT},
    {MEMBER(ReelEvent, space), .kind = FIELD_NUMBER, .choices = SPACE_COUNT},
    {MEMBER(ReelEvent, width), .kind = FIELD_NUMBER},
    {MEMBER(ReelEvent, value_size), .kind = FIELD_NUMBER},
    {MEMBER(ReelEvent, value_kind), .kind = FIELD_NUMBER, .choices = VALUE_KIND_COUNT},
    {MEMBER(ReelEvent, warp), .kind = FIELD_NUMBER},
    {MEMBER(ReelEvent, site), .kind = FIELD_NUMBER},
    {MEMBER(ReelEvent, step), .kind = FIELD_DELTA},
    {MEMBER(ReelEvent, round), .kind = FIELD_NUMBER},
    {MEMBER(ReelEvent, mask), .kind = FIELD_NUMBER},
    {MEMBER(ReelEvent, detail), .kind = FIELD_NUMBER},
    {MEMBER(ReelEvent, first_lane), .kind = FIELD_DELTA},
};
static const Schema EVENT_SCHEMA = {sizeof(ReelEvent), EVENT_FIELDS, COUNT_OF(EVENT_FIELDS)};

static const SchemaField LANE_FIELDS[] = {
    {MEMBER(ReelLane, address), .kind = FIELD_DELTA},
    {MEMBER(ReelLane, value[0]), .kind = FIELD_NUMBER},
    {MEMBER(ReelLane, value[1]), .kind = FIELD_NUMBER},
    {MEMBER(ReelLane, first_origin), .kind = FIELD_DELTA},
    {MEMBER(ReelLane, origin_count), .kind = FIELD_NUMBER},
    {MEMBER(ReelLane, more_origins), .kind = FIELD_NUMBER, .choices = 2},
    {MEMBER(ReelLane, undefined), .kind = FIELD_NUMBER, .choices = 2},
};
static const Schema LANE_SCHEMA = {sizeof(ReelLane), LANE_FIELDS, COUNT_OF(LANE_FIELDS)};

static const SchemaField ORIGIN_FIELDS[] = {
    {MEMBER(ReelOrigin, event), .kind = FIELD_DELTA},
    {MEMBER(ReelOrigin, role), .kind = FIELD_NUMBER, .choices = ORIGIN_ROLE_COUNT},
    {MEMBER(ReelOrigin, from_byte), .kind = FIELD_NUMBER},
    {MEMBER(ReelOrigin, to_byte), .kind = FIELD_NUMBER},
};
static const Schema ORIGIN_SCHEMA = {sizeof(ReelOrigin), ORIGIN_FIELDS, COUNT_OF(ORIGIN_FIELDS)};

static const SchemaField NODE_FIELDS[] = {
    {MEMBER(ReelNode, left), .kind = FIELD_NUMBER},
    {MEMBER(ReelNode, right), .kind = FIELD_NUMBER},
    {MEMBER(ReelNode, event), .kind = FIELD_DELTA},
    {MEMBER(ReelNode, from_byte), .kind = FIELD_NUMBER},
};
static const Schema NODE_SCHEMA = {sizeof(ReelNode), NODE_FIELDS, COUNT_OF(NODE_FIELDS)};

static const SchemaField USE_FIELDS[] = {
    {MEMBER(ReelUse, event), .kind = FIELD_DELTA},
    {MEMBER(ReelUse, mask), .kind = FIELD_NUMBER},
    {MEMBER(ReelUse, node), .kind = FIELD_DELTA},
    {MEMBER(ReelUse, role), .kind = FIELD_NUMBER, .choices = USE_ROLE_COUNT},
    {MEMBER(ReelUse, to_byte), .kind = FIELD_NUMBER},
};
static const Schema USE_SCHEMA = {sizeof(ReelUse), USE_FIELDS, COUNT_OF(USE_FIELDS)};

static const SchemaField BLOCK_FIELDS[] = {
    {MEMBER(ReelBlock, events), .kind = FIELD_LIST, .schema = &EVENT_SCHEMA},
    {MEMBER(ReelBlock, lanes), .kind = FIELD_LIST, .schema = &LANE_SCHEMA},
    {MEMBER(ReelBlock, origins), .kind = FIELD_LIST, .schema = &ORIGIN_SCHEMA},
    {MEMBER(ReelBlock, steps), .kind = FIELD_LIST, .schema = &STEP_SCHEMA},
    {MEMBER(ReelBlock, events_omitted), .kind = FIELD_NUMBER},
    {MEMBER(ReelBlock, nodes), .kind = FIELD_LIST, .schema = &NODE_SCHEMA},
    {MEMBER(ReelBlock, uses), .kind = FIELD_LIST, .schema = &USE_SCHEMA},
    {MEMBER(ReelBlock, events_explained), .kind = FIELD_NUMBER},
};
const Schema BLOCK_SCHEMA = {sizeof(ReelBlock), BLOCK_FIELDS, COUNT_OF(BLOCK_FIELDS)};

static const SchemaField SOURCE_FIELDS[] = {
    {MEMBER(ReelSource, path), .kind = FIELD_STRING},
    {MEMBER(ReelSource, text), .kind = FIELD_STRING},
};
static const Schema SOURCE_SCHEMA = {sizeof(ReelSource), SOURCE_FIELDS, COUNT_OF(SOURCE_FIELDS)};

static const SchemaField LOCATION_FIELDS[] = {
    {MEMBER(ReelLocation, source), .kind = FIELD_OPTIONAL},
    {MEMBER(ReelLocation, line), .kind = FIELD_NUMBER},
};
static const Schema LOCATION_SCHEMA = {sizeof(ReelLocation), LOCATION_FIELDS,
                                       COUNT_OF(LOCATION_FIELDS)};

static const SchemaField VARIABLE_FIELDS[] = {
    {MEMBER(ReelVariable, name), .kind = FIELD_STRING},
    {MEMBER(ReelVariable, type_name), .kind = FIELD_STRING},
    {MEMBER(ReelVariable, location), .kind = FIELD_RECORD, .schema = &LOCATION_SCHEMA},
    {MEMBER(ReelVariable, kind), .kind = FIELD_NUMBER, .choices = SCALAR_KIND_COUNT},
    {MEMBER(ReelVariable, size), .kind = FIELD_NUMBER},
};
static const Schema VARIABLE_SCHEMA = {sizeof(ReelVariable), VARIABLE_FIELDS,
                                       COUNT_OF(VARIABLE_FIELDS)};

static const SchemaField SCOPE_FIELDS[] = {
    {MEMBER(ReelScope, parent), .kind = FIELD_OPTIONAL},
    {MEMBER(ReelScope, function), .kind = FIELD_STRING},
    {MEMBER(ReelScope, call), .kind = FIELD_RECORD, .schema = &LOCATION_SCHEMA},
    {MEMBER(ReelScope, first_variable), .kind = FIELD_NUMBER},
    {MEMBER(ReelScope, variable_count), .kind = FIELD_NUMBER},
};
static const Schema SCOPE_SCHEMA = {sizeof(ReelScope), SCOPE_FIELDS, COUNT_OF(SCOPE_FIELDS)};

static const SchemaField LINE_RUN_FIELDS[] = {
    {MEMBER(ReelLineRun, location), .kind = FIELD_RECORD, .schema = &LOCATION_SCHEMA},
    {MEMBER(ReelLineRun, warp), .kind = FIELD_NUMBER},
    {MEMBER(ReelLineRun, mask), .kind = FIELD_NUMBER},
    {MEMBER(ReelLineRun, scope), .kind = FIELD_NUMBER},
    {MEMBER(ReelLineRun, step), .kind = FIELD_DELTA},
    {MEMBER(ReelLineRun, event), .kind = FIELD_DELTA},
    {MEMBER(ReelLineRun, first_change), .kind = FIELD_DELTA},
    {MEMBER(ReelLineRun, change_count), .kind = FIELD_NUMBER},
    {MEMBER(ReelLineRun, first_access), .kind = FIELD_DELTA},
    {MEMBER(ReelLineRun, access_count), .kind = FIELD_NUMBER},
};
static const Schema LINE_RUN_SCHEMA = {sizeof(ReelLineRun), LINE_RUN_FIELDS,
                                       COUNT_OF(LINE_RUN_FIELDS)};

static const SchemaField RETURN_FIELDS[] = {
    {MEMBER(ReelReturn, run), .kind = FIELD_DELTA},
    {MEMBER(ReelReturn, mask), .kind = FIELD_NUMBER},
    {MEMBER(ReelReturn, kind), .kind = FIELD_NUMBER, .choices = SCALAR_KIND_COUNT},
    {MEMBER(ReelReturn, size), .kind = FIELD_NUMBER},
    {MEMBER(ReelReturn, state), .kind = FIELD_NUMBER, .choices = VARIABLE_STATE_COUNT},
    {MEMBER(ReelReturn, space), .kind = FIELD_NUMBER, .choices = SPACE_COUNT},
    {MEMBER(ReelReturn, bits), .kind = FIELD_DELTA},
};
static const Schema RETURN_SCHEMA = {sizeof(ReelReturn), RETURN_FIELDS, COUNT_OF(RETURN_FIELDS)};

static const SchemaField CHANGE_FIELDS[] = {
    {MEMBER(ReelChange, variable), .kind = FIELD_NUMBER},
    {MEMBER(ReelChange, mask), .kind = FIELD_NUMBER},
    {MEMBER(ReelChange, state), .kind = FIELD_NUMBER, .choices = VARIABLE_STATE_COUNT},
    {MEMBER(ReelChange, space), .kind = FIELD_NUMBER, .choices = SPACE_COUNT},
    {MEMBER(ReelChange, is_uniform), .kind = FIELD_NUMBER, .choices = 2},
    {MEMBER(ReelChange, first_value), .kind = FIELD_DELTA},
};
static const Schema CHANGE_SCHEMA = {sizeof(ReelChange), CHANGE_FIELDS, COUNT_OF(CHANGE_FIELDS)};

static const SchemaField VALUE_FIELDS[] = {{"bits", FIELD_DELTA, .size = sizeof(uint64_t)}};
static const Schema VALUE_SCHEMA = {sizeof(uint64_t), VALUE_FIELDS, COUNT_OF(VALUE_FIELDS)};

static const SchemaField LINE_ACCESS_FIELDS[] = {
    {MEMBER(ReelLineAccess, event), .kind = FIELD_DELTA},
    {MEMBER(ReelLineAccess, mask), .kind = FIELD_NUMBER},
    {MEMBER(ReelLineAccess, kind), .kind = FIELD_NUMBER, .choices = EVENT_KIND_COUNT},
    {MEMBER(ReelLineAccess, offset), .kind = FIELD_NUMBER},
    {MEMBER(ReelLineAccess, width), .kind = FIELD_NUMBER},
};
static const Schema LINE_ACCESS_SCHEMA = {sizeof(ReelLineAccess), LINE_ACCESS_FIELDS,
                                          COUNT_OF(LINE_ACCESS_FIELDS)};

static const SchemaField HISTORY_FIELDS[] = {
    {MEMBER(ReelHistory, variables), .kind = FIELD_LIST, .schema = &VARIABLE_SCHEMA},
    {MEMBER(ReelHistory, scopes), .kind = FIELD_LIST, .schema = &SCOPE_SCHEMA},
    {MEMBER(ReelHistory, runs), .kind = FIELD_LIST, .schema = &LINE_RUN_SCHEMA},
    {MEMBER(ReelHistory, changes), .kind = FIELD_LIST, .schema = &CHANGE_SCHEMA},
    {MEMBER(ReelHistory, values), .kind = FIELD_LIST, .schema = &VALUE_SCHEMA},
    {MEMBER(ReelHistory, accesses), .kind = FIELD_LIST, .schema = &LINE_ACCESS_SCHEMA},
    {MEMBER(ReelHistory, cut_reason), .kind = FIELD_STRING},
    {MEMBER(ReelHistory, cut_warps), .kind = FIELD_NUMBER},
    {MEMBER(ReelHistory, returns), .kind = FIELD_LIST, .schema = &RETURN_SCHEMA},
};
const Schema HISTORY_SCHEMA = {sizeof(ReelHistory), HISTORY_FIELDS, COUNT_OF(HISTORY_FIELDS)};

static const SchemaField SITE_FIELDS[] = {
    {MEMBER(ReelSite, location), .kind = FIELD_RECORD, .schema = &LOCATION_SCHEMA},
    {MEMBER(ReelSite, column), .kind = FIELD_NUMBER},
    {MEMBER(ReelSite, ptx), .kind = FIELD_STRING},
};
static const Schema SITE_SCHEMA = {sizeof(ReelSite), SITE_FIELDS, COUNT_OF(SITE_FIELDS)};

static const SchemaField KERNEL_FIELDS[] = {
    {MEMBER(ReelKernel, name), .kind = FIELD_STRING},
    {MEMBER(ReelKernel, is_library), .kind = FIELD_NUMBER, .choices = 2},
    {MEMBER(ReelKernel, location), .kind = FIELD_RECORD, .schema = &LOCATION_SCHEMA},
    {MEMBER(ReelKernel, sites), .kind = FIELD_LIST, .schema = &SITE_SCHEMA},
};
static const Schema KERNEL_SCHEMA = {sizeof(ReelKernel), KERNEL_FIELDS, COUNT_OF(KERNEL_FIELDS)};

static const SchemaField MEMBER_FIELDS[] = {
    {MEMBER(ReelField, name), .kind = FIELD_STRING},
    {MEMBER(ReelField, offset), .kind = FIELD_NUMBER},
    {MEMBER(ReelField, size), .kind = FIELD_NUMBER},
    {MEMBER(ReelField, value_kind), .kind = FIELD_NUMBER, .choices = VALUE_KIND_COUNT},
};
static const Schema MEMBER_SCHEMA = {sizeof(ReelField), MEMBER_FIELDS, COUNT_OF(MEMBER_FIELDS)};

static const SchemaField ARRAY_FIELDS[] = {
    {MEMBER(ReelArray, name), .kind = FIELD_STRING},
    {MEMBER(ReelArray, type_name), .kind = FIELD_STRING},
    {MEMBER(ReelArray, space), .kind = FIELD_NUMBER, .choices = SPACE_COUNT},
    {MEMBER(ReelArray, address), .kind = FIELD_NUMBER},
    {MEMBER(ReelArray, size), .kind = FIELD_NUMBER},
    {MEMBER(ReelArray, origin), .kind = FIELD_NUMBER},
    {MEMBER(ReelArray, element_size), .kind = FIELD_NUMBER},
    {MEMBER(ReelArray, columns), .kind = FIELD_NUMBER},
    {MEMBER(ReelArray, value_kind), .kind = FIELD_NUMBER, .choices = VALUE_KIND_COUNT},
    {MEMBER(ReelArray, inferred_columns), .kind = FIELD_NUMBER},
    {MEMBER(ReelArray, contents.size), .kind = FIELD_NUMBER},
    {MEMBER(ReelArray, fields), .kind = FIELD_LIST, .schema = &MEMBER_SCHEMA},
    {MEMBER(ReelArray, is_incomplete), .kind = FIELD_NUMBER, .choices = 2},
};
static const Schema ARRAY_SCHEMA = {sizeof(ReelArray), ARRAY_FIELDS, COUNT_OF(ARRAY_FIELDS)};

static const SchemaField OUTPUT_FIELDS[] = {
    {MEMBER(ReelOutput, array), .kind = FIELD_RECORD, .schema = &ARRAY_SCHEMA},
    {MEMBER(ReelOutput, launch), .kind = FIELD_OPTIONAL},
};
static const Schema OUTPUT_SCHEMA = {sizeof(ReelOutput), OUTPUT_FIELDS, COUNT_OF(OUTPUT_FIELDS)};

static const SchemaField CELL_FIELDS[] = {
    {MEMBER(ReelCell, writer), .kind = FIELD_DELTA},
    {MEMBER(ReelCell, reads), .kind = FIELD_NUMBER},
    {MEMBER(ReelCell, flags), .kind = FIELD_NUMBER},
};
static const Schema CELL_SCHEMA = {sizeof(ReelCell), CELL_FIELDS, COUNT_OF(CELL_FIELDS)};

static const SchemaField CELLS_FIELDS[] = {
    {MEMBER(ReelCells, cells), .kind = FIELD_LIST, .schema = &CELL_SCHEMA},
    {MEMBER(ReelCells, values), .kind = FIELD_BYTES},
    {MEMBER(ReelCells, expected), .kind = FIELD_BYTES},
};
static const Schema CELLS_SCHEMA = {sizeof(ReelCells), CELLS_FIELDS, COUNT_OF(CELLS_FIELDS)};

static const SchemaField TALLY_FIELDS[] = {
    {MEMBER(CellTally, count), .kind = FIELD_NUMBER},
    {MEMBER(CellTally, first), .kind = FIELD_NUMBER},
};
static const Schema TALLY_SCHEMA = {sizeof(CellTally), TALLY_FIELDS, COUNT_OF(TALLY_FIELDS)};

static const SchemaField PATCH_FIELDS[] = {{"place", FIELD_NUMBER, .size = sizeof(uint32_t)}};
static const Schema PATCH_SCHEMA = {sizeof(uint32_t), PATCH_FIELDS, COUNT_OF(PATCH_FIELDS)};

static const SchemaField CONTENTS_FIELDS[] = {
    {MEMBER(ReelContents, cell_count), .kind = FIELD_NUMBER},
    {MEMBER(ReelContents, element_size), .kind = FIELD_NUMBER},
    {MEMBER(ReelContents, has_accesses), .kind = FIELD_NUMBER, .choices = 2},
    {MEMBER(ReelContents, knows_unwritten), .kind = FIELD_NUMBER, .choices = 2},
    {MEMBER(ReelContents, unwritten), .kind = FIELD_RECORD, .schema = &TALLY_SCHEMA},
    {MEMBER(ReelContents, wrong), .kind = FIELD_RECORD, .schema = &TALLY_SCHEMA},
    {MEMBER(ReelContents, nan), .kind = FIELD_RECORD, .schema = &TALLY_SCHEMA},
    {MEMBER(ReelContents, infinite), .kind = FIELD_RECORD, .schema = &TALLY_SCHEMA},
    {MEMBER(ReelContents, written), .kind = FIELD_RECORD, .schema = &TALLY_SCHEMA},
    {MEMBER(ReelContents, most_reads), .kind = FIELD_NUMBER},
    {MEMBER(ReelContents, columns), .kind = FIELD_NUMBER},
    {MEMBER(ReelContents, patch_rows), .kind = FIELD_NUMBER},
    {MEMBER(ReelContents, patch_columns), .kind = FIELD_NUMBER},
    {MEMBER(ReelContents, exact_places), .kind = FIELD_LIST, .schema = &PATCH_SCHEMA},
    {MEMBER(ReelContents, samples), .kind = FIELD_RECORD, .schema = &CELLS_SCHEMA},
    {MEMBER(ReelContents, exact), .kind = FIELD_RECORD, .schema = &CELLS_SCHEMA},
};
const Schema CONTENTS_SCHEMA = {sizeof(ReelContents), CONTENTS_FIELDS, COUNT_OF(CONTENTS_FIELDS)};

#define BOUND_FIELD(id, json, label)                                                               \
    {.name = (json), FIELD_NUMBER, BOUND_##id * sizeof(uint64_t), sizeof(uint64_t)},
static const SchemaField BOUNDS_FIELDS[] = {BOUND_TABLE(BOUND_FIELD)};
static const Schema BOUNDS_SCHEMA = {BOUND_COUNT * sizeof(uint64_t), BOUNDS_FIELDS, BOUND_COUNT};

static const SchemaField ESTIMATE_FIELDS[] = {
    {MEMBER(ReelEstimate, ns), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, limited_by), .kind = FIELD_NUMBER, .choices = BOUND_COUNT},
    {MEMBER(ReelEstimate, bound_ns), .kind = FIELD_RECORD, .schema = &BOUNDS_SCHEMA},
    {MEMBER(ReelEstimate, l1_read_sectors), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, l2_read_sectors), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, l2_read_hits), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, l2_write_sectors), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, dram_read_bytes), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, dram_write_bytes), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, loaded_bytes), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, footprint_bytes), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, flops), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, double_flops), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, registers), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, blocks_per_sm), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, resident_warps), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, sms_used), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, occupancy_limit), .kind = FIELD_NUMBER, .choices = OCCUPANCY_LIMIT_COUNT},
    {MEMBER(ReelEstimate, atomic_sectors), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, link_bytes), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, block_bytes), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, handovers), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, managed_bytes), .kind = FIELD_NUMBER},
    {MEMBER(ReelEstimate, tensor_flops), .kind = FIELD_NUMBER},
};
static const Schema ESTIMATE_SCHEMA = {sizeof(ReelEstimate), ESTIMATE_FIELDS,
                                       COUNT_OF(ESTIMATE_FIELDS)};

static const SchemaField SLICE_FIELDS[] = {
    {MEMBER(ReelSlice, row), .kind = FIELD_NUMBER},
    {MEMBER(ReelSlice, state), .kind = FIELD_NUMBER, .choices = WARP_STATE_COUNT},
    {MEMBER(ReelSlice, start), .kind = FIELD_DELTA},
    {MEMBER(ReelSlice, cycles), .kind = FIELD_NUMBER},
    {MEMBER(ReelSlice, site), .kind = FIELD_NUMBER},
    {MEMBER(ReelSlice, block), .kind = FIELD_NUMBER},
};
static const Schema SLICE_SCHEMA = {sizeof(ReelSlice), SLICE_FIELDS, COUNT_OF(SLICE_FIELDS)};

static const SchemaField GPU_FIELDS[] = {
    {MEMBER(ReelGpu, name), .kind = FIELD_STRING},
    {MEMBER(ReelGpu, label), .kind = FIELD_STRING},
    {MEMBER(ReelGpu, is_calibrated), .kind = FIELD_NUMBER, .choices = 2},
    {MEMBER(ReelGpu, sm_count), .kind = FIELD_NUMBER},
    {MEMBER(ReelGpu, sm_warps), .kind = FIELD_NUMBER},
    {MEMBER(ReelGpu, clock_mhz), .kind = FIELD_NUMBER},
    {MEMBER(ReelGpu, float_mflops), .kind = FIELD_NUMBER},
    {MEMBER(ReelGpu, double_mflops), .kind = FIELD_NUMBER},
    {MEMBER(ReelGpu, dram_mb_per_s), .kind = FIELD_NUMBER},
    {MEMBER(ReelGpu, l2_mb_per_s), .kind = FIELD_NUMBER},
    {MEMBER(ReelGpu, tensor_mflops), .kind = FIELD_NUMBER},
};
static const Schema GPU_SCHEMA = {sizeof(ReelGpu), GPU_FIELDS, COUNT_OF(GPU_FIELDS)};

static const SchemaField LINE_FIELDS[] = {
    {MEMBER(ReelLine, location), .kind = FIELD_RECORD, .schema = &LOCATION_SCHEMA},
    {MEMBER(ReelLine, array), .kind = FIELD_STRING},
    {MEMBER(ReelLine, counters), .kind = FIELD_RECORD, .schema = &COUNTERS_SCHEMA},
    {MEMBER(ReelLine, span), .kind = FIELD_NUMBER},
    {MEMBER(ReelLine, bound_ns), .kind = FIELD_RECORD, .schema = &BOUNDS_SCHEMA},
};
static const Schema LINE_SCHEMA = {sizeof(ReelLine), LINE_FIELDS, COUNT_OF(LINE_FIELDS)};

static const SchemaField PROFILE_FIELDS[] = {
    {MEMBER(ReelProfile, counters), .kind = FIELD_RECORD, .schema = &COUNTERS_SCHEMA},
    {MEMBER(ReelProfile, span), .kind = FIELD_NUMBER},
    {MEMBER(ReelProfile, lines), .kind = FIELD_LIST, .schema = &LINE_SCHEMA},
    {MEMBER(ReelProfile, steps), .kind = FIELD_LIST, .schema = &STEP_SCHEMA},
    {MEMBER(ReelProfile, steps_omitted), .kind = FIELD_NUMBER},
    {MEMBER(ReelProfile, lines_omitted), .kind = FIELD_NUMBER, .choices = 2},
    {MEMBER(ReelProfile, estimate), .kind = FIELD_RECORD, .schema = &ESTIMATE_SCHEMA},
};
static const Schema PROFILE_SCHEMA = {sizeof(ReelProfile), PROFILE_FIELDS,
                                      COUNT_OF(PROFILE_FIELDS)};

static const SchemaField TILE_FIELDS[] = {
    {MEMBER(ReelTile, first_block), .kind = FIELD_DELTA},
    {MEMBER(ReelTile, block_count), .kind = FIELD_NUMBER},
    {MEMBER(ReelTile, warp), .kind = FIELD_OPTIONAL},
    {MEMBER(ReelTile, warp_instructions), .kind = FIELD_NUMBER},
    {MEMBER(ReelTile, lane_instructions), .kind = FIELD_NUMBER},
    {MEMBER(ReelTile, branches), .kind = FIELD_NUMBER},
    {MEMBER(ReelTile, divergent_branches), .kind = FIELD_NUMBER},
    {MEMBER(ReelTile, sectors), .kind = FIELD_NUMBER},
    {MEMBER(ReelTile, bytes), .kind = FIELD_NUMBER},
    {MEMBER(ReelTile, wavefronts), .kind = FIELD_NUMBER},
    {MEMBER(ReelTile, bank_conflicts), .kind = FIELD_NUMBER},
    {MEMBER(ReelTile, multiprocessor), .kind = FIELD_OPTIONAL},
    {MEMBER(ReelTile, start_ns), .kind = FIELD_DELTA},
    {MEMBER(ReelTile, end_ns), .kind = FIELD_DELTA},
    {MEMBER(ReelTile, skipped_blocks), .kind = FIELD_NUMBER},
};
static const Schema TILE_SCHEMA = {sizeof(ReelTile), TILE_FIELDS, COUNT_OF(TILE_FIELDS)};

static const SchemaField PACKED_BLOCK_FIELDS[] = {
    {MEMBER(ReelPackedBlock, index), .kind = FIELD_NUMBER},
    {MEMBER(ReelPackedBlock, history.size), .kind = FIELD_NUMBER},
};
static const Schema PACKED_BLOCK_SCHEMA = {sizeof(ReelPackedBlock), PACKED_BLOCK_FIELDS,
                                           COUNT_OF(PACKED_BLOCK_FIELDS)};

static const SchemaField LAUNCH_FIELDS[] = {
    {MEMBER(ReelLaunch, kernel), .kind = FIELD_NUMBER},
    {MEMBER(ReelLaunch, profile), .kind = FIELD_DELTA},
    {MEMBER(ReelLaunch, grid), .kind = FIELD_RECORD, .schema = &DIM3_SCHEMA},
    {MEMBER(ReelLaunch, block), .kind = FIELD_RECORD, .schema = &DIM3_SCHEMA},
    {MEMBER(ReelLaunch, shared_bytes), .kind = FIELD_NUMBER},
    {MEMBER(ReelLaunch, device), .kind = FIELD_NUMBER},
    {MEMBER(ReelLaunch, stream), .kind = FIELD_NUMBER},
    {MEMBER(ReelLaunch, range), .kind = FIELD_STRING},
    {MEMBER(ReelLaunch, host), .kind = FIELD_RECORD, .schema = &LOCATION_SCHEMA},
    {MEMBER(ReelLaunch, outcome), .kind = FIELD_NUMBER, .choices = LAUNCH_OUTCOME_COUNT},
    {MEMBER(ReelLaunch, measured_ns), .kind = FIELD_NUMBER},
    {MEMBER(ReelLaunch, repeats), .kind = FIELD_OPTIONAL},
    {MEMBER(ReelLaunch, arrays), .kind = FIELD_LIST, .schema = &ARRAY_SCHEMA},
    {MEMBER(ReelLaunch, tiles), .kind = FIELD_LIST, .schema = &TILE_SCHEMA},
    {MEMBER(ReelLaunch, blocks), .kind = FIELD_LIST, .schema = &PACKED_BLOCK_SCHEMA},
    {MEMBER(ReelLaunch, recording_ns), .kind = FIELD_NUMBER},
    {MEMBER(ReelLaunch, schedule), .kind = FIELD_LIST, .schema = &SLICE_SCHEMA},
    {MEMBER(ReelLaunch, sampled_blocks), .kind = FIELD_NUMBER},
    {MEMBER(ReelLaunch, follows_incomplete), .kind = FIELD_NUMBER, .choices = 2},
};
static const Schema LAUNCH_SCHEMA = {sizeof(ReelLaunch), LAUNCH_FIELDS, COUNT_OF(LAUNCH_FIELDS)};

static const SchemaField PLACE_FIELDS[] = {
    {MEMBER(ReelPlace, location), .kind = FIELD_RECORD, .schema = &LOCATION_SCHEMA},
    {MEMBER(ReelPlace, label), .kind = FIELD_STRING},
    {MEMBER(ReelPlace, site), .kind = FIELD_OPTIONAL},
    {MEMBER(ReelPlace, block), .kind = FIELD_NUMBER},
    {MEMBER(ReelPlace, thread), .kind = FIELD_NUMBER},
    {MEMBER(ReelPlace, space), .kind = FIELD_NUMBER, .choices = SPACE_COUNT},
    {MEMBER(ReelPlace, address), .kind = FIELD_NUMBER},
    {MEMBER(ReelPlace, operation), .kind = FIELD_NUMBER},
};
static const Schema PLACE_SCHEMA = {sizeof(ReelPlace), PLACE_FIELDS, COUNT_OF(PLACE_FIELDS)};

static const SchemaField FINDING_FIELDS[] = {
    {MEMBER(ReelFinding, kind), .kind = FIELD_NUMBER, .choices = FINDING_KIND_COUNT},
    {MEMBER(ReelFinding, severity), .kind = FIELD_NUMBER, .choices = SEVERITY_COUNT},
    {MEMBER(ReelFinding, message), .kind = FIELD_STRING},
    {MEMBER(ReelFinding, advice), .kind = FIELD_STRING},
    {MEMBER(ReelFinding, launch), .kind = FIELD_OPTIONAL},
    {MEMBER(ReelFinding, count), .kind = FIELD_NUMBER},
    {MEMBER(ReelFinding, places), .kind = FIELD_LIST, .schema = &PLACE_SCHEMA},
};
static const Schema FINDING_SCHEMA = {sizeof(ReelFinding), FINDING_FIELDS,
                                      COUNT_OF(FINDING_FIELDS)};

static const SchemaField OPERATION_FIELDS[] = {
    {MEMBER(ReelOperation, kind), .kind = FIELD_NUMBER, .choices = OPERATION_KIND_COUNT},
    {MEMBER(ReelOperation, device), .kind = FIELD_NUMBER},
    {MEMBER(ReelOperation, stream), .kind = FIELD_NUMBER},
    {MEMBER(ReelOperation, start_ns), .kind = FIELD_DELTA},
    {MEMBER(ReelOperation, end_ns), .kind = FIELD_DELTA},
    {MEMBER(ReelOperation, bytes), .kind = FIELD_NUMBER},
    {MEMBER(ReelOperation, launch), .kind = FIELD_OPTIONAL},
    {MEMBER(ReelOperation, host), .kind = FIELD_RECORD, .schema = &LOCATION_SCHEMA},
    {MEMBER(ReelOperation, padding_bytes), .kind = FIELD_NUMBER},
    {MEMBER(ReelOperation, first_byte), .kind = FIELD_NUMBER},
    {MEMBER(ReelOperation, last_byte), .kind = FIELD_NUMBER},
    {MEMBER(ReelOperation, source), .kind = FIELD_NUMBER},
    {MEMBER(ReelOperation, function), .kind = FIELD_NUMBER},
};
static const Schema OPERATION_SCHEMA = {sizeof(ReelOperation), OPERATION_FIELDS,
                                        COUNT_OF(OPERATION_FIELDS)};

static const SchemaField WAIT_FIELDS[] = {
    {MEMBER(ReelWait, from), .kind = FIELD_DELTA},
    {MEMBER(ReelWait, to), .kind = FIELD_OPTIONAL},
    {MEMBER(ReelWait, host_ns), .kind = FIELD_NUMBER},
    {MEMBER(ReelWait, host), .kind = FIELD_RECORD, .schema = &LOCATION_SCHEMA},
};
static const Schema WAIT_SCHEMA = {sizeof(ReelWait), WAIT_FIELDS, COUNT_OF(WAIT_FIELDS)};

static const SchemaField REEL_FIELDS[] = {
    {MEMBER(Reel, engine), .kind = FIELD_STRING},
    {MEMBER(Reel, compiler), .kind = FIELD_STRING},
    {MEMBER(Reel, device_name), .kind = FIELD_STRING},
    {MEMBER(Reel, checked), .kind = FIELD_NUMBER, .choices = 2},
    {MEMBER(Reel, measured_times), .kind = FIELD_NUMBER, .choices = 2},
    {MEMBER(Reel, ending), .kind = FIELD_NUMBER, .choices = ENDING_COUNT},
    {MEMBER(Reel, status), .kind = FIELD_NUMBER},
    {MEMBER(Reel, ending_message), .kind = FIELD_STRING},
    {MEMBER(Reel, sources), .kind = FIELD_LIST, .schema = &SOURCE_SCHEMA},
    {MEMBER(Reel, phases), .kind = FIELD_LIST, .schema = &STRING_SCHEMA},
    {MEMBER(Reel, kernels), .kind = FIELD_LIST, .schema = &KERNEL_SCHEMA},
    {MEMBER(Reel, profiles), .kind = FIELD_LIST, .schema = &PROFILE_SCHEMA},
    {MEMBER(Reel, launches), .kind = FIELD_LIST, .schema = &LAUNCH_SCHEMA},
    {MEMBER(Reel, findings), .kind = FIELD_LIST, .schema = &FINDING_SCHEMA},
    {MEMBER(Reel, operations), .kind = FIELD_LIST, .schema = &OPERATION_SCHEMA},
    {MEMBER(Reel, operations_omitted), .kind = FIELD_NUMBER},
    {MEMBER(Reel, notes), .kind = FIELD_LIST, .schema = &STRING_SCHEMA},
    {MEMBER(Reel, waits), .kind = FIELD_LIST, .schema = &WAIT_SCHEMA},
    {MEMBER(Reel, checks_cut_short), .kind = FIELD_NUMBER, .choices = 2},
    {MEMBER(Reel, gpu), .kind = FIELD_RECORD, .schema = &GPU_SCHEMA},
    {MEMBER(Reel, outputs), .kind = FIELD_LIST, .schema = &OUTPUT_SCHEMA},
    {MEMBER(Reel, command), .kind = FIELD_LIST, .schema = &STRING_SCHEMA},
    {MEMBER(Reel, library_functions), .kind = FIELD_LIST, .schema = &STRING_SCHEMA},
    {MEMBER(Reel, host_saw_incomplete), .kind = FIELD_NUMBER, .choices = 2},
};
const Schema REEL_SCHEMA = {sizeof(Reel), REEL_FIELDS, COUNT_OF(REEL_FIELDS)};
