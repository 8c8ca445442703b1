// What becomes of a launch's array in the rest of the run: whether its gaps are filled, and which
// launch made a graded output wrong.
#ifndef WARPREEL_VIZ_MODEL_ARRAY_FUTURE_H
#define WARPREEL_VIZ_MODEL_ARRAY_FUTURE_H

#include "tracer/reel/contents.h"

// The same memory in the same elements, whatever its name and wherever the pointer to it points.
bool is_same_array(const ReelArray *one, const ReelArray *other);
// Whether the last that the reel has of the array, after this launch, has no unwritten cell.
bool is_filled_later(const Reel *reel, uint32_t launch, const ReelArray *array);
// Whether a launch wrote a value that is still there, and wrong, at the end of the case.
bool leaves_wrong_cell(const ReelContents *launched, const ReelContents *output);
// The recorded launch at which a graded case's first wrong cell is best seen, or REEL_NONE.
uint32_t launch_of_first_wrong_cell(const Reel *reel);

#endif
