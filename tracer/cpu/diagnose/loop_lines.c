#include "tracer/cpu/diagnose/loop_lines.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

PcRange whole_loop(const LaunchState *launch, Loop loop) {
    const Routine *routine =
        &launch->program->routines.items[launch->program->sites.items[loop.pc].routine];
    PcRange range = {loop.pc + 1 - loop.length, loop.pc};
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t pc = range.first; pc < routine->end; pc++) {
            uint32_t target = launch->code[pc].target;
            bool starts_inside = target > range.first && target <= range.last && pc > range.last;
            bool ends_inside = target < range.first && pc < range.last;
            if (launch->code[pc].opcode != OP_BRA || !(starts_inside || ends_inside))
                continue;
            range = starts_inside ? (PcRange){range.first, pc} : (PcRange){target, range.last};
            has_grown = true;
        }
    }
    return range;
}

uint32_t loop_test(const LaunchState *launch, Loop loop) {
    PcRange range = whole_loop(launch, loop);
    uint32_t chosen = PTX_NONE;
    for (uint32_t pc = range.first; pc <= range.last; pc++) {
        const Instruction *branch = &launch->code[pc];
        if (branch->opcode != OP_BRA || branch->guard == PTX_NONE)
            continue;
        uint32_t next = branch[1].opcode == OP_BRA ? branch[1].target : pc + 1;
        bool leaves = branch->target > range.last || next > range.last || pc == range.last;
        if (leaves && (chosen == PTX_NONE || trace_location(launch->trace, pc).line <
                                                 trace_location(launch->trace, chosen).line))
            chosen = pc;
    }
    return chosen == PTX_NONE ? loop.pc : chosen;
}

static bool starts_with_word(const char *text, const char *word) {
    size_t length = strlen(word);
    return strncmp(text, word, length) == 0 && !isalnum((unsigned char)text[length]) &&
           text[length] != '_';
}

static bool is_loop(const char *line) {
    line += strspn(line, " \t}");
    return starts_with_word(line, "for") || starts_with_word(line, "while");
}

// The first loop among the lines indented under this one, counted from it; 0 if there is none.
static uint32_t loop_under(const char *line) {
    size_t depth = strspn(line, " \t");
    for (uint32_t distance = 1; (line = strchr(line, '\n')) && *++line; distance++) {
        size_t indent = strspn(line, " \t");
        if (indent <= depth && !strchr("\n#/{", line[indent]))
            break;
        if (is_loop(line))
            return distance;
    }
    return 0;
}

// The statement that encloses a line is the nearest line above that is indented less.
ReelLocation loop_statement(const LaunchState *launch, uint32_t pc) {
    ReelLocation location = trace_location(launch->trace, pc);
    if (location.source == REEL_NONE)
        return location;
    const char *text = recorder_reel(launch->host->recorder)->sources.items[location.source].text;
    const char **lines = alloc_zeroed(location.line + 1, sizeof *lines);
    for (uint32_t number = 1; number <= location.line; number++) {
        lines[number] = text;
        text += strcspn(text, "\n");
        text += *text == '\n';
    }
    // A loop that the compiler has emptied may have only the line of the `if` that leads to it.
    bool is_emptied = launch->code[pc].target == pc && !is_loop(lines[location.line]);
    uint32_t below = is_emptied ? loop_under(lines[location.line]) : 0;
    for (size_t depth = SIZE_MAX; !below && location.line > 0; location.line--) {
        const char *line = lines[location.line];
        size_t indent = strspn(line, " \t");
        if (indent >= depth || strchr("\n#/{", line[indent]))
            continue;
        if (is_loop(line))
            break;
        depth = indent;
    }
    free((void *)lines);
    location.line += below;
    return location;
}
