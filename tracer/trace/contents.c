// Follows who writes each piece of each allocation during a recorded launch, and how often it is
// read.
#include "tracer/trace/contents.h"

#include "tracer/base/numbers.h"

#include <stdlib.h>

static AllocationUse *add_use(LaunchTrace *launch, const Allocation *allocation, uint32_t width) {
    uint64_t sizes = 4;
    for (size_t i = 0; i < launch->record.arrays.count; i++) {
        const ReelArray *array = &launch->record.arrays.items[i];
        if (array->space != SPACE_SHARED && array->address - allocation->address < allocation->size)
            sizes |= (array->element_size ? array->element_size : width) | array->address;
    }
    if (!reel_array_at(&launch->record, SPACE_GLOBAL, allocation->address))
        sizes |= width;
    AllocationUse *use = LIST_ADD(launch->uses);
    *use = (AllocationUse){allocation->address, allocation->size,
                           .shift = (uint32_t)__builtin_ctzll(sizes)};
    uint64_t pieces = (allocation->size >> use->shift) + 1;
    if (pieces <= LIMIT_FOLLOWED_CELLS &&
        launch->block_count * dim3_volume(launch->record.block) < UINT32_MAX)
        use->writers = calloc(2 * pieces, sizeof *use->writers);
    use->reads = use->writers ? use->writers + pieces : NULL;
    *map_insert(&launch->uses_by_address, allocation->address) = launch->uses.count - 1;
    return use;
}

static AllocationUse *use_at(LaunchTrace *launch, uint64_t address, uint32_t width) {
    const Allocation *allocation = allocations_find(launch->host->allocations, address);
    const uint64_t *known =
        allocation ? map_find(&launch->uses_by_address, allocation->address) : NULL;
    if (known)
        return &launch->uses.items[*known];
    return allocation && !allocation->is_engines ? add_use(launch, allocation, width) : NULL;
}

// The usual case, faster: each lane accesses one piece of one allocation. `writer` is lane 0's, or
// 0 for a load.
static bool note_whole_warp(AllocationUse *found, const uint64_t *addresses, uint32_t width,
                            uint32_t writer) {
    if (!found || !found->writers || width > 1U << found->shift)
        return false;
    *(writer ? &found->is_written : &found->is_read) = true;
    const AllocationUse use = *found;
    bool strays = false;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        strays |= addresses[lane] - use.address >= use.size;
    for (uint32_t lane = 0; writer && !strays && lane < WARP_SIZE; lane++)
        use.writers[(addresses[lane] - use.address) >> use.shift] = writer + lane;
    for (uint32_t lane = 0; !writer && !strays && lane < WARP_SIZE; lane++) {
        uint32_t *reads = &use.reads[(addresses[lane] - use.address) >> use.shift];
        *reads += *reads < UINT32_MAX;
    }
    return !strays;
}

void trace_follow_access(LaunchTrace *launch, uint64_t block, uint32_t warp, uint32_t pc,
                         const TracedAccess *access) {
    if (!launch->engine)
        return;
    const Instruction *instruction = &launch->program->instructions.items[pc];
    // A texture fetch counts as one read of the texel that it is nearest to.
    uint32_t width = access->space == SPACE_TEXTURE ? 1 : instruction_width(instruction);
    bool writes = opcode_has(instruction->opcode, OPCODE_WRITES),
         reads = instruction->opcode != OP_ST;
    uint32_t writer = (uint32_t)(1 + block * dim3_volume(launch->record.block)) + warp * WARP_SIZE;
    bool is_atomic = opcode_has(instruction->opcode, OPCODE_ATOMIC);
    // An atomic that changes nothing, such as a failed atomicCAS, is not the value's source.
    uint32_t writing = !writes ? 0 : is_atomic ? ~access->unchanged : ALL_LANES;
    uint32_t reading = reads ? ~access->spin_mask : 0;
    if (access->mask == ALL_LANES && !is_atomic && !access->spin_mask &&
        note_whole_warp(use_at(launch, access->addresses[0], width), access->addresses, width,
                        writes ? writer : 0))
        return;
    AllocationUse use = {0};
    EACH_LANE(lane, access->mask) {
        uint64_t address = access->addresses[lane];
        if (address - use.address >= use.size) {
            AllocationUse *found = use_at(launch, address, width);
            if (!found)
                continue;
            found->is_written |= writes;
            found->is_read |= reads;
            use = *found;
        }
        uint64_t offset = address - use.address;
        if (!use.writers || offset + width > use.size)
            continue;
        for (uint64_t piece = offset >> use.shift; piece << use.shift < offset + width; piece++) {
            if (lanes_have(writing, lane))
                use.writers[piece] = writer + lane;
            if (lanes_have(reading, lane))
                use.reads[piece] += use.reads[piece] < UINT32_MAX;
        }
    }
}

void contents_forget_uses(LaunchTrace *launch) {
    for (size_t i = 0; i < launch->uses.count; i++)
        free(launch->uses.items[i].writers);
    free(launch->uses.items);
    map_free(&launch->uses_by_address);
}
