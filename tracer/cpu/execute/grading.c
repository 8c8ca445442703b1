#include "tracer/cpu/execute/grading.h"

#include "tracer/base/numbers.h"

#include <string.h>

// What a launch costs besides its instructions, so that endless tiny ones are stopped too.
enum { LAUNCH_INSTRUCTIONS = 200 };

bool grading_is_over_limit(const EngineHost *host, uint64_t instructions) {
    GradingHooks *hooks = host->hooks;
    if (hooks)
        hooks->is_over_limit = hooks->instructions + instructions > hooks->instruction_limit;
    return hooks && hooks->is_over_limit;
}

// Kernels may pass the limit by up to a step.
uint64_t grading_instructions_left(const EngineHost *host, uint64_t instructions, uint64_t step) {
    const GradingHooks *hooks = host->hooks;
    if (!hooks)
        return UINT64_MAX;
    uint64_t allowed =
        hooks->instruction_limit - smaller(hooks->instructions, hooks->instruction_limit);
    uint64_t end = allowed > UINT64_MAX - step ? UINT64_MAX : (allowed / step + 1) * step;
    return end - smaller(instructions, end);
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

void grading_launch_end(const LaunchState *launch, uint64_t instructions) {
    GradingHooks *hooks = launch->host->hooks;
    if (!hooks)
        return;
    hooks->instructions += instructions + LAUNCH_INSTRUCTIONS;
    if (!hooks->ran_library && runs_library(launch->program)) {
        hooks->ran_library = true;
        hooks->library_launch = trace_launch_index(launch->trace);
    }
}
