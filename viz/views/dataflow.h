// What the files of the dataflow view share: where each strip of a flow is, and what state it is
// in.
#ifndef WARPREEL_VIZ_VIEWS_DATAFLOW_H
#define WARPREEL_VIZ_VIEWS_DATAFLOW_H

#include "viz/views/stage.h"

#define RULER_HEIGHT 13.0

typedef struct {
    Box box; // of all its cells, in sight or not
    double cell_width, cell_height;
    bool has_ruler; // of its own, just above it
} Placement;

typedef struct {
    double top, bottom;
    double middle; // of its last row
} Extent;

typedef struct {
    const Stage *stage;
    const Flow *flow;
    uint32_t band; // the cursor's
    Box view;      // where cells go
    Box names, busy, ruler;
    Placement *placements; // by strip
    Extent *extents;       // by band
    uint32_t first, end;   // the strips in sight
    double offset, height; // of the whole picture
    bool summarized;       // some cells are too small for their numbers
    bool outlined;         // cells that are read were marked
    bool sampled;          // some arrows were left out
} Picture;

typedef enum { TIME_PAST, TIME_ARRIVING, TIME_NOW, TIME_FUTURE } Time;

// dataflow_layout.c. The caller frees `placements` and `extents`.
void picture_lay_out(Picture *picture, Box box);
// A cell, less the gap around it.
Box picture_cell(const Picture *picture, uint32_t strip, uint32_t slot);
// The name at the left of a strip, or above one of two dimensions.
Phrase picture_strip_name(const Flow *flow, const Strip *strip);
// The slot that a side of the finding on show names, or REEL_NONE.
uint32_t picture_finding_slot(const Picture *picture, size_t place);

// dataflow_cells.c, dataflow_arrows.c and dataflow_reads.c.
void picture_draw_cells(Picture *picture, uint32_t index);
void picture_draw_ruler(const Picture *picture, uint32_t index, double y);
void picture_draw_arrows(Picture *picture, bool tokens);
void picture_outline_reads(Picture *picture);

// dataflow.c
Time picture_time(const Picture *picture, const Node *node);
Color picture_band_color(const Picture *picture, uint32_t band);

static inline bool strip_is_grid(const Strip *strip) {
    return strip->window.rows > 1;
}

#endif
