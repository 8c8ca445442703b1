// One warp's history, as segments. In a segment, one set of lanes runs one source line unbroken.
#ifndef WARPREEL_VIZ_MODEL_SEGMENT_H
#define WARPREEL_VIZ_MODEL_SEGMENT_H

#include "viz/model/recording.h"

typedef struct {
    uint32_t first, last; // positions; other warps' events may lie between
    ReelLocation location;
    uint32_t instructions;
    uint32_t kinds; // a bit for each EventKind in it
    // Lane masks.
    uint32_t mask;
    uint32_t live;       // not yet exited at its start
    uint32_t waiting;    // at a barrier at its start
    uint32_t moved;      // accessed memory or shuffled
    uint32_t taken_mask; // of a divergent branch at its end; else 0
    uint32_t selected;   // of a select or predicate that held for only some of `mask`; else 0
    uint32_t path;       // 0 when converged; else 1 or 2, by side of the latest split
    bool rejoins;        // its lanes reconverge here
} WarpSegment;

typedef LIST(WarpSegment) WarpSegments;

// Replaces the list's items.
void segments_find(WarpSegments *segments, const BlockRecording *recording, uint32_t warp_index);

static inline bool segment_has(const WarpSegment *segment, EventKind kind) {
    return segment->kinds >> kind & 1;
}

#endif
