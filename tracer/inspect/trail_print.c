#include "tracer/inspect/trail_print.h"

#include "tracer/inspect/names.h"
#include "tracer/inspect/trail_clues.h"
#include "tracer/inspect/trail_parts.h"
#include "tracer/inspect/trail_words.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { VALUES_LISTED = 4, ORIGINS_LISTED = 4, STEPS_PRINTED = 12, INDENT = 4 };
// Past this many steps every step is a whole batch, or a scan would have one for each addition.
enum { STEPS_APART = 100 };

// The values that one line of a launch wrote to one array are a batch. A step is a batch, or those
// few of its values that an earlier step names one by one. Steps are numbered as they are named.
typedef struct {
    LIST(TrailIndexes) batches, steps; // the values of each
    uint32_t *batch_of;                // by value, from 1; 0 for one that no thread wrote
    Map numbers;                       // of steps, by their values
} TrailSteps;

typedef struct {
    const Printer *printer;
    const Trail *trail;
    TrailSteps *steps; // or NULL
    const char *name;  // of the first value, where sources must be told from it; or NULL
} TrailPrinter;

static void find_batches(TrailSteps *steps, const Trail *trail) {
    Map places = {0};
    steps->batch_of = alloc_zeroed(trail->values.count, sizeof *steps->batch_of);
    for (uint32_t i = 0; i < trail->values.count; i++) {
        const TrailValue *value = &trail->values.items[i];
        if (value->cause != CAUSE_THREAD)
            continue;
        const ReelArray *array = trail_array(trail->reel, value->write);
        uint64_t key = hash_word(hash_word(value->write.launch, (uintptr_t)array), i == 0);
        key = hash_word(key,
                        array ? (value->write.address - array->address) % array->element_size : 0);
        uint64_t *place = map_insert(
            &places, hash_word(hash_word(key, value->location.source), value->location.line));
        if (*place == 0) {
            *LIST_ADD(steps->batches) = (TrailIndexes){0};
            *place = steps->batches.count;
        }
        assert(steps->batches.items);
        steps->batch_of[i] = (uint32_t)*place;
        *LIST_ADD(steps->batches.items[*place - 1]) = i;
    }
    map_free(&places);
}

static uint32_t number_step(TrailSteps *steps, const uint32_t *values, size_t count) {
    uint64_t key = 0;
    for (size_t i = 0; i < count; i++)
        key += hash_word(1, values[i]); // in any order
    uint64_t *number = map_insert(&steps->numbers, key);
    if (*number == 0) {
        TrailIndexes step = {0};
        for (size_t i = 0; i < count; i++)
            *LIST_ADD(step) = values[i];
        *LIST_ADD(steps->steps) = step;
        *number = steps->steps.count;
    }
    return (uint32_t)*number;
}

// The step that tells of those of some values that are in a batch.
static uint32_t find_step(TrailSteps *steps, const TrailIndexes *values, uint32_t batch) {
    assert(steps->batches.items);
    const TrailIndexes *whole = &steps->batches.items[batch - 1];
    uint32_t few[VALUES_LISTED];
    size_t count = 0;
    for (size_t i = 0; i < values->count; i++) {
        if (steps->batch_of[values->items[i]] != batch)
            continue;
        if (count == COUNT_OF(few) || steps->steps.count >= STEPS_APART)
            return number_step(steps, whole->items, whole->count);
        few[count++] = values->items[i];
    }
    return number_step(steps, few, count);
}

static void free_steps(TrailSteps *steps) {
    for (size_t i = 0; i < steps->batches.count; i++)
        free(steps->batches.items[i].items);
    for (size_t i = 0; i < steps->steps.count; i++)
        free(steps->steps.items[i].items);
    free(steps->batches.items);
    free(steps->steps.items);
    free(steps->batch_of);
    map_free(&steps->numbers);
}

static void print_line(const TrailPrinter *out, const char *lead, ReelLocation location) {
    if (location.source == REEL_NONE)
        return;
    bool has_text = has_source_line(out->trail->reel, location);
    print(out->printer, STYLE_FAINT, "%*s%s%s%s", INDENT, "", lead,
          format_location(out->trail->reel, location).text, has_text ? " | " : "\n");
    if (has_text)
        print_source_line(out->printer, location);
}

