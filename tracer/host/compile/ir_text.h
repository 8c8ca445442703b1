// Reading LLVM IR as clang prints it: one instruction or metadata node to a line.
#ifndef WARPREEL_COMPILE_IR_TEXT_H
#define WARPREEL_COMPILE_IR_TEXT_H

#include "tracer/base/map.h"
#include "tracer/base/string_list.h"
#include "tracer/base/text.h"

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

#endif
