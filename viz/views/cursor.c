// Sets a cursor's place, and keeps its recording, flow, stops and caption up to date.
#include "viz/views/cursor.h"

#include "tracer/base/utf8.h"
#include "viz/model/describe.h"
#include "viz/model/format.h"
#include "viz/views/cursor_lines.h"
#include "viz/views/cursor_trail.h"
#include "viz/views/view.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const ReelKernel *cursor_kernel(const ViewCursor *cursor) {
    if (cursor->launch == REEL_NONE)
        return NULL;
    return &cursor->reel->kernels.items[cursor->reel->launches.items[cursor->launch].kernel];
}

const ReelProfile *cursor_profile(const ViewCursor *cursor) {
    if (cursor->launch == REEL_NONE)
        return NULL;
    return &cursor->reel->profiles.items[cursor->reel->launches.items[cursor->launch].profile];
}

const BlockRound *cursor_round(const ViewCursor *cursor) {
    assert(cursor->recording);
    return &cursor->recording->rounds
                .items[recording_round_at(cursor->recording, cursor->position)];
}

const ReelLine *cursor_line(const ViewCursor *cursor, ReelLocation location) {
    const ReelProfile *profile = cursor_profile(cursor);
    for (size_t i = 0; profile && i < profile->lines.count; i++)
        if (location_equal(profile->lines.items[i].location, location))
            return &profile->lines.items[i];
    return NULL;
}

const ReelFinding *cursor_finding(const ViewCursor *cursor) {
    return cursor->finding == REEL_NONE ? NULL : &cursor->reel->findings.items[cursor->finding];
}

const ViewCursor *cursor_other(const ViewCursor *cursor) {
    return cursor->beside && cursor->beside->launch != REEL_NONE ? cursor->beside : NULL;
}

bool cursor_is_beside_itself(const ViewCursor *cursor) {
    const ViewCursor *other = cursor_other(cursor);
    return other && other->launch != cursor->launch && strcmp(other->title, cursor->title) == 0;
}

bool cursor_has_content(const ViewCursor *cursor) {
    return (!cursor->view->needs_launch || cursor->launch != REEL_NONE) &&
           (!cursor->view->needs_block || cursor->recording);
}

bool cursor_shows_block(const ViewCursor *cursor) {
    return cursor->view->needs_block && cursor->recording;
}

bool cursor_is_inside_stop(const ViewCursor *cursor) {
    if (!cursor->view->steps_by_event || cursor->stops.count == 0)
        return false;
    const Stop *stop = &cursor->stops.items[cursor_stop(cursor)];
    return cursor->position >= stop->first && cursor->position < stop->last;
}

void cursor_add_stop(ViewCursor *cursor, uint32_t first, uint32_t last, uint32_t tone,
                     const char *label) {
    assert(first <= last);
    // cursor_stop bisects the list.
    assert(cursor->stops.count == 0 || cursor->stops.items[cursor->stops.count - 1].last < first);
    Stop *stop = LIST_ADD(cursor->stops);
    *stop = (Stop){.first = first, .last = last, .tone = tone};
    size_t length = utf8_prefix_length(label, strlen(label), sizeof stop->label - sizeof "…");
    snprintf(stop->label, sizeof stop->label, "%.*s%s", (int)length, label,
             label[length] ? "…" : "");
}

void cursor_add_round_stops(ViewCursor *cursor) {
    for (size_t i = 0; i < cursor->recording->rounds.count; i++) {
        const BlockRound *round = &cursor->recording->rounds.items[i];
        cursor_add_stop(cursor, round->first, round->last, round_tone(round),
                        round->phase != REEL_NONE
                            ? cursor->reel->phases.items[round->phase]
                            : format_line(cursor->recording, round->location).text);
    }
}

void cursor_add_launch_stops(ViewCursor *cursor) {
    const Reel *reel = cursor->reel;
    for (uint32_t i = 0; i < reel->launches.count; i++) {
        uint32_t kernel = reel->launches.items[i].kernel;
        cursor_add_stop(cursor, i, i, TONE_HUE + kernel, reel->kernels.items[kernel].name);
    }
}

uint32_t cursor_tell_launch(const ViewCursor *cursor) {
    return cursor->launch;
}

