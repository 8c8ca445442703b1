// Divides a frame among the header, the source, the view, the caption and the scrubber.
#include "viz/views/stage.h"

#include <ctype.h>

#define MARGIN 26.0
#define GUTTER 28.0
#define SEPARATOR "  ·  "

static const struct {
    const char *name;
    void (*draw)(const Stage *stage, Box box);
} VIEWS[VIEW_COUNT] = {
    {"Dataflow", draw_dataflow}, {"Lanes", draw_lanes},       {"Memory", draw_memory},
    {"Grid", draw_grid},         {"Timeline", draw_timeline},
};

const char *view_name(ViewKind view) {
    return VIEWS[view].name;
}

uint32_t frame_leading_deck(const Deck *decks, uint32_t deck_count) {
    return deck_count > 1 && decks[1].stops.count > decks[0].stops.count;
}

// Takes a pill off the right of a box.
static void draw_pill(const Stage *stage, Box *box, const char *label, Color fill, Target target) {
    Style style = {FONT_BOLD, TYPE_BODY, fill ? stage->theme->paper : stage->theme->muted,
                   ALIGN_CENTER, 0};
    Box pill = box_cut_right(box, scene_measure(stage->scene, style, label) + 24);
    scene_fill(stage->scene, pill, pill.height / 2, fill);
    scene_tag(stage->scene, target.kind, target.index, 0);
    scene_text(stage->scene, box_center(pill), style, "%s", label);
    box_cut_right(box, 4);
}

// A file cannot change its view, so it shows only the tab that it has.
static void draw_tabs(const Stage *stage, Box *box) {
    for (ViewKind view = VIEW_COUNT; view-- > 0;) {
        bool current = view == stage->deck->view;
        Phrase label = !stage->controls->interactive ? phrase("%s", view_name(view))
                       : stage->scene->width > 1000 || current
                           ? phrase("%u %s", view + 1, view_name(view))
                           : phrase("%u", view + 1);
        if (current || stage->controls->interactive)
            draw_pill(stage, box, label.text, current ? stage->theme->ink : 0,
                      (Target){.kind = TARGET_VIEW, .index = view});
    }
}

static void draw_findings_pill(const Stage *stage, Box *box) {
    const Reel *reel = stage->deck->reel;
    if (reel->findings.count == 0)
        return;
    uint32_t next = (stage->deck->finding + 1) % (uint32_t)reel->findings.count;
    box_cut_right(box, 8);
    draw_pill(stage, box,
              phrase("%s%s", plural_words(reel->findings.count, "finding").text,
                     stage->controls->interactive ? ": press f" : "")
                  .text,
              stage->theme->bad, (Target){.kind = TARGET_FINDING, .index = next});
}

static void say_whereabouts(Text *out, const Deck *deck) {
    const Reel *reel = deck->reel;
    if (reel->launches.count > 1)
        text_print(out, "launch %u of %s" SEPARATOR, deck->launch,
                   count_words(reel->launches.count).text);
    if (deck->take && deck_shows_block(deck)) {
        const Take *take = deck->take;
        text_print(out, "%s of %s" SEPARATOR,
                   words_member("block", take->block_index, take->launch->grid).text,
                   count_words(dim3_volume(take->launch->grid)).text);
        if (deck->view != VIEW_DATAFLOW)
            text_print(out, "warp %u of %u" SEPARATOR, deck->warp, take->warps);
        text_print(out, "%s thread%s" SEPARATOR, words_extent(take->launch->block).text,
                   take->threads > 1 ? "s" : "");
    }
    for (const char *letter = reel->engine; *letter; letter++)
        text_print(out, "%c", toupper((unsigned char)*letter));
    text_print(out, " engine");
}

static void draw_heading(const Stage *stage, Box title, Box details, double size) {
    const Deck *deck = stage->deck;
    const ReelKernel *kernel = deck->view == VIEW_TIMELINE ? NULL : deck_kernel(deck);
    draw_findings_pill(stage, &title);
    double used =
        scene_text(stage->scene, box_start(title),
                   (Style){FONT_BOLD, size, stage->theme->ink, ALIGN_LEFT, title.width - 8}, "%s",
                   kernel ? kernel->name : deck->title);
    if (kernel && title.width - used > 90)
        scene_text(stage->scene, (Point){title.x + used + 12, box_center(title).y + 2},
                   muted_style(stage, TYPE_BODY, ALIGN_LEFT, title.width - used - 20), "%s",
                   deck->title);
    Text text = {0};
    say_whereabouts(&text, deck);
    scene_text(
        stage->scene, box_start(details),
        muted_style(stage, size < TYPE_TITLE ? TYPE_SMALL : TYPE_BODY, ALIGN_LEFT, details.width),
        "%s", text_string(&text));
    text_free(&text);
}

