#include "tracer/host/compile/ir_copies.h"

#include "tracer/base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COPY_BYTES = 128 };

// What one access moves.
typedef struct {
    const char *structs; // CUDA's types that are moved so, each between spaces
    unsigned long bytes;
    unsigned count;
    const char *element;
    const char *constraint; // for an element in inline assembly; NULL if it needs no fence
} VectorShape;

static const VectorShape shapes[] = {
    {" int4 uint4 ", 16, 4, "i32", "r"},
    {" float4 ", 16, 4, "float", "f"},
    {" double2 double4 ", 16, 2, "double", "d"},
    {" long2 ulong2 longlong2 ulonglong2 long4 ulong4 longlong4 ulonglong4 ", 16, 2, "i64", "l"},
    {" int2 uint2 ", 8, 2, "i32", "r"},
    {" float2 ", 8, 2, "float", "f"},
    {" short4 ushort4 ", 8, 4, "i16", NULL},
    {" short2 ushort2 ", 4, 2, "i16", NULL},
    {" char4 uchar4 ", 4, 4, "i8", NULL},
};
// For any struct that is aligned to 16 bytes.
static const VectorShape *const widest = &shapes[0];

// Through a cast such as `*(float4 *)&tile[i]`, clang keeps the alignment that `tile` was declared
// with, where nvcc takes that of float4. So the type is worked out from how the address was made.
typedef struct {
    char *value;
    unsigned long alignment;
    const VectorShape *shape; // if the address shows the type
    bool is_local;
    bool is_member; // of a struct, which may be packed
} CopySide;

// call void @llvm.memcpy.p0.p0.i64(ptr align 16 TO, ptr align 16 FROM, i64 SIZE, i1 false), !dbg !7
// Before LLVM 15, a pointer has the type "i8*".
typedef struct {
    CopySide sides[2];
    unsigned long size;
    bool is_typed;
    char *location;
} MemcpyCall;

// Returns what follows the argument, which may hold commas within brackets.
static const char *read_pointer(const char *argument, CopySide *side) {
    char *value = NULL;
    if (!text_starts_with(argument, "ptr align ") && !text_starts_with(argument, "i8* align "))
        return NULL;
    side->alignment = strtoul(argument + strlen("ptr align "), &value, 10);
    const char *end = ++value;
    for (int depth = 0; *end && (depth > 0 || *end != ','); end++)
        depth += (*end == '(') - (*end == ')');
    side->value = alloc_substring(value, (size_t)(end - value));
    return text_starts_with(end, ", ") ? end + 2 : NULL;
}

static bool read_copy(const char *line, MemcpyCall *copy) {
    const char *next =
        text_starts_with(line, "  call void @llvm.memcpy.") ? strchr(line, '(') : NULL;
    copy->is_typed = next && next[1] == 'i';
    next = next ? read_pointer(next + 1, &copy->sides[0]) : NULL;
    next = next ? read_pointer(next, &copy->sides[1]) : NULL;
    if (!next || !text_starts_with(next, "i64 "))
        return false;
    char *rest = NULL;
    copy->size = strtoul(next + strlen("i64 "), &rest, 10);
    const char *location = strstr(rest, ", !dbg ");
    copy->location =
        location ? alloc_substring(location, 1 + strcspn(location + 1, ",")) : alloc_string("");
    return text_starts_with(rest, ", i1 false)") && copy->size > 0 && copy->size <= MAX_COPY_BYTES;
}

static bool is_indexing(const char *instruction) {
    return text_starts_with(instruction, "getelementptr ");
}

static bool is_member(const char *instruction) {
    return is_indexing(instruction) && strstr(instruction, ", i32 0, i32 ");
}

// The pointer that a cast or an indexing starts from; NULL for any other instruction.
static const char *base_of(const char *instruction) {
    if (!is_indexing(instruction) && !text_starts_with(instruction, "bitcast "))
        return NULL;
    const char *typed = ir_after(instruction, "* ");
    return *typed ? typed : ir_after(instruction, ", ptr ");
}

// The shape of the struct that an alloca holds, a cast starts from, or an index steps over.
static const VectorShape *named_shape(const char *instruction) {
    const char *type = instruction + strcspn(instruction, "%[");
    bool is_alloca = text_starts_with(instruction, "alloca ");
    if (!text_starts_with(type, "%struct.") || is_member(instruction) ||
        !(is_alloca || base_of(instruction)))
        return NULL;
    type += strlen("%struct.");
    size_t length = strspn(type, NAME_LETTERS);
    if (text_starts_with(type + length, "**") || (is_alloca && type[length] == '*'))
        return NULL;
    char *name = text_format(" %.*s ", (int)length, type);
    const VectorShape *shape = NULL;
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (strstr(shapes[i].structs, name))
            shape = &shapes[i];
    free(name);
    return shape;
}

