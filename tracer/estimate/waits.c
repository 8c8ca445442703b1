// Waits between warps, through flags and locks, for both the critical path and the span.
//
// The engine runs blocks one after another, so a poll usually finds its flag set, and sees a later
// value than it would on a GPU. Each value of a flag is therefore kept, with the time and the span
// of its writer. A reader waits for the earliest value that would have ended its loop. For a chain
// of blocks that is the last one. For a look-back it is the predecessor's own total, which needs
// no wait of its own; the reader then walks back as far as it would have to at that time.
//
// A lock has no order of its own, so nothing waits for a particular holder. The times for which it
// is held add up, and the launch cannot be shorter than that sum.
#include "tracer/base/numbers.h"
#include "tracer/estimate/state.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WALK = 1 << 12 };

typedef struct {
    uint64_t value, span;
    double time;                // from which others can read it
    uint32_t behind;            // the flag that its writer last waited for, plus 1
    uint64_t writer, handovers; // the block, and the longest chain of blocks that it had waited for
} FlagValue;

typedef struct {
    uint64_t acquires, releases;
    double first_time, held_cycles;
    uint64_t first_span, held_span;
    uint64_t holder; // the block, plus 1; 0 if it is free
    double held_since;
    uint64_t span_when_taken;
    uint32_t pc, slice;
} Lock;

typedef struct {
    LIST(FlagValue) values;
    Lock lock;
} Flag;

struct Waits {
    Map by_address; // an index in `flags`, plus 1
    LIST(Flag) flags;
    size_t value_count;
    Map contention; // first attempts, by slice of L2: requests in the high half, and their turns in
                    // the low
    uint64_t last_attempt; // the block, warp and pc of the last acquire that some lane failed
    LockQueue longest;
};

// One lane's part in an access.
typedef struct {
    BlockClock *block;
    const WarpAccess *access;
    uint32_t lane;
    double time;
    uint64_t span;
} Accessor;

Waits *waits_new(void) {
    return alloc_zeroed(1, sizeof(Waits));
}

static Flag *find_flag(Waits *waits, const Accessor *by, bool adds) {
    uint64_t key = by->access->addresses[by->lane];
    if (by->access->space == SPACE_SHARED)
        key = hash_word(by->block->index + 1, key);
    uint64_t *known =
        adds ? map_insert(&waits->by_address, key) : map_find(&waits->by_address, key);
    if (known && *known == 0) {
        (void)LIST_ADD(waits->flags);
        *known = waits->flags.count;
    }
    return known ? &waits->flags.items[*known - 1] : NULL;
}

static uint64_t lane_value(const Accessor *by) {
    const Instruction *access = &by->block->code->program->instructions.items[by->access->pc];
    uint64_t value = 0;
    memcpy(&value, by->access->values + by->lane * instruction_width(access),
           smaller(instruction_width(access), sizeof value));
    return value;
}

static bool ends_loop(const Accessor *by, const FlagValue *value) {
    const PollOracle *oracle = &by->access->oracle;
    return !oracle->would_spin(oracle->context, by->access->pc, by->lane, value->value);
}

// Of the latest values that all end the loop, the earliest.
static const FlagValue *earliest_enough(const Accessor *by, const Flag *flag) {
    const FlagValue *values = flag->values.items;
    size_t enough = flag->values.count - 1, step = 1;
    for (; step <= enough && ends_loop(by, &values[enough - step]); step *= 2)
        enough -= step;
    for (step /= 2; step > 0; step /= 2)
        if (step <= enough && ends_loop(by, &values[enough - step]))
            enough -= step;
    return &values[enough];
}

static const FlagValue *latest(const Flag *flag) {
    return &flag->values.items[flag->values.count - 1];
}

// How many more polls a look-back needs until it finds a flag that has its last value. Each lane
// of the poll reads one flag.
static uint32_t polls_of_walk(const Waits *waits, const Flag *flag, double time, uint32_t lanes,
                              double latency) {
    uint32_t flags = 0, polls = 0;
    while (flags < MAX_WALK && flag->values.count > 1 && latest(flag)->behind &&
           latest(flag)->time > time + polls * latency) {
        const Flag *behind = &waits->flags.items[latest(flag)->behind - 1];
        if (behind == flag || behind->values.count == 0)
            break;
        flag = behind;
        polls = ++flags / lanes;
    }
    return polls;
}

// What a poll's lanes wait for.
typedef struct {
    double time;
    uint64_t span;
    uint32_t newest; // of their flags, the one that was written last, plus 1
} Awaited;

static void await(const Waits *waits, Awaited *awaited, const Flag *flag, const FlagValue *value) {
    awaited->time = greater(awaited->time, value->time);
    awaited->span = larger(awaited->span, value->span + 1);
    if (!awaited->newest ||
        latest(flag)->time > latest(&waits->flags.items[awaited->newest - 1])->time)
        awaited->newest = (uint32_t)(flag - waits->flags.items) + 1;
}