void cursor_write_caption(ViewCursor *cursor) {
    text_free(&cursor->caption);
    cursor->caption = (Text){0};
    if (cursor_has_line(cursor) && cursor->line.is_stepping)
        cursor_describe_line(&cursor->caption, cursor);
    else if (cursor_is_inside_stop(cursor))
        describe_event(&cursor->caption, cursor->recording,
                       recording_event(cursor->recording, cursor->position));
    else if (cursor->stops.count > 0)
        cursor->view->caption(&cursor->caption, cursor, cursor_stop(cursor));
}

// Rebuilds all that is derived from the view, the launch, the block and the warp.
static void refresh(ViewCursor *cursor) {
    if (cursor->recording && cursor->view->needs_flow && !cursor->flow) {
        cursor->flow = flow_new(cursor->recording);
        if (cursor->thread != REEL_NONE)
            cursor_highlight_thread(cursor);
    }
    cursor->stops.count = 0;
    if (cursor_has_content(cursor))
        cursor->view->find_stops(cursor);
    if (!cursor->line.is_stepping || !cursor_has_line(cursor) ||
        cursor->line.thread / WARP_SIZE != cursor->warp)
        cursor_sync_line(cursor);
    cursor_write_caption(cursor);
}

static void open_view(ViewCursor *cursor, const View *view) {
    assert(view->find_stops && view->caption && view->draw);
    assert(view->needs_block ? view->needs_launch : view->tell && view->seek);
    assert(view->needs_block ||
           !(view->needs_flow || view->shows_one_warp || view->steps_by_event));
    assert(!view->pick_cell == !view->picked_cell_name &&
           !view->pick_cell == !view->describe_picked_cell);
    cursor->view = view;
    cursor->view_state = view->state_size ? alloc_zeroed(1, view->state_size) : NULL;
    cursor->camera = (Camera){.zoom = 1};
}

static void close_view(ViewCursor *cursor) {
    if (cursor->view->free_state)
        cursor->view->free_state(cursor->view_state);
    free(cursor->view_state);
}

static void close_recording(ViewCursor *cursor) {
    cursor_pick_nothing(cursor);
    cursor_close_lines(cursor);
    flow_free(cursor->flow);
    recording_free(cursor->recording);
    cursor->flow = NULL;
    cursor->recording = NULL;
    cursor->position = cursor->previous_position = cursor->warp = 0;
}

static void open_recording(ViewCursor *cursor, uint32_t launch, size_t index) {
    const ReelLaunch *recorded = recorded_launch(cursor->reel, launch);
    close_recording(cursor);
    cursor->launch = launch;
    if (index < recorded->blocks.count)
        cursor->recording =
            recording_open(cursor->reel, (uint32_t)(recorded - cursor->reel->launches.items), index,
                           &cursor->empty_reason);
    else if (!profile_is_counted(&cursor->reel->profiles.items[recorded->profile]))
        error_set(&cursor->empty_reason,
                  "launch %u was only timed. To record it, run again without --no-trace.", launch);
    else {
        Text command = {0};
        print_trace_command(&command, cursor->reel);
        error_set(&cursor->empty_reason,
                  "launch %u was counted, but none of its blocks was recorded lane by lane. To "
                  "record it, trace again with `%s --record-launch %u`.",
                  launch, command.bytes, launch);
        text_free(&command);
    }
}

static void select_launch_operation(ViewCursor *cursor) {
    for (uint32_t i = 0; i < cursor->reel->operations.count; i++)
        if (cursor->reel->operations.items[i].launch == cursor->launch)
            cursor->operation = i;
}

void cursor_select_launch(ViewCursor *cursor, uint32_t launch) {
    if (launch != cursor->launch)
        open_recording(cursor, launch, 0);
    select_launch_operation(cursor);
}

void cursor_set_launch(ViewCursor *cursor, uint32_t launch, size_t index) {
    open_recording(cursor, launch, index);
    select_launch_operation(cursor);
    refresh(cursor);
    if (cursor->view->needs_block) {
        cursor->camera = (Camera){.zoom = 1};
        cursor_set_stop(cursor, 0);
    }
}

bool cursor_set_block(ViewCursor *cursor, uint32_t launch, uint64_t block, Error *error) {
    size_t index = 0;
    if (!find_recorded_block(cursor->reel, launch, block, &index, error))
        return false;
    cursor_set_launch(cursor, launch, index);
    return true;
}

