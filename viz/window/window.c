// The viewer's window: input to the player, frames to the screen, and sleep in between.
#include "viz/player/player.h"
#include "viz/window/screen.h"

#include <math.h>

#define FRAME_SECONDS (1.0 / 60)
#define FEED_SECONDS 0.2
// The pointer rests this long before what is under it is explained.
#define HOVER_SECONDS 0.25

typedef struct {
    Player player;
    Screen *screen;
    const Feed *feed;
    Reel *fed[2]; // the latest reels from the feed
    Wish awaited;
    double ticked, polled, pointed;
    bool hovering; // an explanation is waiting for the pointer to rest
    bool stale;    // the screen is behind the player
} Viewing;

static void build(Viewing *viewing) {
    Controls *controls = &viewing->player.controls;
    screen_size(viewing->screen, &controls->width, &controls->height);
    player_build(&viewing->player);
}

static void show(Viewing *viewing) {
    Text title = {0};
    player_describe(&viewing->player, &title);
    text_print(&title, " · warpreel");
    build(viewing);
    screen_show(viewing->screen, &viewing->player.scene, title.bytes);
    text_free(&title);
    viewing->stale = false;
}

static void point(Viewing *viewing, Point at) {
    Player *player = &viewing->player;
    viewing->stale |= player->controls.pointing || player->drag != DRAG_NONE;
    player_point(player, at);
    viewing->hovering = player->controls.pointing;
    viewing->pointed = screen_clock();
    player->controls.pointing = false;
}

static void pass_on_wish(Viewing *viewing) {
    Player *player = &viewing->player;
    Wish wish = player->wish;
    player->wish.made = false;
    if (wish.made && viewing->feed &&
        viewing->feed->record(viewing->feed->context, wish.side, player->decks[wish.side].launch,
                              wish.block)) {
        viewing->awaited = wish;
        player_notify(player, "Recording that block…");
    }
}

// Unless the user has gone elsewhere in the meantime.
static void grant_wish(Viewing *viewing, uint32_t side) {
    Player *player = &viewing->player;
    const Deck *deck = &player->decks[side];
    Wish *wish = &viewing->awaited;
    if (!wish->made || wish->side != side)
        return;
    if (deck->view == VIEW_GRID && deck->launch != REEL_NONE &&
        wish->tile < reel_recording(deck->reel, deck->launch)->tiles.count)
        player_open_tile(player, side, wish->tile);
    wish->made = player->wish.made = false;
}

static void obey(Viewing *viewing, const Input *input) {
    Player *player = &viewing->player;
    if (input->kind == INPUT_MOTION) {
        point(viewing, input->at);
        return;
    }
    // Targets are indexes, and hold only in a frame of the decks as they are now.
    if (viewing->stale && input->kind != INPUT_REDRAW)
        build(viewing);
    if (input->kind == INPUT_KEY)
        player_press(player, input->key);
    else if (input->kind == INPUT_DOWN || input->kind == INPUT_UP)
        player_button(player, input->at, input->kind == INPUT_DOWN);
    else if (input->kind == INPUT_WHEEL || input->kind == INPUT_ZOOM)
        player_wheel(player, input->at, input->kind == INPUT_ZOOM);
    player->controls.pointing &= input->kind != INPUT_LEAVE;
    player->closed |= input->kind == INPUT_CLOSE;
    pass_on_wish(viewing);
    screen_set_full(viewing->screen, player->full_screen);
    viewing->hovering &= input->kind == INPUT_REDRAW;
    viewing->stale = true;
}

static void poll_feed(Viewing *viewing, uint32_t side) {
    Error news = {""};
    Reel *reel = viewing->feed->poll(viewing->feed->context, side, &news);
    if (reel || *news.message) {
        player_notify(&viewing->player, "%s", news.message);
        viewing->stale = true;
    }
    if (!reel)
        return;
    deck_replace_reel(&viewing->player.decks[side], reel);
    reel_free(viewing->fed[side]);
    viewing->fed[side] = reel;
    viewing->player.controls.progress = 1;
    grant_wish(viewing, side);
}

static void pass_time(Viewing *viewing) {
    Player *player = &viewing->player;
    double now = screen_clock();
    viewing->stale |= player_patience(player) <= now - viewing->ticked;
    player_tick(player, now - viewing->ticked);
    viewing->ticked = now;
    if (viewing->hovering && now - viewing->pointed >= HOVER_SECONDS) {
        viewing->hovering = false;
        viewing->stale = player->controls.pointing = true;
    }
    if (viewing->feed && now - viewing->polled >= FEED_SECONDS) {
        viewing->polled = now;
        for (uint32_t side = 0; side < player->deck_count; side++)
            poll_feed(viewing, side);
    }
}

// When there is next something to do without input.
static double deadline(const Viewing *viewing) {
    double time = viewing->ticked + fmax(player_patience(&viewing->player), FRAME_SECONDS);
    if (viewing->feed)
        time = fmin(time, viewing->polled + FEED_SECONDS);
    return viewing->hovering ? fmin(time, viewing->pointed + HOVER_SECONDS) : time;
}

static void run(Viewing *viewing) {
    viewing->stale = viewing->player.controls.interactive = true;
    viewing->ticked = screen_clock();
    while (!viewing->player.closed) {
        if (viewing->stale)
            show(viewing);
        Input input = screen_wait(viewing->screen, deadline(viewing) - screen_clock());
        pass_time(viewing);
        for (; input.kind != INPUT_NONE; input = screen_wait(viewing->screen, 0))
            obey(viewing, &input);
    }
}

bool viewer_open(const Showing *showing, const Feed *feed, Error *error) {
    Viewing viewing = {.feed = feed};
    if (player_open(&viewing.player, showing, false, error))
        viewing.screen =
            screen_open((int)showing->width, (int)showing->height, feed != NULL, error);
    if (viewing.screen) {
        viewing.player.full_screen = showing->full_screen;
        screen_set_full(viewing.screen, showing->full_screen);
        run(&viewing);
        screen_close(viewing.screen);
    }
    player_close(&viewing.player);
    reel_free(viewing.fed[0]);
    reel_free(viewing.fed[1]);
    return viewing.screen != NULL;
}
