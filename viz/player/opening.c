// Sets a player to what a Showing asks for, and says so when the reel has no such place.
#include "viz/model/request.h"
#include "viz/player/player.h"

#include <inttypes.h>

Showing viewer_showing(const Reel *reel, const char *title) {
    return (Showing){.reels = {reel},
                     .titles = {title},
                     .launch = UNCHOSEN,
                     .block = UNCHOSEN,
                     .step = UNCHOSEN,
                     .round = UNCHOSEN,
                     .warp = UNCHOSEN,
                     .thread = UNCHOSEN,
                     .finding = UNCHOSEN,
                     .line = UNCHOSEN,
                     .stops = UNCHOSEN,
                     .processors = 4,
                     .text_percent = 100,
                     .speed_percent = 100};
}

static bool check_index(uint64_t index, uint64_t count, const char *noun, const char *owner,
                        Error *error) {
    return index == UNCHOSEN || index < count ||
           error_set(error, "there is no %s %" PRIu64 ": %s has %s%s.", noun, index, owner,
                     plural_words(count, noun).text, count ? ", counted from 0" : "");
}

static bool is_within(const Take *take, uint32_t position, uint64_t step, uint64_t number) {
    const Round *round = &take->rounds.items[take_round_at(take, position)];
    return round->step == step && (number == UNCHOSEN || round->number == number);
}

static uint64_t waste_at(const Deck *deck, uint32_t stop) {
    if (deck->view != VIEW_MEMORY)
        return 0;
    Request request = request_at(deck->take, deck->stops.items[stop].first);
    return request.cost > request.ideal ? request.cost - request.ideal : 0;
}

// The step's first stop, or for a still its most wasteful, and of those the last.
static uint32_t stop_in_step(const Deck *deck, uint64_t step, uint64_t number, bool still) {
    uint32_t best = REEL_NONE;
    for (uint32_t stop = 0; stop < deck->stops.count; stop++)
        if (is_within(deck->take, deck->stops.items[stop].last, step, number) &&
            (best == REEL_NONE || (still && waste_at(deck, stop) >= waste_at(deck, best))))
            best = stop;
    return best;
}

static bool go_to_step(Deck *deck, const Showing *showing, bool still, Error *error) {
    const Take *take = deck->take;
    uint64_t step = showing->step == UNCHOSEN ? 0 : showing->step;
    if (!check_index(step, take->block.steps.count, "step", "the block", error))
        return false;
    uint32_t rounds = take->block.steps.items[step].rounds;
    if (!check_index(showing->round, rounds ? rounds : 1, "round", "the step", error))
        return false;
    bool any_warp = showing->warp == UNCHOSEN && showing->thread == UNCHOSEN;
    uint32_t stop = stop_in_step(deck, step, showing->round, still);
    for (uint32_t warp = 1; stop == REEL_NONE && any_warp && warp < take->warps; warp++) {
        deck_set_warp(deck, warp);
        stop = stop_in_step(deck, step, showing->round, still);
    }
    if (stop == REEL_NONE)
        return error_set(error, "step %" PRIu64 " has no %s%s.", step,
                         deck->view == VIEW_MEMORY ? "access to memory" : "recorded event",
                         any_warp ? "" : phrase(" by warp %u", deck->warp).text);
    deck_set_stop(deck, stop);
    return true;
}

static bool go_to_block(Deck *deck, const Showing *showing, Error *error) {
    const Reel *reel = deck->reel;
    if (!check_index(showing->launch, reel->launches.count, "launch", deck->title, error) ||
        !check_index(showing->finding, reel->findings.count, "finding", deck->title, error))
        return false;
    if (showing->launch != UNCHOSEN)
        deck_set_launch(deck, (uint32_t)showing->launch, 0);
    if (showing->block == UNCHOSEN)
        return true;
    return deck->launch == REEL_NONE ? error_set(error, "%s", deck->absence.message)
                                     : deck_set_block(deck, deck->launch, showing->block, error);
}

