// Sentences about whole arrays: one cell, one stop, and what the reel lacks of them.
#include "tracer/inspect/lookup.h"
#include "tracer/inspect/names.h"
#include "viz/model/array_set.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { MOST_LISTED = 4, MOST_PARTS_DESCRIBED = 8 };

typedef struct {
    Phrase items[MOST_SHOWN_ARRAYS];
    uint32_t count;
} PhraseList;

static int64_t flat_index(const ShownArray *shown, uint64_t cell) {
    const ReelArray *array = shown->array;
    return floor_divide((int64_t)(array->address - array->origin), array->element_size) +
           (int64_t)(cell * shown->channels);
}

Phrase format_array_cell(const ShownArray *shown, uint64_t cell) {
    if (!shown->has_rows)
        return phrase("%s[%" PRId64 "]", shown->array->name, flat_index(shown, cell));
    return phrase("%s[%" PRIu64 "][%" PRIu64 "]", shown->array->name, cell / shown->columns,
                  cell % shown->columns);
}

Phrase format_part_name(const ShownArray *shown, uint32_t part) {
    const ElementPart *own = &shown->parts.items[part];
    return *own->name ? phrase("%s", own->name) : phrase("byte %u", own->offset);
}

static Phrase format_times(uint32_t count) {
    return count == 1 ? phrase("once") : format_plural(count, "time");
}

static Phrase format_part(const ShownArray *shown, uint32_t part, uint64_t bits) {
    return format_cell_value(bits, shown->parts.items[part].size, shown->parts.items[part].kind,
                             ALL_DIGITS);
}

// The cell's bits as a number, and whether the block computed them from an undefined value.
static Phrase format_held(const ShownArray *shown, uint64_t cell, uint32_t part, uint64_t bits) {
    const UsedCell *use = shown_array_use(shown, cell);
    bool is_undefined = use && use->is_undefined && shown->parts.count == 1 &&
                        shown->cell_size <= sizeof bits &&
                        memcmp(shown->values + (size_t)(use - shown->uses.items) * shown->cell_size,
                               &bits, shown->cell_size) == 0;
    Phrase number = format_part(shown, part, bits);
    return is_undefined ? phrase("undefined (holds %s)", number.text) : number;
}

static void print_value(Text *out, const ArraySet *set, const ShownArray *shown, uint64_t cell) {
    const UsedCell *use = shown_array_use(shown, cell);
    uint32_t count = shown->parts.count;
    text_print(out, " = %s", count > 1 ? "{" : "");
    for (uint32_t part = 0; part < count && part < MOST_PARTS_DESCRIBED; part++) {
        CellValue value = array_set_value(set, shown, cell, use, part);
        text_print(out, "%s%s%s%s", part ? ", " : "", shown->parts.items[part].name,
                   *shown->parts.items[part].name ? " = " : "",
                   value.state == VALUE_EXACT ? format_held(shown, cell, part, value.bits).text
                                              : "?");
    }
    text_print(out, "%s%s", count > MOST_PARTS_DESCRIBED ? ", …" : "", count > 1 ? "}." : ".");
}

static void print_sample(Text *out, const ShownArray *shown, CellValue value) {
    static const struct {
        CellFlag flag;
        const char *words;
    } ODD[] = {{CELL_WRONG, "wrong"},
               {CELL_UNWRITTEN, "unwritten"},
               {CELL_NAN, "NaN"},
               {CELL_INFINITE, "infinite"}};
    const ReelContents *contents = shown_array_contents(shown);
    text_print(out, " is not in the reel, which has one value for each %u × %u cells here.",
               contents->patch_rows, contents->patch_columns);
    for (size_t i = 0; i < COUNT_OF(ODD); i++)
        if (value.facts.flags & ODD[i].flag)
            text_print(out, " At least one of them is %s.",
                       ODD[i].flag == CELL_UNWRITTEN && shown->array->is_incomplete
                           ? "left out by --sample"
                           : ODD[i].words);
}

