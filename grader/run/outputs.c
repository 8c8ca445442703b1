#include "grader/run/outputs.h"

#include "tracer/base/bounds.h"
#include "tracer/reel/contents.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const LabRecord *record;
    const uint8_t *actual, *expected;
    uint64_t judged;
} Comparison;

static void describe_cells(const void *context, CellBatch *cells) {
    const Comparison *comparison = context;
    const LabRecord *record = comparison->record;
    for (uint64_t i = 0, index = cells->first; i < cells->count; i++, index++) {
        uint64_t actual = value_at(record, comparison->actual, index);
        if (index >= comparison->judged)
            cells->flags[i] = CELL_UNJUDGED;
        else if (!value_is_right(record, value_at(record, comparison->expected, index), actual))
            cells->flags[i] = CELL_WRONG;
        if (cells->flags[i] && value_is_unwritten(record, actual))
            cells->flags[i] |= CELL_UNWRITTEN;
    }
}

typedef struct {
    const LabRecord *record;
    const uint8_t *values;
} Group;

static int by_value_then_index(const void *one, const void *other, void *context) {
    const Group *group = context;
    uint64_t first = *(const uint64_t *)one, second = *(const uint64_t *)other;
    int order = values_compare(group->record, value_at(group->record, group->values, first),
                               value_at(group->record, group->values, second));
    return order ? order : first < second ? -1 : 1;
}

// The caller frees them.
static uint64_t *sorted_indices(Group group, uint64_t count) {
    uint64_t *indices = alloc_zeroed(count + 1, sizeof *indices);
    for (uint64_t i = 0; i < count; i++)
        indices[i] = i;
    qsort_r(indices, count, sizeof *indices, by_value_then_index, &group);
    return indices;
}

// Any order within a group is right. So a value that belongs in its group is expected where it is,
// and the missing values are expected in place of the others.
static void align_group(const CaseArray *array, const uint8_t *actual, int64_t group,
                        uint8_t *expected) {
    const LabRecord *record = &array->record;
    uint64_t start = (uint64_t)array->starts[group],
             count = (uint64_t)array->starts[group + 1] - start;
    size_t size = record->element_size;
    const uint8_t *given = actual + start * size, *wanted = array->output + start * size;
    uint64_t *cells = sorted_indices((Group){record, given}, count);
    uint64_t *values = sorted_indices((Group){record, wanted}, count);
    bool *is_filled = alloc_zeroed(2 * count + 1, sizeof *is_filled), *is_used = is_filled + count;
    for (uint64_t i = 0, j = 0; i < count && j < count;) {
        uint64_t have = value_at(record, given, cells[i]),
                 want = value_at(record, wanted, values[j]);
        if (value_is_right(record, want, have)) {
            memcpy(expected + (start + cells[i]) * size, &want, size);
            is_filled[cells[i++]] = is_used[values[j++]] = true;
        } else if (values_compare(record, have, want) < 0) {
            i++;
        } else {
            j++;
        }
    }
    for (uint64_t i = 0, j = 0; i < count; i++) {
        while (j < count && is_used[j])
            j++;
        if (!is_filled[i])
            memcpy(expected + (start + i) * size, wanted + j++ * size, size);
    }
    free(is_filled);
    free(values);
    free(cells);
}

static ReelArray *same_array(const ReelLaunch *launch, const ReelArray *array) {
    ReelArray *found = (ReelArray *)reel_array_at(launch, SPACE_GLOBAL, array->address);
    bool is_same = found && found->address == array->address && found->size == array->size &&
                   found->element_size == array->element_size;
    return is_same ? found : NULL;
}

static bool has_values(const ReelContents *contents, const uint8_t *values) {
    for (uint64_t i = 0; i < contents->cell_count; i++) {
        ArrayCell cell = contents_cell(contents, i);
        if (cell.is_exact &&
            memcmp(cell.value, values + i * contents->element_size, contents->element_size) != 0)
            return false;
    }
    return true;
}

// The last launch to write the array, or else the first that was given it, as long as the array
// stayed the same from there on.
static uint32_t last_launch_of(const Reel *reel, const ReelArray *array, const uint8_t *values) {
    uint32_t found = REEL_NONE;
    bool is_settled = false;
    for (uint32_t i = (uint32_t)reel->launches.count; !is_settled && i-- > 0;) {
        const ReelLaunch *launch = &reel->launches.items[i];
        const ReelArray *same = same_array(launch, array);
        ReelContents contents = {0};
        Error ignored;
        if (!same || !reel_unpack_contents(reel, launch, same, &contents, &ignored))
            continue;
        bool is_final = has_values(&contents, values);
        found = is_final ? i : found;
        is_settled = !is_final || contents.written.count > 0;
        reel_contents_clear(&contents);
    }
    return found;
}

static void add_output(Reel *reel, ReelArray shown, const CaseArray *array, const uint8_t *actual) {
    uint8_t *expected = alloc_copy(array->output ? array->output : array->input, shown.size);
    for (int64_t group = 0; array->output && group < array->record.groups; group++)
        align_group(array, actual, group, expected);
    Comparison comparison = {
        &array->record, actual, expected,
        (uint64_t)(array->output ? array->record.judged : array->record.value)};
    shown.name = alloc_string(array->record.name);
    shown.type_name = alloc_string("");
    shown.contents = reel_pack_contents(
        &(ContentsSource){&shown, actual, expected, describe_cells, &comparison,
                          .knows_unwritten = true, .allowance = LIMIT_OUTPUT_CONTENTS_BYTES});
    *LIST_ADD(reel->outputs) = (ReelOutput){shown, last_launch_of(reel, &shown, actual)};
    free(expected);
}

void outputs_add(Reel *reel, const CaseData *data, const TestIo *test_io) {
    static const ValueKind KINDS[] = {
        [LAB_SIGNED] = VALUE_SIGNED, [LAB_UNSIGNED] = VALUE_UNSIGNED, [LAB_FLOAT] = VALUE_FLOAT};
    for (size_t i = 0; i < data->arrays.count; i++) {
        const CaseArray *array = &data->arrays.items[i];
        const TestArray *given = &test_io->arrays[i];
        ReelArray shown = {.space = SPACE_GLOBAL,
                           .address = given->address,
                           .size = given->size,
                           .origin = given->address,
                           .element_size = array->record.element_size,
                           .columns = (uint32_t)array->record.columns,
                           .value_kind = KINDS[array->record.value_kind]};
        for (size_t j = 0; shown.columns && j < reel->launches.count; j++) {
            ReelArray *same = same_array(&reel->launches.items[j], &shown);
            if (same)
                same->inferred_columns = shown.columns;
        }
        if (test_io->is_done && given->size > 0 && !given->was_freed &&
            (array->output ||
             (array->input && memcmp(array->input, given->result, given->size) != 0)))
            add_output(reel, shown, array, given->result);
    }
}
