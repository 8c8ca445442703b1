// The contents of one array as a launch left it: each cell's value, its last writer in that launch,
// and how often the launch read it. Cells count from the array's `address`, not from its origin.
//
//     ReelContents contents = {0};
//     if (reel_unpack_contents(reel, launch, array, &contents, &error))
//         cell = contents_cell(&contents, contents_index(array, address));
//     reel_contents_clear(&contents);
//
// An array that is too large for the budget is reduced. It is cut into patches, of which only some
// are exact; each patch also has one sample.
//
// Reels store the numbers of the flags: add to the end, and never renumber.
#ifndef WARPREEL_REEL_CONTENTS_H
#define WARPREEL_REEL_CONTENTS_H

#include "tracer/reel/reel.h"

typedef enum {
    CELL_UNWRITTEN = 1 << 0, // nothing has ever written any of it
    CELL_WRONG = 1 << 1,     // it differs from the expected output
    CELL_NAN = 1 << 2,
    CELL_INFINITE = 1 << 3,
    CELL_UNJUDGED = 1 << 4, // of an output: any value is right here
} CellFlag;

typedef struct {
    uint32_t writer; // 1 + block * threads in a block + thread; 0 if the launch did not write it
    uint32_t reads;  // by loads and atomics; for a struct, of the field that was read most
    uint8_t flags;   // CellFlag
} ReelCell;

typedef LIST(uint8_t) ByteList;

typedef struct {
    LIST(ReelCell) cells;
    ByteList values;   // element_size bytes for each cell
    ByteList expected; // likewise for an output, else empty
} ReelCells;

typedef struct {
    uint64_t count, first; // `first` is a cell
} CellTally;

typedef struct {
    uint64_t cell_count;
    uint32_t element_size;
    bool has_accesses;    // writers and reads were recorded
    bool knows_unwritten; // false under --no-checks
    // Of all the cells, whether or not they are exact.
    CellTally unwritten, wrong, nan, infinite, written;
    uint32_t most_reads;
    // For a reduced array, else 0. Patches are numbered row by row, in rows of `columns` cells.
    uint64_t columns;
    uint32_t patch_rows, patch_columns;
    // For each patch: 0, or its place among the exact ones, from 1.
    LIST(uint32_t) exact_places;
    ReelCells samples; // each patch's first cell, with the flags of all its cells
    ReelCells exact;   // all the cells, or the exact patches, each row by row and padded
} ReelContents;

// One cell. The pointers are into the contents.
typedef struct {
    ReelCell facts;
    const uint8_t *value;
    const uint8_t *expected; // NULL unless the contents are an output's
    bool is_exact;           // if not, all this is its patch's sample
} ArrayCell;

enum { MOST_PARTS = 32 };

typedef struct {
    const char *name; // ".x", or empty; borrowed
    uint32_t offset, size;
    ValueKind kind;
} ElementPart;

// The first numbers in one element: itself, the components of a vector type, or a struct's fields.
// A struct whose fields are not known is cut into words, which have no name.
typedef struct {
    ElementPart items[MOST_PARTS];
    uint32_t count;
    bool is_guessed;
} ElementParts;

ElementParts element_parts(const ReelArray *array);
ElementParts even_parts(uint32_t count, uint32_t size, ValueKind kind, bool is_guessed);
// CELL_NAN, CELL_INFINITE or 0, for the bytes of a float of this size.
uint8_t float_flags(const uint8_t *value, uint32_t size);

static inline uint64_t contents_index(const ReelArray *array, uint64_t address) {
    return (address - array->address) / array->element_size;
}

static inline bool contents_are_reduced(const ReelContents *contents) {
    return contents->columns > 0;
}

// The index must be below cell_count.
ArrayCell contents_cell(const ReelContents *contents, uint64_t index);
// Returns false if the launch did not write the cell.
bool cell_writer(const ReelLaunch *launch, ReelCell cell, uint64_t *block, uint32_t *thread);
void reel_contents_clear(ReelContents *contents);

// Whether it holds any whole array.
bool reel_has_contents(const Reel *reel);
// Both fill empty contents. `array` is one of the launch's. If it has none, the error says why.
bool reel_unpack_contents(const Reel *reel, const ReelLaunch *launch, const ReelArray *array,
                          ReelContents *contents, Error *error);
bool reel_unpack_output(const ReelOutput *output, ReelContents *contents, Error *error);

// contents_pack.c: making them.
enum { BATCH_CELLS = 2048 };

// Consecutive cells, with an array for each field of ReelCell, so that loops become vector code.
typedef struct {
    uint64_t first;
    size_t count;
    uint32_t writers[BATCH_CELLS], reads[BATCH_CELLS];
    uint8_t flags[BATCH_CELLS];
} CellBatch;

typedef struct {
    const ReelArray *array;
    const uint8_t *values, *expected; // of the whole array; `expected` may be NULL
    // Fills in the cells, which are zero, but for CELL_NAN and CELL_INFINITE.
    void (*describe)(const void *context, CellBatch *cells);
    const void *context;
    bool has_accesses, knows_unwritten;
    const uint64_t *wanted; // cells to keep exact, with those around them, the most wanted first
    size_t wanted_count;
    uint64_t allowance; // bytes of values that may be kept
    uint32_t jobs;      // how many threads may call `describe` at once; 0 is as 1
} ContentsSource;

ReelPacked reel_pack_contents(const ContentsSource *source);

#endif
