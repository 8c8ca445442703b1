// Ways to move a deck's cursor: by stop, step, event, block or launch, and to places of interest.
#include "viz/model/request.h"
#include "viz/views/cursor.h"

// How many recorded blocks of a launch are opened in search of something.
enum { BLOCKS_SEARCHED = 8 };

bool cursor_move_stop(ViewCursor *cursor, int direction) {
    if (cursor->stops.count == 0)
        return false;
    uint32_t stop = cursor_stop(cursor);
    bool inside = cursor->view != VIEW_MEMORY && cursor_shows_block(cursor) &&
                  cursor->position < cursor->stops.items[stop].last;
    stop += direction > 0 && inside ? 0 : (uint32_t)direction;
    cursor_set_stop(cursor, stop);
    return stop < cursor->stops.count;
}

bool cursor_move_step(ViewCursor *cursor, int direction) {
    if (!cursor_shows_block(cursor) || cursor->stops.count == 0)
        return cursor_move_stop(cursor, direction);
    const Stop *stops = cursor->stops.items;
    uint32_t stop = cursor_stop(cursor),
             step = recording_event(cursor->recording, stops[stop].first)->step;
    while (stop < cursor->stops.count &&
           recording_event(cursor->recording, stops[stop].first)->step == step)
        stop += (uint32_t)direction;
    cursor_set_stop(cursor, stop);
    return stop < cursor->stops.count;
}

bool cursor_move_event(ViewCursor *cursor, int direction) {
    if (!cursor->recording || cursor->view > VIEW_LANES)
        return cursor_move_stop(cursor, direction);
    for (uint32_t position = cursor->position + (uint32_t)direction;
         position < cursor->recording->length; position += (uint32_t)direction) {
        const ReelEvent *event = recording_event(cursor->recording, position);
        if (event->kind == EVENT_INSTRUCTIONS || event->kind == EVENT_PHASE ||
            (cursor->view == VIEW_LANES && event->warp != cursor->warp))
            continue;
        cursor_set_warp(cursor, event->warp);
        cursor_set_position(cursor, position);
        return true;
    }
    return false;
}

bool cursor_move_warp(ViewCursor *cursor, int direction) {
    uint32_t before = cursor->warp;
    cursor_set_warp(cursor, cursor->warp + (uint32_t)direction);
    return cursor->warp != before;
}

bool cursor_move_block(ViewCursor *cursor, int direction) {
    size_t place = cursor_block_number(cursor) + (size_t)direction;
    if (!cursor->recording || place >= cursor->recording->launch->blocks.count)
        return false;
    uint32_t stop = cursor_stop(cursor);
    cursor_set_launch(cursor, cursor->launch, place);
    cursor_set_stop(cursor, stop);
    return true;
}

bool cursor_move_launch(ViewCursor *cursor, int direction) {
    for (uint32_t launch = cursor->launch + (uint32_t)direction;
         launch < cursor->reel->launches.count; launch += (uint32_t)direction) {
        if (cursor->reel->launches.items[launch].blocks.count > 0) {
            cursor_set_launch(cursor, launch, 0);
            return true;
        }
    }
    return false;
}

// Puts the cursor on an event, or on the end of its round where the view goes by rounds.
static void go_to_event(ViewCursor *cursor, uint32_t position) {
    cursor_set_warp(cursor, recording_event(cursor->recording, position)->warp);
    cursor_set_position(cursor, position);
    cursor_set_stop(cursor, cursor_stop(cursor));
}

