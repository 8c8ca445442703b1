// Turns a warp's addresses into cache lines, and into cycles of L1, shared memory or the constant
// cache.
#include "tracer/base/numbers.h"
#include "tracer/estimate/state.h"
#include "tracer/model/memory_cost.h"

#include <string.h>

// Where local memory is taken to lie, as a line's number. No allocation is so high.
#define FIRST_LOCAL_LINE ((uint64_t)1 << 58)
// One warp gets a pass through L1 or shared memory only in every other cycle.
enum { SOLO_CYCLES_PER_PASS = 2 };
enum { CONSTANT_CACHE_BYTES = 2048, LINE_TABLE_SLOTS = 256 };

// Finds lines that are in a request already. Each slot has an index in the request, plus 1.
typedef struct {
    uint8_t slots[LINE_TABLE_SLOTS];
} LineTable;

// Whether a line is new is as good as random, so that decides no branch.
static inline void add_touch(MemoryRequest *request, LineTable *table, uint64_t line,
                             uint32_t sector) {
    uint32_t slot = (uint32_t)(line * GOLDEN_RATIO >> 56), number = 0;
    request->lines[request->line_count] = line << SECTORS_PER_LINE;
    for (;; slot = (slot + 1) % LINE_TABLE_SLOTS) {
        number = table->slots[slot] | (request->line_count + 1) * !table->slots[slot];
        if (touch_line(request->lines[number - 1]) == line)
            break;
    }
    LineTouch *touch = &request->lines[number - 1];
    request->line_count += number > request->line_count;
    request->sector_count += !(*touch >> sector & 1);
    *touch |= 1U << sector;
    table->slots[slot] = (uint8_t)number;
}

static void add_range(MemoryRequest *request, uint64_t start, uint64_t size) {
    uint64_t first = start / SECTOR_BYTES, last = (start + size - 1) / SECTOR_BYTES;
    request->sector_count = (uint32_t)(last - first + 1);
    for (uint64_t line = first / SECTORS_PER_LINE; line <= last / SECTORS_PER_LINE; line++) {
        uint64_t base = line * SECTORS_PER_LINE;
        uint32_t from = (uint32_t)(larger(first, base) - base);
        uint32_t to = (uint32_t)smaller(last - base + 1, SECTORS_PER_LINE);
        request->lines[request->line_count++] =
            line << SECTORS_PER_LINE | (lanes_below(to) & ~lanes_below(from));
    }
}

// Whether all 32 lanes have one address.
static bool is_broadcast(const WarpAccess *access) {
    const uint64_t *addresses = access->addresses;
    return access->mask == ALL_LANES && addresses[0] == addresses[WARP_SIZE - 1] &&
           memcmp(addresses, addresses + 1, (WARP_SIZE - 1) * sizeof *addresses) == 0;
}

// Returns whether the lanes' bytes are one range.
static bool find_lines(MemoryRequest *request, const WarpAccess *access, uint32_t width) {
    if (access->mask == ALL_LANES && lanes_are_consecutive(access->addresses, width)) {
        add_range(request, access->addresses[0], (uint64_t)WARP_SIZE * width);
        return true;
    }
    if (is_broadcast(access)) {
        add_range(request, access->addresses[0], width);
        return true;
    }
    LineTable table = {0};
    MemoryRequest own = *request; // which the compiler can keep in registers
    EACH_LANE(lane, access->mask) {
        uint64_t sector = access->addresses[lane] / SECTOR_BYTES;
        add_touch(&own, &table, sector / SECTORS_PER_LINE, sector % SECTORS_PER_LINE);
    }
    *request = own;
    return false;
}

// The same word of a warp's 32 threads fills one line. A block takes over the local memory of one
// in the wave before.
static void find_local_lines(MemoryRequest *request, const BlockClock *block, uint32_t warp,
                             const WarpAccess *access, uint32_t width) {
    uint64_t slot = block->index % block->estimator->slot_count;
    uint64_t base = FIRST_LOCAL_LINE + (slot * LIMIT_BLOCK_WARPS + warp) * LIMIT_LOCAL_BYTES;
    if (is_broadcast(access)) {
        add_range(request, 0, (uint64_t)WARP_SIZE * larger(width, BANK_BYTES));
        for (uint32_t i = 0; i < request->line_count; i++)
            request->lines[i] += (base + access->addresses[0] / BANK_BYTES) << SECTORS_PER_LINE;
        return;
    }
    LineTable table = {0};
    EACH_LANE(lane, access->mask) {
        for (uint32_t byte = 0; byte < width; byte += BANK_BYTES)
            add_touch(request, &table, base + (access->addresses[lane] + byte) / BANK_BYTES,
                      lane * BANK_BYTES / SECTOR_BYTES);
    }
}

