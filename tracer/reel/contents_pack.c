// Turns a whole array into a reel's contents, reduced if it exceeds its allowance.
#include "tracer/base/numbers.h"
#include "tracer/platform/threads.h"
#include "tracer/reel/contents.h"
#include "tracer/reel/schema.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { TASK_CELLS = 1 << 19, MOST_SAMPLES = 1 << 18 };

// What ReelContents counts, for some of the cells.
typedef struct {
    CellTally unwritten, wrong, nan, infinite, written;
    uint32_t most_reads;
} CellTotals;

typedef struct {
    const ContentsSource *source;
    CellTotals *totals; // for each task of the scan
    ReelContents contents;
    ElementParts parts;
    uint64_t rows, across, down; // of cells; of patches
    uint64_t most_exact;         // patches
    LIST(uint64_t) exact_patches;
} Packer;

static inline bool are_finite(const uint8_t *floats, size_t stride, size_t count) {
    const uint32_t exponent = 0x7f800000;
    uint32_t has_other = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, floats + i * stride, sizeof bits);
        has_other |= (bits & exponent) == exponent;
    }
    return !has_other;
}

// Describes the cells from `first` to `end`, or as many as fit in the batch.
static void describe(const Packer *packer, uint64_t first, uint64_t end, CellBatch *cells) {
    const ContentsSource *source = packer->source;
    size_t count = cells->count = smaller(end - first, BATCH_CELLS);
    cells->first = first;
    memset(cells->writers, 0, count * sizeof *cells->writers);
    memset(cells->reads, 0, count * sizeof *cells->reads);
    memset(cells->flags, 0, count * sizeof *cells->flags);
    source->describe(source->context, cells);
    uint32_t size = source->array->element_size;
    for (uint32_t j = 0; !packer->parts.is_guessed && j < packer->parts.count; j++) {
        ElementPart part = packer->parts.items[j];
        const uint8_t *values = source->values + first * size + part.offset;
        // A constant stride makes vector code.
        if (part.kind != VALUE_FLOAT ||
            (part.size == 4 &&
             (size == 4 ? are_finite(values, 4, count) : are_finite(values, size, count))))
            continue;
        for (size_t i = 0; i < count; i++)
            if (!(cells->flags[i] & CELL_UNWRITTEN))
                cells->flags[i] |= float_flags(values + i * size, part.size);
    }
}

static uint8_t flags_of_any(const uint8_t *flags, size_t count) {
    uint8_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= flags[i];
    return any;
}

// `more` is of later cells.
static void add_tally(CellTally *total, CellTally more) {
    total->first = total->count ? total->first : more.first;
    total->count += more.count;
}

static void tally_flag(CellTally *total, const CellBatch *cells, uint8_t flag) {
    if (!flag)
        return;
    uint32_t count = 0, first = 0;
    for (size_t i = 0; i < cells->count; i++)
        count += (cells->flags[i] & flag) != 0;
    while (!total->count && !(cells->flags[first] & flag))
        first++;
    add_tally(total, (CellTally){count, cells->first + first});
}

// `flags` are those that any of the cells has.
static void count_cells(CellTotals *totals, const CellBatch *cells, uint8_t flags) {
    uint32_t written = 0, first = 0, most_reads = totals->most_reads;
    for (size_t i = 0; i < cells->count; i++) {
        written += cells->writers[i] != 0;
        most_reads = cells->reads[i] > most_reads ? cells->reads[i] : most_reads;
    }
    totals->most_reads = most_reads;
    while (written && !totals->written.count && !cells->writers[first])
        first++;
    if (written)
        add_tally(&totals->written, (CellTally){written, cells->first + first});
    tally_flag(&totals->unwritten, cells, flags & CELL_UNWRITTEN);
    tally_flag(&totals->wrong, cells, flags & CELL_WRONG);
    tally_flag(&totals->nan, cells, flags & CELL_NAN);
    tally_flag(&totals->infinite, cells, flags & CELL_INFINITE);
}

static void make_cells(const ContentsSource *source, ReelCells *cells, size_t count) {
    size_t bytes = count * source->array->element_size;
    cells->cells.items = alloc_zeroed(count + 1, sizeof(ReelCell));
    cells->cells.count = count;
    cells->values = (ByteList){alloc_zeroed(bytes + 1, 1), bytes, bytes};
    if (source->expected)
        cells->expected = (ByteList){alloc_zeroed(bytes + 1, 1), bytes, bytes};
}

static void copy_values(const ContentsSource *source, ReelCells *to, uint64_t place, uint64_t first,
                        size_t count) {
    size_t size = source->array->element_size;
    memcpy(to->values.items + place * size, source->values + first * size, count * size);
    if (source->expected)
        memcpy(to->expected.items + place * size, source->expected + first * size, count * size);
}

