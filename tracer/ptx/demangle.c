// Turns a C++ symbol back into the name that its author wrote.
#include "tracer/base/text.h"
#include "tracer/ptx/module.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// From the C++ runtime library, whose header C cannot read.
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

static void remove_all(char *name, const char *part) {
    size_t length = strlen(part);
    for (char *at = strstr(name, part); at; at = strstr(at, part))
        memmove(at, at + length, strlen(at + length) + 1);
}

// nvcc puts what is private to a file in a namespace such as _INTERNAL_1a2b3c4d_4_a_cu_main.
static void remove_internal_namespaces(char *name) {
    for (char *at = strstr(name, "_INTERNAL_"); at; at = strstr(at, "_INTERNAL_")) {
        char *end = at;
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
        if (text_starts_with(end, "::"))
            memmove(at, end + 2, strlen(end + 2) + 1);
        else
            at = end;
    }
}

// Of "void f<int>(int*)" keeps "f<int>", and of "f(int*)::tree" keeps "tree".
static char *innermost_name(const char *name) {
    const char *start = name, *end = NULL;
    int depth = 0;
    for (const char *at = name; *at; at++) {
        if (depth == 0 && *at == '(' && !end)
            end = at;
        depth +=
            (*at == '(' || *at == '<' || *at == '{') - (*at == ')' || *at == '>' || *at == '}');
        if (depth == 0 && !end && *at == ' ' && !(at - name >= 8 && !memcmp(at - 8, "operator", 8)))
            start = at + 1;
        if (depth == 0 && end && text_starts_with(at, "::")) {
            start = at + 2;
            end = NULL;
        }
    }
    return alloc_substring(start, end ? (size_t)(end - start) : strlen(start));
}

char *ptx_demangle(const char *symbol) {
    // With relocatable code, nvcc prefixes a static function with __nv_static_ and its file's name.
    const char *mangled = text_starts_with(symbol, "__nv_static_") ? strstr(symbol, "__Z") : NULL;
    mangled = mangled ? mangled + 1 : symbol;
    int status = 0;
    char *whole =
        text_starts_with(mangled, "_Z") ? __cxa_demangle(mangled, NULL, NULL, &status) : NULL;
    if (!whole)
        return alloc_string(symbol);
    remove_all(whole, "(anonymous namespace)::");
    remove_internal_namespaces(whole);
    char *name = innermost_name(whole);
    free(whole);
    return name;
}
