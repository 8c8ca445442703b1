#include "tracer/host/compile/imports.h"

#include "tracer/base/string_list.h"

#include <string.h>

// The engine supplies the maths library and these.
static bool is_built_in(const char *name) {
    static const char *const names[] = {"vprintf", "malloc", "free"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_starts_with(name, names[i]) && strspn(name, NAME_LETTERS) == strlen(names[i]))
            return true;
    return text_starts_with(name, "__");
}

// declaration: '.extern .func' ('(' results ')')? name
void imports_list_functions(const char *ptx, Text *imports) {
    static const char directive[] = "\n.extern .func";
    for (const char *cursor = ptx; (cursor = strstr(cursor, directive));) {
        cursor += strlen(directive);
        cursor += strspn(cursor, " \t");
        cursor += *cursor == '(' ? strcspn(cursor, ")") : 0;
        cursor += strspn(cursor, ") \t\n");
        if (!is_built_in(cursor))
            text_print(imports, "%.*s\n", (int)strspn(cursor, NAME_LETTERS), cursor);
    }
}

// The PTX cannot tell these: unless the code is relocatable, nvcc takes such a declaration for the
// definition of a second variable.
void imports_list_variables(const SourceTokens *tokens, Text *imports) {
    for (size_t i = 0; i < tokens->count; i++) {
        size_t first = 0, end = 0;
        if (tokens_extern_declaration(tokens, i, &first, &end) &&
            !tokens_match(tokens, end - 1, ")") &&
            !tokens_have_attribute(tokens, first, end, "shared") &&
            (tokens_have_attribute(tokens, first, end, "device") ||
             tokens_have_attribute(tokens, first, end, "constant") ||
             tokens_have_attribute(tokens, first, end, "managed")))
            text_print(imports, "the variable on line %u\n", tokens->items[i].line);
    }
}
