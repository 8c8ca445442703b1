// What floats above a frame: the explanation under the pointer, a notice, and the list of keys.
#include "tracer/reel/memory_model.h"
#include "viz/model/request.h"
#include "viz/views/stage.h"

#define PADDING 10.0

// All the lanes of an access that ask for the same sector, or the same bank, as one of them.
static void say_sharers(Text *out, const Take *take, Target target) {
    Request request = request_at(take, target.within);
    uint64_t address = request.addresses[target.index];
    bool bank = target.kind == TARGET_WORD;
    uint32_t sharers = 0;
    EACH_LANE(lane, request.event->mask) {
        uint64_t other = request.addresses[lane];
        sharers += bank ? other / BANK_BYTES % BANK_COUNT == address / BANK_BYTES % BANK_COUNT
                        : other / SECTOR_BYTES == address / SECTOR_BYTES;
    }
    text_print(out, "Lane %u ", target.index);
    say_lane(out, take, request.event, target.index);
    if (bank)
        text_print(out, ".\nThat is in bank %u, which %s use%s. A bank serves one word at a time.",
                   (uint32_t)(address / BANK_BYTES % BANK_COUNT),
                   plural_words(sharers, "lane").text, sharers == 1 ? "s" : "");
    else
        text_print(out, ".\nIts sector serves %s. All 32 bytes move, wanted or not.",
                   plural_words(sharers, "lane").text);
}

static void say_lane_or_thread(Text *out, const Deck *deck, Target target) {
    if (target.within == REEL_NONE) {
        say_thread(out, deck, target.index);
    } else {
        const ReelEvent *event = take_event(deck->take, target.within);
        uint32_t lane = target.index % WARP_SIZE;
        text_print(out, "%s, lane %u of warp %u, ",
                   words_member("Thread", target.index, deck->take->launch->block).text, lane,
                   event->warp);
        if (!lanes_have(event->mask, lane))
            text_print(out, "is masked off");
        else if (event_has_lanes(event->kind))
            say_lane(out, deck->take, event, lane);
        else
            text_print(out, "runs");
        text_print(out, " at line %u.", take_location(deck->take, event).line);
    }
    text_print(out, "\nClick to follow it.");
}

static void say_control(Text *out, const Deck *deck, Target target) {
    static const char *const VIEWS[VIEW_COUNT] = {
        "Values in memory, round by round, and which came from which.",
        "One warp's lanes against time: which ran, and where they split and rejoined.",
        "One warp's accesses: lanes to sectors in global memory, and to banks in shared.",
        "All the blocks and warps of a launch, to pick one from.",
        "Launches and copies, by stream and device."};
    static const char *const METRICS[METRIC_COUNT] = {
        "Active lanes per warp instruction, over 32.", "The share of branches that split a warp.",
        "The share of bytes moved to and from global memory that no lane asked for."};
    if (target.kind == TARGET_VIEW)
        text_print(out, "%s", VIEWS[target.index]);
    else if (target.kind == TARGET_METRIC)
        text_print(out, "%s", METRICS[target.index]);
    else if (target.kind == TARGET_PLAY)
        text_print(out, "Play or pause (Space).");
    else if (target.kind == TARGET_FINDING)
        text_print(out, "%s", deck->reel->findings.items[target.index].message);
    else if (target.kind == TARGET_STOP)
        text_print(out, "%s", deck->stops.items[target.index].label);
    else if (target.kind == TARGET_PROCESSORS)
        text_print(out, "Each round costs its busy threads over the number of processors, "
                        "rounded up. The keys < and > change that number.");
}

static void say_target(Text *out, const Deck *deck, Target target) {
    switch (target.kind) {
    case TARGET_LINE:
        say_line(out, deck, (ReelLocation){target.within, target.index});
        break;
    case TARGET_CELL:
        say_cell(out, deck->flow, target.index, target.within);
        break;
    case TARGET_ROUND:
        say_round(out, deck->take, &deck->take->rounds.items[target.index]);
        break;
    case TARGET_THREAD:
        say_lane_or_thread(out, deck, target);
        break;
    case TARGET_STRETCH:
        say_stretch(out, deck, &deck->stretches.items[target.index]);
        break;
    case TARGET_REQUEST:
        say_request(out, deck->take, target.index);
        break;
    case TARGET_SECTOR:
    case TARGET_WORD:
        say_sharers(out, deck->take, target);
        break;
    case TARGET_TILE:
        say_tile(out, deck, &reel_recording(deck->reel, deck->launch)->tiles.items[target.index]);
        break;
    case TARGET_OPERATION:
        say_operation(out, deck->reel, &deck->reel->operations.items[target.index]);
        break;
    default:
        say_control(out, deck, target);
    }
}