// It may count a word again after another of its bank, which is rare and saves a search.
static uint32_t most_words_in_a_bank(const WarpAccess *access) {
    uint32_t latest[BANK_COUNT] = {0}; // the word, plus 1
    uint8_t words[BANK_COUNT] = {0}, most = 0;
    EACH_LANE(lane, access->mask) {
        uint32_t word = (uint32_t)(access->addresses[lane] / BANK_BYTES) + 1,
                 bank = word % BANK_COUNT;
        words[bank] = (uint8_t)(words[bank] + (word != latest[bank]));
        latest[bank] = word;
    }
    for (uint32_t bank = 0; bank < BANK_COUNT; bank++)
        most = words[bank] > most ? words[bank] : most;
    return most;
}

// L1 looks up several lines a cycle, and has the banks of shared memory for their data.
static void global_request(MemoryRequest *request, const GpuTiming *timing,
                           const WarpAccess *access, uint32_t width) {
    bool is_range = find_lines(request, access, width);
    uint32_t passes = (width + BANK_BYTES - 1) / BANK_BYTES;
    if (!is_range && request->line_count > 1 && request->kind == REQUEST_READ)
        passes =
            (uint32_t)larger(passes, smaller(most_words_in_a_bank(access), request->line_count));
    double cycles =
        greater(passes * timing->wavefront_cycles, request->line_count * timing->l1_line_cycles);
    request->l1_cycles = (float)greater(cycles, timing->l1_request_cycles);
    request->delay_cycles =
        SOLO_CYCLES_PER_PASS *
        ((request->kind == REQUEST_READ ? (float)cycles : (float)request->line_count) - 1);
    uint64_t reach =
        touch_line(request->lines[request->line_count - 1]) - touch_line(request->lines[0]);
    request->is_dense = request->line_count > 2 && reach < request->line_count + 1;
}

static uint32_t distinct_addresses(const WarpAccess *access, uint64_t *reach) {
    uint64_t lowest = UINT64_MAX, highest = 0;
    EACH_LANE(lane, access->mask) {
        lowest = smaller(lowest, access->addresses[lane]);
        highest = larger(highest, access->addresses[lane]);
    }
    *reach = highest - lowest;
    return lowest == highest
               ? 1
               : lanes_count(access->mask) -
                     (uint32_t)model_atomic(access->addresses, access->mask).collisions;
}

// The constant cache serves one address at a time. Lanes that are further apart than it is large
// mostly miss.
static void constant_request(MemoryRequest *request, const GpuTiming *timing,
                             const WarpAccess *access) {
    uint64_t reach = 0;
    uint32_t count = is_broadcast(access) ? 1 : distinct_addresses(access, &reach);
    double misses = reach > CONSTANT_CACHE_BYTES ? 1 - CONSTANT_CACHE_BYTES / (double)reach : 0;
    request->constant_cycles = (float)(count * (misses * timing->constant_miss_cycles +
                                                (1 - misses) * timing->constant_cycles));
    request->delay_cycles = (float)((count - 1) * timing->constant_latency);
}

// Unlike loads, atomics on one word are not served together.
static uint32_t most_lanes_in_a_bank(const WarpAccess *access) {
    uint8_t lanes[BANK_COUNT] = {0}, most = 0;
    EACH_LANE(lane, access->mask) {
        uint8_t count = ++lanes[access->addresses[lane] / BANK_BYTES % BANK_COUNT];
        most = count > most ? count : most;
    }
    return most;
}

// Each attempt of a CAS loop lets one lane through for each word. If the block's other warps are
// after the same word, on average half of them fail for each that succeeds.
static void cas_loop_request(MemoryRequest *request, BlockClock *block, uint32_t warp,
                             const WarpAccess *access) {
    const GpuTiming *timing = &block->estimator->model->timing;
    uint32_t attempts = 1;
    EACH_LANE(lane, most_lanes_in_a_bank(access) > 1 ? access->mask : 0) {
        uint32_t same = 0;
        EACH_LANE(other, access->mask) {
            same += access->addresses[other] == access->addresses[lane];
        }
        attempts = (uint32_t)larger(attempts, same);
    }
    FirstAtomic *first = &block->first_cas_loop;
    uint64_t address = access->addresses[lanes_first(access->mask)];
    if (first->pc != access->pc)
        *first = (FirstAtomic){access->pc, warp, address};
    double rivals = first->warp != warp && first->address == address
                        ? (block->estimator->warp_count + 1) / 2.0
                        : 1;
    uint64_t passes = model_shared(access->addresses, access->mask, BANK_BYTES, true).wavefronts;
    request->l1_cycles =
        (float)((attempts * rivals + (double)passes - 1) * timing->shared_cas_cycles);
    request->delay_cycles =
        (float)greater(attempts * timing->shared_cas_latency, request->l1_cycles);
}