static void draw_omissions(const Stage *stage, Box *box) {
    Text text = {0};
    say_omissions(&text, stage->deck);
    Style style = muted_style(stage, 11.5, ALIGN_LEFT, box->width);
    uint32_t lines =
        scene_paragraph(stage->scene, (Point){box->x, box->y + 6}, style, 3, text_string(&text));
    box_cut_top(box, lines * style.size * LINE_SPACING + (lines ? 4 : 0));
    text_free(&text);
}

static void draw_view(const Stage *stage, Box box) {
    const Deck *deck = stage->deck;
    draw_omissions(stage, &box);
    if (deck_finding(deck))
        box_cut_top(&box, draw_finding(stage, box) + 8);
    scene_spot(stage->scene, box, TARGET_PICTURE, 0, 0);
    if (deck->launch == REEL_NONE ? deck->view != VIEW_TIMELINE
                                  : deck_shows_block(deck) && !deck->take)
        draw_absence(stage, box, phrase("Nothing to show: %s", deck->absence.message).text);
    else
        VIEWS[deck->view].draw(stage, box);
}

static void draw_pick_card(const Stage *stage, Box *column) {
    Text text = {0};
    if (!stage->controls->hidden)
        say_pick(&text, stage->deck);
    Style style = {FONT_TEXT, 13, stage->theme->ink, ALIGN_LEFT, column->width - 26};
    double spacing = style.size * LINE_SPACING;
    uint32_t lines = (uint32_t)fmin(scene_count_lines(stage->scene, style, text_string(&text)),
                                    column->height * 0.42 / spacing);
    if (lines > 0) {
        Box card = box_cut_bottom(column, lines * spacing + 16);
        scene_fill(stage->scene, card, 6, tint(stage, stage->theme->mark));
        scene_paragraph(stage->scene, (Point){card.x + 13, card.y + 8 + spacing / 2}, style, lines,
                        text_string(&text));
        box_cut_bottom(column, 10);
    }
    text_free(&text);
}

static void draw_column(const Stage *stage, Box column) {
    const Deck *deck = stage->deck;
    draw_pick_card(stage, &column);
    bool has_warps = deck->take && deck_shows_block(deck);
    double warps = has_warps ? warps_height(deck) + 12 : 0;
    double bars = has_warps && deck->view == VIEW_MEMORY ? 110 : 0;
    if (column.height - warps - bars < 170)
        bars = 0;
    if (column.height - warps < 130)
        warps = 0;
    Box source = {column.x, column.y, column.width, column.height - warps - bars};
    box_cut_top(&column, draw_source(stage, source) + 12);
    if (warps > 0)
        box_cut_top(&column, draw_warps(stage, column) + 12);
    if (bars > 0)
        draw_request_bars(stage, column);
}

// With no column to hold it, what is picked takes the caption's place.
static void draw_caption(const Stage *stage, Box box, double size, bool has_column) {
    Text pick = {0};
    if (!has_column)
        say_pick(&pick, stage->deck);
    for (size_t i = 0; i < pick.length; i++)
        pick.bytes[i] = pick.bytes[i] == '\n' ? ' ' : pick.bytes[i];
    const char *caption = stage->controls->hidden ? "What happens next? Step once more to see."
                          : pick.length           ? pick.bytes
                                                  : text_string(&stage->deck->caption);
    Style style = {FONT_TEXT, size, stage->theme->ink, ALIGN_LEFT, box.width};
    uint32_t lines = scene_count_lines(stage->scene, style, caption);
    while (lines * style.size * LINE_SPACING > box.height && style.size > 11) {
        style.size--;
        lines = scene_count_lines(stage->scene, style, caption);
    }
    lines = (uint32_t)fmin(lines, box.height / style.size / LINE_SPACING);
    Point at = {box.x, box_center(box).y - (lines - 1.0) * style.size * LINE_SPACING / 2};
    scene_paragraph(stage->scene, at, style, lines, caption);
    text_free(&pick);
}

