// The race check against a search of all pairs of accesses, on random kernels.
//
// The check promises never to report a race that is not there. In these kernels it reports every
// race, except that it may miss one on a word that has both loads and atomics, and more of them
// than the two that a shadow cell holds. RACES_SEED and RACES_KERNELS choose other kernels.
#include "tests/unit/harness.h"
#include "tests/unit/ptx_runner.h"
#include "tracer/base/text.h"
#include "tracer/cpu/check/vector_clock.h"

#include <stdlib.h>

enum { BLOCKS = 2, THREADS = 64, STEPS = 4, BYTES = 4096 };
typedef enum { LOAD, STORE, ATOMIC } Kind;
typedef enum { NO_SYNC, WARP_SYNC, BLOCK_SYNC } Sync;

// Threads below `active` touch element (thread ^ flip) * stride + block * block_stride + offset.
typedef struct {
    Kind kind;
    uint32_t width, active, flip, stride, block_stride, offset;
    Sync after;
} Step;

#define PICK(state, ...)                                                                           \
    ((uint32_t[]){__VA_ARGS__})[harness_random(state) % COUNT_OF(((uint32_t[]){__VA_ARGS__}))]

// A change of one thing at a time keeps many kernels free of races.
static Step next_step(Step step, uint64_t *state) {
    step.kind = PICK(state, LOAD, LOAD, STORE, STORE, ATOMIC);
    step.after = PICK(state, NO_SYNC, WARP_SYNC, BLOCK_SYNC, BLOCK_SYNC);
    uint32_t *changed[] = {&step.width,  &step.active,       &step.flip,
                           &step.stride, &step.block_stride, &step.offset};
    uint32_t values[] = {PICK(state, 1, 4, 8, 16), PICK(state, 1, 32, THREADS),
                         PICK(state, 0, 1, 32),    PICK(state, 0, 1, 1),
                         PICK(state, 0, THREADS),  PICK(state, 0, 1, 32)};
    uint64_t which = harness_random(state) % (COUNT_OF(values) + 3);
    if (which < COUNT_OF(values))
        *changed[which] = values[which];
    step.kind = step.kind == ATOMIC && step.width != 4 ? LOAD : step.kind;
    return step;
}

static uint32_t start_of(Step step, uint32_t thread) {
    uint32_t own = (thread % THREADS ^ step.flip) * step.stride;
    return (own + thread / THREADS * step.block_stride + step.offset) * step.width;
}

static bool is_ordered(const Step *steps, int first, int second, uint32_t one, uint32_t other) {
    bool ordered = one == other;
    for (int i = first; i < second; i++)
        ordered |= (steps[i].after == BLOCK_SYNC && one / THREADS == other / THREADS) ||
                   (steps[i].after == WARP_SYNC && one / 32 == other / 32);
    return ordered;
}

typedef enum { NO_RACE, RACE_MAY_BE_MISSED, RACE_MUST_BE_FOUND, VERDICT_COUNT } RaceVerdict;

typedef struct {
    uint32_t loads, atomics;
} Readers;

// For each word, how many loads and atomics touch it.
static void count_readers(const Step *steps, uint32_t threads, Readers *readers) {
    for (const Step *step = steps; step < steps + STEPS; step++) {
        for (uint32_t thread = 0; thread < threads && step->kind != STORE; thread++) {
            uint32_t start = start_of(*step, thread), end = start + step->width;
            for (uint32_t word = start / 4; word * 4 < end; word++)
                *(step->kind == LOAD ? &readers[word].loads : &readers[word].atomics) +=
                    thread % THREADS < step->active;
        }
    }
}

static RaceVerdict judge_pair(const Step *steps, int first, int second, uint32_t threads,
                              const Readers *readers) {
    Step early = steps[first], late = steps[second];
    RaceVerdict verdict = NO_RACE;
    if (early.kind == late.kind && early.kind != STORE)
        return verdict;
    for (uint32_t one = 0; one < threads; one++) {
        for (uint32_t other = 0; other < threads; other++) {
            uint32_t start = start_of(early, one), other_start = start_of(late, other);
            if (one % THREADS >= early.active || other % THREADS >= late.active ||
                start >= other_start + late.width || other_start >= start + early.width ||
                is_ordered(steps, first, second, one, other))
                continue;
            uint32_t word = (start > other_start ? start : other_start) / 4;
            uint32_t loads = readers[word].loads, atomics = readers[word].atomics;
            if (early.kind == late.kind || !loads || !atomics || loads + atomics <= 2)
                return RACE_MUST_BE_FOUND;
            verdict = RACE_MAY_BE_MISSED;
        }
    }
    return verdict;
}

static RaceVerdict search_all_pairs(const Step *steps, uint32_t threads) {
    Readers readers[BYTES / 4] = {0};
    count_readers(steps, threads, readers);
    RaceVerdict verdict = NO_RACE;
    for (int first = 0; first < STEPS; first++) {
        for (int second = first; second < STEPS && verdict != RACE_MUST_BE_FOUND; second++) {
            RaceVerdict pair = judge_pair(steps, first, second, threads, readers);
            verdict = pair == NO_RACE ? verdict : pair;
        }
    }
    return verdict;
}

