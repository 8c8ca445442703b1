// The memory that a launch can reach. The host's part of it is mirrored on the GPU for the launch,
// and all of it is saved, so that the kernel can be run twice and take effect once.
#include "tracer/gpu/state.h"

#include <stdlib.h>
#include <string.h>

enum { COMPARED_BYTES = 4 << 20 };

// A pointer may lie a little outside its array. Registered memory has neighbours of the program's.
static bool points_near(const PageRange *range, uint64_t pointer) {
    uint64_t margin = range->shift ? 0 : ALLOCATION_GAP / 2;
    return pointer + range->shift - (range->first - margin) <= range->used + 2 * margin;
}

static void follow_arguments(GpuEngine *gpu, uint8_t *parameters, size_t size) {
    for (size_t offset = 0; offset + sizeof(uint64_t) <= size; offset += sizeof(uint64_t)) {
        uint64_t pointer = 0;
        memcpy(&pointer, parameters + offset, sizeof pointer);
        for (size_t i = 0; i < gpu->ranges.count; i++) {
            PageRange *range = gpu->ranges.items[i];
            if (!points_near(range, pointer))
                continue;
            range->in_working_set = true;
            uint64_t located = pointer + range->shift;
            if (located - range->first < range->used ||
                !allocations_find(gpu->host.allocations, pointer))
                memcpy(parameters + offset, &located, sizeof located);
        }
    }
}

static bool mirror(GpuEngine *gpu, PageRange *range, Error *error) {
    Card *card = gpu->card;
    range->is_mapped =
        range->is_mapped || card_map(card, range->start, range->size, range->is_pinned);
    range->before = range->is_mapped ? malloc(range->used) : NULL;
    if (!range->before)
        return error_set(error,
                         "the %s has no room for %" PRIu64 " bytes of managed or pinned memory. "
                         "Run the program on a smaller input",
                         card->name, range->used);
    memcpy(range->before, range->bytes, range->used);
    return card_check(
        card, card->api.cuMemcpyHtoDAsync(range->first, range->before, range->used, card->stream),
        "copy managed or pinned memory", error);
}

bool working_set_begin(GpuEngine *gpu, const GpuKernel *kernel, const Launch *launch,
                       uint8_t *parameters, Error *error) {
    for (size_t i = 0; i < gpu->ranges.count; i++) {
        PageRange *range = gpu->ranges.items[i];
        range->in_working_set = kernel->follows_pointers || range->has_variable;
    }
    memcpy(parameters, launch->parameters, launch->kernel->parameter_bytes);
    follow_arguments(gpu, parameters, launch->kernel->parameter_bytes);
    for (size_t i = 0; i < gpu->ranges.count; i++) {
        PageRange *range = gpu->ranges.items[i];
        if (range->in_working_set && range->bytes && !mirror(gpu, range, error))
            return false;
    }
    return true;
}

// Goes over the saved copy of each range, and returns their total size.
typedef enum { ONLY_MEASURE, SAVE, RESTORE } Direction;

static uint64_t copy_ranges(GpuEngine *gpu, Direction direction) {
    const Card *card = gpu->card;
    uint64_t offset = 0;
    for (size_t i = 0; i < gpu->ranges.count; i++) {
        const PageRange *range = gpu->ranges.items[i];
        if (!range->in_working_set)
            continue;
        if (direction == SAVE)
            card->api.cuMemcpyDtoDAsync(gpu->saved->start + offset, range->first, range->used,
                                        card->stream);
        else if (direction == RESTORE)
            card->api.cuMemcpyDtoDAsync(range->first, gpu->saved->start + offset, range->used,
                                        card->stream);
        offset += (range->used / KIB(1) + 1) * KIB(1);
    }
    return offset;
}

bool working_set_save(GpuEngine *gpu) {
    uint64_t size = copy_ranges(gpu, ONLY_MEASURE);
    if (size > (gpu->saved ? gpu->saved->size : 0)) {
        memory_free_range(gpu, gpu->saved);
        gpu->saved = memory_allocate_range(gpu, size);
        if (!gpu->saved)
            return false;
    }
    copy_ranges(gpu, SAVE);
    return true;
}

void working_set_restore(GpuEngine *gpu) {
    copy_ranges(gpu, RESTORE);
}

// Other host threads may have written meanwhile, so only the bytes that changed go back.
static void merge(uint8_t *bytes, const uint8_t *now, const uint8_t *before, size_t size) {
    enum { LINE = 64 };
    for (size_t start = 0; start < size; start += LINE) {
        size_t end = start + LINE < size ? start + LINE : size;
        for (size_t i = memcmp(now + start, before + start, end - start) ? start : end; i < end;
             i++)
            if (now[i] != before[i])
                bytes[i] = now[i];
    }
}

static void bring_back(const Card *card, const PageRange *range) {
    uint8_t *now =
        alloc_resize(NULL, range->used < COMPARED_BYTES ? range->used : COMPARED_BYTES, 1);
    for (uint64_t start = 0; start < range->used; start += COMPARED_BYTES) {
        uint64_t size = range->used - start < COMPARED_BYTES ? range->used - start : COMPARED_BYTES;
        if (card->api.cuMemcpyDtoHAsync(now, range->first + start, size, card->stream) ||
            card->api.cuStreamSynchronize(card->stream))
            break;
        merge(range->bytes + start, now, range->before + start, size);
    }
    free(now);
}

void working_set_end(GpuEngine *gpu) {
    for (size_t i = 0; i < gpu->ranges.count; i++) {
        PageRange *range = gpu->ranges.items[i];
        if (range->before && !gpu->card->is_lost)
            bring_back(gpu->card, range);
        free(range->before);
        range->before = NULL;
    }
}
