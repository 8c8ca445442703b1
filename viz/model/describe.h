// Sentences about what a reel holds, for captions and for hovering. Each appends to `out`.
#ifndef WARPREEL_VIZ_MODEL_DESCRIBE_H
#define WARPREEL_VIZ_MODEL_DESCRIBE_H

#include "viz/views/cursor.h"

// caption.c
void describe_round(Text *out, const BlockRecording *recording, const BlockRound *round);
void describe_segment(Text *out, const ViewCursor *cursor, const WarpSegment *segment);
void describe_request(Text *out, const BlockRecording *recording, uint32_t position);
void describe_operation(Text *out, const Reel *reel, const ReelOperation *operation);

// sentences.c
// What a slot holds as of a strip, who wrote it and from what.
void describe_cell(Text *out, const DataflowGraph *flow, uint32_t slot, uint32_t strip);
// What a thread does in the cursor's round.
void describe_thread(Text *out, const ViewCursor *cursor, uint32_t thread);
// The cell or the thread that is picked. Nothing when neither is.
void describe_pick(Text *out, const ViewCursor *cursor);
// What one lane of an access or shuffle does: "reads 7 from tree[2]".
void describe_lane(Text *out, const BlockRecording *recording, const ReelEvent *event,
                   uint32_t lane);
void describe_line(Text *out, const ViewCursor *cursor, ReelLocation location);
void describe_tile(Text *out, const ViewCursor *cursor, const ReelTile *tile);
// What the view lacks because the recording left it out. Nothing when all is there.
void describe_omissions(Text *out, const ViewCursor *cursor);

// The counts of a line in the cursor's launch, or NULL.
const ReelLine *cursor_line(const ViewCursor *cursor, ReelLocation location);
// From 0 to 1.
double tile_metric(const ReelTile *tile, Metric metric);

#endif
