#include "tracer/cpu/vector_clock.h"

#include <stdbool.h>

enum { MAX_NODES = 2 << 20 };

static VectorClockNode node_of(const VectorClockPool *store, VectorClock known) {
    return store->items[known - 1];
}

static VectorClock add_node(VectorClockPool *store, VectorClockNode node) {
    *LIST_ADD(*store) = node;
    return (VectorClock)store->count;
}

static uint32_t side_of(uint64_t key, uint32_t split) {
    return key >> (split - 1) & 1;
}

static bool lies_under(uint64_t key, VectorClockNode node) {
    return key >> node.split == node.key >> node.split;
}

uint32_t vector_clock_get(const VectorClockPool *store, VectorClock known, uint64_t key) {
    if (known == VECTOR_CLOCK_MAX)
        return UINT32_MAX;
    while (known) {
        VectorClockNode node = node_of(store, known);
        if (node.split == 0)
            return node.key == key ? node.clock : 0;
        known = node.sides[side_of(key, node.split)];
    }
    return 0;
}

// The trie `like` with these sides, which is itself if they are its own.
static VectorClock with_sides(VectorClockPool *store, VectorClock like, VectorClock low,
                              VectorClock high) {
    VectorClockNode node = node_of(store, like);
    if (node.sides[0] == low && node.sides[1] == high)
        return like;
    return add_node(store, (VectorClockNode){node.key, node.split, .sides = {low, high}});
}

static VectorClock merge(VectorClockPool *store, VectorClock one, VectorClock other) {
    if (one == other || !one || !other)
        return one ? one : other;
    VectorClockNode upper = node_of(store, one), lower = node_of(store, other);
    if (upper.split < lower.split)
        return merge(store, other, one);
    if (!lies_under(lower.key, upper)) {
        uint32_t split = 64 - (uint32_t)__builtin_clzll(upper.key ^ lower.key);
        VectorClockNode both = {upper.key, split, .sides = {other, other}};
        both.sides[side_of(upper.key, split)] = one;
        return add_node(store, both);
    }
    if (upper.split == 0)
        return upper.clock >= lower.clock ? one : other;
    if (upper.split > lower.split) {
        VectorClock *side = &upper.sides[side_of(lower.key, upper.split)];
        *side = merge(store, *side, other);
        return with_sides(store, one, upper.sides[0], upper.sides[1]);
    }
    VectorClock low = merge(store, upper.sides[0], lower.sides[0]);
    VectorClock high = merge(store, upper.sides[1], lower.sides[1]);
    return with_sides(store, low == lower.sides[0] && high == lower.sides[1] ? other : one, low,
                      high);
}

VectorClock vector_clock_join(VectorClockPool *store, VectorClock one, VectorClock other) {
    if (one == other || !one || !other)
        return one ? one : other;
    if (one == VECTOR_CLOCK_MAX || other == VECTOR_CLOCK_MAX || store->count >= MAX_NODES)
        return VECTOR_CLOCK_MAX;
    return merge(store, one, other);
}

VectorClock vector_clock_raise(VectorClockPool *store, VectorClock known, uint64_t key,
                               uint32_t clock) {
    if (vector_clock_get(store, known, key) >= clock)
        return known;
    if (store->count >= MAX_NODES)
        return VECTOR_CLOCK_MAX;
    return merge(store, known, add_node(store, (VectorClockNode){key, 0, .clock = clock}));
}
