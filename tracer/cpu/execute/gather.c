#include "tracer/cpu/execute/gather.h"

#include "tracer/engine/byte_set.h"

#include <string.h>

// Up to this many bytes, looking at all between the lanes is quicker than looking at each lane.
enum { SMALL_EXTENT_BYTES = 1024 };

// Returns a call of a SPECIALIZED function, with the pattern's width as a constant.
#define BY_WIDTH(pattern, function, ...)                                                           \
    ((pattern)->width == 4    ? function(__VA_ARGS__, 4)                                           \
     : (pattern)->width == 8  ? function(__VA_ARGS__, 8)                                           \
     : (pattern)->width == 16 ? function(__VA_ARGS__, 16)                                          \
     : (pattern)->width == 2  ? function(__VA_ARGS__, 2)                                           \
                              : function(__VA_ARGS__, 1))

SPECIALIZED void gather_lanes(const uint8_t *restrict bytes, uint64_t offset,
                              const LanePattern *restrict pattern, uint8_t *restrict values,
                              size_t width) {
    if (pattern->is_consecutive) {
        memcpy(values, bytes + pattern_address(pattern, offset, 0), WARP_SIZE * width);
        return;
    }
    EACH_LANE(lane, pattern->mask == ALL_LANES ? 0 : pattern->mask) {
        memcpy(values + lane * width, bytes + pattern_address(pattern, offset, lane), width);
    }
    for (uint32_t group = 0; pattern->mask == ALL_LANES && group < LANE_GROUPS; group++) {
        uint32_t first = group * GROUP_LANES;
        const uint8_t *start = bytes + pattern_address(pattern, offset, first);
        uint8_t *row = values + first * width;
        if (pattern->consecutive_groups >> group & 1)
            memcpy(row, start, GROUP_LANES * width);
        else if (pattern->uniform_groups >> group & 1)
            for (uint32_t i = 0; i < GROUP_LANES; i++)
                memcpy(row + i * width, start, width);
        else
            for (uint32_t i = 0; i < GROUP_LANES; i++)
                memcpy(row + i * width, bytes + pattern_address(pattern, offset, first + i), width);
    }
}

VECTORIZED void gather(const uint8_t *bytes, uint64_t offset, const LanePattern *pattern,
                       uint8_t *values) {
    BY_WIDTH(pattern, gather_lanes, bytes, offset, pattern, values);
}

SPECIALIZED uint32_t agreeing_lanes(const uint8_t *one, const uint8_t *other, size_t width) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
        uint32_t differences = 0;
        for (size_t byte = 0; byte < width; byte += sizeof differences) {
            uint32_t first = 0, second = 0;
            memcpy(&first, one + lane * width + byte, width < 4 ? width : 4);
            memcpy(&second, other + lane * width + byte, width < 4 ? width : 4);
            differences |= first ^ second;
        }
        lanes |= LANE_BITS[lane] & (0U - (differences == 0));
    }
    return lanes;
}

VECTORIZED uint32_t rows_agree(const LanePattern *pattern, const uint8_t *one,
                               const uint8_t *other) {
    return BY_WIDTH(pattern, agreeing_lanes, one, other) & pattern->mask;
}

SPECIALIZED uint32_t scatter_lanes(uint8_t *restrict bytes, uint64_t offset,
                                   const LanePattern *restrict pattern,
                                   const uint8_t *restrict values, size_t width) {
    uint32_t unchanged = 0;
    pattern_prefetch(pattern, offset, bytes, 0, 1);
    if (pattern->is_consecutive) {
        uint8_t *row = bytes + pattern_address(pattern, offset, 0);
        unchanged = agreeing_lanes(row, values, width);
        memcpy(row, values, WARP_SIZE * width);
        return unchanged;
    }
    if (pattern->ascends && pattern->mask == ALL_LANES) {
        _Alignas(32) uint8_t old[WIDEST_ROW_BYTES];
        gather_lanes(bytes, offset, pattern, old, width);
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            memcpy(bytes + pattern_address(pattern, offset, lane), values + lane * width, width);
        return agreeing_lanes(old, values, width);
    }
    EACH_LANE(lane, pattern->mask) {
        uint8_t *place = bytes + pattern_address(pattern, offset, lane);
        unchanged |= LANE_BITS[lane] & (0U - (memcmp(place, values + lane * width, width) == 0));
        memcpy(place, values + lane * width, width);
    }
    return unchanged;
}