// "64 values from 0 to 9, 2 of them undefined"
static void add_range(Text *text, const Trail *trail, const TrailIndexes *values) {
    const TrailValue *ends[2] = {0};
    double least = INFINITY, most = -INFINITY;
    size_t undefined = 0, unknown = 0, nans = 0;
    for (size_t i = 0; i < values->count; i++) {
        const TrailValue *value = &trail->values.items[values->items[i]];
        double number = trail_value_number(value);
        if (value->is_undefined || !value->has_bits || isnan(number)) {
            ++*(value->is_undefined ? &undefined : value->has_bits ? &nans : &unknown);
            continue;
        }
        ends[0] = !ends[0] || number < least ? value : ends[0];
        ends[1] = !ends[1] || number > most ? value : ends[1];
        least = fmin(least, number);
        most = fmax(most, number);
    }
    text_print(text, "%s", format_plural(values->count, "value").text);
    if (ends[0])
        text_print(text,
                   least < most                 ? " from %s to %s"
                   : undefined + nans + unknown ? " of %s"
                                                : ", all %s",
                   trail_format_value(ends[0]).text, trail_format_value(ends[1]).text);
    if (nans)
        text_print(text, ", %zu of them NaN", nans);
    if (undefined)
        text_print(text, ", %zu of them undefined", undefined);
    if (unknown)
        text_print(text, ", %zu of them not recorded", unknown);
}

// " (step 2, step 5, given by the host)"
static void add_origins(Text *text, const TrailPrinter *out, const TrailIndexes *values) {
    Map seen = {0};
    size_t count = 0;
    for (size_t i = 0; i < values->count; i++) {
        uint32_t index = values->items[i], batch = out->steps->batch_of[index];
        if (batch && (*map_insert(&seen, hash_word(0, batch)))++ > 0)
            continue;
        const TrailValue *value = &out->trail->values.items[index];
        Phrase origin = batch ? phrase("step %u%s", find_step(out->steps, values, batch),
                                       trail_format_move(out->trail->reel, value).text)
                              : trail_format_origin(out->trail->reel, value);
        if ((*map_insert(&seen, hash_bytes(0, origin.text, strlen(origin.text))))++ == 0 &&
            ++count <= ORIGINS_LISTED)
            text_print(text, "%s%s", count > 1 ? ", " : " (", origin.text);
    }
    text_print(text, count > ORIGINS_LISTED ? " and others)" : ")");
    map_free(&seen);
}

// Whether a kernel's name for the array that it read is the caller's for the first value's.
static bool is_namesake(const TrailPrinter *out, const TrailSource *source) {
    const ReelArray *array = trail_array(out->trail->reel, source->cell);
    if (!out->name || !array ||
        out->trail->values.items->cell.address - array->address < array->size)
        return false;
    return strcmp(trail_array_name(out->trail->reel, array, source->location, false).text,
                  phrase("%.*s", (int)strcspn(out->name, "["), out->name).text) == 0;
}

static void print_group(const TrailPrinter *out, const TrailGroup *group, int indent,
                        const char *lead, ReelLocation beside) {
    const Trail *trail = out->trail;
    Text text = {0};
    for (size_t i = 0; group->sources.count <= VALUES_LISTED && i < group->sources.count; i++)
        text_print(&text, "%s%s", i ? ", " : "",
                   trail_format_source(trail, &trail->sources.items[group->sources.items[i]]).text);
    TrailIndexes values = {0};
    for (size_t i = 0; i < group->sources.count; i++)
        *LIST_ADD(values) = trail->sources.items[group->sources.items[i]].value;
    if (values.count > VALUES_LISTED) {
        text_print(&text, "%s, ", trail_format_group(trail, group).text);
        add_range(&text, trail, &values);
    }
    if (is_namesake(out, trail_group_first(trail, group)))
        text_print(&text, " (the kernel's name for another buffer)");
    ReelLocation read = trail_group_first(trail, group)->location;
    if (!same_line(read, beside))
        text_print(&text, ", read at %s", format_location(trail->reel, read).text);
    if (out->steps)
        add_origins(&text, out, &values);
    free(values.items);
    print_paragraph(out->printer, indent, "%s %s", lead, text_string(&text));
    text_free(&text);
}

static void print_role(const TrailPrinter *out, const TrailGroups *groups, SourceRole role,
                       const char *lead, ReelLocation line) {
    for (size_t i = 0; i < groups->count; i++) {
        const TrailSource *first = trail_group_first(out->trail, &groups->items[i]);
        if (first->role == role && (role != SOURCE_TEST || same_line(first->test, line)))
            print_group(out, &groups->items[i], role == SOURCE_TEST ? 2 * INDENT : INDENT, lead,
                        line);
    }
}

static bool tests_reads(const Trail *trail, const TrailGroups *groups, ReelLocation line) {
    for (size_t i = 0; i < groups->count; i++)
        if (same_line(trail_group_first(trail, &groups->items[i])->test, line) &&
            trail_group_first(trail, &groups->items[i])->role == SOURCE_TEST)
            return true;
    return false;
}

