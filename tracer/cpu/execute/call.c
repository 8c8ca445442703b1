// Calls and returns. Each routine has one set of registers, so only recursion has any to save.
#include "tracer/base/numbers.h"
#include "tracer/cpu/check/hangs.h"
#include "tracer/cpu/check/undefined.h"
#include "tracer/cpu/diagnose/faults.h"
#include "tracer/cpu/execute/execute.h"
#include "tracer/cpu/execute/splits.h"
#include "tracer/cpu/state/local.h"
#include "tracer/cpu/state/registers.h"
#include "tracer/ptx/symbols.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define NOTHING_SAVED SIZE_MAX

typedef struct {
    uint64_t bits;
    UndefinedValue undefined;
    bool loaded;
} SavedRegister;

// A lane's stack of the registers that its recursive calls have saved.
typedef struct SavedRegisters {
    LIST(SavedRegister) stack;
} SavedRegisters;

static const CallInfo *call_at(const Program *program, uint32_t pc) {
    return &program->calls.items[program->instructions.items[pc].target];
}

static uint32_t frame_bytes_at(const Program *program, uint32_t pc) {
    return program->routines.items[program->sites.items[pc].routine].frame_bytes;
}

static void copy_local(Warp *warp, uint32_t pc, uint32_t lane, uint64_t to, uint64_t from,
                       uint64_t size) {
    size_t target = local_index(warp, lane, to), source = local_index(warp, lane, from);
    memcpy(warp->local + target, warp->local + source, size);
    memcpy(warp->local_flags + target, warp->local_flags + source,
           size * sizeof *warp->local_flags);
    for (uint64_t byte = 0; byte < size; byte++)
        if (warp->local_flags[source + byte] & LOCAL_UNDEFINED)
            undefined_remember(warp, lane, SPACE_LOCAL, to + byte,
                               undefined_origin(warp, pc, lane, SPACE_LOCAL, from + byte));
}

// The hang check does not hash saved registers, so it must treat them as memory.
static void note_hidden_state(Warp *warp) {
    hangs_note_input(warp);
    warp->block->memory_version++;
}

static size_t save_registers(Warp *warp, uint32_t lane, uint32_t index) {
    const Routine *routine = &warp->launch->program->routines.items[index];
    CallStack *stack = &warp->stacks[lane];
    bool is_recursive = false;
    for (size_t i = stack->count; !is_recursive && i-- > 0;)
        is_recursive = stack->items[i].routine == index;
    if (!is_recursive)
        return NOTHING_SAVED;
    size_t first = warp->saved[lane].stack.count;
    for (uint32_t reg = routine->first_register; reg < routine->register_end; reg++)
        *LIST_ADD(warp->saved[lane].stack) =
            (SavedRegister){register_read(warp, reg, lane), undefined_get(warp, reg, lane),
                            lanes_have(warp->tags[reg].loaded, lane)};
    note_hidden_state(warp);
    return first;
}

static void restore_registers(Warp *warp, uint32_t lane, CallFrame callee) {
    const Routine *routine = &warp->launch->program->routines.items[callee.routine];
    const SavedRegister *saved = warp->saved[lane].stack.items + callee.saved;
    for (uint32_t reg = routine->first_register; reg < routine->register_end; reg++, saved++) {
        register_write(warp, reg, lane, saved->bits);
        if (saved->undefined.bits)
            undefined_set(warp, reg, lane, saved->undefined);
        else
            register_tag(warp, reg, lane_bit(lane), saved->loaded ? ALL_LANES : 0);
    }
    warp->saved[lane].stack.count = callee.saved;
    note_hidden_state(warp);
}

static uint32_t find_callee(const Warp *warp, uint32_t pc, uint32_t lane) {
    const Program *program = warp->launch->program;
    if (call_at(program, pc)->routine != PTX_NONE)
        return call_at(program, pc)->routine;
    uint64_t pointer = register_read(warp, warp->launch->code[pc].sources[0], lane);
    for (uint32_t i = 1; i < program->routines.count; i++)
        if (symbols_function_address(program->routines.items[i].function) == pointer)
            return i;
    return PTX_NONE;
}

