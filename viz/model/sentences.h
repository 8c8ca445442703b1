// Sentences about what a reel holds, for captions and for hovering. Each appends to `out`.
#ifndef WARPREEL_VIZ_MODEL_SENTENCES_H
#define WARPREEL_VIZ_MODEL_SENTENCES_H

#include "viz/model/deck.h"

// caption.c
void say_round(Text *out, const Take *take, const Round *round);
void say_stretch(Text *out, const Deck *deck, const Stretch *stretch);
void say_request(Text *out, const Take *take, uint32_t position);
void say_operation(Text *out, const Reel *reel, const ReelOperation *operation);

// sentences.c
// What a slot holds as of a strip, who wrote it and from what.
void say_cell(Text *out, const Flow *flow, uint32_t slot, uint32_t strip);
// What a thread does in the cursor's round.
void say_thread(Text *out, const Deck *deck, uint32_t thread);
// The cell or the thread that is picked. Nothing when neither is.
void say_pick(Text *out, const Deck *deck);
// What one lane of an access or shuffle does: "reads 7 from tree[2]".
void say_lane(Text *out, const Take *take, const ReelEvent *event, uint32_t lane);
void say_line(Text *out, const Deck *deck, ReelLocation location);
void say_tile(Text *out, const Deck *deck, const ReelTile *tile);
// What the view lacks because the recording left it out. Nothing when all is there.
void say_omissions(Text *out, const Deck *deck);

// The counts of a line in the cursor's launch, or NULL.
const ReelLine *deck_line(const Deck *deck, ReelLocation location);
// From 0 to 1.
double tile_metric(const ReelTile *tile, Metric metric);

#endif
