#include "tracer/cpu/check/race_paths.h"

#include <stdlib.h>

enum { MOST_STEPS = 1 << 15 };

static uint64_t hash_of(const PathKey *key) {
    return hash_word((uintptr_t)key->pattern + key->clock,
                     (uint64_t)key->parent << 32 | (key->offset * WARP_SIZE + key->warp));
}

uint32_t paths_find(const RacePaths *paths, PathKey key) {
    const uint64_t *known = map_find(&paths->by_key, hash_of(&key));
    return known && path_keys_equal(&paths->steps.items[*known].key, &key) ? (uint32_t)*known : 0;
}

void paths_add(RacePaths *paths, const PathKey *key) {
    paths->is_lost = paths->steps.count == MOST_STEPS;
    if (paths->is_lost)
        return;
    if (paths->steps.count == 0)
        (void)LIST_ADD(paths->steps);
    uint32_t added = (uint32_t)paths->steps.count;
    LIST_ADD(paths->steps)->key = *key;
    *map_insert(&paths->by_key, hash_of(key)) = added;
    paths->last = paths->steps.items[paths->last].next = added;
}

void paths_free(RacePaths *paths) {
    free(paths->steps.items);
    map_free(&paths->by_key);
    free(paths->skipped.items);
}