// Only the value that the block needs counts, however late it comes to read the flag.
static void note_handover(const Accessor *by, const FlagValue *needed) {
    BlockClock *block = by->block;
    uint64_t *longest = &block->estimator->handovers;
    block->handovers =
        larger(block->handovers, needed->handovers + (needed->writer != block->index));
    *longest = larger(*longest, block->handovers);
}

static void read_flag(Waits *waits, const Accessor *by, Awaited *awaited) {
    const Flag *flag = find_flag(waits, by, false);
    if (!flag || flag->values.count == 0 || flag->lock.acquires > 0)
        return;
    bool is_early = latest(flag)->time <= by->time && latest(flag)->span < by->span;
    const FlagValue *needed = is_early ? latest(flag) : earliest_enough(by, flag);
    await(waits, awaited, flag, needed);
    if (latest(flag)->handovers >= by->block->handovers && by->access->space == SPACE_GLOBAL)
        note_handover(by, is_early ? earliest_enough(by, flag) : needed);
}

static void write_flag(Waits *waits, const Accessor *by, bool is_update) {
    Flag *flag = find_flag(waits, by, by->block->code->reads_flags || !is_update);
    if (!flag)
        return;
    FlagValue value = {lane_value(by),
                       by->span,
                       by->time + by->block->estimator->model->timing.l2_latency *
                                      (by->access->space == SPACE_GLOBAL),
                       by->block->polled_flag,
                       by->block->index,
                       by->block->handovers};
    Lock *lock = &flag->lock;
    if (lock->holder == by->block->index + 1) {
        lock->held_cycles += greater(value.time - lock->held_since, 0);
        lock->held_span += by->span - smaller(by->span, lock->span_when_taken) + 1;
        lock->releases++;
        lock->holder = 0;
    }
    if (lock->acquires > 0)
        return;
    // A count has a value only when all that it counts have added to it.
    if (is_update && flag->values.count > 0) {
        value.time = greater(value.time, latest(flag)->time);
        value.span = larger(value.span, latest(flag)->span);
        value.handovers = larger(value.handovers, latest(flag)->handovers);
    }
    *LIST_ADD(flag->values) = value;
    waits->value_count++;
}

// A thread that came next would have to try again. That is not so after the release of a lock, or
// after a key has claimed its place in a hash table.
static bool is_acquire(Accessor *by, uint32_t changed) {
    if (!changed)
        return false;
    by->lane = lanes_first(changed);
    return !ends_loop(by, &(FlagValue){.value = lane_value(by)});
}

static void acquire(Waits *waits, const Accessor *by, Awaited *awaited) {
    Flag *flag = find_flag(waits, by, true);
    Lock *lock = &flag->lock;
    if (lock->acquires == 0 && flag->values.count > 0) {
        await(waits, awaited, flag, latest(flag));
        note_handover(by, latest(flag));
    }
    if (lock->acquires++ == 0 || by->time < lock->first_time) {
        lock->first_time = by->time;
        lock->first_span = by->span;
    }
    lock->holder = by->block->index + 1;
    lock->held_since = by->time;
    lock->span_when_taken = by->span;
    lock->pc = by->access->pc;
    lock->slice = by->access->space == SPACE_GLOBAL ? atomics_slice(by->access->addresses[by->lane])
                                                    : UINT32_MAX;
}

// In a scaled launch, how many times more often the lock is taken than in the blocks that ran.
static double lock_growth(const Estimator *estimator, const Lock *lock) {
    return lock->slice == UINT32_MAX ? 1 : scaled_contention(estimator);
}

// While a thread holds a lock the others retry, and its own atomics wait in line behind theirs.
static double queue_cycles(const Estimator *estimator, const Lock *lock) {
    const GpuTiming *timing = &estimator->model->timing;
    const uint64_t *contention = map_find(&estimator->waits->contention, lock->slice);
    double growth = lock_growth(estimator, lock);
    double acquires = growth * (double)lock->acquires, retry_ns = 0;
    if (contention) {
        double requests = (double)(*contention >> 32), turns = (double)(uint32_t)*contention;
        double resident = (double)estimator->slot_count * estimator->warp_count;
        double waiting = lesser(growth * requests / 2, resident);
        retry_ns = turns / requests * lesser(waiting, acquires) * timing->atomic_ns *
                   (lock->releases ? timing->lock_retries : timing->cas_retries);
    }
    double latency =
        lock->slice == UINT32_MAX ? timing->shared_cas_latency / 2 : timing->atomic_latency;
    double held = growth * lock->held_cycles / acquires + (lock->releases ? 0 : latency);
    double retry = ns_to_cycles(estimator->model, retry_ns);
    return lock->first_time + (acquires - 1) * sqrt(held * held + retry * retry);
}

