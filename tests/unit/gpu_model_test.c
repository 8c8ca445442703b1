// The GPU model's formulas, against the figures that docs/limits.md and docs/runtime.md state.
#include "tests/unit/harness.h"
#include "tracer/base/bounds.h"
#include "tracer/model/gpu_model.h"

static const GpuModel *const SMALL = &GPU_MODEL_SMALL;

TEST(occupancy_is_set_by_the_scarcest_resource) {
    EXPECT_EQUAL(model_blocks_per_sm(SMALL, 1, 0), 32);
    EXPECT_EQUAL(model_blocks_per_sm(SMALL, 256, 0), 8);
    EXPECT_EQUAL(model_blocks_per_sm(SMALL, 257, 0), 7); // a partial warp takes a whole one
    EXPECT_EQUAL(model_blocks_per_sm(SMALL, 256, KIB(48)), 4);
    EXPECT_EQUAL(model_blocks_per_sm(SMALL, 256, KIB(229)), 0);
    EXPECT_EQUAL(model_blocks_per_sm(SMALL, UINT64_MAX, 0), 0);
}

TEST(blocks_that_wait_are_given_the_room_of_a_large_gpu) {
    EXPECT_EQUAL(model_resident_blocks(SMALL, 1024, 0), 16);
    EXPECT_EQUAL(model_resident_blocks(SMALL, 64, KIB(48)), 32);
    EXPECT_EQUAL(model_max_resident_blocks(SMALL, 1024), 264);
}

TEST(a_launch_gets_faster_with_more_blocks_until_every_sm_has_one) {
    EXPECT_EQUAL(model_launch_ns(SMALL, 1, 16000), 3000 + 8000);
    EXPECT_EQUAL(model_launch_ns(SMALL, 8, 16000), 3000 + 1000);
    EXPECT_EQUAL(model_launch_ns(SMALL, 800, 16000), 3000 + 1000);
}

TEST(a_copy_runs_at_the_rate_of_its_path) {
    enum { BYTES = 960000 };
    EXPECT_EQUAL(model_copy_ns(SMALL, OPERATION_COPY_TO_DEVICE, BYTES, true), 2000 + BYTES / 12);
    EXPECT_EQUAL(model_copy_ns(SMALL, OPERATION_COPY_TO_HOST, BYTES, false), 2000 + BYTES / 6);
    EXPECT_EQUAL(model_copy_ns(SMALL, OPERATION_COPY_ON_DEVICE, BYTES, true), 2000 + BYTES / 160);
    EXPECT_EQUAL(model_copy_ns(SMALL, OPERATION_MEMSET, BYTES, true), 2000 + BYTES / 320);
}

TEST(times_follow_the_clocks_that_programs_can_query) {
    GpuModel faster = GPU_MODEL_SMALL;
    faster.sm.clock_mhz *= 2;
    faster.memory.clock_mhz *= 2;
    EXPECT_EQUAL(model_launch_ns(&faster, 8, 16000), 3000 + 500);
    EXPECT_EQUAL(model_copy_ns(&faster, OPERATION_MEMSET, 64000, true), 2000 + 100);
}
