#include "tracer/ptx/variable.h"

#include "tracer/base/bounds.h"
#include "tracer/ptx/types.h"

#include <stdlib.h>

enum { MAX_NESTING = 16 };

PtxSpace variable_space(PtxToken directive) {
    static const char *const names[] = {
        [PTX_GLOBAL] = ".global", [PTX_SHARED] = ".shared", [PTX_LOCAL] = ".local",
        [PTX_CONST] = ".const",   [PTX_PARAM] = ".param",
    };
    for (PtxSpace space = 0; space < COUNT_OF(names); space++)
        if (names[space] && token_is(directive, names[space]))
            return space;
    return PTX_GENERIC;
}

// attributes = "(" { ".managed" | "," } ")"
static bool attributes(Lexer *lexer, PtxVariable *variable) {
    if (!lexer_expect(lexer, "(") || !lexer_expect(lexer, ".managed"))
        return false;
    variable->is_managed = true;
    return lexer_expect(lexer, ")");
}

// qualifiers = { ".align" count | ".attribute" attributes | ".v2" | ".v4" | type | ".ptr" | space }
// What follows .ptr describes the memory pointed to, not the variable.
static bool qualifiers(Lexer *lexer, PtxVariable *variable, PtxType *type) {
    uint64_t lanes = 1, ignored = 0;
    bool after_pointer = false;
    while (lexer->token.kind == TOKEN_DIRECTIVE) {
        PtxType named = type_named(lexer->token.start + 1, lexer->token.length - 1);
        if (lexer_accept(lexer, ".align")) {
            if (!lexer_count(lexer, MIB(1), after_pointer ? &ignored : &variable->alignment))
                return false;
        } else if (lexer_accept(lexer, ".attribute")) {
            if (!attributes(lexer, variable))
                return false;
        } else if (token_is(lexer->token, ".v2") || token_is(lexer->token, ".v4")) {
            lanes = (uint64_t)(lexer_take(lexer).start[2] - '0');
        } else if (lexer_accept(lexer, ".ptr")) {
            after_pointer = true;
        } else if (named != TYPE_NONE || (after_pointer && variable_space(lexer->token))) {
            *type = named != TYPE_NONE ? named : *type;
            lexer_take(lexer);
        } else {
            break;
        }
    }
    variable->size = lanes * type_size(*type);
    if (variable->alignment == 0)
        variable->alignment = variable->size;
    return *type != TYPE_NONE || lexer_fail(lexer, "a type that warpreel knows");
}

// dimensions = { "[" [ count ] "]" }
static bool dimensions(Lexer *lexer, PtxVariable *variable) {
    while (lexer_accept(lexer, "[")) {
        uint64_t count = 0;
        uint64_t limit = GIB(1024) / (variable->size ? variable->size : 1);
        if (!token_is(lexer->token, "]") && !lexer_count(lexer, limit, &count))
            return false;
        variable->size *= count;
        if (!lexer_expect(lexer, "]"))
            return false;
    }
    return true;
}

// address = ( name | "generic" "(" name ")" ) offsets
static bool address(Lexer *lexer, PtxRelocation *relocation) {
    PtxToken name;
    if (!lexer_name(lexer, &name))
        return false;
    if (token_is(name, "generic") && lexer_accept(lexer, "(") &&
        !(lexer_name(lexer, &name) && lexer_expect(lexer, ")")))
        return false;
    relocation->symbol = alloc_substring(name.start, name.length);
    return lexer_offsets(lexer, &relocation->addend);
}

// element = literal | address | mask "(" address ")"
static bool element(Lexer *lexer, PtxVariable *variable, PtxType type) {
    Literal literal = {0};
    bool is_address = lexer->token.kind == TOKEN_NAME;
    if (!is_address && !lexer_literal(lexer, &literal))
        return false;
    bool is_masked = !is_address && literal.bits && lexer_accept(lexer, "(");
    uint32_t size = type_size(type);
    if (is_address || is_masked) {
        PtxRelocation *relocation = LIST_ADD(variable->relocations);
        relocation->offset = variable->initial.count;
        relocation->size = size;
        relocation->shift = is_masked ? (uint32_t)__builtin_ctzll(literal.bits) : 0;
        if (!address(lexer, relocation) || (is_masked && !lexer_expect(lexer, ")")))
            return false;
    }
    uint64_t bits = literal_bits(literal, type_is_float(type) ? size : 0);
    for (uint32_t byte = 0; byte < size; byte++)
        *LIST_ADD(variable->initial) = (uint8_t)(bits >> 8 * byte);
    return true;
}

// initializer = element | "{" initializer { "," initializer } "}"
static bool initializer(Lexer *lexer, PtxVariable *variable, PtxType type, int depth) {
    if (depth == MAX_NESTING || !lexer_accept(lexer, "{"))
        return element(lexer, variable, type);
    do {
        if (!initializer(lexer, variable, type, depth + 1))
            return false;
    } while (lexer_accept(lexer, ","));
    return lexer_expect(lexer, "}");
}

// variable = space qualifiers name dimensions [ "=" initializer ]
bool variable_parse(Lexer *lexer, PtxVariable *variable) {
    variable->space = variable_space(lexer->token);
    if (variable->space == PTX_GENERIC)
        return lexer_fail(lexer, "a state space such as .param");
    lexer_take(lexer);
    PtxType type = TYPE_NONE;
    PtxToken name;
    if (!qualifiers(lexer, variable, &type) || !lexer_name(lexer, &name))
        return false;
    variable->name = alloc_substring(name.start, name.length);
    if (!dimensions(lexer, variable))
        return false;
    if (lexer_accept(lexer, "=") && !initializer(lexer, variable, type, 0))
        return false;
    if (variable->size == 0)
        variable->size = variable->initial.count;
    return variable->initial.count <= variable->size || lexer_fail(lexer, "fewer initial values");
}

void variable_free(PtxVariable *variable) {
    for (size_t i = 0; i < variable->relocations.count; i++)
        free(variable->relocations.items[i].symbol);
    free(variable->relocations.items);
    free(variable->initial.items);
    free(variable->name);
}
