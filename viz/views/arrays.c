// The arrays view: each array of a launch, whole, with what one block does to it. A stop is a
// round. The other arrays_ files lay it out and draw it.
#include "viz/views/arrays.h"

#include "viz/views/cursor_trail.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void free_state(void *state) {
    ArraysState *arrays = state;
    array_set_clear(&arrays->set);
    for (size_t i = 0; i < COUNT_OF(arrays->images); i++) {
        free(arrays->images[i].pixels);
        arrays->images[i].pixels = NULL;
    }
}

// A named field of a struct is picked by itself.
static ElementPart picked_part(const ShownArray *shown) {
    ElementPart part = shown->parts.items[shown->part];
    return *part.name && !shown->is_image && shown->channels == 1
               ? part
               : (ElementPart){"", 0, shown->array->element_size, part.kind};
}

static void show_part(ArraySet *set, ShownArray *shown, uint32_t part) {
    if (shown->part == part)
        return;
    shown_array_choose_part(shown, part);
    array_set_go_to(set, set->from, set->end, set->thread);
}

// In every array of the picked one's type.
static void show_picked_field(ViewCursor *cursor) {
    ArraySet *set = &((ArraysState *)cursor->view_state)->set;
    uint64_t cell = 0;
    const ShownArray *picked = arrays_picked(cursor, &cell);
    for (uint32_t part = 0; picked && *picked_part(picked).name && part < picked->parts.count;
         part++) {
        const ElementPart *field = &picked->parts.items[part];
        if (picked->array->address + cell * picked->cell_size + field->offset !=
            cursor->arrays.picked_address)
            continue;
        for (ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++)
            if (shown->parts.count == picked->parts.count && !shown->is_image &&
                strcmp(shown->parts.items[part].name, field->name) == 0)
                show_part(set, shown, part);
    }
}

static void find_stops(ViewCursor *cursor) {
    ArraysState *state = cursor->view_state;
    const BlockRecording *recording = cursor->recording;
    if (state->set.recording != recording || state->launch != recording->launch_index ||
        state->block != recording->block_index || state->lanes != recording->block.lanes.items ||
        cursor->arrays.is_reshaped) {
        free_state(state);
        array_set_open(&state->set, recording, &cursor->arrays.shapes);
        state->launch = recording->launch_index;
        state->block = recording->block_index;
        state->lanes = recording->block.lanes.items;
        cursor->arrays.is_reshaped = false;
        show_picked_field(cursor);
    }
    cursor_add_round_stops(cursor);
}

ArraySet *arrays_at_cursor(const ViewCursor *cursor, bool hides_stop) {
    ArraySet *set = &((ArraysState *)cursor->view_state)->set;
    uint32_t from = cursor_round(cursor)->first, end = hides_stop ? from : cursor->position + 1;
    uint64_t cell = 0;
    if (set->from != from || set->end != end || set->thread != cursor->thread)
        array_set_go_to(set, from, end, cursor->thread);
    bool has_trail = !hides_stop && cursor_shows_trail(cursor) && arrays_picked(cursor, &cell);
    array_set_list_sources(set, has_trail ? cursor->trail.model : NULL);
    return set;
}

static bool has_wrong_cells(const ArraySet *set) {
    for (uint32_t i = 0; i < set->count; i++)
        if (set->arrays[i].output.wrong.count > 0)
            return true;
    return false;
}

Coloring arrays_coloring(const ViewCursor *cursor) {
    const ArraysState *state = cursor->view_state;
    return cursor->arrays.coloring != COLORING_DEFAULT ? cursor->arrays.coloring
           : has_wrong_cells(&state->set)              ? COLORING_WRONG
                                                       : COLORING_VALUE;
}

static void change_metric(ViewCursor *cursor) {
    cursor->arrays.coloring = arrays_coloring(cursor) % (COLORING_COUNT - 1) + 1;
}

// The gaps that --sample leaves are not amiss, nor are those that are filled later.
static bool has_amiss_cells(const ShownArray *shown) {
    if (!shown->is_written || shown->array->is_incomplete)
        return false;
    for (size_t i = 0; i < shown->odd.count; i++)
        if (!(shown->is_filled_later && shown->odd.items[i].flags & CELL_UNWRITTEN))
            return true;
    return false;
}

