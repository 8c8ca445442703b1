// Explains a cell, a thread, a line or a tile, and what the recording left out.
#include "viz/model/sentences.h"

#include "tracer/reel/memory_model.h"

#include <inttypes.h>

enum { LISTED_SOURCES = 4, LISTED_DEEDS = 4 };

static void say_sources(Text *out, const Flow *flow, const Node *node, bool chose_address) {
    uint32_t count = 0;
    for (uint32_t i = node->first_edge; i < node->first_edge + node->edge_count; i++) {
        const Edge *edge = &flow->edges.items[i];
        const Node *source = &flow->nodes.items[edge->from];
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

void say_cell(Text *out, const Flow *flow, uint32_t slot, uint32_t strip) {
    static const char *const DEEDS[] = {"first read", "written", "updated atomically",
                                        "offered to a shuffle"};
    Phrase name = flow_slot_name(flow, &flow->strips.items[strip], slot);
    uint32_t index = flow_version(flow, slot, strip, REEL_NONE);
    if (index == REEL_NONE) {
        const Track *track = &flow->tracks.items[flow->strips.items[strip].track];
        text_print(out,
                   flow_slot_is_outside(flow, track, slot)
                       ? "%s is outside its array."
                       : "%s: not read or written by this block so far.",
                   name.text);
        return;
    }
    // What a launch finds, an earlier one may have written.
    while (flow->nodes.items[index].kind == NODE_FOUND && flow->nodes.items[index].edge_count > 0)
        index = flow->edges.items[flow->nodes.items[index].first_edge].from;
    const Node *node = &flow->nodes.items[index];
    const Take *take = flow->parts[node->part].take;
    text_print(out, "%s = %s, %s by %s of block %" PRIu64, name.text,
               flow_node_value(flow, index, ALL_DIGITS).text, DEEDS[node->kind],
               words_member("thread", node->thread, take->launch->block).text, take->block_index);
    if (flow->part_count > 1)
        text_print(out, " in launch %u", take->launch_index);
    text_print(out, " at %s",
               words_location(take->reel, take->kernel->sites.items[node->site].location).text);
    if (node->kind != NODE_FOUND)
        text_print(
            out, ", %s",
            words_round(take, flow_band_round(flow, flow->strips.items[node->strip].band)).text);
    text_print(out, ".");
    if (node->undefined)
        text_print(out, "\nIt is undefined: it comes from memory that nothing had written.");
    else if (node->kind == NODE_FOUND)
        text_print(out, "\nIt was put there by the host, or by a block that is not shown.");
    else if (node->edge_count == 0)
        text_print(out, "\nNo value in memory flowed into it.");
    say_sources(out, flow, node, false);
    say_sources(out, flow, node, true);
}

void say_lane(Text *out, const Take *take, const ReelEvent *event, uint32_t lane) {
    const ReelLane *record = reel_lane(&take->block, event, lane);
    bool shuffle = event->kind == EVENT_SHUFFLE;
    const ReelArray *array = shuffle ? NULL : take_array(take, event->space, record->address);
    uint32_t size = event->value_size < 8 ? event->value_size : 8;
    ValueKind kind = array && *array->type_name && array->element_size == size ? array->value_kind
                                                                               : event->value_kind;
    Phrase value = record->undefined     ? phrase("an undefined value")
                   : event->width > size ? phrase("%u bytes", event->width)
                                         : words_value(lane_bits(record, 0, size), size, kind, 6);
    Phrase place = words_element(array, record->address, event->width);
    if (shuffle)
        text_print(out, "takes %s from lane %" PRIu64, value.text, record->address);
    else if (event->kind == EVENT_ATOMIC)
        text_print(out, "changes %s from %s to %s", place.text,
                   words_value(lane_bits(record, 8, size), size, kind, 6).text, value.text);
    else
        text_print(out, event->kind == EVENT_LOAD ? "reads %s from %s" : "writes %s to %s",
                   value.text, place.text);
}

void say_thread(Text *out, const Deck *deck, uint32_t thread) {
    const Take *take = deck->take;
    const Round *round = deck_round(deck);
    uint32_t warp = thread / WARP_SIZE, lane = thread % WARP_SIZE, deeds = 0;
    text_print(out, "%s is lane %u of warp %u. In %s it",
               words_member("Thread", thread, take->launch->block).text, lane, warp,
               words_round(take, round).text);
    for (uint32_t position = round->first; position <= round->last; position++) {
        const ReelEvent *event = take_event(take, position);
        if (event->warp != warp || !lanes_have(event->mask, lane) ||
            !event_has_lanes(event->kind) || ++deeds > LISTED_DEEDS)
            continue;
        text_print(out, deeds > 1 ? ", " : " ");
        say_lane(out, take, event, lane);
    }
    if (deeds > LISTED_DEEDS)
        text_print(out, ", and does %u more", deeds - LISTED_DEEDS);
    text_print(out, deeds ? "." : " is idle.");
}

void say_pick(Text *out, const Deck *deck) {
    if (deck->slot != REEL_NONE && deck->view == VIEW_DATAFLOW)
        say_cell(out, deck->flow, deck->slot, deck->strip);
    else if (deck->thread != REEL_NONE && deck_shows_block(deck))
        say_thread(out, deck, deck->thread);
}

const ReelLine *deck_line(const Deck *deck, ReelLocation location) {
    const ReelProfile *profile = deck_profile(deck);
    for (size_t i = 0; profile && i < profile->lines.count; i++)
        if (location_equal(profile->lines.items[i].location, location))
            return &profile->lines.items[i];
    return NULL;
}

static void say_cost(Text *out, const char *unit, uint64_t cost, uint64_t ideal) {
    if (cost > ideal)
        text_print(out, "\n%s where %s would do.", plural_words(cost, unit).text,
                   count_words(ideal).text);
    else if (cost > 0)
        text_print(out, "\n%s, the fewest possible.", plural_words(cost, unit).text);
}

void say_line(Text *out, const Deck *deck, ReelLocation location) {
    const ReelLine *line = deck_line(deck, location);
    text_print(out, "%s: ", words_location(deck->reel, location).text);
    if (!line) {
        text_print(out, "nothing is counted for it in this launch.");
        return;
    }
    const Counters *counters = &line->counters;
    uint64_t wavefronts = counters->shared_load.wavefronts + counters->shared_store.wavefronts;
    text_print(out, "%s in the whole launch, at %s lane utilization.",
               plural_words(counters->warp_instructions, "warp instruction").text,
               words_percent(counters_lane_utilization(counters)).text);
    say_cost(out, "sector", counters->global_load.sectors + counters->global_store.sectors,
             counters->global_load.ideal_sectors + counters->global_store.ideal_sectors);
    say_cost(out, "wavefront", wavefronts,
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

void say_tile(Text *out, const Deck *deck, const ReelTile *tile) {
    const ReelLaunch *launch = reel_recording(deck->reel, deck->launch);
    if (tile->block_count > 1)
        text_print(out, "Blocks %" PRIu64 " to %" PRIu64, tile->first_block,
                   tile->first_block + tile->block_count - 1);
    else
        text_print(out, "%s", words_member("Block", tile->first_block, launch->grid).text);
    if (tile->warp != REEL_NONE)
        text_print(out, ", warp %u", tile->warp);
    text_print(out, ": %s lane utilization, %s of %s divergent, %s of %s wasted, %s.",
               words_percent(tile_metric(tile, METRIC_UTILIZATION)).text,
               count_words(tile->divergent_branches).text,
               plural_words(tile->branches, "branch").text,
               words_percent(tile_metric(tile, METRIC_WASTE)).text,
               words_bytes(tile->sectors * SECTOR_BYTES).text,
               plural_words(tile->bank_conflicts, "bank conflict").text);
    if (tile->multiprocessor != REEL_NONE)
        text_print(out, "\nIt ran on multiprocessor %u from %s to %s.", tile->multiprocessor,
                   words_duration(tile->start_ns).text, words_duration(tile->end_ns).text);
}

static void say_block_omissions(Text *out, const Deck *deck) {
    const Take *take = deck->take;
    uint64_t blocks = dim3_volume(take->launch->grid);
    if (take->launch->blocks.count < blocks)
        text_print(out, "%s of %s recorded%s. ", count_words(take->launch->blocks.count).text,
                   plural_words(blocks, "block").text,
                   take->launch->outcome ? "" : ", all counted");
    if (take->block.events_omitted)
        text_print(out, "The recording of this block stops %s short. ",
                   plural_words(take->block.events_omitted, "event").text);
    if (deck->view == VIEW_DATAFLOW && deck->flow->origins_omitted)
        text_print(out, "A value with over %d sources has arrows from only some. ", LIMIT_ORIGINS);
    if (deck->view == VIEW_DATAFLOW && deck->flow->edges_omitted)
        text_print(out, "The last arrows are left out. ");
}

void say_omissions(Text *out, const Deck *deck) {
    static const char *const OUTCOMES[LAUNCH_OUTCOME_COUNT] = {
        "", "A fault stopped this launch. ", "This launch never ended. ",
        "This launch was interrupted. ", "This launch met something that warpreel lacks. "};
    static const char *const ENDINGS[ENDING_COUNT] = {
        "", "The program crashed. ", "The run was interrupted. ", "The run timed out. ",
        "The run was cut short. "};
    const Reel *reel = deck->reel;
    const ReelLaunch *launch =
        deck->launch == REEL_NONE ? NULL : &reel->launches.items[deck->launch];
    text_print(out, "%s",
               launch && launch->outcome ? OUTCOMES[launch->outcome] : ENDINGS[reel->ending]);
    if (deck->view == VIEW_TIMELINE && reel->operations_omitted)
        text_print(out, "%s not recorded. ",
                   plural_words(reel->operations_omitted, "later operation").text);
    if (deck->view == VIEW_TIMELINE || !launch)
        return;
    if (reel_recording(reel, deck->launch) != launch)
        text_print(out, "Not recorded: launch %u, which it repeats, is shown. ", launch->repeats);
    if (deck->take)
        say_block_omissions(out, deck);
    if (deck_profile(deck)->lines_omitted)
        text_print(out, "Costs by line were not kept. ");
}
