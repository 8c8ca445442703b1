// Outlines the cells that a read-only round reads. Otherwise such a round would show nothing.
#include "viz/views/dataflow.h"

#include <stdlib.h>

// Sets `shown[slot]` to 1 plus the strip above `below` that shows each slot read so far.
static void find_reads(const DataflowLayout *layout, uint32_t below, uint32_t *shown) {
    const ViewCursor *cursor = layout->context->cursor;
    const DataflowGraph *flow = layout->flow;
    for (uint32_t position = cursor_round(cursor)->first; position <= cursor->position;
         position++) {
        const ReelEvent *event = recording_event(cursor->recording, position);
        uint32_t lanes = event->kind == EVENT_LOAD ? lanes_count(event->mask) : 0;
        for (uint32_t i = 0; i < lanes; i++) {
            const uint32_t *lane_node =
                &flow->lane_nodes
                     .items[flow_last_part(flow)->first_lane_node[event->first_lane + i]];
            uint32_t cell_bytes =
                flow->tracks.items[flow->nodes.items[*lane_node].track].cell_bytes;
            for (uint32_t byte = 0; byte < event->width; byte += cell_bytes, lane_node++) {
                uint32_t slot = flow->nodes.items[*lane_node].slot;
                if (slot != REEL_NONE && !shown[slot])
                    shown[slot] = flow_source_strip(flow, *lane_node, below) + 1;
            }
        }
    }
}

static bool is_run(const uint32_t *shown, uint32_t first, uint32_t count, uint32_t mark) {
    for (uint32_t i = 0; i < count; i++)
        if (shown[first + i] != mark)
            return false;
    return true;
}

// Outlines the largest rectangle of read cells that starts at a slot, and clears them in `shown`.
static void outline_from(const DataflowLayout *layout, uint32_t *shown, uint32_t slot) {
    uint32_t mark = shown[slot], strip = mark - 1, columns = 1, rows = 0;
    const DataflowTrack *track =
        &layout->flow->tracks.items[layout->flow->strips.items[strip].track];
    uint32_t offset = slot - track->first_slot;
    while (offset % track->columns + columns < track->columns && shown[slot + columns] == mark)
        columns++;
    for (; offset / track->columns + rows < track->rows &&
           is_run(shown, slot + rows * track->columns, columns, mark);
         rows++)
        for (uint32_t i = 0; i < columns; i++)
            shown[slot + rows * track->columns + i] = 0;
    Box box = dataflow_cell(layout, strip, slot);
    Box last = dataflow_cell(layout, strip, slot + (rows - 1) * track->columns + columns - 1);
    box = (Box){box.x, box.y, box_right(last) - box.x, box_bottom(last) - box.y};
    double width = clamp(fmin(box.width, box.height) / 6, 0.8, 2.4);
    scene_outline(layout->context->scene, box_inset(box, -width), 2 * width,
                  layout->context->theme->ink, width);
}

void dataflow_outline_reads(DataflowLayout *layout) {
    const DataflowGraph *flow = layout->flow;
    uint32_t below = 0;
    while (below < flow->strips.count && flow->strips.items[below].band <= layout->band) {
        if (flow->strips.items[below].band == layout->band && !flow->strips.items[below].is_input)
            return;
        below++;
    }
    uint32_t *shown = alloc_zeroed(flow->cells.count + 1, sizeof *shown);
    find_reads(layout, below, shown);
    for (uint32_t slot = 0; slot < flow->cells.count; slot++) {
        layout->outlined |= shown[slot] != 0;
        if (shown[slot])
            outline_from(layout, shown, slot);
    }
    free(shown);
}