static void write_step(Text *text, Step step, const char *space) {
    const char *type = step.width == 1   ? "u8"
                       : step.width == 4 ? "u32"
                       : step.width == 8 ? "v2.u32"
                                         : "v4.u32";
    const char *values = step.width <= 4 ? "%v" : step.width == 8 ? "{%v, %v}" : "{%v, %v, %v, %v}";
    text_print(
        text,
        "xor.b32 %%i, %%t, %u; mul.lo.u32 %%i, %%i, %u; mad.lo.u32 %%i, %%b, %u, %%i;\n"
        "add.u32 %%i, %%i, %u; mad.wide.u32 %%a, %%i, %u, %%base; setp.lt.u32 %%p, %%t, %u;\n"
        "mov.u32 %%v, 1;\n",
        step.flip, step.stride, step.block_stride, step.offset, step.width, step.active);
    if (step.kind == LOAD)
        text_print(text, "@%%p ld.%s.%s %s, [%%a];\n", space, type, values);
    else
        text_print(text, "@%%p %s.%s.%s [%%a], %s;\n", step.kind == STORE ? "st" : "red.add", space,
                   type, values);
    if (step.after != NO_SYNC)
        text_print(text, "%s;\n", step.after == WARP_SYNC ? "bar.warp.sync -1" : "bar.sync 0");
}

static bool engine_finds_race(const Step *steps, bool is_shared) {
    Text text = {0};
    text_print(&text,
               ".version 7.1\n.target sm_75\n.address_size 64\n.file 1 \"random.cu\"\n"
               ".entry k(.param .u64 out) { .reg .b32 %%t, %%b, %%i, %%v; .reg .b64 %%base, %%a;\n"
               ".reg .pred %%p; .shared .align 16 .b8 row[%d]; .loc 1 1 1\n"
               "mov.u32 %%t, %%tid.x; mov.u32 %%b, %%ctaid.x; %s;\n",
               BYTES, is_shared ? "mov.u64 %base, row" : "ld.param.u64 %base, [out]");
    for (int i = 0; i < STEPS; i++)
        write_step(&text, steps[i], is_shared ? "shared" : "global");
    text_print(&text, "}\n");
    PtxRun run = ptx_run(text.bytes, text.length, BLOCKS, THREADS);
    EXPECT_THAT(run.has_run && run.outcome == LAUNCH_COMPLETED, "%s", run.error.message);
    bool found = false;
    for (size_t i = 0; i < run.reel->findings.count; i++)
        found |= run.reel->findings.items[i].kind ==
                 (is_shared ? FINDING_SHARED_RACE : FINDING_GLOBAL_RACE);
    reel_free(run.reel);
    text_free(&text);
    return found;
}

static uint64_t setting(const char *variable, uint64_t usual) {
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : usual;
}

// Each block has shared memory of its own, so there the search needs only one block.
static void compare_with_search(bool is_shared) {
    uint64_t state = setting("RACES_SEED", 1), kernels = setting("RACES_KERNELS", 600);
    uint64_t seen[VERDICT_COUNT] = {0};
    for (uint64_t kernel = 0; kernel < kernels; kernel++) {
        Step steps[STEPS],
            step = {LOAD, PICK(&state, 4, 4, 8, 16), THREADS, 0, 1, THREADS, 0, NO_SYNC};
        for (int i = 0; i < STEPS; i++) {
            steps[i] = step = next_step(step, &state);
            steps[i].block_stride *= !is_shared;
        }
        RaceVerdict verdict = search_all_pairs(steps, is_shared ? THREADS : BLOCKS * THREADS);
        bool is_found = engine_finds_race(steps, is_shared);
        EXPECT_THAT(!is_found || verdict != NO_RACE, "kernel %d: a race was invented", (int)kernel);
        EXPECT_THAT(is_found || verdict != RACE_MUST_BE_FOUND, "kernel %d: a race was missed",
                    (int)kernel);
        seen[verdict]++;
    }
    // Both promises were put to the test, and they cover most races.
    EXPECT(seen[NO_RACE] > kernels / 8 && seen[RACE_MUST_BE_FOUND] > kernels / 16);
    EXPECT(seen[RACE_MUST_BE_FOUND] > 2 * seen[RACE_MAY_BE_MISSED]);
}

TEST(shared_races_agree_with_the_search) {
    compare_with_search(true);
}

TEST(global_races_agree_with_the_search) {
    compare_with_search(false);
}

TEST(loads_do_not_displace_an_atomic_that_races) {
    const Step steps[STEPS] = {{LOAD, 4, THREADS, .stride = 1, .after = WARP_SYNC},
                               {ATOMIC, 4, THREADS, .stride = 1, .after = WARP_SYNC},
                               {LOAD, 4, THREADS, .after = NO_SYNC},
                               {LOAD, 4, THREADS, .after = NO_SYNC}};
    EXPECT(engine_finds_race(steps, true));
}

TEST(a_vector_clock_keeps_the_latest_clock_under_each_key_and_never_changes) {
    enum { MAPS = 400, KEYS = 24 };
    static uint32_t clocks[MAPS][KEYS];
    VectorClock maps[MAPS] = {0};
    uint64_t keys[KEYS], state = 3;
    VectorClockPool store = {0};
    for (uint64_t key = 0; key < KEYS; key++)
        keys[key] = harness_random(&state) >> (6 + 2 * key) << 5 | key;
    for (size_t map = 1; map < MAPS; map++) {
        size_t one = harness_random(&state) % map, other = harness_random(&state) % map;
        size_t added = harness_random(&state) % KEYS;
        uint32_t clock = (uint32_t)(harness_random(&state) % 100);
        maps[map] = vector_clock_raise(&store, vector_clock_join(&store, maps[one], maps[other]),
                                       keys[added], clock);
        for (size_t key = 0; key < KEYS; key++)
            clocks[map][key] = clocks[clocks[one][key] > clocks[other][key] ? one : other][key];
        clocks[map][added] = clock > clocks[map][added] ? clock : clocks[map][added];
    }
    for (size_t map = 0; map < MAPS; map++)
        for (size_t key = 0; key < KEYS; key++)
            EXPECT_EQUAL(vector_clock_get(&store, maps[map], keys[key]), clocks[map][key]);
    free(store.items);
}
