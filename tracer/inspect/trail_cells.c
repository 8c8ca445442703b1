// From a cell's name to its address, and back.
#include "tracer/base/string_list.h"
#include "tracer/base/text.h"
#include "tracer/inspect/lookup.h"
#include "tracer/inspect/names.h"
#include "tracer/inspect/trail_parts.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_LISTED = 12 };

typedef struct {
    Phrase array; // empty for a bare index
    uint64_t indexes[2];
    uint32_t index_count;
    const char *field;
} CellName;

const ReelArray *trail_array(const Reel *reel, TrailCell cell) {
    size_t count = reel->launches.count;
    const ReelArray *array = NULL;
    for (size_t i = cell.launch < count ? cell.launch + 1 : count; !array && i-- > 0;)
        array = (cell.block == NO_BLOCK ? reel_array_at : array_near)(&reel->launches.items[i],
                                                                      cell.space, cell.address);
    for (size_t i = 0; !array && i < reel->outputs.count; i++)
        if (cell.address - reel->outputs.items[i].array.address < reel->outputs.items[i].array.size)
            array = &reel->outputs.items[i].array;
    return array;
}

uint32_t trail_row_length(const Reel *reel, TrailCell cell) {
    const ReelArray *array = trail_array(reel, cell);
    size_t count = reel->launches.count;
    if (!array || array->columns || count == 0)
        return array ? array->columns : 0;
    const ReelLaunch *launch = &reel->launches.items[cell.launch < count ? cell.launch : count - 1];
    return launch->block.y > 1 || launch->grid.y > 1 ? array->inferred_columns : 0;
}

const char *trail_find_word(const char *line, const char *word) {
    const char *end = line + strcspn(line, "\n");
    size_t length = strlen(word);
    for (const char *at = line; length && (at = memmem(at, (size_t)(end - at), word, length)); at++)
        if ((at == line || !strchr(NAME_LETTERS, at[-1])) &&
            (!at[length] || !strchr(NAME_LETTERS, at[length])))
            return at;
    return NULL;
}

Phrase trail_array_name(const Reel *reel, const ReelArray *array, ReelLocation line,
                        bool is_write) {
    Phrase chosen = phrase("%s", format_array(array)), names = chosen;
    const char *best = NULL;
    for (char *rest = strchr(names.text, '/') ? names.text : NULL; rest;) {
        const char *name = strsep(&rest, "/"), *at = trail_find_word(reel_line(reel, line), name);
        if (at && (!best || (is_write ? at < best : at > best))) {
            best = at;
            chosen = phrase("%s", name);
        }
    }
    return chosen;
}

static Phrase name_cell(const Reel *reel, TrailCell cell, ReelLocation line, bool is_write,
                        bool infers_rows) {
    const ReelArray *array = trail_array(reel, cell);
    if (!array)
        return format_element(NULL, cell.address, cell.size);
    Phrase name = trail_array_name(reel, array, line, is_write);
    ReelArray renamed = *array;
    renamed.name = name.text;
    renamed.columns = infers_rows ? trail_columns(array) : array->columns;
    return format_element(&renamed, cell.address, cell.size);
}

Phrase trail_cell_name(const Reel *reel, TrailCell cell, ReelLocation line, bool is_write) {
    return name_cell(reel, cell, line, is_write, true);
}

Phrase trail_declared_name(const Reel *reel, TrailCell cell, ReelLocation line, bool is_write) {
    return name_cell(reel, cell, line, is_write, false);
}

static bool parse_name(const char *text, CellName *name) {
    text += strspn(text, " ");
    bool is_bare = isdigit((unsigned char)*text);
    size_t length = is_bare ? 0 : strcspn(text, "[");
    *name = (CellName){phrase("%.*s", (int)length, text), .field = ""};
    text += length;
    if (!is_bare && !*text)
        name->index_count = 1; // a variable that is no array
    while (name->index_count < COUNT_OF(name->indexes) &&
           (is_bare || *text == '[' || *text == ',')) {
        text += strspn(text, "[, ");
        char *end = NULL;
        if (!isdigit((unsigned char)*text))
            return false;
        name->indexes[name->index_count++] = strtoull(text, &end, 10);
        text = end + strspn(end, "] ");
        is_bare = false;
    }
    name->field = text;
    return name->index_count > 0 && (!*text || *text == '.') && (length > 0 || text[-1] != '\0');
}

static bool has_name(const ReelArray *array, const char *name) {
    Phrase names = phrase("%s", array->name);
    for (char *rest = names.text; rest;)
        if (strcmp(strsep(&rest, "/"), name) == 0)
            return true;
    return strcmp(array->name, name) == 0;
}

static bool place_field(const ReelArray *array, const char *name, TrailCell *cell, Error *error) {
    Text listed = {0};
    const ReelField *found = NULL;
    for (size_t i = 0; !found && i < array->fields.count; i++) {
        const ReelField *field = &array->fields.items[i];
        found = !*name || strcmp(field->name, name) == 0 ? field : NULL;
        if (i < NAMES_LISTED)
            text_print(&listed, "%s%s", i ? ", " : " It has ", field->name);
    }
    cell->address += found ? found->offset : 0;
    cell->size = found ? found->size : element_parts(array).items[0].size;
    if (!found && *name)
        error_set(error, "an element of %s has no field %s.%s%s", array->name, name,
                  text_string(&listed), listed.length ? "." : "");
    text_free(&listed);
    return found || !*name;
}