VECTORIZED uint32_t scatter(uint8_t *bytes, uint64_t offset, const LanePattern *pattern,
                            const uint8_t *values) {
    return BY_WIDTH(pattern, scatter_lanes, bytes, offset, pattern, values);
}

SPECIALIZED uint32_t update_lanes(uint8_t *bytes, uint64_t offset, const LanePattern *pattern,
                                  AtomicRows rows, size_t width) {
    bool is_sum = rows.instruction->mode == MODE_ADD && type_is_integer(rows.instruction->type);
    uint32_t unchanged = 0;
    pattern_prefetch(pattern, offset, bytes, 0, 1);
    EACH_LANE(lane, is_sum ? pattern->mask : 0) {
        uint8_t *place = bytes + pattern_address(pattern, offset, lane);
        uint64_t found = 0, operand = 0;
        memcpy(&found, place, width);
        memcpy(&operand, rows.operands[0] + lane * width, width);
        uint64_t left = found + operand;
        unchanged |= (uint32_t)(operand == 0) << lane;
        memcpy(place, &left, width);
        memcpy(rows.left + lane * width, &left, width);
        memcpy(rows.found + lane * width, &found, width);
    }
    EACH_LANE(lane, is_sum ? 0 : pattern->mask) {
        uint8_t *place = bytes + pattern_address(pattern, offset, lane);
        uint64_t found = 0, operands[2] = {0};
        memcpy(&found, place, width);
        memcpy(&operands[0], rows.operands[0] + lane * width, width);
        if (rows.operands[1])
            memcpy(&operands[1], rows.operands[1] + lane * width, width);
        uint64_t left =
            rows.function(rows.instruction, found, operands, pattern->space == SPACE_SHARED);
        unchanged |= (uint32_t)(memcmp(&left, &found, width) == 0) << lane;
        memcpy(place, &left, width);
        memcpy(rows.left + lane * width, &left, width);
        memcpy(rows.found + lane * width, &found, width);
    }
    return unchanged;
}

uint32_t update(uint8_t *bytes, uint64_t offset, const LanePattern *pattern,
                const AtomicRows *rows) {
    return pattern->width == 4   ? update_lanes(bytes, offset, pattern, *rows, 4)
           : pattern->width == 8 ? update_lanes(bytes, offset, pattern, *rows, 8)
                                 : update_lanes(bytes, offset, pattern, *rows, 2);
}

static inline bool is_surely_defined(const Storage *storage, uint64_t offset,
                                     const LanePattern *pattern) {
    uint64_t low = offset + (uint64_t)pattern->low, high = offset + (uint64_t)pattern->high;
    if (!storage->defined || high <= storage->defined_until)
        return true;
    if (high - low > SMALL_EXTENT_BYTES)
        return false;
    uint64_t missing = 0, last = (high - 1) / 64;
    for (uint64_t word = low / 64, wanted = UINT64_MAX << low % 64; word <= last; word++) {
        uint64_t bits = 0;
        memcpy(&bits, storage->defined + word * 4, sizeof bits);
        missing |=
            ~bits & wanted & (word == last ? UINT64_MAX >> (63 - (high - 1) % 64) : UINT64_MAX);
        wanted = UINT64_MAX;
    }
    return !missing;
}

uint32_t lanes_undefined(const Storage *storage, uint64_t offset, const LanePattern *pattern) {
    if (is_surely_defined(storage, offset, pattern))
        return 0;
    uint32_t undefined = 0, width = pattern->width;
    EACH_LANE(lane, pattern->mask) {
        uint64_t place = pattern_address(pattern, offset, lane);
        undefined |= (uint32_t)(storage_undefined(storage->defined, place, width) != 0) << lane;
    }
    return undefined;
}

void lanes_define(Storage *storage, uint64_t offset, const LanePattern *pattern) {
    if (is_surely_defined(storage, offset, pattern))
        return;
    EACH_LANE(lane, pattern->run_starts) {
        uint64_t start = pattern_address(pattern, offset, lane);
        uint64_t end = start + pattern_run_bytes(pattern, lane);
        for (; start < end; start = (start | 63) + 1) {
            uint64_t bits = 0;
            memcpy(&bits, storage->defined + start / 64 * 4, sizeof bits);
            bits |= chunk_mask(start % 64, end - start);
            memcpy(storage->defined + start / 64 * 4, &bits, sizeof bits);
        }
    }
}
