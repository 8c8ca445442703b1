// A texture fetch: the hardware deals with reads past the edge
//
//     in     3 1  7 0 4
//     out   -2 4 -1 -3 4      right neighbour minus left, with the ends repeated
//
// A texture object is a read-only way to memory, with rules for coordinates that lie outside it.
// Here they are clamped, so the kernel has no cases for its two ends.
//
// lesson: 2.13
// view: dataflow
#include "../gallery.h"

__global__ void slope(cudaTextureObject_t in, int *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    // The middle of texel i is at i + 0.5.
    float x = i + 0.5f;
    out[i] = tex2D<int>(in, x + 1, 0.5f) - tex2D<int>(in, x - 1, 0.5f);
}

// The values become an image one texel high.
static cudaTextureObject_t make_texture(const Array<int> &in, cudaArray_t *image) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    CHECK(cudaMallocArray(image, &format, in.count, 1));
    CHECK(cudaMemcpy2DToArray(*image, 0, 0, in.host, in.bytes(), in.bytes(), 1,
                              cudaMemcpyHostToDevice));
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = *image;
    cudaTextureDesc rules = {};
    rules.addressMode[0] = rules.addressMode[1] = cudaAddressModeClamp;
    cudaTextureObject_t texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &rules, nullptr));
    return texture;
}

int main(int argc, char **argv) {
    int count = size_argument(argc, argv, 16, 65536);
    Array<int> in(count), out(count), expected(count);
    fill_digits(in);
    for (int i = 0; i < count; i++)
        expected[i] = in[i + 1 < count ? i + 1 : i] - in[i > 0 ? i - 1 : i];
    if (count > 0) {
        cudaArray_t image;
        cudaTextureObject_t texture = make_texture(in, &image);
        slope<<<blocks_for(count), threads_for(count)>>>(texture, out.device(), count);
        CHECK(cudaDeviceSynchronize());
        CHECK(cudaDestroyTextureObject(texture));
        CHECK(cudaFreeArray(image));
    }
    show("in", in);
    return check(out, expected);
}
