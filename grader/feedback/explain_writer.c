// Explains who wrote the first wrong value and from what, or which thread should have. The case is
// run again until its reel holds the blocks on that value's trail.
#include "grader/feedback/feedback.h"
#include "tracer/base/bounds.h"
#include "tracer/inspect/trail_print.h"
#include "tracer/inspect/trail_words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SOURCE_LINES = 8, MAX_NAME_BYTES = 100, MOST_DATAFLOW_CELLS = 32 };
// Without a reel to keep, a trail is followed only this far, for its clues.
enum { CLUE_DEPTH = 4 };

typedef struct {
    GradingHooks hooks; // which watched the value
    Reel *reel;
    Trail *trail;
} WrongValue;

static void wrong_value_clear(WrongValue *wrong) {
    trail_free(wrong->trail);
    reel_free(wrong->reel);
    *wrong = (WrongValue){0};
}

// Returns whether anything was new. Without a reel to keep, only the value's own block matters.
static bool add_wanted(const WrongValue *wrong, bool wants_whole, BlockChoices *recorded) {
    const LastWriter *writer = &wrong->hooks.writer;
    const Trail *trail = wrong->trail;
    size_t added = 0;
    if (trail->values.items->is_followed && !wants_whole)
        return false;
    if (writer->kind == WRITER_THREAD && !trail->values.items->is_followed)
        added += block_choices_add(recorded, writer->launch, writer->block);
    for (size_t i = 0; i < trail->wanted.count && added < LIMIT_TRAIL_BLOCKS; i++)
        added += block_choices_include(recorded, trail->wanted.items[i]);
    return added > 0;
}

static WrongValue trace_value(const GradingRun *grading, size_t index) {
    const CaseData *data = &grading->case_data[index];
    const Mismatch *mismatch = &grading->results[index].mismatch;
    bool keeps_reel = grading->request->reel_path != NULL;
    CaseRunOptions request = {.watched = mismatch, .keeps_contents = true};
    for (size_t i = 0; i < grading->request->recorded.count; i++)
        block_choices_include(&request.recorded, grading->request->recorded.items[i]);
    WrongValue wrong = {0};
    for (uint32_t runs = 0; runs < LIMIT_GRADED_TRAIL_RUNS; runs++) {
        CaseResult result;
        Error ignored;
        wrong_value_clear(&wrong);
        if (!case_run(&grading->fixture, data, request, &result, &ignored) ||
            !result.hooks.watched || !(wrong.reel = case_run_reel(&grading->fixture, data)))
            break;
        wrong.hooks = result.hooks;
        wrong.trail = trail_new(wrong.reel);
        trail_follow(wrong.trail,
                     (TrailCell){SPACE_GLOBAL, result.hooks.watched,
                                 data->arrays.items[mismatch->which].record.element_size,
                                 (uint32_t)wrong.reel->launches.count, NO_BLOCK,
                                 .event = REEL_NONE},
                     keeps_reel ? TRAIL_WHOLE : CLUE_DEPTH);
        if (!add_wanted(&wrong, keeps_reel, &request.recorded))
            break;
    }
    free(request.recorded.items);
    return wrong;
}

// Whether the dataflow shows the whole trail, with numbers. It has nothing to show of a missing
// write, and a matrix is best seen whole.
static bool suits_dataflow(const WrongValue *wrong, TrailCell cell) {
    const ReelLaunch *launch = &wrong->reel->launches.items[cell.launch];
    bool suits = dim3_volume(launch->grid) == 1 && !trail_miss(wrong->trail, 0) &&
                 trail_row_length(wrong->reel, cell) == 0;
    for (size_t i = 0; i < launch->arrays.count; i++)
        suits &= launch->arrays.items[i].size / launch->arrays.items[i].element_size <=
                 MOST_DATAFLOW_CELLS;
    for (size_t i = 0; i < wrong->trail->values.count; i++) {
        const TrailValue *value = &wrong->trail->values.items[i];
        suits &= value->cause != CAUSE_THREAD || value->write.launch == cell.launch;
    }
    return suits;
}

