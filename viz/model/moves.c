// Ways to move a deck's cursor: by stop, step, event, block or launch, and to places of interest.
#include "viz/model/deck.h"
#include "viz/model/request.h"

// How many recorded blocks of a launch are opened in search of something.
enum { BLOCKS_SEARCHED = 8 };

bool deck_move_stop(Deck *deck, int direction) {
    if (deck->stops.count == 0)
        return false;
    uint32_t stop = deck_stop(deck);
    bool inside = deck->view != VIEW_MEMORY && deck_shows_block(deck) &&
                  deck->position < deck->stops.items[stop].last;
    stop += direction > 0 && inside ? 0 : (uint32_t)direction;
    deck_set_stop(deck, stop);
    return stop < deck->stops.count;
}

bool deck_move_step(Deck *deck, int direction) {
    if (!deck_shows_block(deck) || deck->stops.count == 0)
        return deck_move_stop(deck, direction);
    const Stop *stops = deck->stops.items;
    uint32_t stop = deck_stop(deck), step = take_event(deck->take, stops[stop].first)->step;
    while (stop < deck->stops.count && take_event(deck->take, stops[stop].first)->step == step)
        stop += (uint32_t)direction;
    deck_set_stop(deck, stop);
    return stop < deck->stops.count;
}

bool deck_move_event(Deck *deck, int direction) {
    if (!deck->take || deck->view > VIEW_LANES)
        return deck_move_stop(deck, direction);
    for (uint32_t position = deck->position + (uint32_t)direction; position < deck->take->length;
         position += (uint32_t)direction) {
        const ReelEvent *event = take_event(deck->take, position);
        if (event->kind == EVENT_RUN || event->kind == EVENT_PHASE ||
            (deck->view == VIEW_LANES && event->warp != deck->warp))
            continue;
        deck_set_warp(deck, event->warp);
        deck_set_position(deck, position);
        return true;
    }
    return false;
}

bool deck_move_warp(Deck *deck, int direction) {
    uint32_t before = deck->warp;
    deck_set_warp(deck, deck->warp + (uint32_t)direction);
    return deck->warp != before;
}

bool deck_move_block(Deck *deck, int direction) {
    size_t place = deck_block_place(deck) + (size_t)direction;
    if (!deck->take || place >= deck->take->launch->blocks.count)
        return false;
    uint32_t stop = deck_stop(deck);
    deck_set_launch(deck, deck->launch, place);
    deck_set_stop(deck, stop);
    return true;
}

bool deck_move_launch(Deck *deck, int direction) {
    for (uint32_t launch = deck->launch + (uint32_t)direction; launch < deck->reel->launches.count;
         launch += (uint32_t)direction) {
        if (deck->reel->launches.items[launch].blocks.count > 0) {
            deck_set_launch(deck, launch, 0);
            return true;
        }
    }
    return false;
}

// Puts the cursor on an event, or on the end of its round where the view goes by rounds.
static void go_to_event(Deck *deck, uint32_t position) {
    deck_set_warp(deck, take_event(deck->take, position)->warp);
    deck_set_position(deck, position);
    deck_set_stop(deck, deck_stop(deck));
}

// The line's first event after the cursor's stop, going round; an access if the view needs one.
static uint32_t next_on_line(const Deck *deck, ReelLocation line) {
    const Take *take = deck->take;
    uint32_t other_warp = REEL_NONE;
    for (uint32_t i = 1; take && i <= take->length; i++) {
        uint32_t position = (deck->position + i) % take->length;
        const ReelEvent *event = take_event(take, position);
        if (!location_equal(take_location(take, event), line) ||
            (deck->view == VIEW_MEMORY && !event_is_access(event)))
            continue;
        if (deck->view == VIEW_DATAFLOW || event->warp == deck->warp)
            return position;
        other_warp = other_warp == REEL_NONE ? position : other_warp;
    }
    return other_warp;
}

static uint32_t launch_that_runs(const Reel *reel, ReelLocation line) {
    for (uint32_t i = 0; i < reel->launches.count; i++) {
        const ReelLaunch *launch = &reel->launches.items[i];
        const ReelProfile *profile = &reel->profiles.items[launch->profile];
        for (size_t j = 0; launch->blocks.count > 0 && j < profile->lines.count; j++)
            if (location_equal(profile->lines.items[j].location, line))
                return i;
    }
    return REEL_NONE;
}

static bool go_to_host_line(Deck *deck, ReelLocation line) {
    uint32_t count = (uint32_t)deck->reel->operations.count;
    for (uint32_t i = 1; i <= count; i++) {
        uint32_t operation = (deck->operation + i) % count;
        if (location_equal(deck->reel->operations.items[operation].host, line)) {
            deck_set_view(deck, VIEW_TIMELINE);
            deck_set_stop(deck, operation);
            return true;
        }
    }
    return false;
}

