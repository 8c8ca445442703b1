// Where the race check keeps what it knows of each word of memory, for the length of a launch.
//
// Global memory is kept in lines of 32 cells. While only whole warps have touched a line, each lane
// its own part, one cell stands for all: that is a 24th of the memory, and one check.
#ifndef WARPREEL_CPU_RACE_CELLS_H
#define WARPREEL_CPU_RACE_CELLS_H

#include "tracer/cpu/machine.h"

enum { LINE_CELLS = 32, PAGE_LINES = 256 };

// Each member is a stamp: see races.c.
typedef struct RaceCell {
    uint64_t store;
    uint64_t others[2]; // loads and atomics: the earliest that is still unordered, and the latest
} RaceCell;

typedef struct RaceLine {
    RaceCell first;  // while `cells` is NULL. The others differ in their threads alone,
    uint32_t spread; // of which each has 1 << this many cells
    RaceCell *cells;
} RaceLine;

// Gives shared memory its `cells`, or global memory its `pages`.
void race_cells_open(Run *run, Storage *storage, Space space);
// Drops what is known of a storage, which must be done before it is freed.
void race_cells_close(Run *run, Storage *storage);
void race_cells_close_all(Run *run);
void race_cells_free(Cpu *cpu);

RaceLine *race_cells_add_page(Run *run, const Storage *storage);
void race_cells_expand(Run *run, const Storage *storage, RaceLine *line);

static inline RaceLine *race_line(Run *run, Storage *storage, uint64_t cell) {
    RaceLine **page = &storage->pages[cell / LINE_CELLS / PAGE_LINES];
    if (!*page)
        *page = race_cells_add_page(run, storage);
    return *page + cell / LINE_CELLS % PAGE_LINES;
}

static inline RaceCell *race_cell(Run *run, Storage *storage, uint64_t cell, bool is_shared) {
    if (is_shared)
        return &storage->cells[cell];
    RaceLine *line = race_line(run, storage, cell);
    if (!line->cells)
        race_cells_expand(run, storage, line);
    return &line->cells[cell % LINE_CELLS];
}

#endif
