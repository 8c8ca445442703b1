#include "tracer/host/compile/ir_lines.h"

#include "tracer/host/compile/ir_text.h"

#include <stdlib.h>
#include <string.h>

#define LOCATION ", !dbg "
#define SCOPES ", !alias.scope "

// "load", "store" or NULL.
static const char *access_kind(const char *line) {
    if (text_starts_with(line, "  store "))
        return "store";
    bool has_result = text_starts_with(line, "  %");
    return has_result && text_starts_with(ir_after(line, " = "), "load ") ? "load" : NULL;
}

static int reference_length(const char *reference) {
    return (int)strcspn(reference, ", )}");
}

// A scope's name is the kind of access and its location, as in "load !12".
void ir_lines_tag(const char *unoptimized, Text *tagged) {
    IrModule module = ir_read(unoptimized);
    for (size_t i = 0; i < module.lines.count; i++) {
        const char *line = module.lines.items[i], *kind = access_kind(line);
        const char *location = kind ? ir_after(line, LOCATION) : "";
        text_print(tagged, "%s", line);
        if (*location && !strstr(line, SCOPES))
            text_print(tagged, SCOPES "!{!{!\"%s %.*s\", !{!\"source lines\"}}}", kind,
                       reference_length(location), location);
        text_print(tagged, "\n");
    }
    ir_free(&module);
}

// The unoptimized location that the access's first scope of its own kind names, or "".
static const char *first_location(const IrModule *before, const IrModule *after, const char *line,
                                  const char *kind) {
    const char *list = ir_node(after, ir_after(line, SCOPES));
    for (const char *item = strchr(list, '{'); item; item = strchr(item + 1, ' ')) {
        const char *scope = ir_node(after, item + 1);
        if (text_starts_with(scope, "!{!\"") && text_starts_with(ir_after(scope, "\""), kind))
            return ir_node(before, ir_after(scope, " "));
    }
    return "";
}

static bool has_line(const IrModule *module, const char *line) {
    return strtoul(ir_after(ir_node(module, ir_after(line, LOCATION)), "line: "), NULL, 10) > 0;
}

// A location must lie in the function that now holds the access, so only its file is kept of its
// scope.
static void write_access(const IrModule *before, const char *line, const char *location,
                         const char *function, Text *out) {
    const char *old = strstr(line, LOCATION);
    const char *rest = old ? old + strlen(LOCATION) : "";
    const char *scope = ir_after(location, "scope: ");
    text_print(out, "%.*s%s" LOCATION, (int)(old ? (size_t)(old - line) : strlen(line)), line,
               rest + reference_length(rest));
    text_print(out, "%.*s!DILexicalBlockFile(scope: %.*s, file: %s, discriminator: 0))\n",
               (int)(scope - location), location, reference_length(function), function,
               ir_node(before, ir_after(ir_node(before, scope), "file: ")));
}

void ir_lines_restore(const char *unoptimized, const char *optimized, Text *restored) {
    IrModule before = ir_read(unoptimized), after = ir_read(optimized);
    const char *function = "";
    for (size_t i = 0; i < after.lines.count; i++) {
        const char *line = after.lines.items[i], *kind = access_kind(line);
        if (text_starts_with(line, "define "))
            function = ir_after(line, " !dbg ");
        bool is_lost = kind && *function && !has_line(&after, line);
        const char *location = is_lost ? first_location(&before, &after, line, kind) : "";
        if (*location)
            write_access(&before, line, location, function, restored);
        else
            text_print(restored, "%s\n", line);
    }
    ir_free(&before);
    ir_free(&after);
}
