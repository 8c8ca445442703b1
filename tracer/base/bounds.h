// Every limit of the product. docs/limits.md states them for users.
#ifndef WARPREEL_BASE_BOUNDS_H
#define WARPREEL_BASE_BOUNDS_H

#include <stdint.h>

#define KIB(count) ((uint64_t)(count) << 10)
#define MIB(count) ((uint64_t)(count) << 20)
#define GIB(count) ((uint64_t)(count) << 30)

// The simulated device.
#define LIMIT_BLOCK_THREADS 1024
#define LIMIT_BLOCK_WARPS 32
#define LIMIT_SHARED_BYTES KIB(48)
#define LIMIT_SHARED_BYTES_OPT_IN KIB(227)
#define LIMIT_LOCAL_BYTES KIB(512)
#define LIMIT_PARAMETER_BYTES 32764
#define LIMIT_DEVICE_BYTES GIB(8)
#define LIMIT_MULTIPROCESSORS 8
#define LIMIT_BLOCKS_PER_MULTIPROCESSOR 32
#define LIMIT_THREADS_PER_MULTIPROCESSOR 2048
#define LIMIT_CALL_DEPTH 1024

// A run.
#define LIMIT_LAUNCHES 200000
#define LIMIT_LAUNCH_THREADS ((uint64_t)1 << 32)
#define LIMIT_PTX_BYTES MIB(64)
#define LIMIT_KERNEL_INSTRUCTIONS (1U << 20)
#define LIMIT_KERNEL_REGISTERS (1U << 18)
#define LIMIT_SOURCE_BYTES MIB(4)
#define LIMIT_FINDINGS 100

// A reel.
#define LIMIT_DEFAULT_RECORDING_BYTES MIB(32)
#define LIMIT_BLOCK_EVENTS 65536
#define LIMIT_STEPS 16384
#define LIMIT_TILES 4096
#define LIMIT_ORIGINS 64
#define LIMIT_UNPACKED_BLOCK_BYTES GIB(1)
#define LIMIT_UNPACKED_REEL_BYTES GIB(2)
#define LIMIT_JSON_REPEATED_LINES 20000

#endif
