// What a tex instruction reads: addressing, filtering and conversion, for one lane.
#ifndef WARPREEL_ISA_TEXTURE_H
#define WARPREEL_ISA_TEXTURE_H

#include "tracer/engine/engine.h"
#include "tracer/ptx/instruction.h"

// The byte offset of the texel nearest to the coordinates, which are the bits of x and y.
uint64_t texture_nearest(const Texture *texture, const Instruction *tex,
                         const uint32_t *coordinates);
// `texels` is the texture's whole memory. Gives the same offset, for the recording.
uint64_t texture_fetch(const Texture *texture, const uint8_t *texels, const Instruction *tex,
                       const uint32_t *coordinates, uint32_t *channels);

#endif
