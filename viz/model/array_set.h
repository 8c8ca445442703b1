// The arrays of a launch as one recorded block meets them: their shapes, their whole contents where
// the reel has them, and what the block has done to each cell by a given position.
#ifndef WARPREEL_VIZ_MODEL_ARRAY_SET_H
#define WARPREEL_VIZ_MODEL_ARRAY_SET_H

#include "tracer/base/map.h"
#include "tracer/base/phrase.h"
#include "tracer/base/text.h"
#include "tracer/inspect/trail.h"
#include "tracer/reel/contents.h"
#include "viz/model/array_shape.h"
#include "viz/model/recording.h"

enum { MOST_SHOWN_ARRAYS = 12 };

typedef enum {
    MARK_READ = 1 << 0,    // in the current stop
    MARK_WRITTEN = 1 << 1, // likewise
    MARK_HELD = 1 << 2,    // a shared array now has a copy of it
    MARK_THREAD = 1 << 3,  // the picked thread has used it, or its copy, or is to write it
} CellMark;

// A cell that the block accesses. Sets of parts have a bit for each.
typedef struct {
    uint32_t row, column;
    uint32_t written_parts; // at any time
    // As of the position.
    uint32_t known_parts, seen_parts;
    uint32_t reads, reads_in_stop;     // of the part that is shown, and of the first
    uint32_t writer;                   // a thread, or REEL_NONE
    uint32_t source_array, source_use; // what a shared cell is a copy of; else REEL_NONE
    uint8_t marks;                     // CellMark
    bool is_undefined;
} UsedCell;

// One lane's access to one cell.
typedef struct {
    uint32_t position, use, lane; // `lane` indexes the block's lanes
    uint32_t parts, source_use;
    uint16_t thread, to_byte;
    uint8_t from_byte, size, source_array;
    bool reads, writes;
} CellAccess;

// A cell that is wrong, unwritten or not finite. In a reduced array it may stand for its patch.
typedef struct {
    uint32_t row, column;
    uint8_t flags; // CellFlag
} OddCell;

// Some cells: how many, and what bounds them. The last row, column and index are included.
typedef struct {
    uint64_t count, first, last;
    uint32_t top, bottom, left, right;
} CellRegion;

typedef struct {
    const ReelArray *array;
    ReelContents contents, output; // cell_count is 0 for one that is absent
    bool is_final;                 // an output that is drawn apart from the launch's arrays
    bool is_filled_later;    // it has unwritten cells, and the rest of the run writes them all
    const char *output_name; // the lab's name for it, if it is a graded output; else NULL
    // A cell is one element, or a pixel of several bytes. Rows that only wrap a long line are not
    // the array's own.
    uint64_t count;
    uint32_t rows, columns, channels, cell_size;
    bool has_rows, is_image, is_written;
    ElementParts parts;
    uint32_t part;    // the one that is shown
    double low, high; // of its finite values
    uint64_t low_bits, high_bits;
    uint32_t hue;
    uint32_t first_source; // the array that a shared one first copies, or REEL_NONE
    LIST(OddCell) odd;
    LIST(UsedCell) uses;
    Map uses_by_cell;
    LIST(CellAccess) accesses; // by position
    uint8_t *values;           // cell_size bytes for each use
    const ReelLane *lanes;     // the block's
    CellRegion used, owned;    // all that the block accesses, and writes
    LIST(uint64_t) sources;    // the cells that the picked one came from
    Map sources_by_cell;
    // As of the position.
    CellRegion read, written, held, active, active_before;
    uint32_t source;     // the array that a shared one's copies are of, if just one; else REEL_NONE
    uint32_t most_reads; // of a shared cell
    uint32_t thread_target; // the one use that the picked thread writes; else REEL_NONE
} ShownArray;

typedef struct {
    const BlockRecording *recording;
    ShownArray arrays[MOST_SHOWN_ARRAYS];
    uint32_t count, omitted;
    Error absence; // why some array has no contents; else empty
    // The stop's first position, one past the last that has happened, and the picked thread.
    uint32_t from, end, thread;
    TrailCell traced; // whose sources are listed; its size is 0 for none
} ArraySet;

typedef enum {
    VALUE_ABSENT,  // the reel does not have it
    VALUE_PENDING, // the block writes it later, and did not read what it holds now
    VALUE_SAMPLED, // it is that of another cell in its patch
    VALUE_EXACT,
} ValueState;

// One part of one cell.
typedef struct {
    ValueState state;
    uint64_t bits, expected;
    bool is_judged; // it has `expected`
    ReelCell facts;
} CellValue;

// array_set.c. Fills a zeroed set, and leaves it before the block's first event.
void array_set_open(ArraySet *set, const BlockRecording *recording, const ArrayShapes *shapes);
void array_set_clear(ArraySet *set);
void shown_array_choose_part(ShownArray *shown, uint32_t part);
// The value of these bits of the part that is shown.
double shown_array_number(const ShownArray *shown, uint64_t bits);
// As the launch, or the case, left it.
CellValue shown_array_final(const ShownArray *shown, uint64_t cell, uint32_t part);
// Lists what a trail's first value was read from, and what its shared sources were computed from.
// With NULL there are none.
void array_set_list_sources(ArraySet *set, const Trail *trail);
// NULL if the block does not access the cell.
const UsedCell *shown_array_use(const ShownArray *shown, uint64_t cell);
void region_add(CellRegion *region, const ShownArray *shown, uint32_t row, uint32_t column);

// array_set_time.c
void array_set_go_to(ArraySet *set, uint32_t from, uint32_t end, uint32_t thread);
// As the block has it, if it uses the cell and has not ended. `use` may be NULL.
CellValue array_set_value(const ArraySet *set, const ShownArray *shown, uint64_t cell,
                          const UsedCell *use, uint32_t part);

// describe_arrays.c
Phrase format_array_cell(const ShownArray *shown, uint64_t cell);
Phrase format_part_name(const ShownArray *shown, uint32_t part);
void describe_array_cell(Text *out, const ArraySet *set, const ShownArray *shown, uint64_t cell);
void describe_array_stop(Text *out, const ArraySet *set);
void describe_array_omissions(Text *out, const ArraySet *set);

static inline bool shown_array_is_shared(const ShownArray *shown) {
    return shown->array->space == SPACE_SHARED;
}

// Whether unwritten cells are no sign of a mistake.
static inline bool shown_array_expects_gaps(const ShownArray *shown) {
    return shown->array->is_incomplete || shown->is_filled_later;
}

// The output if there is one, since it has the wrong cells.
static inline const ReelContents *shown_array_contents(const ShownArray *shown) {
    return shown->output.cell_count ? &shown->output : &shown->contents;
}

static inline uint64_t shown_array_cell(const ShownArray *shown, uint64_t row, uint64_t column) {
    return row * shown->columns + column;
}

static inline uint64_t region_area(CellRegion region) {
    return (uint64_t)(region.bottom - region.top + 1) * (region.right - region.left + 1);
}

static inline bool array_set_has_ended(const ArraySet *set) {
    return set->end == set->recording->length;
}

#endif