static void print_history(Text *out, const ArraySet *set, const ShownArray *shown, uint64_t cell) {
    const ReelLaunch *launch = set->recording->launch;
    CellValue final = shown_array_final(shown, cell, shown->part);
    if (final.is_judged && final.state == VALUE_EXACT)
        text_print(out, "\nIt ends %s: %s is expected.",
                   final.facts.flags & CELL_WRONG ? "wrong" : "right",
                   format_part(shown, shown->part, final.expected).text);
    uint64_t index = cell * shown->channels, block = 0;
    uint32_t thread = 0;
    if (!shown->contents.has_accesses)
        return;
    ArrayCell launched = contents_cell(&shown->contents, index);
    bool is_written = cell_writer(launch, launched.facts, &block, &thread);
    if (!launched.is_exact && is_written) {
        text_print(out, "\nA cell near it was written by %s. `",
                   format_index("block", block, launch->grid).text);
        print_trace_command(out, set->recording->reel);
        text_print(out, " --record-block %" PRIu64 "` keeps the numbers around that block.", block);
    }
    if (!launched.is_exact)
        return;
    if (is_written)
        text_print(out, "\nIts last writer is %s of %s.",
                   format_index("thread", thread, launch->block).text,
                   format_index("block", block, launch->grid).text);
    else
        text_print(out, launch->sampled_blocks ? "\nNo block that ran writes it."
                                               : "\nThis launch does not write it.");
    if (launched.facts.reads > 0)
        text_print(out, " The %s it %s.",
                   launch->sampled_blocks ? "blocks that ran read" : "launch reads",
                   format_times(launched.facts.reads).text);
}

static void print_shared_history(Text *out, const ArraySet *set, const ShownArray *shown,
                                 const UsedCell *use) {
    if (use->writer != REEL_NONE)
        text_print(out, "\n%s wrote it",
                   format_index("Thread", use->writer, set->recording->launch->block).text);
    if (use->source_use != REEL_NONE) {
        const ShownArray *source = &set->arrays[use->source_array];
        const UsedCell *from = &source->uses.items[use->source_use];
        text_print(
            out, ", from %s",
            format_array_cell(source, shown_array_cell(source, from->row, from->column)).text);
    }
    text_print(out, "%s The block has read %s %s.", use->writer != REEL_NONE ? "." : "",
               shown->parts.count > 1 ? format_part_name(shown, shown->part).text : "this cell",
               format_times(use->reads).text);
}

void describe_array_cell(Text *out, const ArraySet *set, const ShownArray *shown, uint64_t cell) {
    const UsedCell *use = shown_array_use(shown, cell);
    CellValue value = array_set_value(set, shown, cell, use, shown->part);
    text_print(out, "%s", format_array_cell(shown, cell).text);
    if (shown->has_rows && shown->array->columns != shown->columns)
        text_print(out, " (index %" PRId64 ")", flat_index(shown, cell));
    if (value.state == VALUE_ABSENT)
        text_print(out, " is not in the reel.");
    else if (value.state == VALUE_PENDING)
        text_print(out, " has not been written by this block yet.");
    else if (value.state == VALUE_SAMPLED)
        print_sample(out, shown, value);
    else if (value.facts.flags & CELL_UNWRITTEN)
        text_print(out, shown->array->is_incomplete
                            ? " has no value here: a block that --sample skipped may write it."
                        : shown->is_filled_later ? " is written only after this launch."
                                                 : " has never been written.");
    else
        print_value(out, set, shown, cell);
    if (!shown_array_is_shared(shown))
        print_history(out, set, shown, cell);
    else if (use)
        print_shared_history(out, set, shown, use);
}

static Phrase format_range(int64_t first, int64_t last) {
    return first == last ? phrase("[%" PRId64 "]", first)
                         : phrase("[%" PRId64 "..%" PRId64 "]", first, last);
}

// A range only for cells that fill it.
static Phrase format_region(const ShownArray *shown, CellRegion region) {
    const char *name = shown->array->name;
    if (region.count == shown->count && shown->count > 1)
        return phrase("all of %s", name);
    if (shown->has_rows && region.count == region_area(region))
        return phrase("%s%s%s", name, format_range(region.top, region.bottom).text,
                      format_range(region.left, region.right).text);
    if (!shown->has_rows && region.count == region.last - region.first + 1)
        return phrase(
            "%s%s", name,
            format_range(flat_index(shown, region.first), flat_index(shown, region.last)).text);
    return phrase("%s of %s", format_plural(region.count, "cell").text, name);
}

static void add_region(PhraseList *list, const ShownArray *shown, CellRegion region) {
    if (region.count > 0)
        list->items[list->count++] = format_region(shown, region);
}

static void print_list(Text *out, const char *before, const PhraseList *list) {
    uint32_t shown = list->count > MOST_LISTED ? MOST_LISTED - 1 : list->count;
    for (uint32_t i = 0; i < shown; i++)
        text_print(out, "%s%s",
                   i == 0                 ? before
                   : i + 1 == list->count ? " and "
                                          : ", ",
                   list->items[i].text);
    if (shown < list->count)
        text_print(out, " and %u more arrays", list->count - shown);
}