static void trace_side(const IrModule *module, size_t line, CopySide *side) {
    const char *step = ir_definition(module, line, side->value);
    side->shape = named_shape(step);
    if (text_starts_with(step, "bitcast "))
        step = ir_definition(module, line, base_of(step));
    bool is_in_struct = side->is_member = is_member(step);
    for (; base_of(step); step = ir_definition(module, line, base_of(step)))
        is_in_struct |= is_member(step);
    side->is_local = text_starts_with(step, "alloca ");
    // What a pointer variable points to has the alignment of its type.
    if (!side->shape && text_starts_with(step, "load ") && !is_in_struct &&
        side->alignment >= widest->bytes)
        side->shape = widest;
}

// Returns NULL if the copy is to stay as it is.
static const VectorShape *choose_shape(MemcpyCall *copy) {
    CopySide *to = &copy->sides[0], *from = &copy->sides[1];
    const VectorShape *known = to->shape && to->shape != widest ? to->shape
                               : from->shape                    ? from->shape
                                                                : to->shape;
    const VectorShape *shape =
        known || larger(to->alignment, from->alignment) < widest->bytes ? known : widest;
    if (!shape || copy->size % shape->bytes != 0 || (to->is_local && from->is_local))
        return NULL;
    for (CopySide *side = to; side <= from; side++)
        if (side->alignment > shape->bytes || (known && !side->is_local && !side->is_member))
            side->alignment = shape->bytes;
    return shape;
}

// Passes each element of NAME.0 through a fence, to give NAME.COUNT. Otherwise a vector that is
// made of bytes or halves, or cut into them, is moved as a vector of those, and PTX has none so
// long.
static void write_fences(const VectorShape *shape, const char *type, const char *name,
                         const char *location, Text *out) {
    const char *element = shape->element;
    for (unsigned i = 0; i < shape->count; i++) {
        text_print(out, "  %s.in%u = extractelement %s %s.0, i32 %u%s\n", name, i, type, name, i,
                   location);
        text_print(out, "  %s.out%u = " IR_FENCE "%s.in%u" IR_FENCE_END "%s\n", name, i, element,
                   shape->constraint, element, name, i, location);
        text_print(out, "  %s.%u = insertelement %s %s.%u, %s %s.out%u, i32 %u%s\n", name, i + 1,
                   type, name, i, element, name, i, i, location);
    }
}

static void write_access_pair(const MemcpyCall *copy, const VectorShape *shape, size_t line,
                              unsigned long offset, Text *out) {
    const char *byte_pointer = copy->is_typed ? "i8*" : "ptr", *location = copy->location;
    char *type = text_format("<%u x %s>", shape->count, shape->element);
    char *pointer = copy->is_typed ? text_format("%s*", type) : alloc_string("ptr");
    char *name = text_format("%%wide.%zu.%lu", line, offset);
    for (int side = 0; side < 2; side++) {
        text_print(out, "  %s.byte%d = getelementptr inbounds i8, %s %s, i64 %lu%s\n", name, side,
                   byte_pointer, copy->sides[side].value, offset, location);
        text_print(out, "  %s.at%d = bitcast %s %s.byte%d to %s%s\n", name, side, byte_pointer,
                   name, side, pointer, location);
    }
    text_print(out, "  %s.0 = load %s, %s %s.at1, align %lu%s\n", name, type, pointer, name,
               copy->sides[1].alignment, location);
    if (shape->constraint)
        write_fences(shape, type, name, location, out);
    text_print(out, "  store %s %s.%u, %s %s.at0, align %lu%s\n", type, name,
               shape->constraint ? shape->count : 0, pointer, name, copy->sides[0].alignment,
               location);
    free(type);
    free(pointer);
    free(name);
}

bool ir_widen_copy(const IrModule *module, size_t line, Text *out) {
    MemcpyCall copy = {0};
    const VectorShape *shape = NULL;
    if (read_copy(module->lines.items[line], &copy)) {
        trace_side(module, line, &copy.sides[0]);
        trace_side(module, line, &copy.sides[1]);
        shape = choose_shape(&copy);
    }
    for (unsigned long offset = 0; shape && offset < copy.size; offset += shape->bytes)
        write_access_pair(&copy, shape, line, offset, out);
    free(copy.sides[0].value);
    free(copy.sides[1].value);
    free(copy.location);
    return shape != NULL;
}