// The line's first event after the cursor's stop, going round; an access if the view needs one.
static uint32_t next_on_line(const ViewCursor *cursor, ReelLocation line) {
    const BlockRecording *recording = cursor->recording;
    uint32_t other_warp = REEL_NONE;
    for (uint32_t i = 1; recording && i <= recording->length; i++) {
        uint32_t position = (cursor->position + i) % recording->length;
        const ReelEvent *event = recording_event(recording, position);
        if (!location_equal(recording_location(recording, event), line) ||
            (cursor->view == VIEW_MEMORY && !event_is_access(event)))
            continue;
        if (cursor->view == VIEW_DATAFLOW || event->warp == cursor->warp)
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

static bool go_to_host_line(ViewCursor *cursor, ReelLocation line) {
    uint32_t count = (uint32_t)cursor->reel->operations.count;
    for (uint32_t i = 1; i <= count; i++) {
        uint32_t operation = (cursor->operation + i) % count;
        if (location_equal(cursor->reel->operations.items[operation].host, line)) {
            cursor_set_view(cursor, VIEW_TIMELINE);
            cursor_set_stop(cursor, operation);
            return true;
        }
    }
    return false;
}

bool cursor_go_to_line(ViewCursor *cursor, ReelLocation line) {
    uint32_t launch = launch_that_runs(cursor->reel, line);
    if (launch == REEL_NONE && next_on_line(cursor, line) == REEL_NONE)
        return go_to_host_line(cursor, line);
    if (!cursor_shows_block(cursor) ||
        (cursor->view == VIEW_MEMORY && next_on_line(cursor, line) == REEL_NONE))
        cursor_set_view(cursor, VIEW_LANES);
    for (size_t place = 0; next_on_line(cursor, line) == REEL_NONE; place++) {
        if (place == BLOCKS_SEARCHED || place == cursor->reel->launches.items[launch].blocks.count)
            return false;
        cursor_set_launch(cursor, launch, place);
    }
    go_to_event(cursor, next_on_line(cursor, line));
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

bool cursor_go_to_worst(ViewCursor *cursor) {
    ReelLocation line;
    uint32_t launch = worst_line(cursor->reel, &line);
    size_t blocks = launch == REEL_NONE ? 0 : cursor->reel->launches.items[launch].blocks.count;
    for (size_t place = 0; place < blocks && place < BLOCKS_SEARCHED; place++) {
        Error ignored;
        BlockRecording *recording = recording_open(cursor->reel, launch, place, &ignored);
        uint32_t position = recording ? request_worst(recording, &line, REEL_NONE) : REEL_NONE;
        recording_free(recording);
        if (position != REEL_NONE) {
            cursor_set_view(cursor, VIEW_MEMORY);
            cursor_set_launch(cursor, launch, place);
            go_to_event(cursor, position);
            return true;
        }
    }
    return false;
}

static int interest_of(const ViewCursor *cursor, const ReelEvent *event) {
    bool splits = event->kind == EVENT_BRANCH && event->detail && event->detail != event->mask;
    bool is_partial = event->kind == EVENT_INSTRUCTIONS && event->mask != ALL_LANES;
    if (cursor->view == VIEW_LANES)
        return splits ? 3 : is_partial ? 2 : 1;
    return event_has_lanes(event->kind) ? 2 : 1;
}

bool cursor_go_to_line_here(ViewCursor *cursor, uint32_t line) {
    const BlockRecording *recording = cursor->recording;
    uint32_t best = REEL_NONE;
    int most = 0;
    for (uint32_t position = 0; recording && position < recording->length; position++) {
        const ReelEvent *event = recording_event(recording, position);
        if (recording_location(recording, event).line == line &&
            interest_of(cursor, event) > most) {
            most = interest_of(cursor, event);
            best = position;
        }
    }
    if (best == REEL_NONE)
        return false;
    ReelLocation location = recording_location(recording, recording_event(recording, best));
    uint32_t worst =
        cursor->view == VIEW_MEMORY ? request_worst(recording, &location, REEL_NONE) : REEL_NONE;
    go_to_event(cursor, worst == REEL_NONE ? best : worst);
    return true;
}

static bool is_place(const BlockRecording *recording, const ReelEvent *event,
                     const ReelPlace *place) {
    uint32_t lane = place->thread % WARP_SIZE;
    if (event->site != place->site || event->warp != place->thread / WARP_SIZE ||
        !lanes_have(event->mask, lane))
        return false;
    return place->space == SPACE_NONE ||
           (event_is_access(event) &&
            place->address - reel_lane(&recording->block, event, lane)->address < event->width);
}

// The first event of a place from a position on, or REEL_NONE.
static uint32_t find_place(const BlockRecording *recording, const ReelPlace *place,
                           uint32_t position) {
    for (; place->block == recording->block_index && position < recording->length; position++)
        if (is_place(recording, recording_event(recording, position), place))
            return position;
    return REEL_NONE;
}

// The later of a finding's two places, in the first step that has both; failing that, either one.
static uint32_t find_finding(const BlockRecording *recording, const ReelFinding *finding) {
    const ReelPlace *places = finding->places.items;
    uint32_t first = find_place(recording, &places[0], 0);
    uint32_t second = finding->places.count > 1 ? find_place(recording, &places[1], 0) : REEL_NONE;
    uint32_t either = first == REEL_NONE ? second : first;
    while (first != REEL_NONE && second != REEL_NONE) {
        if (recording_event(recording, first)->step == recording_event(recording, second)->step)
            return first > second ? first : second;
        if (first < second)
            first = find_place(recording, &places[0], first + 1);
        else
            second = find_place(recording, &places[1], second + 1);
    }
    return either;
}

static bool open_place(ViewCursor *cursor, uint32_t launch, const ReelPlace *place) {
    Error ignored;
    return place->site != REEL_NONE && cursor_set_block(cursor, launch, place->block, &ignored) &&
           cursor->recording;
}

void cursor_go_to_finding(ViewCursor *cursor, uint32_t index) {
    const ReelFinding *finding = &cursor->reel->findings.items[index];
    const ReelPlace *place = NULL;
    for (size_t i = 0; !place && finding->launch != REEL_NONE && i < finding->places.count; i++)
        if (open_place(cursor, finding->launch, &finding->places.items[i]))
            place = &finding->places.items[i];
    if (place) {
        cursor_set_view(cursor, place->space == SPACE_NONE ? VIEW_LANES : VIEW_DATAFLOW);
        if (cursor->view == VIEW_DATAFLOW && cursor->flow->strips.count == 0)
            cursor_set_view(cursor, VIEW_LANES);
        uint32_t position = find_finding(cursor->recording, finding);
        if (position != REEL_NONE)
            go_to_event(cursor, position);
        else
            cursor_set_stop(cursor, (uint32_t)cursor->stops.count - 1);
    } else {
        cursor_set_view(cursor, finding->launch == REEL_NONE ? VIEW_TIMELINE : VIEW_GRID);
        cursor_set_stop(cursor, finding->launch);
    }
    cursor_pick_nothing(cursor);
    cursor->finding = index;
    cursor->camera.seeks_cell = true;
}

// The longest stretch that only some lanes run; in a warp that never splits, the last.
static uint32_t longest_divergent_segment(const ViewCursor *cursor) {
    uint32_t best = (uint32_t)cursor->segments.count - 1, most = 0;
    for (uint32_t i = 0; i < cursor->segments.count; i++) {
        const WarpSegment *segment = &cursor->segments.items[i];
        if (segment->path && segment->instructions > most) {
            most = segment->instructions;
            best = i;
        }
    }
    return best;
}

static void go_to_split_warp(ViewCursor *cursor) {
    for (uint32_t position = 0; position < cursor->recording->length; position++) {
        const ReelEvent *event = recording_event(cursor->recording, position);
        uint32_t taken_mask = event->detail & event->mask;
        if (event->kind == EVENT_BRANCH && taken_mask && taken_mask != event->mask) {
            cursor_set_warp(cursor, event->warp);
            return;
        }
    }
}

void cursor_go_to_highlight(ViewCursor *cursor, bool any_warp) {
    if (!cursor->recording || !cursor_shows_block(cursor))
        return;
    if (cursor->view == VIEW_LANES && any_warp)
        go_to_split_warp(cursor);
    if (cursor->view == VIEW_MEMORY) {
        uint32_t worst =
            request_worst(cursor->recording, NULL, any_warp ? REEL_NONE : cursor->warp);
        if (worst != REEL_NONE) {
            go_to_event(cursor, worst);
            return;
        }
    }
    uint32_t stop = (uint32_t)cursor->stops.count - 1;
    while (cursor->view == VIEW_DATAFLOW && stop > 0 &&
           cursor->recording->rounds.items[stop].busy == 0)
        stop--;
    cursor_set_stop(cursor, cursor->view == VIEW_LANES ? longest_divergent_segment(cursor) : stop);
}

void cursor_replace_reel(ViewCursor *cursor, const Reel *reel) {
    ViewCursor old = *cursor;
    Error ignored;
    cursor_open(cursor, reel, old.title, old.view);
    if (old.launch < reel->launches.count &&
        !(old.recording &&
          cursor_set_block(cursor, old.launch, old.recording->block_index, &ignored)))
        cursor_set_launch(cursor, old.launch, 0);
    cursor_set_warp(cursor, old.warp);
    uint32_t stop = cursor_stop(&old);
    cursor_set_stop(cursor, stop < cursor->stops.count ? stop : (uint32_t)cursor->stops.count - 1);
    if (old.thread != REEL_NONE)
        cursor_pick_thread(cursor, old.thread);
    if (old.slot != REEL_NONE && old.view == VIEW_DATAFLOW)
        cursor_pick_named_cell(
            cursor, flow_slot_name(old.flow, &old.flow->strips.items[old.strip], old.slot).text,
            &ignored);
    cursor->camera = old.camera;
    cursor_close(&old);
}
