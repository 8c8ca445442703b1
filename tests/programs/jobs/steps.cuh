// The steps that random.cu makes its kernels of. Each takes a thread's value and returns the next.
#include <cassert>
#include <cstdio>

constexpr unsigned MOST_THREADS = 8192, WORDS = 4 * MOST_THREADS, TILE = 256;

struct Arguments {
    unsigned *in;            // only a stray store writes it
    unsigned *out;           // a word for each thread
    unsigned *own;           // four words for each thread
    unsigned *common;        // for accesses that overlap
    unsigned *bins;          // for atomics
    unsigned *flags, *chain; // these start as zeros
    unsigned *unset;
    float *sums;
    cudaTextureObject_t texture;
    long distance; // from `out` to `in`
    unsigned seed, late_block, rarity, stride, one;
    bool strays;
};

__host__ __device__ constexpr unsigned mix(unsigned x) {
    x = (x ^ x >> 15) * 0x2c1b3c6du + 1;
    return x ^ x >> 13;
}

__device__ inline unsigned thread_number() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

// Whether this is one of the few blocks that behave differently.
__device__ inline bool is_odd_block(const Arguments *a) {
    return blockIdx.x > 2 && (mix(blockIdx.x + a->seed) & (a->rarity - 1)) == 0;
}

__device__ inline unsigned warp_mask() {
    return blockDim.x - threadIdx.x / 32 * 32 < 32 ? 0xffff : 0xffffffff;
}

__device__ __noinline__ unsigned recurse(unsigned value, unsigned depth) {
    return depth ? recurse(mix(value), depth - 1) * 3 + value : value;
}

enum Step {
    LOAD,
    GATHER,
    IN_PLACE,
    VECTORS,
    BYTES,
    OWN_STORES,
    NEIGHBOUR_IN_BLOCK,
    OVERLAPPING_STORES,
    OVERLAPPING_LOADS,
    HISTOGRAM,
    FLOAT_SUM,
    MIN_AND_MAX,
    OWN_ATOMIC,
    TILE_WITH_BARRIERS,
    TILE_WITH_RACE,
    TILE_BY_DATA,
    TILE_ATOMICS,
    TILE_BROADCAST,
    TILE_BYTES,
    SHUFFLES,
    SHUFFLE_FROM_IDLE_LANE,
    WARP_SYNC,
    LOCAL_ARRAY,
    UNSET_LOCAL,
    UNSET_SHARED,
    DIVERGENT_LOOP,
    RECURSION,
    DIVISION,
    EARLY_EXIT,
    OUT_OF_BOUNDS_ACCESS,
    LONG_LOOP,
    FULL_JOURNAL,
    FIRST_ORDERED_STEP,
    QUEUE = FIRST_ORDERED_STEP,
    COMPARE_AND_SWAP,
    LAST_BLOCK,
    LOOK_BACK,
    LOOK_AHEAD,
    LOCK,
    PRINT,
    UNSET_GLOBAL,
    COPY_OF_UNSET,
    STORE_TO_OTHER_ARRAY,
    TEXTURE,
    TEST_AND_SET,
    CLOCK,
    STEP_COUNT
};

