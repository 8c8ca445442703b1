#include "tracer/cpu/exchange.h"

#include "tracer/cpu/ordering.h"
#include "tracer/cpu/undefined.h"

// What the lanes bring, taken before any result is written.
typedef struct {
    uint64_t values[WARP_SIZE];
    uint32_t undefined;
    Shadow shadows[WARP_SIZE]; // for the lanes in `undefined`
} Offers;

static void take_offers(Warp *warp, Path path, Offers *offers) {
    const Instruction *instruction = &warp->run->code[path.at];
    uint32_t held = instruction->sources[0];
    if (instruction->opcode != OP_SHFL)
        undefined_use(warp, path.at, held, path.mask,
                      instruction->opcode == OP_REDUX ? USE_ARITHMETIC : USE_BRANCH);
    EACH_LANE(lane, path.mask) {
        offers->values[lane] = instruction->opcode == OP_SHFL
                                   ? warp->rows[held].narrow[lane]
                                   : register_read(warp, held, lane) ^ (instruction->negated & 1);
    }
    EACH_LANE(lane, path.mask & warp->tags[held].undefined) {
        offers->undefined |= lane_bit(lane);
        offers->shadows[lane] = undefined_shadow(warp, held, lane);
    }
}

// The lane that a shuffle reads from, or -1 if that lies outside its segment. `bounds` has the
// segment's last lane (its first, going up) and, from bit 8, the bits that name the segment.
static int source_lane(Mode mode, uint32_t lane, uint32_t operand, uint32_t bounds) {
    uint32_t segment = bounds >> 8 & 31, first = lane & segment;
    int edge = (int)(first | (bounds & 31 & ~segment));
    operand &= 31;
    int source = mode == MODE_UP     ? (int)lane - (int)operand
                 : mode == MODE_DOWN ? (int)(lane + operand)
                 : mode == MODE_BFLY ? (int)(lane ^ operand)
                                     : (int)(first | (operand & ~segment));
    return (mode == MODE_UP ? source >= edge : source <= edge) ? source : -1;
}

static void give_predicate(Warp *warp, const Instruction *instruction, uint32_t mask,
                           uint32_t holds) {
    uint32_t held = instruction->destinations[1];
    if (instruction->destination_count < 2)
        return;
    warp->rows[held].mask = (warp->rows[held].mask & ~mask) | (holds & mask);
    register_tag(warp, held, mask, 0);
}

static void shuffle(Warp *warp, const Meeting *meeting, Path path, const Offers *offers) {
    const Instruction *instruction = &warp->run->code[path.at];
    undefined_use(warp, path.at, instruction->sources[1], path.mask, USE_ADDRESS);
    const uint32_t *operands = warp->rows[instruction->sources[1]].narrow;
    const uint32_t *bounds = warp->rows[instruction->sources[2]].narrow;
    uint32_t sources[WARP_SIZE] = {0}, received[WARP_SIZE] = {0}, offered[WARP_SIZE] = {0};
    uint32_t in_range = 0, absent = 0, undefined = 0, result = instruction->destinations[0];
    EACH_LANE(lane, path.mask) {
        int wanted = source_lane(instruction->mode, lane, operands[lane], bounds[lane]);
        uint32_t source = sources[lane] = wanted < 0 ? lane : (uint32_t)wanted;
        bool is_there = lanes_have(meeting->present & meeting->members[lane], source);
        in_range |= wanted < 0 ? 0 : lane_bit(lane);
        absent |= is_there ? 0 : lane_bit(lane);
        undefined |= !is_there || lanes_have(offers->undefined, source) ? lane_bit(lane) : 0;
        offered[lane] = (uint32_t)offers->values[lane];
        warp->rows[result].narrow[lane] = received[lane] =
            is_there ? (uint32_t)offers->values[source] : 0;
    }
    register_tag(warp, result, path.mask, ALL_LANES);
    EACH_LANE(lane, warp->run->checks ? undefined : 0) {
        Shadow fresh = {UINT32_MAX, sources[lane], path.at, (uint16_t)thread_of(warp, lane),
                        .space = SPACE_NONE};
        undefined_set(warp, result, lane,
                      lanes_have(absent, lane) ? fresh : offers->shadows[sources[lane]]);
    }
    give_predicate(warp, instruction, path.mask, in_range);
    trace_shuffle(warp->block->trace, warp->index, path.at,
                  &(TracedShuffle){path.mask, sources, received, offered, undefined});
}

