// What contents.c learns while a launch runs, for contents_keep.c to pack at its end.
#ifndef WARPREEL_TRACE_CONTENTS_H
#define WARPREEL_TRACE_CONTENTS_H

#include "tracer/trace/state.h"

enum { ROW_PIECES = 32 };

// What whole warps have done to a row of pieces at consecutive addresses. Most accesses are such.
typedef struct {
    uint32_t reads;  // of each piece, besides its own count
    uint32_t writer; // of the first piece, or 0 if each piece has its own
} PieceRow;

// The pages of the tables cost nothing until they are touched.
typedef struct AllocationUse {
    uint64_t address, size;
    uint32_t shift;            // a piece is 1 << shift bytes
    uint32_t spread;           // in a row with a writer, each thread wrote 1 << spread pieces
    PieceRow *rows;            // NULL if there was no room
    uint32_t *writers, *reads; // for each piece, as in ReelCell
    bool has_writers, has_reads, has_row_writers; // whether those have been touched
} AllocationUse;

// Gives the writers and reads of `count` pieces from `first` on.
void contents_describe(const AllocationUse *use, uint64_t first, size_t count, uint32_t *writers,
                       uint32_t *reads);
void contents_forget_uses(LaunchTrace *launch);

#endif
