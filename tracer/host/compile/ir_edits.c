#include "tracer/host/compile/ir_edits.h"

#include "tracer/host/compile/ir_copies.h"

#include <string.h>

// clang assumes that an uninitialized variable is never passed to a function, and drops the branch
// that leaves it so. But that is how one lane broadcasts a value with a shuffle.
// Lines that start with '@' or '!' hold the program's own strings.
static void drop_noundef(char *line) {
    const char *word = " noundef ";
    for (char *cursor = line; *line != '@' && *line != '!' && (cursor = strstr(cursor, word));)
        memmove(cursor, cursor + strlen(word) - 1, strlen(cursor + strlen(word) - 1) + 1);
}

// The optimizer makes no copies of a convergent call, so lanes that reach a printf together in the
// source print together.
static bool declares_printf(const char *line) {
    return text_starts_with(line, "declare ") && strstr(line, " @vprintf(") &&
           text_ends_with(line, ")");
}

void ir_edit(const char *ir, Text *edited) {
    IrModule module = ir_read(ir);
    for (size_t i = 0; i < module.lines.count; i++) {
        char *line = module.lines.items[i];
        drop_noundef(line);
        if (!ir_widen_copy(&module, i, edited))
            text_print(edited, "%s%s\n", line, declares_printf(line) ? " convergent" : "");
    }
    ir_free(&module);
}
