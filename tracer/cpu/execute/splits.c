#include "tracer/cpu/execute/splits.h"

#include <assert.h>
#include <string.h>

uint32_t splits_merge_next(SplitList *ready, WarpSplit split) {
    assert(ready->count > 0);
    const WarpSplit *next = &ready->items[ready->count - 1];
    return next->pc == split.pc && next->depth == split.depth ? ready->items[--ready->count].mask
                                                              : 0;
}

void splits_postpone(Warp *warp, WarpSplit split) {
    SplitList *ready = &warp->ready;
    assert(ready->count < WARP_SIZE);
    memmove(ready->items + 1, ready->items, ready->count++ * sizeof split);
    ready->items[0] = split;
}

void splits_diverge(Warp *warp, WarpSplit split, uint32_t pc) {
    if (pc == PTX_NONE)
        return;
    // A loop that loses lanes in each iteration keeps the reconvergence point of the first.
    for (size_t i = warp->reconvergence_points.count; i-- > 0;) {
        const ReconvergencePoint *point = &warp->reconvergence_points.items[i];
        if (point->depth < split.depth)
            break;
        if (point->pc == pc && point->depth == split.depth && !(split.mask & ~point->members))
            return;
    }
    *LIST_ADD(warp->reconvergence_points) = (ReconvergencePoint){pc, split.depth, split.mask, 0};
}

// Removes the lanes from the reconvergence points from `first` inwards. The lanes of any point that
// is then complete become ready.
static void withdraw(Warp *warp, size_t first, uint32_t mask) {
    size_t kept = first;
    for (size_t i = first; i < warp->reconvergence_points.count; i++) {
        ReconvergencePoint point = warp->reconvergence_points.items[i];
        point.members &= ~mask | point.arrived;
        if (point.members == point.arrived)
            splits_add(&warp->ready, (WarpSplit){point.pc, point.arrived, point.depth});
        else
            warp->reconvergence_points.items[kept++] = point;
    }
    warp->reconvergence_points.count = kept;
}

uint32_t splits_reconverge(Warp *warp, WarpSplit split) {
    for (size_t i = warp->reconvergence_points.count; split.mask && i-- > 0;) {
        ReconvergencePoint *point = &warp->reconvergence_points.items[i];
        uint32_t arriving = point->members & split.mask;
        if (point->pc != split.pc || point->depth != split.depth || !arriving)
            continue;
        point->arrived |= arriving;
        split.mask &= ~arriving;
        withdraw(warp, i, arriving);
    }
    return split.mask;
}

void splits_exit(Warp *warp, uint32_t mask) {
    withdraw(warp, 0, mask);
}

// Lanes that will only return are released first, so that lanes with work to do stay together.
uint32_t splits_release(Warp *warp) {
    ReconvergencePoint *chosen = NULL;
    for (size_t i = warp->reconvergence_points.count; i-- > 0;) {
        ReconvergencePoint *point = &warp->reconvergence_points.items[i];
        if (point->arrived && (!chosen || warp->launch->code[point->pc].flags & FLAG_ONLY_RETURNS))
            chosen = point;
    }
    if (!chosen)
        return 0;
    uint32_t released = chosen->arrived;
    splits_add(&warp->ready, (WarpSplit){chosen->pc, released, chosen->depth});
    chosen->members &= ~released;
    chosen->arrived = 0;
    return released;
}

void splits_return(Warp *warp, WarpSplit split) {
    size_t first = warp->reconvergence_points.count;
    for (size_t i = warp->reconvergence_points.count; i-- > 0;) {
        ReconvergencePoint *point = &warp->reconvergence_points.items[i];
        if (point->depth >= split.depth && point->members & split.mask) {
            point->members &= ~split.mask;
            first = i;
        }
    }
    withdraw(warp, first, 0);
}
