// The calls about CUDA arrays and texture objects.
#include "tracer/device/api/state.h"

#include <stdlib.h>

// Handles of arrays count up from this, far from those of streams and events.
#define FIRST_ARRAY 0x1f3000000000U

// Arrays with these flags have more dimensions.
enum { ARRAY_LAYERED = 1, ARRAY_CUBEMAP = 4, BITS_IN_BYTE = 8 };

// Fills in the texture's channels. Returns false for a format that CUDA's textures cannot have.
static bool read_format(struct cudaChannelFormatDesc format, Texture *texture) {
    const int bits[] = {format.x, format.y, format.z, format.w};
    uint32_t channels = 0;
    while (channels < COUNT_OF(bits) && bits[channels] == format.x)
        channels++;
    for (uint32_t i = channels; i < COUNT_OF(bits); i++)
        if (bits[i] != 0)
            return false;
    texture->channels = channels;
    texture->channel_bytes = (uint32_t)format.x / BITS_IN_BYTE;
    texture->channel_kind = (ChannelKind)format.f;
    bool is_float = format.f == cudaChannelFormatKindFloat;
    return channels != 3 && format.f < cudaChannelFormatKindNone &&
           (format.x == 32 || format.x == 16 || (format.x == 8 && !is_float));
}

static uint32_t texel_bytes(const Texture *texture) {
    return texture->channels * texture->channel_bytes;
}

CudaArray *texture_table_find_array(const TextureTable *textures, WireHandle handle) {
    uint64_t index = handle - FIRST_ARRAY;
    CudaArray *array = index < textures->arrays.count ? &textures->arrays.items[index] : NULL;
    return array && array->allocation ? array : NULL;
}

void texture_table_forget(TextureTable *textures, const Allocation *allocation) {
    for (size_t i = 0; i < textures->arrays.count; i++)
        if (textures->arrays.items[i].allocation == allocation)
            textures->arrays.items[i].allocation = NULL;
}

void texture_table_free(TextureTable *textures) {
    free(textures->arrays.items);
    free(textures->objects.items);
}

cudaError_t serve_array_create(ApiCall *call, const WireArrayCreate *args) {
    Device *device = call->device;
    const TextureModel *limits = &device->model->texture;
    CudaArray array = {
        .width = args->width, .height = args->height, .flags = (uint32_t)args->flags};
    if (args->depth > 0 || (array.flags & (ARRAY_LAYERED | ARRAY_CUBEMAP)))
        return refuse(call,
                      "%s asks for a 3D, layered or cubemap array. warpreel has arrays and "
                      "textures of one and two dimensions only",
                      call->name);
    if (!tracee_read(&device->tracee, args->format, &array.format, sizeof array.format) ||
        array.width == 0 || array.width > limits->max_width || array.height > limits->max_height)
        return cudaErrorInvalidValue;
    Texture texels;
    if (!read_format(array.format, &texels))
        return cudaErrorInvalidChannelDescriptor;
    array.texel_bytes = texel_bytes(&texels);
    uint64_t size = array.width * larger(array.height, 1) * array.texel_bytes;
    array.allocation = allocate_for_call(call, MEMORY_DEVICE, size);
    if (!array.allocation)
        return cudaErrorMemoryAllocation;
    *LIST_ADD(device->textures.arrays) = array;
    return store_u64(call, args->result, FIRST_ARRAY + device->textures.arrays.count - 1);
}

cudaError_t serve_array_free(ApiCall *call, const WireArray *args) {
    const CudaArray *array = texture_table_find_array(&call->device->textures, args->array);
    if (!array)
        return args->array ? cudaErrorInvalidResourceHandle : cudaSuccess;
    cudaError_t error = context_synchronize(call->device, call->context);
    if (!error)
        release_allocation(call->device, array->allocation, call->site);
    return error;
}

cudaError_t serve_array_info(ApiCall *call, const WireArrayInfo *args) {
    const CudaArray *array = texture_table_find_array(&call->device->textures, args->array);
    if (!array)
        return cudaErrorInvalidResourceHandle;
    struct cudaExtent extent = {array->width, array->height, 0};
    cudaError_t error = cudaSuccess;
    if (args->format_result)
        error = store_result(call, args->format_result, &array->format, sizeof array->format);
    if (!error && args->extent_result)
        error = store_result(call, args->extent_result, &extent, sizeof extent);
    return !error && args->flags_result ? store_int(call, args->flags_result, array->flags) : error;
}

static cudaError_t bind_array(const Device *device, uint64_t handle, Texture *texture) {
    const CudaArray *array = texture_table_find_array(&device->textures, handle);
    if (!array)
        return cudaErrorInvalidResourceHandle;
    read_format(array->format, texture);
    texture->address = array->allocation->address;
    texture->width = array->width;
    texture->height = larger(array->height, 1);
    texture->pitch = array->width * array->texel_bytes;
    texture->layout = array->height ? TEXELS_ARRAY_2D : TEXELS_ARRAY_1D;
    return cudaSuccess;
}

// The texture's shape has been filled in, within the limits.
static cudaError_t check_memory(ApiCall *call, const Texture *texture) {
    const Allocation *allocation =
        allocations_find(&call->device->memory.allocations, texture->address);
    uint64_t bytes = (texture->height - 1) * texture->pitch + texture->width * texel_bytes(texture);
    if (!allocation || bytes > allocation->size - (texture->address - allocation->address)) {
        const char *advice = "Give it a pointer from cudaMalloc or cudaMallocPitch, and a size "
                             "that fits the allocation.";
        return report_mistake(
            call, (HostMistake){FINDING_INVALID_POINTER, cudaErrorInvalidValue, advice, allocation},
            "The texture's %" PRIu64 " bytes do not lie within device memory.", bytes);
    }
    uint32_t alignment = call->device->model->texture.alignment;
    if (texture->address % alignment != 0)
        return note_failure(call, cudaErrorInvalidValue,
                            "the pointer must be a multiple of %u bytes", alignment);
    return cudaSuccess;
}

