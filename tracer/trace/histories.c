// Gives each kept block its source-level history, while the budget and the time for that last.
#include "tracer/trace/state.h"

#include "tracer/base/text.h"

// Histories get one share of the budget. A second is for blocks that are named or have a finding,
// and a launch that is named may take more.
enum { BUDGET_SHARES = 4 };

static bool has_room(const BlockTrace *block) {
    const Recorder *recorder = block->launch->recorder;
    bool is_wanted = !trace_samples_block(block->launch, block->index); // for its finding
    for (size_t i = 0; i < recorder->options.block_count; i++)
        is_wanted |=
            block_choice_index(recorder->options.blocks[i], trace_launch_index(block->launch),
                               block->launch->record.grid) == block->index;
    uint64_t shares = is_wanted ? 2 : 1;
    return recorder_is_asked_for_next(recorder) ||
           (recorder->history_bytes < shares * recorder->options.budget_bytes / BUDGET_SHARES &&
            recorder->history_instructions < shares * LIMIT_HISTORY_RUN_INSTRUCTIONS);
}

static OriginalBlock describe(const BlockTrace *block, const ReelBlock *recording) {
    const LaunchTrace *launch = block->launch;
    const Program *program = launch->program;
    uint64_t shared_bytes = program->static_shared_bytes;
    for (size_t i = 0; i < program->shared.count; i++)
        if (program->shared.items[i].is_dynamic)
            shared_bytes = program->shared.items[i].offset + launch->launch->dynamic_shared_bytes;
    return (OriginalBlock){
        launch->host,
        launch->launch,
        program,
        launch->recorder->reel->kernels.items[launch->map->kernel].sites.items,
        block->index,
        recording,
        block->log.entries.count ? block->log.entries.items[block->log.entries.count - 1].warp : 0,
        .is_simulated = launch->estimator != NULL,
        {launch->launch, launch->host->model, trace_launch_index(launch), shared_bytes,
         launch->grid_barrier}};
}

static Twins *twins_for(Recorder *recorder, const PtxFunction *kernel) {
    const LoadedCode *loaded = kernel->module->loaded;
    const StringList *ptx = loaded ? &loaded->twins : recorder->options.twins;
    uint64_t *known = map_insert(&recorder->twins_by_ptx, (uintptr_t)ptx);
    if (*known == 0) {
        *LIST_ADD(recorder->twins) = twins_new(recorder->reel, ptx);
        *known = recorder->twins.count;
    }
    return recorder->twins.items[*known - 1];
}

ReelPacked histories_record(const BlockTrace *block, const ReelBlock *recording) {
    Recorder *recorder = block->launch->recorder;
    if (!recorder->options.keeps_contents || !recorder->options.twins)
        return (ReelPacked){0};
    ReelHistory history = {0};
    if (has_room(block)) {
        OriginalBlock original = describe(block, recording);
        recorder->history_instructions +=
            history_record(twins_for(recorder, original.launch->kernel), &original, &history);
    } else {
        history.cut_reason = text_format("The budget had no room for this block's variables. "
                                         "--record-launch %u keeps them.",
                                         trace_launch_index(block->launch));
    }
    ReelPacked packed = reel_pack_history(&history);
    reel_history_clear(&history);
    recorder->history_bytes += packed.size;
    recorder->spent_bytes += packed.size;
    return packed;
}
