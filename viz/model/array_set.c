// Chooses the arrays to show, gives each its shape, and lists the block's accesses to it.
#include "viz/model/array_set.h"

#include "tracer/base/numbers.h"
#include "tracer/inspect/names.h"
#include "tracer/inspect/row_length.h"
#include "viz/model/array_future.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ODD_FLAGS = CELL_UNWRITTEN | CELL_WRONG | CELL_NAN | CELL_INFINITE,
    RANGE_SAMPLES = 1 << 19
};

void region_add(CellRegion *region, const ShownArray *shown, uint32_t row, uint32_t column) {
    uint64_t cell = shown_array_cell(shown, row, column);
    if (region->count++ == 0)
        *region = (CellRegion){1, cell, cell, row, row, column, column};
    region->first = smaller(region->first, cell);
    region->last = larger(region->last, cell);
    region->top = (uint32_t)smaller(region->top, row);
    region->bottom = (uint32_t)larger(region->bottom, row);
    region->left = (uint32_t)smaller(region->left, column);
    region->right = (uint32_t)larger(region->right, column);
}

static uint64_t load_bits(const uint8_t *bytes, uint32_t size) {
    uint32_t word = 0;
    uint64_t bits = 0;
    if (size == sizeof word) {
        memcpy(&word, bytes, sizeof word);
        return word;
    }
    memcpy(&bits, bytes, size);
    return bits;
}

CellValue shown_array_final(const ShownArray *shown, uint64_t cell, uint32_t part) {
    const ReelContents *contents = shown_array_contents(shown);
    if (contents->cell_count == 0)
        return (CellValue){VALUE_ABSENT, .is_judged = false};
    uint64_t index = shown->channels > 1 ? cell * shown->channels + part : cell;
    uint32_t size = shown->parts.items[part].size,
             offset = shown->channels > 1 ? 0 : shown->parts.items[part].offset;
    ArrayCell found = contents_cell(contents, index);
    CellValue value = {found.is_exact ? VALUE_EXACT : VALUE_SAMPLED,
                       load_bits(found.value + offset, size), .facts = found.facts};
    value.is_judged = found.expected && !(found.facts.flags & CELL_UNJUDGED);
    value.expected = value.is_judged ? load_bits(found.expected + offset, size) : 0;
    if (contents != &shown->contents && shown->contents.cell_count) {
        ArrayCell launched = contents_cell(&shown->contents, index);
        value.facts = launched.facts;
        value.facts.flags = found.facts.flags;
    }
    return value;
}

const UsedCell *shown_array_use(const ShownArray *shown, uint64_t cell) {
    const uint64_t *place = map_find(&shown->uses_by_cell, cell);
    return place ? &shown->uses.items[*place - 1] : NULL;
}

static bool is_in(const ReelArray *array, Space space, uint64_t address) {
    return array->space == (space == SPACE_TEXTURE ? SPACE_GLOBAL : space) &&
           address - array->address < array->size;
}

// Bytes make pixels where neighbouring threads are 3 or 4 bytes apart, and access one at a time.
static uint32_t infer_channels(const ReelBlock *block, const ReelArray *array, uint32_t columns) {
    for (size_t i = 0; array->element_size == 1 && columns && i < block->events.count; i++) {
        const ReelEvent *event = &block->events.items[i];
        if (!event_is_access(event) || event->width > 1 ||
            !(event->mask >> lanes_first(event->mask) & 2))
            continue;
        const ReelLane *lanes = &block->lanes.items[event->first_lane];
        uint64_t stride = lanes[1].address - lanes[0].address;
        if (stride > 0 && is_in(array, event->space, lanes->address))
            return (stride == 3 || stride == 4) && columns % stride == 0 ? (uint32_t)stride : 1;
    }
    return 1;
}

// A line wraps into a band that is much wider than it is high.
static uint64_t wrapped_columns(uint64_t count) {
    uint64_t columns = WARP_SIZE;
    while (columns * columns < 8 * count)
        columns *= 2;
    return count <= columns * 5 / 4 ? count : columns;
}

