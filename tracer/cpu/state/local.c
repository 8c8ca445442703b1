#include "tracer/cpu/state/local.h"

#include "tracer/base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_ALIGNMENT = 16 };

// It differs between any two threads of a block, and between most threads of different blocks.
static uint32_t owner_tag(const Warp *warp, uint32_t lane) {
    uint64_t thread = warp->block->index * warp->launch->thread_count + thread_of(warp, lane);
    return (uint32_t)(thread % LOCAL_TAG_MASK) + 1;
}

// How many bytes the variable's place has beyond its declared size. Negative if that cannot be it.
static int64_t padding_of(const LocalVariable *variable, const Declaration *declared) {
    if (!declared || declared->element_size == 0)
        return -1;
    return (int64_t)(variable->end - variable->start -
                     (uint64_t)declared->element_size * declared->columns);
}

// The most that nvcc aligns a function's arrays to. It is a power of 2 that divides the size.
static uint64_t widest_alignment(const Declaration *const *arrays, uint32_t count) {
    uint64_t widest = 1;
    for (uint32_t i = 0; i < count && arrays[i]; i++) {
        uint64_t size = (uint64_t)arrays[i]->element_size * arrays[i]->columns;
        widest = larger(widest, smaller(size & -size, WIDEST_ALIGNMENT));
    }
    return widest;
}

// The arguments of printf take a place in the depot too, which could pass for a padded array.
static bool calls_library(const Program *program, const Routine *routine) {
    for (uint32_t pc = routine->entry; pc < routine->end; pc++) {
        const Instruction *call = &program->instructions.items[pc];
        if (call->opcode == OP_CALL && program->calls.items[call->target].external)
            return true;
    }
    return false;
}

// For optimized code from nvcc, only the order and sizes of a function's arrays are known. They are
// believed if they explain all of the routine's variables, with no more padding than alignment
// needs. Inlining, or an array that is kept in registers, leaves them all without names.
static void match_in_order(const Program *program, const LocalVariable *variables, uint32_t count,
                           const Declarations *declarations, const Declaration **found) {
    const Routine *routine = &program->routines.items[variables->routine];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = 0;
        for (uint32_t j = 0; j < count; j++)
            number += variables[j].start < variables[i].start;
        found[i] = declarations_local_in_order(declarations, routine->function->name, number);
    }
    uint64_t alignment = calls_library(program, routine) ? 1 : widest_alignment(found, count);
    bool fits = !declarations_local_in_order(declarations, routine->function->name, count);
    for (uint32_t i = 0; fits && i < count; i++) {
        uint64_t end = variables[i].depot_offset + variables[i].end - variables[i].start;
        fits = (uint64_t)padding_of(&variables[i], found[i]) < smaller(end & -end, alignment);
    }
    for (uint32_t i = 0; !fits && i < count; i++)
        found[i] = NULL;
}

const Declaration **local_declarations(const Program *program, const Declarations *declarations) {
    const LocalVariable *locals = program->locals.items;
    const Declaration **found =
        (const Declaration **)alloc_zeroed(program->locals.count + 1, sizeof(const Declaration *));
    for (uint32_t first = 0, end = 0; first < program->locals.count; first = end) {
        const char *function = program->routines.items[locals[first].routine].function->name;
        while (end < program->locals.count && locals[end].routine == locals[first].routine)
            end++;
        match_in_order(program, locals + first, end - first, declarations, found + first);
        for (uint32_t i = first; i < end; i++) {
            const Declaration *declared =
                declarations_local(declarations, function, locals[i].depot_offset);
            if (padding_of(&locals[i], declared) >= 0)
                found[i] = declared;
        }
    }
    return found;
}

