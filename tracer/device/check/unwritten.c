#include "tracer/device/check/unwritten.h"

#include "tracer/base/numbers.h"
#include "tracer/base/text.h"
#include "tracer/device/check/gaps.h"

#include <inttypes.h>
#include <stdlib.h>

static const struct {
    Severity severity;
    bool blames_grid;
    const char *advice;
} CAUSES[GAP_CAUSE_COUNT] = {
    [GAP_UNEXPLAINED] = {SEVERITY_WARNING, false,
                         "If the host uses those elements, check the size of the grid, the "
                         "kernel's guard and its index. If they are a border or spare room, set "
                         "them first, or leave them out of the copy."},
    [GAP_UNUSED] = {SEVERITY_ERROR, false,
                    "Check that the kernel is launched before the copy, and that the copy's "
                    "source is the array that the kernel writes."},
    [GAP_NOT_STORED] = {SEVERITY_ERROR, false,
                        "Check the order of the kernel's arguments, its guard, and that it stores "
                        "its result. Check that the copy's source is the array that it writes."},
    [GAP_COPIED_UNSET] =
        {SEVERITY_ERROR, false,
         "The kernel only passes on what it reads. Copy its input to the device "
         "before the launch, and check the order of its arguments. If it sets bits with "
         "|=, clear the array first."},
    [GAP_SIZE_IN_ELEMENTS] = {SEVERITY_WARNING, false,
                              "Check the copy or memset that fills the input. Its size is in "
                              "bytes: count * sizeof(element)."},
    [GAP_ROUNDED_DOWN] = {SEVERITY_ERROR, true,
                          "Round the number of blocks up, as in (count + threads - 1) / threads, "
                          "and guard the kernel with `if (i < count)`."},
    [GAP_TOO_FEW_THREADS] = {SEVERITY_ERROR, true,
                             "Launch a thread for every element, rounding the number of blocks up "
                             "in each dimension. Or give the kernel a grid-stride loop: "
                             "`for (; i < count; i += gridDim.x * blockDim.x)`."},
    [GAP_WHOLE_BLOCKS] = {SEVERITY_WARNING, true,
                          "Round the number of blocks up, as in (count + threads - 1) / threads, "
                          "and guard the kernel with `if (i < count)`. If the host does the rest "
                          "of the work, leave those elements out of the copy."},
    [GAP_TOO_FEW_BLOCKS] = {SEVERITY_WARNING, true,
                            "Each block writes one result, so launch a block for each result, "
                            "rounding up. If the rest is spare room, leave it out of the copy."},
    [GAP_NO_BLOCK_INDEX] = {SEVERITY_ERROR, false,
                            "The index lacks blockIdx, so the blocks write the same elements. Add "
                            "blockIdx.x * blockDim.x to it, and likewise for y."},
    [GAP_NO_Y] = {SEVERITY_ERROR, true,
                  "The kernel indexes with y, but the launch has no y. Give the grid and the "
                  "block as dim3, as in `dim3 block(16, 16)`. A plain `(16, 16)` is just 16."},
    [GAP_COUNT_TOO_SMALL] = {SEVERITY_WARNING, true,
                             "The grid fits all the elements, but the count that the kernel got "
                             "turns whole blocks away. Check that argument. If the rest is spare "
                             "room, leave it out of the copy."},
    [GAP_NO_ELSE] = {SEVERITY_WARNING, false,
                     "The kernel stores only for some of its data, and new memory does not start "
                     "as zero. Store a value in an `else` too, or set the array first."},
    [GAP_SWAPPED] = {SEVERITY_ERROR, true,
                     "The grid would fit with x and y swapped. Size its x by the dimension that "
                     "the kernel indexes with x, which is usually the columns."},
};

static const KernelVisit *visit_to_blame(const AllocationHistory *history) {
    return history->writer.is_set ? &history->writer : &history->visitor;
}

// "product[96] to product[99]", with the kernel's own numbering if the box allows it. A launch that
// got a pointer into the middle of the box counts from there, which would mislead.
static Phrase describe_gap(const KernelVisit *visit, const Gaps *gaps, bool is_last) {
    uint64_t index = is_last ? gaps->last : gaps->first;
    uint64_t length = (is_last ? gaps->last_end : gaps->first_end) - index;
    uint64_t offset = is_last ? gaps->last_offset : gaps->offset;
    const Declaration *array = visit->declaration;
    if (gaps->columns < gaps->count)
        return phrase("%s%s%.80s from row %" PRIu64 ", column %" PRIu64,
                      format_plural(length, "element").text, array ? " of " : "",
                      array ? array->name : "", index / gaps->columns, index % gaps->columns);
    if (!array || array->element_size != gaps->element_bytes)
        return phrase("bytes %" PRIu64 " to %" PRIu64 " of the allocation", offset,
                      offset + length * gaps->element_bytes - 1);
    bool is_named = visit->origin == 0 || visit->origin == gaps->start;
    uint64_t first = (offset - (is_named ? visit->origin : 0)) / gaps->element_bytes;
    if (!is_named)
        return length == 1 ? phrase("element %" PRIu64 " of the allocation", first)
                           : phrase("elements %" PRIu64 " to %" PRIu64 " of the allocation", first,
                                    first + length - 1);
    return length == 1 ? phrase("%.60s[%" PRIu64 "]", array->name, first)
                       : phrase("%.60s[%" PRIu64 "] to %.60s[%" PRIu64 "]", array->name, first,
                                array->name, first + length - 1);
}