bool deck_go_to_line(Deck *deck, ReelLocation line) {
    uint32_t launch = launch_that_runs(deck->reel, line);
    if (launch == REEL_NONE && next_on_line(deck, line) == REEL_NONE)
        return go_to_host_line(deck, line);
    if (!deck_shows_block(deck) ||
        (deck->view == VIEW_MEMORY && next_on_line(deck, line) == REEL_NONE))
        deck_set_view(deck, VIEW_LANES);
    for (size_t place = 0; next_on_line(deck, line) == REEL_NONE; place++) {
        if (place == BLOCKS_SEARCHED || place == deck->reel->launches.items[launch].blocks.count)
            return false;
        deck_set_launch(deck, launch, place);
    }
    go_to_event(deck, next_on_line(deck, line));
    return true;
}

// The recorded launch and the line of it that waste most.
static uint32_t worst_line(const Reel *reel, ReelLocation *line) {
    uint32_t worst = REEL_NONE;
    uint64_t most = 0;
    for (uint32_t i = 0; i < reel->launches.count; i++) {
        const ReelLaunch *launch = &reel->launches.items[i];
        const ReelProfile *profile = &reel->profiles.items[launch->profile];
        for (size_t j = 0; launch->blocks.count > 0 && j < profile->lines.count; j++) {
            if (counters_waste(&profile->lines.items[j].counters) > most) {
                most = counters_waste(&profile->lines.items[j].counters);
                *line = profile->lines.items[j].location;
                worst = i;
            }
        }
    }
    return worst;
}

bool deck_go_to_worst(Deck *deck) {
    ReelLocation line;
    uint32_t launch = worst_line(deck->reel, &line);
    size_t blocks = launch == REEL_NONE ? 0 : deck->reel->launches.items[launch].blocks.count;
    for (size_t place = 0; place < blocks && place < BLOCKS_SEARCHED; place++) {
        Error ignored;
        Take *take = take_open(deck->reel, launch, place, &ignored);
        uint32_t position = take ? request_worst(take, &line, REEL_NONE) : REEL_NONE;
        take_free(take);
        if (position != REEL_NONE) {
            deck_set_view(deck, VIEW_MEMORY);
            deck_set_launch(deck, launch, place);
            go_to_event(deck, position);
            return true;
        }
    }
    return false;
}

static int interest_of(const Deck *deck, const ReelEvent *event) {
    bool splits = event->kind == EVENT_BRANCH && event->detail && event->detail != event->mask;
    bool is_partial = event->kind == EVENT_RUN && event->mask != ALL_LANES;
    if (deck->view == VIEW_LANES)
        return splits ? 3 : is_partial ? 2 : 1;
    return event_has_lanes(event->kind) ? 2 : 1;
}

bool deck_go_to_line_here(Deck *deck, uint32_t line) {
    const Take *take = deck->take;
    uint32_t best = REEL_NONE;
    int most = 0;
    for (uint32_t position = 0; take && position < take->length; position++) {
        const ReelEvent *event = take_event(take, position);
        if (take_location(take, event).line == line && interest_of(deck, event) > most) {
            most = interest_of(deck, event);
            best = position;
        }
    }
    if (best == REEL_NONE)
        return false;
    ReelLocation location = take_location(take, take_event(take, best));
    uint32_t worst =
        deck->view == VIEW_MEMORY ? request_worst(take, &location, REEL_NONE) : REEL_NONE;
    go_to_event(deck, worst == REEL_NONE ? best : worst);
    return true;
}

static bool is_place(const Take *take, const ReelEvent *event, const ReelPlace *place) {
    uint32_t lane = place->thread % WARP_SIZE;
    if (event->site != place->site || event->warp != place->thread / WARP_SIZE ||
        !lanes_have(event->mask, lane))
        return false;
    return place->space == SPACE_NONE ||
           (event_is_access(event) &&
            place->address - reel_lane(&take->block, event, lane)->address < event->width);
}

// The first event of a place from a position on, or REEL_NONE.
static uint32_t find_place(const Take *take, const ReelPlace *place, uint32_t position) {
    for (; place->block == take->block_index && position < take->length; position++)
        if (is_place(take, take_event(take, position), place))
            return position;
    return REEL_NONE;
}

