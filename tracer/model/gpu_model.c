#include "tracer/model/gpu_model.h"

#include "tracer/base/bounds.h"
#include "tracer/base/numbers.h"

#include <assert.h>

enum { NS_PER_MICROSECOND = 1000, BITS_PER_BYTE = 8, DRAM_TRANSFERS_PER_CLOCK = 2 };

// docs/limits.md and docs/runtime.md state these figures for users.
const GpuModel GPU_MODEL_SMALL = {
    .name = "warpreel simulated GPU",
    .compute_capability = 75,
    .sm_count = 8,
    .hang_check_sm_count = 132,
    .sm = {.max_threads = 2048,
           .max_blocks = 32,
           .registers = 65536,
           .shared_bytes = KIB(228),
           .reserved_shared_bytes = KIB(1),
           .clock_mhz = 1000,
           .issue_width = 2,
           .float_double_ratio = 2},
    .launch = {.max_grid = {INT32_MAX, 65535, 65535},
               .max_block = {LIMIT_BLOCK_THREADS, LIMIT_BLOCK_THREADS, 64},
               .max_block_threads = LIMIT_BLOCK_THREADS,
               .shared_bytes = KIB(48),
               .shared_bytes_opt_in = KIB(227),
               .overhead_ns = 3000},
    .memory = {.global_bytes = GIB(8),
               .constant_bytes = KIB(64),
               .l2_bytes = MIB(4),
               .clock_mhz = 5000,
               .bus_bits = 256},
    .texture = {.max_width = 131072,
                .max_height = 65536,
                .max_linear_width = 1 << 28,
                .alignment = 512,
                .pitch_alignment = 32},
    .host = {.issue_ns = 2000,
             .copy_latency_ns = 2000,
             .pinned_gb_per_s = 12,
             .pageable_gb_per_s = 6,
             .copy_engines = 2},
};

uint32_t model_thread_registers(const GpuModel *model) {
    return model->sm.registers / model->sm.max_threads;
}

uint32_t model_blocks_per_sm(const GpuModel *model, uint64_t threads, uint64_t shared_bytes) {
    assert(threads > 0);
    uint64_t warps = (threads - 1) / WARP_SIZE + 1;
    uint64_t by_threads = model->sm.max_threads / WARP_SIZE / warps;
    uint64_t by_shared =
        model->sm.shared_bytes / larger(shared_bytes + model->sm.reserved_shared_bytes, 1);
    return (uint32_t)smaller(smaller(by_threads, by_shared), model->sm.max_blocks);
}

uint64_t model_resident_blocks(const GpuModel *model, uint64_t threads, uint64_t shared_bytes) {
    return model->sm_count * larger(model_blocks_per_sm(model, threads, shared_bytes), 1);
}

uint64_t model_max_resident_blocks(const GpuModel *model, uint64_t threads) {
    return (uint64_t)model->hang_check_sm_count * model_blocks_per_sm(model, threads, 0);
}

uint64_t model_launch_ns(const GpuModel *model, uint64_t blocks, uint64_t warp_instructions) {
    assert(blocks > 0);
    uint64_t clocks = warp_instructions / smaller(blocks, model->sm_count) / model->sm.issue_width;
    return model->launch.overhead_ns + clocks * NS_PER_MICROSECOND / model->sm.clock_mhz;
}

// The peak that a program computes from memoryClockRate and memoryBusWidth.
static uint64_t dram_gb_per_s(const MemoryModel *memory) {
    return (uint64_t)memory->clock_mhz * DRAM_TRANSFERS_PER_CLOCK * memory->bus_bits /
           BITS_PER_BYTE / NS_PER_MICROSECOND;
}

static uint64_t copy_gb_per_s(const GpuModel *model, OperationKind kind, bool is_pinned) {
    if (kind == OPERATION_MEMSET)
        return dram_gb_per_s(&model->memory);
    // Each byte is read and then written.
    if (kind == OPERATION_COPY_ON_DEVICE)
        return dram_gb_per_s(&model->memory) / 2;
    return is_pinned ? model->host.pinned_gb_per_s : model->host.pageable_gb_per_s;
}

uint64_t model_copy_ns(const GpuModel *model, OperationKind kind, uint64_t bytes, bool is_pinned) {
    assert(kind != OPERATION_LAUNCH);
    return model->host.copy_latency_ns + bytes / copy_gb_per_s(model, kind, is_pinned);
}