static Phrase describe_shape(Dim3 size) {
    if (size.z > 1)
        return phrase("%u x %u x %u", size.x, size.y, size.z);
    return size.y > 1 ? phrase("%u x %u", size.x, size.y) : phrase("%u", size.x);
}

static void describe_launch(const MemoryChecks *checks, const KernelVisit *visit, GapCause cause,
                            Text *message) {
    if (!visit->is_set) {
        text_print(message, " No kernel has been given this memory.");
        return;
    }
    const ReelLaunch *launch = &checks->diagnostics->reel->launches.items[visit->launch];
    uint64_t blocks = dim3_volume(launch->grid);
    text_print(message, " %s was launched with %s, in %s block%s of %s%s.",
               visit_kernel_name(checks, visit),
               format_plural(blocks * dim3_volume(launch->block), "thread").text,
               describe_shape(launch->grid).text, blocks == 1 ? "" : "s",
               describe_shape(launch->block).text,
               cause == GAP_NOT_STORED     ? ", and none of them stored anything there"
               : cause == GAP_COPIED_UNSET ? ", and they stored values that were never set"
                                           : "");
}

// `copy` is NULL for managed memory.
static ReelFinding describe(MemoryChecks *checks, const Allocation *allocation, const Gaps *gaps,
                            GapCause cause, const CheckedCopy *copy) {
    const KernelVisit *visit = visit_to_blame(allocation->history);
    Text message = {0};
    text_print(&message, "%s %s%s, but %s %s of them: %s",
               copy ? phrase("%s brings", copy->name).text : "This managed memory has",
               format_plural(gaps->count, visit->is_set ? "element" : "byte").text,
               copy ? " to the host" : "",
               gaps->are_stale ? "no kernel has written" : "nothing has given a value to",
               gaps->missing == gaps->count ? "any" : format_count(gaps->missing).text,
               describe_gap(visit, gaps, false).text);
    if (gaps->gap_count == 2)
        text_print(&message, ", and %s", describe_gap(visit, gaps, true).text);
    else if (gaps->gap_count > 2)
        text_print(&message, ", and %s", format_plural(gaps->gap_count - 1, "more gap").text);
    text_print(&message, ".");
    describe_launch(checks, visit, cause, &message);
    ReelFinding finding =
        host_finding(FINDING_UNWRITTEN_OUTPUT, text_take(&message), CAUSES[cause].advice);
    // A test of bandwidth copies memory that has no values. Under the grader, the answer decides.
    bool is_sure = copy && !gaps->are_stale && !checks->is_graded &&
                   (visit->is_set || copy->is_mistaken_if_unused);
    finding.severity = is_sure ? CAUSES[cause].severity : SEVERITY_WARNING;
    if (copy)
        diagnostics_add_place(checks->diagnostics, &finding, copy->site,
                              alloc_string("the copy to the host"));
    if (visit->is_set)
        diagnostics_add_place(checks->diagnostics, &finding, visit->site,
                              text_format("the launch of %s", visit_kernel_name(checks, visit)));
    if (allocation->history->writer.is_set && !CAUSES[cause].blames_grid)
        add_kernel_place(&finding, visit->write.location, alloc_string("the kernel's store"));
    if (!copy || !visit->is_set)
        diagnostics_add_place(checks->diagnostics, &finding, allocation->allocated_by,
                              alloc_string("the memory is allocated here"));
    return finding;
}

static void hold(MemoryChecks *checks, const Allocation *allocation, const Gaps *gaps,
                 GapCause cause, const CheckedCopy *copy) {
    AllocationHistory *history = allocation->history;
    ReelFinding finding = describe(checks, allocation, gaps, cause, copy);
    reel_finding_free(&history->unwritten);
    history->unwritten = finding;
    history->gap.offset = gaps->offset;
    history->gap.signature = history->writer.signature;
    history->gap.unused_bytes = cause == GAP_UNUSED ? gaps->count * gaps->element_bytes : 0;
    history->gap.is_partial = gaps->missing < gaps->count;
    history->gap.is_stale = gaps->are_stale;
}

