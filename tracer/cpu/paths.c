#include "tracer/cpu/paths.h"

#include <string.h>

void paths_add(Paths *paths, Path path) {
    for (uint32_t i = 0; i < paths->count; i++) {
        if (paths->items[i].at == path.at && paths->items[i].depth == path.depth) {
            paths->items[i].mask |= path.mask;
            return;
        }
    }
    if (path.mask)
        paths->items[paths->count++] = path;
}

uint32_t paths_catch_up(Paths *ready, Path path) {
    const Path *next = &ready->items[ready->count - 1];
    return next->at == path.at && next->depth == path.depth ? ready->items[--ready->count].mask : 0;
}

void paths_postpone(Warp *warp, Path path) {
    Paths *ready = &warp->ready;
    memmove(ready->items + 1, ready->items, ready->count++ * sizeof path);
    ready->items[0] = path;
}

void paths_expect(Warp *warp, Path path, uint32_t at) {
    if (at == PTX_NONE)
        return;
    // A loop that sheds lanes on each turn has its join from the first.
    for (size_t i = warp->joins.count; i-- > 0;) {
        const Join *join = &warp->joins.items[i];
        if (join->depth < path.depth)
            break;
        if (join->at == at && join->depth == path.depth && !(path.mask & ~join->members))
            return;
    }
    *LIST_ADD(warp->joins) = (Join){at, path.depth, path.mask, 0};
}

// Takes the lanes out of the joins from `first` inwards, and sets going each that is then complete.
static void withdraw(Warp *warp, size_t first, uint32_t mask) {
    size_t kept = first;
    for (size_t i = first; i < warp->joins.count; i++) {
        Join join = warp->joins.items[i];
        join.members &= ~mask | join.arrived;
        if (join.members == join.arrived)
            paths_add(&warp->ready, (Path){join.at, join.arrived, join.depth});
        else
            warp->joins.items[kept++] = join;
    }
    warp->joins.count = kept;
}

uint32_t paths_arrive(Warp *warp, Path path) {
    for (size_t i = warp->joins.count; path.mask && i-- > 0;) {
        Join *join = &warp->joins.items[i];
        uint32_t arriving = join->members & path.mask;
        if (join->at != path.at || join->depth != path.depth || !arriving)
            continue;
        join->arrived |= arriving;
        path.mask &= ~arriving;
        withdraw(warp, i, arriving);
    }
    return path.mask;
}

void paths_forget(Warp *warp, uint32_t mask) {
    withdraw(warp, 0, mask);
}

// Lanes with nothing left to do but return go first, which parts no lanes that have work.
uint32_t paths_release(Warp *warp) {
    Join *chosen = NULL;
    for (size_t i = warp->joins.count; i-- > 0;) {
        Join *join = &warp->joins.items[i];
        if (join->arrived && (!chosen || warp->run->code[join->at].flags & FLAG_ONLY_LEAVES))
            chosen = join;
    }
    if (!chosen)
        return 0;
    uint32_t released = chosen->arrived;
    paths_add(&warp->ready, (Path){chosen->at, released, chosen->depth});
    chosen->members &= ~released;
    chosen->arrived = 0;
    return released;
}

void paths_leave(Warp *warp, Path path) {
    size_t first = warp->joins.count;
    for (size_t i = warp->joins.count; i-- > 0;) {
        Join *join = &warp->joins.items[i];
        if (join->depth >= path.depth && join->members & path.mask) {
            join->members &= ~path.mask;
            first = i;
        }
    }
    withdraw(warp, first, 0);
}
