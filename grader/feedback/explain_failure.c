// Explains a case that went wrong.
#include "grader/feedback/feedback.h"
#include "tracer/base/bounds.h"
#include "tracer/report/sections.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FINDINGS = 3, MOST_NOTES = 3, MOST_PRINTED_LINES = 8, LONGEST_PRINTED_LINE = 160 };

static void say(Lesson *lesson, const char *sentences) {
    print_paragraph(&lesson->printer, 2, "%s", sentences);
}

static void print_errors(const Reel *reel, size_t index, Lesson *lesson) {
    Printer printer = {lesson->printer.out, reel, false};
    size_t shown = 0;
    for (size_t i = 0; i < reel->findings.count; i++) {
        const ReelFinding *finding = &reel->findings.items[i];
        if (finding->severity != SEVERITY_ERROR || shown++ >= MOST_FINDINGS)
            continue;
        print_finding(&printer, finding);
        for (size_t j = 0; j < finding->places.count; j++)
            lesson_note_blame(lesson, reel, finding->places.items[j].location);
        lesson_show(lesson, index, " --finding %zu", i);
    }
    if (shown > MOST_FINDINGS)
        print(&printer, INK_PLAIN, "\n  There are %zu more, which may follow from these.\n",
              shown - MOST_FINDINGS);
}

static void print_notes_of(const Reel *reel, Lesson *lesson) {
    for (size_t i = 0; i < reel->notes.count && i < MOST_NOTES; i++)
        if (!strstr(reel->notes.items[i], "--budget"))
            print_paragraph(&lesson->printer, 2, "Note: %s", reel->notes.items[i]);
}

// The end of it, where a program says why it gives up.
static void print_output(const Exam *exam, size_t index, Lesson *lesson) {
    char *output = attempt_output(&exam->bench, &exam->problems[index]);
    size_t length = strlen(output), lines = 1;
    length -= length > 0 && output[length - 1] == '\n';
    output[length] = '\0';
    char *rest = output + length;
    while (rest > output && (rest[-1] != '\n' || lines++ < MOST_PRINTED_LINES))
        rest--;
    if (length > 0)
        say(lesson, rest > output ? "The last lines that it printed:" : "It printed:");
    for (char *line; length > 0 && (line = strsep(&rest, "\n"));)
        print(&lesson->printer, INK_PLAIN, "    %.*s\n",
              fitting_length(line, strlen(line), LONGEST_PRINTED_LINE), line);
    free(output);
}

static void explain_hosts_work(const Attempt *attempt, Lesson *lesson) {
    if (attempt->tally.launches == 0)
        say(lesson, "No kernel was launched.");
    if (attempt->private_bytes > 0)
        print_paragraph(&lesson->printer, 2,
                        "Host code read %s of the device's data, and the answer is wrong once it "
                        "cannot. It may read back counts, in copies of up to %d bytes, and "
                        "anything that it only prints.",
                        byte_words(attempt->private_bytes).text, LIMIT_GRADED_COUNT_BYTES);
    say(lesson, "The lab is to compute on the device, so leave every step, however small, to a "
                "kernel.");
}

static void blame_largest_read(const Reel *reel, Lesson *lesson) {
    const ReelOperation *largest = NULL;
    for (size_t i = 0; i < reel->operations.count; i++) {
        const ReelOperation *operation = &reel->operations.items[i];
        if (operation->kind == OPERATION_COPY_TO_HOST &&
            (!largest || operation->bytes > largest->bytes))
            largest = operation;
    }
    if (largest && has_source_line(reel, largest->host)) {
        print_paragraph(&lesson->printer, 2,
                        "The largest read is at %s:", place_words(reel, largest->host).text);
        lesson_blame(lesson, reel, largest->host);
    }
}

static void explain_library(const Reel *reel, const Attempt *attempt, Lesson *lesson) {
    const ReelLaunch *launch = &reel->launches.items[attempt->audit.library_launch];
    print_paragraph(&lesson->printer, 2,
                    "The kernel %s runs a ready-made algorithm from Thrust, CUB or cooperative "
                    "groups. This lab is to write it yourself.",
                    kernel_words(&reel->kernels.items[launch->kernel]).text);
    lesson_blame(lesson, reel, launch->host);
}