template <int STEP>
__device__ __forceinline__ unsigned step(const Arguments *a, unsigned *tile, unsigned value) {
    const unsigned i = thread_number(), t = threadIdx.x, next = (t + 33) % blockDim.x;
    volatile unsigned *flags = a->flags;
    const bool is_odd = is_odd_block(a), is_late = blockIdx.x == a->late_block;
    switch (STEP) {
    case LOAD:
        return value + a->in[i * a->stride];
    case GATHER:
        return value + a->in[a->in[value % WORDS] % WORDS];
    case IN_PLACE:
        return a->own[4 * i] += value;
    case VECTORS: {
        uint4 old = ((uint4 *)a->own)[i];
        ((uint4 *)a->own)[i] = make_uint4(old.w, value, old.x, ((uint2 *)a->in)[i].y);
        return value + old.z;
    }
    case BYTES:
        ((unsigned char *)a->own)[16 * i + value % 16] = value;
        ((unsigned short *)a->common)[i] = value;
        return value + a->own[4 * i + 1] + ((signed char *)a->in)[i];
    case OWN_STORES:
        a->own[4 * i + value % 4] = value;
        return value + a->own[4 * i + a->seed % 4];
    case NEIGHBOUR_IN_BLOCK:
        a->out[i] = value;
        if (!is_odd)
            __syncthreads();
        value += a->out[i - t + next];
        __syncthreads();
        return value;
    case OVERLAPPING_STORES:
        a->common[is_odd ? i - blockDim.x : i] = a->stride == 1 ? 7 : value;
        return value;
    case OVERLAPPING_LOADS:
        value += a->common[is_odd ? i + (a->seed % 5 - 2) * blockDim.x : i];
        return a->common[i] = value;
    case HISTOGRAM:
        atomicAdd(&a->bins[value % 97], 1);
        return value;
    case FLOAT_SUM:
        atomicAdd(&a->sums[t % a->stride], 1.0f / (1 + value % 1000));
        return value;
    case MIN_AND_MAX:
        atomicMin(&a->bins[128 + t % 8], value);
        atomicMax((int *)&a->bins[136], (int)value);
        return value + (is_late ? a->bins[136] : 0);
    case OWN_ATOMIC:
        atomicXor(&a->own[4 * i + 2], value);
        return value + (is_odd ? a->own[4 * i + 2] : 0);
    case TILE_WITH_BARRIERS:
        __syncthreads();
        tile[t] = value;
        __syncthreads();
        return value + tile[next];
    case TILE_WITH_RACE:
        tile[t] = value;
        if (!is_odd)
            __syncthreads();
        value += tile[next];
        __syncthreads();
        return value;
    case TILE_BY_DATA:
        tile[t] = t;
        __syncthreads();
        tile[is_odd ? value % blockDim.x : t] = value;
        __syncthreads();
        return value + tile[value % blockDim.x];
    case TILE_ATOMICS:
        tile[t] = 0;
        __syncthreads();
        value += atomicAdd(&tile[value % 16], 1);
        __syncthreads();
        if (t < 16)
            atomicAdd(&a->bins[256 + t], tile[t]);
        return value;
    case TILE_BROADCAST: // which reader a race names must not depend on an older block's atomic
        __syncthreads();
        if (t == 5)
            tile[255] = value;
        __syncwarp(warp_mask());
        if (t < 32)
            value += tile[255 * a->one];
        if (t == 7 && is_late)
            tile[254 + a->one] = value;
        __syncthreads();
        if (blockIdx.x == a->late_block - 1)
            atomicAdd(&tile[255], 1);
        return value;
    case TILE_BYTES:
        ((unsigned char *)tile)[t] = value;
        __syncthreads();
        return value + ((unsigned short *)tile)[next / 2];
    case SHUFFLES:
        value += __shfl_xor_sync(warp_mask(), value, 3);
        return value + __ballot_sync(warp_mask(), value & 4);
    case SHUFFLE_FROM_IDLE_LANE:
        if (!is_odd || t % 32 < 8)
            value += __shfl_down_sync(is_odd ? 0xff : warp_mask(), a->in[i] * value, 4);
        return value;
    case WARP_SYNC:
        __syncthreads();
        tile[t] = value;
        if (!is_odd)
            __syncwarp(warp_mask());
        else if (t % 32 < 8)
            __syncwarp(0xff);
        return value + tile[t ^ 1];
    case LOCAL_ARRAY:
    case UNSET_LOCAL: {
        unsigned local[8];
        for (unsigned k = 0; k < (STEP == UNSET_LOCAL && is_odd ? 6 : 8); k++)
            local[(k + value) % 8] = mix(value + k);
        return local[a->seed % 8] & 1 ? value + a->in[i] : value;
    }
    case UNSET_SHARED:
        if (!is_odd)
            tile[t] = value;
        __syncthreads();
        return value + tile[next];
    case DIVERGENT_LOOP:
        for (unsigned k = value % 4; k > 0; k--)
            value += a->in[(value + k) % WORDS];
        return value;
    case RECURSION:
        return recurse(value, value % 3);
    case DIVISION:
        return value + 1000 / (is_odd ? value % 8 : a->stride);
    case EARLY_EXIT:
        if (is_odd && t >= 32)
            asm volatile("exit;");
        return value;
    case OUT_OF_BOUNDS_ACCESS: {
        unsigned index = 4 * i + (a->strays && is_odd && t % 8 == 1 ? WORDS : 0);
        a->own[index] = value;
        return value + a->in[index];
    }
    case LONG_LOOP: // past the engine's look at the time, with a race on either side
        tile[a->one] = t;
        for (unsigned k = 0; is_late && t < 32 && k < 50000 * a->one; k++)
            value = mix(value);
        tile[2 * a->one] = value;
        return value;
    case FULL_JOURNAL:
        for (unsigned k = 0; is_late && t < 32 && k < 7500 * a->one; k++)
            ((uint4 *)a->own)[i + k / 8192] = make_uint4(k, value, k, k);
        return value;
    case QUEUE:
        if (is_odd && value % 4 == 0)
            a->common[WORDS - 1 - atomicAdd(&a->flags[1024], 1)] = value;
        return value;
    case COMPARE_AND_SWAP:
        if (t == 0) {
            unsigned seen = a->bins[300], expected;
            do
                seen = atomicCAS(&a->bins[300], expected = seen, mix(seen + value));
            while (seen != expected);
        }
        return value;
    case LAST_BLOCK:
        if (t == 0) {
            a->chain[1024 + blockIdx.x] = value;
            if (a->stride != 1)
                __threadfence();
            if (atomicInc(&a->flags[1025], gridDim.x - 1) == gridDim.x - 1)
                for (unsigned block = 0; block < gridDim.x; block++)
                    value += a->chain[1024 + block];
        }
        return value;
    case LOOK_BACK:
        if (t == 0) {
            while (blockIdx.x > 0 && !flags[blockIdx.x - 1]) {
            }
            __threadfence();
            a->chain[blockIdx.x] = value += blockIdx.x ? a->chain[blockIdx.x - 1] : 0;
            __threadfence();
            flags[blockIdx.x] = 1;
        }
        return value;
    case LOOK_AHEAD:
        if (t == 0) {
            flags[2048 + blockIdx.x] = 1;
            while (blockIdx.x == a->late_block - 2 && !flags[2048 + a->late_block]) {
            }
        }
        return value;
    case LOCK:
        if (t % 32 == 0 && is_odd) {
            while (atomicCAS(&a->flags[1026], 0, 1)) {
            }
            __threadfence();
            a->chain[2048] = value += a->chain[2048];
            __threadfence();
            atomicExch(&a->flags[1026], 0);
        }
        return value;
    case PRINT:
        if (is_odd && t == 1)
            printf("block %u has %x\n", blockIdx.x, value);
        return value;
    case UNSET_GLOBAL:
        if (blockIdx.x % 2)
            a->unset[i] = value;
        return value + (is_odd ? a->unset[i - blockDim.x] : 0);
    case COPY_OF_UNSET:
        if (is_late)
            a->common[i + blockDim.x] = a->unset[WORDS - 1 - t];
        return value + (a->common[i] & 1 ? a->in[i] : 0);
    case STORE_TO_OTHER_ARRAY:
        value += a->in[i];
        if (is_late)
            a->out[a->distance + i + blockDim.x] = value;
        return value;
    case TEXTURE:
        return value + (is_odd ? tex1Dfetch<unsigned>(a->texture, value % WORDS) : 0);
    case TEST_AND_SET:
        if (a->chain[4096 + value % 512] == 0)
            a->chain[4096 + value % 512] = 1;
        return value;
    default:
        return value + (is_odd ? (unsigned)clock() : 0);
    }
}
