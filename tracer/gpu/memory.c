// Memory on the GPU, at addresses of our choosing: the ranges of allocations.h, which the program
// keeps free. Managed and pinned memory stay with the host, and reach.c mirrors them for a launch.
#include "tracer/gpu/state.h"
#include "tracer/ptx/variable.h"

#include <stdlib.h>
#include <string.h>

// Small allocations share pages, as they do in CUDA, but never touch.
enum { SMALL_BYTES = 256 << 10, SMALL_ALIGNMENT = 512 };

static Piece *piece_around(const GpuEngine *gpu, uint64_t address, uint64_t size) {
    uint64_t page = gpu->card->page_bytes;
    Piece piece = {.start = address / page * page, .first = address, .used = size};
    piece.size = align_up(address + size, page) - piece.start;
    return alloc_copy(&piece, sizeof piece);
}

// The start of a page, or 0 if no addresses are left.
static uint64_t fresh_address(const GpuEngine *gpu, uint64_t size) {
    uint64_t page = gpu->card->page_bytes;
    return align_up(allocations_reserve(gpu->host.allocations, MEMORY_DEVICE, size + 2 * page),
                    page);
}

Piece *memory_take(GpuEngine *gpu, uint64_t size) {
    Piece *piece = piece_around(gpu, fresh_address(gpu, size), size);
    piece->is_mapped = piece->start && !gpu->card->is_lost &&
                       card_map(gpu->card, piece->start, piece->size, false);
    // Once a kernel has faulted nothing runs, but the program may not know it yet.
    if (piece->is_mapped || (piece->start && gpu->card->is_lost))
        return piece;
    free(piece);
    return NULL;
}

void memory_give_back(GpuEngine *gpu, Piece *piece) {
    if (!piece)
        return;
    if (piece->is_mapped)
        card_unmap(gpu->card, piece->start, piece->size);
    if (piece->is_registered && !gpu->card->is_lost)
        gpu->card->api.cuMemHostUnregister(piece->bytes);
    for (size_t i = gpu->pieces.count; i-- > 0;) {
        if (gpu->pieces.items[i] == piece) {
            gpu->pieces.items[i] = gpu->pieces.items[--gpu->pieces.count];
            break;
        }
    }
    free(piece);
}

// Memory that the program registered can lie anywhere, so its mirror needs an address of its own.
static Piece *add_mirror(GpuEngine *gpu, const Allocation *allocation) {
    uint64_t address = allocation->address;
    bool is_shared = address >= HOST_SHARED_RANGE_START && address < HOST_SHARED_RANGE_END;
    if (!is_shared)
        address = fresh_address(gpu, allocation->size) + address % gpu->card->page_bytes;
    Piece *piece = piece_around(gpu, address, allocation->size);
    piece->bytes = allocation->bytes;
    piece->shift = address - allocation->address;
    piece->is_pinned = allocation->kind == MEMORY_PINNED;
    piece->is_registered =
        piece->is_pinned && !gpu->card->is_lost &&
        gpu->card->api.cuMemHostRegister(piece->bytes, allocation->size, 0) == CUDA_SUCCESS;
    return *LIST_ADD(gpu->pieces) = piece;
}

// The copy that is kept for timing gives way to the program's own needs.
static Piece *add_piece(GpuEngine *gpu, uint64_t size) {
    Piece *piece = memory_take(gpu, size);
    if (!piece && gpu->saved) {
        memory_give_back(gpu, gpu->saved);
        gpu->saved = NULL;
        piece = memory_take(gpu, size);
    }
    if (piece)
        *LIST_ADD(gpu->pieces) = piece;
    return piece;
}

static Piece *add_small(GpuEngine *gpu, Allocation *allocation) {
    Piece *piece = gpu->open_piece;
    uint64_t offset = piece ? align_up(piece->used + 1, SMALL_ALIGNMENT) : 0;
    if (!piece || offset + allocation->size > piece->size) {
        if (piece && piece->live == 0)
            memory_give_back(gpu, piece);
        piece = gpu->open_piece = add_piece(gpu, SMALL_BYTES);
        offset = 0;
    }
    if (!piece)
        return NULL;
    allocation->address = piece->start + offset;
    piece->used = offset + allocation->size;
    return piece;
}

static bool allocate(Engine *engine, Allocation *allocation) {
    GpuEngine *gpu = (GpuEngine *)engine;
    Piece *piece = allocation->bytes                 ? add_mirror(gpu, allocation)
                   : allocation->size <= SMALL_BYTES ? add_small(gpu, allocation)
                                                     : add_piece(gpu, allocation->size);
    if (!piece)
        return false;
    allocation->address = allocation->address ? allocation->address : piece->start;
    allocation->shadow = piece;
    piece->live++;
    piece->has_variable |= allocation->symbol != NULL;
    return true;
}

