#include "tracer/cpu/execute/commit.h"

#include "tracer/cpu/check/checker.h"

// The block is recorded if it is the first of its kernel to make the mistake, in any launch.
static void commit_detection(Block *block, LaunchResults *results, const Detection *detection) {
    if (!findings_add(&results->findings, block->launch, results->trace, detection))
        return;
    uint64_t key = hash_word(detection_key(detection), (uintptr_t)block->launch->plan);
    if ((*map_insert(results->known_causes, key))++ == 0)
        block->results.must_be_recorded = true;
}

static void commit_output(const BlockResults *own, const EngineHost *host) {
    const char *bytes = own->output.bytes;
    for (size_t i = 0; i < own->chunks.count; i++) {
        OutputChunk chunk = own->chunks.items[i];
        host->output(host->context, chunk.descriptor, bytes, chunk.size);
        bytes += chunk.size;
    }
}

void commit_block(Block *block) {
    BlockResults *own = &block->results;
    LaunchResults *results = block->global->results;
    const EngineHost *host = block->launch->host;
    checks_block_commit(block);
    for (size_t i = 0; i < own->detections.count; i++)
        commit_detection(block, results, &own->detections.items[i]);
    for (size_t i = 0; i < own->notes.count; i++)
        reel_note(recorder_reel(host->recorder), "%s", own->notes.items[i]);
    recorder_reel(host->recorder)->checks_cut_short |= own->checks_cut_short;
    commit_output(own, host);
    if (own->must_be_recorded)
        trace_keep_block(block->trace);
    if (own->stop.stopped)
        launch_stop(&results->stop, own->stop.outcome, own->stop.sticky);
    results->changed_memory |= own->changed_memory;
    results->is_uncacheable |= own->is_uncacheable;
    results_clear(own);
}