// The later of a finding's two places, in the first step that has both; failing that, either one.
static uint32_t find_finding(const Take *take, const ReelFinding *finding) {
    const ReelPlace *places = finding->places.items;
    uint32_t first = find_place(take, &places[0], 0);
    uint32_t second = finding->places.count > 1 ? find_place(take, &places[1], 0) : REEL_NONE;
    uint32_t either = first == REEL_NONE ? second : first;
    while (first != REEL_NONE && second != REEL_NONE) {
        if (take_event(take, first)->step == take_event(take, second)->step)
            return first > second ? first : second;
        if (first < second)
            first = find_place(take, &places[0], first + 1);
        else
            second = find_place(take, &places[1], second + 1);
    }
    return either;
}

static bool open_place(Deck *deck, uint32_t launch, const ReelPlace *place) {
    Error ignored;
    return place->site != REEL_NONE && deck_set_block(deck, launch, place->block, &ignored) &&
           deck->take;
}

void deck_go_to_finding(Deck *deck, uint32_t index) {
    const ReelFinding *finding = &deck->reel->findings.items[index];
    const ReelPlace *place = NULL;
    for (size_t i = 0; !place && finding->launch != REEL_NONE && i < finding->places.count; i++)
        if (open_place(deck, finding->launch, &finding->places.items[i]))
            place = &finding->places.items[i];
    if (place) {
        deck_set_view(deck, place->space == SPACE_NONE ? VIEW_LANES : VIEW_DATAFLOW);
        if (deck->view == VIEW_DATAFLOW && deck->flow->strips.count == 0)
            deck_set_view(deck, VIEW_LANES);
        uint32_t position = find_finding(deck->take, finding);
        if (position != REEL_NONE)
            go_to_event(deck, position);
        else
            deck_set_stop(deck, (uint32_t)deck->stops.count - 1);
    } else {
        deck_set_view(deck, finding->launch == REEL_NONE ? VIEW_TIMELINE : VIEW_GRID);
        deck_set_stop(deck, finding->launch);
    }
    deck_pick_nothing(deck);
    deck->finding = index;
    deck->camera.seeks_cell = true;
}

// The longest stretch that only some lanes run; in a warp that never splits, the last.
static uint32_t telling_stretch(const Deck *deck) {
    uint32_t best = (uint32_t)deck->stretches.count - 1, most = 0;
    for (uint32_t i = 0; i < deck->stretches.count; i++) {
        const Stretch *stretch = &deck->stretches.items[i];
        if (stretch->path && stretch->instructions > most) {
            most = stretch->instructions;
            best = i;
        }
    }
    return best;
}

static void go_to_split_warp(Deck *deck) {
    for (uint32_t position = 0; position < deck->take->length; position++) {
        const ReelEvent *event = take_event(deck->take, position);
        uint32_t jumped = event->detail & event->mask;
        if (event->kind == EVENT_BRANCH && jumped && jumped != event->mask) {
            deck_set_warp(deck, event->warp);
            return;
        }
    }
}

void deck_go_to_highlight(Deck *deck, bool any_warp) {
    if (!deck->take || !deck_shows_block(deck))
        return;
    if (deck->view == VIEW_LANES && any_warp)
        go_to_split_warp(deck);
    if (deck->view == VIEW_MEMORY) {
        uint32_t worst = request_worst(deck->take, NULL, any_warp ? REEL_NONE : deck->warp);
        if (worst != REEL_NONE) {
            go_to_event(deck, worst);
            return;
        }
    }
    uint32_t stop = (uint32_t)deck->stops.count - 1;
    while (deck->view == VIEW_DATAFLOW && stop > 0 && deck->take->rounds.items[stop].busy == 0)
        stop--;
    deck_set_stop(deck, deck->view == VIEW_LANES ? telling_stretch(deck) : stop);
}

void deck_replace_reel(Deck *deck, const Reel *reel) {
    Deck old = *deck;
    Error ignored;
    deck_open(deck, reel, old.title, old.view);
    if (old.launch < reel->launches.count &&
        !(old.take && deck_set_block(deck, old.launch, old.take->block_index, &ignored)))
        deck_set_launch(deck, old.launch, 0);
    deck_set_warp(deck, old.warp);
    uint32_t stop = deck_stop(&old);
    deck_set_stop(deck, stop < deck->stops.count ? stop : (uint32_t)deck->stops.count - 1);
    if (old.thread != REEL_NONE)
        deck_pick_thread(deck, old.thread);
    if (old.slot != REEL_NONE && old.view == VIEW_DATAFLOW)
        deck_pick_named_cell(
            deck, flow_slot_name(old.flow, &old.flow->strips.items[old.strip], old.slot).text,
            &ignored);
    deck->camera = old.camera;
    deck_close(&old);
}
