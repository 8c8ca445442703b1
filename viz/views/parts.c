// Small drawings and sums that several views need.
#include "viz/views/stage.h"

#include <stdlib.h>
#include <string.h>

// Text is not made smaller than this, in units and in pixels.
static const double LEAST_TYPE = 6.5, LEAST_TYPE_PIXELS = 7;

Color tone_color(const Theme *theme, uint32_t tone) {
    return tone == TONE_NEUTRAL ? theme->neutral
           : tone == TONE_GOOD  ? theme->good
           : tone == TONE_BAD   ? theme->bad
                                : theme->hues[(tone - TONE_HUE) % HUE_COUNT];
}

Color tint(const Stage *stage, Color color) {
    return color_mix(stage->theme->paper, color, 0.22);
}

Style muted_style(const Stage *stage, double size, Align align, double room) {
    return (Style){FONT_TEXT, size, stage->theme->muted, align, room};
}

double fitted_size(const Stage *stage, Style style, const char *text, Box box) {
    double room = box.width - fmin(6, box.width * 0.1);
    double size = style.size * fmin(1, room / fmax(scene_measure(stage->scene, style, text), 1));
    size = floor(2 * fmin(size, box.height * 0.8)) / 2;
    return size >= LEAST_TYPE && size * stage->scene->scale >= LEAST_TYPE_PIXELS ? size : 0;
}

bool draw_fitted(const Stage *stage, Box box, Style style, const char *text) {
    style.size = fitted_size(stage, style, text, box);
    style.align = ALIGN_CENTER;
    if (style.size > 0)
        scene_text(stage->scene, box_center(box), style, "%s", text);
    return style.size > 0;
}

void draw_bar(const Stage *stage, Box box, double share, Color color) {
    scene_fill(stage->scene, box, 3, stage->theme->trough);
    box.width = fmax(3, box.width * fmin(share, 1));
    if (share > 0)
        scene_fill(stage->scene, box, 3, color);
}

void draw_badge(const Stage *stage, Point center, double radius, uint32_t place) {
    scene_dot(stage->scene, center, radius, stage->theme->ink);
    scene_text(stage->scene, center,
               (Style){FONT_BOLD, radius * 1.35, stage->theme->paper, ALIGN_CENTER, 0}, "%c",
               'A' + (int)(place % 26));
}

void draw_pick_ring(const Stage *stage, Box box, double radius) {
    scene_outline(stage->scene, box_inset(box, -4), radius + 4, stage->theme->mark, 3);
    scene_outline(stage->scene, box_inset(box, -1.5), radius + 1.5, stage->theme->ink, 1.5);
}

void draw_absence(const Stage *stage, Box box, const char *message) {
    Style style = muted_style(stage, TYPE_CAPTION, ALIGN_CENTER, box.width * 0.8);
    double lines = fmin(scene_count_lines(stage->scene, style, message), box.height / 30);
    Point at = {box_center(box).x, box_center(box).y - (lines - 1) * style.size * LINE_SPACING / 2};
    scene_paragraph(stage->scene, at, style, (uint32_t)lines, message);
}

void draw_small_print(const Stage *stage, Box box, const char *text) {
    Style style = muted_style(stage, 11.5, ALIGN_LEFT, box.width);
    double width = scene_measure(stage->scene, style, text);
    style.size = clamp(style.size * box.width / fmax(1, width), 8.5, style.size);
    scene_text(stage->scene, (Point){box.x, box_bottom(box) - 5}, style, "%s", text);
}

void draw_legend(const Stage *stage, Box *box, const char *legend) {
    if (box->height < 260)
        return;
    char *first = alloc_string(legend), *second = NULL;
    if (scene_measure(stage->scene, muted_style(stage, TYPE_TINY, ALIGN_LEFT, 0), first) >
        box->width)
        second = strstr(first + strlen(first) * 2 / 5, LEGEND_DOT);
    if (second) {
        *second = '\0';
        draw_small_print(stage, box_cut_bottom(box, 15), second + strlen(LEGEND_DOT));
    }
    draw_small_print(stage, box_cut_bottom(box, 22), first);
    free(first);
}

void draw_scroll_thumb(const Stage *stage, Box box, double offset, double height) {
    if (height <= box.height + 1)
        return;
    double length = fmax(16, box.height * box.height / height);
    double top = box.y + (box.height - length) * offset / (height - box.height);
    scene_fill(stage->scene, (Box){box_right(box) + 10, top, 4, length}, 2, stage->theme->rule);
}

double camera_offset(Camera *camera, double focus, double height, Box view) {
    double most = fmax(0, height - view.height);
    double following = clamp(focus - view.height * 0.55, 0, most);
    camera->offset =
        clamp(camera->holds_offset ? camera->offset : following + camera->scroll, 0, most);
    camera->holds_offset = false;
    camera->scroll = camera->offset - following;
    return camera->offset;
}

uint32_t label_stride(double spacing, double needed) {
    uint32_t stride = 1;
    while (stride * spacing < needed && stride < 1U << 30)
        stride *= 2;
    return stride;
}

const ReelFinding *deck_finding(const Deck *deck) {
    return deck->finding == REEL_NONE ? NULL : &deck->reel->findings.items[deck->finding];
}
