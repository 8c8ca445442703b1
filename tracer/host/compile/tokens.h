// The tokens of the user's own files, from the preprocessor's output. So they hold no comment, no
// code that #if left out, and nothing from the system's headers or ours.
#ifndef WARPREEL_COMPILE_TOKENS_H
#define WARPREEL_COMPILE_TOKENS_H

#include "tracer/base/alloc.h"

#include <stdbool.h>

// A name, a number, a literal or one mark. The strings point into the text that was read.
typedef struct {
    const char *start, *file;
    int length, file_length;
    unsigned line;
} SourceToken;

typedef LIST(SourceToken) SourceTokens;

// `own_headers` is the folder of our headers. Release the result with free(tokens.items).
SourceTokens tokens_read(const char *preprocessed, const char *own_headers);
// False for an index outside the list, so that callers can look before and after freely.
bool tokens_match(const SourceTokens *tokens, size_t index, const char *spelling);
// Whether an `__attribute__((NAME))`, as CUDA's keywords expand, lies within [first, end).
bool tokens_have_attribute(const SourceTokens *tokens, size_t first, size_t end, const char *name);
// Whether the token at `index` is an `extern` in a declaration, and if so the tokens of that
// declaration, without its semicolon.
bool tokens_extern_declaration(const SourceTokens *tokens, size_t index, size_t *first,
                               size_t *end);

#endif
