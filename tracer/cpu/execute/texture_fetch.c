// Executes tex: finds the texture, and has isa/texture.h fetch for each lane.
#include "tracer/cpu/check/footprint.h"
#include "tracer/cpu/check/hangs.h"
#include "tracer/cpu/check/undefined.h"
#include "tracer/cpu/diagnose/faults.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/state/registers.h"
#include "tracer/cpu/state/writable.h"

typedef struct {
    Warp *warp;
    uint32_t pc;
    uint64_t nearest[WARP_SIZE]; // the address of each lane's nearest texel
    uint32_t channels[WARP_SIZE][4];
    MemoryHome home;
} Fetch;

// In SPACE_GLOBAL the lanes have the texels that they read, for the footprint. In SPACE_TEXTURE
// they have the nearest, which the trace follows itself unless the block runs ahead.
static void note_texels(const Fetch *fetch, const Region *region, LaneAddresses lanes) {
    Block *block = fetch->warp->block;
    for (uint32_t rest = lanes.mask; rest; rest &= ~lanes.mask) {
        DeferredAccess read = {region->storage, region->start, .block = block->index,
                               fetch->warp->index};
        lanes.mask = rest;
        if (!(read.pattern = patterns_find(&block->patterns, &lanes, &read.origin))) {
            lanes.mask = lane_bit(lanes_first(rest));
            read.pattern = patterns_find(&block->patterns, &lanes, &read.origin);
        }
        if (block->journal)
            journal_add(block->journal, &read, false);
        else
            footprint_note(block->launch, block->global, &read);
    }
}

static void fetch_lanes(Fetch *fetch, const Texture *texture, const Region *region, uint32_t mask) {
    Warp *warp = fetch->warp;
    const Instruction *tex = &warp->launch->code[fetch->pc];
    const uint8_t *texels = region->storage->bytes + (texture->address - region->start);
    uint64_t sources[TEXELS_PER_FETCH][WARP_SIZE] = {0};
    uint32_t readers[TEXELS_PER_FETCH] = {0};
    EACH_LANE(lane, mask) {
        uint32_t coordinates[] = {(uint32_t)register_read(warp, tex->sources[1], lane),
                                  (uint32_t)register_read(warp, tex->sources[2], lane)};
        fetch->nearest[lane] = texture->address + texture_fetch(texture, texels, tex, coordinates,
                                                                fetch->channels[lane]);
        uint64_t offsets[TEXELS_PER_FETCH];
        for (uint32_t i = texture_sources(texture, tex, coordinates, offsets); i-- > 0;) {
            sources[i][lane] = texture->address + offsets[i];
            readers[i] |= lane_bit(lane);
        }
        for (uint32_t i = 0; i < tex->destination_count; i++)
            register_write(warp, tex->destinations[i], lane, fetch->channels[lane][i]);
    }
    uint32_t width = texture->channels * texture->channel_bytes;
    for (uint32_t i = 0; i < TEXELS_PER_FETCH; i++)
        note_texels(fetch, region,
                    (LaneAddresses){fetch->pc, readers[i], width, SPACE_GLOBAL, sources[i]});
    if (warp->block->journal)
        note_texels(fetch, region,
                    (LaneAddresses){fetch->pc, mask, 1, SPACE_TEXTURE, fetch->nearest});
    fetch->home = fetch->home == HOME_DEVICE ? region->storage->home : fetch->home;
}

// Fetches for the first lane of `rest`, and all others with its texture. Returns them; 0 if the
// launch must stop.
static uint32_t fetch_some(Fetch *fetch, uint32_t rest, uint32_t all) {
    Warp *warp = fetch->warp;
    const Launch *config = warp->launch->config;
    uint32_t reg = warp->launch->code[fetch->pc].sources[0], mask = 0;
    uint64_t handle = register_read(warp, reg, lanes_first(rest));
    const Texture *texture =
        handle - 1 < config->texture_count ? &config->textures[handle - 1] : NULL;
    Region region = region_find(warp, PTX_GLOBAL, texture ? texture->address : 0);
    if (!texture || !region.storage)
        return report_bad_texture(warp, fetch->pc, lanes_first(rest));
    EACH_LANE(lane, rest) {
        mask |= register_read(warp, reg, lane) == handle ? lane_bit(lane) : 0;
    }
    const Journal *journal = warp->block->journal;
    if (journal &&
        (mask != all || !journal_has_room(journal) ||
         launch_may_write(warp->launch, region.storage)) &&
        !block_take_turn(warp->block))
        return 0;
    fetch_lanes(fetch, texture, &region, mask);
    return mask;
}

bool access_texture(Warp *warp, uint32_t pc, uint32_t mask) {
    const Instruction *tex = &warp->launch->code[pc];
    Fetch fetch = {warp, pc, .home = HOME_DEVICE};
    for (uint32_t i = 0; i < (tex->mode == MODE_2D ? 3 : 2); i++)
        undefined_use(warp, pc, tex->sources[i], mask, USE_ADDRESS);
    for (uint32_t rest = mask, fetched = 0; rest; rest &= ~fetched)
        if (!(fetched = fetch_some(&fetch, rest, mask)))
            return false;
    for (uint32_t i = 0; i < tex->destination_count; i++)
        register_tag(warp, tex->destinations[i], mask, ALL_LANES);
    hangs_note_input(warp);
    warp->block->results.is_uncacheable = true;
    trace_access(warp->block->trace, warp->index, pc,
                 &(TracedAccess){SPACE_TEXTURE, mask, fetch.nearest, .values = fetch.channels,
                                 .home = fetch.home, .is_deferred = warp->block->journal != NULL});
    return true;
}
