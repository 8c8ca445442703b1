// The buttons that choose what the arrays are coloured by, and the key to the colours.
#include "viz/views/arrays.h"
#include "viz/views/cursor_trail.h"

#define COLUMN_WIDTH 124.0
#define SWATCH 12.0

const ColoringInfo COLORINGS[COLORING_COUNT] = {
    [COLORING_VALUE] = {"value", "Each array is shaded from its least value to its greatest."},
    [COLORING_WRITER] = {"who wrote it",
                         "The last writer in this launch. Zoom in for its block and thread."},
    [COLORING_READS] =
        {"times read",
         "By the whole launch; in shared memory, by this block so far. Each array has its own "
         "logarithmic scale."},
    [COLORING_WRONG] = {"wrong or right",
                        "Against the expected output, which a reel from `warpreel grade` has."},
};

typedef struct {
    const DrawContext *context;
    Box box;           // what is left of it
    bool is_line;      // the entries go across, not down
    bool hatches_grey; // the next hatched swatch is for gaps that are no sign of a mistake
} Key;

uint32_t arrays_most_reads(const ShownArray *shown) {
    return shown_array_is_shared(shown) ? shown->most_reads : shown->contents.most_reads;
}

static void draw_buttons(const DrawContext *context, Box *box) {
    const Theme *theme = context->theme;
    scene_text(context->scene, box_start(box_cut_top(box, ARRAY_TITLE_HEIGHT)),
               muted_style(context, FONT_SIZE_SMALL, ALIGN_LEFT, 0), "Colour by");
    for (Coloring coloring = COLORING_VALUE; coloring < COLORING_COUNT; coloring++) {
        bool is_chosen = coloring == arrays_coloring(context->cursor);
        if (!is_chosen && !context->controls->interactive)
            continue;
        box_cut_top(box, 5);
        Box pill = box_cut_top(box, 25);
        scene_fill(context->scene, pill, pill.height / 2, is_chosen ? theme->ink : theme->trough);
        scene_tag(context->scene, TARGET_COLORING, coloring, 0);
        scene_text(
            context->scene, box_center(pill),
            (TextStyle){FONT_TEXT, 13, is_chosen ? theme->paper : theme->ink, ALIGN_CENTER, 0},
            "%s", COLORINGS[coloring].label);
    }
    box_cut_top(box, 14);
}

// With no colours the swatch is hatched, and with a NULL list there is none.
static void add_entry(Key *key, const Color *colors, uint32_t count, const char *label) {
    const DrawContext *context = key->context;
    double swatch = colors ? SWATCH + 7 : 0;
    TextStyle style = muted_style(context, key->is_line ? FONT_SIZE_TINY : 11.5, ALIGN_LEFT,
                                  COLUMN_WIDTH - swatch);
    double spacing = style.size * LINE_SPACING,
           width = scene_measure(context->scene, style, label) + swatch;
    uint32_t lines = key->is_line ? 1 : scene_count_lines(context->scene, style, label);
    if (key->is_line ? width > key->box.width : lines * spacing > key->box.height)
        return;
    style.max_width = key->is_line ? width + 1 : style.max_width;
    Box row = key->is_line ? box_cut_left(&key->box, width + 12)
                           : box_cut_top(&key->box, lines * spacing + 5);
    Box square = {row.x, row.y + (spacing - SWATCH) / 2, SWATCH, SWATCH};
    if (colors && count == 0)
        draw_hatching(context, square, key->hatches_grey);
    for (uint32_t i = 0; i < count; i++)
        scene_fill(context->scene,
                   (Box){square.x + i * SWATCH / count, square.y, SWATCH / count, SWATCH}, 0,
                   colors[i]);
    if (colors)
        scene_outline(context->scene, box_inset(square, -0.5), 2, context->theme->rule, 1);
    scene_paragraph(context->scene, (Point){row.x + swatch, row.y + spacing / 2}, style, lines,
                    label);
}

static void add_color(Key *key, Color color, const char *label) {
    add_entry(key, &color, color != 0, label);
}

// Wrong or right says nothing of NaN or infinity in an output.
static uint64_t count_odd(const ShownArray *shown, uint8_t flag, Coloring coloring) {
    const ReelContents *contents = shown_array_contents(shown);
    bool is_judged = coloring == COLORING_WRONG && shown->output.cell_count;
    return flag == CELL_WRONG ? contents->wrong.count
           : flag == CELL_UNWRITTEN
               ? (shown_array_expects_gaps(shown) ? 0 : contents->unwritten.count)
           : is_judged        ? 0
           : flag == CELL_NAN ? contents->nan.count
                              : contents->infinite.count;
}

// The caption counts in one array, so a count in several says how it is made up.
static void add_tally(Key *key, const ArraySet *set, uint8_t flag, const char *what) {
    enum { MOST_NAMED = 3 };
    uint64_t total = 0;
    uint32_t arrays = 0;
    Phrase shares = {""};
    for (const ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++) {
        uint64_t count = count_odd(shown, flag, arrays_coloring(key->context->cursor));
        total += count;
        if (count > 0)
            shares = phrase("%s%s %s in %s", shares.text, arrays++ ? "," : ":",
                            format_count(count).text, shown->array->name);
    }
    if (arrays > MOST_NAMED || key->is_line)
        shares = phrase(" in %u arrays", arrays);
    if (total > 0)
        add_color(
            key, odd_color(key->context->theme, flag),
            phrase("%s %s%s", format_count(total).text, what, arrays > 1 ? shares.text : "").text);
}

