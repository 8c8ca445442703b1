#include "tracer/cpu/knowledge.h"

#include <stdbool.h>

enum { MAX_NODES = 2 << 20 };

static KnowledgeNode node_of(const KnowledgeStore *store, Knowledge known) {
    return store->items[known - 1];
}

static Knowledge add_node(KnowledgeStore *store, KnowledgeNode node) {
    *LIST_ADD(*store) = node;
    return (Knowledge)store->count;
}

static uint32_t side_of(uint64_t key, uint32_t split) {
    return key >> (split - 1) & 1;
}

static bool lies_under(uint64_t key, KnowledgeNode node) {
    return key >> node.split == node.key >> node.split;
}

uint32_t knowledge_clock(const KnowledgeStore *store, Knowledge known, uint64_t key) {
    if (known == KNOWS_EVERYTHING)
        return UINT32_MAX;
    while (known) {
        KnowledgeNode node = node_of(store, known);
        if (node.split == 0)
            return node.key == key ? node.clock : 0;
        known = node.sides[side_of(key, node.split)];
    }
    return 0;
}

// The trie `like` with these sides, which is itself if they are its own.
static Knowledge with_sides(KnowledgeStore *store, Knowledge like, Knowledge low, Knowledge high) {
    KnowledgeNode node = node_of(store, like);
    if (node.sides[0] == low && node.sides[1] == high)
        return like;
    return add_node(store, (KnowledgeNode){node.key, node.split, .sides = {low, high}});
}

static Knowledge merge(KnowledgeStore *store, Knowledge one, Knowledge other) {
    if (one == other || !one || !other)
        return one ? one : other;
    KnowledgeNode upper = node_of(store, one), lower = node_of(store, other);
    if (upper.split < lower.split)
        return merge(store, other, one);
    if (!lies_under(lower.key, upper)) {
        uint32_t split = 64 - (uint32_t)__builtin_clzll(upper.key ^ lower.key);
        KnowledgeNode both = {upper.key, split, .sides = {other, other}};
        both.sides[side_of(upper.key, split)] = one;
        return add_node(store, both);
    }
    if (upper.split == 0)
        return upper.clock >= lower.clock ? one : other;
    if (upper.split > lower.split) {
        Knowledge *side = &upper.sides[side_of(lower.key, upper.split)];
        *side = merge(store, *side, other);
        return with_sides(store, one, upper.sides[0], upper.sides[1]);
    }
    Knowledge low = merge(store, upper.sides[0], lower.sides[0]);
    Knowledge high = merge(store, upper.sides[1], lower.sides[1]);
    return with_sides(store, low == lower.sides[0] && high == lower.sides[1] ? other : one, low,
                      high);
}

Knowledge knowledge_merge(KnowledgeStore *store, Knowledge one, Knowledge other) {
    if (one == other || !one || !other)
        return one ? one : other;
    if (one == KNOWS_EVERYTHING || other == KNOWS_EVERYTHING || store->count >= MAX_NODES)
        return KNOWS_EVERYTHING;
    return merge(store, one, other);
}

Knowledge knowledge_add(KnowledgeStore *store, Knowledge known, uint64_t key, uint32_t clock) {
    if (knowledge_clock(store, known, key) >= clock)
        return known;
    if (store->count >= MAX_NODES)
        return KNOWS_EVERYTHING;
    return merge(store, known, add_node(store, (KnowledgeNode){key, 0, .clock = clock}));
}
