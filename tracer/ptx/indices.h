// Which of the thread's and the block's indices feed each address, found without running a kernel.
#ifndef WARPREEL_PTX_INDICES_H
#define WARPREEL_PTX_INDICES_H

#include "tracer/ptx/program.h"

typedef enum {
    INDEX_THREAD_X = 1 << 0,
    INDEX_THREAD_Y = 1 << 1,
    INDEX_BLOCK_X = 1 << 2,
    INDEX_BLOCK_Y = 1 << 3,
    INDEX_GRID_SIZE = 1 << 4, // as in a grid-stride loop
    INDEX_UNKNOWN = 1 << 5,   // a value from memory or from other lanes
    INDEX_THREAD = INDEX_THREAD_X | INDEX_THREAD_Y,
    INDEX_BLOCK = INDEX_BLOCK_X | INDEX_BLOCK_Y,
    INDEX_Y = INDEX_THREAD_Y | INDEX_BLOCK_Y,
} IndexSource;

// Sets of IndexSource.
typedef struct {
    uint8_t *addresses; // by pc; the caller frees it
    uint8_t guards;     // what feeds any guard of the kernel
} Indices;

Indices indices_find(const Program *program);
// Whether the instruction stores at the thread's index along a dimension in which the grid has
// several blocks, and neither its address nor any guard tells those blocks apart.
bool indices_omit_block(const Indices *indices, const Program *program, uint32_t pc,
                        uint32_t blocks_across, uint32_t blocks_down);

#endif