static void keep_exact(Packer *packer, uint64_t place, const CellBatch *cells) {
    ReelCells *exact = &packer->contents.exact;
    for (size_t i = 0; i < cells->count; i++)
        exact->cells.items[place + i] =
            (ReelCell){cells->writers[i], cells->reads[i], cells->flags[i]};
    copy_values(packer->source, exact, place, cells->first, cells->count);
}

// Samples `count` of the batch's cells, from `start` on, which are in one row. Other threads may be
// in the same patches, but only one has a patch's first cell.
static void sample_row(Packer *packer, const CellBatch *cells, size_t start, size_t count,
                       bool has_flags) {
    ReelContents *contents = &packer->contents;
    uint64_t row = (cells->first + start) / contents->columns;
    uint64_t column = (cells->first + start) % contents->columns, width = contents->patch_columns;
    bool is_top = row % contents->patch_rows == 0;
    if (!is_top && !has_flags)
        return;
    uint64_t patch = row / contents->patch_rows * packer->across + column / width;
    uint64_t skipped = column % width;
    for (size_t i = start, end = start + count; i < end; patch++, skipped = 0) {
        ReelCell *sample = &contents->samples.cells.items[patch];
        size_t length = smaller(width - skipped, end - i);
        if (is_top && !skipped) {
            sample->writer = cells->writers[i];
            sample->reads = cells->reads[i];
            copy_values(packer->source, &contents->samples, patch, cells->first + i, 1);
        }
        uint8_t flags = has_flags ? flags_of_any(cells->flags + i, length) : 0;
        if (flags)
            __atomic_fetch_or(&sample->flags, flags, __ATOMIC_RELAXED);
        i += length;
    }
}

static void sample_batch(Packer *packer, const CellBatch *cells, bool has_flags) {
    uint64_t columns = packer->contents.columns;
    for (size_t i = 0, count = 0; i < cells->count; i += count) {
        count = smaller(columns - (cells->first + i) % columns, cells->count - i);
        sample_row(packer, cells, i, count, has_flags);
    }
}

static void scan_task(void *context, size_t index) {
    Packer *packer = context;
    uint64_t first = index * TASK_CELLS,
             end = smaller(first + TASK_CELLS, packer->contents.cell_count);
    CellBatch cells;
    for (; first < end; first += cells.count) {
        describe(packer, first, end, &cells);
        uint8_t flags = flags_of_any(cells.flags, cells.count);
        count_cells(&packer->totals[index], &cells, flags);
        if (contents_are_reduced(&packer->contents))
            sample_batch(packer, &cells, flags != 0);
        else
            keep_exact(packer, first, &cells);
    }
}

// Counts all the cells, and keeps them or their samples.
static void scan(Packer *packer) {
    ReelContents *contents = &packer->contents;
    size_t tasks = (contents->cell_count - 1) / TASK_CELLS + 1;
    packer->totals = alloc_zeroed(tasks, sizeof *packer->totals);
    threads_run(packer->source->jobs, tasks, scan_task, packer);
    for (size_t i = 0; i < tasks; i++) {
        const CellTotals *totals = &packer->totals[i];
        add_tally(&contents->unwritten, totals->unwritten);
        add_tally(&contents->wrong, totals->wrong);
        add_tally(&contents->nan, totals->nan);
        add_tally(&contents->infinite, totals->infinite);
        add_tally(&contents->written, totals->written);
        contents->most_reads = (uint32_t)larger(contents->most_reads, totals->most_reads);
    }
    free(packer->totals);
}

static void keep_whole(Packer *packer) {
    make_cells(packer->source, &packer->contents.exact, packer->contents.cell_count);
    scan(packer);
}

// Patches stay about square, until they are as high or as wide as the array.
static void lay_patches(Packer *packer, uint64_t most_samples) {
    ReelContents *contents = &packer->contents;
    uint64_t columns = reel_array_columns(packer->source->array);
    contents->columns = columns && columns < contents->cell_count ? columns : contents->cell_count;
    packer->rows = (contents->cell_count - 1) / contents->columns + 1;
    contents->patch_rows = 1;
    // Bytes may be pixels of three channels, whose samples should all be of one.
    contents->patch_columns = contents->element_size == 1 && contents->columns % 3 == 0 ? 3 : 1;
    for (;;) {
        packer->across = (contents->columns - 1) / contents->patch_columns + 1;
        packer->down = (packer->rows - 1) / contents->patch_rows + 1;
        if (packer->across * packer->down <= most_samples)
            return;
        if (packer->down == 1 ||
            (packer->across > 1 && contents->patch_columns <= contents->patch_rows))
            contents->patch_columns *= 2;
        else
            contents->patch_rows *= 2;
    }
}

