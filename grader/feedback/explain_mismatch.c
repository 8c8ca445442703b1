// Explains a wrong value: expected beside actual, and the line and thread that left it there.
#include "grader/feedback/feedback.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMN = 12 };

// The input to show beside an output: the first that is as long, and so likely to line up with it.
static const ProblemArray *companion_of(const Problem *problem, const ProblemArray *array) {
    for (size_t i = 0; array->output && !array->starts && i < problem->arrays.count; i++) {
        const ProblemArray *other = &problem->arrays.items[i];
        if (other->input && other->record.value == array->record.value && !array->record.columns)
            return other;
    }
    return NULL;
}

static void print_table(const Problem *problem, const Mismatch *mismatch, const Printer *printer) {
    const ProblemArray *array = &problem->arrays.items[mismatch->which];
    const ProblemArray *input = companion_of(problem, array);
    const LabRecord *record = &array->record;
    int width = (int)strlen(element_words(record, mismatch->first_row + mismatch->row_count).text);
    print(printer, INK_PLAIN, "\n    %*s %*s %*s %*s\n", width, "", input ? COLUMN : 0,
          input ? input->record.name : "", COLUMN, array->output ? "expected" : "before", COLUMN,
          array->output ? "yours" : "after");
    for (uint64_t row = 0; row < mismatch->row_count; row++) {
        uint64_t index = mismatch->first_row + row, actual = mismatch->actual[row];
        bool is_right = values_are_equal(record, mismatch->expected[row], actual);
        Phrase given =
            input ? value_words(&input->record, value_at(&input->record, input->input, index))
                  : phrase("%s", "");
        print(printer, INK_PLAIN, "    %-*s %*s %*s %*s%s\n", width,
              element_words(record, index).text, input ? COLUMN : 0, given.text, COLUMN,
              value_words(record, mismatch->expected[row]).text, COLUMN,
              !is_right && value_is_unwritten(record, actual) ? "unwritten"
                                                              : value_words(record, actual).text,
              index == mismatch->index ? "  <- first wrong"
              : is_right               ? ""
                                       : "  <-");
    }
    print(printer, INK_PLAIN, "\n");
}

// The thread's last write there, or NULL if the recording stops short of it.
static const ReelEvent *find_write(const ReelBlock *block, const Audit *audit) {
    uint32_t lane = audit->writer.thread % WARP_SIZE;
    for (size_t i = block->events.count; i-- > 0;) {
        const ReelEvent *event = &block->events.items[i];
        if ((event->kind == EVENT_STORE || event->kind == EVENT_ATOMIC) &&
            event->space == SPACE_GLOBAL && event->warp == audit->writer.thread / WARP_SIZE &&
            lanes_have(event->mask, lane) &&
            audit->watched - reel_lane(block, event, lane)->address < event->width)
            return event;
    }
    return NULL;
}

static void add_event(const ReelLaunch *launch, const ReelBlock *block, const Audit *audit,
                      Text *options) {
    const ReelEvent *event = find_write(block, audit);
    const ReelArray *array = reel_array_at(launch, SPACE_GLOBAL, audit->watched);
    if (event)
        text_print(options, " --step %" PRIu32 " --round %" PRIu32, event->step, event->round);
    if (event && array && audit->watched >= array->origin && !array->columns) {
        text_print(options, " --cell");
        add_shell_word(options, phrase("%s[%" PRIu64 "]", array->name,
                                       (audit->watched - array->origin) / array->element_size)
                                    .text);
    } else {
        text_print(options, " --thread %" PRIu32, audit->writer.thread);
    }
}

static void show_write(const Reel *reel, size_t index, const Audit *audit, Lesson *lesson) {
    const ReelLaunch *launch = &reel->launches.items[audit->writer.launch];
    Text options = {0};
    text_print(&options, " --launch %" PRIu32, audit->writer.launch);
    for (size_t place = 0; place < launch->blocks.count; place++) {
        ReelBlock block = {0};
        Error ignored;
        if (launch->blocks.items[place].index == audit->writer.block &&
            reel_unpack_block(reel, launch, place, &block, &ignored)) {
            text_print(&options, " --block %" PRIu64, audit->writer.block);
            add_event(launch, &block, audit, &options);
        }
        reel_block_clear(&block);
    }
    lesson_show(lesson, index, "%s", text_string(&options));
    text_free(&options);
}

