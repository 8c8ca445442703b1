// Explains a missed efficiency target: the figure, the line most to blame, and where to see it.
#include "grader/feedback/feedback.h"
#include "tracer/base/map.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// One source line, over all launches.
typedef struct {
    ReelLocation location;
    Tally tally;
    size_t launch;        // that is recorded, and in which it ran most; or SIZE_MAX
    uint64_t launch_size; // its warp instructions there
} Suspect;

typedef struct {
    Reel *reel;
    const Numbers *numbers;
    Tally whole;
    LIST(Suspect) suspects;
    Map by_line;
} Evidence;

static uint64_t key_of(const Reel *reel, ReelLocation location) {
    const char *path = reel->sources.items[location.source].path;
    return hash_bytes(location.line, path, strlen(path));
}

static Suspect *suspect_at(Evidence *evidence, ReelLocation location) {
    uint64_t *known = map_insert(&evidence->by_line, key_of(evidence->reel, location));
    if (*known == 0) {
        *LIST_ADD(evidence->suspects) = (Suspect){location, .launch = SIZE_MAX};
        *known = evidence->suspects.count;
    }
    return &evidence->suspects.items[*known - 1];
}

static void add_launch(Evidence *evidence, size_t index) {
    const ReelLaunch *launch = &evidence->reel->launches.items[index];
    const ReelProfile *profile = &evidence->reel->profiles.items[launch->profile];
    for (size_t i = 0; i < profile->lines.count; i++) {
        const ReelLine *line = &profile->lines.items[i];
        if (line->location.source == REEL_NONE)
            continue;
        Suspect *suspect = suspect_at(evidence, line->location);
        counters_add(&suspect->tally.counters, &line->counters);
        suspect->tally.span += line->span;
        if (launch->blocks.count > 0 && line->counters.warp_instructions > suspect->launch_size) {
            suspect->launch = index;
            suspect->launch_size = line->counters.warp_instructions;
        }
    }
}

static void add_operation(Evidence *evidence, const ReelOperation *operation) {
    if (operation->host.source == REEL_NONE)
        return;
    Tally *tally = &suspect_at(evidence, operation->host)->tally;
    tally_add_operation(tally, operation);
    tally->launches += operation->kind == OPERATION_LAUNCH;
    tally->elapsed_time = tally->busy_time;
}

static Evidence gather(const Exam *exam, size_t index) {
    Evidence evidence = {attempt_reel(&exam->bench, &exam->problems[index]),
                         &exam->problems[index].numbers, .whole = exam->attempts[index].tally};
    for (size_t i = 0; evidence.reel && i < evidence.reel->launches.count; i++)
        add_launch(&evidence, i);
    for (size_t i = 0; evidence.reel && i < evidence.reel->operations.count; i++)
        add_operation(&evidence, &evidence.reel->operations.items[i]);
    return evidence;
}

static void evidence_free(Evidence *evidence) {
    reel_free(evidence->reel);
    free(evidence->suspects.items);
    map_free(&evidence->by_line);
}

static double value_of(const Tally *tally, const Numbers *numbers, const char *formula) {
    double value = 0;
    Error ignored;
    tally_formula(tally, numbers, formula, &value, &ignored);
    return value;
}

// How far the line's count lies on the wrong side of the target.
static double excess_of(const Criterion *criterion, const Evidence *evidence, const Tally *tally) {
    double count = value_of(tally, evidence->numbers, criterion->count);
    double allowed = tally_topic(criterion->per) == TOPIC_NONE
                         ? 0
                         : criterion->full * value_of(tally, evidence->numbers, criterion->per);
    double excess = criterion_wants_less(criterion) ? count - allowed : allowed - count;
    return tally_topic(criterion->count) == TOPIC_TIMELINE ? fabs(excess) : excess;
}

// What the line adds to the case's figure.
static double part_of(const Criterion *criterion, const Evidence *evidence, const Tally *tally) {
    return value_of(tally, evidence->numbers, criterion->count) /
           value_of(&evidence->whole, evidence->numbers, criterion->per);
}

static double growth_of(const Criterion *criterion, const Evidence *larger, const Evidence *smaller,
                        const Suspect *suspect) {
    const uint64_t *known = map_find(&smaller->by_line, key_of(larger->reel, suspect->location));
    double before =
        known ? part_of(criterion, smaller, &smaller->suspects.items[*known - 1].tally) : 0;
    return part_of(criterion, larger, &suspect->tally) - before;
}

static const Suspect *find_culprit(const Criterion *criterion, const Evidence *evidence,
                                   const Evidence *smaller) {
    const Suspect *culprit = NULL;
    double most = 0;
    for (size_t i = 0; i < evidence->suspects.count; i++) {
        const Suspect *suspect = &evidence->suspects.items[i];
        double guilt = smaller ? growth_of(criterion, evidence, smaller, suspect)
                               : excess_of(criterion, evidence, &suspect->tally);
        if (guilt > most && has_source_line(evidence->reel, suspect->location)) {
            culprit = suspect;
            most = guilt;
        }
    }
    return culprit;
}