void cursor_open(ViewCursor *cursor, const Reel *reel, const char *title, const View *view) {
    *cursor = (ViewCursor){.reel = reel, .title = title};
    open_view(cursor, view);
    cursor_close_lines(cursor);
    cursor->launch = cursor->operation = REEL_NONE;
    cursor_pick_nothing(cursor);
    error_set(&cursor->empty_reason, "the program launched no kernel. %s", reel->ending_message);
    if (reel->launches.count > 0)
        cursor_set_launch(cursor, default_launch(reel), 0);
    if (reel->operations.count > 0 && (!view->needs_launch || cursor->operation == REEL_NONE))
        cursor->operation = 0;
    refresh(cursor);
}

void cursor_close(ViewCursor *cursor) {
    close_view(cursor);
    close_recording(cursor);
    cursor_close_trail(cursor);
    free(cursor->stops.items);
    text_free(&cursor->caption);
}

void cursor_set_view(ViewCursor *cursor, const View *view) {
    bool at_start = !cursor->view->needs_block && cursor->position == 0;
    if (view != cursor->view) {
        close_view(cursor);
        open_view(cursor, view);
    }
    refresh(cursor);
    if (at_start && view->needs_block)
        cursor_set_stop(cursor, 0);
}

bool cursor_set_shape(ViewCursor *cursor, const char *text, Error *error) {
    if (!array_shapes_add(&cursor->arrays.shapes, cursor->reel, text, error))
        return false;
    cursor->arrays.is_reshaped = true;
    refresh(cursor);
    return true;
}

void cursor_set_warp(ViewCursor *cursor, uint32_t warp) {
    if (!cursor->recording || warp >= cursor->recording->warps || warp == cursor->warp)
        return;
    // The new warp is shown as far into the round as the old one was.
    uint32_t round_first = cursor_round(cursor)->first, round_last = cursor_round(cursor)->last;
    uint32_t into_round = 0, stop = 0;
    for (uint32_t i = cursor_stop(cursor); i > 0 && cursor->stops.items[i - 1].first >= round_first;
         i--)
        into_round++;
    cursor->warp = warp;
    refresh(cursor);
    if (!cursor->view->shows_one_warp)
        return;
    while (stop + 1 < cursor->stops.count && cursor->stops.items[stop].first < round_first)
        stop++;
    for (; into_round > 0 && stop + 1 < cursor->stops.count; into_round--)
        stop += cursor->stops.items[stop + 1].first <= round_last;
    cursor_set_stop(cursor, stop);
}

static void after_moving(ViewCursor *cursor) {
    cursor->moved_since_pick = true;
    cursor->camera.scroll = 0;
    cursor->camera.source_scroll = 0;
    cursor_sync_line(cursor);
    cursor_write_caption(cursor);
}

void cursor_set_position(ViewCursor *cursor, uint32_t position) {
    assert(cursor->recording && position < cursor->recording->length);
    cursor->previous_position = cursor->position;
    cursor->position = position;
    after_moving(cursor);
}

void cursor_set_stop(ViewCursor *cursor, uint32_t stop) {
    if (stop >= cursor->stops.count)
        return;
    if (cursor->view->needs_block) {
        cursor_set_position(cursor, cursor->stops.items[stop].last);
    } else {
        cursor->view->seek(cursor, cursor->stops.items[stop].last);
        after_moving(cursor);
    }
}

uint32_t cursor_last_complete_stop(const ViewCursor *cursor) {
    const BlockRecording *recording = cursor->recording;
    uint32_t last = (uint32_t)cursor->stops.count - 1;
    if (!recording || recording->block.events_omitted == 0)
        return last;
    for (uint32_t stop = last + 1; stop-- > 0;) {
        uint32_t round = recording_round_at(recording, cursor->stops.items[stop].last);
        if (!recording->rounds.items[round].is_partial)
            return stop;
    }
    return last;
}

uint32_t cursor_stop(const ViewCursor *cursor) {
    uint32_t place = cursor->view->needs_block ? cursor->position : cursor->view->tell(cursor);
    uint32_t low = 0, high = (uint32_t)cursor->stops.count;
    while (low + 1 < high) {
        uint32_t middle = (low + high) / 2;
        if (cursor->stops.items[middle].first <= place)
            low = middle;
        else
            high = middle;
    }
    return low;
}
