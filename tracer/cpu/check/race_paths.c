#include "tracer/cpu/check/race_paths.h"

#include <stdlib.h>

enum { MOST_STEPS = 1 << 15 };

static bool are_equal(const PathKey *one, const PathKey *other) {
    return one->pattern == other->pattern && one->offset == other->offset &&
           one->warp == other->warp && one->clock == other->clock &&
           one->sync_clock == other->sync_clock && one->read_clock == other->read_clock &&
           one->parent == other->parent;
}

static uint64_t hash_of(const PathKey *key) {
    return hash_word((uintptr_t)key->pattern + key->clock,
                     (uint64_t)key->parent << 32 | (key->offset * WARP_SIZE + key->warp));
}

bool paths_follow(RacePaths *paths, PathKey *key) {
    key->parent = paths->last;
    if (paths->steps.count == 0)
        return false;
    PathStep *steps = paths->steps.items, *last = &steps[paths->last];
    if (!are_equal(&steps[last->next].key, key)) {
        const uint64_t *known = last->next ? map_find(&paths->by_key, hash_of(key)) : NULL;
        if (!known || !are_equal(&steps[*known].key, key))
            return false;
        last->next = (uint32_t)*known;
    }
    paths->last = last->next;
    *LIST_PUSH(paths->skipped) = paths->last;
    return true;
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
