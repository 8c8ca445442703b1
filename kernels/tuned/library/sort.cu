// The radix sort, a byte at a time. One pass counts all four digits. Each of four more sorts a tile
// in shared memory, and looks back, a thread to each digit, for where that digit's keys go. So a
// digit costs one read and one write of the keys, as in Adinets and Merrill's Onesweep.
#include "count_bytes.h"
#include "look_back.h"

namespace tuned {

const int WARPS = 8, ROWS = 32, RESIDENT = 3;
const int TILE = WARPS * ROWS * WARP, DIGITS = TUNED_BINS, PLACES = 4;
const int WINDOW = 4; // tiles that a thread looks back at together
static_assert(WARPS * WARP == DIGITS, "a thread to each digit");

// There is a status for every digit, so it is packed tighter: two bits of state over the count.
const int STATE_SHIFT = 30;

__device__ inline void publish(uint32_t *status, State state, uint32_t sum) {
    asm volatile("st.relaxed.gpu.u32 [%0], %1;" ::"l"(status),
                 "r"((uint32_t)state << STATE_SHIFT | sum));
}

__device__ inline uint32_t peek(const uint32_t *status) {
    uint32_t word;
    asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(word) : "l"(status));
    return word;
}

// `column` has this digit's status in every DIGITS-th word. Tile 0 only ever says SO_FAR.
__device__ inline uint32_t look_back_alone(const uint32_t *column) {
    uint32_t before = 0;
    for (int earlier = blockIdx.x - 1;;) {
        uint32_t window[WINDOW];
#pragma unroll
        for (int i = 0; i < WINDOW; i++)
            window[i] = peek(column + max(earlier - i, 0) * DIGITS);
#pragma unroll
        for (uint32_t status : window) {
            if (status >> STATE_SHIFT == NOT_READY)
                break;
            before += status & TUNED_MOST;
            if (status >> STATE_SHIFT == SO_FAR)
                return before;
            earlier--;
        }
    }
}

// An exclusive scan over the block, of a value a thread.
__device__ inline uint32_t block_scan(uint32_t value, uint32_t (&sums)[WARPS]) {
    uint32_t scanned = warp_scan(value);
    if (this_lane() == WARP - 1)
        sums[this_warp()] = scanned;
    __syncthreads();
    return scanned - value + warp_sum(this_lane() < this_warp() ? sums[this_lane()] : 0);
}

// The lanes with the same digit. In PTX, since from C the compiler tests each bit twice.
__device__ inline unsigned lanes_alike(uint32_t digit) {
    unsigned alike = WHOLE_WARP;
#pragma unroll
    for (int bit = 1; bit < DIGITS; bit *= 2) {
        unsigned agreeing;
        asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0;"
                     "  vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
                     : "=r"(agreeing)
                     : "r"(digit & bit));
        alike &= agreeing;
    }
    return alike;
}

__global__ void __launch_bounds__(DIGITS, RESIDENT)
    sort_digit(const uint32_t *in, uint32_t *out, const uint32_t *bins, uint32_t *statuses,
               int byte, int count) {
    __shared__ uint32_t tile[TILE], places[WARPS][DIGITS], shifts[DIGITS], sums[2][WARPS];
    int digit = threadIdx.x;
    uint32_t keys[ROWS], *own_places = places[this_warp()];

    // Each warp counts its digits. The largest key fills the last tile, and so sorts to its end.
    // A digit is worked out in another way here, or the compiler would keep them all for later.
    warpreel_phase("count");
    load_values(keys, in, count, UINT32_MAX);
    for (int i = this_lane(); i < DIGITS; i += WARP)
        own_places[i] = 0;
    __syncwarp();
#pragma unroll
    for (uint32_t key : keys)
        atomicAdd(&own_places[key >> 8 * byte & (DIGITS - 1)], 1);
    __syncthreads();

    // The tile's counts are published early. Scanned, they say where each warp's digits go in it.
    warpreel_phase("scan counts");
    uint32_t total = 0, *status = statuses + blockIdx.x * DIGITS + digit;
    for (int warp = 0; warp < WARPS; warp++)
        total += places[warp][digit];
    if (blockIdx.x > 0)
        publish(status, ALONE, total);
    uint32_t start = block_scan(total, sums[0]), place = start;
    for (int warp = 0; warp < WARPS; warp++) {
        uint32_t own = places[warp][digit];
        places[warp][digit] = place;
        place += own;
    }
    __syncthreads();

    // Row by row, the last lane with a digit claims places for all that have it, in their order.
    warpreel_phase("rank");
#pragma unroll
    for (uint32_t key : keys) {
        unsigned alike = lanes_alike(byte_of(key, byte));
        int last = WARP - 1 - __clz(alike), rank = __popc(alike & lanes_below());
        uint32_t first = 0;
        if (this_lane() == last)
            first = atomicAdd(&own_places[byte_of(key, byte)], rank + 1);
        tile[__shfl_sync(WHOLE_WARP, first, last) + rank] = key;
    }
    uint32_t before =
        blockIdx.x > 0 ? look_back_alone(statuses + digit) : block_scan(bins[digit], sums[1]);
    publish(status, SO_FAR, before + total);
    shifts[digit] = before - start;
    __syncthreads();

    // Keys with one digit are now neighbours, here and in the output.
    warpreel_phase("store");
    int length = count - blockIdx.x * TILE;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        int i = row * DIGITS + threadIdx.x;
        uint32_t key = tile[i], shift = shifts[byte_of(key, byte)];
        if (i < length)
            out[shift + i] = key;
    }
}

// The scratch holds the bins of every place, then the statuses of every place, then spare keys.
inline size_t words_to_clear(size_t count) {
    return PLACES * DIGITS * (1 + (size_t)tiles_for(count, TILE));
}

extern "C" size_t tuned_sort_scratch_bytes(size_t count) {
    return (words_to_clear(count) + count) * sizeof(uint32_t);
}

extern "C" cudaError_t tuned_sort(const uint32_t *in, uint32_t *out, size_t count, void *scratch,
                                  cudaStream_t stream) {
    if (!can_take(count, in, out) || !scratch || (uintptr_t)scratch % sizeof(Status) != 0)
        return cudaErrorInvalidValue;
    uint32_t *bins = (uint32_t *)scratch, *statuses = bins + PLACES * DIGITS;
    uint32_t *spare = bins + words_to_clear(count);
    if (cudaError_t status = cudaMemsetAsync(bins, 0, (spare - bins) * sizeof *bins, stream))
        return status;
    if (cudaError_t status =
            launch_count_bytes<PLACES>((const uint8_t *)in, bins, count * sizeof *in, stream))
        return status;
    int tiles = tiles_for(count, TILE);
    for (int byte = 0; byte < PLACES; byte++) {
        uint32_t *target = in == spare ? out : spare;
        sort_digit<<<tiles, DIGITS, 0, stream>>>(in, target, bins, statuses, byte, (int)count);
        in = target;
        bins += DIGITS;
        statuses += tiles * DIGITS;
    }
    return cudaGetLastError();
}

} // namespace tuned
