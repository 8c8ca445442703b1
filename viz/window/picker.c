// The window that offers the gallery.
#include "viz/window/screen.h"
#include "viz/window/window.h"

#include <math.h>
#include <string.h>

typedef struct {
    Scene scene;
    Controls controls;
    uint32_t count, chosen;
    Camera camera;
    bool done;
} GalleryPicker;

// The entry in the next row up or down that is nearest to the chosen one.
static uint32_t neighbour(const GalleryPicker *picker, int direction) {
    const Shape *shapes = picker->scene.shapes.items, *end = shapes + picker->scene.shapes.count;
    Box from = {0};
    for (const Shape *shape = shapes; shape < end; shape++)
        if (shape->target.kind == TARGET_ENTRY && shape->target.index == picker->chosen)
            from = shape->box;
    uint32_t best = picker->chosen;
    double least = INFINITY;
    for (const Shape *shape = shapes; shape < end; shape++) {
        double ahead = (shape->box.y - from.y) * direction;
        double distance = ahead * picker->scene.width + fabs(shape->box.x - from.x);
        if (shape->target.kind == TARGET_ENTRY && ahead > 1 && distance < least) {
            least = distance;
            best = shape->target.index;
        }
    }
    return best;
}

static void press(GalleryPicker *picker, const char *key) {
    picker->camera.scroll = 0;
    if (strcmp(key, "Right") == 0 || strcmp(key, "PageDown") == 0)
        picker->chosen += picker->chosen + 1 < picker->count;
    else if (strcmp(key, "Left") == 0 || strcmp(key, "PageUp") == 0)
        picker->chosen -= picker->chosen > 0;
    else if (strcmp(key, "Up") == 0 || strcmp(key, "Down") == 0)
        picker->chosen = neighbour(picker, *key == 'U' ? -1 : 1);
    else if (strcmp(key, "Home") == 0 || strcmp(key, "End") == 0)
        picker->chosen = *key == 'H' ? 0 : picker->count - 1;
    else if (strcmp(key, "t") == 0)
        picker->controls.dark = !picker->controls.dark;
    else if (strcmp(key, "Escape") == 0 || strcmp(key, "q") == 0)
        picker->chosen = picker->count;
    picker->done =
        picker->chosen == picker->count || strcmp(key, "Return") == 0 || strcmp(key, "Space") == 0;
}

static void handle_input(GalleryPicker *picker, const ScreenInput *input) {
    const Shape *entry = scene_hit(&picker->scene, input->at, TARGET_ENTRY);
    if (input->kind == INPUT_KEY) {
        press(picker, input->key);
    } else if (input->kind == INPUT_WHEEL) {
        picker->camera.scroll += 66 * input->at.y;
    } else if (input->kind == INPUT_CLOSE || (input->kind == INPUT_UP && entry)) {
        picker->chosen = input->kind == INPUT_CLOSE ? picker->count : entry->target.index;
        picker->done = true;
    }
}

bool viewer_pick(const GalleryEntry *entries, size_t count, size_t *choice, Error *error) {
    GalleryPicker picker = {
        .controls.text_size = 1, .count = (uint32_t)count, .chosen = (uint32_t)*choice};
    picker.scene.fonts = fonts_open(error);
    Screen *screen = picker.scene.fonts ? screen_open(0, 0, false, error) : NULL;
    while (screen && !picker.done) {
        screen_size(screen, &picker.controls.width, &picker.controls.height);
        gallery_build(&picker.scene, entries, picker.count, picker.chosen, &picker.camera,
                      &picker.controls);
        screen_show(screen, &picker.scene,
                    phrase("Gallery · %s · warpreel", entries[picker.chosen].name).text);
        ScreenInput input = {0};
        while (input.kind == INPUT_NONE || input.kind == INPUT_MOTION)
            input = screen_wait(screen, INFINITY);
        handle_input(&picker, &input);
    }
    *choice = picker.chosen;
    if (screen)
        screen_close(screen);
    scene_free(&picker.scene);
    fonts_close(picker.scene.fonts);
    return screen != NULL;
}
