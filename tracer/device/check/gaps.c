#include "tracer/device/check/gaps.h"

#include "tracer/base/numbers.h"
#include "tracer/ptx/indices.h"

enum {
    MOST_PADDING_BYTES = 15,
    MOST_ELEMENTS_PER_THREAD = 16, // beyond this, a multiple of the threads is a coincidence
};

// 0 if the source does not say. A pointer to char often stands for anything.
static uint32_t declared_bytes(const KernelVisit *visit) {
    uint32_t size = visit->declaration ? visit->declaration->element_size : 0;
    return size == 1 && visit->write.value_bytes > 1 ? 0 : size;
}

// A linear copy of pitched memory also moves the ends of the rows, which nothing needs to write.
static MemoryBox without_pitch_padding(MemoryBox box) {
    RowLayout rows = box.allocation->rows;
    if (rows.pitch == 0 || box.width <= rows.width || box.depth > 1 ||
        (box.address - box.allocation->address) % rows.pitch != 0)
        return box;
    if (box.height == 1) {
        box.height = (box.width - rows.width) / rows.pitch + 1;
        box.pitch = rows.pitch;
    }
    box.width = rows.width;
    return box;
}

static void add_gap(Gaps *gaps, uint64_t first, uint64_t end, uint64_t offset) {
    if (gaps->missing == 0) {
        gaps->first = first;
        gaps->offset = offset;
    }
    if (gaps->missing == 0 || first != gaps->last_end) {
        gaps->gap_count++;
        gaps->last = first;
        gaps->last_offset = offset;
    }
    gaps->first_end = gaps->gap_count == 1 ? end : gaps->first_end;
    gaps->last_end = end;
    gaps->missing += end - first;
}

static uint64_t find_edge(Engine *engine, const Allocation *allocation, const Gaps *gaps,
                          uint64_t start, uint64_t end, bool is_written) {
    return gaps->are_stale ? byte_set_find(&allocation->history->stored, start, end, is_written)
                           : engine->find_definedness(engine, allocation, start, end, is_written);
}

// `padding` is the longest run of bytes that may be padding between elements of unknown type.
// Returns whether there was such a run.
static bool measure_row(Engine *engine, const MemoryBox *box, uint64_t start, uint64_t padding,
                        bool has_padding, Gaps *gaps) {
    uint64_t size = gaps->element_bytes, row_end = start + box->width;
    for (uint64_t end = start; end < row_end;) {
        uint64_t from = find_edge(engine, box->allocation, gaps, end, row_end, false);
        end = find_edge(engine, box->allocation, gaps, from, row_end, true);
        uint64_t first = (from - start + size - 1) / size, last_end = (end - start) / size;
        if (from < end && end - from <= padding && (end < row_end || has_padding))
            has_padding = true;
        else if (first < last_end)
            add_gap(gaps, gaps->count + first, gaps->count + last_end, start + first * size);
    }
    gaps->count += gaps->columns;
    return has_padding;
}

Gaps gaps_measure(const MemoryChecks *checks, MemoryBox box, bool are_stale) {
    const AllocationHistory *history = box.allocation->history;
    const KernelVisit *visit = history->writer.is_set ? &history->writer : &history->visitor;
    box = without_pitch_padding(box);
    uint64_t start = box.address - box.allocation->address, size = declared_bytes(visit);
    bool is_declared = size > 0 && box.width % size == 0 && (start - visit->origin) % size == 0;
    size = is_declared ? size : larger(visit->write.value_bytes, 1);
    Gaps gaps = {.are_stale = are_stale,
                 .element_bytes = (uint32_t)size,
                 .columns = box.width / size,
                 .start = start};
    bool has_padding = false;
    for (uint64_t z = 0; z < box.depth; z++)
        for (uint64_t y = 0; y < box.height; y++)
            has_padding =
                measure_row(checks->memory->engine, &box, start + z * box.slice + y * box.pitch,
                            is_declared ? 0 : MOST_PADDING_BYTES, has_padding, &gaps);
    return gaps;
}