static void choose_shape(ShownArray *shown, const BlockRecording *recording,
                         const ArrayShapes *shapes) {
    const ReelArray *array = shown->array;
    const ArrayShape *given = array_shapes_find(shapes, array);
    uint32_t columns = reel_array_columns(array);
    if (!columns && !shown->is_final && !reel_has_contents(recording->reel))
        columns = infer_row_length(recording->launch, &recording->block, array, (SizeArguments){0});
    columns = array->origin == array->address ? columns : 0;
    shown->channels = given ? given->channels : infer_channels(&recording->block, array, columns);
    columns = !given ? columns / shown->channels : given->rows > 1 ? given->columns : 0;
    shown->cell_size = array->element_size * shown->channels;
    shown->count = array->size / shown->cell_size;
    shown->has_rows = columns > 0 && columns <= shown->count;
    shown->columns = (uint32_t)(shown->has_rows ? columns : wrapped_columns(shown->count));
    shown->rows = (uint32_t)((shown->count - 1) / shown->columns + 1);
    shown->parts = shown->channels > 1 ? even_parts(shown->channels, 1, array->value_kind, false)
                                       : element_parts(array);
    shown->is_image = shown->has_rows && shown->parts.count == shown->cell_size &&
                      shown->parts.count != 2 && shown->parts.count <= 4 && shown->rows >= 8 &&
                      shown->columns >= 8;
}

static ShownArray *add_array(ArraySet *set, const ReelArray *array) {
    uint64_t count = array->size / array->element_size;
    if (count == 0)
        return NULL;
    if (set->count == MOST_SHOWN_ARRAYS || count > UINT32_MAX || array->element_size > UINT16_MAX) {
        set->omitted++;
        return NULL;
    }
    ShownArray *shown = &set->arrays[set->count++];
    shown->array = array;
    shown->hue = shown->first_source = REEL_NONE;
    return shown;
}

// An output is drawn in place of the array of the launch that finished it, if their indexes agree.
// It is drawn apart where they do not, and at other launches that leave some of it wrong. One that
// belongs to no launch is also shown with the last recorded one.
static void add_output(ArraySet *set, const ReelOutput *output, bool is_last) {
    ShownArray *own = NULL;
    for (ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++)
        own = !shown->is_final && is_same_array(shown->array, &output->array) ? shown : own;
    bool is_finished_here = own && output->launch == set->recording->launch_index;
    bool is_apart = is_finished_here || (output->launch == REEL_NONE && is_last);
    ReelContents final = {0};
    if ((!own && !is_apart) || !reel_unpack_output(output, &final, &set->absence))
        return;
    ShownArray *shown = NULL;
    if (own)
        own->output_name = output->array.name;
    if (is_finished_here && own->array->origin == output->array.origin)
        shown = own;
    else if ((is_apart || leaves_wrong_cell(&own->contents, &final)) &&
             (shown = add_array(set, &output->array)))
        shown->is_final = shown->is_written = true;
    if (shown)
        shown->output = final;
    else
        reel_contents_clear(&final);
}

static void add_outputs(ArraySet *set) {
    const Reel *reel = set->recording->reel;
    bool is_last = true;
    for (size_t i = set->recording->launch_index + 1; i < reel->launches.count; i++)
        is_last &= reel->launches.items[i].blocks.count == 0;
    for (size_t i = 0; i < reel->outputs.count; i++)
        add_output(set, &reel->outputs.items[i], is_last);
}

static uint32_t array_holding(const ArraySet *set, Space space, uint64_t address) {
    for (uint32_t i = 0; i < set->count; i++) {
        const ShownArray *shown = &set->arrays[i];
        if (!shown->is_final && is_in(shown->array, space, address) &&
            address - shown->array->address < shown->count * shown->cell_size)
            return i;
    }
    return REEL_NONE;
}

static uint32_t add_use(ShownArray *shown, uint64_t cell) {
    uint64_t *place = map_insert(&shown->uses_by_cell, cell);
    if (*place == 0) {
        UsedCell *use = LIST_ADD(shown->uses);
        use->row = (uint32_t)(cell / shown->columns);
        use->column = (uint32_t)(cell % shown->columns);
        region_add(&shown->used, shown, use->row, use->column);
        *place = shown->uses.count;
    }
    return (uint32_t)*place - 1;
}

