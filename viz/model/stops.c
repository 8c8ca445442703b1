// Lists the stops of each view, with the colour and label that the scrubber gives them.
#include "viz/model/request.h"
#include "viz/views/cursor.h"

#include <stdio.h>

uint32_t round_tone(const BlockRound *round) {
    return round->hue == REEL_NONE ? TONE_NEUTRAL : TONE_HUE + round->hue;
}

uint32_t segment_tone(const WarpSegment *segment) {
    return TONE_HUE + segment->path;
}

uint32_t operation_tone(const ReelOperation *operation) {
    switch (operation->kind) {
    case OPERATION_LAUNCH:
        return TONE_HUE;
    case OPERATION_COPY_TO_DEVICE:
        return TONE_HUE + 2;
    case OPERATION_COPY_TO_HOST:
        return TONE_HUE + 3;
    default:
        return TONE_NEUTRAL;
    }
}

Phrase format_operation(const Reel *reel, const ReelOperation *operation) {
    if (operation->launch == REEL_NONE)
        return phrase("%s", OPERATION_KINDS[operation->kind].label);
    return phrase("%s", reel->kernels.items[reel->launches.items[operation->launch].kernel].name);
}

static void add_stop(ViewCursor *cursor, uint32_t first, uint32_t last, uint32_t tone,
                     const char *label) {
    Stop *stop = LIST_ADD(cursor->stops);
    *stop = (Stop){.first = first, .last = last, .tone = tone};
    int length = (int)sizeof stop->label - 4;
    if (snprintf(stop->label, sizeof stop->label, "%s", label) <= length)
        return;
    while (length > 0 && (label[length] & 0xc0) == 0x80)
        length--;
    snprintf(stop->label + length, 4, "…");
}

static void add_rounds(ViewCursor *cursor) {
    for (size_t i = 0; i < cursor->recording->rounds.count; i++) {
        const BlockRound *round = &cursor->recording->rounds.items[i];
        add_stop(cursor, round->first, round->last, round_tone(round),
                 round->phase != REEL_NONE ? cursor->reel->phases.items[round->phase]
                                           : phrase("line %u", round->location.line).text);
    }
}

static void add_segments(ViewCursor *cursor) {
    for (size_t i = 0; i < cursor->segments.count; i++) {
        const WarpSegment *segment = &cursor->segments.items[i];
        add_stop(cursor, segment->first, segment->last, segment_tone(segment),
                 segment->path ? "apart" : "together");
    }
}

static void add_requests(ViewCursor *cursor) {
    for (uint32_t position = 0; position < cursor->recording->length; position++) {
        const ReelEvent *event = recording_event(cursor->recording, position);
        if (event->warp != cursor->warp || !event_is_access(event))
            continue;
        MemoryRequest request = request_at(cursor->recording, position);
        add_stop(cursor, position, position, request.cost > request.ideal ? TONE_BAD : TONE_GOOD,
                 phrase("%s %s", request.verb, format_array(request.array)).text);
    }
}

void cursor_find_stops(ViewCursor *cursor) {
    const Reel *reel = cursor->reel;
    cursor->stops.count = 0;
    if (cursor->recording && cursor->view == VIEW_DATAFLOW)
        add_rounds(cursor);
    if (cursor->recording && cursor->view == VIEW_LANES)
        add_segments(cursor);
    if (cursor->recording && cursor->view == VIEW_MEMORY)
        add_requests(cursor);
    for (uint32_t i = 0; cursor->view == VIEW_GRID && i < reel->launches.count; i++) {
        uint32_t kernel = reel->launches.items[i].kernel;
        add_stop(cursor, i, i, TONE_HUE + kernel, reel->kernels.items[kernel].name);
    }
    for (uint32_t i = 0; cursor->view == VIEW_TIMELINE && i < reel->operations.count; i++) {
        const ReelOperation *operation = &reel->operations.items[i];
        add_stop(cursor, i, i, operation_tone(operation), format_operation(reel, operation).text);
    }
}
