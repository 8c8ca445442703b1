// What a reel says of a run in which --sample skipped blocks.
#include "tracer/reel/reel.h"

#include "tracer/base/file.h"
#include "tracer/base/phrase.h"

bool reel_is_sampled(const Reel *reel) {
    for (size_t i = 0; i < reel->launches.count; i++)
        if (reel->launches.items[i].sampled_blocks > 0)
            return true;
    return false;
}

bool reel_follows_incomplete(const Reel *reel) {
    for (size_t i = 0; i < reel->launches.count; i++)
        if (reel->launches.items[i].follows_incomplete)
            return true;
    return false;
}

bool reel_is_incomplete_at(const Reel *reel, Space space, uint64_t address) {
    for (size_t i = 0; i < reel->launches.count; i++) {
        const ReelArray *array = reel_array_at(&reel->launches.items[i], space, address);
        if (array && array->is_incomplete)
            return true;
    }
    return false;
}

static Phrase format_place(const Reel *reel, const ReelFinding *finding) {
    if (finding->places.count == 0 || finding->places.items[0].location.source == REEL_NONE)
        return (Phrase){""};
    ReelLocation location = finding->places.items[0].location;
    return phrase(" at %s:%u", file_base_name(reel->sources.items[location.source].path),
                  location.line);
}

void reel_withhold_finding(Reel *reel, ReelFinding *finding) {
    reel_note(reel,
              "What looked like %s%s is no finding, because it may come from data that skipped "
              "blocks would have written. A run without --sample tells.",
              FINDING_KINDS[finding->kind].title, format_place(reel, finding).text);
    reel_finding_free(finding);
}

bool reel_add_host_finding(Reel *reel, ReelFinding finding) {
    if (!reel->host_saw_incomplete)
        return reel_add_finding(reel, finding);
    reel_withhold_finding(reel, &finding);
    return false;
}
