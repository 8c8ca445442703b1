// Whole arrays in a reel: values, writers, reads, shapes, and what a reduced array keeps.
#include "tests/unit/harness.h"
#include "tests/unit/traced.h"
#include "tracer/base/bounds.h"
#include "tracer/reel/contents.h"
#include "tracer/reel/schema.h"

#include <stdlib.h>
#include <string.h>

static const char PROGRAM[] = "tests/programs/viewer/arrays.cu";
static Error error;

static ReelContents open_array(const Reel *reel, size_t index) {
    ReelContents contents = {0};
    const ReelLaunch *launch = reel->launches.items;
    REQUIRE(reel_unpack_contents(reel, launch, &launch->arrays.items[index], &contents, &error));
    return contents;
}

static float float_at(const ReelContents *contents, uint64_t index) {
    float value = 0;
    memcpy(&value, contents_cell(contents, index).value, sizeof value);
    return value;
}

TEST(each_cell_has_its_value_its_writer_and_its_reads) {
    REQUIRE(reel_write(traced(PROGRAM, "p64"), harness_path("product.reel"), &error));
    Reel *reel = reel_read(harness_path("product.reel"), &error);
    REQUIRE(reel);
    ReelContents input = open_array(reel, 0), output = open_array(reel, 2);
    uint64_t sum = 0, block = 0;
    uint32_t thread = 0;
    for (uint64_t k = 0; k < 64; k++)
        sum += (35 * 64 + k) * 7 % 11 * ((k * 64 + 21) * 7 % 11);
    EXPECT(float_at(&output, 35 * 64 + 21) == (float)sum);
    EXPECT(cell_writer(reel->launches.items, contents_cell(&output, 35 * 64 + 21).facts, &block,
                       &thread));
    EXPECT_EQUAL(block, 2 * 4 + 1);
    EXPECT_EQUAL(thread, 3 * 16 + 5);
    EXPECT_EQUAL(contents_cell(&input, 100).facts.reads, 4);
    EXPECT_EQUAL(input.written.count, 0);
    EXPECT_EQUAL(output.unwritten.count, 0);
    reel_contents_clear(&input);
    reel_contents_clear(&output);
    reel_free(reel);
}

TEST(rows_are_inferred_only_where_there_are_some) {
    EXPECT_EQUAL(traced(PROGRAM, "p64")->launches.items->arrays.items[1].inferred_columns, 64);
    EXPECT_EQUAL(traced(PROGRAM, "n96")->launches.items->arrays.items[0].inferred_columns, 96);
    EXPECT_EQUAL(traced(PROGRAM, "c32")->launches.items->arrays.items[1].inferred_columns, 32);
    EXPECT_EQUAL(traced(PROGRAM, "a512")->launches.items->arrays.items[0].inferred_columns, 0);
    EXPECT_EQUAL(traced(PROGRAM, "h8")->launches.items->arrays.items[1].inferred_columns, 0);
    EXPECT_EQUAL(traced(PROGRAM, "h8")->launches.items->arrays.items[2].inferred_columns, 0);
    EXPECT_EQUAL(traced(PROGRAM, "l2")->launches.items->arrays.items[1].inferred_columns, 0);
}

TEST(a_reduced_array_keeps_its_odd_cells_and_those_of_recorded_blocks) {
    BlockChoice blocks[] = {{REEL_NONE, .at = {5 * 64 + 40}}};
    Reel *reel =
        trace_with(PROGRAM, "n1024", (RecorderOptions){MIB(1), blocks, 1, .keeps_contents = true});
    ReelContents out = open_array(reel, 0);
    EXPECT(contents_are_reduced(&out));
    EXPECT(reel->launches.items->arrays.items->contents.size < MIB(1) / 4);
    EXPECT_EQUAL(out.unwritten.count, 512);
    EXPECT_EQUAL(out.nan.first, 257 * 1024 + 21);
    EXPECT_EQUAL(out.infinite.count, 1);
    EXPECT(contents_cell(&out, out.nan.first).is_exact);
    ArrayCell sampled = contents_cell(&out, 400 * 1024 + 1023);
    EXPECT(!sampled.is_exact && sampled.facts.flags == CELL_UNWRITTEN);
    uint64_t in_block = (5 * 16 + 7) * 1024 + 40 * 16 + 3;
    EXPECT(contents_cell(&out, in_block).is_exact && float_at(&out, in_block) == (float)in_block);
    reel_contents_clear(&out);
    reel_free(reel);
}

