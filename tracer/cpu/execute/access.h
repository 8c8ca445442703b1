// One load, store or atomic of a warp, while access.c and its helpers make it.
#ifndef WARPREEL_CPU_EXECUTE_ACCESS_H
#define WARPREEL_CPU_EXECUTE_ACCESS_H

#include "tracer/cpu/execute/gather.h"
#include "tracer/cpu/state/local.h"
#include "tracer/cpu/state/region.h"

typedef struct {
    _Alignas(32) uint64_t addresses[WARP_SIZE];
    Warp *warp;
    const Instruction *instruction;
    uint32_t pc, width;
    uint32_t mask;
    uint8_t *values;                // a row: see rows.h. An atomic's is what it leaves.
    const uint8_t *operands[2];     // an atomic's rows
    uint32_t by_space[SPACE_COUNT]; // lanes
    uint32_t spaces;                // a bit for each of those that has any
    uint32_t loaded, undefined;     // lanes; of what is read, or is to be stored
    uint32_t unchanged;             // lanes that left memory as it was
    uint32_t skipped;               // lanes whose stray access --keep-going left out
    MemoryHome home;                // HOME_DEVICE only if that is so for all lanes
    bool is_deferred;
    LanePattern *pattern; // NULL unless all lanes are in one region
    uint64_t origin;
    uint8_t undefined_bits[WARP_SIZE][WIDEST_ACCESS_BYTES]; // that the `undefined` lanes read
    _Alignas(32) uint8_t buffer[WIDEST_ROW_BYTES];
    uint8_t found[WARP_SIZE * sizeof(uint64_t)];
    uint8_t operand_buffers[2][WARP_SIZE * sizeof(uint64_t)];
} Access;

// access_local.c: for local memory, or a call's frame. Serves the first lane of `mask`, whose
// pointer this is, and perhaps others. Returns them; 0 on a fault.
uint32_t access_local(Access *access, uint32_t mask, PtxSpace space, LocalPointer pointer);

// access_undefined.c: for lanes in the region that have just read undefined bytes, stored undefined
// values, or updated undefined bytes.
void access_note_undefined(Access *access, const Region *region, uint32_t mask);
void access_store_undefined(Access *access, const Region *region, uint32_t mask);
void access_update_undefined(Access *access, const Region *region, uint32_t mask);

#endif