// How often the stop reads each copy in shared memory: 0 if that differs, or it reads anything else
// there.
static uint32_t reads_of_each_copy(const ArraySet *set) {
    uint32_t reads = REEL_NONE;
    for (const ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++) {
        for (size_t i = 0; shown_array_is_shared(shown) && i < shown->uses.count; i++) {
            const UsedCell *use = &shown->uses.items[i];
            if (use->source_use == REEL_NONE)
                continue;
            if (reads != REEL_NONE && use->reads_in_stop != reads)
                return 0;
            reads = use->reads_in_stop;
        }
    }
    return reads == REEL_NONE ? 0 : reads;
}

static uint64_t count_copies(const ShownArray *shown, uint8_t marks) {
    uint64_t count = 0;
    for (size_t i = 0; shown_array_is_shared(shown) && i < shown->uses.count; i++)
        count += shown->uses.items[i].source_use != REEL_NONE &&
                 (shown->uses.items[i].marks & marks) == marks;
    return count;
}

// Whether the stop only copies: all that it reads of the source, it puts in this shared array.
static bool is_copied_now(const ArraySet *set, const ShownArray *shown) {
    if (shown->source == REEL_NONE || shown->read.count > 0)
        return false;
    const ShownArray *source = &set->arrays[shown->source];
    return source->read.count == source->active.count && source->read.count == source->held.count &&
           source->held.count == count_copies(shown, MARK_WRITTEN);
}

static void describe_accesses(Text *out, const ArraySet *set) {
    PhraseList copies = {0}, held = {0}, reads = {0}, writes = {0};
    uint32_t copied = 0;
    uint64_t held_count = 0, copy_count = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        const ShownArray *shown = &set->arrays[i];
        held_count += shown->held.count;
        copy_count += count_copies(shown, 0);
        if (!is_copied_now(set, shown))
            continue;
        const ShownArray *source = &set->arrays[shown->source];
        copies.items[copies.count++] =
            phrase("%s into %s", format_region(source, source->held).text, shown->array->name);
        copied |= 1U << i | 1U << shown->source;
    }
    uint32_t each = held_count == copy_count && !copies.count ? reads_of_each_copy(set) : 0;
    for (uint32_t i = 0; i < set->count; i++) {
        const ShownArray *shown = &set->arrays[i];
        if (each)
            add_region(&held, shown, shown->held);
        if (!(copied >> i & 1) && !(each && shown->source != REEL_NONE))
            add_region(&reads, shown, shown->read);
        if (!(copied >> i & 1) || !shown_array_is_shared(shown))
            add_region(&writes, shown, shown->written);
    }
    bool has_first = copies.count || held.count;
    print_list(out, "The block copies ", &copies);
    print_list(out, "The block holds ", &held);
    if (held.count)
        text_print(out, ", and reads each value %s", format_times(each).text);
    print_list(out, has_first ? ". It also reads " : "The block reads ", &reads);
    print_list(out,
               reads.count ? ", and writes "
               : has_first ? ". It writes "
                           : "The block writes ",
               &writes);
    if (has_first || reads.count || writes.count)
        text_print(out, ".");
    else
        text_print(out, "No access to these arrays is recorded here.");
}

// Says where the wrong cells lie, if that is a small part of the array or they nearly fill it.
static void print_pattern(Text *out, const ShownArray *shown) {
    CellRegion wrong = {0};
    for (size_t i = 0; i < shown->odd.count; i++)
        if (shown->odd.items[i].flags & CELL_WRONG)
            region_add(&wrong, shown, shown->odd.items[i].row, shown->odd.items[i].column);
    if (wrong.count < 2 || contents_are_reduced(&shown->output))
        return;
    uint64_t extent = shown->has_rows ? region_area(wrong) : wrong.last - wrong.first + 1;
    bool is_dense = wrong.count >= extent - extent / 10 && extent < shown->count;
    wrong.count = extent;
    if (is_dense || extent <= shown->count / 2)
        text_print(out, ", all within %s", format_region(shown, wrong).text);
}