// Names the cell as a launch does, if that name leads back to it.
static void view_cell(const WrongValue *wrong, uint32_t launch, uint64_t address, size_t index,
                      Feedback *feedback) {
    const TrailValue *value = wrong->trail->values.items;
    TrailCell cell = {SPACE_GLOBAL, address,  value->cell.size,
                      launch,       NO_BLOCK, .event = REEL_NONE},
              found;
    Phrase name = trail_cell_name(wrong->reel, cell, value->location, true);
    Error ignored;
    bool has_name = strlen(name.text) < MAX_NAME_BYTES &&
                    trail_find_cell(wrong->trail, name.text, launch, NO_BLOCK, &found, &ignored) &&
                    found.address == address;
    bool opens_here = feedback_set_view(feedback, index, "--launch %" PRIu32, launch);
    StringList *options = &feedback->view.options, *inspect = &feedback->view.inspect_options;
    if (has_name && feedback->view.case_index == index && inspect->count == 0) {
        strings_split(inspect, phrase("--launch %" PRIu32 " --cell", launch).text);
        strings_add(inspect, name.text);
    }
    if (!opens_here)
        return;
    if (has_name) {
        strings_add(options, "--cell");
        strings_add(options, name.text);
    } else if (value->is_followed) {
        strings_split(options, phrase("--block %" PRIu64 " --thread %" PRIu32, value->write.block,
                                      value->write.thread)
                                   .text);
    }
    if (!suits_dataflow(wrong, cell))
        strings_split(options, "--view arrays");
}

static void explain_miss(const WrongValue *wrong, size_t index, const char *element,
                         Feedback *feedback) {
    const TrailValue *value = wrong->trail->values.items;
    const TrailMiss *miss = trail_miss(wrong->trail, 0);
    Text text = {0};
    if (value->cause == CAUSE_NOTHING)
        text_print(&text, "Nothing wrote %s. ", element);
    else
        text_print(&text, "No thread wrote %s, so it still has its starting value. ", element);
    trail_describe_miss(&text, wrong->trail, miss);
    print_paragraph(&feedback->printer, 2, "%.*s:", (int)text.length - 1, text.bytes);
    feedback_print_blame(feedback, wrong->reel, miss->location);
    view_cell(wrong, miss->launch, value->cell.address, index, feedback);
    text_free(&text);
}

static void explain_write(const WrongValue *wrong, LastWriter writer, uint64_t address,
                          size_t index, const char *element, Feedback *feedback) {
    const Reel *reel = wrong->reel;
    const ReelLaunch *launch = &reel->launches.items[writer.launch];
    print_paragraph(&feedback->printer, 2, "%s was %s by %s in %s%s, at %s:", element,
                    address == wrong->hooks.watched ? "last written"
                                                    : "copied from a value written",
                    trail_format_thread(reel, writer.launch, writer.block, writer.thread).text,
                    format_kernel(&reel->kernels.items[launch->kernel]).text,
                    format_shape(launch).text, phrase_location(reel, writer.location).text);
    feedback_print_blame(feedback, reel, writer.location);
    Printer printer = {feedback->printer.out, reel, false};
    trail_print_sources(&printer, wrong->trail, element, SOURCE_LINES);
    view_cell(wrong, writer.launch, address, index, feedback);
}

static void explain_value(const WrongValue *wrong, size_t index, const char *element,
                          Feedback *feedback) {
    const Reel *reel = wrong->reel;
    const LastWriter *writer = &wrong->hooks.writer;
    const TrailValue *value = wrong->trail->values.items;
    if (value->is_followed) {
        explain_write(wrong,
                      (LastWriter){WRITER_THREAD, value->location, value->write.launch,
                                   value->write.thread, value->write.block},
                      value->write.address, index, element, feedback);
    } else if (writer->kind == WRITER_THREAD) {
        explain_write(wrong, *writer, wrong->hooks.watched, index, element, feedback);
    } else if (trail_miss(wrong->trail, 0)) {
        explain_miss(wrong, index, element, feedback);
    } else if (writer->kind == WRITER_HOST_CALL) {
        print_paragraph(&feedback->printer, 2,
                        "%s was last written by a copy or memset, at %s:", element,
                        phrase_location(reel, writer->location).text);
        feedback_print_blame(feedback, reel, writer->location);
        feedback_set_view(feedback, index, "--view timeline");
    } else {
        print_paragraph(&feedback->printer, 2, "Nothing wrote %s: %s.", element,
                        reel->launches.count ? "check that a kernel is given that array, the size "
                                               "of the grid, and the bounds checks"
                                             : "no kernel was launched");
        feedback_set_view(feedback, index, "%s", "");
    }
}

void feedback_explain_writer(const GradingRun *grading, size_t index, const char *element,
                             Feedback *feedback) {
    WrongValue wrong = trace_value(grading, index);
    if (wrong.trail)
        explain_value(&wrong, index, element, feedback);
    wrong_value_clear(&wrong);
}
