// An SDL window that shows scenes, and its input in a scene's terms.
#ifndef WARPREEL_VIZ_WINDOW_SCREEN_H
#define WARPREEL_VIZ_WINDOW_SCREEN_H

#include "viz/draw/raster.h"

typedef enum {
    INPUT_NONE, // the wait ran out
    INPUT_REDRAW,
    INPUT_CLOSE,
    INPUT_KEY,
    INPUT_MOTION,
    INPUT_LEAVE, // the pointer left the window
    INPUT_DOWN,
    INPUT_UP,
    INPUT_WHEEL,
    INPUT_ZOOM, // the wheel with Ctrl
} InputKind;

typedef struct {
    InputKind kind;
    char key[48]; // as player_press takes it
    Point at;     // in the units of the scene shown last; for the wheel, its turns
} ScreenInput;

typedef struct Screen Screen;

// A size of 0 leaves it to the display. With `catches_signals`, Ctrl-C closes it like its button.
Screen *screen_open(int width, int height, bool catches_signals, Error *error);
// Hides the window, which the next screen_open shows again.
void screen_close(Screen *screen);
// In pixels, of which a HiDPI display has more than the window's size says.
void screen_size(const Screen *screen, int *width, int *height);
void screen_show(Screen *screen, const Scene *scene, const char *title);
void screen_set_full(Screen *screen, bool full);
// Sleeps until there is input, or for so many seconds, which may be INFINITY.
ScreenInput screen_wait(Screen *screen, double seconds);
// Seconds from some fixed moment.
double screen_clock(void);

#endif
