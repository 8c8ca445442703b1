// A hash map from 64-bit keys to 64-bit values, and the hash that goes with it. Zero is empty.
#ifndef WARPREEL_BASE_MAP_H
#define WARPREEL_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key, value;
    bool used;
} MapEntry;

typedef struct {
    MapEntry *entries; // to visit all, walk `capacity` entries and skip the unused
    size_t count, capacity;
} Map;

// The value under a key, or NULL. The address is valid until the next map_insert.
uint64_t *map_find(const Map *map, uint64_t key);
// The value under a key, added as 0 if it was absent.
uint64_t *map_insert(Map *map, uint64_t key);
void map_free(Map *map);

// Folds a word, or bytes, into a running hash. It is not cryptographic.
uint64_t hash_word(uint64_t hash, uint64_t word);
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
