// The memory that a launch can reach. The host's part of it is mirrored on the GPU for the launch,
// and all of it is saved, so that the kernel can be run twice and take effect once.
#include "tracer/gpu/state.h"

#include <stdlib.h>
#include <string.h>

enum { COMPARED_BYTES = 4 << 20 };

// A pointer may lie a little outside its array. Registered memory has neighbours of the program's.
static bool points_near(const Piece *piece, uint64_t pointer) {
    uint64_t margin = piece->shift ? 0 : ALLOCATION_GAP / 2;
    return pointer + piece->shift - (piece->first - margin) <= piece->used + 2 * margin;
}

static void follow_arguments(GpuEngine *gpu, uint8_t *parameters, size_t size) {
    for (size_t offset = 0; offset + sizeof(uint64_t) <= size; offset += sizeof(uint64_t)) {
        uint64_t pointer = 0;
        memcpy(&pointer, parameters + offset, sizeof pointer);
        for (size_t i = 0; i < gpu->pieces.count; i++) {
            Piece *piece = gpu->pieces.items[i];
            if (!points_near(piece, pointer))
                continue;
            piece->is_reached = true;
            uint64_t located = pointer + piece->shift;
            if (located - piece->first < piece->used ||
                !allocations_find(gpu->host.allocations, pointer))
                memcpy(parameters + offset, &located, sizeof located);
        }
    }
}

static bool mirror(GpuEngine *gpu, Piece *piece, Error *error) {
    Card *card = gpu->card;
    piece->is_mapped =
        piece->is_mapped || card_map(card, piece->start, piece->size, piece->is_pinned);
    piece->before = piece->is_mapped ? malloc(piece->used) : NULL;
    if (!piece->before)
        return error_set(error,
                         "the %s has no room for %" PRIu64 " bytes of managed or pinned memory. "
                         "Run the program on a smaller input",
                         card->name, piece->used);
    memcpy(piece->before, piece->bytes, piece->used);
    return card_check(
        card, card->api.cuMemcpyHtoDAsync(piece->first, piece->before, piece->used, card->stream),
        "copy managed or pinned memory", error);
}

bool reach_begin(GpuEngine *gpu, const GpuKernel *kernel, const Launch *launch, uint8_t *parameters,
                 Error *error) {
    for (size_t i = 0; i < gpu->pieces.count; i++) {
        Piece *piece = gpu->pieces.items[i];
        piece->is_reached = kernel->follows_pointers || piece->has_variable;
    }
    memcpy(parameters, launch->parameters, launch->kernel->parameter_bytes);
    follow_arguments(gpu, parameters, launch->kernel->parameter_bytes);
    for (size_t i = 0; i < gpu->pieces.count; i++) {
        Piece *piece = gpu->pieces.items[i];
        if (piece->is_reached && piece->bytes && !mirror(gpu, piece, error))
            return false;
    }
    return true;
}

// Goes over the saved copy of each piece, and gives the size of them all.
typedef enum { ONLY_MEASURE, SAVE, RESTORE } Direction;

static uint64_t copy_pieces(GpuEngine *gpu, Direction direction) {
    const Card *card = gpu->card;
    uint64_t offset = 0;
    for (size_t i = 0; i < gpu->pieces.count; i++) {
        const Piece *piece = gpu->pieces.items[i];
        if (!piece->is_reached)
            continue;
        if (direction == SAVE)
            card->api.cuMemcpyDtoDAsync(gpu->saved->start + offset, piece->first, piece->used,
                                        card->stream);
        else if (direction == RESTORE)
            card->api.cuMemcpyDtoDAsync(piece->first, gpu->saved->start + offset, piece->used,
                                        card->stream);
        offset += (piece->used / KIB(1) + 1) * KIB(1);
    }
    return offset;
}

bool reach_save(GpuEngine *gpu) {
    uint64_t size = copy_pieces(gpu, ONLY_MEASURE);
    if (size > (gpu->saved ? gpu->saved->size : 0)) {
        memory_give_back(gpu, gpu->saved);
        gpu->saved = memory_take(gpu, size);
        if (!gpu->saved)
            return false;
    }
    copy_pieces(gpu, SAVE);
    return true;
}

void reach_restore(GpuEngine *gpu) {
    copy_pieces(gpu, RESTORE);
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

static void bring_back(const Card *card, const Piece *piece) {
    uint8_t *now =
        alloc_resize(NULL, piece->used < COMPARED_BYTES ? piece->used : COMPARED_BYTES, 1);
    for (uint64_t start = 0; start < piece->used; start += COMPARED_BYTES) {
        uint64_t size = piece->used - start < COMPARED_BYTES ? piece->used - start : COMPARED_BYTES;
        if (card->api.cuMemcpyDtoHAsync(now, piece->first + start, size, card->stream) ||
            card->api.cuStreamSynchronize(card->stream))
            break;
        merge(piece->bytes + start, now, piece->before + start, size);
    }
    free(now);
}

void reach_end(GpuEngine *gpu) {
    for (size_t i = 0; i < gpu->pieces.count; i++) {
        Piece *piece = gpu->pieces.items[i];
        if (piece->before && !gpu->card->is_lost)
            bring_back(gpu->card, piece);
        free(piece->before);
        piece->before = NULL;
    }
}
