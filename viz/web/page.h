// Writes the viewer as one HTML file, with its reels inside. Needs no display and no fonts.
#ifndef WARPREEL_VIZ_WEB_PAGE_H
#define WARPREEL_VIZ_WEB_PAGE_H

#include "tracer/base/text.h"
#include "viz/player/options.h"

// Whether the path ends in .html.
bool page_is_path(const char *path);
// False if warpreel was built without the tools for WebAssembly. page_write then says so.
bool page_is_available(void);
// Whether the file is one that page_write made.
bool page_is_file(const char *path);
bool page_build(Text *out, const ViewOptions *options, Error *error);
bool page_write(const ViewOptions *options, const char *path, Error *error);
// The page for server.h, which has new reels for the first `fed_sides` sides.
bool page_build_served(Text *out, const ViewOptions *options, uint32_t fed_sides, Error *error);
// Appends the table of contents.h, deflated, which every browser can undo.
bool page_pack_contents(Text *out, const ViewOptions *options, Error *error);

#endif
