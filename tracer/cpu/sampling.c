#include "tracer/cpu/sampling.h"

#include "tracer/cpu/execute/scheduler.h"
#include "tracer/cpu/suspects.h"
#include "tracer/trace/scaling.h"

#include <stdlib.h>

// How a kernel's blocks may depend on each other while they run.
typedef struct {
    bool reads_flags, draws_jobs;
} BlockTies;

static BlockTies find_ties(const Plan *plan) {
    BlockTies ties = {0};
    for (size_t i = 0; i < plan->accesses.count; i++) {
        uint32_t pc = plan->accesses.items[i];
        const Instruction *access = &plan->program->instructions.items[pc];
        if (access->space == PTX_SHARED || access->flags & FLAG_MBARRIER)
            continue;
        ties.reads_flags |= suspects_reads_flag(plan, pc);
        ties.draws_jobs |= plan->machine_code->ops[pc].wait_role == WAIT_DRAWS;
    }
    return ties;
}

static void note_whole(Reel *reel, const char *kernel, const char *why) {
    reel_note(reel, "--sample skipped no block of %s, because %s.", kernel, why);
}

// With a queue of jobs, the blocks of a sample would do the work of all. A look-back draws its
// ticket once, and then reads flags.
static const char *why_whole(const Launch *config, BlockTies ties) {
    if (config->cooperative)
        return "it is a cooperative launch";
    return ties.draws_jobs && !ties.reads_flags ? "its blocks take their work from a counter"
                                                : NULL;
}

BlockSample *sampling_choose(const EngineHost *host, const Launch *config, const Plan *plan) {
    if (host->sample_blocks == 0 || dim3_volume(config->grid) <= host->sample_blocks)
        return NULL;
    Reel *reel = recorder_reel(host->recorder);
    BlockTies ties = find_ties(plan);
    const char *why = why_whole(config, ties);
    if (why) {
        char *name = ptx_demangle(config->kernel->name);
        note_whole(reel, name, why);
        free(name);
        return NULL;
    }
    const RecorderOptions *options = recorder_options(host->recorder);
    LIST(uint64_t) named = {0};
    for (size_t i = 0; i < options->block_count; i++) {
        uint64_t index =
            block_choice_index(options->blocks[i], (uint32_t)reel->launches.count, config->grid);
        if (index != NO_BLOCK)
            *LIST_ADD(named) = index;
    }
    BlockSample *sample = block_sample_new((SampleRequest){
        config->grid, host->sample_blocks, ties.reads_flags, named.items, named.count});
    free(named.items);
    if (sample->blocks.count < sample->grid_blocks)
        return sample;
    block_sample_free(sample);
    return NULL;
}

// Returns whether the launch can go on as a sample.
static bool run_up_to(LaunchState *launch, GlobalState *global, LaunchResults *results,
                      uint64_t end) {
    launch->block_count = end;
    if (results->blocks_done < end)
        scheduler_run(launch, global, results);
    return !results->stop.stopped && !launch->config->sample->is_given_up;
}

void sampling_run(LaunchState *launch, GlobalState *global, LaunchResults *results) {
    const BlockSample *sample = launch->config->sample;
    if (!sample) {
        scheduler_run(launch, global, results);
        return;
    }
    size_t fixed = sample->fixed_count, count = sample->blocks.count;
    if (!run_up_to(launch, global, results, fixed))
        return;
    TraceMark *mark = trace_mark_counts(results->trace);
    if (run_up_to(launch, global, results, count))
        trace_scale_counts(results->trace, mark,
                           (double)(sample->grid_blocks - fixed) / (double)(count - fixed));
    trace_mark_free(mark);
}

void sampling_record(const BlockSample *sample, Reel *reel, ReelLaunch *record) {
    if (!sample)
        return;
    if (sample->is_given_up) {
        note_whole(reel, reel->kernels.items[record->kernel].name,
                   "the blocks of the sample waited for others. Its counts and its estimate "
                   "include that wait");
        return;
    }
    record->sampled_blocks = sample->blocks.count;
    size_t next = 0; // the first of the sample that is not below the tile
    for (size_t i = 0; i < record->tiles.count; i++) {
        ReelTile *tile = &record->tiles.items[i];
        while (next < sample->blocks.count && sample->sorted[next] < tile->first_block)
            next++;
        tile->skipped_blocks = tile->block_count;
        for (size_t j = next;
             j < sample->blocks.count && sample->sorted[j] - tile->first_block < tile->block_count;
             j++)
            tile->skipped_blocks--;
    }
}
