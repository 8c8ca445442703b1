// UTF-8 text: decoding, checking, cutting and escaping it. For other encodings, see encoding.h.
#ifndef WARPREEL_BASE_UTF8_H
#define WARPREEL_BASE_UTF8_H

#include "tracer/base/text.h"

#include <stdint.h>

#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"
#define UTF8_REPLACEMENT "\xef\xbf\xbd"

// Returns the code point at `*text`, which must not be at its end, and moves past it. A byte that
// is not UTF-8 is read as U+FFFD.
uint32_t utf8_next(const char **text);
// The length of the longest prefix that has at most `limit` bytes and splits no character.
size_t utf8_prefix_length(const char *bytes, size_t size, size_t limit);
// Whether the bytes are well-formed UTF-8 with no NUL.
bool utf8_is_valid(const char *bytes, size_t size);
// A new string with U+FFFD in place of each NUL and each byte that is not UTF-8.
char *utf8_repair(const char *bytes, size_t size);
// Appends any text, escaped for XML or HTML, as an element's content or an attribute's value.
void utf8_add_markup(Text *out, const char *text);

#endif