static void draw_single(const Stage *stage, Box box) {
    Box title = box_cut_top(&box, 30);
    draw_tabs(stage, &title);
    draw_heading(stage, title, box_cut_top(&box, 24), TYPE_TITLE);
    box_cut_top(&box, 10);
    draw_scrubber(stage, box_cut_bottom(&box, 40), true);
    draw_caption(stage, box_cut_bottom(&box, 48), TYPE_CAPTION, stage->controls->source);
    box_cut_bottom(&box, 2);
    if (stage->controls->source) {
        draw_column(stage, box_cut_left(&box, fmin(box.width * 0.32, 460)));
        box_cut_left(&box, GUTTER);
    }
    draw_view(stage, box);
}

static void draw_side(const Stage *stage, const Deck *other, Box box) {
    Box title = box_cut_top(&box, 24);
    draw_heading(stage, title, box_cut_top(&box, 20), TYPE_CAPTION);
    draw_totals(stage, other, box_cut_bottom(&box, 40));
    draw_caption(stage, box_cut_bottom(&box, 42), TYPE_BODY, false);
    if (stage->controls->source && box.height > 380) {
        draw_source(stage, box_cut_bottom(&box, 66));
        box_cut_bottom(&box, 4);
    }
    draw_view(stage, box);
}

static void draw_pair(const Stage *stages, uint32_t leader, Box box) {
    Scene *scene = stages->scene;
    Box top = box_cut_top(&box, 30);
    draw_tabs(stages, &top);
    draw_processors(stages, top);
    box_cut_top(&box, 6);
    scene->side = leader;
    draw_scrubber(&stages[leader], box_cut_bottom(&box, 22), false);
    box_cut_bottom(&box, 8);
    Point middle = {box_center(box).x, box.y};
    scene_line(scene, middle, (Point){middle.x, box_bottom(box)}, stages->theme->rule, 1);
    double width = box.width / 2 - 20;
    for (scene->side = 0; scene->side < 2; scene->side++)
        draw_side(&stages[scene->side], stages[1 - scene->side].deck,
                  scene->side ? box_cut_right(&box, width) : box_cut_left(&box, width));
    scene->side = 0;
}

// For a slide or a paper, which has a title of its own. Only a pair needs names.
static void draw_bare(const Stage *stages, uint32_t count, Box box) {
    Scene *scene = stages->scene;
    double width = (box.width - (count - 1) * GUTTER) / count;
    for (scene->side = 0; scene->side < count; scene->side++) {
        const Stage *stage = &stages[scene->side];
        Box side = scene->side ? box_cut_right(&box, width) : box_cut_left(&box, width);
        if (count > 1)
            scene_text(scene, box_start(box_cut_top(&side, 26)),
                       (Style){FONT_BOLD, TYPE_CAPTION, stage->theme->ink, ALIGN_LEFT, width}, "%s",
                       stage->deck->title);
        draw_caption(stage, box_cut_bottom(&side, 42), TYPE_BODY + 1, false);
        draw_view(stage, side);
    }
    scene->side = 0;
}

void frame_build(Scene *scene, Deck *decks, uint32_t deck_count, const Controls *controls) {
    const Theme *theme = controls->dark ? &THEME_DARK : &THEME_LIGHT;
    // A bare picture is often wide and low, so the size of its type goes by its width alone.
    double lowness = controls->bare ? scene_lowness(controls->width, controls->height) : 1;
    scene_begin(scene, controls->width, controls->height, controls->text_size * lowness,
                theme->paper);
    double eased = controls->progress * controls->progress * (3 - 2 * controls->progress);
    Stage stages[2];
    for (uint32_t i = 0; i < COUNT_OF(stages); i++) {
        Deck *deck = &decks[i < deck_count ? i : 0];
        stages[i] =
            (Stage){scene, theme, controls, deck, deck->came_from == deck->position ? 1 : eased};
    }
    Box box = {MARGIN, 16, scene->width - 2 * MARGIN, scene->height - 26};
    if (controls->bare)
        draw_bare(stages, deck_count, box_inset((Box){0, 0, scene->width, scene->height}, 8));
    else if (deck_count == 1)
        draw_single(stages, box);
    else
        draw_pair(stages, frame_leading_deck(decks, deck_count), box);
    scene->overlay = scene->shapes.count;
    if (controls->help)
        draw_help(stages);
    else if (controls->pointing)
        draw_tooltip(stages);
    draw_notice(stages);
}
