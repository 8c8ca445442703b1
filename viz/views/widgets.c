// Small drawings and layout helpers.
#include "viz/views/widgets.h"

#include <stdlib.h>
#include <string.h>

// Text is not made smaller than this, in units and in pixels.
static const double LEAST_FONT_SIZE = 6.5, LEAST_FONT_PIXELS = 7;
static const double HALL_TEXT_SIZE = 1.5, LEAST_HALL_FONT_SIZE = 9;

Color tone_color(const Theme *theme, uint32_t tone) {
    return tone == TONE_NEUTRAL  ? theme->neutral
           : tone == TONE_GOOD   ? theme->good
           : tone == TONE_BAD    ? theme->bad
           : tone == TONE_PICKED ? theme->mark
                                 : theme->hues[(tone - TONE_HUE) % HUE_COUNT];
}

Color tint(const DrawContext *context, Color color) {
    return color_mix(context->theme->paper, color, 0.22);
}

TextStyle muted_style(const DrawContext *context, double size, Align align, double max_width) {
    return (TextStyle){FONT_TEXT, size, context->theme->muted, align, max_width};
}

double fitted_size(const DrawContext *context, TextStyle style, const char *text, Box box) {
    double max_width = box.width - fmin(6, box.width * 0.1);
    double size =
        style.size * fmin(1, max_width / fmax(scene_measure(context->scene, style, text), 1));
    size = floor(2 * fmin(size, box.height * 0.8)) / 2;
    // A slide with enlarged text is for a hall, where a label that has shrunk far cannot be read.
    bool is_for_hall = context->controls->bare && context->controls->text_size >= HALL_TEXT_SIZE &&
                       context->scene->scale > 1;
    double least = is_for_hall ? LEAST_HALL_FONT_SIZE : LEAST_FONT_SIZE;
    return size >= least && size * context->scene->scale >= LEAST_FONT_PIXELS ? size : 0;
}

bool draw_fitted(const DrawContext *context, Box box, TextStyle style, const char *text) {
    style.size = fitted_size(context, style, text, box);
    style.align = ALIGN_CENTER;
    if (style.size > 0)
        scene_text(context->scene, box_center(box), style, "%s", text);
    return style.size > 0;
}

void draw_bar(const DrawContext *context, Box box, double share, Color color) {
    scene_fill(context->scene, box, 3, context->theme->trough);
    box.width = fmax(3, box.width * fmin(share, 1));
    if (share > 0)
        scene_fill(context->scene, box, 3, color);
}

void draw_bar_row(const DrawContext *context, Box box, const BarRow *row) {
    TextStyle style = {row->emphasis ? FONT_BOLD : FONT_TEXT,
                       fmin(FONT_SIZE_BODY, box.height * 0.64), context->theme->ink, ALIGN_LEFT,
                       row->label_width - 6};
    scene_text(context->scene, box_start(box_cut_left(&box, row->label_width)), style, "%s",
               row->label.text);
    style.align = ALIGN_RIGHT;
    style.max_width = row->value_width;
    scene_text(context->scene, box_end(box_cut_right(&box, row->value_width)), style, "%s",
               row->value.text);
    draw_bar(context, (Box){box.x, box.y + box.height * 0.16, box.width, box.height * 0.68},
             row->share, row->emphasis ? row->emphasis : context->theme->neutral);
}

void draw_badge(const DrawContext *context, Point center, double radius, uint32_t place) {
    scene_dot(context->scene, center, radius, context->theme->ink);
    scene_text(context->scene, center,
               (TextStyle){FONT_BOLD, radius * 1.35, context->theme->paper, ALIGN_CENTER, 0}, "%c",
               'A' + (int)(place % 26));
}

void draw_pick_ring(const DrawContext *context, Box box, double radius) {
    scene_outline(context->scene, box_inset(box, -4), radius + 4, context->theme->mark, 3);
    scene_outline(context->scene, box_inset(box, -1.5), radius + 1.5, context->theme->ink, 1.5);
}

void draw_placeholder(const DrawContext *context, Box box, const char *message) {
    TextStyle style = muted_style(context, FONT_SIZE_CAPTION, ALIGN_CENTER, box.width * 0.8);
    double lines = fmin(scene_count_lines(context->scene, style, message), box.height / 30);
    Point at = {box_center(box).x, box_center(box).y - (lines - 1) * style.size * LINE_SPACING / 2};
    scene_paragraph(context->scene, at, style, (uint32_t)lines, message);
}

void draw_footnote(const DrawContext *context, Box box, const char *text) {
    TextStyle style = muted_style(context, 11.5, ALIGN_LEFT, box.width);
    double width = scene_measure(context->scene, style, text);
    style.size = clamp(style.size * box.width / fmax(1, width), 8.5, style.size);
    scene_text(context->scene, (Point){box.x, box_bottom(box) - 5}, style, "%s", text);
}

void draw_legend(const DrawContext *context, Box *box, const char *legend) {
    if (box->height < 260)
        return;
    char *first = alloc_string(legend), *second = NULL;
    if (scene_measure(context->scene, muted_style(context, FONT_SIZE_TINY, ALIGN_LEFT, 0), first) >
        box->width)
        second = strstr(first + strlen(first) * 2 / 5, LEGEND_DOT);
    if (second) {
        *second = '\0';
        draw_footnote(context, box_cut_bottom(box, 15), second + strlen(LEGEND_DOT));
    }
    draw_footnote(context, box_cut_bottom(box, 22), first);
    free(first);
}

void draw_scroll_thumb(const DrawContext *context, Box box, double offset, double height) {
    if (height <= box.height + 1)
        return;
    double length = fmax(16, box.height * box.height / height);
    double top = box.y + (box.height - length) * offset / (height - box.height);
    scene_fill(context->scene, (Box){box_right(box) + 10, top, 4, length}, 2, context->theme->rule);
}

double camera_offset(Camera *camera, double focus, double height, Box viewport) {
    double most = fmax(0, height - viewport.height);
    double following = clamp(focus - viewport.height * 0.55, 0, most);
    camera->offset =
        clamp(camera->holds_offset ? camera->offset : following + camera->scroll, 0, most);
    camera->holds_offset = false;
    camera->scroll = camera->offset - following;
    return camera->offset;
}

double round_tick(double least) {
    double tick = pow(10, floor(log10(least)));
    return tick * (least <= tick ? 1 : least <= 2 * tick ? 2 : least <= 5 * tick ? 5 : 10);
}

uint32_t label_stride(double spacing, double needed) {
    uint32_t stride = 1;
    while (stride * spacing < needed && stride < 1U << 30)
        stride *= 2;
    return stride;
}

void draw_hatching(const DrawContext *context, Box box, bool is_expected) {
    enum { SPACING = 6 };
    Color paper = context->theme->paper;
    Color color = is_expected ? color_mix(paper, context->theme->muted, 0.4) : context->theme->bad;
    scene_fill(context->scene, box, 0, color_mix(paper, color, 0.2));
    for (int line = 1; line * SPACING < box.width + box.height; line++) {
        double along = line * SPACING;
        scene_line(context->scene,
                   (Point){box.x + fmax(0, along - box.height), box.y + fmin(along, box.height)},
                   (Point){box.x + fmin(along, box.width), box.y + fmax(0, along - box.width)},
                   color_mix(paper, color, 0.7), 1);
    }
}
