// Splits PTX text into tokens, one at a time, and reports syntax errors with their PTX line.
#ifndef WARPREEL_PTX_LEXER_H
#define WARPREEL_PTX_LEXER_H

#include "tracer/base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum {
    TOKEN_END,
    TOKEN_NAME,      // with any dotted suffixes: ld.global.u32, %tid.x, $L__BB0_1
    TOKEN_DIRECTIVE, // one dotted word: .reg
    TOKEN_NUMBER,
    TOKEN_STRING, // without its quotes
    TOKEN_MARK,   // one character of punctuation
    TOKEN_PHASE,  // the name in a comment left by warpreel_phase
} PtxTokenKind;

typedef struct {
    PtxTokenKind kind;
    const char *start;
    size_t length;
} PtxToken;

typedef struct {
    const char *text, *end;
    const char *next;         // where the token after `token` is looked for
    const char *previous_end; // of the token before `token`
    PtxToken token;
    Error *error;
} Lexer;

typedef enum { LITERAL_INTEGER, LITERAL_FLOAT, LITERAL_DOUBLE } LiteralKind;

typedef struct {
    LiteralKind kind;
    uint64_t bits;
} Literal;

// Reads text[start] to text[end - 1], and stands at the first token.
Lexer lexer_open(const char *text, size_t start, size_t end, Error *error);
// Returns the current token and moves to the next.
PtxToken lexer_take(Lexer *lexer);
bool token_is(PtxToken token, const char *spelling);
// Takes the current token if it is spelled so.
bool lexer_accept(Lexer *lexer, const char *spelling);

// These fail, through lexer_fail, when the text has something else.
bool lexer_expect(Lexer *lexer, const char *spelling);
bool lexer_name(Lexer *lexer, PtxToken *name);
bool lexer_literal(Lexer *lexer, Literal *literal); // may have a minus sign
bool lexer_count(Lexer *lexer, uint64_t limit, uint64_t *count);
// Any number of "+ 4", "+ -4" and "- 4" terms, added to `sum`.
bool lexer_offsets(Lexer *lexer, uint64_t *sum);
// Moves past the next ';'.
bool lexer_skip_statement(Lexer *lexer);
// Moves past the rest of the line that the previous token was on.
void lexer_skip_line(Lexer *lexer);

// Sets the error to "expected WHAT" with the place, and returns false.
bool lexer_fail(Lexer *lexer, const char *what);
// The literal as a floating-point value of `size` bytes, or as it is when `size` is 0.
uint64_t literal_bits(Literal literal, uint32_t size);

#endif