// Chooses the patches within `reach` of the cell's, while there is room.
static void choose_around(Packer *packer, uint64_t cell, uint64_t reach) {
    ReelContents *contents = &packer->contents;
    uint64_t row = cell / contents->columns / contents->patch_rows;
    uint64_t column = cell % contents->columns / contents->patch_columns;
    for (uint64_t y = row - smaller(row, reach); y <= row + reach && y < packer->down; y++) {
        for (uint64_t x = column - smaller(column, reach);
             x <= column + reach && x < packer->across; x++) {
            uint32_t *place = &contents->exact_places.items[y * packer->across + x];
            if (*place || packer->exact_patches.count >= packer->most_exact)
                continue;
            *LIST_ADD(packer->exact_patches) = y * packer->across + x;
            *place = (uint32_t)packer->exact_patches.count;
        }
    }
}

static void choose_exact(Packer *packer) {
    enum { FIRST_CELL_REACH = 3 };
    const ContentsSource *source = packer->source;
    const ReelContents *contents = &packer->contents;
    const CellTally odd[] = {contents->wrong, contents->nan, contents->infinite,
                             contents->unwritten};
    for (uint64_t reach = 0; reach <= FIRST_CELL_REACH; reach += FIRST_CELL_REACH)
        for (size_t i = 0; i < COUNT_OF(odd); i++)
            if (odd[i].count > 0)
                choose_around(packer, odd[i].first, reach);
    for (uint64_t reach = 0; reach < 2; reach++)
        for (size_t i = 0; i < source->wanted_count; i++)
            if (source->wanted[i] < contents->cell_count)
                choose_around(packer, source->wanted[i], reach);
    for (uint64_t patch = 0; patch < contents->samples.cells.count; patch++)
        if (contents->samples.cells.items[patch].flags & CELL_WRONG)
            choose_around(packer,
                          patch / packer->across * contents->patch_rows * contents->columns +
                              patch % packer->across * contents->patch_columns,
                          0);
}

static void keep_patch(Packer *packer, size_t place) {
    ReelContents *contents = &packer->contents;
    uint64_t patch = packer->exact_patches.items[place];
    uint64_t top = patch / packer->across * contents->patch_rows;
    uint64_t left = patch % packer->across * contents->patch_columns;
    CellBatch cells;
    for (uint64_t row = 0; row < contents->patch_rows; row++) {
        uint64_t first = (top + row) * contents->columns + left;
        if (first >= contents->cell_count)
            return;
        size_t count = smaller(smaller(contents->patch_columns, contents->columns - left),
                               contents->cell_count - first);
        uint64_t to = (place * contents->patch_rows + row) * contents->patch_columns;
        for (size_t done = 0; done < count; done += cells.count) {
            describe(packer, first + done, first + count, &cells);
            keep_exact(packer, to + done, &cells);
        }
    }
}

// Samples get half of the cells that may be kept, and exact patches the other half.
static void reduce(Packer *packer, uint64_t most_cells) {
    ReelContents *contents = &packer->contents;
    lay_patches(packer, smaller(MOST_SAMPLES, most_cells / 2 + 1));
    size_t patches = packer->across * packer->down;
    make_cells(packer->source, &contents->samples, patches);
    scan(packer);
    contents->exact_places.items = alloc_zeroed(patches, sizeof(uint32_t));
    contents->exact_places.count = patches;
    uint64_t area = (uint64_t)contents->patch_rows * contents->patch_columns;
    packer->most_exact = (most_cells - smaller(patches, most_cells)) / area;
    choose_exact(packer);
    make_cells(packer->source, &contents->exact, packer->exact_patches.count * area);
    for (size_t place = 0; place < packer->exact_patches.count; place++)
        keep_patch(packer, place);
    free(packer->exact_patches.items);
}

ReelPacked reel_pack_contents(const ContentsSource *source) {
    const ReelArray *array = source->array;
    assert(array->size >= array->element_size);
    Packer packer = {source,
                     .contents = {array->size / array->element_size, array->element_size,
                                  source->has_accesses, .knows_unwritten = source->knows_unwritten},
                     .parts = element_parts(array)};
    uint64_t cell_bytes = larger(array->element_size, 2) * (source->expected ? 2 : 1);
    uint64_t most_cells = source->allowance / cell_bytes;
    if (packer.contents.cell_count <= most_cells)
        keep_whole(&packer);
    else
        reduce(&packer, most_cells);
    ReelPacked packed = reel_pack(&CONTENTS_SCHEMA, &packer.contents);
    reel_contents_clear(&packer.contents);
    return packed;
}
