// What a tex instruction reads: addressing, filtering and conversion, for one lane.
#ifndef WARPREEL_ISA_TEXTURE_H
#define WARPREEL_ISA_TEXTURE_H

#include "tracer/ptx/instruction.h"

// The values are those of cudaTextureAddressMode and cudaChannelFormatKind.
typedef enum { TEXTURE_WRAP, TEXTURE_CLAMP, TEXTURE_MIRROR, TEXTURE_BORDER } TextureAddressing;
typedef enum { CHANNEL_SIGNED, CHANNEL_UNSIGNED, CHANNEL_FLOAT } ChannelKind;

// What the program gave the texture: linear memory, pitched memory or a cudaArray.
typedef enum { TEXELS_FLAT, TEXELS_PITCHED, TEXELS_ARRAY_1D, TEXELS_ARRAY_2D } TexelLayout;

// A texture object. Its texels lie in an allocation, row after row, also for a cudaArray.
typedef struct {
    uint64_t address;              // 0 once destroyed
    uint64_t width, height, pitch; // texels, rows (at least 1), bytes a row
    uint32_t channels, channel_bytes;
    ChannelKind channel_kind;
    TextureAddressing addressing[2];
    bool linear_filter, normalized_coordinates, normalized_read;
    float border[4];
    TexelLayout layout;
} Texture;

// The byte offset of the texel nearest to the coordinates, which are the bits of x and y.
uint64_t texture_nearest(const Texture *texture, const Instruction *tex,
                         const uint32_t *coordinates);
enum { TEXELS_PER_FETCH = 4 };
// Stores the byte offsets of the texels that a fetch reads, and returns how many there are.
uint32_t texture_sources(const Texture *texture, const Instruction *tex,
                         const uint32_t *coordinates, uint64_t offsets[TEXELS_PER_FETCH]);
// `texels` is the texture's whole memory. Returns the same offset, for the recording.
uint64_t texture_fetch(const Texture *texture, const uint8_t *texels, const Instruction *tex,
                       const uint32_t *coordinates, uint32_t *channels);

#endif
