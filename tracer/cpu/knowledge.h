// What a thread is known to come after, through fences and flags: a map from keys to clocks.
//
// Maps never change, and share their parts, so that passing one on costs nothing and merging two
// costs only what they differ by. Each is a Patricia trie, named by its root; 0 is the empty map.
#ifndef WARPREEL_CPU_KNOWLEDGE_H
#define WARPREEL_CPU_KNOWLEDGE_H

#include "tracer/base/alloc.h"

#include <stdint.h>

typedef uint32_t Knowledge;

// Has the latest clock under every key. Merging gives it once the store is full.
#define KNOWS_EVERYTHING UINT32_MAX

typedef struct {
    uint64_t key;   // a leaf's, or the bits above `split` that all keys below share
    uint32_t split; // 0 for a leaf, else one more than the bit that its two sides differ in
    union {
        Knowledge sides[2];
        uint32_t clock;
    };
} KnowledgeNode;

typedef LIST(KnowledgeNode) KnowledgeStore;

// The clock under a key, or 0.
uint32_t knowledge_clock(const KnowledgeStore *store, Knowledge known, uint64_t key);
// These keep the later clock wherever both have one. Keys are below 2^63.
Knowledge knowledge_add(KnowledgeStore *store, Knowledge known, uint64_t key, uint32_t clock);
Knowledge knowledge_merge(KnowledgeStore *store, Knowledge one, Knowledge other);

#endif
