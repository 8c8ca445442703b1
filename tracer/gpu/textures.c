// Gives the program's texture objects their twins in the driver.
//
// A kernel is handed the program's handles, which count from 1. So do the driver's, as long as they
// are made in the same order and none is destroyed.
#include "tracer/gpu/state.h"

#include <stdlib.h>
#include <string.h>

// The values of CUarray_format.
static int format_of(const Texture *texture) {
    enum { UNSIGNED_8 = 0x01, SIGNED_8 = 0x08, HALF = 0x10, FLOAT = 0x20 };
    if (texture->channel_kind == CHANNEL_FLOAT)
        return texture->channel_bytes == 2 ? HALF : FLOAT;
    return (texture->channel_kind == CHANNEL_SIGNED ? SIGNED_8 : UNSIGNED_8) +
           (int)texture->channel_bytes / 2;
}

static uint64_t row_bytes(const Texture *texture) {
    return texture->width * texture->channels * texture->channel_bytes;
}

static bool is_live(const GpuEngine *gpu, const Texture *texture) {
    return allocations_find(gpu->host.allocations, texture->address) != NULL;
}

static CuSampling sampling_of(const Texture *texture) {
    bool reads_integers = texture->channel_kind != CHANNEL_FLOAT && !texture->normalized_read;
    CuSampling sampling = {
        {(int)texture->addressing[0], (int)texture->addressing[1]},
        texture->linear_filter,
        .flags = (reads_integers ? CU_TEXTURE_READ_AS_INTEGER : 0) |
                 (texture->normalized_coordinates ? CU_TEXTURE_NORMALIZED_COORDINATES : 0)};
    memcpy(sampling.border, texture->border, sizeof sampling.border);
    return sampling;
}

// One that is gone already still takes its handle, over an array that nothing fills.
static int make(GpuEngine *gpu, const Texture *texture, GpuTexture *made, uint64_t *handle) {
    const Driver *api = &gpu->card->api;
    bool is_flat = texture->layout == TEXELS_FLAT;
    CuResource resource = {is_flat ? CU_RESOURCE_LINEAR : CU_RESOURCE_PITCHED,
                           .memory = {memory_locate(gpu, texture->address), format_of(texture),
                                      texture->channels,
                                      is_flat ? row_bytes(texture) : texture->width,
                                      is_flat ? 0 : texture->height, is_flat ? 0 : texture->pitch}};
    if (texture->layout >= TEXELS_ARRAY_1D || !is_live(gpu, texture)) {
        CuArrayShape shape = {is_live(gpu, texture) ? texture->width : 1,
                              texture->layout == TEXELS_ARRAY_2D ? texture->height : 0,
                              format_of(texture), texture->channels};
        int code = api->cuArrayCreate(&made->array, &shape);
        if (code != CUDA_SUCCESS)
            return code;
        resource = (CuResource){CU_RESOURCE_ARRAY, .array = made->array};
    }
    CuSampling sampling = sampling_of(texture);
    return api->cuTexObjectCreate(handle, &resource, &sampling, NULL);
}

static int fill_array(const Card *card, const Texture *texture, void *array) {
    CuCopy copy = {
        {.memory_type = CU_MEMORY_TYPE_DEVICE, .device = texture->address, .pitch = texture->pitch},
        {.memory_type = CU_MEMORY_TYPE_ARRAY, .array = array},
        row_bytes(texture),
        texture->height};
    int code = card->api.cuMemcpy2DUnaligned(&copy);
    return code ? code : card->api.cuStreamSynchronize(NULL);
}

bool textures_refresh(GpuEngine *gpu, const Launch *launch, Error *error) {
    while (gpu->textures.count < launch->texture_count) {
        const Texture *texture = &launch->textures[gpu->textures.count];
        GpuTexture *made = LIST_ADD(gpu->textures);
        if (!card_check(gpu->card, make(gpu, texture, made, &made->handle), "make a texture",
                        error))
            return false;
        if (made->handle != gpu->textures.count)
            return error_set(error, "this NVIDIA driver numbers textures in a way that warpreel "
                                    "does not know. Use the CPU engine");
    }
    for (size_t i = 0; i < gpu->textures.count; i++) {
        void *array = gpu->textures.items[i].array;
        if (array && is_live(gpu, &launch->textures[i]) &&
            !card_check(gpu->card, fill_array(gpu->card, &launch->textures[i], array),
                        "fill a CUDA array", error))
            return false;
    }
    return true;
}

void textures_free(GpuEngine *gpu) {
    for (size_t i = 0; i < gpu->textures.count && !gpu->card->is_lost; i++) {
        if (gpu->textures.items[i].handle)
            gpu->card->api.cuTexObjectDestroy(gpu->textures.items[i].handle);
        if (gpu->textures.items[i].array)
            gpu->card->api.cuArrayDestroy(gpu->textures.items[i].array);
    }
    free(gpu->textures.items);
}
