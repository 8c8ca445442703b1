// The gallery to pick a program from: its entries in columns, under their topics.
#include "viz/frame/gallery.h"

#include "viz/views/widgets.h"

#include <string.h>

#define ENTRY_HEIGHT 66.0
#define TOPIC_HEIGHT 34.0

static void draw_entry(const DrawContext *context, Box box, const GalleryEntry *entry,
                       uint32_t index, bool chosen) {
    const Theme *theme = context->theme;
    scene_fill(context->scene, box, 8, chosen ? tint(context, theme->hues[0]) : theme->panel);
    scene_tag(context->scene, TARGET_ENTRY, index, 0);
    if (chosen)
        scene_outline(context->scene, box, 8, theme->hues[0], 2);
    scene_text(context->scene, (Point){box.x + 12, box.y + 15},
               (TextStyle){FONT_BOLD, 15, theme->ink, ALIGN_LEFT, box.width - 24}, "%s",
               entry->name);
    scene_paragraph(context->scene, (Point){box.x + 12, box.y + 33},
                    muted_style(context, 11.5, ALIGN_LEFT, box.width - 24), 2, entry->summary);
}

// Returns the height, and sets `*focus` to the chosen entry's. Only measures if `viewport` is 0
// high.
static double lay_out(const DrawContext *context, const GalleryEntry *entries, uint32_t count,
                      uint32_t chosen, Box viewport, double *focus) {
    uint32_t columns = (uint32_t)fmax(1, viewport.width / 380), column = 0;
    double width = (viewport.width + 10) / columns, y = -ENTRY_HEIGHT;
    for (uint32_t i = 0; i < count; i++, column = (column + 1) % columns) {
        bool opens_topic = i == 0 || strcmp(entries[i].topic, entries[i - 1].topic) != 0;
        column = opens_topic ? 0 : column;
        y += (column == 0) * ENTRY_HEIGHT + opens_topic * TOPIC_HEIGHT;
        if (i == chosen)
            *focus = y + ENTRY_HEIGHT / 2;
        if (viewport.height > 0 && opens_topic)
            scene_text(context->scene, (Point){viewport.x, viewport.y + y - 15},
                       (TextStyle){FONT_BOLD, FONT_SIZE_BODY, context->theme->muted, ALIGN_LEFT,
                                   viewport.width},
                       "%s", entries[i].topic);
        if (viewport.height > 0)
            draw_entry(
                context,
                (Box){viewport.x + column * width, viewport.y + y, width - 10, ENTRY_HEIGHT - 7},
                &entries[i], i, i == chosen);
    }
    return y + ENTRY_HEIGHT;
}

void gallery_build(Scene *scene, const GalleryEntry *entries, uint32_t count, uint32_t chosen,
                   Camera *camera, const Controls *controls) {
    DrawContext context = {scene, controls->dark ? &THEME_DARK : &THEME_LIGHT, controls, NULL, 1};
    scene_begin(scene, controls->width, controls->height, controls->text_size,
                context.theme->paper);
    Box viewport = box_inset((Box){0, 0, scene->width, scene->height}, 26);
    Box title = box_cut_top(&viewport, 30);
    scene_text(scene, box_start(title),
               (TextStyle){FONT_BOLD, FONT_SIZE_TITLE, context.theme->ink, ALIGN_LEFT, 0},
               "Gallery");
    scene_text(scene, box_end(title), muted_style(&context, FONT_SIZE_BODY, ALIGN_RIGHT, 0),
               "Click a program, or use the arrow keys and Enter. Esc leaves.");
    double focus = 0;
    double height =
        lay_out(&context, entries, count, chosen, (Box){0, 0, viewport.width, 0}, &focus);
    double offset = camera_offset(camera, focus, height, viewport);
    draw_scroll_thumb(&context, viewport, offset, height);
    scene_clip(scene, viewport);
    viewport.y -= offset;
    lay_out(&context, entries, count, chosen, viewport, &focus);
    scene_unclip(scene);
}
