// Executes tex: finds the texture, and has isa/texture.h fetch for each lane.
#include "tracer/cpu/check/footprint.h"
#include "tracer/cpu/check/hangs.h"
#include "tracer/cpu/check/undefined.h"
#include "tracer/cpu/diagnose/faults.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/state/registers.h"

bool access_texture(Warp *warp, uint32_t pc, uint32_t mask) {
    if (!block_take_turn(warp->block))
        return false;
    const Launch *config = warp->launch->config;
    const Instruction *tex = &warp->launch->code[pc];
    uint64_t addresses[WARP_SIZE] = {0};
    uint32_t channels[WARP_SIZE][4] = {0};
    MemoryHome home = HOME_DEVICE;
    for (uint32_t i = 0; i < (tex->mode == MODE_2D ? 3 : 2); i++)
        undefined_use(warp, pc, tex->sources[i], mask, USE_ADDRESS);
    EACH_LANE(lane, mask) {
        uint64_t handle = register_read(warp, tex->sources[0], lane);
        const Texture *texture =
            handle - 1 < config->texture_count ? &config->textures[handle - 1] : NULL;
        Region region = region_find(warp, PTX_GLOBAL, texture ? texture->address : 0);
        if (!texture || !region.storage)
            return report_bad_texture(warp, pc, lane);
        home = home == HOME_DEVICE ? region.storage->home : home;
        uint32_t coordinates[] = {(uint32_t)register_read(warp, tex->sources[1], lane),
                                  (uint32_t)register_read(warp, tex->sources[2], lane)};
        const uint8_t *texels = region.storage->bytes + (texture->address - region.start);
        addresses[lane] =
            texture->address + texture_fetch(texture, texels, tex, coordinates, channels[lane]);
        uint64_t offsets[TEXELS_PER_FETCH];
        for (uint32_t i = texture_sources(texture, tex, coordinates, offsets); i-- > 0;)
            footprint_note_texel(warp, pc, &region, texture->address + offsets[i],
                                 texture->channels * texture->channel_bytes);
        for (uint32_t i = 0; i < tex->destination_count; i++)
            register_write(warp, tex->destinations[i], lane, channels[lane][i]);
    }
    for (uint32_t i = 0; i < tex->destination_count; i++)
        register_tag(warp, tex->destinations[i], mask, ALL_LANES);
    hangs_note_input(warp);
    warp->block->results.is_uncacheable = true;
    trace_access(warp->block->trace, warp->index, pc,
                 &(TracedAccess){SPACE_TEXTURE, mask, addresses, .values = channels, .home = home});
    return true;
}
