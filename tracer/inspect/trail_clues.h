// The places on a trail that usually explain a wrong value: where a NaN or an infinity arose, where
// a float was kept as an integer, and where threads left before they wrote shared memory.
#ifndef WARPREEL_INSPECT_TRAIL_CLUES_H
#define WARPREEL_INSPECT_TRAIL_CLUES_H

#include "tracer/inspect/trail.h"

typedef struct {
    uint32_t value;        // of the trail
    char *message;         // whole sentences
    ReelLocation location; // the line to show after them, if any
} TrailClue;

typedef LIST(TrailClue) TrailClues;

TrailClues trail_find_clues(Trail *trail);
void trail_clues_free(TrailClues *clues);

// trail_nan.c
void trail_add_nan_clues(Trail *trail, TrailClues *clues);

#endif
