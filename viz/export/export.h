// Draws a view into a file, for commands. Needs no display.
#ifndef WARPREEL_VIZ_EXPORT_EXPORT_H
#define WARPREEL_VIZ_EXPORT_EXPORT_H

#include "viz/player/options.h"

// Writes a .png, .svg, .gif, .mp4 or .html file, chosen by the path's extension.
bool viewer_export(const ViewOptions *options, const char *path, Error *error);

#endif
