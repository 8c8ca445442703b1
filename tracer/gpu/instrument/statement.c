#include "tracer/gpu/instrument/statement.h"

#include "tracer/ptx/lexer.h"

#include <stdlib.h>
#include <string.h>

static char *take_word(Lexer *lexer) {
    const char *start = lexer->token.start;
    lexer_accept(lexer, "-");
    lexer_take(lexer);
    return alloc_substring(start, (size_t)(lexer->previous_end - start));
}

Statement statement_parse(const char *text) {
    Error unused;
    Lexer lexer = lexer_open(text, 0, strlen(text), &unused);
    Statement statement = {.text = text};
    if (lexer_accept(&lexer, "@")) {
        lexer_accept(&lexer, "!");
        statement.guard = take_word(&lexer);
    }
    statement.opcode = take_word(&lexer);
    statement.rest = lexer.previous_end;
    while (lexer.token.kind != TOKEN_END) {
        if (lexer.token.kind == TOKEN_MARK && !token_is(lexer.token, "-")) {
            lexer_take(&lexer);
            continue;
        }
        StatementOperand *operand = LIST_ADD(statement.operands);
        operand->text = take_word(&lexer);
        lexer_offsets(&lexer, &operand->offset);
    }
    return statement;
}

void statement_free(Statement *statement) {
    for (size_t i = 0; i < statement->operands.count; i++)
        free(statement->operands.items[i].text);
    free(statement->operands.items);
    free(statement->guard);
    free(statement->opcode);
}
