// A deck: one reel under a cursor, in one view, with what the user has picked in it.
//
// Stepping moves between stops, which each view has its own kind of: rounds in dataflow, a warp's
// stretches in lanes, its accesses in memory, launches in grid and operations in timeline.
#ifndef WARPREEL_VIZ_MODEL_DECK_H
#define WARPREEL_VIZ_MODEL_DECK_H

#include "tracer/base/text.h"
#include "viz/model/flow.h"
#include "viz/model/stretch.h"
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
    double zoom;       // 1 fits the width
    double pan;        // from 0 at the left end to 1 at the right
    double scroll;     // in units, from where the view would look
    double offset;     // in units, from the top of the picture to the top of what is in sight
    double most_zoom;  // the view says how far zooming is of use,
    bool zooms_down;   // and whether it makes the picture taller
    bool holds_offset; // the view is to make `scroll` such that `offset` holds
    bool seeks_cell;   // the view is to bring the picked cell into sight
    int source_scroll; // in lines
} Camera;

typedef struct {
    const Reel *reel;
    const char *title;
    ViewKind view;
    // The cursor.
    uint32_t launch;    // REEL_NONE in a reel with none
    uint32_t operation; // likewise
    uint32_t position, warp;
    uint32_t came_from; // the position before the latest move forward, for animation
    // What follows from it.
    Take *take;    // NULL when there is none to show
    Error absence; // says why
    Flow *flow;    // in the dataflow view
    Stretches stretches;
    LIST(Stop) stops;
    Text caption;
    // What is picked; each is REEL_NONE otherwise.
    uint32_t slot, strip, thread, finding;
    bool moved_on; // the cursor has moved since
    // By node: 0, or 1 plus the lowest strip in which it bears on what is picked. NULL with no
    // pick.
    uint32_t *lit;
    Camera camera;
} Deck;

// deck.c: the cursor. A deck starts at the first stop of the first launch worth seeing.
void deck_open(Deck *deck, const Reel *reel, const char *title, ViewKind view);
void deck_close(Deck *deck);
void deck_set_view(Deck *deck, ViewKind view);
// Goes to the start of a launch's recorded block, by its place among them.
void deck_set_launch(Deck *deck, uint32_t launch, size_t place);
bool deck_set_block(Deck *deck, uint32_t launch, uint64_t block, Error *error);
void deck_set_warp(Deck *deck, uint32_t warp);
void deck_set_position(Deck *deck, uint32_t position);
void deck_set_stop(Deck *deck, uint32_t stop);
// The stop that the cursor is in; 0 when there are none.
uint32_t deck_stop(const Deck *deck);
// The launch whose recording stands for one, and the place of the block on show among its blocks.
const ReelLaunch *reel_recording(const Reel *reel, uint32_t launch);
size_t deck_block_place(const Deck *deck);
// Whether the view plays one block's events.
bool deck_shows_block(const Deck *deck);
const ReelKernel *deck_kernel(const Deck *deck);
const ReelProfile *deck_profile(const Deck *deck);
const Round *deck_round(const Deck *deck);

// moves.c: each gives false, and stays, when there is nowhere to go. `direction` is 1 or -1.
bool deck_move_stop(Deck *deck, int direction);
bool deck_move_step(Deck *deck, int direction);
bool deck_move_event(Deck *deck, int direction);
bool deck_move_warp(Deck *deck, int direction);
bool deck_move_block(Deck *deck, int direction);
// To the nearest launch that has a recording.
bool deck_move_launch(Deck *deck, int direction);
// To the next time that a line runs, in this launch or another.
bool deck_go_to_line(Deck *deck, ReelLocation line);
bool deck_go_to_worst(Deck *deck);
// Within the block: to the line's worst access, else its first split, access or event of any kind.
bool deck_go_to_line_here(Deck *deck, uint32_t line);
void deck_go_to_finding(Deck *deck, uint32_t index);
// To the moment that says most in a still picture, in the cursor's warp or in any.
void deck_go_to_highlight(Deck *deck, bool any_warp);
// Puts another recording of the same program under the cursor.
void deck_replace_reel(Deck *deck, const Reel *reel);

// picks.c
void deck_pick_nothing(Deck *deck);
void deck_pick_cell(Deck *deck, uint32_t slot, uint32_t strip);
// By name: "out[33]", "tile[2][5]", or "33" for the array written last.
bool deck_pick_named_cell(Deck *deck, const char *name, Error *error);
// The same, but with `anywhere` it first goes to the last recorded block that writes the cell.
bool deck_find_cell(Deck *deck, const char *name, bool anywhere, Error *error);
void deck_pick_thread(Deck *deck, uint32_t thread);
// The node in the picked cell, or REEL_NONE.
uint32_t deck_picked_node(const Deck *deck);

// stops.c and caption.c, for deck.c.
void deck_find_stops(Deck *deck);
void deck_write_caption(Deck *deck);
uint32_t round_tone(const Round *round);
uint32_t stretch_tone(const Stretch *stretch);
uint32_t operation_tone(const ReelOperation *operation);
Phrase words_operation(const Reel *reel, const ReelOperation *operation);

#endif