// Past the first step, tests that read no memory are only listed.
static void print_tests(const TrailPrinter *out, const TrailIndexes *values,
                        const TrailGroups *groups) {
    const Trail *trail = out->trail;
    LIST(ReelLocation) tests = {0};
    for (size_t i = 0; i < values->count; i++)
        for (uint32_t j = 0; j < trail->values.items[values->items[i]].test_count; j++)
            *LIST_ADD(tests) =
                trail->tests.items[trail->values.items[values->items[i]].first_test + j];
    if (tests.items)
        qsort(tests.items, tests.count, sizeof *tests.items, by_line);
    Text plain = {0};
    for (size_t i = 0; i < tests.count; i++) {
        ReelLocation line = tests.items[i];
        if ((i > 0 && same_line(line, tests.items[i - 1])) || line.source == REEL_NONE)
            continue;
        if (values->items[0] > 0 && !tests_reads(trail, groups, line)) {
            text_print(&plain, "%s%s", plain.length ? ", " : "",
                       format_location(trail->reel, line).text);
            continue;
        }
        if (same_line(line, trail->values.items[values->items[0]].location))
            print_paragraph(out->printer, INDENT, "decided on that line");
        else
            print_line(out, "decided at ", line);
        print_role(out, groups, SOURCE_TEST, "by", line);
    }
    if (plain.length)
        print_paragraph(out->printer, INDENT, "decided by tests that read no memory, at %s",
                        plain.bytes);
    text_free(&plain);
    free(tests.items);
}

static void add_writers(Text *text, const Trail *trail, const TrailIndexes *values) {
    const TrailValue *first = &trail->values.items[values->items[0]];
    TrailCell *cells = alloc_zeroed(values->count, sizeof *cells);
    Map blocks = {0}, threads = {0};
    for (size_t i = 0; i < values->count; i++) {
        cells[i] = trail->values.items[values->items[i]].write;
        map_insert(&blocks, cells[i].block);
        map_insert(&threads, hash_word(cells[i].block, cells[i].thread));
    }
    const ReelLaunch *launch = &trail->reel->launches.items[cells->launch];
    text_print(text, "%s%s",
               trail_format_cells(trail->reel, cells, values->count, first->location, true).text,
               values->count > 1 ? ", " : phrase(" = %s", trail_format_value(first).text).text);
    if (values->count > 1)
        add_range(text, trail, values);
    text_print(text, ", written by %s of %s, in %s",
               threads.count > 1 ? format_plural(threads.count, "thread").text
                                 : format_index("thread", cells->thread, launch->block).text,
               blocks.count > 1 ? format_plural(blocks.count, "block").text
                                : format_index("block", cells->block, launch->grid).text,
               trail_format_launch(trail->reel, cells->launch).text);
    map_free(&blocks);
    map_free(&threads);
    free(cells);
}

static void print_step(const TrailPrinter *out, size_t step) {
    const Trail *trail = out->trail;
    const TrailIndexes copy = out->steps->steps.items[step], *values = &copy; // the list grows
    const TrailValue *first = &trail->values.items[values->items[0]];
    Text text = {0};
    add_writers(&text, trail, values);
    print(out->printer, STYLE_PLAIN, "\n");
    print_paragraph(out->printer, 0, "%zu. %s%s", step + 1, text.bytes,
                    first->write.event == REEL_NONE ? ". That write is not recorded." : "");
    text_free(&text);
    print_line(out, "", first->location);
    TrailGroups groups = trail_group_sources(trail, values->items, values->count);
    print_role(out, &groups, SOURCE_VALUE, "from", first->location);
    print_role(out, &groups, SOURCE_ADDRESS, "with an index from", first->location);
    print_tests(out, values, &groups);
    bool has_more = false;
    for (size_t i = 0; i < values->count; i++)
        has_more |= trail->values.items[values->items[i]].has_more_sources;
    if (has_more || (groups.count == 0 && first->is_followed))
        print_paragraph(out->printer, INDENT,
                        has_more ? "and from more, which the recording left out"
                                 : "from no value in memory");
    trail_groups_free(&groups);
}

static void print_miss(const TrailPrinter *out, const TrailMiss *miss) {
    const Trail *trail = out->trail;
    Text text = {0};
    if (miss->value > 0)
        text_print(&text, "Nothing wrote %s. ",
                   trail_cell_name(trail->reel, trail->values.items[miss->value].cell,
                                   miss->location, false)
                       .text);
    trail_describe_miss(&text, trail, miss);
    print(out->printer, STYLE_PLAIN, "\n");
    print_paragraph(out->printer, 0, "%s", text_string(&text));
    print_line(out, "", miss->location);
    text_free(&text);
}

