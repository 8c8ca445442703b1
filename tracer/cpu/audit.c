#include "tracer/cpu/audit.h"

#include <string.h>

// What a launch costs besides its instructions, so that endless tiny ones are stopped too.
enum { LAUNCH_INSTRUCTIONS = 200 };

bool audit_is_spent(const LaunchState *run) {
    Audit *audit = run->cpu->host.audit;
    if (audit)
        audit->is_spent = audit->instructions + run->instructions > audit->instruction_limit;
    return audit && audit->is_spent;
}

void audit_writes(const Warp *warp, uint32_t pc, const uint64_t *addresses, uint32_t mask,
                  uint32_t width) {
    const LaunchState *run = warp->run;
    Audit *audit = run->cpu->host.audit;
    EACH_LANE(lane, audit->watched ? mask : 0) {
        if (audit->watched - addresses[lane] < width)
            audit->writer =
                (Writer){WRITER_THREAD, trace_location(run->trace, pc),
                         trace_launch_index(run->trace), thread_of(warp, lane), warp->block->index};
    }
}

// clang's PTX does not say what was inlined, so our own headers leave a comment in it.
static bool has_library_mark(const PtxFunction *function) {
    static const char MARK[] = "// warpreel:algorithm";
    return memmem(function->module->text + function->body_start,
                  function->body_end - function->body_start, MARK, strlen(MARK)) != NULL;
}

static bool runs_library(const Program *program) {
    // Thrust clears a new device_vector with a kernel, which solves nobody's lab.
    if (program->location.in_library)
        return !strstr(program->routines.items[0].function->name, "uninitialized_fill");
    bool found = program->has_library_algorithm;
    for (size_t i = 0; !found && i < program->routines.count; i++)
        found = has_library_mark(program->routines.items[i].function);
    return found;
}

void audit_launch_end(const LaunchState *run) {
    Audit *audit = run->cpu->host.audit;
    if (!audit)
        return;
    audit->instructions += run->instructions + LAUNCH_INSTRUCTIONS;
    if (!audit->ran_library && runs_library(run->program)) {
        audit->ran_library = true;
        audit->library_launch = trace_launch_index(run->trace);
    }
}
