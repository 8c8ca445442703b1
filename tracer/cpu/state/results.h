// What a block has produced since it was last committed: mistakes, notes, output, and whether it
// stopped the launch. Nothing here is visible to the rest of the launch until execute/commit.c
// passes it on.
#ifndef WARPREEL_CPU_STATE_RESULTS_H
#define WARPREEL_CPU_STATE_RESULTS_H

#include "tracer/base/map.h"
#include "tracer/base/text.h"
#include "tracer/engine/engine.h"

// Puts a mistake into words, from the evidence that was kept when it was detected.
struct Diagnosis;
typedef void (*ExplainFunction)(struct Diagnosis *diagnosis, const void *evidence);

// A mistake that has not been put into words yet.
typedef struct {
    FindingKind kind;
    uint64_t cause; // a hash; mistakes with one kind and cause make one finding
    ExplainFunction explain;
    const void *evidence;
    size_t evidence_size;
    uint64_t count; // set by results_detect
} Detection;

// The text of one printf or failed assertion.
typedef struct {
    int descriptor;
    size_t size;
} OutputChunk;

typedef struct {
    bool stopped;
    LaunchOutcome outcome;
    StickyError sticky;
} LaunchStop;

// Zero is empty.
typedef struct {
    LaunchStop stop;
    uint64_t instructions; // of warps
    bool changed_memory;   // global memory, which outlasts the launch
    bool is_uncacheable;   // running the same launch again on the same memory may not do the same
    bool must_be_recorded;
    bool checks_cut_short;      // as in Reel; a note must say which
    LIST(Detection) detections; // in the order of their first occurrence
    Map detections_by_key;
    LIST(char *) notes;
    LIST(OutputChunk) chunks;
    Text output; // the bytes of all chunks
} BlockResults;

// The first detection of a kind and cause is kept, with a copy of its evidence. Later ones are
// only counted.
void results_detect(BlockResults *results, Detection detection);
// Adds a sentence to the reel's notes. Takes ownership of it.
void results_note(BlockResults *results, char *note);
// As results_note, for a check that stopped at a limit.
void results_cut_short(BlockResults *results, char *note);
void results_print(BlockResults *results, int descriptor, const char *bytes, size_t size);
// Frees all, and leaves only `stop`.
void results_clear(BlockResults *results);

static inline uint64_t detection_key(const Detection *detection) {
    return hash_word(detection->cause, detection->kind);
}

// Ends the launch at the next chance; the first reason counts. Always returns false.
static inline bool launch_stop(LaunchStop *stop, LaunchOutcome outcome, StickyError sticky) {
    if (!stop->stopped)
        *stop = (LaunchStop){true, outcome, sticky};
    return false;
}

#endif
