// Data-parallel primitives, written to be read. Hard problems become easy when built from them.
//
//     map.h     map, gather, scatter
//     scan.h    fold, inclusive_scan, exclusive_scan, segmented_scan, mark_heads, last_of_each
//     sort.h    filter, sort_by_key, group_by
//
// Every pointer is a device pointer, and any count from 0 up will do. Values are plain structs or
// numbers. An operator is a struct with a __device__ operator(); for folds and scans it must be
// associative, but need not commute:
//
//     struct Larger {
//         __device__ int operator()(int a, int b) const { return a > b ? a : b; }
//     };
//     primitives::inclusive_scan(in, out, count, Larger());
#ifndef WARPREEL_KERNELS_PRIMITIVES_H
#define WARPREEL_KERNELS_PRIMITIVES_H

#include "map.h"
#include "scan.h"
#include "sort.h"

#endif