static bool describe_wrong(Text *out, const ShownArray *shown) {
    CellTally wrong = shown->output.wrong;
    if (wrong.count == 0 || wrong.first / shown->channels >= shown->count)
        return false;
    text_print(out, "%s of %s %s wrong", format_plural(wrong.count, "value").text,
               shown->array->name, wrong.count == 1 ? "is" : "are");
    print_pattern(out, shown);
    uint64_t cell = wrong.first / shown->channels;
    uint32_t part = (uint32_t)(wrong.first % shown->channels);
    CellValue value = shown_array_final(shown, cell, part);
    text_print(out,
               wrong.count == 1 ? ": %s is %s, and should be %s."
                                : ". The first, %s, is %s, and should be %s.",
               format_array_cell(shown, cell).text,
               value.facts.flags & CELL_UNWRITTEN ? "unwritten"
                                                  : format_held(shown, cell, part, value.bits).text,
               format_part(shown, part, value.expected).text);
    return true;
}

static bool describe_odd(Text *out, const ShownArray *shown) {
    const ReelContents *contents = shown_array_contents(shown);
    const CellTally tallies[] = {contents->nan, contents->infinite,
                                 shown_array_expects_gaps(shown) ? (CellTally){0}
                                                                 : contents->unwritten};
    static const char *const NOUNS[] = {"NaN", "infinite value", "unwritten cell"};
    for (size_t i = 0; shown->is_written && i < COUNT_OF(tallies); i++) {
        if (tallies[i].count == 0)
            continue;
        text_print(out, " The launch leaves %s in %s, %s %s.",
                   format_plural(tallies[i].count, NOUNS[i]).text, shown->array->name,
                   tallies[i].count == 1 ? "at" : "the first at",
                   format_array_cell(shown, tallies[i].first / shown->channels).text);
        return true;
    }
    return false;
}

void describe_array_stop(Text *out, const ArraySet *set) {
    for (uint32_t i = 0; array_set_has_ended(set) && i < set->count; i++)
        if (describe_wrong(out, &set->arrays[i]))
            return;
    describe_accesses(out, set);
    if (set->recording->rounds.items[recording_round_at(set->recording, set->from)].is_partial)
        text_print(out, " Its recording stops here, before the block does.");
    for (uint32_t i = 0; array_set_has_ended(set) && i < set->count; i++)
        if (describe_odd(out, &set->arrays[i]))
            return;
}

static void describe_incomplete(Text *out, const ArraySet *set) {
    PhraseList names = {0};
    for (uint32_t i = 0; i < set->count; i++)
        if (set->arrays[i].array->is_incomplete)
            names.items[names.count++] = phrase("%s", set->arrays[i].array->name);
    print_list(out, "What skipped blocks would write is missing from ", &names);
    text_print(out, "%s", names.count ? ". " : "");
}

static void describe_reduction(Text *out, const ArraySet *set) {
    PhraseList names = {0};
    for (uint32_t i = 0; i < set->count; i++)
        if (contents_are_reduced(shown_array_contents(&set->arrays[i])))
            names.items[names.count++] = phrase("%s", set->arrays[i].array->name);
    print_list(out, "Reduced to samples: ", &names);
    if (names.count)
        text_print(out, ". Numbers are kept around recorded blocks; --record-block or a larger "
                        "--budget keeps more. ");
}

void describe_array_omissions(Text *out, const ArraySet *set) {
    const Reel *reel = set->recording->reel;
    const char *absence = set->absence.message;
    if (*absence)
        text_print(out, "%c%s%s Only the cells that this block uses are shown. ",
                   toupper((unsigned char)*absence), absence + 1,
                   text_ends_with(absence, ".") ? "" : ".");
    else if (set->recording->rounds.count > 1 && dim3_volume(set->recording->launch->grid) > 1)
        text_print(out, "Other blocks' cells are as the launch left them. ");
    describe_incomplete(out, set);
    describe_reduction(out, set);
    if (set->omitted)
        text_print(out, "%s left out. ", format_plural(set->omitted, "more array").text);
    if (set->arrays->contents.cell_count && !set->arrays->contents.knows_unwritten)
        text_print(out, "Without checks, unwritten cells are not marked. ");
    PhraseList elsewhere = {0};
    for (size_t i = 0; i < reel->outputs.count; i++) {
        const ReelOutput *output = &reel->outputs.items[i];
        bool is_shown = false;
        for (uint32_t j = 0; j < set->count; j++)
            is_shown |= set->arrays[j].output.cell_count &&
                        set->arrays[j].array->address == output->array.address;
        if (!is_shown && elsewhere.count < COUNT_OF(elsewhere.items))
            elsewhere.items[elsewhere.count++] =
                phrase("%s at %s", output->array.name,
                       output->launch == REEL_NONE ? "the last launch"
                                                   : phrase("launch %u", output->launch).text);
    }
    print_list(out, "Expected outputs: ", &elsewhere);
    text_print(out, "%s", elsewhere.count ? ". " : "");
}
