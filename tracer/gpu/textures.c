// Makes a driver texture object for each of the program's. A kernel receives the program's
// handles, and looks up the driver's in a table.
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

static int make(GpuEngine *gpu, const Texture *texture, GpuTexture *made) {
    const Driver *api = &gpu->card->api;
    bool is_flat = texture->layout == TEXELS_FLAT;
    CuResource resource = {is_flat ? CU_RESOURCE_LINEAR : CU_RESOURCE_PITCHED,
                           .memory = {memory_gpu_address(gpu, texture->address), format_of(texture),
                                      texture->channels,
                                      is_flat ? row_bytes(texture) : texture->width,
                                      is_flat ? 0 : texture->height, is_flat ? 0 : texture->pitch}};
    if (texture->layout == TEXELS_ARRAY_1D || texture->layout == TEXELS_ARRAY_2D) {
        CuArrayShape shape = {texture->width,
                              texture->layout == TEXELS_ARRAY_2D ? texture->height : 0,
                              format_of(texture), texture->channels};
        int code = api->cuArrayCreate(&made->array, &shape);
        if (code != CUDA_SUCCESS)
            return code;
        resource = (CuResource){CU_RESOURCE_ARRAY, .array = made->array};
    }
    CuSampling sampling = sampling_of(texture);
    return api->cuTexObjectCreate(&made->handle, &resource, &sampling, NULL);
}

static int copy_to_array(const Card *card, const Texture *texture, void *array) {
    CuCopy copy = {
        {.memory_type = CU_MEMORY_TYPE_DEVICE, .device = texture->address, .pitch = texture->pitch},
        {.memory_type = CU_MEMORY_TYPE_ARRAY, .array = array},
        row_bytes(texture),
        texture->height};
    int code = card->api.cuMemcpy2DUnaligned(&copy);
    return code ? code : card->api.cuStreamSynchronize(NULL);
}

bool textures_open(GpuEngine *gpu, Error *error) {
    if (!gpu->texture_table)
        gpu->texture_table = memory_allocate_range(gpu, (LIMIT_HANDLES + 1) * sizeof(uint64_t));
    return gpu->texture_table ||
           card_check(gpu->card, CUDA_ERROR_OUT_OF_MEMORY, "make textures", error);
}

static void destroy(const Card *card, GpuTexture *made) {
    if (made->handle && !card->is_lost)
        card->api.cuTexObjectDestroy(made->handle);
    if (made->array && !card->is_lost)
        card->api.cuArrayDestroy(made->array);
    *made = (GpuTexture){0};
}

static int enter(GpuEngine *gpu, size_t index) {
    const uint64_t *handle = &gpu->textures.items[index].handle;
    *map_insert(&gpu->textures_by_handle, *handle) = index;
    return gpu->card->api.cuMemcpyHtoDAsync(gpu->texture_table->start +
                                                (index + 1) * sizeof *handle,
                                            handle, sizeof *handle, gpu->card->stream);
}

bool textures_refresh(GpuEngine *gpu, const Launch *launch, Error *error) {
    while (gpu->textures.count < launch->texture_count)
        LIST_ADD(gpu->textures)->handle = 0;
    int code = CUDA_SUCCESS;
    for (size_t i = 0; !code && i < gpu->textures.count; i++) {
        const Texture *texture = &launch->textures[i];
        GpuTexture *made = &gpu->textures.items[i];
        if (!is_live(gpu, texture)) {
            destroy(gpu->card, made);
        } else if (!made->handle) {
            code = make(gpu, texture, made);
            code = code ? code : enter(gpu, i);
        }
        if (!code && made->array)
            code = copy_to_array(gpu->card, texture, made->array);
    }
    return card_check(gpu->card, code, "make a texture", error);
}

void textures_free(GpuEngine *gpu) {
    for (size_t i = 0; i < gpu->textures.count; i++)
        destroy(gpu->card, &gpu->textures.items[i]);
    free(gpu->textures.items);
    map_free(&gpu->textures_by_handle);
    memory_free_range(gpu, gpu->texture_table);
}
