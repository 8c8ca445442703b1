// A cursor: a place in one reel, in one view, and what the user has picked there.
//
// Stepping moves between stops. Each view lists its own: rounds, accesses, launches and so on.
#ifndef WARPREEL_VIZ_VIEWS_CURSOR_H
#define WARPREEL_VIZ_VIEWS_CURSOR_H

#include "tracer/base/text.h"
#include "tracer/inspect/thread.h"
#include "tracer/inspect/trail_words.h"
#include "viz/model/array_shape.h"
#include "viz/model/flow.h"
#include "viz/views/metric.h"

typedef struct View View;

// A colour of the theme, by its meaning. Hue N is TONE_HUE + N.
enum { TONE_NEUTRAL, TONE_GOOD, TONE_BAD, TONE_PICKED, TONE_HUE };

typedef struct {
    uint32_t first, last; // event positions, or the units of the view's `tell` and `seek`
    uint32_t tone;
    char label[36]; // on the scrubber
} Stop;

// The user's zoom and scroll. Drawing a view clamps them to its content.
typedef struct {
    double zoom;           // 1 fits the width
    double pan;            // from 0 at the left end to 1 at the right
    double scroll;         // in units, from the offset that would follow the cursor
    double offset;         // in units, from the top of the content to the top of the viewport
    double max_zoom;       // set by the view
    bool zooms_vertically; // set by the view: zooming also makes the content taller
    bool holds_offset;     // asks the view to keep `offset`, by changing `scroll`
    bool seeks_cell;       // asks the view to scroll to the picked cell
    int source_scroll;     // in lines
    // Set by the view: where the keys zoom in, from the picture's centre, as shares of its size.
    double anchor_x, anchor_y;
} Camera;

// What the user has chosen for the arrays view. It outlasts the view.
typedef struct {
    Coloring coloring;
    ArrayShapes shapes;
    bool is_reshaped;        // since the view last read `shapes`
    const ReelArray *picked; // the array of the picked cell, or NULL
    uint64_t picked_address;
} ArrayChoices;

// Where one thread is in the source: see cursor_lines.h.
typedef struct {
    BlockHistory *history; // NULL until it is needed
    uint32_t *positions;   // by event
    uint32_t thread, run;  // `run` is REEL_NONE when there is none
    uint32_t passes;  // above 1 if the position could mean so many runs, of which this is the first
    bool is_stepping; // the run was chosen, and the position follows from it
} LineCursor;

typedef struct {
    TrailCell cell;
    ReelLocation read; // the line that read it, if the user came to it as a source
} TrailStop;

// A group of sources in a few words, which take too long to find for each frame.
typedef struct {
    Phrase cells;
    Phrase origins[4]; // the cells that those came from: the most usual, and then the rarest
    uint32_t origin_count, origins_omitted;
    bool has_odd_value;
} FoldedGroup;

// The trail that the user is following: see cursor_trail.h.
typedef struct {
    LIST(TrailStop) path; // from the cell that was asked about to the one shown; empty for none
    Trail *model;         // of the one shown
    TrailGroups groups;   // its sources
    FoldedGroup *folded;  // by group
    uint32_t open_group;  // the only one listed, or REEL_NONE
    uint32_t first_item;
} TrailCursor;

typedef struct ViewCursor {
    const Reel *reel; // borrowed, as is the title
    const char *title;
    const struct ViewCursor *beside; // the cursor of the other side, or NULL
    const View *view;
    // The place.
    uint32_t launch;    // REEL_NONE if the reel has none
    uint32_t operation; // REEL_NONE if the reel has none
    uint32_t position, warp;
    uint32_t previous_position; // before the latest move, for animation
    // Derived from the place.
    BlockRecording *recording; // NULL when there is no recorded block to show
    Error empty_reason;        // why there is none
    DataflowGraph *flow;       // NULL until a view needs it
    void *view_state;          // private to the view
    LIST(Stop) stops;
    Text caption;
    // What is picked, or REEL_NONE. A cell is a slot of the flow, as one strip shows it.
    uint32_t slot, strip, thread, finding;
    bool moved_since_pick;
    // By node: 0, or 1 plus the lowest strip in which the node is highlighted. NULL with no pick.
    uint32_t *highlighted;
    LineCursor line;
    TrailCursor trail;
    ArrayChoices arrays;
    Camera camera;
} ViewCursor;

