// Where the race check remembers the accesses to each word of memory, for the length of a launch.
//
// Global memory is shadowed in lines of 32 cells. As long as only whole warps have touched a line,
// at consecutive addresses, one cell stands for all 32. That takes a 24th of the memory, and one
// comparison.
#ifndef WARPREEL_CPU_CHECK_SHADOW_MEMORY_H
#define WARPREEL_CPU_CHECK_SHADOW_MEMORY_H

#include "tracer/base/alloc.h"
#include "tracer/cpu/state/storage.h"

enum { LINE_CELLS = 32, PAGE_LINES = 256 };

// Each member is an epoch, as race_cells.h describes, or 0.
typedef struct {
    uint64_t store;     // the last
    uint64_t others[2]; // loads and atomics: the earliest that is still unordered, and the latest
} ShadowCell;

typedef struct {
    ShadowCell *cells; // NULL while `first` stands for all
    ShadowCell first;  // the line's other cells differ from it only in their threads
    uint32_t spread;   // each thread has 1 << this many cells
} ShadowLine;

// The shadow of one allocation, or of a block's shared memory.
typedef struct {
    ShadowCell *cells;   // of shared memory
    ShadowLine **pages;  // of global memory, each made when it is first touched
    uint32_t cell_shift; // a cell covers 1 << this many bytes
    Storage *storage;
    size_t pool_index;
} ShadowMemory;

// A cell as it was before a change that may have to be undone.
typedef struct {
    ShadowCell *cell;
    ShadowLine *line; // if the cell then stood for that whole line
    ShadowCell old;
} SavedCell;

// The shadows of global memory. Zero is empty.
typedef struct {
    LIST(ShadowMemory *) shadows;
    LIST(char *) slabs; // of pages and cells; every launch uses them again from their start
    LIST(SavedCell) saved;
    size_t used_bytes;       // of the slabs
    uint64_t bytewise_bytes; // of global memory that has a cell for each byte
    uint32_t thread_shift;   // the position of the thread in an epoch
} ShadowPool;

// With `is_bytewise` a cell covers a byte, within LIMIT_BYTEWISE_RACE_BYTES; else it covers a word.
ShadowMemory shadow_of_shared(Storage *storage, bool is_bytewise);
void shadow_clear_shared(ShadowMemory *shadow);
// Sets the storage's checker_state to a new shadow.
void shadow_open(ShadowPool *pool, Storage *storage, bool is_bytewise);
void shadow_close(ShadowPool *pool, Storage *storage);
// Closes every shadow, and keeps the slabs.
void shadow_pool_reset(ShadowPool *pool);
void shadow_pool_free(ShadowPool *pool);

// Puts back all cells that have been saved.
void shadow_roll_back(ShadowPool *pool);

static inline void shadow_save(ShadowPool *pool, ShadowCell *cell, ShadowLine *line) {
    *LIST_PUSH(pool->saved) = (SavedCell){cell, line, *cell};
}

// The slow paths of the two functions below.
ShadowLine *shadow_add_page(ShadowPool *pool, const ShadowMemory *shadow);
void shadow_expand_line(ShadowPool *pool, const ShadowMemory *shadow, ShadowLine *line);

static inline ShadowLine *shadow_line(ShadowPool *pool, const ShadowMemory *shadow, uint64_t cell) {
    ShadowLine **page = &shadow->pages[cell / LINE_CELLS / PAGE_LINES];
    if (!*page)
        *page = shadow_add_page(pool, shadow);
    return *page + cell / LINE_CELLS % PAGE_LINES;
}

static inline ShadowCell *shadow_cell(ShadowPool *pool, const ShadowMemory *shadow, uint64_t cell,
                                      bool is_shared) {
    if (is_shared)
        return &shadow->cells[cell];
    ShadowLine *line = shadow_line(pool, shadow, cell);
    if (!line->cells)
        shadow_expand_line(pool, shadow, line);
    return &line->cells[cell % LINE_CELLS];
}

#endif