// Light words on a dark card, whose corner is as near to `at` as the frame allows.
static void draw_card(const Stage *stage, Point at, Style style, const char *text) {
    Scene *scene = stage->scene;
    double spacing = style.size * LINE_SPACING;
    uint32_t lines =
        (uint32_t)fmin(scene_count_lines(scene, style, text), scene->height / spacing - 6);
    Box card = {0, 0, fmin(style.room, scene_measure(scene, style, text)) + 2 * PADDING,
                lines * spacing + PADDING};
    card.x = clamp(at.x - card.width * (int)style.align / 2, 6, scene->width - card.width - 6);
    card.y = fmax(6, at.y + card.height > scene->height - 6 ? at.y - card.height - 34 : at.y);
    style.align = ALIGN_LEFT;
    scene_fill(scene, card, 6, stage->theme->ink);
    scene_paragraph(scene, (Point){card.x + PADDING, card.y + (PADDING + spacing) / 2}, style,
                    lines, text);
}

void draw_tooltip(const Stage *stages) {
    Point pointer = stages->controls->pointer;
    const Shape *shape = scene_hit(stages->scene, pointer, TARGET_NONE);
    if (!shape || stages->controls->quiz)
        return;
    Text text = {0};
    say_target(&text, stages[shape->target.side].deck, shape->target);
    if (text.length > 0)
        draw_card(stages, (Point){pointer.x + 12, pointer.y + 22},
                  (Style){FONT_TEXT, 13, stages->theme->paper, ALIGN_LEFT, 360}, text.bytes);
    text_free(&text);
}

void draw_notice(const Stage *stage) {
    const Scene *scene = stage->scene;
    if (*stage->controls->notice)
        draw_card(stage, (Point){scene->width / 2, 76},
                  (Style){FONT_TEXT, 15, stage->theme->paper, ALIGN_CENTER, scene->width * 0.7},
                  stage->controls->notice);
}

void draw_help(const Stage *stage) {
    Scene *scene = stage->scene;
    Box frame = {0, 0, scene->width, scene->height};
    scene_fill(scene, frame, 0, color_fade(stage->theme->paper, 0.85));
    scene_tag(scene, TARGET_HELP, 0, 0);
    uint32_t rows = (uint32_t)(stage->controls->help_count + 1) / 2;
    double unit = fmin(1, fmin(frame.width / 1100, frame.height / (rows * 29 + 130)));
    Box card = {0, 0, 1060 * unit, (rows * 29 + 90) * unit};
    card.x = (frame.width - card.width) / 2;
    card.y = (frame.height - card.height) / 2;
    scene_fill(scene, card, 12, stage->theme->panel);
    scene_outline(scene, card, 12, stage->theme->rule, 1);
    card = box_inset(card, 22 * unit);
    scene_text(scene, (Point){card.x, box_cut_top(&card, 46 * unit).y + 14 * unit},
               (Style){FONT_BOLD, TYPE_TITLE * unit, stage->theme->ink, ALIGN_LEFT, 0}, "Keys");
    for (uint32_t i = 0; i < stage->controls->help_count; i++) {
        uint32_t column = i >= rows;
        Point at = {card.x + column * card.width / 2,
                    card.y + (i - column * rows + 0.5) * 29 * unit};
        const KeyHelp *help = &stage->controls->help[i];
        scene_text(scene, at,
                   (Style){FONT_CODE_BOLD, 13 * unit, stage->theme->hues[0], ALIGN_LEFT, 0}, "%s",
                   help->keys);
        scene_text(scene, (Point){at.x + 160 * unit, at.y},
                   (Style){FONT_TEXT, TYPE_BODY * unit, stage->theme->ink, ALIGN_LEFT, 340 * unit},
                   "%s", help->meaning);
    }
}
