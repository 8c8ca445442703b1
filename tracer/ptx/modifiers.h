// Decodes the first word of an instruction, such as ld.global.v4.f32.
#ifndef WARPREEL_PTX_MODIFIERS_H
#define WARPREEL_PTX_MODIFIERS_H

#include "tracer/ptx/instruction.h"
#include "tracer/ptx/lexer.h"

// Sets the opcode and all that modifiers say. False when one of them is not in opcodes.h.
bool modifiers_decode(PtxToken word, Instruction *instruction);
// The opcode's operand letters.
const char *modifiers_operands(Opcode opcode);

#endif
