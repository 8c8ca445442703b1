// Working out the name, element type and shape of each kernel parameter and device variable.
#include "tracer/host/compile/describe.h"

#include "tracer/engine/declarations_table.h"
#include "tracer/host/compile/dwarf.h"
#include "tracer/ptx/module.h"

#include <stdlib.h>
#include <string.h>

// These bound the walk through types, which damaged data could make circular.
enum { DEEPEST_TYPE = 16, MOST_MEMBERS = 4096, POINTER_BYTES = 8 };
enum { BOOLEAN = 2, FLOAT = 4, SIGNED = 5, SIGNED_CHAR = 6, UNSIGNED = 7, UNSIGNED_CHAR = 8 };

typedef const DwarfEntry *Type; // NULL is void

typedef struct {
    Text *table;
    const char *symbol;
    uint32_t index, members_seen;
} Subject;

static bool is_qualifier(Type type) {
    return type->tag == DWARF_CONST || type->tag == DWARF_VOLATILE || type->tag == DWARF_RESTRICT;
}

static bool is_pointer(Type type) {
    return type && (type->tag == DWARF_POINTER || type->tag == DWARF_REFERENCE);
}

static bool is_record(Type type) {
    return type &&
           (type->tag == DWARF_STRUCTURE || type->tag == DWARF_CLASS || type->tag == DWARF_UNION);
}

static bool is_array(Type type) {
    return type && type->tag == DWARF_ARRAY;
}

static bool is_stored_member(const DwarfEntry *entry) {
    return (entry->tag == DWARF_MEMBER && !entry->is_declaration) ||
           entry->tag == DWARF_INHERITANCE;
}

// Looks through qualifiers and typedefs.
static Type plain(Type type) {
    for (int depth = 0; type && (is_qualifier(type) || type->tag == DWARF_TYPEDEF); depth++)
        type = depth < DEEPEST_TYPE ? type->type : NULL;
    return type;
}

typedef struct {
    Type element;
    uint64_t dimensions, count, last;
} Shape;

static Shape shape_of(Type type) {
    Shape shape = {.element = type, .count = 1};
    for (int depth = 0; depth < DEEPEST_TYPE && is_array(plain(shape.element)); depth++) {
        Type array = plain(shape.element);
        for (const DwarfEntry *range = array->child; range; range = range->sibling) {
            shape.dimensions++;
            shape.count *= range->count;
            shape.last = range->count;
        }
        shape.element = array->type;
    }
    return shape;
}

static uint64_t size_of(Type type) {
    type = plain(type);
    return is_pointer(type) ? POINTER_BYTES : type ? type->size : 0;
}

static ValueKind kind_of(Type type) {
    type = plain(type);
    for (int depth = 0; depth < DEEPEST_TYPE && type && is_record(type); depth++) {
        const DwarfEntry *member = type->child;
        while (member && !is_stored_member(member))
            member = member->sibling;
        type = member ? plain(shape_of(member->type).element) : NULL;
    }
    if (!type || is_pointer(type))
        return VALUE_UNSIGNED;
    if (type->encoding == FLOAT)
        return VALUE_FLOAT;
    bool is_unsigned =
        type->encoding == BOOLEAN || type->encoding == UNSIGNED || type->encoding == UNSIGNED_CHAR;
    return is_unsigned ? VALUE_UNSIGNED : VALUE_SIGNED;
}

// nvcc gives mangled names to what lies in a namespace or comes from a template. Like clang, we
// leave the namespaces out.
static char *readable(const char *name) {
    char *whole = text_starts_with(name, "_Z") ? ptx_demangle(name) : alloc_string(name);
    size_t start = strcspn(whole, "<");
    while (start > 0 && whole[start - 1] != ':')
        start--;
    memmove(whole, whole + start, strlen(whole + start) + 1);
    return whole;
}

static char *name_of(Type type) {
    int stars = 0;
    for (int depth = 0; depth < DEEPEST_TYPE && type && (is_qualifier(type) || is_pointer(type));
         depth++, type = type->type)
        stars += is_pointer(type);
    char *name = readable(!type ? "void" : type->name ? type->name : "unnamed type");
    char *spelling = text_format("%s%s%.*s", name, stars ? " " : "", stars, "****************");
    free(name);
    return spelling;
}

