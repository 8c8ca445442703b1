// CUDA arrays, and texture objects over them or over linear memory, in one or two dimensions.
#ifndef WARPREEL_DEVICE_API_TEXTURES_H
#define WARPREEL_DEVICE_API_TEXTURES_H

#include "tracer/device/api/call.h"
#include "tracer/engine/engine.h"

typedef struct {
    Allocation *allocation; // NULL once freed
    struct cudaChannelFormatDesc format;
    uint64_t width, height; // as requested: the height of a one-dimensional array is 0
    uint32_t texel_bytes, flags;
} CudaArray;

// Zero is the empty table.
typedef struct {
    LIST(CudaArray) arrays;
    LIST(Texture) objects; // a texture object's handle is its index plus 1
} TextureTable;

// Returns NULL unless the handle is a live array's.
CudaArray *texture_table_find_array(const TextureTable *textures, WireHandle handle);
// Marks the array in this allocation, if there is one, as freed.
void texture_table_forget(TextureTable *textures, const Allocation *allocation);
void texture_table_free(TextureTable *textures);

#endif