static void shared_request(MemoryRequest *request, BlockClock *block, uint32_t warp,
                           const WarpAccess *access, uint32_t width) {
    const MachineOp *op = &block->code->ops[access->pc];
    uint64_t wavefronts = access->wavefronts;
    if (access->is_atomic && op->is_cas_loop) {
        cas_loop_request(request, block, warp, access);
        return;
    }
    if (access->is_atomic)
        wavefronts = op->is_aggregated || op->is_count
                         ? model_shared(access->addresses, access->mask, width, false).wavefronts
                         : most_lanes_in_a_bank(access);
    else if (op->fused > 1)
        wavefronts =
            model_shared(access->addresses, access->mask, (op->fused > 2 ? 4 : 2) * width, true)
                .wavefronts;
    request->l1_cycles =
        (float)((double)wavefronts * block->estimator->model->timing.wavefront_cycles);
    request->delay_cycles = (float)(SOLO_CYCLES_PER_PASS * (wavefronts - 1));
}

static RequestKind kind_of(const Instruction *access) {
    if (opcode_has(access->opcode, OPCODE_ATOMIC))
        return REQUEST_ATOMIC;
    if (opcode_has(access->opcode, OPCODE_WRITES))
        return REQUEST_WRITE;
    return access->flags & (FLAG_VOLATILE | FLAG_STRONG | FLAG_UNCACHED) ? REQUEST_UNCACHED_READ
                                                                         : REQUEST_READ;
}

// Fills in a request that has only the room for its lines.
static void describe(MemoryRequest *request, BlockClock *block, uint32_t warp,
                     const WarpAccess *access) {
    const Instruction *instruction = &block->code->program->instructions.items[access->pc];
    const GpuTiming *timing = &block->estimator->model->timing;
    uint32_t width = access->space == SPACE_TEXTURE ? BANK_BYTES : instruction_width(instruction);
    request->bytes = lanes_count(access->mask) * width;
    if (block->code->ops[access->pc].is_free)
        return;
    if (access->space == SPACE_SHARED) {
        shared_request(request, block, warp, access, width);
    } else if (access->space == SPACE_CONSTANT) {
        constant_request(request, timing, access);
    } else if (access->space == SPACE_LOCAL) {
        request->kind = kind_of(instruction);
        find_local_lines(request, block, warp, access, width);
        request->l1_cycles = (float)greater(width / (double)BANK_BYTES * timing->wavefront_cycles,
                                            request->line_count * timing->l1_line_cycles);
    } else if (access->space == SPACE_TEXTURE) {
        request->kind = REQUEST_READ;
        find_lines(request, access, width);
        bool is_by_index =
            instruction->mode == MODE_1D && type_is_integer(instruction->second_type);
        request->l1_cycles = (float)greater(is_by_index ? timing->texture_fetch_cycles
                                                        : timing->texture_sample_cycles,
                                            2 * request->line_count * timing->l1_line_cycles);
    } else {
        request->kind = kind_of(instruction);
        global_request(request, timing, access, width);
    }
}

// Sums of such numbers are exact, so they do not depend on how blocks are grouped into batches.
static float round_for_sums(float cycles) {
    enum { STEPS_PER_CYCLE = 1024 };
    return (float)(int64_t)(cycles * STEPS_PER_CYCLE + 0.5F) / STEPS_PER_CYCLE;
}

const MemoryRequest *request_describe(MemoryRequest *room, BlockClock *block, uint32_t warp,
                                      const WarpAccess *access) {
    bool has_rivals = access->space == SPACE_SHARED && block->code->ops[access->pc].is_cas_loop;
    KnownRequest *known = has_rivals ? NULL : access->known;
    MemoryRequest *request = known ? &known->request : room;
    if (known && request->lines) {
        uint64_t shift = access->origin / CACHE_LINE_BYTES - known->origin / CACHE_LINE_BYTES;
        for (uint32_t i = 0; i < request->line_count; i++)
            known->lines[i] += shift << SECTORS_PER_LINE;
    } else {
        *request = (MemoryRequest){.lines = known ? known->lines : room->lines};
        describe(request, block, warp, access);
        request->l1_cycles = round_for_sums(request->l1_cycles);
        request->constant_cycles = round_for_sums(request->constant_cycles);
    }
    if (known)
        known->origin = access->origin;
    return request;
}
