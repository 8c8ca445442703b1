// The estimate's cache, heap and sample of L2, on patterns whose results are known.
#include "tests/unit/harness.h"
#include "tracer/estimate/cache.h"
#include "tracer/estimate/heap.h"
#include "tracer/estimate/l2_sample.h"
#include "tracer/model/description.h"

#include <stdlib.h>

TEST(a_heap_gives_times_in_order_and_ties_by_number) {
    DueHeap heap = {0};
    for (uint32_t i = 0; i < 100; i++)
        heap_push(&heap, (Due){i * 37 % 100 % 10, i * 37 % 100});
    for (uint32_t i = 0; i < 100; i++)
        EXPECT_EQUAL(heap_pop(&heap).number, i % 10 * 10 + i / 10);
    free(heap.items);
}

TEST(a_full_set_evicts_the_line_used_least_recently) {
    SectorCache cache = cache_new(16, 1000);
    CacheLine evicted;
    for (uint32_t line = 0; line < 16; line++)
        *cache_use(&cache, line, &evicted) = (CacheLine){.writer = line, .valid = 1};
    EXPECT_EQUAL(cache_use(&cache, 0, &evicted)->valid, 1);
    EXPECT_EQUAL(cache_use(&cache, 16, &evicted)->valid, 0);
    EXPECT_EQUAL(evicted.writer, 1);
    cache_free(&cache);
}

// Goes through `bytes` of memory twice, and returns what DRAM moves over `bytes`, in percent.
static DramTraffic sweep_twice(uint64_t bytes, RequestKind kind) {
    uint64_t lines = bytes / 128;
    L2Sample sample = {0};
    LineTouch touch = 0;
    MemoryRequest request = {kind, .line_count = 1, .sector_count = 4, .bytes = 128,
                             .lines = &touch};
    for (uint64_t i = 0; i < 2 * lines; i++) {
        touch = i % lines << SECTORS_PER_LINE | 0xf;
        l2_sample_add(&sample, &request, 0, 0, (double)i);
    }
    DramTraffic traffic = {.sectors = (double)(8 * lines)};
    l2_sample_finish(&sample, description_default(), 1, &traffic, 1);
    traffic.read_bytes *= 100.0 / (double)bytes;
    traffic.written_bytes *= 100.0 / (double)bytes;
    return traffic;
}

TEST(data_that_fits_in_l2_is_read_once_and_other_data_each_time) {
    uint64_t l2 = description_default()->memory.l2_bytes;
    EXPECT_EQUAL((uint64_t)(sweep_twice(l2 / 8, REQUEST_READ).read_bytes + 0.5), 100);
    EXPECT_EQUAL((uint64_t)(sweep_twice(l2 * 4, REQUEST_READ).read_bytes + 0.5), 200);
}

TEST(stores_reach_dram_only_when_l2_has_no_room) {
    uint64_t l2 = description_default()->memory.l2_bytes;
    EXPECT_EQUAL((uint64_t)sweep_twice(l2 / 8, REQUEST_WRITE).written_bytes, 0);
    DramTraffic large = sweep_twice(l2 * 4, REQUEST_WRITE);
    EXPECT_EQUAL((uint64_t)large.read_bytes, 0);
    EXPECT_EQUAL((uint64_t)(large.written_bytes / 5 + 0.5), 35); // twice, but for the last quarter
}
