#include "tracer/cpu/state/results.h"

#include <assert.h>
#include <stdlib.h>

void results_detect(BlockResults *results, Detection detection) {
    assert(detection.explain && detection.evidence);
    results->is_uncacheable = true;
    uint64_t *known = map_insert(&results->detections_by_key, detection_key(&detection));
    if (*known == 0) {
        detection.evidence = alloc_copy(detection.evidence, detection.evidence_size);
        detection.count = 0;
        *LIST_ADD(results->detections) = detection;
        *known = results->detections.count;
    }
    results->detections.items[*known - 1].count++;
}

void results_note(BlockResults *results, char *note) {
    *LIST_ADD(results->notes) = note;
}

void results_cut_short(BlockResults *results, char *note) {
    results->checks_cut_short = true;
    results_note(results, note);
}

void results_print(BlockResults *results, int descriptor, const char *bytes, size_t size) {
    results->is_uncacheable = true;
    *LIST_ADD(results->chunks) = (OutputChunk){descriptor, size};
    text_add(&results->output, size ? bytes : "", size);
}

void results_clear(BlockResults *results) {
    for (size_t i = 0; i < results->detections.count; i++)
        free((void *)results->detections.items[i].evidence);
    for (size_t i = 0; i < results->notes.count; i++)
        free(results->notes.items[i]);
    free(results->detections.items);
    map_free(&results->detections_by_key);
    free((void *)results->notes.items);
    free(results->chunks.items);
    text_free(&results->output);
    *results = (BlockResults){.stop = results->stop};
}