static bool go_within_block(Deck *deck, const Showing *showing, bool still, Error *error) {
    bool has_step = showing->step != UNCHOSEN || showing->round != UNCHOSEN;
    bool has_warp = showing->warp != UNCHOSEN || showing->thread != UNCHOSEN;
    if (!deck->take)
        return !(has_step || has_warp) || error_set(error, "%s", deck->absence.message);
    if (!check_index(showing->warp, deck->take->warps, "warp", "the block", error) ||
        !check_index(showing->thread, deck->take->threads, "thread", "the block", error))
        return false;
    if (showing->thread != UNCHOSEN)
        deck_pick_thread(deck, (uint32_t)showing->thread);
    if (showing->warp != UNCHOSEN)
        deck_set_warp(deck, (uint32_t)showing->warp);
    if (has_step && deck_shows_block(deck))
        return go_to_step(deck, showing, still, error);
    if (still)
        deck_go_to_highlight(deck, !has_warp);
    return true;
}

static bool go_to_cell(Deck *deck, const Showing *showing, Error *error) {
    bool anywhere = (showing->launch & showing->block & showing->step) == UNCHOSEN;
    return deck_find_cell(deck, showing->cell, anywhere, error);
}

// The second of two reels follows the first's choices as far as it has such places.
static void follow(Deck *deck, const Showing *showing, bool still) {
    Error ignored;
    Showing place = *showing;
    place.finding = UNCHOSEN;
    go_to_block(deck, &place, &ignored);
    if (!go_within_block(deck, &place, still, &ignored))
        deck_set_stop(deck, (uint32_t)deck->stops.count - 1);
    if (showing->cell)
        go_to_cell(deck, showing, &ignored);
}

// A side with no wasteful access shows the one that stands where the other's worst does.
static void align_accesses(Deck *decks) {
    if (decks[0].stops.count == 0 || decks[1].stops.count == 0)
        return;
    for (uint32_t side = 0; side < 2; side++)
        if (waste_at(&decks[side], deck_stop(&decks[side])) == 0)
            deck_set_stop(&decks[side], deck_stop(&decks[1 - side]));
}

static Controls controls_for(const Showing *showing, bool still) {
    return (Controls){.width = (int)showing->width,
                      .height = (int)showing->height,
                      .text_size = (double)showing->text_percent / 100,
                      .dark = showing->dark,
                      .source = !showing->no_source && !showing->bare,
                      .bare = showing->bare,
                      .ptx = showing->ptx,
                      .quiz = showing->quiz,
                      .hidden = showing->quiz && showing->view <= VIEW_MEMORY,
                      .overview = still && showing->step == UNCHOSEN && !showing->quiz,
                      .metric = showing->metric,
                      .processors = (uint32_t)showing->processors,
                      .speed = (double)showing->speed_percent / 100,
                      .progress = 1};
}

bool player_open(Player *player, const Showing *showing, bool still, Error *error) {
    *player = (Player){.controls = controls_for(showing, still)};
    player->scene.fonts = fonts_open(error);
    if (!player->scene.fonts)
        return false;
    for (uint32_t side = 0; side < 2 && showing->reels[side]; side++, player->deck_count++)
        deck_open(&player->decks[side], showing->reels[side], showing->titles[side], showing->view);
    Deck *deck = player->decks;
    if (!go_to_block(deck, showing, error) || !go_within_block(deck, showing, still, error))
        return false;
    if (showing->cell && !go_to_cell(deck, showing, error))
        return false;
    if (showing->line != UNCHOSEN && !deck_go_to_line_here(deck, (uint32_t)showing->line))
        return error_set(
            error,
            "line %" PRIu64
            " does not run in the block that is shown. Choose its --launch and --block.",
            showing->line);
    if (showing->worst && !deck_go_to_worst(deck))
        return error_set(error, "no recorded access of %s costs more than its ideal.", deck->title);
    if (showing->finding != UNCHOSEN)
        deck_go_to_finding(deck, (uint32_t)showing->finding);
    if (player->deck_count > 1) {
        deck_set_view(&player->decks[1], deck->view);
        follow(&player->decks[1], showing, still);
        if (player->controls.overview && deck->view == VIEW_MEMORY)
            align_accesses(player->decks);
    }
    return true;
}

void player_close(Player *player) {
    for (uint32_t side = 0; side < player->deck_count; side++)
        deck_close(&player->decks[side]);
    scene_free(&player->scene);
    fonts_close(player->scene.fonts);
}