static void print_writer(const Reel *reel, size_t index, const Audit *audit, const char *element,
                         Lesson *lesson) {
    const Writer *writer = &audit->writer;
    if (writer->kind == WRITER_NONE) {
        print_paragraph(&lesson->printer, 2, "Nothing wrote %s: %s.", element,
                        reel->launches.count ? "check which elements the grid and its guards cover"
                                             : "no kernel was launched");
        lesson_show(lesson, index, "%s", "");
        return;
    }
    Phrase place = place_words(reel, writer->location);
    if (writer->kind == WRITER_HOST_CALL) {
        print_paragraph(&lesson->printer, 2,
                        "%s was last written by a copy or fill, at %s:", element, place.text);
        lesson_show(lesson, index, " --view timeline");
    } else {
        const ReelLaunch *launch = &reel->launches.items[writer->launch];
        print_paragraph(&lesson->printer, 2,
                        "%s was last written by thread %" PRIu32 " of block %" PRIu64
                        " in %s%s, at %s:",
                        element, writer->thread, writer->block,
                        kernel_words(&reel->kernels.items[launch->kernel]).text,
                        shape_words(launch).text, place.text);
        show_write(reel, index, audit, lesson);
    }
    lesson_blame(lesson, reel, writer->location);
}

// One run finds the writer, and another records its block, which need not be in the usual sample.
static void trace_writer(const Exam *exam, size_t index, const char *element, Lesson *lesson) {
    const Problem *problem = &exam->problems[index];
    AttemptRequest request = {.watched = &exam->attempts[index].mismatch};
    Attempt found, recorded;
    Error ignored;
    if (!attempt_run(&exam->bench, problem, request, &found, &ignored))
        return;
    request.recorded = &found.audit.writer;
    if (found.audit.writer.kind != WRITER_THREAD)
        recorded = found;
    else if (!attempt_run(&exam->bench, problem, request, &recorded, &ignored))
        return;
    Reel *reel = attempt_reel(&exam->bench, problem);
    if (reel && recorded.audit.watched)
        print_writer(reel, index, &recorded.audit, element, lesson);
    reel_free(reel);
}

static void explain_answer(const Problem *problem, const Mismatch *mismatch, Lesson *lesson) {
    const char *name = problem->answers.items[mismatch->which].name;
    if (mismatch->row_count == 0)
        print_paragraph(&lesson->printer, 2, "The driver was given no value for \"%s\".", name);
    else
        print_paragraph(&lesson->printer, 2,
                        "Your function gave %" PRId64 " for \"%s\", and it should be %" PRId64 ".",
                        (int64_t)mismatch->actual[0], name, (int64_t)mismatch->expected[0]);
}

void lesson_of_mismatch(const Exam *exam, size_t index, Lesson *lesson) {
    const Problem *problem = &exam->problems[index];
    const Mismatch *mismatch = &exam->attempts[index].mismatch;
    if (mismatch->kind == MISMATCH_ANSWER) {
        explain_answer(problem, mismatch, lesson);
        return;
    }
    const LabRecord *record = &problem->arrays.items[mismatch->which].record;
    if (mismatch->kind == MISMATCH_FREED) {
        print_paragraph(&lesson->printer, 2,
                        "The array %s was freed, by cudaFree or cudaDeviceReset. It is the "
                        "caller's: free only what you allocate.",
                        record->name);
        return;
    }
    Phrase share = phrase("%s of the %s values", count_words(mismatch->wrong_count).text,
                          count_words((uint64_t)record->judged).text);
    print_paragraph(&lesson->printer, 2, "%s of %s %s %s.%s",
                    record->judged == 1 ? "The one value" : share.text, record->name,
                    mismatch->wrong_count == 1 ? "is" : "are",
                    mismatch->kind == MISMATCH_INPUT ? "changed" : "wrong",
                    record->groups ? " Each group is shown sorted, since its order is free." : "");
    print_table(problem, mismatch, &lesson->printer);
    trace_writer(exam, index, element_words(record, mismatch->place).text, lesson);
}
