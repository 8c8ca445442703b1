// The dataflow of a block: each value that memory held or a lane offered, and what it came from.
//
//   track   an array, or the registers that lanes offer to shuffles
//   slot    one cell of a track; a track has slots only for the part of its array that was touched
//   node    one value that a slot held
//   edge    a true dependence of one node on another
//   band    a round
//   strip   one row of the picture: a track, as a band found or left it
//   part    a block. Blocks of earlier launches that wrote what this one reads come first
#ifndef WARPREEL_VIZ_MODEL_FLOW_H
#define WARPREEL_VIZ_MODEL_FLOW_H

#include "viz/model/words.h"

typedef struct {
    Space space;            // SPACE_NONE for registers
    const ReelArray *array; // NULL for registers and unnamed memory
    uint32_t part;          // the one that first touched it
    uint32_t unit;          // bytes in a cell
    ValueKind kind;
    uint64_t whole_fields; // a bit for each cell of a struct that holds integers among floats
    uint64_t origin;       // the address of cell 0
    int64_t probes[3];     // the first cell touched by threads (0, 0), (1, 0) and (0, 1)
    uint32_t first_slot, rows, columns;
    int64_t pitch; // cells from one row to the next; 0 in one dimension
    bool overrun;  // a finding names a cell outside its array
} Track;

typedef enum { NODE_FOUND, NODE_STORED, NODE_ATOMIC, NODE_OFFERED } NodeKind;

typedef struct {
    uint64_t value;
    int64_t cell;                // from its track's origin; for registers, the thread
    uint32_t track, slot, strip; // local memory has no slot or strip: edges pass through it
    uint32_t site;               // of the event that made it
    uint32_t position;           // in its part: when it comes into the picture
    uint32_t first_edge;         // the edges into it are consecutive
    uint16_t edge_count, thread;
    uint8_t kind, part;
    uint8_t pass; // how many times its round had already stored to the cell
    bool undefined, more_origins;
    bool kept;   // a register that is as its thread last offered it
    bool unused; // a register whose value never reaches memory
} Node;

typedef struct {
    uint32_t from, to; // nodes
    bool chose_address;
} Edge;

typedef struct {
    uint32_t row, column, rows, columns;
} Window;

typedef struct {
    uint32_t track, band;
    const ReelArray *array; // under the name that its part gives it
    bool found;             // its values were there before the block read them
    bool only_indexes;      // found, and used for nothing but addresses
    Window window;          // the slots that it shows
    uint32_t first_member, member_count;
    double least, most; // of their values and 0
} Strip;

typedef struct {
    const Take *take;
    uint32_t first_band;
    uint32_t *first_touch; // for each ReelLane, a place in the flow's touches
} Part;

enum {
    FLOW_PARTS = 12,
    SMALL_TRACK = 64, // cells; an array or a span this small is shown whole
};

typedef struct {
    Part parts[FLOW_PARTS];
    uint32_t part_count, band_count;
    LIST(Track) tracks;
    LIST(Node) nodes;
    LIST(Edge) edges;
    LIST(Strip) strips; // top to bottom
    // The node of each cell that a lane moved. An atomic has the node it left, then the one it
    // found; a shuffle the node it offered, then the one it took.
    LIST(uint32_t) touches;
    LIST(int64_t) cells;     // by slot
    uint32_t *members;       // nodes, by strip
    uint32_t *versions;      // nodes, by slot and then age
    uint32_t *first_version; // by slot, with one more at the end
    bool edges_omitted;
    bool origins_omitted; // by the recording, of some value
} Flow;

// The take must outlast the flow.
Flow *flow_new(const Take *take);
void flow_free(Flow *flow);

static inline const Part *flow_last_part(const Flow *flow) {
    return &flow->parts[flow->part_count - 1];
}

const Part *flow_band_part(const Flow *flow, uint32_t band);
const Round *flow_band_round(const Flow *flow, uint32_t band);
// The node that a slot holds as of a strip, or REEL_NONE. In that strip itself, events after
// `position` have not happened.
uint32_t flow_version(const Flow *flow, uint32_t slot, uint32_t strip, uint32_t position);
bool flow_strip_shows(const Flow *flow, const Strip *strip, uint32_t slot);
// The lowest strip above `below` that shows the node; failing that, its own.
uint32_t flow_source_strip(const Flow *flow, uint32_t node, uint32_t below);
// The slot of the last part's memory at an address, or REEL_NONE.
uint32_t flow_slot_at(const Flow *flow, Space space, uint64_t address);
// The lowest strip down to a band that shows a slot, but in that band the last to give it a value;
// failing those the highest, or REEL_NONE.
uint32_t flow_strip_near(const Flow *flow, uint32_t slot, uint32_t band);
// "tree[17]"
Phrase flow_slot_name(const Flow *flow, const Strip *strip, uint32_t slot);
// The bit of `whole_fields` for a cell; 0 unless its array is of structs.
uint64_t track_field(const Track *track, int64_t cell);
double flow_node_number(const Flow *flow, const Node *node);
Phrase flow_node_value(const Flow *flow, uint32_t node, int digits);
bool flow_slot_is_outside(const Flow *flow, const Track *track, uint32_t slot);

// For flow_new: its stages, in order.
void flow_find_parts(Flow *flow, const Take *take);
void flow_trace(Flow *flow);
void flow_arrange(Flow *flow);

#endif
