// Explains a cell, a thread, a line or a tile, and what the recording left out.
#include "viz/model/describe.h"

#include "tracer/model/memory_cost.h"

#include <inttypes.h>

enum { LISTED_SOURCES = 4, LISTED_ACTIONS = 4 };

static void describe_sources(Text *out, const DataflowGraph *flow, const FlowNode *node,
                             bool chose_address) {
    uint32_t count = 0;
    for (uint32_t i = node->first_edge; i < node->first_edge + node->edge_count; i++) {
        const FlowEdge *edge = &flow->edges.items[i];
        const FlowNode *source = &flow->nodes.items[edge->from];
        if (edge->chose_address != chose_address || ++count > LISTED_SOURCES)
            continue;
        text_print(out, "%s%s = %s",
                   count > 1       ? ", "
                   : chose_address ? "\nAn address was chosen by "
                                   : "\nIt came from ",
                   flow_slot_name(flow, &flow->strips.items[source->strip], source->slot).text,
                   flow_node_value(flow, edge->from, 6).text);
        if (source->strip == node->strip && source->thread != node->thread &&
            source->kind == NODE_STORED)
            text_print(out, " (which thread %u wrote in this same round)", source->thread);
    }
    if (count > LISTED_SOURCES)
        text_print(out, " and %u more", count - LISTED_SOURCES);
    if (count > 0)
        text_print(out, !chose_address && node->more_origins
                            ? ", and others that the recording left out."
                            : ".");
}

void describe_cell(Text *out, const DataflowGraph *flow, uint32_t slot, uint32_t strip) {
    static const char *const ACTIONS[] = {"first read", "written", "updated atomically",
                                          "offered to a shuffle"};
    Phrase name = flow_slot_name(flow, &flow->strips.items[strip], slot);
    uint32_t index = flow_version(flow, slot, strip, REEL_NONE);
    if (index == REEL_NONE) {
        const FlowTrack *track = &flow->tracks.items[flow->strips.items[strip].track];
        text_print(out,
                   flow_slot_is_outside(flow, track, slot)
                       ? "%s is outside its array."
                       : "%s: not read or written by this block so far.",
                   name.text);
        return;
    }
    // What a launch finds, an earlier one may have written.
    while (flow->nodes.items[index].kind == NODE_INPUT && flow->nodes.items[index].edge_count > 0)
        index = flow->edges.items[flow->nodes.items[index].first_edge].from;
    const FlowNode *node = &flow->nodes.items[index];
    const BlockRecording *recording = flow->parts[node->part].recording;
    text_print(out, "%s = %s, %s by %s of block %" PRIu64, name.text,
               flow_node_value(flow, index, ALL_DIGITS).text, ACTIONS[node->kind],
               format_index("thread", node->thread, recording->launch->block).text,
               recording->block_index);
    if (flow->part_count > 1)
        text_print(out, " in launch %u", recording->launch_index);
    text_print(
        out, " at %s",
        format_location(recording->reel, recording->kernel->sites.items[node->site].location).text);
    if (node->kind != NODE_INPUT)
        text_print(out, ", %s",
                   format_round_name(recording,
                                     flow_band_round(flow, flow->strips.items[node->strip].band))
                       .text);
    text_print(out, ".");
    if (node->undefined)
        text_print(out, "\nIt is undefined: it comes from memory that nothing had written.");
    else if (node->kind == NODE_INPUT)
        text_print(out, "\nIt was put there by the host, or by a block that is not shown.");
    else if (node->edge_count == 0)
        text_print(out, "\nNo value in memory flowed into it.");
    describe_sources(out, flow, node, false);
    describe_sources(out, flow, node, true);
}

