// What the scans share: the serial scan, and the step from one block to any number of values.
//
// A kernel here scans one tile of the input in each block. If there are several tiles, their
// totals are scanned in the same way, and each tile then adds the total of those before it.
#ifndef WARPREEL_KERNELS_SCAN_H
#define WARPREEL_KERNELS_SCAN_H

#include "../gallery.h"

enum ScanKind { INCLUSIVE, EXCLUSIVE };

struct TileScan {
    void (*kernel)(const int *in, int *out, int count);
    ScanKind kind;
    int least, most;                // values in a tile: powers of two
    int values_per_thread;          // so a block has tile / values_per_thread threads
    int (*shared_values)(int tile); // of dynamic shared memory; may be null
};

inline void scan_serially(const Array<int> &in, Array<int> &out, ScanKind kind) {
    int sum = 0;
    for (int i = 0; i < in.count; i++) {
        out[i] = kind == INCLUSIVE ? sum + in[i] : sum;
        sum += in[i];
    }
}

// Nothing comes after the last tile, so its total is not needed: `tiles` leaves it out.
__global__ void tile_totals(const int *in, const int *out, int *totals, int tiles, int tile,
                            ScanKind kind) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= tiles)
        return;
    int last = (i + 1) * tile - 1;
    totals[i] = kind == INCLUSIVE ? out[last] : out[last] + in[last];
}

// Thread i works on the i-th value after the first tile.
__global__ void add_earlier_tiles(const int *totals, const int *scanned, int *out, int count,
                                  int tile, ScanKind kind) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (tile + i >= count)
        return;
    int before = i / tile;
    out[tile + i] += kind == INCLUSIVE ? scanned[before] : scanned[before] + totals[before];
}

inline void scan_in_tiles(TileScan scan, const int *in, int *out, int count) {
    int tile = scan.least;
    while (tile < count && tile < scan.most)
        tile *= 2;
    int tiles = blocks_for(count, tile);
    size_t shared_bytes = scan.shared_values ? scan.shared_values(tile) * sizeof(int) : 0;
    scan.kernel<<<tiles, tile / scan.values_per_thread, shared_bytes>>>(in, out, count);
    if (tiles == 1)
        return;
    Array<int> totals(tiles - 1), scanned(tiles - 1);
    tile_totals<<<blocks_for(tiles - 1), THREADS>>>(in, out, totals.device(), tiles - 1, tile,
                                                    scan.kind);
    scan_in_tiles(scan, totals.device(), scanned.device(), tiles - 1);
    add_earlier_tiles<<<blocks_for(count - tile), THREADS>>>(totals.device(), scanned.device(), out,
                                                             count, tile, scan.kind);
}

// Gives the program's exit status.
inline int check_scan(const Array<int> &in, Array<int> &out, ScanKind kind) {
    Array<int> expected(in.count);
    scan_serially(in, expected, kind);
    show("in", in);
    return check(out, expected);
}

// A whole program: scans `count` digits and checks the result.
inline int run_scan(TileScan scan, int count) {
    Array<int> in(count), out(count);
    fill_digits(in);
    scan_in_tiles(scan, in.upload(), out.device(), count);
    return check_scan(in, out, scan.kind);
}

#endif