// The end, where that has something amiss. Else the second time that tiles are used, or the first.
static void go_to_highlight(ViewCursor *cursor, bool any_warp) {
    (void)any_warp;
    enum { STOPS_SEARCHED = 6 };
    ArraySet *set = &((ArraysState *)cursor->view_state)->set;
    uint32_t last = cursor_last_complete_stop(cursor), best = last, found = 0;
    bool is_amiss = false;
    for (uint32_t i = 0; i < set->count; i++)
        is_amiss |= has_amiss_cells(&set->arrays[i]);
    for (uint32_t stop = 0; !is_amiss && found < 2 && stop < STOPS_SEARCHED && stop <= last;
         stop++) {
        array_set_go_to(set, cursor->stops.items[stop].first, cursor->stops.items[stop].last + 1,
                        REEL_NONE);
        bool uses_tile = false;
        for (uint32_t i = 0; i < set->count; i++)
            uses_tile |= set->arrays[i].source != REEL_NONE && set->arrays[i].read.count > 0 &&
                         set->arrays[i].written.count == 0;
        best = uses_tile ? stop : best;
        found += uses_tile;
    }
    cursor_set_stop(cursor, best);
}

static void caption(Text *out, const ViewCursor *cursor, uint32_t stop) {
    (void)stop;
    describe_array_stop(out, arrays_at_cursor(cursor, false));
}

static void describe_omissions(Text *out, const ViewCursor *cursor) {
    if (cursor->recording)
        describe_array_omissions(out, &((ArraysState *)cursor->view_state)->set);
}

static void focus_source(const ViewCursor *cursor, SourceFocus *focus) {
    if (cursor->recording && !cursor_is_inside_stop(cursor))
        source_focus_on_round(focus, cursor);
}

static bool cell_under(const ArraysState *state, uint32_t index, Point at, uint64_t *cell) {
    const ShownArray *shown = &state->set.arrays[index];
    Box cells = state->panels[index].cells;
    if (index >= state->set.count || !box_contains(cells, at))
        return false;
    *cell = shown_array_cell(
        shown, (uint64_t)fmin((at.y - cells.y) / cells.height * shown->rows, shown->rows - 1),
        (uint64_t)fmin((at.x - cells.x) / cells.width * shown->columns, shown->columns - 1));
    return *cell < shown->count;
}

static void describe_title(Text *out, const ShownArray *shown) {
    const ReelArray *array = shown->array;
    text_print(out, "%s has %s%s%s.", array->name,
               format_plural(array->size / array->element_size, "element").text,
               *array->type_name ? " of " : "", array->type_name);
    if (shown->low <= shown->high && !shown->is_image)
        text_print(out, " Its shades go from %.6g to %.6g.", shown->low, shown->high);
    if (!array->columns)
        text_print(out, " The key # sets its shape.");
    if (shown->parts.count > 1 && !shown->is_image)
        text_print(out, " Click for the next field.");
}

static void tooltip(Text *out, const ViewCursor *cursor, HitTarget target) {
    const ArraysState *state = cursor->view_state;
    uint64_t cell = 0;
    if (target.kind == TARGET_COLORING)
        text_print(out, "%s", COLORINGS[target.index].help);
    else if (target.kind == TARGET_ARRAY_TITLE)
        describe_title(out, &state->set.arrays[target.index]);
    else if (cell_under(state, target.index, state->pointer, &cell))
        describe_array_cell(out, &state->set, &state->set.arrays[target.index], cell);
}

const ShownArray *arrays_picked(const ViewCursor *cursor, uint64_t *cell) {
    const ArraySet *set = &((ArraysState *)cursor->view_state)->set;
    for (uint32_t i = 0; cursor->recording && i < set->count; i++) {
        const ShownArray *shown = &set->arrays[i];
        *cell = (cursor->arrays.picked_address - shown->array->address) / shown->cell_size;
        if (shown->array == cursor->arrays.picked && *cell < shown->count)
            return shown;
    }
    return NULL;
}

static void pick(ViewCursor *cursor, const ShownArray *shown, uint64_t offset) {
    cursor_pick_nothing(cursor);
    cursor->arrays.picked = shown->array;
    cursor->arrays.picked_address = shown->array->address + offset;
}

static void handle_click(ViewCursor *cursor, ViewClick *click) {
    ArraysState *state = cursor->view_state;
    uint32_t index = click->target.index;
    uint64_t cell = 0, picked = 0;
    if (click->target.kind == TARGET_COLORING) {
        cursor->arrays.coloring = (Coloring)index;
    } else if (click->target.kind == TARGET_ARRAY_TITLE && index < state->set.count) {
        ShownArray *shown = &state->set.arrays[index];
        show_part(&state->set, shown, (shown->part + 1) % shown->parts.count);
        if (arrays_picked(cursor, &picked) == shown)
            pick(cursor, shown, picked * shown->cell_size + picked_part(shown).offset);
    } else if (cell_under(state, index, click->controls->pointer, &cell)) {
        const ShownArray *shown = &state->set.arrays[index];
        if (arrays_picked(cursor, &picked) == shown && picked == cell)
            cursor_pick_nothing(cursor);
        else
            pick(cursor, shown, cell * shown->cell_size + picked_part(shown).offset);
    }
}

