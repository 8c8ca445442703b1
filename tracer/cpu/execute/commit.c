#include "tracer/cpu/execute/commit.h"

#include <assert.h>

// Returns whether it is the first time that the kernel makes the mistake, in any launch.
static bool commit_detection(const LaunchState *launch, LaunchResults *results,
                             const Detection *detection) {
    if (!findings_add(&results->findings, launch, results->trace, detection))
        return false;
    uint64_t key = hash_word(detection_key(detection), (uintptr_t)launch->plan);
    return (*map_insert(results->known_causes, key))++ == 0;
}

static void commit_output(const BlockResults *own, const EngineHost *host) {
    const char *bytes = own->output.bytes;
    for (size_t i = 0; i < own->chunks.count; i++) {
        OutputChunk chunk = own->chunks.items[i];
        host->output(host->context, chunk.descriptor, bytes, chunk.size);
        bytes += chunk.size;
    }
}

// Returns whether the block should be recorded.
static bool pass_on(BlockResults *own, const LaunchState *launch, LaunchResults *results) {
    const EngineHost *host = launch->host;
    bool must_be_recorded = own->must_be_recorded;
    for (size_t i = 0; i < own->detections.count; i++)
        must_be_recorded |= commit_detection(launch, results, &own->detections.items[i]);
    for (size_t i = 0; i < own->notes.count; i++)
        reel_note(recorder_reel(host->recorder), "%s", own->notes.items[i]);
    recorder_reel(host->recorder)->checks_cut_short |= own->checks_cut_short;
    commit_output(own, host);
    if (own->stop.stopped)
        launch_stop(&results->stop, own->stop.outcome, own->stop.sticky);
    results->instructions += own->instructions;
    results->changed_memory |= own->changed_memory;
    results->is_uncacheable |= own->is_uncacheable;
    results_clear(own);
    return must_be_recorded;
}

void commit_block(Block *block) {
    assert(!block->journal);
    BlockResults *own = &block->results;
    for (size_t i = 0; i < own->detections.count; i++)
        map_insert(&block->committed_causes, detection_key(&own->detections.items[i]));
    if (pass_on(own, block->launch, block->global->results))
        trace_keep_block(block->trace);
}

bool block_has_news(const Block *block) {
    const BlockResults *own = &block->results;
    bool has_news = block->live_threads || own->stop.stopped || own->must_be_recorded ||
                    own->notes.count > 0 || own->chunks.count > 0 ||
                    trace_samples_block(block->launch->trace, block->index);
    for (size_t i = 0; !has_news && i < own->detections.count; i++)
        has_news = !map_find(&block->committed_causes, detection_key(&own->detections.items[i]));
    return has_news;
}

void commit_results(BlockResults *own, const LaunchState *launch, LaunchResults *results) {
    bool must_be_recorded = pass_on(own, launch, results);
    assert(!must_be_recorded);
}
