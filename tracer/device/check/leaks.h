// Finds memory that grows with each pass of a loop: one call allocates again and again into the
// same variable, and nothing frees the older allocations or comes back to them.
#ifndef WARPREEL_DEVICE_CHECK_LEAKS_H
#define WARPREEL_DEVICE_CHECK_LEAKS_H

#include "tracer/device/check/history.h"

// Looks at one device's allocations that are still live.
void leaks_check(MemoryChecks *checks, uint32_t ordinal);
// Call it before the program gets the pointer.
void leaks_note_allocation(MemoryChecks *checks, Allocation *allocation);

#endif
