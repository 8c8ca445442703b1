// Writes a scene as SVG. Text stays text, and is stretched to its measured width in any font.
#ifndef WARPREEL_VIZ_DRAW_SVG_H
#define WARPREEL_VIZ_DRAW_SVG_H

#include "viz/draw/scene.h"

// A whole file.
void svg_document(Text *out, const Scene *scene, const char *title);

// The opening tag, with the styles and the background. The caller closes it with "</svg>".
void svg_open(Text *out, const Scene *scene);
// One element that stands alone, or nothing for a shape that cannot be seen.
void svg_shape(Text *out, const Scene *scene, const Shape *shape);

#endif