static cudaError_t bind_memory(ApiCall *call, const struct cudaResourceDesc *resource,
                               Texture *texture) {
    const TextureModel *limits = &call->device->model->texture;
    // Both kinds begin with the pointer and the format.
    if (!read_format(resource->res.linear.desc, texture))
        return cudaErrorInvalidChannelDescriptor;
    bool is_flat = resource->resType == cudaResourceTypeLinear;
    texture->layout = is_flat ? TEXELS_FLAT : TEXELS_PITCHED;
    texture->address = (uintptr_t)resource->res.linear.devPtr;
    texture->width = is_flat ? resource->res.linear.sizeInBytes / texel_bytes(texture)
                             : resource->res.pitch2D.width;
    texture->height = is_flat ? 1 : resource->res.pitch2D.height;
    if (texture->width == 0 || texture->height == 0 || texture->height > limits->max_height ||
        texture->width > (is_flat ? limits->max_linear_width : limits->max_width))
        return cudaErrorInvalidValue;
    uint64_t row_bytes = texture->width * texel_bytes(texture);
    texture->pitch = is_flat ? row_bytes : resource->res.pitch2D.pitchInBytes;
    if (!is_flat && (texture->pitch < row_bytes || texture->pitch > INT32_MAX ||
                     texture->pitch % limits->pitch_alignment != 0))
        return note_failure(call, cudaErrorInvalidValue,
                            "the pitch must hold a row and be a multiple of %u bytes, as the one "
                            "from cudaMallocPitch is",
                            limits->pitch_alignment);
    return check_memory(call, texture);
}

static cudaError_t read_sampling(const struct cudaTextureDesc *sampling, bool is_flat,
                                 Texture *texture) {
    bool is_float = texture->channel_kind == CHANNEL_FLOAT;
    bool normalizes = sampling->readMode == cudaReadModeNormalizedFloat;
    if (normalizes && !is_float && texture->channel_bytes == sizeof(int32_t))
        return cudaErrorInvalidNormSetting;
    texture->normalized_read = normalizes && !is_float;
    // Linear memory is fetched by index: nothing is filtered, and reads outside it return zero.
    texture->addressing[0] = texture->addressing[1] = TEXTURE_BORDER;
    if (is_flat)
        return cudaSuccess;
    texture->linear_filter = sampling->filterMode == cudaFilterModeLinear;
    texture->normalized_coordinates = sampling->normalizedCoords != 0;
    if (texture->linear_filter && !is_float && !normalizes)
        return cudaErrorInvalidFilterSetting;
    for (size_t i = 0; i < COUNT_OF(texture->addressing); i++) {
        enum cudaTextureAddressMode mode = sampling->addressMode[i];
        if (mode > cudaAddressModeBorder)
            return cudaErrorInvalidValue;
        // Wrapping and mirroring need normalized coordinates; CUDA clamps otherwise.
        bool is_possible = texture->normalized_coordinates || mode == cudaAddressModeBorder;
        texture->addressing[i] = is_possible ? (TextureAddressing)mode : TEXTURE_CLAMP;
    }
    for (size_t i = 0; i < COUNT_OF(texture->border); i++)
        texture->border[i] = sampling->borderColor[i];
    return cudaSuccess;
}

cudaError_t serve_texture_create(ApiCall *call, const WireTextureCreate *args) {
    Device *device = call->device;
    struct cudaResourceDesc resource = {0};
    struct cudaTextureDesc sampling = {0};
    // Older toolkits' structures are shorter than ours, but all have these fields.
    size_t resource_bytes = offsetof(struct cudaResourceDesc, res) + sizeof resource.res.pitch2D;
    size_t sampling_bytes = offsetof(struct cudaTextureDesc, maxAnisotropy);
    if (!tracee_read(&device->tracee, args->resource, &resource, resource_bytes) ||
        !tracee_read(&device->tracee, args->sampling, &sampling, sampling_bytes) ||
        resource.resType > cudaResourceTypePitch2D)
        return cudaErrorInvalidValue;
    if (resource.resType == cudaResourceTypeMipmappedArray || sampling.sRGB)
        return refuse(call, "%s asks for a mipmapped or sRGB texture, which warpreel lacks",
                      call->name);
    if (device->textures.objects.count >= LIMIT_HANDLES)
        return refuse_handle(call, "textures");
    Texture texture = {0};
    cudaError_t error = resource.resType == cudaResourceTypeArray
                            ? bind_array(device, (uintptr_t)resource.res.array.array, &texture)
                            : bind_memory(call, &resource, &texture);
    if (!error)
        error = read_sampling(&sampling, resource.resType == cudaResourceTypeLinear, &texture);
    if (error)
        return error;
    *LIST_ADD(device->textures.objects) = texture;
    return store_u64(call, args->result, device->textures.objects.count);
}

cudaError_t serve_texture_destroy(ApiCall *call, const WireTexture *args) {
    Device *device = call->device;
    uint64_t handle = args->texture;
    if (handle == 0)
        return cudaSuccess;
    if (handle > device->textures.objects.count ||
        device->textures.objects.items[handle - 1].address == 0)
        return cudaErrorInvalidValue;
    device->textures.objects.items[handle - 1].address = 0;
    return cudaSuccess;
}