// Takes the locks' queues, and forgets all flags.
static void clear(Estimator *estimator) {
    Waits *waits = estimator->waits;
    for (size_t i = 0; i < waits->flags.count; i++) {
        const Lock *lock = &waits->flags.items[i].lock;
        double cycles = lock->acquires > 1 ? queue_cycles(estimator, lock) : 0;
        if (cycles > waits->longest.cycles)
            waits->longest = (LockQueue){cycles, waits->longest.span, lock->pc};
        uint64_t held_span = lock->held_span, releases = lock->releases;
        scale_count(&held_span, 0, lock_growth(estimator, lock));
        scale_count(&releases, 0, lock_growth(estimator, lock));
        if (lock->releases > 1)
            waits->longest.span = larger(waits->longest.span, lock->first_span + held_span);
        if (lock->releases > 1 && lock->slice != UINT32_MAX)
            estimator->handovers = larger(estimator->handovers, releases - 1);
        free(waits->flags.items[i].values.items);
    }
    map_free(&waits->by_address);
    waits->flags.count = waits->value_count = 0;
}

static void note_attempt(Waits *waits, const BlockClock *block, uint32_t warp,
                         const WarpAccess *access, uint32_t turns, bool has_failed) {
    uint64_t attempt = hash_word(hash_word(block->index + 1, warp), access->pc);
    if (attempt != waits->last_attempt && access->space == SPACE_GLOBAL) {
        uint64_t *contention = map_insert(
            &waits->contention, atomics_slice(access->addresses[lanes_first(access->mask)]));
        *contention += (uint32_t)*contention < INT32_MAX ? (uint64_t)1 << 32 | turns : 0;
    }
    waits->last_attempt = has_failed ? attempt : 0;
}

// Whether a store is of the kind that sets a flag, and not one of data.
static bool may_set_flag(const Instruction *store, uint32_t mask) {
    return store->flags & (FLAG_VOLATILE | FLAG_STRONG) || lanes_count(mask) == 1;
}

static uint64_t wait_for(BlockClock *block, uint32_t warp, const WarpAccess *access,
                         const Awaited *awaited, double polled) {
    Estimator *estimator = block->estimator;
    const MachineOp *op = &block->code->ops[access->pc];
    const Burst *burst = &block->code->bursts.items[op->burst];
    double time = greater(polled, awaited->time), latency = burst->load_cycles + burst->solo_cycles;
    if (op->wait_role != WAIT_ACQUIRES)
        time += latency * polls_of_walk(estimator->waits,
                                        &estimator->waits->flags.items[awaited->newest - 1], time,
                                        lanes_count(access->mask), latency);
    block->polled_flag = awaited->newest;
    block->warps[warp].time.now += time - polled;
    block->warps[warp].time.waits += time - polled;
    estimator->sites[access->pc].wait_cycles += time - polled;
    return awaited->span;
}

bool waits_concern(const MachineCode *code, uint32_t pc, uint32_t mask) {
    const Instruction *access = &code->program->instructions.items[pc];
    if (access->opcode == OP_ST)
        return may_set_flag(access, mask);
    return opcode_has(access->opcode, OPCODE_ATOMIC) || code->ops[pc].wait_role == WAIT_READS;
}

uint64_t waits_access(BlockClock *block, uint32_t warp, const WarpAccess *access, uint64_t span,
                      uint32_t turns, double earlier) {
    Waits *waits = block->estimator->waits;
    const Instruction *instruction = &block->code->program->instructions.items[access->pc];
    WaitRole role = block->code->ops[access->pc].wait_role;
    assert(!block->batch);
    if (waits->flags.count + waits->value_count > LIMIT_FLAG_VALUES)
        clear(block->estimator);
    if (block->polled_flag > waits->flags.count)
        block->polled_flag = 0;
    Accessor by = {block, access, .span = span,
                   .time = block->place.start.now + block->warps[warp].time.now - earlier};
    Awaited awaited = {.span = span};
    uint32_t idle = access->is_atomic ? access->unchanged & access->mask : 0;
    bool acquires = role == WAIT_ACQUIRES && is_acquire(&by, access->mask & ~idle);
    bool reads = role != WAIT_NONE && block->code->reads_flags;
    EACH_LANE(lane, access->mask & ~(reads ? 0 : idle)) {
        by.lane = lane;
        if (role == WAIT_READS || lanes_have(idle, lane))
            read_flag(waits, &by, &awaited);
        else if (acquires)
            acquire(waits, &by, &awaited);
        else
            write_flag(waits, &by, access->is_atomic && instruction->mode != MODE_EXCH);
    }
    if (acquires || (role == WAIT_ACQUIRES && idle == access->mask))
        note_attempt(waits, block, warp, access, turns, idle != 0);
    return awaited.newest ? wait_for(block, warp, access, &awaited, by.time) : span;
}

LockQueue waits_finish(Estimator *estimator) {
    Waits *waits = estimator->waits;
    if (!waits)
        return (LockQueue){0};
    clear(estimator);
    LockQueue longest = waits->longest;
    map_free(&waits->contention);
    free(waits->flags.items);
    free(waits);
    return longest;
}