// Two pointers to one array give it a name such as "in/out".
static bool has_name(const ReelArray *array, const char *name, size_t length) {
    for (const char *own = array->name;; own++) {
        if (strncmp(own, name, length) == 0 && (!own[length] || own[length] == '/'))
            return true;
        if (!(own = strchr(own, '/')))
            return false;
    }
}

// Reads "[33]", "[2][5]" or "33" as a byte of the array.
static bool parse_offset(const ShownArray *shown, const char *text, uint64_t *offset) {
    const ReelArray *array = shown->array;
    char *end = NULL;
    const char *digits = text + (*text == '[');
    int64_t index = strtoll(digits, &end, 10);
    if (end == digits || *end != (*text == '[' ? ']' : '\0') || index > UINT32_MAX ||
        index < INT32_MIN)
        return false;
    *offset = array->origin - array->address + (uint64_t)index * array->element_size;
    if (*end && end[1] == '[') {
        digits = end + 2;
        uint64_t column = strtoull(digits, &end, 10);
        if (!shown->has_rows || end == digits || *end != ']' || column >= shown->columns ||
            index < 0)
            return false;
        *offset = shown_array_cell(shown, (uint64_t)index, column) * shown->cell_size;
    }
    return *offset / shown->cell_size < shown->count;
}

// Of the field that a cell's name ends with; else of the first.
static uint32_t field_offset(const ShownArray *shown, const char *name) {
    const char *field = strchr(name, '.');
    for (uint32_t i = 0; field && *picked_part(shown).name && i < shown->parts.count; i++)
        if (strcmp(shown->parts.items[i].name, field) == 0)
            return shown->parts.items[i].offset;
    return 0;
}

// A bare index means the last array that is written.
static bool pick_cell(ViewCursor *cursor, const char *name, Error *error) {
    if (!cursor->recording)
        return error_set(error, "%s", cursor->empty_reason.message);
    const ArraySet *set = arrays_at_cursor(cursor, false);
    size_t length = isdigit((unsigned char)*name) ? 0 : strcspn(name, "[");
    const ShownArray *named = NULL;
    for (uint32_t i = set->count; i-- > 0;) {
        const ShownArray *shown = &set->arrays[i];
        uint64_t offset = 0;
        if (length ? !has_name(shown->array, name, length)
                   : !shown->is_written || shown_array_is_shared(shown))
            continue;
        named = shown;
        if (parse_offset(shown, name + length, &offset)) {
            pick(cursor, shown, offset + field_offset(shown, name + length));
            show_picked_field(cursor);
            cursor->camera.seeks_cell = true;
            return true;
        }
    }
    if (named)
        return error_set(error, "there is no cell called '%s': the last is %s.", name,
                         format_array_cell(named, named->count - 1).text);
    return error_set(error, "this launch has no cell called '%s'.", name);
}

static Phrase picked_cell_name(const ViewCursor *cursor) {
    uint64_t cell = 0;
    const ShownArray *shown = arrays_picked(cursor, &cell);
    return shown ? format_element(shown->array, cursor->arrays.picked_address,
                                  picked_part(shown).size)
                 : (Phrase){""};
}

static void describe_picked_cell(Text *out, const ViewCursor *cursor) {
    uint64_t cell = 0;
    const ShownArray *shown = arrays_picked(cursor, &cell);
    if (shown)
        describe_array_cell(out, arrays_at_cursor(cursor, false), shown, cell);
}

const View ARRAYS_VIEW = {
    .title = "Arrays",
    .key = "8",
    .help = "Whole arrays as rows, matrices or images, and the part that one block works on.",
    .needs_launch = true,
    .needs_block = true,
    .state_size = sizeof(ArraysState),
    .free_state = free_state,
    .find_stops = find_stops,
    .steps_by_event = true,
    .go_to_highlight = go_to_highlight,
    .caption = caption,
    .describe_omissions = describe_omissions,
    .focus_source = focus_source,
    .tooltip = tooltip,
    .click = handle_click,
    .pick_cell = pick_cell,
    .picked_cell_name = picked_cell_name,
    .describe_picked_cell = describe_picked_cell,
    .draw = draw_arrays,
    .change_metric = change_metric,
    .quiz_shows_stops = true,
};
