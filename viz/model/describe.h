// Sentences about what a reel holds, for captions and tooltips. Each function appends to `out`.
#ifndef WARPREEL_VIZ_MODEL_DESCRIBE_H
#define WARPREEL_VIZ_MODEL_DESCRIBE_H

#include "tracer/base/text.h"
#include "viz/model/flow.h"

// How many threads are busy in a round, and what they read and write.
void describe_round(Text *out, const BlockRecording *recording, const BlockRound *round);
// What a slot holds as of a strip, who wrote it and from what.
void describe_cell(Text *out, const DataflowGraph *flow, uint32_t slot, uint32_t strip);
void describe_event(Text *out, const BlockRecording *recording, const ReelEvent *event);
// What one lane of an access or shuffle does: "reads 7 from tree[2]".
void describe_lane(Text *out, const BlockRecording *recording, const ReelEvent *event,
                   uint32_t lane);
void describe_thread(Text *out, const BlockRecording *recording, const BlockRound *round,
                     uint32_t thread);
// What a source line costs in one launch. `line` has its counts, or is NULL.
void describe_line(Text *out, const Reel *reel, ReelLocation location, const ReelLine *line);

#endif
