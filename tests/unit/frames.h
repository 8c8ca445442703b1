// For tests of the viewer: reading a frame's shapes as a person would read the picture.
#ifndef WARPREEL_TESTS_UNIT_FRAMES_H
#define WARPREEL_TESTS_UNIT_FRAMES_H

#include "viz/player/player.h"

// The first text that has `part` in it, or NULL.
const Shape *frame_find_text(const Scene *scene, const char *part);
// The text whose middle is in a box; empty when there is none.
const char *frame_text_in(const Scene *scene, Box box);
const Shape *frame_find_target(const Scene *scene, TargetKind kind, uint32_t index);
// Describes the first text that leaves the frame or overlaps another. Returns whether there is one.
bool frame_has_fault(const Scene *scene, Text *fault);

// Looks for such faults in each view, at some stops, in frames of several sizes and settings.
// `thorough` tries more of them. Returns the number of frames tried.
uint32_t check_layouts(const ViewOptions *options, bool thorough, Text *faults);
// Sends random keys, clicks and wheel movements, and paints some of the frames.
void send_random_input(Player *player, uint64_t seed, uint32_t count);

#endif
