// Opens a player at the place that its ViewOptions choose, or says why the reel has no such place.
#include "viz/model/array_future.h"
#include "viz/player/navigate.h"
#include "viz/player/player.h"
#include "viz/views/cursor_lines.h"
#include "viz/views/cursor_trail.h"

#include <assert.h>
#include <inttypes.h>

static bool check_index(uint64_t index, uint64_t count, const char *noun, const char *owner,
                        Error *error) {
    return index == OPTION_UNSET || index < count ||
           error_set(error, "there is no %s %" PRIu64 ": %s has %s%s.", noun, index, owner,
                     format_plural(count, noun).text, count ? ", counted from 0" : "");
}

static uint64_t waste_at(const ViewCursor *cursor, uint32_t stop) {
    return cursor->view->stop_waste ? cursor->view->stop_waste(cursor, stop) : 0;
}

static bool is_within(const BlockRecording *recording, uint32_t position, uint64_t step,
                      uint64_t number) {
    const BlockRound *round = &recording->rounds.items[recording_round_at(recording, position)];
    return round->step == step && (number == OPTION_UNSET || round->number == number);
}

// The step's first stop. For a still, its most wasteful stop, and the last of those that tie.
static uint32_t stop_in_step(const ViewCursor *cursor, uint64_t step, uint64_t number, bool still) {
    uint32_t best = REEL_NONE;
    for (uint32_t stop = 0; stop < cursor->stops.count; stop++)
        if (is_within(cursor->recording, cursor->stops.items[stop].last, step, number) &&
            (best == REEL_NONE || (still && waste_at(cursor, stop) >= waste_at(cursor, best))))
            best = stop;
    return best;
}

static bool go_to_step(ViewCursor *cursor, const ViewOptions *options, bool still, Error *error) {
    const BlockRecording *recording = cursor->recording;
    uint64_t step = options->step == OPTION_UNSET ? 0 : options->step;
    if (!check_index(step, recording->block.steps.count, "step",
                     recording->is_cut ? "the recording, which is cut short," : "the block", error))
        return false;
    uint32_t rounds = recording->block.steps.items[step].rounds;
    if (!check_index(options->round, rounds ? rounds : 1, "round", "the step", error))
        return false;
    bool any_warp = options->warp == OPTION_UNSET && options->thread == OPTION_UNSET;
    uint32_t stop = stop_in_step(cursor, step, options->round, still);
    for (uint32_t warp = 1; stop == REEL_NONE && any_warp && warp < recording->warps; warp++) {
        cursor_set_warp(cursor, warp);
        stop = stop_in_step(cursor, step, options->round, still);
    }
    if (stop == REEL_NONE)
        return error_set(error, "step %" PRIu64 " has no %s%s%s.", step,
                         cursor->view->event_noun ? cursor->view->event_noun : "recorded event",
                         any_warp ? "" : phrase(" by warp %u", cursor->warp).text,
                         step + 1 == recording->block.steps.count ? format_until_cut(recording)
                                                                  : "");
    cursor_set_stop(cursor, stop);
    return true;
}

static bool go_to_block(ViewCursor *cursor, const ViewOptions *options, Error *error) {
    const Reel *reel = cursor->reel;
    if (!check_index(options->launch, reel->launches.count, "launch", cursor->title, error) ||
        !check_index(options->finding, reel->findings.count, "finding", cursor->title, error))
        return false;
    if (options->launch != OPTION_UNSET)
        cursor_set_launch(cursor, (uint32_t)options->launch, 0);
    if (options->block == OPTION_UNSET)
        return true;
    return cursor->launch == REEL_NONE
               ? error_set(error, "%s", cursor->empty_reason.message)
               : cursor_set_block(cursor, cursor->launch, options->block, error);
}

static bool go_to_warp(ViewCursor *cursor, const ViewOptions *options, Error *error) {
    if (!check_index(options->warp, cursor->recording->warps, "warp", "the block", error) ||
        !check_index(options->thread, cursor->recording->threads, "thread", "the block", error))
        return false;
    if (options->thread != OPTION_UNSET)
        cursor_pick_thread(cursor, (uint32_t)options->thread);
    if (options->warp != OPTION_UNSET)
        cursor_set_warp(cursor, (uint32_t)options->warp);
    return true;
}