// `rows` is 1 when `type` is what a pointer points at, which adds a dimension.
static void add_row(Subject *subject, uint64_t offset, const char *name, Type type, unsigned rows) {
    Shape shape = shape_of(type);
    char *type_name = name_of(shape.element);
    Declaration declaration = {name, type_name, (uint32_t)size_of(shape.element),
                               shape.dimensions + rows > 1 ? (uint32_t)shape.last : 0,
                               kind_of(shape.element)};
    declarations_print_row(subject->table, subject->symbol, subject->index, (uint32_t)offset,
                           &declaration);
    free(type_name);
}

// Adds a row for each pointer within a value.
static void add_pointers(Subject *subject, uint64_t offset, const char *name, Type type,
                         int depth) {
    type = plain(type);
    if (depth > DEEPEST_TYPE || ++subject->members_seen > MOST_MEMBERS)
        return;
    if (is_pointer(type))
        add_row(subject, offset, name, type->type, 1);
    Shape shape = shape_of(type);
    bool may_hold_pointers = is_pointer(plain(shape.element)) || is_record(plain(shape.element));
    for (uint64_t i = 0; is_array(type) && may_hold_pointers && i < shape.count &&
                         subject->members_seen < MOST_MEMBERS;
         i++) {
        char *path = text_format("%s[%u]", name, (unsigned)i);
        add_pointers(subject, offset + i * size_of(shape.element), path, shape.element, depth + 1);
        free(path);
    }
    for (Type member = is_record(type) ? type->child : NULL; member; member = member->sibling) {
        bool is_named = member->tag == DWARF_MEMBER && member->name;
        char *path = text_format("%s%s%s", name, is_named ? "." : "", is_named ? member->name : "");
        if (is_stored_member(member))
            add_pointers(subject, offset + member->member_offset, path, member->type, depth + 1);
        free(path);
    }
}

// A definition leaves to its declaration what the two have in common.
static DwarfEntry completed(const DwarfEntry *entry) {
    DwarfEntry whole = *entry;
    if (entry->declaration) {
        whole.name = whole.name ? whole.name : entry->declaration->name;
        whole.type = whole.type ? whole.type : entry->declaration->type;
        whole.linkage_name =
            whole.linkage_name ? whole.linkage_name : entry->declaration->linkage_name;
    }
    return whole;
}

static void describe_kernel(const DwarfEntry *kernel, const char *symbol, Text *table) {
    uint32_t index = 0;
    for (const DwarfEntry *child = kernel->child; child; child = child->sibling) {
        if (child->tag != DWARF_PARAMETER)
            continue;
        DwarfEntry parameter = completed(child);
        Subject subject = {table, symbol, index++, 0};
        if (!parameter.name || !*parameter.name)
            continue;
        add_pointers(&subject, 0, parameter.name, parameter.type, 0);
        if (!is_pointer(plain(parameter.type)))
            add_row(&subject, 0, parameter.name, parameter.type, 0);
    }
}

static void describe_variable(const DwarfEntry *variable, Text *table) {
    char *name = readable(variable->name);
    add_row(&(Subject){table, variable->symbol, NOT_A_PARAMETER, 0}, 0, name, variable->type, 0);
    free(name);
}

static uint64_t hash_name(const char *name) {
    return hash_bytes(0, name, strcspn(name, "( \t\r\n"));
}

static Map find_kernels(const char *ptx) {
    Map kernels = {0};
    for (const char *at = ptx; (at = strstr(at, ".entry "));)
        map_insert(&kernels, hash_name(at += strlen(".entry ")));
    return kernels;
}

static const DwarfEntry built_in_types[] = {
#define BUILT_IN(spelling, bytes, kind)                                                            \
    { .tag = DWARF_BASE_TYPE, .name = (spelling), .size = (bytes), .encoding = (kind) }
    BUILT_IN("bool", 1, BOOLEAN),
    BUILT_IN("char", 1, SIGNED_CHAR),
    BUILT_IN("signed char", 1, SIGNED_CHAR),
    BUILT_IN("unsigned char", 1, UNSIGNED_CHAR),
    BUILT_IN("short", 2, SIGNED),
    BUILT_IN("unsigned short", 2, UNSIGNED),
    BUILT_IN("int", 4, SIGNED),
    BUILT_IN("unsigned", 4, UNSIGNED),
    BUILT_IN("unsigned int", 4, UNSIGNED),
    BUILT_IN("long", 8, SIGNED),
    BUILT_IN("unsigned long", 8, UNSIGNED),
    BUILT_IN("long long", 8, SIGNED),
    BUILT_IN("unsigned long long", 8, UNSIGNED),
    BUILT_IN("float", 4, FLOAT),
    BUILT_IN("double", 8, FLOAT),
};