TEST(a_reel_that_is_not_kept_has_no_contents) {
    Reel *reel = trace_with(PROGRAM, "p32", (RecorderOptions){.budget_bytes = MIB(1)});
    ReelContents contents = {0};
    const ReelLaunch *launch = reel->launches.items;
    EXPECT(!reel_unpack_contents(reel, launch, launch->arrays.items, &contents, &error));
    EXPECT_CONTAINS(error.message, "holds no whole arrays");
    reel_free(reel);
}

static ReelCell made_up_cell(uint64_t index) {
    return (ReelCell){index > 600000 && index % 3 ? (uint32_t)index : 0, (uint32_t)(index % 700001),
                      (index % 1009 == 1000 ? CELL_UNWRITTEN : 0) |
                          (index > 1100000 && index % 5 == 0 ? CELL_WRONG : 0)};
}

static void describe_made_up(const void *context, CellBatch *cells) {
    (void)context;
    for (size_t i = 0; i < cells->count; i++) {
        ReelCell cell = made_up_cell(cells->first + i);
        cells->writers[i] = cell.writer;
        cells->reads[i] = cell.reads;
        cells->flags[i] = cell.flags;
    }
}

// Each cell's value is its index, so a sample says which cell it was taken from.
static uint64_t count_wrong_cells(const ReelContents *contents) {
    uint64_t wrong = 0;
    for (uint64_t i = 0; i < contents->cell_count; i++) {
        ArrayCell cell = contents_cell(contents, i);
        uint64_t shown = i;
        if (!cell.is_exact)
            shown -= i / contents->columns % contents->patch_rows * contents->columns +
                     i % contents->columns % contents->patch_columns;
        uint8_t flags = made_up_cell(i).flags;
        wrong += memcmp(cell.value, &(uint32_t){(uint32_t)shown}, sizeof(uint32_t)) != 0 ||
                 cell.facts.writer != made_up_cell(shown).writer ||
                 cell.facts.reads != made_up_cell(shown).reads ||
                 (cell.facts.flags & (cell.is_exact ? UINT8_MAX : flags)) != flags;
    }
    return wrong;
}

TEST(an_array_is_packed_alike_on_any_number_of_threads) {
    enum { CELLS = 1200003 };
    static const struct {
        uint32_t columns;
        uint64_t allowance;
    } CASES[] = {{0, 40000}, {7, 40000}, {3001, 40000}, {0, MIB(8)}};
    uint32_t *values = alloc_zeroed(CELLS, sizeof *values);
    for (uint32_t i = 0; i < CELLS; i++)
        values[i] = i;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ReelArray array = {.type_name = "",
                           .size = CELLS * sizeof *values,
                           .element_size = sizeof *values,
                           .columns = CASES[i].columns};
        ContentsSource source = {&array, (const uint8_t *)values, .describe = describe_made_up,
                                 .allowance = CASES[i].allowance};
        ReelPacked alone = reel_pack_contents(&source);
        source.jobs = 3;
        ReelPacked shared = reel_pack_contents(&source);
        EXPECT(alone.size == shared.size && memcmp(alone.bytes, shared.bytes, alone.size) == 0);
        ReelContents contents = {0};
        REQUIRE(reel_unpack(shared, &CONTENTS_SCHEMA, &contents, &error));
        EXPECT_EQUAL(count_wrong_cells(&contents), 0);
        EXPECT_EQUAL(contents.written.first, 600001);
        EXPECT_EQUAL(contents.written.count, 400002);
        EXPECT_EQUAL(contents.unwritten.first, 1000);
        EXPECT_EQUAL(contents.unwritten.count, 1189);
        EXPECT_EQUAL(contents.wrong.first, 1100005);
        EXPECT_EQUAL(contents.wrong.count, 20000);
        EXPECT_EQUAL(contents.most_reads, 700000);
        reel_contents_clear(&contents);
        free(alone.bytes);
        free(shared.bytes);
    }
    free(values);
}
