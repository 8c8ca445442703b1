#include "tracer/ptx/lexer.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char PHASE_COMMENT[] = "// warpreel:phase ";

static bool is_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter == '%';
}

static bool begins(const Lexer *lexer, const char *cursor, const char *prefix) {
    size_t length = strlen(prefix);
    return (size_t)(lexer->end - cursor) >= length && memcmp(cursor, prefix, length) == 0;
}

static const char *line_end(const Lexer *lexer, const char *cursor) {
    const char *newline = memchr(cursor, '\n', (size_t)(lexer->end - cursor));
    return newline ? newline : lexer->end;
}

// Stops at a token, which a phase comment is.
static const char *skip_blanks(const Lexer *lexer, const char *cursor) {
    while (cursor < lexer->end) {
        if (isspace((unsigned char)*cursor)) {
            cursor++;
        } else if (*cursor != '/' || begins(lexer, cursor, PHASE_COMMENT)) {
            break;
        } else if (begins(lexer, cursor, "//")) {
            cursor = line_end(lexer, cursor);
        } else if (begins(lexer, cursor, "/*")) {
            const char *close = memmem(cursor + 2, (size_t)(lexer->end - cursor - 2), "*/", 2);
            cursor = close ? close + 2 : lexer->end;
        } else {
            return cursor;
        }
    }
    return cursor;
}

static const char *word_end(const Lexer *lexer, const char *cursor, bool with_dots) {
    while (cursor < lexer->end) {
        if (is_word(*cursor) || (with_dots && *cursor == '.'))
            cursor++;
        else if (*cursor == ':' && begins(lexer, cursor, "::"))
            cursor += 2;
        else
            break;
    }
    return cursor;
}

static const char *number_end(const Lexer *lexer, const char *start) {
    const char *cursor = word_end(lexer, start, true);
    bool is_decimal = cursor - start < 2 || !strchr("xXfFdD", start[1]);
    if (is_decimal && cursor < lexer->end && (*cursor == '-' || *cursor == '+') &&
        (cursor[-1] | 0x20) == 'e')
        return word_end(lexer, cursor + 1, false);
    return cursor;
}

static PtxToken scan_string(Lexer *lexer, const char *start) {
    const char *cursor = start;
    while (cursor < lexer->end && *cursor != '"')
        cursor += *cursor == '\\' && cursor + 1 < lexer->end ? 2 : 1;
    lexer->next = cursor < lexer->end ? cursor + 1 : cursor;
    return (PtxToken){TOKEN_STRING, start, (size_t)(cursor - start)};
}

static PtxToken scan(Lexer *lexer) {
    const char *start = skip_blanks(lexer, lexer->next);
    PtxTokenKind kind = TOKEN_MARK;
    if (start == lexer->end) {
        kind = TOKEN_END;
        lexer->next = start;
    } else if (*start == '"') {
        return scan_string(lexer, start + 1);
    } else if (isdigit((unsigned char)*start)) {
        kind = TOKEN_NUMBER;
        lexer->next = number_end(lexer, start);
    } else if (is_word(*start) || *start == '.') {
        kind = *start == '.' ? TOKEN_DIRECTIVE : TOKEN_NAME;
        lexer->next = word_end(lexer, start + 1, kind == TOKEN_NAME);
    } else if (*start == '/' && begins(lexer, start, PHASE_COMMENT)) {
        kind = TOKEN_PHASE;
        start += strlen(PHASE_COMMENT);
        lexer->next = line_end(lexer, start);
    } else {
        lexer->next = start + 1;
    }
    return (PtxToken){kind, start, (size_t)(lexer->next - start)};
}

Lexer lexer_open(const char *text, size_t start, size_t end, Error *error) {
    Lexer lexer = {.text = text, .end = text + end, .next = text + start, .error = error};
    lexer_take(&lexer);
    return lexer;
}

PtxToken lexer_take(Lexer *lexer) {
    PtxToken taken = lexer->token;
    lexer->previous_end = lexer->next;
    lexer->token = scan(lexer);
    return taken;
}

bool token_is(PtxToken token, const char *spelling) {
    return token.kind != TOKEN_STRING && token.kind != TOKEN_PHASE && token.length > 0 &&
           *token.start == *spelling && strlen(spelling) == token.length &&
           memcmp(token.start, spelling, token.length) == 0;
}

