// What clang.c and clang_pch.c share.
#ifndef WARPREEL_COMPILE_CLANG_H
#define WARPREEL_COMPILE_CLANG_H

#include "tracer/host/compile/toolchain.h"

// clang parses a CUDA file twice.
typedef enum { PASS_DEVICE, PASS_HOST, PASS_COUNT } ClangPass;

// clang.c
// Adds the compiler and every flag that affects how the pass parses.
void clang_begin_pass(const CompileJob *job, ClangPass pass, StringList *command);

// clang_pch.c
// Returns a folder with precompiled headers for the job, or NULL if it must do without. They are
// built if need be. The caller frees the path.
char *pch_find(const CompileJob *job);
void pch_add_flags(const CompileJob *job, const char *folder, ClangPass pass, StringList *command);
// Adds the depfiles of the headers that were precompiled.
void pch_read_depfiles(const char *folder, Text *depfiles);
// Whether a compile that used precompiled headers may have printed other words without them.
bool pch_shows_in_messages(const char *messages);
// The backend's `prebuild`.
void pch_prebuild(const CompileJob *job, const char *folder);

#endif
