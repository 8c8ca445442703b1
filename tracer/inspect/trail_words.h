// Folds a trail into groups of like reads, and puts it in words, for a terminal and for the viewer.
#ifndef WARPREEL_INSPECT_TRAIL_WORDS_H
#define WARPREEL_INSPECT_TRAIL_WORDS_H

#include "tracer/base/text.h"
#include "tracer/inspect/trail.h"

typedef LIST(uint32_t) TrailIndexes;

// The reads of one array, or of one field of it, that one line made for one purpose. Each value
// that they found is listed once.
typedef struct {
    TrailIndexes sources;
} TrailGroup;

typedef LIST(TrailGroup) TrailGroups;

// The sources of some values, by role and then in the order that they were first read.
TrailGroups trail_group_sources(const Trail *trail, const uint32_t *values, size_t count);
void trail_groups_free(TrailGroups *groups);
static inline const TrailSource *trail_group_first(const Trail *trail, const TrailGroup *group) {
    return &trail->sources.items[group->sources.items[0]];
}

// 0 if it is undefined, or the reel lacks it.
double trail_value_number(const TrailValue *value);
static inline bool trail_value_is_moved(const TrailValue *value) {
    return value->cause != CAUSE_CALL && value->operation != REEL_NONE;
}

// Whether it is undefined, NaN or infinite.
bool trail_value_is_odd(const TrailValue *value);
// "17", "undefined", or "?" if the reel lacks it.
Phrase trail_format_value(const TrailValue *value);
// "off[1] = 12"
Phrase trail_format_source(const Trail *trail, const TrailSource *source);
// "B[0..18][20]", "in[0..252 by 4]" or "x[3, 7, 20..23]". The cells are of one array and field.
Phrase trail_format_cells(const Reel *reel, const TrailCell *cells, size_t count, ReelLocation line,
                          bool is_write);
Phrase trail_format_group(const Trail *trail, const TrailGroup *group);
// What follows the first value, if anything: " (expected 12; index 2261)".
Phrase trail_format_remarks(const Trail *trail);
// "thread 5 (1, 1) of block 2"
Phrase trail_format_thread(const Reel *reel, uint32_t launch, uint64_t block, uint32_t thread);
// "launch 2 (scan)"
Phrase trail_format_launch(const Reel *reel, uint32_t launch);
// " and then copied at scan.cu:40" if a copy has moved the value since it was written; else empty.
Phrase trail_format_move(const Reel *reel, const TrailValue *value);
// For a value that no thread is known to have written: "copied from the host at scan.cu:40".
Phrase trail_format_origin(const Reel *reel, const TrailValue *value);

// Ends a sentence with who wrote a value, or where else it came from: "written by thread 5 ...".
void trail_describe_writer(Text *out, const Trail *trail, const TrailValue *value);
// The same for a thread's value, under the name that its writer used.
void trail_describe_write(Text *out, const Trail *trail, const TrailValue *value);
// Appends whole sentences about launches that wrote other cells of the first value's array.
void trail_describe_pass(Text *out, const Trail *trail, const TrailPass *pass);
// Appends whole sentences. The last ends by naming `miss->location`.
void trail_describe_miss(Text *out, const Trail *trail, const TrailMiss *miss);

#endif
