// What one warp's access to memory cost, beside the least that it could have.
#ifndef WARPREEL_VIZ_MODEL_REQUEST_H
#define WARPREEL_VIZ_MODEL_REQUEST_H

#include "viz/model/format.h"

typedef struct {
    const ReelEvent *event;
    const ReelArray *array;        // of its lowest lane; may be NULL
    uint64_t addresses[WARP_SIZE]; // by lane
    const char *verb;              // "load", "store", "atomic"
    const char *unit;              // what `cost` counts: "sector", "wavefront", "turn"
    uint64_t cost, ideal;
    uint64_t bytes; // distinct bytes asked for, where sectors are counted
} MemoryRequest;

// The event at the position must be an access.
MemoryRequest request_at(const BlockRecording *recording, uint32_t position);
// "scattered: 18 sectors, 22% of bytes used"
Phrase request_verdict(const MemoryRequest *request);
// The position of the access that is furthest over its ideal, on one line or, given NULL, on any.
// Likewise in one warp or, given REEL_NONE, in any. REEL_NONE when none is over.
uint32_t request_worst(const BlockRecording *recording, const ReelLocation *line, uint32_t warp);
// Sectors, wavefronts and atomic turns beyond the ideal.
uint64_t counters_waste(const Counters *counters);

#endif
