// What contents.c learns while a launch runs, for contents_keep.c to pack at its end.
#ifndef WARPREEL_TRACE_CONTENTS_H
#define WARPREEL_TRACE_CONTENTS_H

#include "tracer/trace/state.h"

// The pages of `writers` and `reads` cost nothing until they are touched.
typedef struct AllocationUse {
    uint64_t address, size;
    uint32_t shift;            // a piece is 1 << shift bytes
    uint32_t *writers, *reads; // for each piece, as in ReelCell; NULL if there was no room
    bool is_written, is_read;
} AllocationUse;

void contents_forget_uses(LaunchTrace *launch);

#endif
