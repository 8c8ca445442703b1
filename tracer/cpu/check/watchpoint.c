// Finds the last thread to write one address of global memory, so that the grader can say where a
// wrong value came from.
#include "tracer/cpu/check/checker.h"

static bool is_enabled(const EngineHost *host, const Program *program) {
    (void)program;
    return host->hooks != NULL;
}

static void note_writes(Warp *warp, const MemoryAccess *access) {
    const LaunchState *launch = warp->launch;
    const Instruction *instruction = &launch->code[access->pc];
    uint64_t watched = launch->host->hooks->watched;
    if (!watched || !opcode_has(instruction->opcode, OPCODE_WRITES))
        return;
    LastWriter *writer = warp->block->checker_state[CHECKER_WATCHPOINT];
    EACH_LANE(lane, access->mask) {
        if (watched - access->addresses[lane] < instruction_width(instruction))
            *writer = (LastWriter){WRITER_THREAD, trace_location(launch->trace, access->pc),
                                   trace_launch_index(launch->trace), thread_of(warp, lane),
                                   warp->block->index};
    }
}

static void commit(Block *block) {
    LastWriter *writer = block->checker_state[CHECKER_WATCHPOINT];
    if (writer->kind != WRITER_NONE)
        block->launch->host->hooks->writer = *writer;
    writer->kind = WRITER_NONE;
}

const Checker WATCHPOINT_CHECKER = {
    .is_enabled = is_enabled,
    .block_state_size = sizeof(LastWriter),
    .block_commit = commit,
    .access_spaces = SPACE_BIT(SPACE_GLOBAL),
    .access = note_writes,
};