// cursor.c
// Starts at the first stop of the first recorded launch.
void cursor_open(ViewCursor *cursor, const Reel *reel, const char *title, const View *view);
void cursor_close(ViewCursor *cursor);
void cursor_set_view(ViewCursor *cursor, const View *view);
// Goes to the start of one of a launch's recorded blocks. `index` counts only those.
void cursor_set_launch(ViewCursor *cursor, uint32_t launch, size_t index);
// The same, by the block's index in the grid. Fails if it was not recorded.
bool cursor_set_block(ViewCursor *cursor, uint32_t launch, uint64_t block, Error *error);
// Takes text such as "A=64x32".
bool cursor_set_shape(ViewCursor *cursor, const char *text, Error *error);
// Ignores a warp that the block does not have.
void cursor_set_warp(ViewCursor *cursor, uint32_t warp);
void cursor_set_position(ViewCursor *cursor, uint32_t position);
// Ignores a stop that does not exist.
void cursor_set_stop(ViewCursor *cursor, uint32_t stop);
// The last stop before the step in which the block's log filled up; else the last of all.
uint32_t cursor_last_complete_stop(const ViewCursor *cursor);
void cursor_write_caption(ViewCursor *cursor);
// For a view's `find_stops`. A long label is shortened.
void cursor_add_stop(ViewCursor *cursor, uint32_t first, uint32_t last, uint32_t tone,
                     const char *label);
// For a view whose stops are the rounds.
void cursor_add_round_stops(ViewCursor *cursor);
// The `find_stops` and `tell` of a view whose stops are the launches.
void cursor_add_launch_stops(ViewCursor *cursor);
uint32_t cursor_tell_launch(const ViewCursor *cursor);
// For a view's `seek`: changes the launch and the operation, and keeps the list of stops.
void cursor_select_launch(ViewCursor *cursor, uint32_t launch);

// The index of the cursor's block among the recorded blocks of its launch.
size_t cursor_recorded_index(const ViewCursor *cursor);
// The stop that the cursor is in; 0 when there are none.
uint32_t cursor_stop(const ViewCursor *cursor);
// Whether it rests on a single event before the end of its stop.
bool cursor_is_inside_stop(const ViewCursor *cursor);
// Whether the reel has what the view needs. If not, `empty_reason` says why.
bool cursor_has_content(const ViewCursor *cursor);
// Whether the view is showing a recorded block.
bool cursor_shows_block(const ViewCursor *cursor);
// Whether the other side shows another launch of the same reel.
bool cursor_is_beside_itself(const ViewCursor *cursor);
// The block must be recorded.
const BlockRound *cursor_round(const ViewCursor *cursor);
// Each of these returns NULL when there is none.
const ReelKernel *cursor_kernel(const ViewCursor *cursor);
const ReelProfile *cursor_profile(const ViewCursor *cursor);
const ReelLine *cursor_line(const ViewCursor *cursor, ReelLocation location);
const ReelFinding *cursor_finding(const ViewCursor *cursor);
// The other side's cursor, if it has a launch to compare with.
const ViewCursor *cursor_other(const ViewCursor *cursor);

// cursor_moves.c. A move returns false, and stays, when there is nowhere to go. `direction` is 1
// or -1.
bool cursor_move_stop(ViewCursor *cursor, int direction);
// By steps between barriers.
bool cursor_move_step(ViewCursor *cursor, int direction);
bool cursor_move_event(ViewCursor *cursor, int direction);
bool cursor_move_warp(ViewCursor *cursor, int direction);
bool cursor_move_block(ViewCursor *cursor, int direction);
// To the nearest launch that has a recorded block or, in a continuous view, that has another time.
bool cursor_move_launch(ViewCursor *cursor, int direction);
// To an event's warp, and to the end of the stop that has the event.
void cursor_go_to_event(ViewCursor *cursor, uint32_t position);
// To a stop, or to the last if there are fewer. REEL_NONE is always the last.
void cursor_go_to_stop(ViewCursor *cursor, uint32_t stop);
// Switches to a new reel of the same program, and keeps the place and picks where it can.
void cursor_replace_reel(ViewCursor *cursor, const Reel *reel);

// cursor_picks.c
void cursor_pick_nothing(ViewCursor *cursor);
// Highlights every node that the cell's value depends on.
void cursor_pick_cell(ViewCursor *cursor, uint32_t slot, uint32_t strip);
// A thread that the block does not have picks nothing.
void cursor_pick_thread(ViewCursor *cursor, uint32_t thread);
// Highlights the picked thread's nodes in the flow.
void cursor_highlight_thread(ViewCursor *cursor);
// The node in the picked cell, or REEL_NONE.
uint32_t cursor_picked_node(const ViewCursor *cursor);
// Appends a description of the picked cell or thread, if the view shows one.
void cursor_describe_pick(Text *out, const ViewCursor *cursor);

static inline uint32_t round_tone(const BlockRound *round) {
    return round->hue == REEL_NONE ? TONE_NEUTRAL : TONE_HUE + round->hue;
}

#endif