static void release(Engine *engine, Allocation *allocation) {
    GpuEngine *gpu = (GpuEngine *)engine;
    Piece *piece = allocation->shadow;
    if (--piece->live == 0 && piece != gpu->open_piece)
        memory_give_back(gpu, piece);
    allocation->shadow = NULL;
}

uint64_t memory_locate(void *gpu, uint64_t address) {
    const Allocation *allocation = allocations_find(((GpuEngine *)gpu)->host.allocations, address);
    return allocation ? address + ((const Piece *)allocation->shadow)->shift : address;
}

uint64_t memory_identify(const GpuEngine *gpu, uint64_t address) {
    if (allocations_find(gpu->host.allocations, address))
        return address;
    for (size_t i = 0; i < gpu->pieces.count; i++)
        if (address - gpu->pieces.items[i]->first < gpu->pieces.items[i]->used)
            return address - gpu->pieces.items[i]->shift;
    return address;
}

// One side of a copy: bytes of the host's, or else an address on the GPU.
typedef struct {
    uint8_t *bytes;
    uint64_t address;
} Side;

static Side side_of(const Allocation *allocation, uint64_t offset) {
    return (Side){allocation->bytes ? allocation->bytes + offset : NULL,
                  allocation->address + offset};
}

static Side written_side(GpuEngine *gpu, const Allocation *allocation, uint64_t offset) {
    gpu->constants_version += allocation->kind == MEMORY_CONSTANT;
    return side_of(allocation, offset);
}

static void finish_on_card(GpuEngine *gpu, int code) {
    card_stop_clock(gpu->card);
    gpu->copy_ns += card_read_clock(gpu->card);
    if (code != CUDA_SUCCESS)
        reel_note(gpu_reel(gpu), "The NVIDIA driver failed to copy or fill memory: %s.",
                  card_explain(gpu->card, code));
}

static void move(GpuEngine *gpu, Side to, Side from, size_t size) {
    const Driver *api = &gpu->card->api;
    void *stream = gpu->card->stream;
    if (to.bytes && from.bytes) {
        uint64_t start = now_ns();
        memmove(to.bytes, from.bytes, size);
        gpu->copy_ns += now_ns() - start;
    } else if (gpu->card->is_lost) {
        reel_note(gpu_reel(gpu), "The program used the GPU after a kernel had faulted. CUDA does "
                                 "not allow that, even after cudaDeviceReset: nothing was copied.");
    } else {
        card_start_clock(gpu->card);
        finish_on_card(gpu, to.bytes ? api->cuMemcpyDtoHAsync(to.bytes, from.address, size, stream)
                            : from.bytes
                                ? api->cuMemcpyHtoDAsync(to.address, from.bytes, size, stream)
                                : api->cuMemcpyDtoDAsync(to.address, from.address, size, stream));
    }
}

static void write_bytes(Engine *engine, Allocation *to, uint64_t offset, const void *bytes,
                        size_t size) {
    GpuEngine *gpu = (GpuEngine *)engine;
    move(gpu, written_side(gpu, to, offset), (Side){(uint8_t *)bytes, 0}, size);
}

static void read_bytes(Engine *engine, const Allocation *from, uint64_t offset, void *bytes,
                       size_t size) {
    move((GpuEngine *)engine, (Side){bytes, 0}, side_of(from, offset), size);
}

static void copy(Engine *engine, Allocation *to, uint64_t to_offset, const Allocation *from,
                 uint64_t from_offset, size_t size) {
    GpuEngine *gpu = (GpuEngine *)engine;
    move(gpu, written_side(gpu, to, to_offset), side_of(from, from_offset), size);
}

static void fill(Engine *engine, Allocation *allocation, uint64_t offset, uint8_t byte,
                 size_t size) {
    GpuEngine *gpu = (GpuEngine *)engine;
    Side to = written_side(gpu, allocation, offset);
    if (to.bytes) {
        uint64_t start = now_ns();
        memset(to.bytes, byte, size);
        gpu->copy_ns += now_ns() - start;
    } else if (!gpu->card->is_lost) {
        card_start_clock(gpu->card);
        finish_on_card(gpu,
                       gpu->card->api.cuMemsetD8Async(to.address, byte, size, gpu->card->stream));
    }
}

void memory_connect(Engine *engine) {
    engine->allocate = allocate;
    engine->release = release;
    engine->write = write_bytes;
    engine->read = read_bytes;
    engine->fill = fill;
    engine->copy = copy;
}