// A launch or copy that failed, or a kernel that went wrong, explains the gaps already.
static bool follows_other_error(const Reel *reel) {
    for (size_t i = 0; i < reel->findings.count; i++)
        if (reel->findings.items[i].severity == SEVERITY_ERROR &&
            reel->findings.items[i].kind != FINDING_UNWRITTEN_OUTPUT)
            return true;
    return false;
}

// Under --sample, a skipped block may be the writer, or a size may come from what one left out.
static bool may_be_skipped(const MemoryChecks *checks, const Allocation *allocation) {
    return allocation->is_incomplete || checks->diagnostics->reel->host_saw_incomplete;
}

// The arrays of a lab's test case have no line, and the grader says which elements are unwritten.
// A library leaves gaps by design: beyond a matrix's rows, or in its other triangle.
void unwritten_check_copy(MemoryChecks *checks, const CheckedCopy *copy) {
    const Allocation *allocation = copy->from.allocation;
    const ReelFinding *held = &allocation->history->unwritten;
    if (allocation->allocated_by == REEL_NONE || follows_other_error(checks->diagnostics->reel) ||
        allocation->history->flags & USAGE_LIBRARY_OUTPUT || may_be_skipped(checks, allocation) ||
        (held->message && held->severity == SEVERITY_ERROR))
        return;
    Gaps gaps = gaps_measure(checks, copy->from, false);
    if (gaps.missing == 0 && allocation->history->writer.is_set && !held->message)
        gaps = gaps_measure(checks, copy->from, true);
    GapCause cause = gaps_explain(checks, allocation, &gaps);
    if (cause != GAP_HARMLESS && (!held->message || CAUSES[cause].severity == SEVERITY_ERROR))
        hold(checks, allocation, &gaps, cause, copy);
}

void unwritten_follow_copy(const CheckedCopy *copy) {
    const AllocationHistory *from = copy->from.allocation->history;
    AllocationHistory *to = copy->to.allocation->history;
    to->flags |= from->flags;
    to->met_filter |= from->met_filter;
    if (from->writer.is_set && !to->writer.is_set) {
        to->writer = from->writer;
        to->writer.origin += (copy->to.address - copy->to.allocation->address) -
                             (copy->from.address - copy->from.allocation->address);
    }
}

static uint64_t hash_end(const Allocation *allocation) {
    uint64_t size = smaller(allocation->size, sizeof(uint64_t));
    return hash_bytes(0, allocation->bytes + allocation->size - size, size);
}

void unwritten_note_stores(const Allocation *allocation, const ByteSet *bytes) {
    AllocationHistory *history = allocation->history;
    if (!(history->flags & USAGE_INDEXED_BY_DATA))
        byte_set_unite(&history->stored, bytes);
    if (allocation->kind == MEMORY_MANAGED)
        history->end_hash = hash_end(allocation);
}

// Host code reads managed memory with no copy. If it has changed the end, it may have done the rest
// of the work itself.
static void check_managed(MemoryChecks *checks, Allocation *allocation) {
    const AllocationHistory *history = allocation->history;
    if (allocation->kind != MEMORY_MANAGED || allocation->symbol || !history->writer.is_set ||
        history->flags & USAGE_LIBRARY_OUTPUT || history->unwritten.message ||
        may_be_skipped(checks, allocation) || history->end_hash != hash_end(allocation) ||
        follows_other_error(checks->diagnostics->reel))
        return;
    MemoryBox whole = {allocation, allocation->address, allocation->size, 1, .depth = 1};
    Gaps gaps = gaps_measure(checks, whole, true);
    GapCause cause = gaps_explain(checks, allocation, &gaps);
    if (cause != GAP_HARMLESS)
        hold(checks, allocation, &gaps, cause, NULL);
}

void unwritten_settle(MemoryChecks *checks, Allocation *allocation) {
    AllocationHistory *history = allocation->history;
    check_managed(checks, allocation);
    uint64_t offset = history->gap.offset;
    bool is_filled_later = history->gap.is_partial &&
                           history->gap.signature != history->writer.signature &&
                           (allocation->is_incomplete ||
                            byte_set_find(&history->stored, offset, offset + 1, true) == offset);
    // The kernels ran, and made no output that the copy could have been meant for.
    bool may_test_bandwidth = checks->diagnostics->reel->launches.count > 0 &&
                              history->gap.unused_bytes > checks->largest_output;
    if (is_filled_later || may_test_bandwidth)
        history->unwritten.severity = SEVERITY_WARNING;
    if (history->unwritten.message && !(is_filled_later && history->gap.is_stale))
        reel_add_finding(checks->diagnostics->reel, history->unwritten);
    else
        reel_finding_free(&history->unwritten);
    history->unwritten = (ReelFinding){0};
    history->writer.is_set = false;
}
