// Texture reads in each mode of addressing, filtering and conversion.
#include "common.h"

enum { WIDTH = 5, HEIGHT = 4, MAX_CASES = 2048 };
static int cases;
static float2 *places;
static float4 *results;

__global__ void sample(cudaTextureObject_t texture, int dimensions, float2 scale,
                       const float2 *places, float4 *results) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    float x = places[index].x * scale.x, y = places[index].y * scale.y;
    results[index] = dimensions == 2   ? tex2D<float4>(texture, x, y)
                     : dimensions == 1 ? tex1D<float4>(texture, x)
                                       : tex1Dfetch<float4>(texture, index - 3);
}

__global__ void sample_integers(cudaTextureObject_t texture, const float2 *places, int4 *results) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    results[index] = tex2D<int4>(texture, places[index].x, places[index].y);
}

// Texels are repeatable and differ in every channel. Floats lie within 8 of zero.
template <class Channel> static cudaResourceDesc make_resource(int channels, int dimensions) {
    Channel texels[WIDTH * HEIGHT * 4];
    bool is_float = (Channel)0.5 != 0, is_signed = (Channel)-1 < 0;
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++) {
        int mixed = (int)(i * 2654435761u) >> (32 - 8 * sizeof(Channel));
        texels[i] = is_float ? (Channel)(mixed / 0x1p28) : (Channel)mixed;
    }
    int bits = 8 * sizeof(Channel), row = WIDTH * channels * sizeof(Channel);
    cudaChannelFormatDesc format = cudaCreateChannelDesc(
        bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0,
        is_float    ? cudaChannelFormatKindFloat
        : is_signed ? cudaChannelFormatKindSigned
                    : cudaChannelFormatKindUnsigned);
    cudaResourceDesc resource = {};
    if (dimensions == 0) {
        resource.resType = cudaResourceTypeLinear;
        resource.res.linear.desc = format;
        resource.res.linear.sizeInBytes = row * HEIGHT;
        cudaMalloc(&resource.res.linear.devPtr, row * HEIGHT);
        cudaMemcpy(resource.res.linear.devPtr, texels, row * HEIGHT, cudaMemcpyHostToDevice);
        return resource;
    }
    resource.resType = cudaResourceTypeArray;
    cudaMallocArray(&resource.res.array.array, &format, WIDTH, dimensions == 2 ? HEIGHT : 0);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, row, row,
                        dimensions == 2 ? HEIGHT : 1, cudaMemcpyHostToDevice);
    return resource;
}

template <class Channel>
static void check(const char *type, int channels, int dimensions, int addressing, bool linear,
                  bool normalized, bool as_integers = false) {
    static const char *const ADDRESSING[] = {"wrap", "clamp", "mirror", "border"};
    bool is_float = (Channel)0.5 != 0;
    cudaResourceDesc resource = make_resource<Channel>(channels, dimensions);
    cudaTextureDesc description = {};
    description.addressMode[0] = description.addressMode[1] = (cudaTextureAddressMode)addressing;
    description.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
    description.normalizedCoords = normalized;
    description.readMode =
        is_float || as_integers ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
    description.borderColor[0] = as_integers ? 0 : 0.75f;
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &description, NULL);
    float2 scale = make_float2(normalized ? 1.0f / WIDTH : 1, normalized ? 1.0f / HEIGHT : 1);
    if (as_integers)
        sample_integers<<<cases / 32, 32>>>(texture, places, (int4 *)results);
    else
        sample<<<cases / 32, 32>>>(texture, dimensions, scale, places, results);
    finish_kernels();
    char name[100];
    snprintf(name, sizeof name, "%s%d %dd %s%s%s", type, channels, dimensions,
             ADDRESSING[addressing], linear ? " linear" : "", normalized ? " normalized" : "");
    static float firsts[MAX_CASES];
    for (int i = 0; i < cases; i++)
        firsts[i] = channels == 4 ? results[i].w : results[i].x;
    if (linear)
        print_near(name, 0, is_float ? 1e-6 : 4e-5, firsts, cases);
    else
        print_exact(name, (unsigned *)results, 4 * cases);
    cudaDestroyTextureObject(texture);
}

int main(int argc, char **) {
    verbose = argc > 1;
    cases = verbose ? MAX_CASES : 32;
    places = zeroed_managed<float2>(cases);
    results = zeroed_managed<float4>(cases);
    for (int i = 0; i < cases; i++) {
        float x = next_random() % 160000 / 1e4f - 6, y = next_random() % 120000 / 1e4f - 4;
        places[i] = i % 4 == 0   ? make_float2((int)(2 * x) / 2.0f, (int)(2 * y) / 2.0f)
                    : i % 4 == 1 ? make_float2(x, y)
                                 : make_float2((x + 6) / 3, (y + 4) / 3);
    }
    for (int dimensions = 1; dimensions <= 2; dimensions++)
        for (int mode = 0; mode < 16; mode++)
            check<float>("float", 1, dimensions, mode % 4, mode & 4, mode & 8);
    check<float>("float", 4, 0, 1, false, false);
    check<unsigned char>("uchar", 2, 0, 1, false, false);
    for (int linear = 0; linear < 2; linear++) {
        check<float>("float", 4, 2, 1, linear, false);
        check<unsigned char>("uchar", 4, 2, 1, linear, false);
        check<signed char>("char", 1, 2, 0, linear, true);
        check<unsigned short>("ushort", 2, 2, 2, linear, true);
        check<short>("short", 1, 2, 1, linear, false);
    }
    check<signed char>("raw char", 4, 2, 1, false, false, true);
    check<unsigned short>("raw ushort", 1, 2, 3, false, false, true);
    check<int>("raw int", 2, 2, 1, false, false, true);
}