static bool go_within_block(ViewCursor *cursor, const ViewOptions *options, bool still,
                            Error *error) {
    bool has_step = options->step != OPTION_UNSET || options->round != OPTION_UNSET;
    bool has_warp = options->warp != OPTION_UNSET || options->thread != OPTION_UNSET;
    if (cursor->view->is_continuous && options->step != OPTION_UNSET) {
        cursor_go_to_stop(cursor, (uint32_t)options->step);
        return check_index(options->step, cursor->stops.count, "step", "this view", error);
    }
    if (!cursor->recording && (has_step || has_warp))
        return error_set(error, "%s", cursor->empty_reason.message);
    if (has_warp && !go_to_warp(cursor, options, error))
        return false;
    if (has_step && cursor->view->needs_block)
        return go_to_step(cursor, options, still, error);
    if (still && cursor->view->go_to_highlight && cursor_has_content(cursor))
        cursor->view->go_to_highlight(cursor, !has_warp);
    else if (cursor->view->follows_thread)
        cursor_go_to_end_line(cursor, -1);
    return true;
}

static bool go_to_cell(ViewCursor *cursor, const ViewOptions *options, Error *error) {
    bool anywhere = (options->block & options->step) == OPTION_UNSET;
    bool wants_thread = cursor->view->follows_thread;
    if (!navigate_to_cell(cursor, options->cell, (uint32_t)options->launch, anywhere, error))
        return false;
    return !wants_thread || cursor_act_on_trail(cursor, TRAIL_TO_THREAD, 0) ||
           error_set(error,
                     "no recorded thread wrote %s, so the thread view has none to show. Try --view "
                     "arrays.",
                     options->cell);
}

// Applies the options to the second reel too, and ignores those that it has no place for.
static void follow(ViewCursor *cursor, const ViewOptions *options, bool still) {
    Error ignored;
    ViewOptions place = *options;
    place.finding = OPTION_UNSET;
    place.launch = options->other_launch == OPTION_UNSET ? place.launch : options->other_launch;
    go_to_block(cursor, &place, &ignored);
    if (!go_within_block(cursor, &place, still, &ignored))
        cursor_go_to_stop(cursor, REEL_NONE);
    if (options->cell)
        go_to_cell(cursor, options, &ignored);
}

// A side with no wasteful access goes to the other side's stop. If neither has one, both go to the
// earlier stop, as accesses lose lanes towards the end of a tree.
static void align_accesses(ViewCursor *cursors) {
    if (cursors[0].stops.count == 0 || cursors[1].stops.count == 0)
        return;
    uint32_t stops[] = {cursor_stop(&cursors[0]), cursor_stop(&cursors[1])};
    bool wastes[] = {waste_at(&cursors[0], stops[0]) > 0, waste_at(&cursors[1], stops[1]) > 0};
    for (uint32_t side = 0; side < 2; side++)
        if (!wastes[side] && (wastes[1 - side] || stops[1 - side] < stops[side]))
            cursor_set_stop(&cursors[side], stops[1 - side]);
}

static Controls controls_for(const ViewOptions *options, bool still) {
    return (Controls){.width = (int)options->width,
                      .height = (int)options->height,
                      .text_size = (double)options->text_percent / 100,
                      .dark = options->dark,
                      .source = !options->no_source && !options->bare,
                      .bare = options->bare,
                      .ptx = options->ptx,
                      .all_arrows = options->all_arrows,
                      .quiz = options->quiz,
                      .hidden = options->quiz && view_named(options->view)->needs_block,
                      .overview = still && options->step == OPTION_UNSET && !options->quiz,
                      .metric = options->metric,
                      .processors = (uint32_t)options->processors,
                      .speed = (double)options->speed_percent / 100,
                      .progress = 1};
}

static bool check_other_launch(const ViewOptions *options, Error *error) {
    if (options->reels[1])
        return check_index(options->other_launch, options->reels[1]->launches.count, "launch",
                           options->titles[1], error);
    return options->other_launch == OPTION_UNSET ||
           error_set(error, "--other-launch is for a second reel. To compare two launches of one "
                            "reel, name it twice.");
}

// A shape has to fit only one of two reels.
static bool choose_array_options(Player *player, const ViewOptions *options, Error *error) {
    for (uint32_t side = 0; side < player->cursor_count; side++)
        player->cursors[side].arrays.coloring = options->coloring;
    for (uint32_t i = 0; i < options->shape_count; i++) {
        bool fits = false;
        for (uint32_t side = player->cursor_count; side-- > 0;)
            fits |= cursor_set_shape(&player->cursors[side], options->shapes[i], error);
        if (!fits)
            return false;
    }
    return true;
}