static bool has_size(const KernelSizes *sizes, uint64_t size) {
    for (uint32_t i = 0; i < sizes->count; i++)
        if (sizes->items[i] == size)
            return true;
    return false;
}

// Whether it is one of the sizes, or the product of up to `factors` of them.
static bool is_product(const KernelSizes *sizes, uint64_t count, uint32_t factors) {
    for (uint32_t i = 0; factors > 1 && i < sizes->count; i++)
        if (count % sizes->items[i] == 0 && is_product(sizes, count / sizes->items[i], factors - 1))
            return true;
    return has_size(sizes, count);
}

// What is known of the launch that left the gaps.
typedef struct {
    const Gaps *gaps;
    const KernelVisit *writer;
    uint64_t written;
    bool is_tail; // the only gap is at the end
    uint64_t blocks, threads;
    uint64_t across, down; // threads in x and in y
    // Constants in code are often not sizes, so they count only if the arguments do not fit.
    const KernelSizes *sizes;
    bool knows_count, knows_written; // the kernel has the number of all elements, or of the written
    bool read_all;                   // of an input as large as the box, or as many values of one
} Evidence;

static Evidence gather_evidence(const MemoryChecks *checks, const KernelVisit *writer,
                                const Gaps *gaps) {
    const ReelLaunch *launch = &checks->diagnostics->reel->launches.items[writer->launch];
    Evidence evidence = {gaps,
                         writer,
                         gaps->count - gaps->missing,
                         gaps->gap_count == 1 && gaps->last_end == gaps->count,
                         dim3_volume(launch->grid),
                         dim3_volume(launch->grid) * dim3_volume(launch->block),
                         (uint64_t)launch->grid.x * launch->block.x,
                         .down = (uint64_t)launch->grid.y * launch->block.y};
    uint32_t factors = launch->grid.z * launch->block.z > 1 ? 3 : 2;
    bool arguments_fit = is_product(&writer->arguments, gaps->count, factors) ||
                         is_product(&writer->arguments, evidence.written, factors);
    evidence.sizes = arguments_fit ? &writer->arguments : &writer->sizes;
    factors = arguments_fit || evidence.down > 1 || writer->store_indices & INDEX_Y ? factors : 1;
    evidence.knows_count = is_product(evidence.sizes, gaps->count, factors);
    evidence.knows_written = is_product(evidence.sizes, evidence.written, factors);
    evidence.read_all = writer->inputs.whole_bytes >= gaps->count * gaps->element_bytes ||
                        writer->inputs.read == gaps->count;
    return evidence;
}

// Tries each rectangle that the kernel's sizes describe, for one of which the grid covers just what
// was written.
static GapCause explain_rectangle(const Evidence *evidence) {
    GapCause cause = GAP_UNEXPLAINED;
    uint64_t across = evidence->across, down = evidence->down;
    for (uint32_t i = 0; down > 1 && i < evidence->sizes->count; i++) {
        uint64_t width = evidence->sizes->items[i], height = evidence->gaps->count / width;
        if (width * height != evidence->gaps->count || !has_size(evidence->sizes, height) ||
            smaller(width, across) * smaller(height, down) != evidence->written)
            continue;
        if (across >= height && down >= width)
            return GAP_SWAPPED;
        cause = evidence->knows_written ? cause : GAP_TOO_FEW_THREADS;
    }
    return cause;
}

// Whether the indices that feed the kernel's stores do not match the launch.
static GapCause explain_by_indices(const Evidence *evidence) {
    const KernelVisit *writer = evidence->writer;
    uint64_t count = evidence->gaps->count;
    if (writer->flags & USAGE_OMITS_BLOCK && !(writer->flags & USAGE_GUARDED_BY_DATA) &&
        !evidence->knows_written && (evidence->knows_count || count == evidence->threads) &&
        evidence->written % (evidence->threads / evidence->blocks) == 0)
        return GAP_NO_BLOCK_INDEX;
    // An argument of 1 may be the number of rows.
    bool is_rectangle =
        evidence->knows_count && !has_size(evidence->sizes, count) && !writer->arguments.has_one;
    bool wrote_one_row = evidence->is_tail && has_size(evidence->sizes, evidence->written);
    if (writer->store_indices & INDEX_Y && evidence->down == 1 && is_rectangle && wrote_one_row)
        return GAP_NO_Y;
    return GAP_UNEXPLAINED;
}