static void print_pass(const TrailPrinter *out, const TrailPass *pass) {
    Text text = {0};
    trail_describe_pass(&text, out->trail, pass);
    print(out->printer, STYLE_PLAIN, "\n");
    print_paragraph(out->printer, 0, "%s", text_string(&text));
    for (uint32_t i = 0; i < pass->store_count; i++)
        print_line(out, "", pass->stores[i].location);
    text_free(&text);
}

// "Step 3: ", for the first of the printed steps that has the value.
static Phrase format_step_of(const TrailSteps *steps, size_t printed, uint32_t value) {
    for (size_t i = 0; i < printed; i++)
        for (size_t j = 0; j < steps->steps.items[i].count; j++)
            if (steps->steps.items[i].items[j] == value)
                return phrase("Step %zu: ", i + 1);
    return (Phrase){""};
}

// Clues about one value share a paragraph.
static void print_clues(const TrailPrinter *out, Trail *trail, size_t printed, int indent) {
    TrailClues clues = trail_find_clues(trail);
    for (size_t i = 0; i < clues.count; i++) {
        const TrailClue *clue = &clues.items[i];
        bool starts = i == 0 || clue->value != clue[-1].value;
        if (starts)
            print(out->printer, STYLE_PLAIN, "\n");
        print_paragraph(out->printer, indent, "%s%s",
                        starts ? format_step_of(out->steps, printed, clue->value).text : "",
                        clue->message);
        print_line(out, "", clue->location);
    }
    trail_clues_free(&clues);
}

void trail_print(const Printer *printer, Trail *trail, const char *name, bool prints_all) {
    TrailSteps steps = {0};
    TrailPrinter out = {printer, trail, .steps = &steps};
    const TrailValue *root = trail->values.items;
    find_batches(&steps, trail);
    if (root->cause == CAUSE_THREAD)
        number_step(&steps, &(uint32_t){0}, 1);
    print(printer, STYLE_BOLD, "%s = %s%s\n", name, trail_format_value(root).text,
          trail_format_remarks(trail).text);
    if (root->cause != CAUSE_THREAD || root->operation != REEL_NONE) {
        Text text = {0};
        trail_describe_writer(&text, trail, root);
        print_paragraph(printer, 0, "It was %s", text_string(&text));
        text_free(&text);
    }
    size_t printed = 0;
    while (printed < steps.steps.count && (prints_all || printed < STEPS_PRINTED))
        print_step(&out, printed++);
    print_clues(&out, trail, printed, 0);
    for (size_t i = 0; i < trail->misses.count; i++)
        print_miss(&out, &trail->misses.items[i]);
    for (size_t i = 0; i < trail->passes.count; i++)
        print_pass(&out, &trail->passes.items[i]);
    if (printed < steps.steps.count || trail->is_cut) {
        print(printer, STYLE_PLAIN, "\n");
        print_paragraph(printer, 0,
                        "The trail goes on. To follow one of its cells, give that to --cell, with "
                        "its step's --launch.%s",
                        printed < steps.steps.count ? " For every step, add --all." : "");
    }
    free_steps(&steps);
}

void trail_print_sources(const Printer *printer, Trail *trail, const char *name, size_t most) {
    static const char *const LEADS[] = {[SOURCE_VALUE] = "from",
                                        [SOURCE_TEST] = "decided by",
                                        [SOURCE_ADDRESS] = "with an index from"};
    TrailPrinter out = {printer, trail, .name = name};
    TrailGroups groups = trail_group_sources(trail, &(uint32_t){0}, 1);
    Map listed = {0};
    for (size_t i = 0; i < groups.count && listed.count <= most; i++) {
        const TrailSource *first = trail_group_first(trail, &groups.items[i]);
        const ReelArray *array = trail_array(trail->reel, first->cell);
        uint64_t key = hash_word(hash_word(first->location.line, (uintptr_t)array),
                                 array ? (uintptr_t)reel_field_at(array, first->cell.address) : 0);
        if ((*map_insert(&listed, key))++ == 0 && listed.count <= most)
            print_group(&out, &groups.items[i], INDENT, LEADS[first->role],
                        trail->values.items->location);
    }
    if (listed.count > most)
        print_paragraph(printer, INDENT, "and more");
    print_clues(&out, trail, 0, INDENT / 2);
    map_free(&listed);
    trail_groups_free(&groups);
}