// Finds the cell of another array that a store to shared memory copies.
static void find_source(ArraySet *set, const ReelEvent *store, CellAccess *access) {
    const ReelBlock *block = &set->recording->block;
    const ReelLane *lane = &block->lanes.items[access->lane];
    uint32_t size = (uint32_t)smaller(access->size, store->value_size);
    for (uint32_t i = 0; i < lane->origin_count; i++) {
        const ReelOrigin *origin = &block->origins.items[lane->first_origin + i];
        const ReelEvent *load = &block->events.items[origin->event];
        uint32_t within =
            (uint32_t)access->from_byte - origin->to_byte; // a word may hold several cells
        if (origin->role != ORIGIN_VALUE ||
            within >= smaller(store->value_size, load->value_size) || load->kind != EVENT_LOAD ||
            load->space == SPACE_SHARED || !lanes_have(load->mask, access->thread % WARP_SIZE))
            continue;
        const ReelLane *loaded = reel_lane(block, load, access->thread % WARP_SIZE);
        uint64_t address = loaded->address + origin->from_byte + within;
        uint32_t index = array_holding(set, load->space, address);
        if (index == REEL_NONE || lane_bits(loaded, origin->from_byte + within, size) !=
                                      lane_bits(lane, access->from_byte, size))
            continue;
        ShownArray *source = &set->arrays[index];
        access->source_array = (uint8_t)index;
        access->source_use =
            add_use(source, (address - source->array->address) / source->cell_size);
    }
}

static void add_accesses(ArraySet *set, ShownArray *shown, const ReelEvent *event,
                         CellAccess access) {
    const ReelLane *lane = &set->recording->block.lanes.items[access.lane];
    uint64_t offset = lane->address - shown->array->address, cell = offset / shown->cell_size;
    uint32_t within = (uint32_t)(offset - cell * shown->cell_size);
    // What a texture fetch returns is not what memory holds.
    if (event->space == SPACE_TEXTURE) {
        access.use = add_use(shown, cell);
        access.source_use = REEL_NONE;
        *LIST_ADD(shown->accesses) = access;
        return;
    }
    for (uint32_t done = 0; done < event->width && cell < shown->count; cell++, within = 0) {
        access.use = add_use(shown, cell);
        access.from_byte = (uint8_t)done;
        access.to_byte = (uint16_t)within;
        access.size = (uint8_t)smaller(event->width - done, shown->cell_size - within);
        access.parts = 0;
        access.source_use = REEL_NONE;
        for (uint32_t i = 0; i < shown->parts.count; i++) {
            ElementPart *part = &shown->parts.items[i];
            if (part->offset < within || part->offset + part->size > within + access.size)
                continue;
            access.parts |= 1U << i;
            if (shown->parts.is_guessed && event->value_size == part->size &&
                (i > 0 || event->value_kind == VALUE_FLOAT))
                part->kind = event->value_kind;
        }
        if (event->kind == EVENT_STORE && event->space == SPACE_SHARED)
            find_source(set, event, &access);
        if (access.source_use != REEL_NONE && shown->first_source == REEL_NONE)
            shown->first_source = access.source_array;
        UsedCell *use = &shown->uses.items[access.use];
        if (access.writes && !use->written_parts)
            region_add(&shown->owned, shown, use->row, use->column);
        use->written_parts |= access.writes ? access.parts : 0;
        *LIST_ADD(shown->accesses) = access;
        done += access.size;
    }
}

static void list_accesses(ArraySet *set) {
    const BlockRecording *recording = set->recording;
    for (uint32_t position = 0; position < recording->length; position++) {
        const ReelEvent *event = recording_event(recording, position);
        CellAccess access = {position, .lane = event->first_lane,
                             .reads = event->kind != EVENT_STORE,
                             .writes = event->kind != EVENT_LOAD};
        EACH_LANE(lane, event_is_access(event) ? event->mask : 0) {
            uint32_t index =
                array_holding(set, event->space, recording->block.lanes.items[access.lane].address);
            access.thread = (uint16_t)event_thread(event, lane);
            if (index != REEL_NONE)
                add_accesses(set, &set->arrays[index], event, access);
            access.lane++;
        }
    }
}