static void add_expected_gaps(Key *key, const ArraySet *set) {
    bool has_skipped = false, has_later = false;
    for (const ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++) {
        has_skipped |= shown->array->is_incomplete && shown->contents.unwritten.count > 0;
        has_later |= shown->is_filled_later;
    }
    key->hatches_grey = true;
    if (has_skipped)
        add_color(key, 0, "left out by --sample");
    if (has_later)
        add_color(key, 0, "written after this launch");
    key->hatches_grey = false;
}

static void add_values(Key *key, const ArraySet *set) {
    const Theme *theme = key->context->theme;
    const ShownArray *first = NULL;
    bool has_pending = false;
    for (const ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++) {
        bool is_shared = shown_array_is_shared(shown);
        first = !first && !shown->is_image && !is_shared && shown->uses.count > 0 ? shown : first;
        for (size_t i = 0;
             !is_shared && !has_pending && shown->owned.count && i < shown->uses.count; i++)
            has_pending = shown->uses.items[i].written_parts & ~shown->uses.items[i].known_parts;
    }
    if (first) {
        Color hue = theme->hues[first->hue];
        add_entry(key,
                  (Color[]){value_color(theme, 0), value_color(theme, 0.5), value_color(theme, 1)},
                  3, "low to high");
        add_color(key, color_mix(theme->paper, hue, 0.7), "the block uses it now");
        if (set->recording->rounds.count > 1)
            add_color(key, color_mix(value_color(theme, 0.3), hue, 0.2), "at another step");
    }
    if (has_pending)
        add_color(key, theme->paper, "the block has yet to write it");
}

static void add_writers(Key *key, const ArraySet *set) {
    const Theme *theme = key->context->theme;
    bool is_one_block = dim3_volume(set->recording->launch->grid) == 1, has_shared = false;
    for (uint32_t i = 0; i < set->count; i++)
        has_shared |= shown_array_is_shared(&set->arrays[i]);
    add_entry(key,
              (Color[]){writer_color(theme, 0, 0.6), writer_color(theme, 1, 0.6),
                        writer_color(theme, 2, 0.6)},
              3,
              is_one_block ? "warps"
              : has_shared ? "blocks; warps in shared memory"
                           : "blocks");
    add_entry(key,
              (Color[]){writer_color(theme, 0, 0), writer_color(theme, 0, 0.5),
                        writer_color(theme, 0, 1)},
              3, "first thread to last");
    add_color(key, theme->panel,
              set->recording->launch->sampled_blocks ? "no block that ran" : "not this launch");
}

static void add_reads(Key *key, const ArraySet *set) {
    const Theme *theme = key->context->theme;
    for (const ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++) {
        uint32_t most = arrays_most_reads(shown);
        Phrase scale = most > 1 ? phrase("1 to %s times", format_count(most).text) : phrase("once");
        if (most > 0)
            add_entry(
                key,
                (Color[]){reads_color(theme, 0), reads_color(theme, 0.5), reads_color(theme, 1)},
                most > 1 ? 3 : 1, phrase("%s: %s", shown->array->name, scale.text).text);
    }
    add_color(key, theme->panel,
              set->recording->launch->sampled_blocks ? "by no block that ran" : "never");
    bool has_fields = false;
    for (const ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++)
        has_fields |= shown->contents.has_accesses && shown->parts.count > 1 && !shown->is_image;
    if (has_fields)
        add_entry(key, NULL, 0, "A global struct counts its most read field.");
}

static void add_entries(Key *key, const ArraySet *set) {
    const Theme *theme = key->context->theme;
    Coloring coloring = arrays_coloring(key->context->cursor);
    bool has_output = false, has_accesses = false, has_sources = false;
    for (const ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++) {
        has_output |= shown->output.cell_count > 0;
        has_accesses |= shown->contents.has_accesses;
        has_sources |= shown->sources.count > 0;
    }
    if (coloring == COLORING_WRONG && has_output) {
        add_tally(key, set, CELL_WRONG, "wrong");
        add_color(key, right_color(theme), "right, or expected");
        if (set->count > 1)
            add_color(key, color_mix(theme->paper, theme->hues[0], 0.7), "the block uses it now");
    } else if (coloring == COLORING_WRONG) {
        add_entry(key, NULL, 0, "This launch has no expected output.");
    } else if (coloring == COLORING_VALUE) {
        add_values(key, set);
    } else if (!has_accesses) {
        add_entry(key, NULL, 0, "The reel has this only for shared memory.");
    } else {
        (coloring == COLORING_WRITER ? add_writers : add_reads)(key, set);
    }
    add_expected_gaps(key, set);
    add_tally(key, set, CELL_UNWRITTEN, "unwritten");
    if (coloring == COLORING_VALUE || coloring == COLORING_WRONG) {
        add_tally(key, set, CELL_NAN, "NaN");
        add_tally(key, set, CELL_INFINITE, "infinite");
    }
    if (has_sources)
        add_color(key, theme->mark,
                  phrase("sources of %s", cursor_trail_name(key->context->cursor).text).text);
    if (set->thread != REEL_NONE)
        add_color(key, theme->mark,
                  format_index("thread", set->thread, set->recording->launch->block).text);
}

void draw_arrays_legend(const DrawContext *context, const ArraySet *set, Box *box) {
    Key key = {context, .is_line = box->width < 640 || box->height < 280};
    if (key.is_line) {
        key.box = box_cut_bottom(box, 16);
        box_cut_bottom(box, 8);
        add_entry(&key, NULL, 0,
                  phrase("%s:", COLORINGS[arrays_coloring(context->cursor)].label).text);
    } else {
        key.box = box_cut_right(box, COLUMN_WIDTH);
        box_cut_right(box, 16);
        draw_buttons(context, &key.box);
    }
    add_entries(&key, set);
}
