// Paints a scene into pixels, anti-aliased. The window, PNG files and videos all show these pixels.
#ifndef WARPREEL_VIZ_DRAW_RASTER_H
#define WARPREEL_VIZ_DRAW_RASTER_H

#include "viz/draw/scene.h"

typedef struct {
    int width, height;
    Color *pixels; // opaque, row after row
} Canvas;

// Sizes the canvas to the scene and paints it. A zeroed canvas is ready; free its pixels.
void raster_paint(Canvas *canvas, const Scene *scene);

#endif
