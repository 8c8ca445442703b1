// The buffers of a launch with probes: prepares them before it, and reads them into the trace
// after.
#include "tracer/gpu/state.h"

#include <string.h>

#define WORKSPACE_BYTES MIB(16)
#define SMALLEST_LOGS_BYTES MIB(1)
// Every copy of the counter slots is read back and summed, so a large kernel gets fewer.
#define COPIES_BYTES KIB(256)
enum { MOST_COPIES = 32 };

bool recording_open_buffers(GpuEngine *gpu, Error *error) {
    if (gpu->logs)
        return true;
    const Driver *api = &gpu->card->api;
    uint64_t budget = recorder_budget(gpu->host.recorder);
    gpu->logs_size = budget > SMALLEST_LOGS_BYTES ? budget : SMALLEST_LOGS_BYTES;
    gpu->workspace = memory_allocate_range(gpu, WORKSPACE_BYTES);
    void *logs = NULL, *readback = NULL;
    int code = gpu->workspace ? api->cuMemHostAlloc(&readback, WORKSPACE_BYTES, 0)
                              : CUDA_ERROR_OUT_OF_MEMORY;
    code = code ? code : api->cuMemHostAlloc(&logs, gpu->logs_size, CU_HOST_DEVICE_MAP);
    code = code ? code : api->cuMemHostGetDevicePointer(&gpu->logs_address, logs, 0);
    gpu->readback = readback;
    gpu->logs = logs ? memset(logs, 0, gpu->logs_size) : NULL;
    return card_check(gpu->card, code, "allocate the trace buffers", error) ||
           error_set(error, "%s. Lower --budget, or use --no-trace", error->message);
}

void recording_close_buffers(GpuEngine *gpu) {
    if (gpu->logs && !gpu->card->is_lost)
        gpu->card->api.cuMemFreeHost(gpu->logs);
    if (gpu->readback && !gpu->card->is_lost)
        gpu->card->api.cuMemFreeHost(gpu->readback);
    memory_free_range(gpu, gpu->workspace);
}

// Block 0 always writes a log, for the steps of the report.
static void choose_samples(const GpuRecording *recording) {
    WorkspaceHeader *header = recording->header;
    uint64_t blocks[LIMIT_GPU_SAMPLED_BLOCKS] = {0};
    size_t count = trace_sampled_blocks(recording->trace, blocks, COUNT_OF(blocks));
    if (count > COUNT_OF(blocks))
        reel_note(gpu_reel(recording->gpu),
                  "The GPU engine records at most %d blocks of a launch, so some that "
                  "--record-block names were left out.",
                  LIMIT_GPU_SAMPLED_BLOCKS);
    count = count == 0 ? 1 : count < COUNT_OF(blocks) ? count : COUNT_OF(blocks);
    for (size_t i = 0; i < count; i++)
        header->samples[i] = (uint32_t)blocks[i];
    header->sample_count = (uint32_t)count;
    header->logs = recording->gpu->logs_address;
    header->log_bytes = (uint32_t)(recording->gpu->logs_size / count / KIB(1) * KIB(1));
    size_t head = log_head_bytes(recording->rewritten->constants.count);
    size_t room = header->log_bytes > head ? header->log_bytes - head : 0;
    header->warp_log_bytes =
        (uint32_t)(room / recording->warp_count / sizeof(LogRecord) * sizeof(LogRecord));
}

static void lay_out(GpuRecording *recording) {
    WorkspaceHeader *header = recording->header;
    header->copy_bytes = recording->rewritten->slot_count * (uint32_t)sizeof(ProbeCounters);
    uint64_t copies = 1;
    while (copies < MOST_COPIES && copies < dim3_volume(recording->launch->grid) / MOST_COPIES &&
           2 * copies * header->copy_bytes <= COPIES_BYTES)
        copies *= 2;
    header->copy_mask = (uint32_t)copies - 1;
    size_t tile_count = 0, tiles_offset = COUNTERS_OFFSET + copies * header->copy_bytes;
    const ReelTile *tiles = trace_tiles(recording->trace, &tile_count);
    bool by_warp = tile_count > 0 && tiles[0].warp != REEL_NONE;
    header->tiles = tile_count ? recording->gpu->workspace->start + tiles_offset : 0;
    header->blocks_per_tile = tile_count ? (uint32_t)tiles[0].block_count : 1;
    header->tiles_per_block =
        by_warp ? (uint32_t)(tile_count / dim3_volume(recording->launch->grid)) : 1;
    recording->workspace_bytes = tiles_offset + tile_count * sizeof(TileCounters);
}

bool recording_begin(GpuRecording *recording, Error *error) {
    const Card *card = recording->gpu->card;
    recording->header = memset(recording->gpu->readback, 0, sizeof(WorkspaceHeader));
    recording->warp_count =
        (uint32_t)((dim3_volume(recording->launch->block) + WARP_SIZE - 1) / WARP_SIZE);
    choose_samples(recording);
    lay_out(recording);
    if (recording->workspace_bytes > WORKSPACE_BYTES)
        return error_set(error, "a kernel is too long to be counted on the GPU. Use --no-trace, or "
                                "the CPU engine");
    uint64_t workspace = recording->gpu->workspace->start;
    int code = card->api.cuMemsetD8Async(workspace, 0, recording->workspace_bytes, card->stream);
    code = code ? code
                : card->api.cuMemcpyHtoDAsync(workspace, recording->header,
                                              offsetof(WorkspaceHeader, lengths), card->stream);
    return card_check(card, code, "clear the trace buffers", error);
}

// What the host wrote is left as it is, in case the kernel strayed there.
bool recording_fetch(GpuRecording *recording, void *stream) {
    const GpuEngine *gpu = recording->gpu;
    size_t start = offsetof(WorkspaceHeader, lengths);
    return gpu->card->api.cuMemcpyDtoHAsync(gpu->readback + start, gpu->workspace->start + start,
                                            recording->workspace_bytes - start,
                                            stream) == CUDA_SUCCESS &&
           gpu->card->api.cuStreamSynchronize(stream) == CUDA_SUCCESS;
}

void recording_end(GpuRecording *recording, bool is_fetched) {
    for (uint32_t i = 0; i < recording->header->sample_count; i++)
        logs_replay(recording, i);
    if (is_fetched)
        counters_collect(recording);
    else
        reel_note(gpu_reel(recording->gpu),
                  "A fault wipes the GPU's counters, so the counts of the launch that faulted come "
                  "from its recorded blocks alone.");
}
