// A deck: one reel under a cursor, in one view, with what the user has picked in it.
//
// Stepping moves between stops, which each view has its own kind of: rounds in dataflow, a warp's
// stretches in lanes, its accesses in memory, launches in grid and operations in timeline.
#ifndef WARPREEL_VIZ_VIEWS_CURSOR_H
#define WARPREEL_VIZ_VIEWS_CURSOR_H

#include "tracer/base/text.h"
#include "viz/model/flow.h"
#include "viz/model/segment.h"
#include "viz/viewer.h"

// Which colour of a theme. Hue N is TONE_HUE + N.
enum { TONE_NEUTRAL, TONE_GOOD, TONE_BAD, TONE_HUE };

typedef struct {
    uint32_t first, last; // positions, launches or operations
    uint32_t tone;
    char label[36];
} Stop;

// The user's part in what is in sight. Views keep it within what they have to show.
typedef struct {
    double zoom;           // 1 fits the width
    double pan;            // from 0 at the left end to 1 at the right
    double scroll;         // in units, from where the view would look
    double offset;         // in units, from the top of the picture to the top of what is in sight
    double max_zoom;       // the view says how far zooming is of use,
    bool zooms_vertically; // and whether it makes the picture taller
    bool holds_offset;     // the view is to make `scroll` such that `offset` holds
    bool seeks_cell;       // the view is to bring the picked cell into sight
    int source_scroll;     // in lines
} Camera;

typedef struct {
    const Reel *reel;
    const char *title;
    ViewKind view;
    // The cursor.
    uint32_t launch;    // REEL_NONE in a reel with none
    uint32_t operation; // likewise
    uint32_t position, warp;
    uint32_t previous_position; // the position before the latest move forward, for animation
    // What follows from it.
    BlockRecording *recording; // NULL when there is none to show
    Error empty_reason;        // says why
    DataflowGraph *flow;       // in the dataflow view
    WarpSegments segments;
    LIST(Stop) stops;
    Text caption;
    // What is picked; each is REEL_NONE otherwise.
    uint32_t slot, strip, thread, finding;
    bool moved_since_pick; // the cursor has moved since
    // By node: 0, or 1 plus the lowest strip in which it bears on what is picked. NULL with no
    // pick.
    uint32_t *highlighted;
    Camera camera;
} ViewCursor;

// deck.c: the cursor. A deck starts at the first stop of the first launch worth seeing.
void cursor_open(ViewCursor *cursor, const Reel *reel, const char *title, ViewKind view);
void cursor_close(ViewCursor *cursor);
void cursor_set_view(ViewCursor *cursor, ViewKind view);
// Goes to the start of a launch's recorded block, by its place among them.
void cursor_set_launch(ViewCursor *cursor, uint32_t launch, size_t index);
bool cursor_set_block(ViewCursor *cursor, uint32_t launch, uint64_t block, Error *error);
void cursor_set_warp(ViewCursor *cursor, uint32_t warp);
void cursor_set_position(ViewCursor *cursor, uint32_t position);
void cursor_set_stop(ViewCursor *cursor, uint32_t stop);
// The stop that the cursor is in; 0 when there are none.
uint32_t cursor_stop(const ViewCursor *cursor);
// The launch whose recording stands for one, and the place of the block on show among its blocks.
const ReelLaunch *recorded_launch(const Reel *reel, uint32_t launch);
size_t cursor_block_number(const ViewCursor *cursor);
// Whether the view plays one block's events.
bool cursor_shows_block(const ViewCursor *cursor);
const ReelKernel *cursor_kernel(const ViewCursor *cursor);
const ReelProfile *cursor_profile(const ViewCursor *cursor);
const BlockRound *cursor_round(const ViewCursor *cursor);

// moves.c: each gives false, and stays, when there is nowhere to go. `direction` is 1 or -1.
bool cursor_move_stop(ViewCursor *cursor, int direction);
bool cursor_move_step(ViewCursor *cursor, int direction);
bool cursor_move_event(ViewCursor *cursor, int direction);
bool cursor_move_warp(ViewCursor *cursor, int direction);
bool cursor_move_block(ViewCursor *cursor, int direction);
// To the nearest launch that has a recording.
bool cursor_move_launch(ViewCursor *cursor, int direction);
// To the next time that a line runs, in this launch or another.
bool cursor_go_to_line(ViewCursor *cursor, ReelLocation line);
bool cursor_go_to_worst(ViewCursor *cursor);
// Within the block: to the line's worst access, else its first split, access or event of any kind.
bool cursor_go_to_line_here(ViewCursor *cursor, uint32_t line);
void cursor_go_to_finding(ViewCursor *cursor, uint32_t index);
// To the moment that says most in a still picture, in the cursor's warp or in any.
void cursor_go_to_highlight(ViewCursor *cursor, bool any_warp);
// Puts another recording of the same program under the cursor.
void cursor_replace_reel(ViewCursor *cursor, const Reel *reel);

// picks.c
void cursor_pick_nothing(ViewCursor *cursor);
void cursor_pick_cell(ViewCursor *cursor, uint32_t slot, uint32_t strip);
// By name: "out[33]", "tile[2][5]", or "33" for the array written last.
bool cursor_pick_named_cell(ViewCursor *cursor, const char *name, Error *error);
// The same, but with `anywhere` it first goes to the last recorded block that writes the cell.
bool cursor_find_cell(ViewCursor *cursor, const char *name, bool anywhere, Error *error);
void cursor_pick_thread(ViewCursor *cursor, uint32_t thread);
// The node in the picked cell, or REEL_NONE.
uint32_t cursor_picked_node(const ViewCursor *cursor);

// stops.c and caption.c, for deck.c.
void cursor_find_stops(ViewCursor *cursor);
void cursor_write_caption(ViewCursor *cursor);
uint32_t round_tone(const BlockRound *round);
uint32_t segment_tone(const WarpSegment *segment);
uint32_t operation_tone(const ReelOperation *operation);
Phrase format_operation(const Reel *reel, const ReelOperation *operation);

#endif
