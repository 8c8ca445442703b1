// What the two files of the memory view share.
#ifndef WARPREEL_VIZ_VIEWS_MEMORY_H
#define WARPREEL_VIZ_VIEWS_MEMORY_H

#include "viz/views/view.h"

enum {
    TARGET_REQUEST = TARGET_FIRST_OWN, // index: an event's position
    TARGET_SECTOR, // index: a lane that accesses it; within: an event's position
    TARGET_WORD,   // the same, for a word in a bank
};

void draw_memory(const DrawContext *context, Box box);
// A bar for the cost of each of the warp's accesses.
void draw_request_bars(const DrawContext *context, Box box);

#endif
