// Texture reads. A position is found in 256ths of a texel, as the hardware finds it.
#include "tracer/isa/texture.h"

#include "tracer/isa/scalar_formats.h"

#include <math.h>

enum { OUTSIDE = -1, WHOLE_WEIGHT = 256 };
// A normalized coordinate is first cut to fixed point, so 0.2f of five texels falls in the first.
enum { COARSE_TEXELS = 8192, COARSE_STEPS = COARSE_TEXELS * WHOLE_WEIGHT };

// The texels on either side of a position along one axis, or OUTSIDE, and the second one's weight.
typedef struct {
    int64_t texels[2];
    int weight;
} TexelPair;

// Wrapping and mirroring need normalized coordinates; without them the hardware clamps.
static int64_t addressed(const Texture *texture, int axis, int64_t index, int64_t size) {
    TextureAddressing addressing = texture->addressing[axis];
    if (index >= 0 && index < size)
        return index;
    if (addressing == TEXTURE_BORDER)
        return OUTSIDE;
    if (addressing == TEXTURE_CLAMP || !texture->normalized_coordinates)
        return index < 0 ? 0 : size - 1;
    int64_t period = addressing == TEXTURE_WRAP ? size : 2 * size;
    int64_t within = (index % period + period) % period;
    return within < size ? within : period - 1 - within;
}

static TexelPair locate(const Texture *texture, const Instruction *tex, int axis,
                        uint32_t coordinate) {
    int64_t size = (int64_t)(axis == 0 ? texture->width : texture->height);
    if (tex->second_type != TYPE_F32) {
        int64_t index = (int32_t)coordinate;
        if (tex->mode == MODE_2D)
            return (TexelPair){{addressed(texture, axis, index, size)}, 0};
        return (TexelPair){{index >= 0 && index < size ? index : OUTSIDE}, 0};
    }
    double position = single_from_bits(coordinate);
    position = isnan(position) ? 0 : fmin(fmax(position, -0x1p30), 0x1p30);
    if (texture->normalized_coordinates && size <= COARSE_TEXELS)
        position = floor(position * COARSE_STEPS) / COARSE_STEPS;
    if (texture->normalized_coordinates)
        position *= (double)size;
    if (texture->linear_filter)
        position = floor((position - 0.5) * WHOLE_WEIGHT + 0.5) / WHOLE_WEIGHT;
    int64_t first = (int64_t)floor(position);
    return (TexelPair){
        {addressed(texture, axis, first, size), addressed(texture, axis, first + 1, size)},
        texture->linear_filter ? (int)((position - (double)first) * WHOLE_WEIGHT) : 0};
}

static uint64_t texel_offset(const Texture *texture, int64_t column, int64_t row) {
    return (uint64_t)row * texture->pitch +
           (uint64_t)column * texture->channels * texture->channel_bytes;
}

static bool reads_floats(const Texture *texture) {
    return texture->channel_kind == CHANNEL_FLOAT || texture->normalized_read;
}

// One channel of a texel, as the 32 bits that a kernel is given.
static uint32_t channel_at(const Texture *texture, const uint8_t *texels, int64_t column,
                           int64_t row, uint32_t channel) {
    uint32_t size = texture->channel_bytes, bits = 0;
    if (column == OUTSIDE || row == OUTSIDE)
        return single_to_bits(texture->border[channel]);
    memcpy(&bits, texels + texel_offset(texture, column, row) + (size_t)channel * size, size);
    if (texture->channel_kind == CHANNEL_FLOAT)
        return size == 2 ? single_to_bits((float)format_value(TYPE_F16, bits)) : bits;
    bool is_signed = texture->channel_kind == CHANNEL_SIGNED;
    int64_t value = (int64_t)type_extend((is_signed ? TYPE_S8 : TYPE_U8) + size / 2, bits);
    if (!texture->normalized_read)
        return (uint32_t)value;
    double highest = (double)(((uint64_t)1 << (8 * size - is_signed)) - 1);
    return single_to_bits((float)fmax((double)value / highest, -1));
}

// The four weights are 256ths too, and add up to one.
static uint32_t filtered(const Texture *texture, const uint8_t *texels, TexelPair across,
                         TexelPair down, uint32_t channel) {
    int both = (across.weight * down.weight + WHOLE_WEIGHT / 2) / WHOLE_WEIGHT;
    const int weights[] = {WHOLE_WEIGHT - across.weight - down.weight + both, across.weight - both,
                           down.weight - both, both};
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        if (weights[i] == 0)
            continue;
        uint32_t bits =
            channel_at(texture, texels, across.texels[i % 2], down.texels[i / 2], channel);
        sum += (double)single_from_bits(bits) * weights[i];
    }
    return (uint32_t)format_bits(TYPE_F32, sum / WHOLE_WEIGHT, ROUND_NEAREST);
}

static int64_t nearest(TexelPair span) {
    int64_t texel = span.texels[span.weight >= WHOLE_WEIGHT / 2];
    return texel == OUTSIDE ? 0 : texel;
}

uint64_t texture_nearest(const Texture *texture, const Instruction *tex,
                         const uint32_t *coordinates) {
    int64_t row = tex->mode == MODE_2D ? nearest(locate(texture, tex, 1, coordinates[1])) : 0;
    return texel_offset(texture, nearest(locate(texture, tex, 0, coordinates[0])), row);
}

uint32_t texture_sources(const Texture *texture, const Instruction *tex,
                         const uint32_t *coordinates, uint64_t offsets[TEXELS_PER_FETCH]) {
    TexelPair across = locate(texture, tex, 0, coordinates[0]);
    TexelPair down = locate(texture, tex, 1, tex->mode == MODE_2D ? coordinates[1] : 0);
    uint32_t count = 0;
    for (int y = 0; y <= (down.weight && reads_floats(texture)); y++)
        for (int x = 0; x <= (across.weight && reads_floats(texture)); x++)
            if (across.texels[x] != OUTSIDE && down.texels[y] != OUTSIDE)
                offsets[count++] = texel_offset(texture, across.texels[x], down.texels[y]);
    return count;
}

uint64_t texture_fetch(const Texture *texture, const uint8_t *texels, const Instruction *tex,
                       const uint32_t *coordinates, uint32_t *channels) {
    TexelPair across = locate(texture, tex, 0, coordinates[0]);
    // One dimension is the top edge of two, so filtering blends in half of any border.
    TexelPair down = locate(texture, tex, 1, tex->mode == MODE_2D ? coordinates[1] : 0);
    bool blends = (across.weight || down.weight) && reads_floats(texture);
    for (uint32_t channel = 0; channel < 4; channel++) {
        if (channel >= texture->channels)
            channels[channel] = 0;
        else if (blends)
            channels[channel] = filtered(texture, texels, across, down, channel);
        else
            channels[channel] =
                channel_at(texture, texels, across.texels[0], down.texels[0], channel);
    }
    return texture_nearest(texture, tex, coordinates);
}
