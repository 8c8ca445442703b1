#include "tracer/host/compile/ir_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool is_reference(const char *text) {
    return text[0] == '!' && isdigit((unsigned char)text[1]);
}

IrModule ir_read(const char *ir) {
    IrModule module = {.bytes = alloc_string(ir)};
    for (char *rest = module.bytes, *line; (line = strsep(&rest, "\n"));) {
        if (is_reference(line))
            *map_insert(&module.nodes, strtoull(line + 1, NULL, 10)) = module.lines.count;
        *LIST_ADD(module.lines) = line;
    }
    return module;
}

void ir_free(IrModule *module) {
    free(module->bytes);
    free(module->lines.items);
    map_free(&module->nodes);
}

const char *ir_after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    return found ? found + strlen(key) : "";
}

const char *ir_node(const IrModule *module, const char *reference) {
    const uint64_t *index = is_reference(reference)
                                ? map_find(&module->nodes, strtoull(reference + 1, NULL, 10))
                                : NULL;
    return index ? ir_after(module->lines.items[*index], " = ") : "";
}

const char *ir_definition(const IrModule *module, size_t line, const char *value) {
    size_t length = strcspn(value, ", ");
    while (*value == '%' && line-- > 0 && !text_starts_with(module->lines.items[line], "define ")) {
        const char *text = module->lines.items[line];
        if (text_starts_with(text, "  %") && strncmp(text + 2, value, length) == 0 &&
            text_starts_with(text + 2 + length, " = "))
            return text + 2 + length + strlen(" = ");
    }
    return "";
}