// With recursion the variable is in several frames, and the access may be in any of them.
static LocalVerdict check_variable(const Warp *warp, uint32_t pc, uint32_t lane,
                                   LocalPointer pointer, uint64_t size, LocalExtent *extent) {
    const Program *program = warp->launch->program;
    const LocalVariable *variable = &program->locals.items[pointer.variable - 1];
    const Declaration *declared = warp->launch->plan->local_declarations[pointer.variable - 1];
    uint64_t room = declared ? (uint64_t)declared->element_size * declared->columns
                             : variable->end - variable->start;
    uint64_t frame = local_frame(warp, lane);
    LocalVerdict verdict = LOCAL_RETURNED;
    for (size_t depth = call_depth(warp, lane);;) {
        if (program->sites.items[pc].routine == variable->routine) {
            uint64_t start = frame + variable->start;
            if (size <= room && pointer.address - start <= room - size)
                return LOCAL_VALID;
            if (verdict == LOCAL_RETURNED)
                *extent = (LocalExtent){start, room, declared};
            verdict = LOCAL_OUTSIDE_VARIABLE;
        }
        if (depth == 0)
            return verdict;
        pc = warp->stacks[lane].items[--depth].call_pc;
        frame -= program->routines.items[program->sites.items[pc].routine].frame_bytes;
    }
}

LocalVerdict local_check(const Warp *warp, uint32_t pc, uint32_t lane, PtxSpace space,
                         LocalPointer pointer, uint64_t size, LocalExtent *extent) {
    const Program *program = warp->launch->program;
    if (warp->launch->host->checks) {
        uint64_t owner = warp->registers[REGISTER_FRAME].wide[lane] >> LOCAL_OWNER_SHIFT;
        if (pointer.owner && pointer.owner != owner)
            return pointer.owner <= LOCAL_TAG_MASK ? LOCAL_OTHER_THREAD : LOCAL_OUTSIDE_FRAMES;
        if (pointer.variable > program->locals.count)
            return LOCAL_OUTSIDE_FRAMES;
        if (pointer.variable)
            return check_variable(warp, pc, lane, pointer, size, extent);
    }
    const Routine *routine = &program->routines.items[program->sites.items[pc].routine];
    uint64_t end =
        local_frame(warp, lane) + (space == PTX_FRAME ? routine->frame_bytes : routine->local_end);
    return pointer.address <= end && size <= end - pointer.address ? LOCAL_VALID
                                                                   : LOCAL_OUTSIDE_FRAMES;
}

void local_reset(Warp *warp) {
    const Program *program = warp->launch->program;
    uint32_t frame_bytes = program->routines.items[0].frame_bytes;
    if (frame_bytes == 0 && program->routines.count == 1)
        return;
    for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
        warp->registers[REGISTER_FRAME].wide[lane] = (uint64_t)owner_tag(warp, lane)
                                                     << LOCAL_OWNER_SHIFT;
    local_open_frame(warp, ALL_LANES, 0, frame_bytes);
    if (program->has_untagged_locals && warp->launch->host->checks && warp->block->index == 0)
        results_cut_short(
            &warp->block->results,
            text_format("A kernel has more than %d local arrays. The rest are checked "
                        "only as one whole.",
                        LIMIT_LOCAL_VARIABLES));
}

// The strides are in bytes.
static void *widen(void *lanes, size_t old_stride, size_t stride) {
    uint8_t *wider = alloc_zeroed(WARP_SIZE, stride);
    for (uint32_t lane = 0; lanes && lane < WARP_SIZE; lane++)
        memcpy(wider + lane * stride, (uint8_t *)lanes + lane * old_stride, old_stride);
    free(lanes);
    return wider;
}

void local_open_frame(Warp *warp, uint32_t mask, uint64_t frame, uint64_t size) {
    size_t old = warp->local_stride, flag_size = sizeof *warp->local_flags;
    if (frame + size > old) {
        size_t stride = frame + size > 2 * old ? frame + size : 2 * old;
        warp->local = widen(warp->local, old, stride);
        warp->local_flags = widen(warp->local_flags, old * flag_size, stride * flag_size);
        warp->local_stride = stride;
    }
    EACH_LANE(lane, size ? mask : 0) {
        memset(warp->local + local_index(warp, lane, frame), 0, size);
        local_set_flags(warp, local_index(warp, lane, frame), size,
                        warp->launch->host->checks ? LOCAL_UNDEFINED : 0);
    }
}
