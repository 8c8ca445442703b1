// The dataflow view: a row for each round, with arrows from the cells read to the cells written.
#include "viz/views/dataflow.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { EDGES_EXPLAINED = 4096 };

Time picture_time(const Picture *picture, const Node *node) {
    const Deck *deck = picture->stage->deck;
    uint32_t band = picture->flow->strips.items[node->strip].band;
    if (band != picture->band)
        return band < picture->band ? TIME_PAST : TIME_FUTURE;
    if (node->position > deck->position)
        return TIME_FUTURE;
    bool moving = picture->stage->progress < 0.97 && node->position > deck->came_from;
    return moving && node->edge_count > 0 ? TIME_ARRIVING : TIME_NOW;
}

Color picture_band_color(const Picture *picture, uint32_t band) {
    return tone_color(picture->stage->theme, round_tone(flow_band_round(picture->flow, band)));
}

static Box whole_view(const Picture *picture) {
    return (Box){picture->names.x - 8, picture->view.y - 2,
                 box_right(picture->busy) - picture->names.x + 14, picture->view.height + 2};
}

static void draw_busy(const Picture *picture, uint32_t band) {
    const Stage *stage = picture->stage;
    const Part *part = flow_band_part(picture->flow, band);
    const Round *round = flow_band_round(picture->flow, band);
    Extent extent = picture->extents[band];
    if (stage->controls->quiz && band + stage->controls->hidden > picture->band)
        return;
    bool future = band > picture->band;
    double height = clamp(extent.bottom - extent.top - 9, 8, 14);
    Box bar = {picture->busy.x, extent.middle - height / 2, picture->busy.width, height};
    Style style = {FONT_BOLD, TYPE_SMALL, future ? stage->theme->muted : stage->theme->ink,
                   ALIGN_RIGHT, 0};
    scene_text(stage->scene, box_end(bar), style, "%u/%u", round->busy, part->take->threads);
    if (part == flow_last_part(picture->flow))
        scene_spot(stage->scene, box_inset(bar, -4), TARGET_ROUND, band - part->first_band, 0);
    uint32_t threads = part->take->threads;
    bar.width -= 6 + scene_measure(stage->scene, style, phrase("%u/%u", threads, threads).text);
    Color color = picture_band_color(picture, band);
    draw_bar(stage, bar, (double)round->busy / threads,
             future ? color_mix(stage->theme->paper, color, 0.4) : color);
}

static void draw_part_heading(const Picture *picture, const Part *part) {
    const Stage *stage = picture->stage;
    double y = picture->extents[part->first_band].top - 8;
    Style style = {FONT_BOLD, TYPE_SMALL, stage->theme->ink, ALIGN_LEFT, picture->view.width};
    Phrase heading = phrase("launch %u, block %" PRIu64 ": %s", part->take->launch_index,
                            part->take->block_index, part->take->kernel->name);
    double width = fmin(style.room, scene_measure(stage->scene, style, heading.text));
    scene_line(stage->scene, (Point){picture->names.x, y}, (Point){box_right(picture->busy), y},
               stage->theme->rule, 1);
    scene_fill(stage->scene, (Box){picture->names.x - 2, y - 8, width + 10, 16}, 3,
               color_fade(stage->theme->paper, 0.9));
    scene_text(stage->scene, (Point){picture->names.x, y}, style, "%s", heading.text);
}

// A name is repeated only where it changes.
static void draw_name(const Picture *picture, uint32_t index) {
    const Stage *stage = picture->stage;
    const Strip *strip = &picture->flow->strips.items[index];
    Box box = picture->placements[index].box;
    Phrase name = picture_strip_name(picture->flow, strip);
    Style style = {FONT_CODE_BOLD, TYPE_SMALL, stage->theme->ink, ALIGN_LEFT, 0};
    const char *space = words_space(picture->flow->tracks.items[strip->track].space);
    if (strip_is_grid(strip)) {
        Point at = {box.x, box.y - RULER_HEIGHT - 9};
        style.room = fmax(box.width, 90) - 50;
        at.x += 6 + scene_text(stage->scene, at, style, "%s", name.text);
        scene_text(stage->scene, at, muted_style(stage, TYPE_TINY, ALIGN_LEFT, 0), "%s", space);
        return;
    }
    bool repeats = index > 0 && picture->placements[index - 1].box.y >= picture->view.y &&
                   !strip_is_grid(strip - 1) &&
                   strcmp(name.text, picture_strip_name(picture->flow, strip - 1).text) == 0;
    if (repeats)
        return;
    style.room = picture->names.width - 4;
    style.size = clamp(style.size * style.room / scene_measure(stage->scene, style, name.text), 9,
                       style.size);
    bool roomy = box.height >= 19;
    Point at = {picture->names.x, box_center(box).y - roomy * 4.5};
    scene_text(stage->scene, at, style, "%s", name.text);
    Style small = muted_style(stage, 9, ALIGN_LEFT, 0);
    if (roomy && scene_measure(stage->scene, small, space) <= picture->names.width)
        scene_text(stage->scene, (Point){at.x, at.y + 11}, small, "%s", space);
}

static void draw_marks(const Picture *picture) {
    const Stage *stage = picture->stage;
    const Deck *deck = stage->deck;
    if (deck->slot != REEL_NONE)
        draw_pick_ring(stage, picture_cell(picture, deck->strip, deck->slot), 3);
    for (uint32_t place = 0; place < 2; place++) {
        uint32_t slot = picture_finding_slot(picture, place);
        uint32_t strip =
            slot == REEL_NONE ? slot : flow_strip_near(picture->flow, slot, picture->band);
        if (strip == REEL_NONE)
            continue;
        Box cell = picture_cell(picture, strip, slot);
        draw_pick_ring(stage, cell, 3);
        double x = clamp(box_center(cell).x, picture->view.x + 14, box_right(picture->view) - 14);
        draw_badge(stage, (Point){x + (place ? 8 : -8), box_bottom(cell) + 7.5}, 7, place);
    }
}

