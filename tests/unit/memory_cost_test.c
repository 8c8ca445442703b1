// The model's short cuts against its rules, applied in the plainest way.
#include "tests/unit/harness.h"
#include "tracer/model/memory_cost.h"

enum { SPAN = 9000 };

static uint32_t count_pieces(const uint64_t *addresses, uint32_t mask, uint32_t width,
                             uint32_t piece, uint32_t bank) {
    bool seen[SPAN] = {0};
    uint32_t count = 0;
    EACH_LANE(lane, mask) {
        for (uint64_t offset = addresses[lane] / piece;
             offset <= (addresses[lane] + width - 1) / piece; offset++) {
            count += !seen[offset] && (bank == BANK_COUNT || offset % BANK_COUNT == bank);
            seen[offset] = true;
        }
    }
    return count;
}

static uint32_t count_wavefronts(const uint64_t *addresses, uint32_t mask, uint32_t width) {
    uint32_t size = model_group_size(addresses, mask, width, false), wavefronts = 0;
    for (uint32_t first = 0; first < WARP_SIZE; first += size) {
        uint32_t deepest = 0, group = mask & lanes_below(size) << first;
        for (uint32_t bank = 0; bank < BANK_COUNT; bank++) {
            uint32_t depth = count_pieces(addresses, group, width, BANK_BYTES, bank);
            deepest = depth > deepest ? depth : deepest;
        }
        wavefronts += deepest;
    }
    return wavefronts;
}

TEST(regular_and_nearly_regular_accesses_cost_what_the_rules_say) {
    uint64_t state = 5;
    for (int round = 0; round < 1000; round++) {
        uint32_t width = 1U << harness_random(&state) % 5;
        uint32_t mask = round % 2 ? ALL_LANES : (uint32_t)harness_random(&state) | 4;
        uint64_t start = harness_random(&state) % 40, stride = harness_random(&state) % 5;
        uint64_t addresses[WARP_SIZE];
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            addresses[lane] = (start + lane * stride * stride) * width;
        for (uint64_t strays = harness_random(&state) % 3; strays > 0; strays--)
            addresses[harness_random(&state) % WARP_SIZE] = harness_random(&state) % 300 * width;
        GlobalCounters global = model_global(addresses, mask, width);
        EXPECT_EQUAL(global.sectors,
                     count_pieces(addresses, mask, width, SECTOR_BYTES, BANK_COUNT));
        EXPECT_EQUAL(global.bytes, count_pieces(addresses, mask, width, 1, BANK_COUNT));
        EXPECT_EQUAL(global.ideal_sectors, (global.bytes + SECTOR_BYTES - 1) / SECTOR_BYTES);
        EXPECT_EQUAL(model_shared(addresses, mask, width, false).wavefronts,
                     count_wavefronts(addresses, mask, width));
    }
}