// Turns coordinates into indexes, by the shapes of the first reel's launch.
static bool resolve_coordinates(ViewOptions *options, Error *error) {
    const Reel *reel = options->reels[0];
    uint64_t index = options->launch == OPTION_UNSET ? default_launch(reel) : options->launch;
    const ReelLaunch *launch = index < reel->launches.count ? &reel->launches.items[index] : NULL;
    return !launch ||
           ((!options->block_at ||
             parse_index(options->block_at, "block", launch->grid, &options->block, error)) &&
            (!options->thread_at ||
             parse_index(options->thread_at, "thread", launch->block, &options->thread, error)));
}

// With no other place asked for, a failed case opens at the launch that has its wrong cells.
static void choose_failed_launch(ViewOptions *options) {
    // OPTION_UNSET has every bit set, so the & of the options is that only if all are unset.
    bool has_place =
        (options->launch & options->block & options->step & options->round & options->warp &
         options->thread & options->line & options->finding) != OPTION_UNSET ||
        options->block_at || options->thread_at || options->cell || options->condition ||
        options->worst || options->reels[1];
    uint32_t launch = has_place ? REEL_NONE : launch_of_first_wrong_cell(options->reels[0]);
    if (launch != REEL_NONE)
        options->launch = launch;
}

bool player_place(Player *player, const ViewOptions *given, bool still, Error *error) {
    ViewOptions resolved = *given;
    const ViewOptions *options = &resolved;
    assert(options->reels[0] && options->speed_percent > 0 && options->processors > 0);
    *player = (Player){.controls = controls_for(options, still)};
    choose_failed_launch(&resolved);
    if (!check_other_launch(options, error) || !resolve_coordinates(&resolved, error))
        return false;
    for (uint32_t side = 0; side < 2 && options->reels[side]; side++, player->cursor_count++)
        cursor_open(&player->cursors[side], options->reels[side], options->titles[side],
                    view_named(options->view));
    for (uint32_t side = 0; player->cursor_count == 2 && side < 2; side++)
        player->cursors[side].beside = &player->cursors[1 - side];
    ViewCursor *cursor = player->cursors;
    if (!choose_array_options(player, options, error) || !go_to_block(cursor, options, error) ||
        !go_within_block(cursor, options, still, error))
        return false;
    if (options->cell && !go_to_cell(cursor, options, error))
        return false;
    if (options->condition && !cursor_find_condition(cursor, options->condition, true, error))
        return false;
    if (options->line != OPTION_UNSET &&
        !(cursor->view->follows_thread &&
          cursor_go_to_run(cursor, (ReelLocation){REEL_NONE, (uint32_t)options->line})) &&
        !navigate_to_line_in_block(cursor, (uint32_t)options->line))
        return error_set(
            error,
            "line %" PRIu64
            " does not run in the block that is shown%s. Choose its --launch and --block.",
            options->line, cursor->recording ? format_until_cut(cursor->recording) : "");
    if (options->worst && !navigate_to_worst(cursor))
        return error_set(error, "no recorded access of %s costs more than its ideal.",
                         cursor->title);
    if (options->finding != OPTION_UNSET)
        navigate_to_finding(cursor, (uint32_t)options->finding);
    if (player->cursor_count > 1) {
        cursor_set_view(&player->cursors[1], cursor->view);
        follow(&player->cursors[1], options, still);
        if (player->controls.overview && cursor->view->stop_waste)
            align_accesses(player->cursors);
    }
    return true;
}

bool player_open(Player *player, const ViewOptions *options, bool still, Error *error) {
    return player_place(player, options, still, error) &&
           (player->scene.fonts = fonts_open(error)) != NULL;
}

bool player_check_content(const Player *player, Error *error) {
    const ViewCursor *cursor = player->cursors;
    return cursor_has_content(cursor) || error_set(error, "%s has nothing to draw: %s",
                                                   cursor->title, cursor->empty_reason.message);
}

void player_close(Player *player) {
    for (uint32_t side = 0; side < player->cursor_count; side++)
        cursor_close(&player->cursors[side]);
    scene_free(&player->scene);
    fonts_close(player->scene.fonts);
}
