// Every limit of the product. docs/limits.md states them for users.
#ifndef WARPREEL_BASE_BOUNDS_H
#define WARPREEL_BASE_BOUNDS_H

#include <stdint.h>

#define KIB(count) ((uint64_t)(count) << 10)
#define MIB(count) ((uint64_t)(count) << 20)
#define GIB(count) ((uint64_t)(count) << 30)

// Every simulated device. What depends on the GPU is in tracer/model/gpus.
#define LIMIT_BLOCK_THREADS 1024
#define LIMIT_BLOCK_WARPS 32
#define LIMIT_SM_WARPS 64
#define LIMIT_SMS 1024
#define LIMIT_SM_SHARED_BYTES KIB(512)
#define LIMIT_GPU_NAME_BYTES 120
#define LIMIT_GPU_DESCRIPTION_BYTES KIB(64)
#define LIMIT_LOCAL_BYTES KIB(512)
#define LIMIT_PARAMETER_BYTES 32764
#define LIMIT_CALL_DEPTH 1024
#define LIMIT_HEAP_BYTES GIB(1)
#define LIMIT_DEVICES 8
#define LIMIT_HOST_SHARED_BYTES GIB(8)

// A run.
#define LIMIT_LAUNCHES 200000
#define LIMIT_LAUNCH_THREADS ((uint64_t)1 << 32)
#define LIMIT_PTX_BYTES MIB(64)
#define LIMIT_KERNEL_INSTRUCTIONS (1U << 20)
#define LIMIT_KERNEL_REGISTERS (1U << 18)
#define LIMIT_SHARED_VARIABLES 1023
#define LIMIT_SOURCE_BYTES MIB(4)
#define LIMIT_CACHE_BYTES MIB(512)
#define LIMIT_PCH_LEAST_FREE_BYTES MIB(64) // with less disk space, no headers are precompiled
#define LIMIT_SCANNED_FILES 256            // past this, a compile takes no short cuts
#define LIMIT_FINDINGS 100
#define LIMIT_MODULES 1024 // also of those that the driver API loads, and that NVRTC compiles
#define LIMIT_CONTEXT_STACK 64
#define LIMIT_SYMBOLS 100000
#define LIMIT_HANDLES 2000000
#define LIMIT_CALL_SITES 20000
#define LIMIT_OPERATIONS 400000
#define LIMIT_FAILURE_NOTES 20
#define LIMIT_FEATURE_NAME_BYTES 200
#define LIMIT_LIBRARY_OPERANDS 200000 // of one call; a batch by pointers has three for each product
#define LIMIT_LIBRARY_ELEMENTS ((uint64_t)1 << 32) // of one operand
#define LIMIT_LIBRARY_MESSAGE_BYTES 400
#define LIMIT_PRINTF_BUFFER_BYTES MIB(1)
#define LIMIT_CLOCK_READS 1024 // of a host thread, that are judged one by one
#define LIMIT_NAMED_RANGES 64
#define LIMIT_UNWOUND_FRAMES 512
#define LIMIT_SAMPLE_BLOCKS 1000000     // of --sample
#define LIMIT_JOBS 1024                 // threads that run blocks
#define LIMIT_STRAY_ACCESSES (1U << 24) // that --keep-going skips in one block

// The check for races between streams, and with the host.
#define LIMIT_LOGGED_BYTE_RUNS 4000000 // for one stream and allocation, until the host waits
#define LIMIT_HOST_STEPS 16384
#define LIMIT_SNAPSHOTS 64
#define LIMIT_SNAPSHOT_BYTES MIB(4)
#define LIMIT_SNAPSHOTS_PER_SITE 4
#define LIMIT_STRAY_PAGE_FAULTS 1000