bool lexer_accept(Lexer *lexer, const char *spelling) {
    if (!token_is(lexer->token, spelling))
        return false;
    lexer_take(lexer);
    return true;
}

bool lexer_fail(Lexer *lexer, const char *what) {
    size_t line = 1;
    for (const char *cursor = lexer->text; cursor < lexer->token.start; cursor++)
        line += *cursor == '\n';
    if (lexer->token.kind == TOKEN_END)
        return error_set(lexer->error, "line %zu of the PTX: expected %s, but it ends", line, what);
    int shown = lexer->token.length < 60 ? (int)lexer->token.length : 60;
    return error_set(lexer->error, "line %zu of the PTX: expected %s, but found '%.*s'", line, what,
                     shown, lexer->token.start);
}

bool lexer_expect(Lexer *lexer, const char *spelling) {
    if (lexer_accept(lexer, spelling))
        return true;
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", spelling);
    return lexer_fail(lexer, quoted);
}

bool lexer_name(Lexer *lexer, PtxToken *name) {
    *name = lexer->token;
    if (name->kind != TOKEN_NAME)
        return lexer_fail(lexer, "a name");
    lexer_take(lexer);
    return true;
}

static bool read_number(char *digits, Literal *literal) {
    char *rest = digits;
    int prefix = digits[0] == '0' ? tolower((unsigned char)digits[1]) : 0;
    if (prefix == 'f' || prefix == 'd') {
        *literal = (Literal){prefix == 'f' ? LITERAL_FLOAT : LITERAL_DOUBLE,
                             strtoull(digits + 2, &rest, 16)};
    } else if (prefix != 'x' && strpbrk(digits, ".eE")) {
        double value = strtod(digits, &rest);
        literal->kind = LITERAL_DOUBLE;
        memcpy(&literal->bits, &value, sizeof value);
    } else {
        uint64_t bits = prefix == 'b' ? strtoull(digits + 2, &rest, 2) : strtoull(digits, &rest, 0);
        *literal = (Literal){LITERAL_INTEGER, bits};
        rest += *rest == 'U';
    }
    return *rest == '\0';
}

bool lexer_literal(Lexer *lexer, Literal *literal) {
    bool negative = lexer_accept(lexer, "-");
    char digits[80] = {0};
    *literal = (Literal){0};
    if (lexer->token.kind != TOKEN_NUMBER || lexer->token.length >= sizeof digits)
        return lexer_fail(lexer, "a number");
    memcpy(digits, lexer->token.start, lexer->token.length);
    if (!read_number(digits, literal))
        return lexer_fail(lexer, "a number");
    lexer_take(lexer);
    if (negative && literal->kind == LITERAL_INTEGER)
        literal->bits = -literal->bits;
    else if (negative)
        literal->bits ^= (uint64_t)1 << (literal->kind == LITERAL_FLOAT ? 31 : 63);
    return true;
}

bool lexer_count(Lexer *lexer, uint64_t limit, uint64_t *count) {
    Lexer before = *lexer;
    Literal literal;
    *count = 0;
    if (!lexer_literal(lexer, &literal))
        return false;
    if (literal.kind != LITERAL_INTEGER || literal.bits > limit) {
        char what[64];
        snprintf(what, sizeof what, "a whole number up to %llu", (unsigned long long)limit);
        return lexer_fail(&before, what);
    }
    *count = literal.bits;
    return true;
}

bool lexer_offsets(Lexer *lexer, uint64_t *sum) {
    while (lexer_accept(lexer, "+") || token_is(lexer->token, "-")) {
        Literal term;
        if (!lexer_literal(lexer, &term))
            return false;
        *sum += term.bits;
    }
    return true;
}

bool lexer_skip_statement(Lexer *lexer) {
    while (lexer->token.kind != TOKEN_END && !token_is(lexer->token, ";"))
        lexer_take(lexer);
    return lexer_expect(lexer, ";");
}

void lexer_skip_line(Lexer *lexer) {
    lexer->next = line_end(lexer, lexer->previous_end);
    lexer_take(lexer);
}

uint64_t literal_bits(Literal literal, uint32_t size) {
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } from = {literal.bits}, to = {0};
    if (size == 4 && literal.kind == LITERAL_DOUBLE)
        to.narrow = (float)from.wide;
    else if (size == 8 && literal.kind == LITERAL_FLOAT)
        to.wide = from.narrow;
    else
        to.bits = from.bits;
    return to.bits;
}
