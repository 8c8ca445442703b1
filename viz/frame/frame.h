// A whole frame: one or two cursors and the controls in, a list of shapes out.
#ifndef WARPREEL_VIZ_FRAME_FRAME_H
#define WARPREEL_VIZ_FRAME_FRAME_H

#include "viz/views/context.h"

// Changes nothing in the cursors but their cameras, which it clamps to the content.
void frame_build(Scene *scene, ViewCursor *cursors, uint32_t cursor_count,
                 const Controls *controls);
// The side with the most stops, which the scrubber shows.
uint32_t frame_leading_side(const ViewCursor *cursors, uint32_t cursor_count);
// The number of processors after one step up or down. `direction` is 1 or -1.
uint32_t processors_next(uint32_t processors, int direction);

#endif
