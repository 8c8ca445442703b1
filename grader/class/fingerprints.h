// Fingerprints of CUDA source: a hash of every run of GRAM_TOKENS tokens. They do not depend on the
// author's names, comments or layout. The source is not preprocessed, and need not compile.
#ifndef WARPREEL_GRADER_CLASS_FINGERPRINTS_H
#define WARPREEL_GRADER_CLASS_FINGERPRINTS_H

#include "tracer/base/alloc.h"
#include "tracer/base/map.h"

enum { GRAM_TOKENS = 10, NO_FINGERPRINT = 0 };

typedef struct {
    uint32_t line; // from 0
    // Of the run that starts here, or NO_FINGERPRINT if that would pass the end of the file.
    uint32_t fingerprint;
    bool is_discounted; // it is no evidence of copying
} CodeToken;

typedef LIST(CodeToken) CodeTokens;

// Appends the tokens of `text`, whose first line has the number `line`. Fingerprints are numbered
// from 1 to `numbers->count`, so that they can index an array; `numbers` has those seen so far.
void fingerprints_add(CodeTokens *tokens, const char *text, uint32_t line, Map *numbers);
// Sets `set[fingerprint]` to `value` for each of them.
void fingerprints_put(const CodeTokens *tokens, bool *set, bool value);
// Discounts the tokens of every run that is in the set. Returns the number of tokens that are left.
size_t fingerprints_discount(CodeTokens *tokens, const bool *set);
// Counts the tokens that are not discounted, and lie in a run that is in the set. If `lines` is not
// NULL, sets it for the line of each.
size_t fingerprints_match(const CodeTokens *tokens, const bool *set, bool *lines);

#endif