static uint32_t lanes_offering(const Offers *offers, uint32_t members, uint64_t value) {
    uint32_t lanes = 0;
    EACH_LANE(lane, members) {
        lanes |= offers->values[lane] == value ? lane_bit(lane) : 0;
    }
    return lanes;
}

static uint64_t vote(Mode mode, uint32_t members, uint32_t ayes) {
    switch (mode) {
    case MODE_ALL:
        return ayes == members;
    case MODE_ANY:
        return ayes != 0;
    case MODE_UNI:
        return ayes == members || ayes == 0;
    default:
        return ayes;
    }
}

static uint64_t reduce(const Warp *warp, uint32_t at, const Offers *offers, uint32_t members) {
    AtomicFunction join = warp->run->plan->prepared[at].atomic;
    uint64_t result = offers->values[lanes_first(members)];
    EACH_LANE(lane, members & (members - 1)) {
        result = join(&warp->run->code[at], result, (uint64_t[]){offers->values[lane], 0}, false);
    }
    return result;
}

static void summarize(Warp *warp, const Meeting *meeting, Path path, const Offers *offers) {
    const Instruction *instruction = &warp->run->code[path.at];
    uint32_t ayes =
        instruction->opcode == OP_VOTE ? lanes_offering(offers, meeting->present, 1) : 0;
    uint32_t all_match = 0;
    EACH_LANE(lane, path.mask) {
        uint32_t members = meeting->members[lane] & meeting->present;
        uint64_t result = 0;
        if (instruction->opcode == OP_VOTE) {
            result = vote(instruction->mode, members, ayes & members);
        } else if (instruction->opcode == OP_REDUX) {
            result = reduce(warp, path.at, offers, members);
        } else {
            uint32_t same = lanes_offering(offers, members, offers->values[lane]);
            all_match |= same == members ? lane_bit(lane) : 0;
            result = instruction->mode == MODE_ANY || same == members ? same : 0;
        }
        register_write(warp, instruction->destinations[0], lane, result);
    }
    register_tag(warp, instruction->destinations[0], path.mask, 0);
    give_predicate(warp, instruction, path.mask, all_match);
    trace_mark(warp->block->trace, warp->index, path.at, path.mask, ayes & path.mask);
}

static void synchronize(Warp *warp, const Meeting *meeting) {
    for (uint32_t rest = meeting->present; rest;) {
        uint32_t group = meeting->members[lanes_first(rest)] & meeting->present;
        ordering_warp_sync(warp, group);
        rest &= ~group;
    }
    for (uint32_t i = 0; i < meeting->paths.count; i++)
        trace_mark(warp->block->trace, warp->index, meeting->paths.items[i].at,
                   meeting->paths.items[i].mask, 0);
}

void exchange(Warp *warp, const Meeting *meeting) {
    const Paths *paths = &meeting->paths;
    Opcode opcode = warp->run->code[paths->items[0].at].opcode;
    if (opcode == OP_WARP_SYNC) {
        synchronize(warp, meeting);
        return;
    }
    Offers offers;
    offers.undefined = 0;
    for (uint32_t i = 0; i < paths->count; i++)
        take_offers(warp, paths->items[i], &offers);
    for (uint32_t i = 0; i < paths->count; i++)
        (opcode == OP_SHFL ? shuffle : summarize)(warp, meeting, paths->items[i], &offers);
    ordering_exchange(warp);
}