static void explain_overrun(const Reel *reel, const Attempt *attempt, Lesson *lesson) {
    print_paragraph(&lesson->printer, 2,
                    "Its kernels were stopped after %s warp instructions, in %s. Either a loop "
                    "never ends, or the algorithm does far more work than it needs to.",
                    count_words(attempt->audit.instruction_limit).text,
                    plural_words(reel->launches.count, "launch").text);
    const ReelProfile *profile =
        &reel->profiles.items[reel->launches.items[reel->launches.count - 1].profile];
    const ReelLine *busiest = NULL;
    for (size_t i = 0; i < profile->lines.count; i++)
        if (!busiest || profile->lines.items[i].counters.warp_instructions >
                            busiest->counters.warp_instructions)
            busiest = &profile->lines.items[i];
    if (busiest && has_source_line(reel, busiest->location)) {
        print_paragraph(&lesson->printer, 2, "The last launch spent most on %s:",
                        place_words(reel, busiest->location).text);
        lesson_blame(lesson, reel, busiest->location);
    }
}

static void explain_ending(const Reel *reel, Loss loss, Lesson *lesson) {
    if (loss == LOSS_EARLY_EXIT)
        print_paragraph(&lesson->printer, 2,
                        "The program exited, with status %d, before your function returned.",
                        reel->status);
    else if (loss == LOSS_TIME_LIMIT)
        print_paragraph(&lesson->printer, 2,
                        "Host code was stopped after computing for %d s or waiting for %d s. Look "
                        "for a loop that never ends. At that moment %s.",
                        LIMIT_PROGRAM_CPU_SECONDS, LIMIT_GRADED_HOST_SECONDS, reel->ending_message);
    else
        print_paragraph(&lesson->printer, 2, "It stopped, because %s.", reel->ending_message);
}

static void explain(const Exam *exam, size_t index, const Reel *reel, Lesson *lesson) {
    const Attempt *attempt = &exam->attempts[index];
    Loss loss = exam->void_loss ? exam->void_loss : attempt->loss;
    size_t last = reel->launches.count - 1;
    if (loss == LOSS_WRONG_OUTPUT || loss == LOSS_CHANGED_INPUT) {
        lesson_of_mismatch(exam, index, lesson);
    } else if (loss == LOSS_HOST_COMPUTING) {
        explain_hosts_work(attempt, lesson);
        blame_largest_read(reel, lesson);
        lesson_show(lesson, index, " --view timeline");
    } else if (loss == LOSS_LIBRARY) {
        explain_library(reel, attempt, lesson);
    } else if (loss == LOSS_INSTRUCTION_LIMIT) {
        explain_overrun(reel, attempt, lesson);
        lesson_show(lesson, index, " --view lanes --launch %zu", last);
    } else if (loss == LOSS_KERNEL_FAULT) {
        lesson_show(lesson, index, " --view lanes --launch %zu", last);
    } else if (loss < LOSS_FINDING) {
        explain_ending(reel, loss, lesson);
    }
}

static bool keeps_hidden(const Exam *exam, size_t index, Loss loss, Lesson *lesson) {
    if (exam_hides(exam, index))
        print_paragraph(&lesson->printer, 2,
                        "A hidden case has %s. Think of sizes and values that the public cases "
                        "leave out.",
                        loss_words(loss));
    return exam_hides(exam, index);
}

void lesson_of_failure(const Exam *exam, size_t index, Lesson *lesson) {
    const Attempt *attempt = &exam->attempts[index];
    Loss loss = exam->void_loss ? exam->void_loss : attempt->loss;
    if (keeps_hidden(exam, index, loss, lesson))
        return;
    print_paragraph(&lesson->printer, 2, "The case %s %s %s.", exam_case_words(exam, index).text,
                    attempt->was_run ? "has" : "was not run, since smaller ones had",
                    loss_words(loss));
    Reel *reel = attempt_reel(&exam->bench, &exam->problems[index]);
    if (!reel && attempt->was_run)
        print_paragraph(&lesson->printer, 2,
                        "Simulating it passed the limit of %s of memory or %d s, or could not go "
                        "on.",
                        byte_words(LIMIT_GRADED_ENGINE_BYTES).text, LIMIT_GRADED_ENGINE_SECONDS);
    if (!reel)
        return;
    explain(exam, index, reel, lesson);
    print_notes_of(reel, lesson);
    if (!lesson->has_output)
        print_output(exam, index, lesson);
    print_errors(reel, index, lesson);
    lesson_show(lesson, index, "%s", "");
    reel_free(reel);
}

void lesson_of_errors(const Exam *exam, size_t index, Lesson *lesson) {
    const Attempt *attempt = &exam->attempts[index];
    if (keeps_hidden(exam, index, attempt->first_error, lesson))
        return;
    print_paragraph(&lesson->printer, 2, "The case %s has %s.%s", exam_case_words(exam, index).text,
                    loss_words(attempt->first_error),
                    attempt->loss ? "" : " That is an error even where the answer is right.");
    Reel *reel = attempt_reel(&exam->bench, &exam->problems[index]);
    if (reel)
        print_errors(reel, index, lesson);
    reel_free(reel);
}