static void draw_headings(const Picture *picture) {
    const Stage *stage = picture->stage;
    Box ruler = {picture->view.x - 8, picture->ruler.y, picture->view.width + 12,
                 picture->ruler.height};
    scene_text(stage->scene, (Point){box_right(picture->busy), box_center(ruler).y},
               muted_style(stage, TYPE_TINY, ALIGN_RIGHT, 0),
               picture->busy.width > 76 ? "busy threads" : "busy");
    if (picture->first >= picture->end ||
        (picture->placements[picture->first].has_ruler &&
         picture->placements[picture->first].box.y - RULER_HEIGHT >= picture->view.y) ||
        strip_is_grid(&picture->flow->strips.items[picture->first]))
        return;
    scene_clip(stage->scene, ruler);
    picture_draw_ruler(picture, picture->first, box_center(ruler).y);
}

static void draw_cells_and_arrows(Picture *picture) {
    const Stage *stage = picture->stage;
    bool over = stage->deck->camera.zooms_down;
    Box clip = whole_view(picture);
    clip.x = picture->view.x - 4;
    clip.width = picture->view.width + 8;
    scene_clip(stage->scene, clip);
    // Arrows pass behind rows, but have to reach into the middle of tiles.
    if (!over)
        picture_draw_arrows(picture, false);
    for (uint32_t strip = picture->first; strip < picture->end; strip++) {
        picture_draw_cells(picture, strip);
        if (strip_is_grid(&picture->flow->strips.items[strip]))
            draw_name(picture, strip);
    }
    if (over)
        picture_draw_arrows(picture, false);
    if (!stage->controls->hidden)
        picture_outline_reads(picture);
    if (stage->progress < 1)
        picture_draw_arrows(picture, true);
}

static void draw_picture(Picture *picture) {
    const Stage *stage = picture->stage;
    Box whole = whole_view(picture);
    Extent now = picture->extents[picture->band];
    scene_clip(stage->scene, whole);
    if (now.bottom > now.top)
        scene_fill(stage->scene, (Box){whole.x, now.top + 1, whole.width, now.bottom - now.top + 4},
                   6,
                   color_mix(stage->theme->paper, picture_band_color(picture, picture->band), 0.1));
    draw_cells_and_arrows(picture);
    scene_clip(stage->scene, whole);
    for (uint32_t band = 0; band < picture->flow->band_count; band++) {
        Extent extent = picture->extents[band];
        if (extent.bottom > extent.top && box_contains(whole, (Point){whole.x, extent.middle}))
            draw_busy(picture, band);
    }
    for (uint32_t strip = picture->first; strip < picture->end; strip++)
        if (!strip_is_grid(&picture->flow->strips.items[strip]))
            draw_name(picture, strip);
    for (uint32_t i = 0; picture->flow->part_count > 1 && i < picture->flow->part_count; i++)
        draw_part_heading(picture, &picture->flow->parts[i]);
    whole.height += 10;
    scene_clip(stage->scene, whole);
    draw_marks(picture);
    scene_unclip(stage->scene);
    draw_headings(picture);
    scene_unclip(stage->scene);
}

// Explains what is out of the ordinary in this picture, judging by its first arrows.
static void draw_notes(const Picture *picture, Box box) {
    const Flow *flow = picture->flow;
    bool dashed = false, arched = false, unused = false;
    for (size_t i = 0; i < flow->edges.count && i < EDGES_EXPLAINED; i++) {
        const Edge *edge = &flow->edges.items[i];
        dashed |= edge->chose_address;
        const Node *from = &flow->nodes.items[edge->from], *to = &flow->nodes.items[edge->to];
        arched |= from->strip == to->strip && from->slot != to->slot;
        unused |= to->unused;
    }
    const char *notes[] = {
        picture->summarized ? "height or shade: the value, to its row's scale" : NULL,
        dashed ? "dashed: only chose an address" : NULL,
        arched ? "arch: read after it was written in the same round" : NULL,
        unused ? "faint: never reaches memory" : NULL,
        picture->outlined ? "outlined: read in this round" : NULL,
        !picture->sampled                       ? NULL
        : picture->stage->controls->interactive ? "a sample of the arrows: zoom in, or click a cell"
                                                : "a sample of the arrows is drawn"};
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        if (notes[i])
            text_print(&text, "%s%s", text.length ? LEGEND_DOT : "", notes[i]);
    draw_small_print(picture->stage, box, text_string(&text));
    text_free(&text);
}

void draw_dataflow(const Stage *stage, Box box) {
    const Deck *deck = stage->deck;
    if (deck->flow->strips.count == 0) {
        draw_absence(stage, box,
                     "This block moves no value in memory or between lanes. "
                     "The lanes view shows what it ran.");
        return;
    }
    Picture picture = {.stage = stage, .flow = deck->flow};
    picture.band = flow_last_part(deck->flow)->first_band + deck_stop(deck);
    Box legend = box_cut_bottom(&box, 16);
    picture_lay_out(&picture, box);
    draw_picture(&picture);
    draw_scroll_thumb(stage, box, picture.offset,
                      picture.height + box.height - picture.view.height);
    draw_notes(&picture, legend);
    free(picture.placements);
    free(picture.extents);
}