void describe_lane(Text *out, const BlockRecording *recording, const ReelEvent *event,
                   uint32_t lane) {
    const ReelLane *record = reel_lane(&recording->block, event, lane);
    bool shuffle = event->kind == EVENT_SHUFFLE;
    const ReelArray *array =
        shuffle ? NULL : recording_array(recording, event->space, record->address);
    uint32_t size = event->value_size < 8 ? event->value_size : 8;
    ValueKind kind = array && *array->type_name && array->element_size == size ? array->value_kind
                                                                               : event->value_kind;
    Phrase value = record->undefined ? phrase("an undefined value")
                   : event->width > size
                       ? phrase("%u bytes", event->width)
                       : format_cell_value(lane_bits(record, 0, size), size, kind, 6);
    Phrase place = format_element(array, record->address, event->width);
    if (shuffle)
        text_print(out, "takes %s from lane %" PRIu64, value.text, record->address);
    else if (event->kind == EVENT_ATOMIC)
        text_print(out, "changes %s from %s to %s", place.text,
                   format_cell_value(lane_bits(record, 8, size), size, kind, 6).text, value.text);
    else
        text_print(out, event->kind == EVENT_LOAD ? "reads %s from %s" : "writes %s to %s",
                   value.text, place.text);
}

void describe_thread(Text *out, const ViewCursor *cursor, uint32_t thread) {
    const BlockRecording *recording = cursor->recording;
    const BlockRound *round = cursor_round(cursor);
    uint32_t warp = thread / WARP_SIZE, lane = thread % WARP_SIZE, actions = 0;
    text_print(out, "%s is lane %u of warp %u. In %s it",
               format_index("Thread", thread, recording->launch->block).text, lane, warp,
               format_round_name(recording, round).text);
    for (uint32_t position = round->first; position <= round->last; position++) {
        const ReelEvent *event = recording_event(recording, position);
        if (event->warp != warp || !lanes_have(event->mask, lane) ||
            !event_has_lanes(event->kind) || ++actions > LISTED_ACTIONS)
            continue;
        text_print(out, actions > 1 ? ", " : " ");
        describe_lane(out, recording, event, lane);
    }
    if (actions > LISTED_ACTIONS)
        text_print(out, ", and does %u more", actions - LISTED_ACTIONS);
    text_print(out, actions ? "." : " is idle.");
}

void describe_pick(Text *out, const ViewCursor *cursor) {
    if (cursor->slot != REEL_NONE && cursor->view == VIEW_DATAFLOW)
        describe_cell(out, cursor->flow, cursor->slot, cursor->strip);
    else if (cursor->thread != REEL_NONE && cursor_shows_block(cursor))
        describe_thread(out, cursor, cursor->thread);
}

const ReelLine *cursor_line(const ViewCursor *cursor, ReelLocation location) {
    const ReelProfile *profile = cursor_profile(cursor);
    for (size_t i = 0; profile && i < profile->lines.count; i++)
        if (location_equal(profile->lines.items[i].location, location))
            return &profile->lines.items[i];
    return NULL;
}

static void describe_cost(Text *out, const char *unit, uint64_t cost, uint64_t ideal) {
    if (cost > ideal)
        text_print(out, "\n%s where %s would do.", plural_words(cost, unit).text,
                   count_words(ideal).text);
    else if (cost > 0)
        text_print(out, "\n%s, the fewest possible.", plural_words(cost, unit).text);
}

void describe_line(Text *out, const ViewCursor *cursor, ReelLocation location) {
    const ReelLine *line = cursor_line(cursor, location);
    text_print(out, "%s: ", format_location(cursor->reel, location).text);
    if (!line) {
        text_print(out, "nothing is counted for it in this launch.");
        return;
    }
    const Counters *counters = &line->counters;
    uint64_t wavefronts = counters->shared_load.wavefronts + counters->shared_store.wavefronts;
    text_print(out, "%s in the whole launch, at %s lane utilization.",
               plural_words(counters->warp_instructions, "warp instruction").text,
               format_percent(counters_lane_utilization(counters)).text);
    describe_cost(out, "sector", counters->global_load.sectors + counters->global_store.sectors,
                  counters->global_load.ideal_sectors + counters->global_store.ideal_sectors);
    describe_cost(out, "wavefront", wavefronts,
                  wavefronts - counters->shared_load.bank_conflicts -
                      counters->shared_store.bank_conflicts);
    if (counters->divergent_branches)
        text_print(out, "\nWarps split at %s of %s.",
                   count_words(counters->divergent_branches).text,
                   plural_words(counters->branches, "branch").text);
    text_print(out, "\nClick to go to where it runs.");
}

