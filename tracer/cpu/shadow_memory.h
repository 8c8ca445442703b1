// Where the race check keeps what it knows of each word of memory, for the length of a launch.
//
// Global memory is kept in lines of 32 cells. While only whole warps have touched a line, each lane
// its own part, one cell stands for all: that is a 24th of the memory, and one check.
#ifndef WARPREEL_CPU_SHADOW_MEMORY_H
#define WARPREEL_CPU_SHADOW_MEMORY_H

#include "tracer/cpu/machine.h"

enum { LINE_CELLS = 32, PAGE_LINES = 256 };

// Each member is a stamp: see races.c.
typedef struct ShadowCell {
    uint64_t store;
    uint64_t others[2]; // loads and atomics: the earliest that is still unordered, and the latest
} ShadowCell;

typedef struct ShadowLine {
    ShadowCell first; // while `cells` is NULL. The others differ in their threads alone,
    uint32_t spread;  // of which each has 1 << this many cells
    ShadowCell *cells;
} ShadowLine;

// Gives shared memory its `cells`, or global memory its `pages`.
void race_cells_open(LaunchState *run, Storage *storage, Space space);
// Drops what is known of a storage, which must be done before it is freed.
void race_cells_close(LaunchState *run, Storage *storage);
void race_cells_close_all(LaunchState *run);
void race_cells_free(Cpu *cpu);

ShadowLine *race_cells_add_page(LaunchState *run, const Storage *storage);
void race_cells_expand(LaunchState *run, const Storage *storage, ShadowLine *line);

static inline ShadowLine *race_line(LaunchState *run, Storage *storage, uint64_t cell) {
    ShadowLine **page = &storage->pages[cell / LINE_CELLS / PAGE_LINES];
    if (!*page)
        *page = race_cells_add_page(run, storage);
    return *page + cell / LINE_CELLS % PAGE_LINES;
}

static inline ShadowCell *race_cell(LaunchState *run, Storage *storage, uint64_t cell,
                                    bool is_shared) {
    if (is_shared)
        return &storage->cells[cell];
    ShadowLine *line = race_line(run, storage, cell);
    if (!line->cells)
        race_cells_expand(run, storage, line);
    return &line->cells[cell % LINE_CELLS];
}

#endif
