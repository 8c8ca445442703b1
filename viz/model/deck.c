// Keeps a deck's take, flow, stops and caption true to its cursor.
#include "viz/model/deck.h"

#include <inttypes.h>
#include <stdlib.h>

const ReelLaunch *reel_recording(const Reel *reel, uint32_t launch) {
    const ReelLaunch *own = &reel->launches.items[launch];
    return own->blocks.count == 0 && own->repeats != REEL_NONE ? &reel->launches.items[own->repeats]
                                                               : own;
}

bool deck_shows_block(const Deck *deck) {
    return deck->view <= VIEW_MEMORY;
}

const ReelKernel *deck_kernel(const Deck *deck) {
    if (deck->launch == REEL_NONE)
        return NULL;
    return &deck->reel->kernels.items[deck->reel->launches.items[deck->launch].kernel];
}

const ReelProfile *deck_profile(const Deck *deck) {
    if (deck->launch == REEL_NONE)
        return NULL;
    return &deck->reel->profiles.items[deck->reel->launches.items[deck->launch].profile];
}

const Round *deck_round(const Deck *deck) {
    return &deck->take->rounds.items[take_round_at(deck->take, deck->position)];
}

size_t deck_block_place(const Deck *deck) {
    size_t place = 0;
    while (deck->take && deck->take->launch->blocks.items[place].index != deck->take->block_index)
        place++;
    return place;
}

static void refresh(Deck *deck) {
    if (deck->take && deck->view == VIEW_DATAFLOW && !deck->flow) {
        deck->flow = flow_new(deck->take);
        if (deck->thread != REEL_NONE)
            deck_pick_thread(deck, deck->thread);
    }
    if (deck->take)
        stretches_find(&deck->stretches, deck->take, deck->warp);
    deck_find_stops(deck);
    deck_write_caption(deck);
}

static void drop_take(Deck *deck) {
    deck_pick_nothing(deck);
    flow_free(deck->flow);
    take_free(deck->take);
    deck->flow = NULL;
    deck->take = NULL;
    deck->position = deck->came_from = deck->warp = 0;
}

static void open_take(Deck *deck, uint32_t launch, size_t place) {
    const ReelLaunch *recording = reel_recording(deck->reel, launch);
    drop_take(deck);
    deck->launch = launch;
    if (place < recording->blocks.count)
        deck->take = take_open(deck->reel, (uint32_t)(recording - deck->reel->launches.items),
                               place, &deck->absence);
    else if (!profile_is_counted(&deck->reel->profiles.items[recording->profile]))
        error_set(&deck->absence,
                  "launch %u was only timed. To record it, run again without --no-trace.", launch);
    else
        error_set(&deck->absence,
                  "launch %u was counted, but none of its blocks was recorded lane by lane. To "
                  "record it, trace again with `warpreel run --record-launch %u`.",
                  launch, launch);
}

static void follow_launch(Deck *deck) {
    for (uint32_t i = 0; i < deck->reel->operations.count; i++)
        if (deck->reel->operations.items[i].launch == deck->launch)
            deck->operation = i;
}

void deck_set_launch(Deck *deck, uint32_t launch, size_t place) {
    open_take(deck, launch, place);
    follow_launch(deck);
    refresh(deck);
    if (deck_shows_block(deck)) {
        deck->camera = (Camera){.zoom = 1};
        deck_set_stop(deck, 0);
    }
}

bool deck_set_block(Deck *deck, uint32_t launch, uint64_t block, Error *error) {
    const ReelLaunch *recording = reel_recording(deck->reel, launch);
    uint64_t blocks = dim3_volume(recording->grid);
    if (block >= blocks)
        return error_set(error, "there is no block %" PRIu64 ": launch %u has %s, counted from 0.",
                         block, launch, plural_words(blocks, "block").text);
    for (size_t place = 0; place < recording->blocks.count; place++) {
        if (recording->blocks.items[place].index == block) {
            deck_set_launch(deck, launch, place);
            return true;
        }
    }
    Text kept = {0};
    for (size_t place = 0; place < recording->blocks.count && place < 8; place++)
        text_print(&kept, "%s%" PRIu64,
                   place ? ", " : " Recorded: ", recording->blocks.items[place].index);
    error_set(error,
              "block %" PRIu64 " was counted, but not recorded lane by lane.%s%s To record it, "
              "trace again with `warpreel run --record-block %" PRIu64 "`.",
              block, text_string(&kept),
              recording->blocks.count > 8 ? " and more."
              : kept.length               ? "."
                                          : "",
              block);
    text_free(&kept);
    return false;
}

