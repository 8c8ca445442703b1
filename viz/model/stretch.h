// One warp's history, as stretches: what one set of lanes ran of one source line without a break.
#ifndef WARPREEL_VIZ_MODEL_STRETCH_H
#define WARPREEL_VIZ_MODEL_STRETCH_H

#include "viz/model/take.h"

typedef struct {
    uint32_t first, last; // positions; other warps' events may lie between
    ReelLocation location;
    uint32_t instructions;
    uint32_t kinds; // a bit for each EventKind in it
    // Sets of lanes.
    uint32_t mask;
    uint32_t live;     // not yet exited as it starts
    uint32_t waiting;  // at a barrier as it starts
    uint32_t moved;    // accessed memory or shuffled
    uint32_t jumped;   // of a branch that split `mask` at its end; else 0
    uint32_t selected; // of a select or predicate that held for only some of `mask`; else 0
    uint32_t path;     // 0 with all live lanes together; else 1 or 2, by side of the latest split
    bool rejoins;      // its lanes were apart until now
} Stretch;

typedef LIST(Stretch) Stretches;

// Replaces the list's items.
void stretches_find(Stretches *stretches, const Take *take, uint32_t warp_index);

static inline bool stretch_has(const Stretch *stretch, EventKind kind) {
    return stretch->kinds >> kind & 1;
}

#endif
