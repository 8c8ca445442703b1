// The accesses to global and constant memory of blocks that run ahead of their turn.
//
// Such a block changes nothing that others can see. Its stores and atomics wait here, and its loads
// note what they read. In its turn they are all made in order, and the block counts only if every
// load reads the same again. execute/team.h has the whole scheme.
#ifndef WARPREEL_CPU_STATE_JOURNAL_H
#define WARPREEL_CPU_STATE_JOURNAL_H

#include "tracer/cpu/state/pattern.h"
#include "tracer/cpu/state/storage.h"

typedef struct DeferredAccess {
    Storage *storage;
    uint64_t start; // the address of the storage
    const LanePattern *pattern;
    uint64_t origin;
    // What a load read, or NULL if nothing can have changed that; a store's values; an atomic's
    // operands. Lane after lane.
    uint8_t *values;
    uint64_t block;
    uint32_t warp;
    uint32_t log_position;         // of an atomic, in its block's trace
    uint32_t unchanged;            // once it is made: the lanes that left memory as it was
    uint32_t clock, barrier_clock; // the race check's
} DeferredAccess;

// The addresses between which a journal has stores to one storage.
typedef struct {
    const Storage *storage;
    uint64_t low, high;
} StoredRange;

// Zero is empty.
typedef struct {
    LIST(DeferredAccess) accesses;
    LIST(uint8_t *) pages; // for their values, and for patterns that no table keeps
    size_t used_bytes;
    bool is_spoiled; // the blocks must be run again in any case
    // For loads of what the blocks have stored themselves.
    LIST(StoredRange) ranges;
    LIST(struct StoredChunk) chunks;
    Map chunks_by_address; // an index plus 1
    size_t indexed;        // how many of the accesses are in the chunks
} Journal;

size_t journal_bytes(const Journal *journal);
bool journal_has_room(const Journal *journal);
// Adds a copy of the access. With `has_values` it gets room for them.
DeferredAccess *journal_add(Journal *journal, const DeferredAccess *access, bool has_values);
// Call it once a store has its values.
void journal_note_store(Journal *journal, const DeferredAccess *store);
// Reads a load's values from memory that another thread may be writing, with the journal's own
// stores on top. Returns false if some may be undefined.
bool journal_read(Journal *journal, const Instruction *code, const DeferredAccess *load,
                  uint8_t *values);
void journal_clear(Journal *journal);
void journal_free(Journal *journal);

// Where the access's origin is in its storage. It may be just before the start.
static inline uint64_t deferred_offset(const DeferredAccess *access) {
    return access->origin - access->start;
}

#endif
