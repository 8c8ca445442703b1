// Reading LLVM IR as clang prints it: one instruction or metadata node to a line.
#ifndef WARPREEL_COMPILE_IR_TEXT_H
#define WARPREEL_COMPILE_IR_TEXT_H

#include "tracer/base/map.h"
#include "tracer/base/string_list.h"
#include "tracer/base/text.h"

// A call that gives back its operand, costs no instruction, and hides the value from the optimizer.
// The format takes the type, its constraint letter, and the type again; the operand and
// IR_FENCE_END follow.
#define IR_FENCE "call %s asm \"\", \"=%s,0\"(%s "
#define IR_FENCE_END ") nounwind readnone willreturn"

// A module, cut into lines.
typedef struct {
    char *bytes;
    LIST(char *) lines;
    Map nodes; // from a metadata node's number to its line's index
} IrModule;

IrModule ir_read(const char *ir);
void ir_free(IrModule *module);
// What follows the first `key` in `text`, or "".
const char *ir_after(const char *text, const char *key);
// The definition of the metadata node that `reference` starts with, as in "!12, ...", or "".
const char *ir_node(const IrModule *module, const char *reference);
// The instruction, above `line` in its function, that makes the value that `value` starts with.
// It is "" for a constant or a parameter.
const char *ir_definition(const IrModule *module, size_t line, const char *value);

#endif
