#include "tracer/engine/footprint.h"

#include <stdlib.h>

const TouchModeInfo TOUCH_MODES[TOUCH_MODE_COUNT] = {
    [TOUCH_READ] = {"reads", false, false},
    [TOUCH_WRITE] = {"writes", true, false},
    [TOUCH_ATOMIC_READ] = {"atomically reads", false, true},
    [TOUCH_ATOMIC_WRITE] = {"atomically updates", true, true},
};

bool touch_modes_conflict(TouchMode one, TouchMode other) {
    return (TOUCH_MODES[one].writes || TOUCH_MODES[other].writes) &&
           !(TOUCH_MODES[one].is_atomic && TOUCH_MODES[other].is_atomic);
}

MemoryUse memory_use_copy(const MemoryUse *use) {
    MemoryUse copy = {use->address, use->mode, byte_set_copy(&use->bytes),
                      .changed = byte_set_copy(&use->changed)};
    copy.lines.count = copy.lines.capacity = use->lines.count;
    if (use->lines.count > 0)
        copy.lines.items = alloc_copy(use->lines.items, use->lines.count * sizeof(LineSpan));
    return copy;
}

void memory_use_free(MemoryUse *use) {
    free(use->bytes.items);
    free(use->changed.items);
    free(use->lines.items);
}

Footprint footprint_copy(const Footprint *footprint) {
    Footprint copy = {.flags = footprint->flags, .is_inferred = footprint->is_inferred};
    for (size_t i = 0; i < footprint->uses.count; i++)
        *LIST_ADD(copy.uses) = memory_use_copy(&footprint->uses.items[i]);
    return copy;
}

void footprint_free(Footprint *footprint) {
    for (size_t i = 0; i < footprint->uses.count; i++)
        memory_use_free(&footprint->uses.items[i]);
    free(footprint->uses.items);
    *footprint = (Footprint){0};
}
