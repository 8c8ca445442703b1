// Which blocks --sample chooses.
#include "tests/unit/harness.h"
#include "tracer/model/block_sample.h"

#include <stdlib.h>

static void expect_every_block_once(const BlockSample *sample) {
    bool *has_run = alloc_zeroed(sample->grid_blocks, sizeof *has_run);
    for (uint64_t position = 0; position < sample->grid_blocks; position++) {
        uint64_t index = block_sample_index(sample, position);
        EXPECT(index < sample->grid_blocks && !has_run[index]);
        EXPECT_EQUAL(block_sample_find(sample, index) != NULL, position < sample->blocks.count);
        has_run[index] = true;
    }
    free(has_run);
}

TEST(a_sample_of_any_size_has_that_many_blocks_and_the_rest_follow) {
    static const Dim3 GRIDS[] = {{2, 1, 1}, {37, 1, 1}, {1, 30, 1},
                                 {8, 8, 1}, {3, 1, 9},  {4, 3, 5}};
    for (size_t i = 0; i < 2 * COUNT_OF(GRIDS); i++) {
        Dim3 grid = GRIDS[i / 2];
        bool is_prefix = i % 2;
        for (uint32_t count = 1; count < dim3_volume(grid); count++) {
            BlockSample *sample =
                block_sample_new((SampleRequest){grid, count, .is_prefix = is_prefix});
            EXPECT_EQUAL(sample->blocks.count, count);
            EXPECT(sample->fixed_count < count);
            EXPECT_EQUAL(block_sample_index(sample, 0), 0);
            EXPECT(block_sample_find(sample,
                                     is_prefix || count == 1 ? count - 1 : dim3_volume(grid) - 1));
            expect_every_block_once(sample);
            block_sample_free(sample);
        }
    }
}

// A stride of 65,536 / 256 would put every block in one column.
TEST(each_part_of_a_square_gets_its_share_even_if_the_grid_is_flat) {
    static const Dim3 GRIDS[] = {{256, 256, 1}, {65536, 1, 1}, {256, 16, 16}};
    for (size_t i = 0; i < COUNT_OF(GRIDS); i++) {
        BlockSample *sample = block_sample_new((SampleRequest){GRIDS[i], .count = 256});
        uint32_t in_columns[4] = {0}, in_rows[4] = {0};
        for (size_t j = 0; j < sample->blocks.count; j++) {
            in_columns[sample->sorted[j] % 256 / 64]++;
            in_rows[sample->sorted[j] / 256 / 64]++;
        }
        for (size_t part = 0; part < 4; part++) {
            EXPECT(in_columns[part] >= 44 && in_columns[part] <= 84);
            EXPECT(in_rows[part] >= 44 && in_rows[part] <= 84);
        }
        block_sample_free(sample);
    }
}

TEST(a_named_block_comes_on_top_and_stands_only_for_itself) {
    Dim3 grid = {100, 100, 1};
    BlockSample *plain = block_sample_new((SampleRequest){grid, .count = 34});
    uint64_t named[] = {7, plain->blocks.items[20].index, 7};
    BlockSample *sample =
        block_sample_new((SampleRequest){grid, 34, false, named, COUNT_OF(named)});
    EXPECT_EQUAL(sample->blocks.count, 35);
    EXPECT_EQUAL(sample->fixed_count, 3);
    EXPECT_EQUAL(block_sample_index(sample, 1), 7);
    for (size_t i = plain->fixed_count; i < plain->blocks.count; i++)
        EXPECT_EQUAL(block_sample_index(sample, i + 1), block_sample_index(plain, i));
    block_sample_free(plain);
    block_sample_free(sample);
}