// Whether the writing stops where the grid does, and not where the kernel was told to stop. A gap
// at the start is no fault of the grid. A kernel that read all of its input may only make less
// output: partial sums, or the differences between neighbours.
static GapCause explain_by_grid(const Evidence *evidence) {
    const Gaps *gaps = evidence->gaps;
    if (gaps->first == 0)
        return GAP_UNEXPLAINED;
    uint64_t each = evidence->written / evidence->threads;
    bool fills_grid = evidence->written % evidence->threads == 0 && !evidence->knows_written &&
                      each <= (evidence->is_tail ? MOST_ELEMENTS_PER_THREAD : 1);
    bool lacks_a_block = fills_grid && evidence->is_tail &&
                         gaps->missing < evidence->written / evidence->blocks &&
                         (evidence->knows_count || evidence->blocks > 1);
    if (lacks_a_block && (!evidence->read_all || evidence->writer->inputs.is_swept))
        return evidence->knows_count ? GAP_ROUNDED_DOWN : GAP_WHOLE_BLOCKS;
    GapCause cause = explain_rectangle(evidence);
    if (cause == GAP_UNEXPLAINED && fills_grid && evidence->knows_count && !evidence->read_all &&
        (evidence->is_tail || evidence->down > 1))
        return GAP_TOO_FEW_THREADS;
    return cause;
}

// The kernel was told to fill less than the box, a range of it, or rows that are shorter than the
// box's. Or it made one result from every few values of its input.
static bool is_spare_room(const Evidence *evidence) {
    const Gaps *gaps = evidence->gaps;
    const KernelVisit *writer = evidence->writer;
    if (evidence->is_tail)
        return (evidence->knows_written && !evidence->knows_count) ||
               (writer->inputs.read == gaps->count && !writer->inputs.is_swept &&
                gaps->count % evidence->written == 0);
    if (gaps->first == 0)
        return has_size(&writer->arguments, gaps->first_end) &&
               gaps->gap_count == 1U + (gaps->first_end + evidence->written < gaps->count) &&
               (has_size(&writer->arguments, gaps->first_end + evidence->written) ||
                has_size(&writer->arguments, evidence->written));
    return has_size(&writer->sizes, gaps->first) && evidence->written % gaps->first == 0 &&
           evidence->written / gaps->first == gaps->gap_count;
}

// The grid was sized for the whole box, but the kernel's count turned whole blocks away.
static bool has_small_count(const Evidence *evidence) {
    uint64_t block = evidence->threads / evidence->blocks;
    return evidence->is_tail && has_size(&evidence->writer->arguments, evidence->written) &&
           !(evidence->writer->store_indices & INDEX_GRID_SIZE) &&
           evidence->blocks == (evidence->gaps->count + block - 1) / block &&
           evidence->written + block <= evidence->threads;
}

// For one result from each block, as a reduction leaves them. Blocks are missing if the input that
// was not read is just enough for the missing results, unless the kernel was told to read no more.
static GapCause explain_block_results(const Evidence *evidence) {
    const KernelInputs *inputs = &evidence->writer->inputs;
    const KernelSizes *arguments = &evidence->writer->arguments;
    uint64_t each = inputs->read / evidence->blocks, count = evidence->gaps->count;
    bool was_told = has_size(arguments, inputs->read) ||
                    (each != evidence->blocks && has_size(arguments, evidence->blocks));
    if (evidence->read_all && inputs->read == inputs->capacity)
        return GAP_HARMLESS;
    bool is_in_proportion = each > 0 && !was_told && (inputs->capacity + each - 1) / each == count;
    bool lacks_one = evidence->gaps->missing == 1;
    if (is_in_proportion && lacks_one && has_size(&evidence->writer->sizes, inputs->capacity))
        return GAP_ROUNDED_DOWN;
    if (is_in_proportion || (!evidence->read_all && (evidence->knows_count || lacks_one)))
        return GAP_TOO_FEW_BLOCKS;
    return GAP_HARMLESS;
}

