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

#include "viz/model/format.h"

typedef struct {
    Space space;            // SPACE_NONE for registers
    const ReelArray *array; // NULL for registers and unnamed memory
    uint32_t part;          // the one that first touched it
    uint32_t unit;          // bytes in a cell
    ValueKind kind;
    uint64_t integer_fields; // a bit for each cell of a struct that holds integers among floats
    uint64_t origin;         // the address of cell 0
    int64_t first_cells[3];  // the first cell touched by threads (0, 0), (1, 0) and (0, 1)
    uint32_t first_slot, rows, columns;
    int64_t pitch; // cells from one row to the next; 0 in one dimension
    bool overrun;  // a finding names a cell outside its array
} FlowTrack;

typedef enum { NODE_INPUT, NODE_STORED, NODE_ATOMIC, NODE_SHUFFLED } NodeKind;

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
} FlowNode;

typedef struct {
    uint32_t from, to; // nodes
    bool chose_address;
} FlowEdge;

typedef struct {
    uint32_t row, column, rows, columns;
} SlotWindow;

typedef struct {
    uint32_t track, band;
    const ReelArray *array; // under the name that its part gives it
    bool is_input;          // its values were there before the block read them
    bool only_indexes;      // found, and used for nothing but addresses
    SlotWindow window;      // the slots that it shows
    uint32_t first_member, member_count;
    double least, most; // of their values and 0
} FlowStrip;

typedef struct {
    const BlockRecording *recording;
    uint32_t first_band;
    uint32_t *first_lane_node; // for each ReelLane, a place in the flow's touches
} FlowPart;

enum {
    FLOW_PARTS = 12,
    SMALL_TRACK = 64, // cells; an array or a span this small is shown whole
};

typedef struct {
    FlowPart parts[FLOW_PARTS];
    uint32_t part_count, band_count;
    LIST(FlowTrack) tracks;
    LIST(FlowNode) nodes;
    LIST(FlowEdge) edges;
    LIST(FlowStrip) strips; // top to bottom
    // The node of each cell that a lane moved. An atomic has the node it left, then the one it
    // found; a shuffle the node it offered, then the one it took.
    LIST(uint32_t) lane_nodes;
    LIST(int64_t) cells;     // by slot
    uint32_t *members;       // nodes, by strip
    uint32_t *versions;      // nodes, by slot and then age
    uint32_t *first_version; // by slot, with one more at the end
    bool edges_omitted;
    bool origins_omitted; // by the recording, of some value
} DataflowGraph;

// The take must outlast the flow.
DataflowGraph *flow_new(const BlockRecording *recording);
void flow_free(DataflowGraph *flow);

static inline const FlowPart *flow_last_part(const DataflowGraph *flow) {
    return &flow->parts[flow->part_count - 1];
}

const FlowPart *flow_band_part(const DataflowGraph *flow, uint32_t band);
const BlockRound *flow_band_round(const DataflowGraph *flow, uint32_t band);
// The node that a slot holds as of a strip, or REEL_NONE. In that strip itself, events after
// `position` have not happened.
uint32_t flow_version(const DataflowGraph *flow, uint32_t slot, uint32_t strip, uint32_t position);
bool flow_strip_shows(const DataflowGraph *flow, const FlowStrip *strip, uint32_t slot);
// The lowest strip above `below` that shows the node; failing that, its own.
uint32_t flow_source_strip(const DataflowGraph *flow, uint32_t node, uint32_t below);
// The slot of the last part's memory at an address, or REEL_NONE.
uint32_t flow_slot_at(const DataflowGraph *flow, Space space, uint64_t address);
// The lowest strip down to a band that shows a slot, but in that band the last to give it a value;
// failing those the highest, or REEL_NONE.
uint32_t flow_strip_near(const DataflowGraph *flow, uint32_t slot, uint32_t band);
// "tree[17]"
Phrase flow_slot_name(const DataflowGraph *flow, const FlowStrip *strip, uint32_t slot);
// The bit of `integer_fields` for a cell; 0 unless its array is of structs.
uint64_t track_field(const FlowTrack *track, int64_t cell);
double flow_node_number(const DataflowGraph *flow, const FlowNode *node);
Phrase flow_node_value(const DataflowGraph *flow, uint32_t node, int digits);
bool flow_slot_is_outside(const DataflowGraph *flow, const FlowTrack *track, uint32_t slot);

// For flow_new: its stages, in order.
void flow_find_parts(DataflowGraph *flow, const BlockRecording *recording);
void flow_build(DataflowGraph *flow);
void flow_arrange(DataflowGraph *flow);

#endif
