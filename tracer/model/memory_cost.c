#include "tracer/model/memory_cost.h"

// Compares all pairs, which vector instructions do quicker than a sort. No key is UINT32_MAX.
SPECIALIZED uint32_t count_distinct_keys(const uint32_t *keys) {
    uint32_t padded[2 * WARP_SIZE], repeats[WARP_SIZE] = {0}, count = 0;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
        padded[lane] = keys[lane];
        padded[WARP_SIZE + lane] = UINT32_MAX;
    }
    for (uint32_t distance = 1; distance < WARP_SIZE; distance++)
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            repeats[lane] |= 0U - (keys[lane] == padded[lane + distance]);
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        count += !repeats[lane];
    return count;
}

// How many different values the active lanes' addresses have without their low `shift` bits. It
// takes the lanes of each 2 GiB in turn.
VECTORIZED static uint32_t count_distinct(const uint64_t *addresses, uint32_t mask,
                                          uint32_t shift) {
    enum { KEY_BITS = 31 };
    uint32_t count = 0;
    while (mask) {
        uint64_t first = addresses[lanes_first(mask)];
        uint32_t keys[WARP_SIZE], taken = 0;
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++) {
            uint64_t apart = addresses[lane] ^ first;
            uint32_t far = (uint32_t)(apart >> 32) | (uint32_t)apart >> KEY_BITS;
            uint32_t is_taken = 0U - ((far == 0) & ((mask & LANE_BITS[lane]) != 0));
            keys[lane] = ((uint32_t)apart & is_taken) >> shift;
            taken |= LANE_BITS[lane] & is_taken;
        }
        count += count_distinct_keys(keys);
        mask &= ~taken;
    }
    return count;
}

GlobalCounters model_global(const uint64_t *addresses, uint32_t mask, uint32_t width) {
    if (mask == ALL_LANES && lanes_are_consecutive(addresses, width))
        return (GlobalCounters){1, width + (addresses[0] % SECTOR_BYTES != 0), width,
                                (uint64_t)WARP_SIZE * width};
    uint32_t sectors = count_distinct(addresses, mask, lanes_first(SECTOR_BYTES));
    uint32_t places = sectors == lanes_count(mask) ? sectors : count_distinct(addresses, mask, 0);
    uint64_t bytes = (uint64_t)places * width;
    return (GlobalCounters){1, sectors, (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES, bytes};
}

AtomicCounters model_atomic(const uint64_t *addresses, uint32_t mask) {
    uint32_t lanes = lanes_count(mask);
    return (AtomicCounters){1, lanes, lanes - count_distinct(addresses, mask, 0)};
}

static bool pairs_share_addresses(const uint64_t *addresses, uint32_t mask, uint32_t lane_xor) {
    EACH_LANE(lane, mask) {
        if (lanes_have(mask, lane ^ lane_xor) && addresses[lane] != addresses[lane ^ lane_xor])
            return false;
    }
    return true;
}

uint32_t model_group_size(const uint64_t *addresses, uint32_t mask, uint32_t width, bool is_load) {
    if (width <= BANK_BYTES)
        return WARP_SIZE;
    uint32_t size = BANK_COUNT * BANK_BYTES / width;
    bool paired = is_load && (pairs_share_addresses(addresses, mask, 1) ||
                              pairs_share_addresses(addresses, mask, 2));
    return paired ? 2 * size : size;
}

// The most distinct words in one bank. A wide access fills neighbouring banks evenly, so only its
// first word is looked at.
static uint32_t max_bank_depth_unordered(const uint64_t *addresses, uint32_t mask) {
    uint32_t words[BANK_COUNT][WARP_SIZE];
    uint8_t depths[BANK_COUNT] = {0};
    uint32_t max_depth = 0;
    EACH_LANE(lane, mask) {
        uint32_t word = (uint32_t)(addresses[lane] / BANK_BYTES);
        uint32_t bank = word % BANK_COUNT;
        uint32_t index = 0;
        while (index < depths[bank] && words[bank][index] != word)
            index++;
        if (index == depths[bank]) {
            words[bank][depths[bank]++] = word;
            max_depth = index >= max_depth ? index + 1 : max_depth;
        }
    }
    return max_depth;
}

// The fast path: while each bank's words ascend, a repeated word can only equal the bank's last
// one.
static uint32_t max_bank_depth(const uint64_t *addresses, uint32_t mask) {
    uint32_t latest[BANK_COUNT] = {0}; // the word, plus 1
    uint8_t depths[BANK_COUNT] = {0}, max_depth = 0;
    EACH_LANE(lane, mask) {
        uint32_t word = (uint32_t)(addresses[lane] / BANK_BYTES) + 1, bank = word % BANK_COUNT;
        if (word < latest[bank])
            return max_bank_depth_unordered(addresses, mask);
        depths[bank] = (uint8_t)(depths[bank] + (word != latest[bank]));
        latest[bank] = word;
    }
    for (uint32_t bank = 0; bank < BANK_COUNT; bank++)
        max_depth = depths[bank] > max_depth ? depths[bank] : max_depth;
    return max_depth;
}

// Whether every lane, active or not, is within 32 words of the first lane. Distinct words are then
// in distinct banks.
static bool is_in_one_bank_row(const uint64_t *addresses) {
    uint64_t start = addresses[0] / BANK_BYTES * BANK_BYTES, distances = 0;
    if (addresses[WARP_SIZE - 1] - start >= (uint64_t)BANK_COUNT * BANK_BYTES)
        return false;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        distances |= addresses[lane] - start;
    return distances < (uint64_t)BANK_COUNT * BANK_BYTES;
}

SharedCounters model_shared(const uint64_t *addresses, uint32_t mask, uint32_t width,
                            bool is_load) {
    if (width <= BANK_BYTES && is_in_one_bank_row(addresses))
        return (SharedCounters){1, 1, 0};
    SharedCounters cost = {.requests = 1};
    uint32_t size = model_group_size(addresses, mask, width, is_load);
    for (uint32_t first = 0; first < WARP_SIZE; first += size) {
        uint32_t depth = max_bank_depth(addresses, mask & lanes_below(size) << first);
        cost.wavefronts += depth;
        cost.bank_conflicts += depth ? depth - 1 : 0;
    }
    return cost;
}
