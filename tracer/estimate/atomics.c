// Atomics in global memory are done in L2, each slice of which takes one sector at a time. Lanes
// with different words of the sector go together, and those with the same word take turns. Sums of
// floats on one sector must also wait for each other's results.
#include "tracer/base/numbers.h"
#include "tracer/estimate/state.h"
#include "tracer/model/memory_cost.h"

#include <math.h>
#include <stdlib.h>

// Addresses share these counters by hash. There are far more than a GPU has slices.
enum { COUNTER_BITS = 11, COUNTERS = 1 << COUNTER_BITS, TABLE_SLOTS = 256 };
// Two slices share each KiB, and take 256 bytes of it in turn.
enum { SLICE_PAIR_BYTES = 1024, SLICE_PIECE_BYTES = 256 };

struct Atomics {
    uint64_t turns;
    uint64_t slice_turns[COUNTERS], float_turns[COUNTERS];
};

static uint32_t counter_of(uint64_t key) {
    return (uint32_t)(key * GOLDEN_RATIO >> (64 - COUNTER_BITS));
}

uint32_t atomics_slice(uint64_t address) {
    return counter_of(address / SLICE_PAIR_BYTES * 2 + address / SLICE_PIECE_BYTES % 2);
}

typedef struct {
    uint64_t sector;
    uint8_t lanes[SECTOR_BYTES / BANK_BYTES], turns;
} SectorUse;

// `uses` has room for one more than the lanes. As in request.c, a new sector decides no branch.
static uint32_t group_by_sector(const WarpAccess *access, SectorUse *uses) {
    uint8_t slots[TABLE_SLOTS] = {0};
    uint32_t count = 0;
    EACH_LANE(lane, access->mask) {
        uint64_t address = access->addresses[lane], sector = address / SECTOR_BYTES;
        uint32_t slot = (uint32_t)(sector * GOLDEN_RATIO >> 56), number = 0;
        uses[count].sector = sector;
        for (;; slot = (slot + 1) % TABLE_SLOTS) {
            number = slots[slot] | (count + 1) * !slots[slot];
            if (uses[number - 1].sector == sector)
                break;
        }
        count += number > count;
        slots[slot] = (uint8_t)number;
        SectorUse *use = &uses[number - 1];
        uint8_t lanes = ++use->lanes[address % SECTOR_BYTES / BANK_BYTES];
        use->turns = lanes > use->turns ? lanes : use->turns;
    }
    return count;
}

static Atomics *opened(Atomics **atomics) {
    if (!*atomics)
        *atomics = alloc_zeroed(1, sizeof(Atomics));
    return *atomics;
}

uint32_t atomics_add(Atomics **totals, const MachineCode *code, const WarpAccess *access) {
    Atomics *atomics = opened(totals);
    bool is_float = type_is_float(code->program->instructions.items[access->pc].type);
    SectorUse uses[WARP_SIZE + 1] = {0};
    uint32_t count = group_by_sector(access, uses), turns = 0;
    if (count == 1 && code->ops[access->pc].is_aggregated)
        uses[0].turns = 1;
    for (const SectorUse *use = uses; use < uses + count; use++) {
        atomics->slice_turns[atomics_slice(use->sector * SECTOR_BYTES)] += use->turns;
        if (is_float)
            atomics->float_turns[counter_of(use->sector)] += use->turns;
        turns += use->turns;
    }
    atomics->turns += turns;
    return turns;
}

void atomics_merge(Atomics **totals, Atomics *more) {
    if (!more)
        return;
    Atomics *atomics = opened(totals);
    atomics->turns += more->turns;
    for (size_t i = 0; i < COUNTERS; i++) {
        atomics->slice_turns[i] += more->slice_turns[i];
        atomics->float_turns[i] += more->float_turns[i];
    }
    free(more);
}

void atomics_finish(Estimator *estimator) {
    const GpuTiming *timing = &estimator->model->timing;
    const Atomics *atomics = estimator->atomics;
    if (!atomics)
        return;
    double squares = 0;
    uint64_t slice_turns = 0, float_turns = 0;
    for (size_t i = 0; i < COUNTERS; i++) {
        slice_turns = larger(slice_turns, atomics->slice_turns[i]);
        squares += (double)atomics->slice_turns[i] * (double)atomics->slice_turns[i];
        float_turns = larger(float_turns, atomics->float_turns[i]);
    }
    // In a scaled launch the counters have only the sample's turns, and the sites have all.
    double all_turns = 0, contention = scaled_contention(estimator);
    for (size_t pc = 0; pc < estimator->code->program->instructions.count; pc++)
        all_turns += estimator->sites[pc].atomic_turns;
    // The addresses fall on the slices nearly at random, so the busiest has more than the mean.
    double turns = (double)atomics->turns,
           slices = timing->atomic_sectors_per_ns * timing->atomic_ns;
    double deviation = sqrt(greater(squares - turns * turns / COUNTERS, 0) * (all_turns / turns) *
                            contention / slices);
    double busiest = lesser(all_turns / slices + timing->atomic_imbalance * deviation,
                            all_turns / lesser(slices, 1));
    double ns = greater(contention * greater((double)slice_turns * timing->atomic_ns,
                                             (double)float_turns * timing->float_atomic_ns),
                        busiest * timing->atomic_ns);
    double per_turn = ns_to_cycles(estimator->model, ns) * estimator->sms_used / all_turns;
    for (size_t pc = 0; pc < estimator->code->program->instructions.count; pc++)
        estimator->sites[pc].atomic_cycles = estimator->sites[pc].atomic_turns * per_turn;
    free(estimator->atomics);
}