static void add_odd(ShownArray *shown, const ReelContents *contents, uint64_t index) {
    uint8_t flags = index < contents->cell_count ? contents_cell(contents, index).facts.flags : 0;
    uint64_t cell = index / shown->channels;
    if (flags & ODD_FLAGS && !(flags & CELL_UNJUDGED) && cell < shown->count)
        *LIST_ADD(shown->odd) =
            (OddCell){(uint32_t)(cell / shown->columns), (uint32_t)(cell % shown->columns), flags};
}

static void list_odd(ShownArray *shown) {
    const ReelContents *contents = shown_array_contents(shown);
    if (!(contents->unwritten.count | contents->wrong.count | contents->nan.count |
          contents->infinite.count))
        return;
    for (uint64_t i = 0; !contents_are_reduced(contents) && i < contents->cell_count; i++)
        add_odd(shown, contents, i);
    for (size_t patch = 0; contents_are_reduced(contents) && patch < contents->exact_places.count;
         patch++) {
        uint64_t across = (contents->columns - 1) / contents->patch_columns + 1;
        uint64_t top = patch / across * contents->patch_rows;
        uint64_t left = patch % across * contents->patch_columns;
        bool is_opened = contents->exact_places.items[patch] &&
                         contents->samples.cells.items[patch].flags & ODD_FLAGS;
        uint64_t width = is_opened ? smaller(contents->patch_columns, contents->columns - left) : 1;
        for (uint64_t row = 0; row < (is_opened ? contents->patch_rows : 1); row++)
            for (uint64_t column = 0; column < width; column++)
                add_odd(shown, contents, (top + row) * contents->columns + left + column);
    }
}

double shown_array_number(const ShownArray *shown, uint64_t bits) {
    return value_number(bits, shown->parts.items[shown->part].size,
                        shown->parts.items[shown->part].kind);
}

static void widen_range(ShownArray *shown, uint64_t bits) {
    double number = shown_array_number(shown, bits);
    if (isfinite(number)) {
        shown->low_bits = number < shown->low ? bits : shown->low_bits;
        shown->high_bits = number > shown->high ? bits : shown->high_bits;
        shown->low = lesser(shown->low, number);
        shown->high = greater(shown->high, number);
    }
}

void shown_array_choose_part(ShownArray *shown, uint32_t part) {
    shown->part = part;
    shown->low = INFINITY;
    shown->high = -INFINITY;
    uint64_t stride = shown->count / RANGE_SAMPLES | 1;
    for (uint64_t cell = 0; shown_array_contents(shown)->cell_count && cell < shown->count;
         cell += stride) {
        CellValue value = shown_array_final(shown, cell, part);
        if (!(value.facts.flags & CELL_UNWRITTEN))
            widen_range(shown, value.bits);
    }
    ElementPart chosen = shown->parts.items[part];
    for (size_t i = 0; i < shown->accesses.count; i++) {
        const CellAccess *access = &shown->accesses.items[i];
        const ReelLane *lane = &shown->lanes[access->lane];
        if (access->parts >> part & 1 && !lane->undefined &&
            (access->writes || !shown_array_is_shared(shown)))
            widen_range(shown, lane_bits(lane, access->from_byte + chosen.offset - access->to_byte,
                                         chosen.size));
    }
}

static void add_source(ArraySet *set, TrailCell source) {
    uint32_t index = array_holding(set, source.space, source.address);
    if (index == REEL_NONE || source.launch != set->recording->launch_index ||
        (source.space == SPACE_SHARED && source.block != set->recording->block_index))
        return;
    ShownArray *shown = &set->arrays[index];
    uint64_t cell = (source.address - shown->array->address) / shown->cell_size;
    if ((*map_insert(&shown->sources_by_cell, cell))++ == 0)
        *LIST_ADD(shown->sources) = cell;
}

