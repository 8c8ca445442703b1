#include "tracer/cpu/check/vector_clock.h"

#include "tracer/base/bounds.h"

#include <stdbool.h>

static VectorClockNode node_of(const VectorClockPool *pool, VectorClock vector) {
    return pool->items[vector - 1];
}

static VectorClock add_node(VectorClockPool *pool, VectorClockNode node) {
    *LIST_ADD(*pool) = node;
    return (VectorClock)pool->count;
}

static uint32_t side_of(uint64_t key, uint32_t split) {
    return key >> (split - 1) & 1;
}

static bool lies_under(uint64_t key, VectorClockNode node) {
    return key >> node.split == node.key >> node.split;
}

uint32_t vector_clock_get(const VectorClockPool *pool, VectorClock vector, uint64_t key) {
    if (vector == VECTOR_CLOCK_MAX)
        return UINT32_MAX;
    while (vector) {
        VectorClockNode node = node_of(pool, vector);
        if (node.split == 0)
            return node.key == key ? node.clock : 0;
        vector = node.sides[side_of(key, node.split)];
    }
    return 0;
}

// A copy of the node `like` with these sides; or `like` itself, if they are its own.
static VectorClock with_sides(VectorClockPool *pool, VectorClock like, VectorClock low,
                              VectorClock high) {
    VectorClockNode node = node_of(pool, like);
    if (node.sides[0] == low && node.sides[1] == high)
        return like;
    return add_node(pool, (VectorClockNode){node.key, node.split, .sides = {low, high}});
}

static VectorClock join(VectorClockPool *pool, VectorClock one, VectorClock other) {
    if (one == other || !one || !other)
        return one ? one : other;
    VectorClockNode upper = node_of(pool, one), lower = node_of(pool, other);
    if (upper.split < lower.split)
        return join(pool, other, one);
    if (!lies_under(lower.key, upper)) {
        uint32_t split = 64 - (uint32_t)__builtin_clzll(upper.key ^ lower.key);
        VectorClockNode both = {upper.key, split, .sides = {other, other}};
        both.sides[side_of(upper.key, split)] = one;
        return add_node(pool, both);
    }
    if (upper.split == 0)
        return upper.clock >= lower.clock ? one : other;
    if (upper.split > lower.split) {
        VectorClock *side = &upper.sides[side_of(lower.key, upper.split)];
        *side = join(pool, *side, other);
        return with_sides(pool, one, upper.sides[0], upper.sides[1]);
    }
    VectorClock low = join(pool, upper.sides[0], lower.sides[0]);
    VectorClock high = join(pool, upper.sides[1], lower.sides[1]);
    return with_sides(pool, low == lower.sides[0] && high == lower.sides[1] ? other : one, low,
                      high);
}

VectorClock vector_clock_join(VectorClockPool *pool, VectorClock one, VectorClock other) {
    if (one == other || !one || !other)
        return one ? one : other;
    if (one == VECTOR_CLOCK_MAX || other == VECTOR_CLOCK_MAX ||
        pool->count >= LIMIT_VECTOR_CLOCK_NODES)
        return VECTOR_CLOCK_MAX;
    return join(pool, one, other);
}

VectorClock vector_clock_raise(VectorClockPool *pool, VectorClock vector, uint64_t key,
                               uint32_t clock) {
    if (vector_clock_get(pool, vector, key) >= clock)
        return vector;
    if (pool->count >= LIMIT_VECTOR_CLOCK_NODES)
        return VECTOR_CLOCK_MAX;
    return join(pool, vector, add_node(pool, (VectorClockNode){key, 0, .clock = clock}));
}
