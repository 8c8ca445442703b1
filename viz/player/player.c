// Steps and plays a player's cursors together.
#include "viz/player/player.h"

#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>

const Scene *player_build(Player *player) {
    frame_build(&player->scene, player->cursors, player->cursor_count, &player->controls);
    return &player->scene;
}

ViewCursor *player_leader(Player *player) {
    return &player->cursors[frame_leading_side(player->cursors, player->cursor_count)];
}

static void start_moving(Player *player) {
    player->controls.progress = 0;
    player->rest_seconds = 0;
}

bool player_move(Player *player, CursorMove *move, int direction) {
    assert(direction == 1 || direction == -1);
    bool moved = false;
    for (ViewCursor *cursor = player->cursors; cursor < player->cursors + player->cursor_count;
         cursor++) {
        cursor->previous_position = cursor->position;
        moved |= move(cursor, direction);
    }
    player->controls.hidden = false;
    if (moved)
        start_moving(player);
    return moved;
}

void player_seek(Player *player, uint32_t stop) {
    for (ViewCursor *cursor = player->cursors; cursor < player->cursors + player->cursor_count;
         cursor++)
        cursor_go_to_stop(cursor, stop);
    player->controls.hidden = false;
    player->controls.progress = 1;
    player->rest_seconds = 0;
}

// Whether the stops lie inside one launch, so that moves between them are animated.
static bool steps_within_launch(const View *view) {
    return view->needs_block || view->is_continuous;
}

void player_replay(Player *player) {
    for (ViewCursor *cursor = player->cursors; cursor < player->cursors + player->cursor_count;
         cursor++) {
        uint32_t first = cursor->stops.count ? cursor->stops.items[cursor_stop(cursor)].first : 0;
        cursor->previous_position = cursor_shows_block(cursor) && first > 0 ? first - 1 : 0;
    }
    if (steps_within_launch(player->cursors->view) && !player->controls.hidden)
        start_moving(player);
}

// The cursor with fewer stops waits at its end. Going back, it moves only once the other is level.
static bool step_within_launch(Player *player, int direction) {
    if (direction > 0 || player->cursor_count == 1)
        return player_move(player, cursor_move_stop, direction);
    uint32_t stop = cursor_stop(player_leader(player));
    if (stop > 0)
        player_seek(player, stop - 1);
    return stop > 0;
}

bool player_step(Player *player, int direction) {
    Controls *controls = &player->controls;
    if (controls->hidden && direction > 0) {
        controls->hidden = false;
        player_replay(player);
        return true;
    }
    bool moved = step_within_launch(player, direction);
    if (!moved && controls->interactive && steps_within_launch(player->cursors->view) &&
        !cursor_is_beside_itself(player->cursors) &&
        player_move(player, cursor_move_launch, direction)) {
        player_seek(player, direction > 0 ? 0 : REEL_NONE);
        moved = true;
    }
    if (moved && direction > 0 && controls->quiz && player->cursors->view->needs_block) {
        controls->hidden = true;
        controls->progress = 1;
    }
    return moved;
}

void player_toggle_play(Player *player) {
    player->controls.playing = !player->controls.playing;
    if (player->controls.playing && !player_step(player, 1)) {
        player_seek(player, 0);
        player_replay(player);
    }
}

void player_pause(Player *player) {
    player->controls.playing = player->controls.hidden = false;
    player->controls.progress = 1;
}

double player_rest_seconds(const Player *player) {
    const ViewCursor *cursors = player->cursors;
    bool has_motion = cursors[frame_leading_side(cursors, player->cursor_count)].stops.count > 1;
    return cursors->view->is_continuous && has_motion ? 0 : REST_SECONDS;
}

void player_tick(Player *player, double seconds) {
    Controls *controls = &player->controls;
    seconds *= controls->speed;
    if (controls->progress < 1)
        controls->progress = fmin(1, controls->progress + seconds / MOVE_SECONDS);
    else if (controls->playing)
        player->rest_seconds += seconds;
    if (controls->playing && controls->progress == 1 &&
        player->rest_seconds >= player_rest_seconds(player))
        controls->playing = player_step(player, 1);
}

double player_idle_seconds(const Player *player) {
    const Controls *controls = &player->controls;
    if (controls->progress < 1)
        return 0;
    return controls->playing
               ? fmax(0, player_rest_seconds(player) - player->rest_seconds) / controls->speed
               : INFINITY;
}

void player_set_view(Player *player, const View *view) {
    for (uint32_t side = 0; side < player->cursor_count; side++)
        cursor_set_view(&player->cursors[side], view);
    player_pause(player);
}

void player_want_trail(Player *player, uint32_t side) {
    const ViewCursor *cursor = &player->cursors[side];
    if (cursor_shows_trail(cursor) && cursor->trail.model->wanted.count > 0)
        player->record_request = (RecordRequest){REQUEST_TRAIL, .side = side};
}

void player_follow_trail(Player *player, uint32_t side, TrailAction action, uint32_t index) {
    ViewCursor *cursor = &player->cursors[side];
    if (!cursor_act_on_trail(cursor, action, index))
        return;
    player_set_view(player, cursor->view);
    if (action == TRAIL_TO_SOURCE)
        player_want_trail(player, side);
}

void player_notify(Player *player, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(player->controls.notice, sizeof player->controls.notice, format, arguments);
    va_end(arguments);
}

void player_show_error(Player *player, const Error *error) {
    player_notify(player, "%c%s", toupper((unsigned char)*error->message), error->message + 1);
}

void player_describe(Player *player, Text *out) {
    const ViewCursor *cursor = player_leader(player);
    text_print(out, "%s", player->cursors[0].title);
    if (player->cursor_count > 1)
        text_print(out, " | %s", player->cursors[1].title);
    text_print(out, " · %s", cursor->view->title);
    if (cursor_shows_block(cursor))
        text_print(
            out, ", launch %u, %s", cursor->launch,
            format_index("block", cursor->recording->block_index, cursor->recording->launch->grid)
                .text);
    text_print(out, "%s · ",
               reel_is_sampled(cursor->reel) ? " (sampled: incomplete, counts scaled)" : "");
    size_t start = out->length;
    if (player->controls.hidden)
        text_print(out, "What happens next?");
    else if (cursor->finding != REEL_NONE && !cursor->moved_since_pick)
        text_print(out, "%s", cursor->reel->findings.items[cursor->finding].message);
    else if (!cursor->moved_since_pick || cursor->thread != REEL_NONE)
        cursor_describe_pick(out, cursor);
    if (out->length == start)
        text_print(out, "%s", text_string(&cursor->caption));
    for (size_t i = 0; i < out->length; i++)
        out->bytes[i] = out->bytes[i] == '\n' ? ' ' : out->bytes[i];
}

void player_describe_overlay(const Player *player, Text *out) {
    const Controls *controls = &player->controls;
    text_print(out, "%s", controls->notice);
    for (size_t i = 0; controls->help && i < controls->help_count; i++)
        text_print(out, "%s %s: %s.", i ? "" : "Keys.", controls->help[i].keys,
                   controls->help[i].meaning);
}