static void add_origins(ArraySet *set, const Trail *trail, const TrailValue *value) {
    for (uint32_t i = 0; i < value->source_count; i++) {
        const TrailSource *source = &trail->sources.items[value->first_source + i];
        if (source->role == SOURCE_VALUE && source->cell.space != SPACE_SHARED)
            add_source(set, source->cell);
    }
}

static bool is_same_moment(TrailCell one, TrailCell other) {
    return one.space == other.space && one.address == other.address && one.size == other.size &&
           one.launch == other.launch && one.block == other.block && one.event == other.event &&
           one.thread == other.thread && one.is_after == other.is_after;
}

void array_set_list_sources(ArraySet *set, const Trail *trail) {
    TrailCell traced = trail ? trail->values.items->cell : (TrailCell){0};
    if (is_same_moment(set->traced, traced))
        return;
    set->traced = traced;
    for (ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++) {
        shown->sources.count = 0;
        map_free(&shown->sources_by_cell);
        shown->sources_by_cell = (Map){0};
    }
    for (uint32_t i = 0; trail && i < trail->values.items->source_count; i++) {
        const TrailSource *source = &trail->sources.items[i];
        add_source(set, source->cell);
        if (source->cell.space == SPACE_SHARED)
            add_origins(set, trail, &trail->values.items[source->value]);
    }
}

// Inputs take turns, and a shared array has the hue of the first one that it copies.
static void choose_hues(ArraySet *set) {
    enum { INPUT_HUES = 2, OUTPUT_HUE = 2 };
    uint32_t next = 0;
    for (ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++)
        if (!shown_array_is_shared(shown) && !shown->is_written && shown->uses.count > 0)
            shown->hue = next++ % INPUT_HUES;
    for (ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++) {
        if (shown->first_source != REEL_NONE)
            shown->hue = set->arrays[shown->first_source].hue;
        if (shown->hue == REEL_NONE)
            shown->hue = shown_array_is_shared(shown) ? next++ % INPUT_HUES : OUTPUT_HUE;
    }
}

void array_set_open(ArraySet *set, const BlockRecording *recording, const ArrayShapes *shapes) {
    const ReelLaunch *launch = recording->launch;
    set->recording = recording;
    for (size_t i = 0; i < launch->arrays.count; i++) {
        ShownArray *shown = add_array(set, &launch->arrays.items[i]);
        if (shown && !shown_array_is_shared(shown))
            reel_unpack_contents(recording->reel, launch, shown->array, &shown->contents,
                                 &set->absence);
    }
    add_outputs(set);
    for (uint32_t i = 0; i < set->count; i++)
        choose_shape(&set->arrays[i], recording, shapes);
    list_accesses(set);
    for (ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++) {
        const ReelContents *contents = shown_array_contents(shown);
        shown->is_written |=
            shown->owned.count > 0 || shown->contents.written.count > 0 ||
            shown->output.cell_count > 0 ||
            (contents->cell_count && contents->unwritten.count == contents->cell_count);
        shown->is_filled_later =
            contents->unwritten.count > 0 && !shown->array->is_incomplete &&
            is_filled_later(recording->reel, recording->launch_index, shown->array);
        shown->lanes = recording->block.lanes.items;
        shown->values = alloc_zeroed(shown->uses.count + 1, shown->cell_size);
        list_odd(shown);
        shown_array_choose_part(shown, 0);
    }
    choose_hues(set);
    array_set_go_to(set, 0, 0, REEL_NONE);
}

void array_set_clear(ArraySet *set) {
    for (ShownArray *shown = set->arrays; shown < set->arrays + set->count; shown++) {
        reel_contents_clear(&shown->contents);
        reel_contents_clear(&shown->output);
        free(shown->odd.items);
        free(shown->uses.items);
        free(shown->accesses.items);
        free(shown->values);
        map_free(&shown->uses_by_cell);
        free(shown->sources.items);
        map_free(&shown->sources_by_cell);
    }
    memset(set, 0, sizeof *set);
}
