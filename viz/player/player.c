// Steps and plays a player's decks together.
#include "viz/player/player.h"

#include "viz/model/sentences.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

const Scene *player_build(Player *player) {
    frame_build(&player->scene, player->decks, player->deck_count, &player->controls);
    return &player->scene;
}

Deck *player_leader(Player *player) {
    return &player->decks[frame_leading_deck(player->decks, player->deck_count)];
}

static void start_moving(Player *player) {
    player->controls.progress = 0;
    player->rested = 0;
}

bool player_move(Player *player, Move *move, int direction) {
    bool moved = false;
    for (Deck *deck = player->decks; deck < player->decks + player->deck_count; deck++) {
        deck->came_from = deck->position;
        moved |= move(deck, direction);
    }
    player->controls.hidden = false;
    if (moved)
        start_moving(player);
    return moved;
}

void player_seek(Player *player, uint32_t stop) {
    for (Deck *deck = player->decks; deck < player->decks + player->deck_count; deck++)
        deck_set_stop(deck, stop < deck->stops.count ? stop : (uint32_t)deck->stops.count - 1);
    player->controls.hidden = false;
    player->controls.progress = 1;
    player->rested = 0;
}

void player_replay(Player *player) {
    for (Deck *deck = player->decks; deck < player->decks + player->deck_count; deck++) {
        uint32_t first = deck->stops.count ? deck->stops.items[deck_stop(deck)].first : 0;
        deck->came_from = deck_shows_block(deck) && first > 0 ? first - 1 : 0;
    }
    if (deck_shows_block(player->decks) && !player->controls.hidden)
        start_moving(player);
}

// The shorter of two decks waits at its end, and so sets off again only when the longer is back.
static bool step_within_launch(Player *player, int direction) {
    if (direction > 0 || player->deck_count == 1)
        return player_move(player, deck_move_stop, direction);
    uint32_t stop = deck_stop(player_leader(player));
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
    if (!moved && controls->interactive && deck_shows_block(player->decks) &&
        player_move(player, deck_move_launch, direction)) {
        player_seek(player, direction > 0 ? 0 : REEL_NONE);
        moved = true;
    }
    if (moved && direction > 0 && controls->quiz && deck_shows_block(player->decks)) {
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

void player_settle(Player *player) {
    player->controls.playing = player->controls.hidden = false;
    player->controls.progress = 1;
}

void player_tick(Player *player, double seconds) {
    Controls *controls = &player->controls;
    seconds *= controls->speed;
    if (controls->progress < 1) {
        controls->progress = fmin(1, controls->progress + seconds / MOVE_SECONDS);
    } else if (controls->playing) {
        player->rested += seconds;
        if (player->rested >= REST_SECONDS)
            controls->playing = player_step(player, 1);
    }
}

double player_patience(const Player *player) {
    const Controls *controls = &player->controls;
    if (controls->progress < 1)
        return 0;
    return controls->playing ? fmax(0, REST_SECONDS - player->rested) / controls->speed : INFINITY;
}

void player_set_view(Player *player, ViewKind view) {
    for (uint32_t side = 0; side < player->deck_count; side++)
        deck_set_view(&player->decks[side], view);
    player_settle(player);
}

void player_notify(Player *player, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(player->controls.notice, sizeof player->controls.notice, format, arguments);
    va_end(arguments);
}

void player_complain(Player *player, const Error *error) {
    player_notify(player, "%c%s", toupper((unsigned char)*error->message), error->message + 1);
}

void player_describe(Player *player, Text *out) {
    const Deck *deck = player_leader(player);
    text_print(out, "%s", player->decks[0].title);
    if (player->deck_count > 1)
        text_print(out, " | %s", player->decks[1].title);
    text_print(out, " · %s", view_name(deck->view));
    if (deck->take && deck_shows_block(deck))
        text_print(out, ", launch %u, %s", deck->launch,
                   words_member("block", deck->take->block_index, deck->take->launch->grid).text);
    text_print(out, " · ");
    size_t start = out->length;
    if (player->controls.hidden)
        text_print(out, "What happens next?");
    else if (deck->finding != REEL_NONE && !deck->moved_on)
        text_print(out, "%s", deck->reel->findings.items[deck->finding].message);
    else if (!deck->moved_on || deck->thread != REEL_NONE)
        say_pick(out, deck);
    if (out->length == start)
        text_print(out, "%s", text_string(&deck->caption));
    for (size_t i = 0; i < out->length; i++)
        out->bytes[i] = out->bytes[i] == '\n' ? ' ' : out->bytes[i];
}