// For stores that loaded data guards. Holes at the threads' own indices are of no use to the host,
// unless it can tell where they are. A gap at the end may be from a count in device memory.
static GapCause explain_filter(const Evidence *evidence) {
    const KernelVisit *writer = evidence->writer;
    uint32_t indices = writer->store_indices;
    bool is_own_index = indices & INDEX_THREAD && !(indices & INDEX_UNKNOWN) &&
                        (evidence->gaps->count <= evidence->threads || indices & INDEX_GRID_SIZE);
    return is_own_index && writer->flags & USAGE_GUARDED_BY_DATA && !evidence->is_tail &&
                   !writer->inputs.may_have_mask
               ? GAP_NO_ELSE
               : GAP_HARMLESS;
}

static GapCause explain_untouched(const AllocationHistory *history) {
    if (history->met_filter || history->flags & (USAGE_INDEXED_BY_DATA | USAGE_GUARDED_BY_DATA))
        return GAP_HARMLESS;
    if (history->flags & USAGE_STORED_UNDEFINED)
        return GAP_COPIED_UNSET;
    if (history->writer.is_set)
        return GAP_UNEXPLAINED;
    return history->visitor.is_set ? GAP_NOT_STORED : GAP_UNUSED;
}

// Changing part of an array is normal, so only a grid that is too small counts. Elements past the
// kernel's own sizes may be sentinels, unless they are fresh managed memory, which holds zeros.
static GapCause explain_stale(const MemoryChecks *checks, const Allocation *allocation,
                              const Gaps *gaps) {
    const KernelVisit *writer = &allocation->history->writer;
    Evidence evidence = gather_evidence(checks, writer, gaps);
    uint8_t bits = allocation->kind != MEMORY_MANAGED;
    for (uint32_t i = 0; i < gaps->element_bytes; i++)
        bits |= allocation->bytes[gaps->offset + i];
    if (evidence.written == evidence.blocks || (!evidence.knows_count && bits != 0))
        return GAP_HARMLESS;
    GapCause cause = explain_by_indices(&evidence);
    cause = cause == GAP_UNEXPLAINED ? explain_by_grid(&evidence) : cause;
    return cause == GAP_UNEXPLAINED ? GAP_HARMLESS : cause;
}

GapCause gaps_explain(const MemoryChecks *checks, const Allocation *allocation, const Gaps *gaps) {
    const AllocationHistory *history = allocation->history;
    const KernelVisit *writer = &history->writer;
    if (gaps->missing == 0 || history->flags & USAGE_INDEXED_BY_DATA)
        return GAP_HARMLESS;
    if (gaps->are_stale)
        return gaps->missing < gaps->count ? explain_stale(checks, allocation, gaps) : GAP_HARMLESS;
    if (gaps->missing == gaps->count)
        return explain_untouched(history);
    bool is_copy = history->flags & USAGE_STORED_UNDEFINED || !writer->is_set;
    if (is_copy && gaps->element_bytes > 1 &&
        gaps->count - gaps->missing == (gaps->count - 1) / gaps->element_bytes + 1)
        return GAP_SIZE_IN_ELEMENTS;
    if (!writer->is_set)
        return history->met_filter ? GAP_HARMLESS : GAP_UNEXPLAINED;
    Evidence evidence = gather_evidence(checks, writer, gaps);
    bool is_filter = history->flags & USAGE_GUARDED_BY_DATA;
    GapCause cause = explain_by_indices(&evidence);
    if (cause != GAP_UNEXPLAINED)
        return cause;
    if (evidence.is_tail && evidence.written == evidence.blocks)
        return is_filter ? GAP_HARMLESS : explain_block_results(&evidence);
    cause = explain_by_grid(&evidence);
    if (cause != GAP_UNEXPLAINED)
        return cause;
    if (!is_copy && !is_filter && has_small_count(&evidence))
        return GAP_COUNT_TOO_SMALL;
    if (is_copy || is_spare_room(&evidence))
        return GAP_HARMLESS;
    return is_filter ? explain_filter(&evidence) : GAP_UNEXPLAINED;
}