// NULL when the name is unknown, or stands for types of different sizes.
static Type type_named(const Dwarf *dwarf, const char *name) {
    for (size_t i = 0; i < COUNT_OF(built_in_types); i++)
        if (strcmp(built_in_types[i].name, name) == 0)
            return &built_in_types[i];
    Type found = NULL;
    for (size_t i = 0; i < dwarf->entries.count; i++) {
        Type type = &dwarf->entries.items[i];
        bool is_type = type->tag == DWARF_TYPEDEF || type->tag == DWARF_TEMPLATE_TYPE ||
                       (is_record(type) && !type->is_declaration);
        if (!is_type || !type->name || strcmp(type->name, name) != 0)
            continue;
        type = type->tag == DWARF_TEMPLATE_TYPE ? type->type : type;
        if (found && size_of(found) != size_of(type))
            return NULL;
        found = type;
    }
    return found;
}

static size_t after_parentheses(const Tokens *tokens, size_t index) {
    int depth = 0;
    do
        depth += tokens_match(tokens, index, "(") - tokens_match(tokens, index, ")");
    while (++index < tokens->count && depth > 0);
    return index;
}

// Spells the type in tokens [first, end), without attributes, qualifiers or namespaces.
static char *spell_type(const Tokens *tokens, size_t first, size_t end) {
    Text spelling = {0};
    for (size_t i = first; i < end; i++) {
        const Token *token = &tokens->items[i];
        if (tokens_match(tokens, i, "__attribute__") || tokens_match(tokens, i, "alignas"))
            i = after_parentheses(tokens, i + 1) - 1;
        else if (tokens_match(tokens, i, ":"))
            text_free(&spelling);
        else if (!tokens_match(tokens, i, "extern") && !tokens_match(tokens, i, "volatile") &&
                 !tokens_match(tokens, i, "struct"))
            text_print(&spelling, "%s%.*s", spelling.length ? " " : "", token->length,
                       token->start);
    }
    char *name = text_take(&spelling);
    if (text_ends_with(name, "long int") || text_ends_with(name, "short int"))
        name[strlen(name) - strlen(" int")] = '\0';
    return name;
}

// declaration: type name '[' ']' ('[' number ']')?, in tokens [first, end)
static void describe_dynamic_array(const Dwarf *dwarf, const Tokens *tokens, size_t first,
                                   size_t end, Text *table) {
    size_t bracket = first + 1;
    while (bracket < end && !tokens_match(tokens, bracket, "["))
        bracket++;
    if (bracket >= end)
        return;
    const Token *token = &tokens->items[bracket - 1];
    char *name = alloc_substring(token->start, (size_t)token->length);
    char *spelling = spell_type(tokens, first, bracket - 1);
    Type type = type_named(dwarf, spelling);
    DwarfEntry range = {.tag = DWARF_SUBRANGE};
    if (tokens_match(tokens, bracket + 2, "[") && tokens_match(tokens, bracket + 4, "]"))
        range.count = strtoull(tokens->items[bracket + 3].start, NULL, 0);
    DwarfEntry row = {.tag = DWARF_ARRAY, .type = type, .child = &range};
    Subject subject = {table, name, NOT_A_PARAMETER, 0};
    if (type)
        add_row(&subject, 0, name, &row, 1);
    free(spelling);
    free(name);
}

static void describe_dynamic_arrays(const Dwarf *dwarf, const Tokens *tokens, Text *table) {
    for (size_t i = 0; i < tokens->count; i++) {
        size_t first = 0, end = 0;
        if (tokens_extern_declaration(tokens, i, &first, &end) &&
            tokens_have_attribute(tokens, first, end, "shared"))
            describe_dynamic_array(dwarf, tokens, first, end, table);
    }
}

void describe_module(const char *ptx, const Tokens *tokens, Text *table) {
    Dwarf dwarf;
    dwarf_read(ptx, &dwarf);
    Map kernels = find_kernels(ptx);
    for (size_t i = 0; i < dwarf.entries.count; i++) {
        DwarfEntry entry = completed(&dwarf.entries.items[i]);
        const char *linked = entry.linkage_name ? entry.linkage_name : entry.name;
        if (entry.tag == DWARF_FUNCTION && linked && map_find(&kernels, hash_name(linked)))
            describe_kernel(&entry, linked, table);
        else if (entry.tag == DWARF_VARIABLE && entry.symbol && entry.name &&
                 !text_starts_with(entry.symbol, "__local_depot"))
            describe_variable(&entry, table);
    }
    describe_dynamic_arrays(&dwarf, tokens, table);
    map_free(&kernels);
    dwarf_free(&dwarf);
}