static bool place_cell(const ReelArray *array, const CellName *name, TrailCell *cell,
                       Error *error) {
    uint64_t count = (array->address + array->size - array->origin) / array->element_size;
    uint64_t columns = reel_array_columns(array), index = name->indexes[0];
    if (name->index_count == 2 && !columns)
        return error_set(error,
                         "%s has no rows that warpreel can see. Give one index, as in %s[33].",
                         array->name, array->name);
    if (name->index_count == 2 && (name->indexes[1] >= columns || index > count / columns))
        return error_set(error, "%s has %s of %s, counted from 0.", array->name,
                         format_plural((count + columns - 1) / columns, "row").text,
                         format_plural(columns, "column").text);
    index = name->index_count == 2 ? index * columns + name->indexes[1] : index;
    if (index >= count)
        return error_set(error, "%s has %s, counted from 0.", array->name,
                         format_plural(count, "cell").text);
    *cell = (TrailCell){array->space, array->origin + index * array->element_size,
                        .block = NO_BLOCK, .event = REEL_NONE};
    return place_field(array, name->field, cell, error);
}

// A bare index means an array that the launch wrote there.
static bool is_meant(Trail *trail, uint32_t launch, const ReelArray *array, const CellName *name) {
    TrailCell cell = {0};
    Error ignored;
    if (*name->array.text)
        return has_name(array, name->array.text);
    if (array->space != SPACE_GLOBAL || !place_cell(array, name, &cell, &ignored))
        return false;
    cell.launch = launch;
    TrailValue value = trail_find_value(trail, cell);
    return value.cause == CAUSE_THREAD && value.write.launch == launch;
}

static void refuse_name(const Reel *reel, const char *text, uint32_t end, Error *error) {
    StringList names = {0};
    Text listed = {0};
    for (uint32_t i = end; i-- > 0 && names.count < NAMES_LISTED;) {
        const ReelLaunch *launch = &reel->launches.items[i];
        for (size_t j = 0; j < launch->arrays.count && names.count < NAMES_LISTED; j++) {
            if (strings_contain(&names, launch->arrays.items[j].name))
                continue;
            text_print(&listed, "%s%s", names.count ? ", " : " The arrays are ",
                       launch->arrays.items[j].name);
            strings_add(&names, launch->arrays.items[j].name);
        }
    }
    error_set(error, "there is no cell called '%s'. Write one as out[33], C[3][5] or 33.%s%s", text,
              text_string(&listed), listed.length ? "." : "");
    strings_free(&names);
    text_free(&listed);
}

// Whether a later launch than `launch` has the cell under some name.
static bool is_used_later(const Reel *reel, uint32_t launch, TrailCell cell) {
    for (size_t i = launch + 1; i < reel->launches.count; i++)
        if (reel->launches.items[i].arrays.count == 0 ||
            reel_array_at(&reel->launches.items[i], cell.space, cell.address))
            return true;
    return false;
}

bool trail_find_cell(Trail *trail, const char *text, uint32_t launch, uint64_t block,
                     TrailCell *cell, Error *error) {
    const Reel *reel = trail->reel;
    uint32_t count = (uint32_t)reel->launches.count, end = launch < count ? launch + 1 : count;
    CellName name;
    bool is_valid = *text && parse_name(text, &name), is_refused = false;
    Error later;
    if (launch != REEL_NONE && !check_launch(reel, launch, error))
        return false;
    for (size_t i = 0; is_valid && launch == REEL_NONE && i < reel->outputs.count; i++) {
        if (has_name(&reel->outputs.items[i].array, name.array.text) &&
            place_cell(&reel->outputs.items[i].array, &name, cell, &later)) {
            cell->launch = count;
            return true;
        }
    }
    if (launch < count && reel->launches.items[launch].arrays.count == 0)
        block_choices_add(&trail->wanted, launch, NO_BLOCK);
    for (uint32_t i = end; is_valid && i-- > 0;) {
        const ReelLaunch *record = &reel->launches.items[i];
        for (size_t j = 0; j < record->arrays.count; j++) {
            const ReelArray *array = &record->arrays.items[j];
            if (!is_meant(trail, i, array, &name))
                continue;
            if (!place_cell(array, &name, cell, is_refused ? &later : error)) {
                is_refused = true;
                continue;
            }
            cell->launch = launch < count ? launch : is_used_later(reel, i, *cell) ? count : i;
            if (array->space == SPACE_SHARED) {
                cell->launch = i;
                cell->block = block == NO_BLOCK ? 0 : block;
            }
            return true;
        }
    }
    if (is_refused)
        return error_set(error, "there is no cell called '%s': %s", text, error->message);
    refuse_name(reel, text, end, error);
    return false;
}