// The first recorded launch of the user's own kernels, or as near to that as there is.
static uint32_t opening_launch(const Reel *reel) {
    uint32_t best = 0;
    int best_merit = 0;
    for (uint32_t i = 0; i < reel->launches.count && best_merit < 2; i++) {
        const ReelLaunch *launch = &reel->launches.items[i];
        int merit = launch->blocks.count ? 2 - reel->kernels.items[launch->kernel].is_library : 0;
        if (merit > best_merit) {
            best = i;
            best_merit = merit;
        }
    }
    return best;
}

void deck_open(Deck *deck, const Reel *reel, const char *title, ViewKind view) {
    *deck = (Deck){.reel = reel, .title = title, .view = view, .camera.zoom = 1};
    deck->launch = deck->operation = REEL_NONE;
    deck_pick_nothing(deck);
    error_set(&deck->absence, "the program launched no kernel. %s", reel->ending_message);
    if (reel->launches.count > 0)
        deck_set_launch(deck, opening_launch(reel), 0);
    if (reel->operations.count > 0 && (view == VIEW_TIMELINE || deck->operation == REEL_NONE))
        deck->operation = 0;
    refresh(deck);
}

void deck_close(Deck *deck) {
    drop_take(deck);
    free(deck->stretches.items);
    free(deck->stops.items);
    text_free(&deck->caption);
}

void deck_set_view(Deck *deck, ViewKind view) {
    bool at_start = !deck_shows_block(deck) && deck->position == 0;
    if (view != deck->view)
        deck->camera = (Camera){.zoom = 1};
    deck->view = view;
    refresh(deck);
    if (at_start && deck_shows_block(deck))
        deck_set_stop(deck, 0);
}

void deck_set_warp(Deck *deck, uint32_t warp) {
    if (!deck->take || warp >= deck->take->warps || warp == deck->warp)
        return;
    // The new warp is shown as far into the round as the old one was.
    uint32_t round_first = deck_round(deck)->first, round_last = deck_round(deck)->last;
    uint32_t into_round = 0, stop = 0;
    for (uint32_t i = deck_stop(deck); i > 0 && deck->stops.items[i - 1].first >= round_first; i--)
        into_round++;
    deck->warp = warp;
    refresh(deck);
    if (deck->view != VIEW_LANES && deck->view != VIEW_MEMORY)
        return;
    while (stop + 1 < deck->stops.count && deck->stops.items[stop].first < round_first)
        stop++;
    for (; into_round > 0 && stop + 1 < deck->stops.count; into_round--)
        stop += deck->stops.items[stop + 1].first <= round_last;
    deck_set_stop(deck, stop);
}

static void after_moving(Deck *deck) {
    deck->moved_on = true;
    deck->camera.scroll = 0;
    deck->camera.source_scroll = 0;
    deck_write_caption(deck);
}

void deck_set_position(Deck *deck, uint32_t position) {
    deck->came_from = deck->position;
    deck->position = position;
    after_moving(deck);
}

void deck_set_stop(Deck *deck, uint32_t stop) {
    if (stop >= deck->stops.count)
        return;
    uint32_t last = deck->stops.items[stop].last;
    if (deck_shows_block(deck)) {
        deck_set_position(deck, last);
        return;
    }
    uint32_t launch = deck->view == VIEW_GRID ? last : deck->reel->operations.items[last].launch;
    if (launch != REEL_NONE && launch != deck->launch)
        open_take(deck, launch, 0);
    if (deck->view == VIEW_GRID)
        follow_launch(deck);
    else
        deck->operation = last;
    after_moving(deck);
}

uint32_t deck_stop(const Deck *deck) {
    uint32_t at = deck_shows_block(deck)    ? deck->position
                  : deck->view == VIEW_GRID ? deck->launch
                                            : deck->operation;
    uint32_t low = 0, high = (uint32_t)deck->stops.count;
    while (low + 1 < high) {
        uint32_t middle = (low + high) / 2;
        if (deck->stops.items[middle].first <= at)
            low = middle;
        else
            high = middle;
    }
    return low;
}
