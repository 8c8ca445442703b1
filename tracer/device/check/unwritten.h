// Finds output that nothing wrote, and that reaches the host. gaps.h weighs the evidence.
//
// A finding is held back until the memory is freed or the run ends, because a later launch may
// write the rest: the program may only have copied its results so far.
#ifndef WARPREEL_DEVICE_CHECK_UNWRITTEN_H
#define WARPREEL_DEVICE_CHECK_UNWRITTEN_H

#include "tracer/device/check/memory_checks.h"

// The copy's source has a history, and its destination is on the host.
void unwritten_check_copy(MemoryChecks *checks, const CheckedCopy *copy);
// Both sides of the copy have a history. The destination takes over the reasons for any gaps.
void unwritten_follow_copy(const CheckedCopy *copy);
// A launch has written these bytes of the allocation.
void unwritten_note_stores(const Allocation *allocation, const ByteSet *bytes);
// The allocation's use is over: reports the finding that is held back, if it still stands.
void unwritten_settle(MemoryChecks *checks, Allocation *allocation);

#endif
