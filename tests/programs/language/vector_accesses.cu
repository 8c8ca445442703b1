// Each kernel loads one vector from `in` and stores one to `out`, and makes the value in its own
// way. A kernel whose name starts with "shared" also passes it through shared memory once.
#include <cuda_fp16.h>

#define ME threadIdx.x
#define KERNEL(name, Type) extern "C" __global__ void name(const Type *in, Type *out)

struct __align__(16) Mixed {
    int id;
    float x, y, weight;
};

union Bytes {
    uint4 whole;
    unsigned char parts[16];
};

KERNEL(halves, float4) {
    __half2 before[4], after[4];
    *reinterpret_cast<float4 *>(before) = in[ME];
    for (int k = 0; k < 4; k++)
        after[k] = __hmul2(before[k], __float2half2_rn(0.5f));
    out[ME] = *reinterpret_cast<float4 *>(after);
}

KERNEL(two_halves, float2) {
    __half parts[4];
    *reinterpret_cast<float2 *>(parts) = in[ME];
    for (int k = 0; k < 4; k++)
        parts[k] = __hadd(parts[k], parts[k]);
    out[ME] = *reinterpret_cast<float2 *>(parts);
}

KERNEL(halves_in_place, float4) {
    float4 v = in[ME];
    __half *parts = reinterpret_cast<__half *>(&v);
    for (int k = 0; k < 8; k++)
        parts[k] = __hadd(parts[k], parts[k]);
    out[ME] = v;
}

KERNEL(bytes_in_place, int4) {
    int4 v = in[ME];
    for (int k = 0; k < 16; k++)
        reinterpret_cast<char *>(&v)[k] ^= k + 1;
    out[ME] = v;
}

static __device__ void copy_16_bytes(void *to, const void *from) {
    *static_cast<int4 *>(to) = *static_cast<const int4 *>(from);
}

KERNEL(shorts_by_pointer, int4) {
    short parts[8];
    copy_16_bytes(parts, &in[ME]);
    for (int k = 0; k < 8; k++)
        parts[k] *= k + 2;
    copy_16_bytes(&out[ME], parts);
}

struct __align__(16) Packet {
    __half parts[8];
};

KERNEL(packet, Packet) {
    Packet p = in[ME], q;
    for (int k = 0; k < 8; k++)
        q.parts[k] = __hmul(p.parts[k], p.parts[7 - k]);
    out[ME] = q;
}

KERNEL(packed_by_shifts, uint4) {
    uint4 v = in[ME];
    unsigned sum = (v.x & 255) + (v.y >> 8 & 255) + (v.z >> 24) + (unsigned short)v.w;
    out[ME] = make_uint4(sum << 16 | (v.x & 255), sum & 0xffff, v.y >> 16, sum);
}

KERNEL(bytes_in_a_union, uint4) {
    Bytes bytes;
    bytes.whole = in[ME];
    for (int k = 0; k < 16; k++)
        bytes.parts[k] += k;
    out[ME] = bytes.whole;
}

KERNEL(scalars_cast, float) {
    float parts[4];
    *(float4 *)parts = *(const float4 *)&in[4 * ME];
    for (int k = 0; k < 4; k++)
        parts[k] *= k + 2;
    *(float4 *)&out[4 * ME] = *(float4 *)parts;
}

KERNEL(doubles, double2) {
    double2 v = in[ME];
    out[ME] = make_double2(v.y + 1, v.x * 2);
}

KERNEL(doubles_as_ints, int4) {
    double parts[2];
    *(int4 *)parts = in[ME];
    parts[0] += parts[1];
    out[ME] = *(int4 *)parts;
}

KERNEL(zeros, float4) {
    float4 v = in[ME];
    if (v.x + v.y + v.z + v.w == 0)
        out[ME] = make_float4(0, 0, 0, 0);
}

KERNEL(zeros_in_braces, int4) {
    int4 v = in[ME], none = {};
    if (v.x + v.y + v.z + v.w == 0)
        out[ME] = none;
}

KERNEL(all_ones, int2) {
    int2 v = in[ME];
    if (v.x == v.y)
        out[ME] = make_int2(-1, -1);
}

KERNEL(constants, float4) {
    const float4 fixed = {1, 2, 3, 4};
    float4 v = in[ME];
    if (v.x + v.y + v.z + v.w == 0)
        out[ME] = fixed;
}

KERNEL(partly_constant, float4) {
    float4 v = in[ME];
    out[ME] = {v.x + v.y + v.z + v.w, 0, 0, 0};
}

KERNEL(chosen, float4) {
    float4 v = in[ME];
    out[ME] = v.x > 0 ? v : make_float4(v.w, v.z, v.y, 1);
}

static __device__ float4 operator+(float4 a, float4 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

KERNEL(summed, float4) {
    float4 v = __ldg(&in[ME]), sum = {};
    for (unsigned k = 0; k < blockDim.x; k++)
        sum = sum + v;
    out[ME] = sum;
}

static __device__ __noinline__ int4 reversed(int4 v) {
    return make_int4(v.w, v.z, v.y, v.x);
}

KERNEL(through_a_call, int4) {
    out[ME] = reversed(in[ME]);
}

KERNEL(own_struct, Mixed) {
    Mixed m = in[ME];
    m.weight += m.id + m.x + m.y;
    out[ME] = m;
}

KERNEL(pixels, uchar4) {
    uchar4 p = in[ME];
    out[ME] = make_uchar4(255 - p.x, 255 - p.y, 255 - p.z, p.w);
}

KERNEL(shorts, short4) {
    short4 p = in[ME];
    out[ME] = make_short4(p.x + p.y, 0, p.z, p.w);
}

KERNEL(shared_cast, float) {
    __shared__ float tile[32][4];
    *(float4 *)&tile[ME][0] = *(const float4 *)&in[4 * ME];
    __syncthreads();
    *(float4 *)&out[4 * ME] = *(float4 *)&tile[31 - ME][0];
}

KERNEL(shared_to_registers, float4) {
    extern __shared__ float cells[];
    float parts[4];
    reinterpret_cast<float4 *>(cells)[ME] = in[ME];
    __syncthreads();
    reinterpret_cast<float4 *>(parts)[0] = reinterpret_cast<float4 *>(&cells[4 * (31 - ME)])[0];
    out[ME] = make_float4(parts[3], parts[2], parts[1], parts[0]);
}

template <class Type> void launch(void (*kernel)(const Type *, Type *)) {
    Type *in, *out;
    cudaMalloc(&in, 512);
    cudaMalloc(&out, 512);
    cudaMemset(in, 0, 512);
    kernel<<<1, 32, 512>>>(in, out);
    cudaFree(in);
    cudaFree(out);
}

int main() {
    launch(halves);
    launch(two_halves);
    launch(halves_in_place);
    launch(bytes_in_place);
    launch(shorts_by_pointer);
    launch(packet);
    launch(packed_by_shifts);
    launch(bytes_in_a_union);
    launch(scalars_cast);
    launch(doubles);
    launch(doubles_as_ints);
    launch(zeros);
    launch(zeros_in_braces);
    launch(all_ones);
    launch(constants);
    launch(partly_constant);
    launch(chosen);
    launch(summed);
    launch(through_a_call);
    launch(own_struct);
    launch(pixels);
    launch(shorts);
    launch(shared_cast);
    launch(shared_to_registers);
}
