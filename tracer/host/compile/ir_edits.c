#include "tracer/host/compile/ir_edits.h"

#include "tracer/base/alloc.h"

#include <stdlib.h>
#include <string.h>

enum { VECTOR_BYTES = 16, MAX_COPY_BYTES = 128 };
#define VECTOR_TYPE "<4 x i32>"

// call void @llvm.memcpy.p0.p0.i64(ptr align 16 TO, ptr align 16 FROM, i64 SIZE, i1 false), !dbg !7
// Before LLVM 15, a pointer has the type "i8*".
typedef struct {
    char *pointers[2];
    unsigned long size;
    bool is_typed;
    char *location;
} MemcpyCall;

// Returns what follows the argument, which may hold commas within brackets.
static const char *read_pointer(const char *argument, char **pointer) {
    char *value = NULL;
    if (!text_starts_with(argument, "ptr align ") && !text_starts_with(argument, "i8* align "))
        return NULL;
    if (strtoul(argument + strlen("ptr align "), &value, 10) < VECTOR_BYTES)
        return NULL;
    const char *end = value;
    for (int depth = 0; *end && (depth > 0 || *end != ','); end++)
        depth += (*end == '(') - (*end == ')');
    *pointer = alloc_substring(value, (size_t)(end - value));
    return text_starts_with(end, ", ") ? end + 2 : NULL;
}

static bool read_copy(const char *line, MemcpyCall *copy) {
    const char *next =
        text_starts_with(line, "  call void @llvm.memcpy.") ? strchr(line, '(') : NULL;
    copy->is_typed = next && next[1] == 'i';
    next = next ? read_pointer(next + 1, &copy->pointers[0]) : NULL;
    next = next ? read_pointer(next, &copy->pointers[1]) : NULL;
    if (!next || !text_starts_with(next, "i64 "))
        return false;
    char *rest = NULL;
    copy->size = strtoul(next + strlen("i64 "), &rest, 10);
    const char *location = strstr(rest, ", !dbg ");
    copy->location =
        location ? alloc_substring(location, 1 + strcspn(location + 1, ",")) : alloc_string("");
    return text_starts_with(rest, ", i1 false)") && copy->size > 0 &&
           copy->size <= MAX_COPY_BYTES && copy->size % VECTOR_BYTES == 0;
}

static void write_vector_copy(const MemcpyCall *copy, unsigned long offset, size_t serial,
                              Text *out) {
    const char *byte_pointer = copy->is_typed ? "i8*" : "ptr";
    const char *vector_pointer = copy->is_typed ? VECTOR_TYPE "*" : "ptr";
    for (int side = 0; side < 2; side++) {
        text_print(out, "  %%wide.%zu.byte%d = getelementptr inbounds i8, %s%s, i64 %lu%s\n",
                   serial, side, byte_pointer, copy->pointers[side], offset, copy->location);
        text_print(out, "  %%wide.%zu.at%d = bitcast %s %%wide.%zu.byte%d to %s%s\n", serial, side,
                   byte_pointer, serial, side, vector_pointer, copy->location);
    }
    text_print(out, "  %%wide.%zu = load " VECTOR_TYPE ", %s %%wide.%zu.at1, align 16%s\n", serial,
               vector_pointer, serial, copy->location);
    text_print(out, "  store " VECTOR_TYPE " %%wide.%zu, %s %%wide.%zu.at0, align 16%s\n", serial,
               vector_pointer, serial, copy->location);
}

// Lines that start with '@' or '!' hold the program's own strings.
static void drop_noundef(char *line) {
    const char *word = " noundef ";
    for (char *cursor = line; *line != '@' && *line != '!' && (cursor = strstr(cursor, word));)
        memmove(cursor, cursor + strlen(word) - 1, strlen(cursor + strlen(word) - 1) + 1);
}

void ir_edit(const char *ir, Text *edited) {
    size_t serial = 0;
    for (const char *end = ir; *ir; ir = end + (*end == '\n')) {
        end = ir + strcspn(ir, "\n");
        char *line = alloc_substring(ir, (size_t)(end - ir));
        drop_noundef(line);
        MemcpyCall copy = {0};
        if (read_copy(line, &copy))
            for (unsigned long offset = 0; offset < copy.size; offset += VECTOR_BYTES)
                write_vector_copy(&copy, offset, serial++, edited);
        else
            text_print(edited, "%s\n", line);
        free(copy.pointers[0]);
        free(copy.pointers[1]);
        free(copy.location);
        free(line);
    }
}
