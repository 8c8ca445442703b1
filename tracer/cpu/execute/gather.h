// Moves the values of a pattern's lanes between memory and a row of 32, lane after lane.
//
// `offset` is where the pattern's origin lies in the storage, and the lanes are all inside it.
#ifndef WARPREEL_CPU_EXECUTE_GATHER_H
#define WARPREEL_CPU_EXECUTE_GATHER_H

#include "tracer/cpu/state/pattern.h"
#include "tracer/cpu/state/storage.h"

enum { WIDEST_ACCESS_BYTES = 16, WIDEST_ROW_BYTES = WARP_SIZE * WIDEST_ACCESS_BYTES };

void gather(const uint8_t *bytes, uint64_t offset, const LanePattern *pattern, uint8_t *values);
// Returns the lanes that left memory as it was.
uint32_t scatter(uint8_t *bytes, uint64_t offset, const LanePattern *pattern,
                 const uint8_t *values);
// The lanes of the pattern whose values are the same in both rows.
uint32_t rows_agree(const LanePattern *pattern, const uint8_t *one, const uint8_t *other);

// The rows of an atomic. Only a compare-and-swap has a second operand.
typedef struct {
    const Instruction *instruction;
    AtomicFunction function;
    const uint8_t *operands[2];
    uint8_t *found, *left;
} AtomicRows;

// Returns the lanes that left memory as it was.
uint32_t update(uint8_t *bytes, uint64_t offset, const LanePattern *pattern,
                const AtomicRows *rows);

// The lanes that have an undefined byte.
uint32_t lanes_undefined(const Storage *storage, uint64_t offset, const LanePattern *pattern);
void lanes_define(Storage *storage, uint64_t offset, const LanePattern *pattern);

#endif