// What the CPU engine's checks remember. Past these they are less exact: see docs/limits.md.
#define LIMIT_BYTEWISE_RACE_BYTES MIB(4)
#define LIMIT_RACE_FLAGS (1U << 20)
#define LIMIT_RACE_OLD_CHUNKS (1U << 20)
#define LIMIT_VECTOR_CLOCK_NODES (2U << 20)
#define LIMIT_UNDEFINED_ORIGINS (1U << 16)
#define LIMIT_KERNEL_SIZES 32
#define LIMIT_POINTER_SEARCH_BYTES (16U << 20)
#define LIMIT_LOCAL_VARIABLES 4095
#define LIMIT_POINTER_ORIGINS 16
#define LIMIT_ALIASED_WORDS (1U << 18)

// What the estimate of a launch keeps. Past these it takes a smaller sample.
#define LIMIT_SM_SAMPLE_STEPS (1U << 19)
#define LIMIT_JOURNAL_BYTES MIB(4) // of the accesses of a batch of blocks that runs ahead
#define LIMIT_L2_SAMPLE_EVENTS (1U << 19)
#define LIMIT_FLAG_VALUES (1U << 19)
#define LIMIT_SCHEDULE_SLICES 6000

// Grading.
#define LIMIT_GRADED_DEVICE_BYTES MIB(384)
#define LIMIT_GRADED_HOST_SHARED_BYTES MIB(128)
#define LIMIT_GRADED_SHARED_FILE_BYTES MIB(256)
#define LIMIT_GRADED_ENGINE_BYTES MIB(600)
#define LIMIT_GRADED_ENGINE_SECONDS 120
#define LIMIT_GRADED_HOST_SECONDS 10
#define LIMIT_GRADED_INSTRUCTIONS 4000000
#define LIMIT_GRADED_INSTRUCTIONS_PER_ELEMENT 300
#define LIMIT_GRADED_OVERRUNS 2
#define LIMIT_GRADED_CALLS_AFTER_FAULT 1000
#define LIMIT_GRADED_COUNT_BYTES 16
#define LIMIT_GRADED_COUNTS_BYTES 1024
#define LIMIT_GRADED_PARTIAL_BYTES KIB(16) // that host code may finish from, or if that is more,
#define LIMIT_GRADED_PARTIAL_SHARE 16      // the inputs' bytes over this
#define LIMIT_SUBMISSION_BYTES MIB(1)
#define LIMIT_SUBMISSION_HEADERS 32
#define LIMIT_NICKNAME_CHARACTERS 24
#define LIMIT_LAB_NAME_BYTES 60
#define LIMIT_OWNER_BYTES 120            // of the name in a personal starter
#define LIMIT_REFERENCE_DRIFT_PERCENT 10 // beyond it, a stored reference is stale
#define LIMIT_FIGURE_GAIN_PERCENT 2      // a useless change that improves a figure by more games it
#define LIMIT_PASTED_ELEMENTS 16         // an answer of no more values is easy to paste in
#define LIMIT_CASE_NUMBER_NAME_BYTES 63
#define LIMIT_FORMULA_CHOICES 8
#define LIMIT_FORMULA_DEPTH 32
#define LIMIT_CLASS_JOBS 4096
#define LIMIT_SLURM_DEFAULT_TASKS 1000
#define LIMIT_SLURM_SUBMITS 3
#define LIMIT_QUIZ_QUESTIONS 500
#define LIMIT_QUIZ_VERSIONS 26 // each has a letter

// What is handed in.
#define LIMIT_UNPACKED_FILE_BYTES MIB(16)
#define LIMIT_STUDENT_BYTES MIB(32)
#define LIMIT_STUDENT_FILES 2000
#define LIMIT_ARCHIVE_DEPTH 2
#define LIMIT_DOWNLOAD_BYTES GIB(4)
#define LIMIT_DOWNLOAD_FILES 200000
#define LIMIT_GRADEBOOK_BYTES MIB(64)

