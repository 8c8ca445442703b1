#include "tracer/base/map.h"

#include "tracer/base/alloc.h"

#include <stdlib.h>
#include <string.h>

uint64_t hash_word(uint64_t hash, uint64_t word) {
    uint64_t mixed = (hash * 0x9e3779b97f4a7c15U + 1) ^ word;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93U;
    mixed = (mixed ^ mixed >> 32) * 0xd6e8feb86659fd93U;
    return mixed ^ mixed >> 32;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < 8 ? size - at : 8);
        hash = hash_word(hash, word);
    }
    return hash_word(hash, size);
}

static MapEntry *probe(const Map *map, uint64_t key) {
    size_t at = hash_word(0, key) & (map->capacity - 1);
    while (map->entries[at].used && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = alloc_zeroed(map->capacity, sizeof(MapEntry));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].used)
            *probe(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

uint64_t *map_find(const Map *map, uint64_t key) {
    if (!map->count)
        return NULL;
    MapEntry *entry = probe(map, key);
    return entry->used ? &entry->value : NULL;
}

uint64_t *map_insert(Map *map, uint64_t key) {
    if (2 * (map->count + 1) > map->capacity)
        grow(map);
    MapEntry *entry = probe(map, key);
    if (!entry->used) {
        *entry = (MapEntry){.key = key, .used = true};
        map->count++;
    }
    return &entry->value;
}

void map_free(Map *map) {
    free(map->entries);
    *map = (Map){0};
}
