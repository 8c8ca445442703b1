// A thread's local memory: its stack of frames, and the variables in them.
#ifndef WARPREEL_CPU_STATE_LOCAL_H
#define WARPREEL_CPU_STATE_LOCAL_H

#include "tracer/cpu/state/block.h"
#include "tracer/ptx/local_pointer.h"

// What is known of a byte. An undefined one has its defined bits in the high half.
typedef enum { LOCAL_UNDEFINED = 1, LOCAL_LOADED = 2, LOCAL_BITS_SHIFT = 8 } LocalFlags;

typedef enum {
    LOCAL_VALID,
    LOCAL_OUTSIDE_FRAMES,
    LOCAL_OUTSIDE_VARIABLE,
    LOCAL_OTHER_THREAD,
    LOCAL_RETURNED, // the variable's function is not running
} LocalVerdict;

// The variable that a pointer was made from.
typedef struct {
    uint64_t start, size;           // in the thread's local memory
    const Declaration *declaration; // may be NULL
} LocalExtent;

// Judges an access of `size` bytes by the instruction at `pc`. `extent` is set for
// LOCAL_OUTSIDE_VARIABLE.
LocalVerdict local_check(const Warp *warp, uint32_t pc, uint32_t lane, PtxSpace space,
                         LocalPointer pointer, uint64_t size, LocalExtent *extent);
// Finds what the source says of each of the program's locals. The caller frees the result.
const Declaration **local_declarations(const Program *program, const Declarations *declarations);
// Gives each lane of a new block's warp an empty stack.
void local_reset(Warp *warp);
// Makes room for a frame at this address in every lane, and leaves it undefined in those of `mask`.
void local_open_frame(Warp *warp, uint32_t mask, uint64_t frame, uint64_t size);

// The address of the lane's current frame.
static inline uint64_t local_frame(const Warp *warp, uint32_t lane) {
    return (uint32_t)warp->registers[REGISTER_FRAME].wide[lane];
}

static inline size_t local_index(const Warp *warp, uint32_t lane, uint64_t address) {
    return lane * warp->local_stride + address;
}

static inline void local_set_flags(Warp *warp, size_t index, size_t size, uint16_t flags) {
    for (size_t byte = 0; byte < size; byte++)
        warp->local_flags[index + byte] = flags;
}

#endif
