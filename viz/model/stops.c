// Lists the stops of each view, with the colour and label that the scrubber gives them.
#include "viz/model/deck.h"
#include "viz/model/request.h"

#include <stdio.h>

uint32_t round_tone(const Round *round) {
    return round->hue == REEL_NONE ? TONE_NEUTRAL : TONE_HUE + round->hue;
}

uint32_t stretch_tone(const Stretch *stretch) {
    return TONE_HUE + stretch->path;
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

Phrase words_operation(const Reel *reel, const ReelOperation *operation) {
    static const char *const NAMES[OPERATION_KIND_COUNT] = {
        "launch", "copy to device", "copy to host", "copy on device", "copy on host", "fill"};
    if (operation->launch == REEL_NONE)
        return phrase("%s", NAMES[operation->kind]);
    return phrase("%s", reel->kernels.items[reel->launches.items[operation->launch].kernel].name);
}

static void add_stop(Deck *deck, uint32_t first, uint32_t last, uint32_t tone, const char *label) {
    Stop *stop = LIST_ADD(deck->stops);
    *stop = (Stop){.first = first, .last = last, .tone = tone};
    int length = (int)sizeof stop->label - 4;
    if (snprintf(stop->label, sizeof stop->label, "%s", label) <= length)
        return;
    while (length > 0 && (label[length] & 0xc0) == 0x80)
        length--;
    snprintf(stop->label + length, 4, "…");
}

static void add_rounds(Deck *deck) {
    for (size_t i = 0; i < deck->take->rounds.count; i++) {
        const Round *round = &deck->take->rounds.items[i];
        add_stop(deck, round->first, round->last, round_tone(round),
                 round->phase != REEL_NONE ? deck->reel->phases.items[round->phase]
                                           : phrase("line %u", round->location.line).text);
    }
}

static void add_stretches(Deck *deck) {
    for (size_t i = 0; i < deck->stretches.count; i++) {
        const Stretch *stretch = &deck->stretches.items[i];
        add_stop(deck, stretch->first, stretch->last, stretch_tone(stretch),
                 stretch->path ? "apart" : "together");
    }
}

static void add_requests(Deck *deck) {
    for (uint32_t position = 0; position < deck->take->length; position++) {
        const ReelEvent *event = take_event(deck->take, position);
        if (event->warp != deck->warp || !event_is_access(event))
            continue;
        Request request = request_at(deck->take, position);
        add_stop(deck, position, position, request.cost > request.ideal ? TONE_BAD : TONE_GOOD,
                 phrase("%s %s", request.verb, words_array(request.array)).text);
    }
}

void deck_find_stops(Deck *deck) {
    const Reel *reel = deck->reel;
    deck->stops.count = 0;
    if (deck->take && deck->view == VIEW_DATAFLOW)
        add_rounds(deck);
    if (deck->take && deck->view == VIEW_LANES)
        add_stretches(deck);
    if (deck->take && deck->view == VIEW_MEMORY)
        add_requests(deck);
    for (uint32_t i = 0; deck->view == VIEW_GRID && i < reel->launches.count; i++) {
        uint32_t kernel = reel->launches.items[i].kernel;
        add_stop(deck, i, i, TONE_HUE + kernel, reel->kernels.items[kernel].name);
    }
    for (uint32_t i = 0; deck->view == VIEW_TIMELINE && i < reel->operations.count; i++) {
        const ReelOperation *operation = &reel->operations.items[i];
        add_stop(deck, i, i, operation_tone(operation), words_operation(reel, operation).text);
    }
}