// A reel.
#define LIMIT_DEFAULT_RECORDING_BYTES MIB(32)
#define LIMIT_RECORDING_MEGABYTES 1024
#define LIMIT_BLOCK_EVENTS 131072
#define LIMIT_BLOCK_LOG_BYTES MIB(12)
#define LIMIT_BLOCK_ORIGINS (1U << 21)
#define LIMIT_RECORDINGS_PER_SHAPE 32
#define LIMIT_SEARCH_BATCHES 16 // of LIMIT_TRAIL_BLOCKS, for `inspect --where`
#define LIMIT_STEPS 16384
#define LIMIT_TILES 4096
#define LIMIT_GPU_SAMPLED_BLOCKS 64
#define LIMIT_ORIGINS 64
#define LIMIT_FINDING_BLOCKS 8
#define LIMIT_TRAIL_VALUES 20000
// To complete a trail, a program is traced again this often, with so many more blocks each time.
#define LIMIT_TRAIL_TRACES 8
#define LIMIT_TRAIL_BLOCKS 16
#define LIMIT_GRADED_TRAIL_RUNS 6
#define LIMIT_LAUNCH_ARRAYS 4096
#define LIMIT_OUTPUT_CONTENTS_BYTES MIB(4) // of a graded array, actual and expected together
#define LIMIT_FOLLOWED_CELLS (1U << 27)    // of an allocation, whose writers and reads are recorded
#define LIMIT_LEAST_CONTENTS_BYTES KIB(16) // with less room for an array, a launch keeps none
#define LIMIT_HISTORY_SCALARS 64           // of one array or struct
#define LIMIT_HISTORY_VARIABLES 65536
#define LIMIT_HISTORY_REGISTERS 32768
#define LIMIT_HISTORY_FRAME_BYTES KIB(32)
#define LIMIT_HISTORY_WARP_INSTRUCTIONS 500000
#define LIMIT_HISTORY_BLOCK_INSTRUCTIONS 4000000
#define LIMIT_HISTORY_RUN_INSTRUCTIONS 8000000
#define LIMIT_UNPACKED_BLOCK_BYTES GIB(1)
#define LIMIT_UNPACKED_REEL_BYTES GIB(2)
#define LIMIT_JSON_REPEATED_LINES 20000

// How much of a list the text reports show. Each says how much it leaves out.
#define LIMIT_SUMMARY_GROUPS 8
#define LIMIT_SUMMARY_FINDINGS 5
#define LIMIT_REPORT_LINES 8
#define LIMIT_REPORT_BLOCK_NUMBERS 8
#define LIMIT_REPORT_STEP_ROWS 32
#define LIMIT_DIFF_STEPS 8

// A submission's sandbox.
#define LIMIT_COMPILER_CPU_SECONDS 20
#define LIMIT_COMPILER_IDLE_SECONDS 120
#define LIMIT_CLANG_BYTES MIB(320)
#define LIMIT_NVCC_BYTES MIB(960)
#define LIMIT_COMPILER_FILE_BYTES MIB(32)
#define LIMIT_COMPILER_MESSAGE_BYTES KIB(16)
#define LIMIT_PROGRAM_CPU_SECONDS 5
#define LIMIT_PROGRAM_BYTES MIB(256)
#define LIMIT_PROGRAM_OUTPUT_BYTES MIB(1)
#define LIMIT_CONFINED_STACK_BYTES MIB(8)
#define LIMIT_CONFINED_TASKS 64

// The viewer.
#define LIMIT_LEAST_WIDTH 320
#define LIMIT_LEAST_HEIGHT 180
#define LIMIT_PICTURE_SIDE 8192
#define LIMIT_SMALLEST_TEXT_PERCENT 70
#define LIMIT_LARGEST_TEXT_PERCENT 160
#define LIMIT_SLOWEST_PERCENT 25
#define LIMIT_FASTEST_PERCENT 800
#define LIMIT_DEFAULT_VIDEO_STOPS 60
#define LIMIT_DEFAULT_PAGE_STOPS 300 // that a slide steps through
#define LIMIT_PAGE_BYTES MIB(256)    // of reel files
#define LIMIT_EXPORTED_STOPS 5000
#define LIMIT_GIVEN_SHAPES 8

#endif
