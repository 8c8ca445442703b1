// The text of one PTX instruction, cut into the parts that a probe quotes.
#ifndef WARPREEL_GPU_INSTRUMENT_STATEMENT_H
#define WARPREEL_GPU_INSTRUMENT_STATEMENT_H

#include "tracer/ptx/instruction.h"

typedef struct {
    char *text;      // without any '!' or offset
    uint64_t offset; // as in [base+4]
} StatementOperand;

typedef struct {
    const char *text;
    char *guard;                     // the predicate, without '@' or '!'; NULL if it has none
    char *opcode;                    // with its modifiers
    const char *rest;                // in `text`, after the opcode
    LIST(StatementOperand) operands; // as written, with each member of a vector on its own
} Statement;

// The text must outlive the statement.
Statement statement_parse(const char *text);
void statement_free(Statement *statement);

#endif