double tile_metric(const ReelTile *tile, Metric metric) {
    double part = (double)tile->lane_instructions, whole = 32.0 * (double)tile->warp_instructions;
    if (metric == METRIC_DIVERGENCE) {
        part = (double)tile->divergent_branches;
        whole = (double)tile->branches;
    } else if (metric == METRIC_WASTE) {
        whole = (double)tile->sectors * SECTOR_BYTES;
        part = whole - (double)tile->bytes;
    }
    return part <= 0 || whole == 0 ? 0 : part < whole ? part / whole : 1;
}

void describe_tile(Text *out, const ViewCursor *cursor, const ReelTile *tile) {
    const ReelLaunch *launch = recorded_launch(cursor->reel, cursor->launch);
    if (tile->block_count > 1)
        text_print(out, "Blocks %" PRIu64 " to %" PRIu64, tile->first_block,
                   tile->first_block + tile->block_count - 1);
    else
        text_print(out, "%s", format_index("Block", tile->first_block, launch->grid).text);
    if (tile->warp != REEL_NONE)
        text_print(out, ", warp %u", tile->warp);
    text_print(out, ": %s lane utilization, %s of %s divergent, %s of %s wasted, %s.",
               format_percent(tile_metric(tile, METRIC_UTILIZATION)).text,
               count_words(tile->divergent_branches).text,
               plural_words(tile->branches, "branch").text,
               format_percent(tile_metric(tile, METRIC_WASTE)).text,
               format_bytes(tile->sectors * SECTOR_BYTES).text,
               plural_words(tile->bank_conflicts, "bank conflict").text);
    if (tile->multiprocessor != REEL_NONE)
        text_print(out, "\nIt ran on multiprocessor %u from %s to %s.", tile->multiprocessor,
                   format_duration(tile->start_ns).text, format_duration(tile->end_ns).text);
}

static void describe_block_omissions(Text *out, const ViewCursor *cursor) {
    const BlockRecording *recording = cursor->recording;
    uint64_t blocks = dim3_volume(recording->launch->grid);
    if (recording->launch->blocks.count < blocks)
        text_print(out, "%s of %s recorded%s. ", count_words(recording->launch->blocks.count).text,
                   plural_words(blocks, "block").text,
                   recording->launch->outcome ? "" : ", all counted");
    if (recording->block.events_omitted)
        text_print(out, "The recording of this block stops %s short. ",
                   plural_words(recording->block.events_omitted, "event").text);
    if (cursor->view == VIEW_DATAFLOW && cursor->flow->origins_omitted)
        text_print(out, "A value with over %d sources has arrows from only some. ", LIMIT_ORIGINS);
    if (cursor->view == VIEW_DATAFLOW && cursor->flow->edges_omitted)
        text_print(out, "The last arrows are left out. ");
}

void describe_omissions(Text *out, const ViewCursor *cursor) {
    static const char *const OUTCOMES[LAUNCH_OUTCOME_COUNT] = {
        "", "A fault stopped this launch. ", "This launch never ended. ",
        "This launch was interrupted. ", "This launch met something that warpreel lacks. "};
    static const char *const ENDINGS[ENDING_COUNT] = {
        "", "The program crashed. ", "The run was interrupted. ", "The run timed out. ",
        "The run was cut short. "};
    const Reel *reel = cursor->reel;
    const ReelLaunch *launch =
        cursor->launch == REEL_NONE ? NULL : &reel->launches.items[cursor->launch];
    text_print(out, "%s",
               launch && launch->outcome ? OUTCOMES[launch->outcome] : ENDINGS[reel->ending]);
    if (cursor->view == VIEW_TIMELINE && reel->operations_omitted)
        text_print(out, "%s not recorded. ",
                   plural_words(reel->operations_omitted, "later operation").text);
    if (cursor->view == VIEW_TIMELINE || !launch)
        return;
    if (recorded_launch(reel, cursor->launch) != launch)
        text_print(out, "Not recorded: launch %u, which it repeats, is shown. ", launch->repeats);
    if (cursor->recording)
        describe_block_omissions(out, cursor);
    if (cursor_profile(cursor)->lines_omitted)
        text_print(out, "Costs by line were not kept. ");
}