// The first recorded block of the launch in which the line does what the view draws.
static const ReelPackedBlock *find_block(const Reel *reel, const Suspect *culprit, Topic topic) {
    const ReelLaunch *launch = &reel->launches.items[culprit->launch];
    const ReelSite *sites = reel->kernels.items[launch->kernel].sites.items;
    bool is_found = false;
    size_t place = 0;
    for (; !is_found && place < launch->blocks.count; place++) {
        ReelBlock block = {0};
        Error ignored;
        size_t count =
            reel_unpack_block(reel, launch, place, &block, &ignored) ? block.events.count : 0;
        for (size_t i = 0; !is_found && i < count; i++) {
            const ReelEvent *event = &block.events.items[i];
            is_found = sites[event->site].location.line == culprit->location.line &&
                       (topic != TOPIC_MEMORY || event->space == SPACE_GLOBAL ||
                        event->space == SPACE_SHARED);
        }
        reel_block_clear(&block);
    }
    return is_found ? &launch->blocks.items[place - 1] : NULL;
}

static void show(const Reel *reel, const Suspect *culprit, Topic topic, size_t index,
                 Lesson *lesson) {
    static const char *const VIEWS[] = {"dataflow", "dataflow", "memory", "lanes", "timeline"};
    bool is_in_kernel = culprit && culprit->launch != SIZE_MAX && topic != TOPIC_TIMELINE;
    const ReelPackedBlock *block = is_in_kernel ? find_block(reel, culprit, topic) : NULL;
    if (block)
        lesson_show(lesson, index, " --view %s --launch %zu --block %" PRIu64 " --line %" PRIu32,
                    VIEWS[topic], culprit->launch, block->index, culprit->location.line);
    else
        lesson_show(lesson, index, " --view %s", VIEWS[topic]);
}

static void print_figures(const Exam *exam, const Mark *mark, size_t index, Lesson *lesson) {
    const Criterion *criterion = mark->criterion;
    const char *bound = criterion_bound_words(criterion);
    Phrase figure = figure_words(marks_figure(exam, criterion, index));
    Phrase full = figure_words(criterion->full), zero = figure_words(criterion->zero);
    size_t first = criterion->cases.items[0];
    if (criterion->kind == CRITERION_GROWTH)
        print_paragraph(&lesson->printer, 2,
                        "The case %s takes %s %s, and %s takes %s. That is %s times as many. Full "
                        "marks need %s %s times, and %s times earns none.",
                        exam_case_words(exam, first).text,
                        figure_words(marks_figure(exam, criterion, first)).text, criterion->unit,
                        exam_case_words(exam, index).text, figure.text,
                        figure_words(mark->figure).text, bound, full.text, zero.text);
    else
        print_paragraph(&lesson->printer, 2,
                        "The case %s measures %s %s. Full marks need %s %s, and %s earns none.",
                        exam_case_words(exam, index).text, figure.text, criterion->unit, bound,
                        full.text, zero.text);
}

static void print_culprit(const Criterion *criterion, const Evidence *evidence,
                          const Suspect *culprit, Lesson *lesson) {
    double count = value_of(&culprit->tally, evidence->numbers, criterion->count);
    double per = value_of(&culprit->tally, evidence->numbers, criterion->per);
    double whole = value_of(&evidence->whole, evidence->numbers, criterion->count);
    Topic topic = tally_topic(criterion->per);
    Phrase share = phrase("%s", "");
    if (topic != TOPIC_NONE && topic != TOPIC_TIMELINE && per > 0)
        share = phrase(", which by itself measures %s", figure_words(count / per).text);
    else if (topic == TOPIC_NONE && count <= whole)
        share = phrase(", with %.0f%% of the count", 100 * count / whole);
    print_paragraph(&lesson->printer, 2,
                    "Most to blame is %s%s:", place_words(evidence->reel, culprit->location).text,
                    share.text);
    lesson_blame(lesson, evidence->reel, culprit->location);
}

void lesson_of_cost(const Exam *exam, const Mark *mark, size_t index, Lesson *lesson) {
    const Criterion *criterion = mark->criterion;
    bool grows = criterion->kind == CRITERION_GROWTH;
    if (exam_hides(exam, index) || (grows && exam_hides(exam, criterion->cases.items[0]))) {
        print_paragraph(&lesson->printer, 2, "Measured with a hidden case: %s.", mark->summary);
        return;
    }
    print_figures(exam, mark, index, lesson);
    Evidence evidence = gather(exam, index);
    Evidence smaller = grows ? gather(exam, criterion->cases.items[0]) : (Evidence){0};
    const Suspect *culprit = find_culprit(criterion, &evidence, grows ? &smaller : NULL);
    if (culprit)
        print_culprit(criterion, &evidence, culprit, lesson);
    if (evidence.reel)
        show(evidence.reel, culprit, tally_topic(criterion->count), index, lesson);
    evidence_free(&evidence);
    evidence_free(&smaller);
}