static bool enter_lane(Warp *warp, WarpSplit split, uint32_t lane) {
    const Program *program = warp->launch->program;
    uint32_t index = find_callee(warp, split.pc, lane);
    if (index == PTX_NONE)
        return report_bad_call(warp, split.pc, lane, CALL_WITHOUT_FUNCTION);
    const Routine *routine = &program->routines.items[index];
    uint64_t frame = local_frame(warp, lane);
    uint64_t inner = frame + frame_bytes_at(program, split.pc);
    if (split.depth >= LIMIT_CALL_DEPTH || inner + routine->frame_bytes > LIMIT_LOCAL_BYTES)
        return report_bad_call(warp, split.pc, lane, CALL_TOO_DEEP);
    local_open_frame(warp, lane_bit(lane), inner, routine->frame_bytes);
    const CallInfo *call = call_at(program, split.pc);
    const PtxVariable *parameters = routine->function->parameters.items;
    for (size_t i = 0; i < call->arguments.count && i < routine->function->parameters.count; i++)
        copy_local(warp, split.pc, lane, inner + parameters[i].address,
                   frame + call->arguments.items[i].offset,
                   smaller(parameters[i].size, call->arguments.items[i].size));
    size_t saved = save_registers(warp, lane, index);
    *LIST_ADD(warp->stacks[lane]) = (CallFrame){split.pc, index, saved};
    warp->registers[REGISTER_FRAME].wide[lane] += inner - frame;
    splits_add(&warp->ready, (WarpSplit){routine->entry, lane_bit(lane), split.depth + 1});
    return true;
}

void call_enter(Warp *warp, WarpSplit split) {
    const CallInfo *call = call_at(warp->launch->program, split.pc);
    if (call->external) {
        splits_add(&warp->ready, (WarpSplit){split.pc + 1, split.mask, split.depth});
        call_library(warp, split.pc, split.mask);
        return;
    }
    if (call->routine == PTX_NONE)
        undefined_use(warp, split.pc, warp->launch->code[split.pc].sources[0], split.mask,
                      USE_ADDRESS);
    if (!warp->stacks) {
        warp->stacks = alloc_zeroed(WARP_SIZE, sizeof *warp->stacks);
        warp->saved = alloc_zeroed(WARP_SIZE, sizeof *warp->saved);
    }
    splits_diverge(warp, split, split.pc + 1);
    EACH_LANE(lane, split.mask) {
        if (!enter_lane(warp, split, lane))
            return;
    }
}

void call_return(Warp *warp, WarpSplit split) {
    const Program *program = warp->launch->program;
    EACH_LANE(lane, split.mask) {
        CallStack *stack = &warp->stacks[lane];
        assert(stack->count > 0 && stack->count == split.depth);
        CallFrame callee = stack->items[--stack->count];
        const PtxFunction *function = program->routines.items[callee.routine].function;
        const CallInfo *call = call_at(program, callee.call_pc);
        uint64_t frame = local_frame(warp, lane);
        uint64_t outer = frame - frame_bytes_at(program, callee.call_pc);
        for (size_t i = 0; i < call->results.count && i < function->results.count; i++)
            copy_local(warp, split.pc, lane, outer + call->results.items[i].offset,
                       frame + function->results.items[i].address,
                       smaller(function->results.items[i].size, call->results.items[i].size));
        warp->registers[REGISTER_FRAME].wide[lane] -= frame - outer;
        if (callee.saved != NOTHING_SAVED)
            restore_registers(warp, lane, callee);
        splits_add(&warp->ready, (WarpSplit){callee.call_pc + 1, lane_bit(lane), split.depth - 1});
    }
    splits_return(warp, split);
}

void calls_reset(Warp *warp) {
    for (uint32_t lane = 0; warp->stacks && lane < WARP_SIZE; lane++)
        warp->stacks[lane].count = warp->saved[lane].stack.count = 0;
}

void calls_free(Warp *warp) {
    for (uint32_t lane = 0; warp->stacks && lane < WARP_SIZE; lane++) {
        free(warp->stacks[lane].items);
        free(warp->saved[lane].stack.items);
    }
    free(warp->stacks);
    free(warp->saved);
}
